/* Measuring a convex shape behind some planes, by cutting the tetrahedra that fill it. */
#ifndef ZOE_GEOMETRY_IMMERSION_TETRAHEDRA_H
#define ZOE_GEOMETRY_IMMERSION_TETRAHEDRA_H

#include "geometry/immersion.h"

enum {
    MOST_CUTS = 6 /* As many as a box has faces. */
};

/* What is further than `offset` along the unit `normal` is cut off. */
typedef struct cutting_plane {
    vec3 normal;
    float offset;
} cutting_plane;

/* The planes, of which there is at least one, and the result are in the shape's own frame. */
immersion zoe__cut_tetrahedra(const zoe_shape *shape, const cutting_plane *cuts, uint32_t count);

#endif
