/* Lowering a wheel on to a shape. The wheel is a thin disc, and moves in its own plane. */
#ifndef ZOE_GEOMETRY_CAST_DISC_CAST_H
#define ZOE_GEOMETRY_CAST_DISC_CAST_H

#include "geometry/manifold.h"

typedef struct disc {
    dvec3 center;
    vec3 ahead, up; /* Unit, and square to each other. */
    float radius;
} disc;

typedef struct disc_hit {
    float drop; /* How far the disc goes against `up`. Negative if it has sunk in already. */
    vec3 normal;
    uint32_t part, material;
    surface finish;
} disc_hit;

/* Replaces `hit` if the disc meets the shape after less of a drop, and says so. It passes through
 * walls, and through whatever is about level with its centre or higher. */
bool zoe__lower_disc(const disc *wheel, const placed_shape *ground, disc_hit *hit);

#endif
