/* The triangulated hull of a point cloud. */
#ifndef ZOE_GEOMETRY_MAKE_QUICKHULL_H
#define ZOE_GEOMETRY_MAKE_QUICKHULL_H

#include "geometry/make/build.h"

enum {
    HULL_TRIANGLES = 2 * ZOE_MAX_HULL_VERTICES - 4
};

typedef struct hull_skin {
    uint32_t count;
    uint32_t corners[HULL_TRIANGLES][3]; /* Counter-clockwise from outside. */
    double tolerance;                    /* Detail under this size is noise. */
} hull_skin;

/* Wraps the points with at most ZOE_MAX_HULL_VERTICES of them. Refuses points without volume. */
zoe_status zoe__wrap_points(pool *owner, const vec3 *points, uint32_t count, hull_skin *skin);

/* hull_faces.c: the `build` of the hull's class. */
zoe_status zoe__build_hull(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape);

#endif
