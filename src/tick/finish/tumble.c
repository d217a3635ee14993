/* Free rotation by splitting (Touma and Wisdom, 1994; McLachlan, 1993). The energy is that of a
 * round body with the middle moment, plus a term for each of the other two axes. Each part alone
 * is a steady turn that keeps the angular momentum, so their product keeps it too, and the energy
 * does not drift. With two equal moments the result is exact. */
#include "tick/finish/tumble.h"

#include "base/rotation.h"
#include "tick/common/constants.h"

/* `momentum` is in the body's frame, and times the step. */
ALWAYS_INLINE void turn_about(quad rates, quad *turned, quad *momentum) {
    if (quad_is_zero(rates))
        return;
    quad step = quad_from_turn(rates * *momentum);
    *turned = quad_turn(*turned, step);
    *momentum = quad_rotate(quad_inverse(step), *momentum);
}

ALWAYS_INLINE quad free_turn(quad turn, quad moments, quad inverse) {
    float size = quad_largest(quad_abs(turn));
    if (size < 1e-3F)
        return quad_from_turn(turn);
    uint32_t steps =
        size < TUMBLE_STEP * TUMBLE_STEPS ? 1 + (uint32_t)(size / TUMBLE_STEP) : TUMBLE_STEPS;
    float middle =
        max_f(min_f(inverse[0], inverse[1]), min_f(max_f(inverse[0], inverse[1]), inverse[2]));
    quad excess = inverse - middle;
    /* At most two axes are left. The faster goes in the middle, where it is taken whole. */
    quad inner = quad_max(excess, quad_all(0));
    quad outer = quad_min(excess, quad_all(0)) * 0.5F;
    quad whole = turn * moments;
    quad momentum = whole * (1 / (float)steps);
    quad turned = quad_from_turn(whole * middle);
    for (uint32_t step = 0; step < steps; step++) {
        turn_about(outer, &turned, &momentum);
        turn_about(inner, &turned, &momentum);
        turn_about(outer, &turned, &momentum);
    }
    return turned;
}

quad zoe__tumble(const principal_inertia *inertia, quad rotation, quad turn, float most_gain,
                 quad *spin) {
    quad moments = quad_of(inertia->moments, 1);
    quad inverse = 1.0F / moments;
    quad axes = quad_turn(rotation, quad_of_quat(&inertia->axes));
    quad turned = free_turn(quad_rotate(quad_inverse(axes), turn), moments, inverse);

    quad old_spin = quad_rotate(quad_inverse(axes), *spin);
    quad old_momentum = old_spin * moments;
    quad momentum = quad_rotate(quad_inverse(turned), old_momentum);
    quad new_spin = momentum * inverse;
    float allowed = most_gain * quad_dot(old_spin, old_momentum);
    float energy = quad_dot(new_spin, momentum);
    if (energy > allowed)
        new_spin *= sqrtf(allowed / energy);

    axes = quad_mended(quad_turn(axes, turned));
    *spin = quad_rotate(axes, new_spin);
    return quad_turn(axes, quad_inverse(quad_of_quat(&inertia->axes)));
}
