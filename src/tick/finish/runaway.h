/* The gate between the solver and the world. Valid input can ask for speeds that no float holds,
 * and the solver can then hand back anything, for any body of that island. No body is lost for it:
 * it goes at the speed limit, or stays where it was if its motion is not a number. */
#ifndef ZOE_TICK_FINISH_RUNAWAY_H
#define ZOE_TICK_FINISH_RUNAWAY_H

#include "base/quad.h"

#include <zoetrope/types.h>

/* No velocity or spin that is within ZOE_MAX_SPEED on each axis is as long as this. */
#define RUNAWAY_SPEED (2 * ZOE_MAX_SPEED)

/* One quick test for all four. If it is false, they are finite and well within the limits. */
ALWAYS_INLINE bool may_run_away(quad velocity, quad spin, quad shift, quad turn, float dt) {
    quad sum = (quad_abs(velocity) + quad_abs(spin)) * dt + (quad_abs(shift) + quad_abs(turn));
    return quad_any(~(sum < 0.5F * ZOE_MAX_SPEED * dt));
}

static inline bool is_within(quad v, float length) {
    return quad_dot(v, v) <= length * length;
}

/* quad_at_most for any bits at all. */
static inline quad tamed(quad v, float length) {
    if (quad_any(~(quad_abs(v) <= FLT_MAX)))
        return quad_all(0);
    float largest = quad_largest(quad_abs(v));
    return quad_at_most(quad_vector(largest > 2 * length ? v / largest * (2 * length) : v), length);
}

/* Whether a turn has ended in a rotation of unit length, and a spin that can be measured. */
ALWAYS_INLINE bool is_sound_turn(quad rotation, quad spin) {
    quad squares = rotation * rotation;
    return fabsf(quad_sum(squares) + squares[3] - 1) < 1e-4F && quad_dot(spin, spin) <= FLT_MAX;
}

#endif
