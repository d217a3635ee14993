/* The part of one convex shape that is inside another. Pure, and it allocates nothing. */
#ifndef ZOE_GEOMETRY_IMMERSION_H
#define ZOE_GEOMETRY_IMMERSION_H

#include "geometry/manifold.h"

typedef struct immersion {
    float volume;
    vec3 middle; /* Of that volume, from the solid's origin and in the world's axes. */
} immersion;

/* `fluid` may be a plane. Where it is curved, it is taken to be flat across the solid. */
immersion zoe__immerse(const placed_shape *solid, const placed_shape *fluid);

#endif
