/* How far turning moves a shape's surface. A long body that rolls, and a part near the middle of
 * one that topples, move far less than its ends could. */
#ifndef ZOE_GEOMETRY_SWING_H
#define ZOE_GEOMETRY_SWING_H

#include "geometry/shape.h"

/* The most that the surface goes along its arc, for a `turn` (rad) in the world's axes. */
ALWAYS_INLINE float swing_of(const zoe_shape *shape, const quat *rotation, quad turn) {
    float most = quad_length(turn) * shape->sweep;
    if (!shape->slender)
        return most;
    quad rates = quad_abs(quad_rotate(quad_inverse(quad_of_quat(rotation)), turn));
    quad span = LOAD_VECTOR(shape, half_span);
    quad corner = QUAD_SHUFFLE(rates, 1, 2, 0, 3) * QUAD_SHUFFLE(span, 2, 0, 1, 3) +
                  QUAD_SHUFFLE(rates, 2, 0, 1, 3) * QUAD_SHUFFLE(span, 1, 2, 0, 3);
    return min_f(quad_length(corner), most);
}

/* The same for a part whose centre is at `arm` from that of the whole. */
static inline float swing_of_part(const zoe_shape *part, vec3 arm, vec3 turn) {
    return v3_length(v3_cross(turn, arm)) + v3_length(turn) * part->sweep;
}

#endif
