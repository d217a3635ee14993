/* Free rotation by splitting (Touma and Wisdom, 1994; McLachlan, 1993). The energy is that of a
 * round body with the middle moment, plus a term for each of the other two axes. Each part alone
 * is a steady turn that keeps the angular momentum, so their product keeps it too, and the energy
 * does not drift. With two equal moments the result is exact. */
#include "base/rotation.h"
#include "tick/move_bodies.h"

#define LARGEST_STEP 0.2F /* rad */

enum {
    MOST_STEPS = 32
};

/* `momentum` is in the body's frame, and times the step. */
static void turn_about(vec3 rates, quat *turned, vec3 *momentum) {
    if (v3_is_zero(rates))
        return;
    quat step = quat_from_turn(v3_mul(rates, *momentum));
    *turned = quat_mul(*turned, step);
    *momentum = quat_unrotate(step, *momentum);
}

static quat free_turn(vec3 turn, vec3 moments, vec3 inverse) {
    float size = v3_largest(v3_abs(turn));
    if (size < 1e-3F)
        return quat_from_turn(turn);
    uint32_t steps =
        size < LARGEST_STEP * MOST_STEPS ? 1 + (uint32_t)(size / LARGEST_STEP) : MOST_STEPS;
    float middle =
        max_f(min_f(inverse.x, inverse.y), min_f(max_f(inverse.x, inverse.y), inverse.z));
    vec3 excess = v3_sub(inverse, v3_all(middle));
    /* At most two axes are left. The faster goes in the middle, where it is taken whole. */
    vec3 inner = v3_max(excess, v3_all(0));
    vec3 outer = v3_scale(v3_min(excess, v3_all(0)), 0.5F);
    vec3 whole = v3_mul(turn, moments);
    vec3 momentum = v3_scale(whole, 1 / (float)steps);
    quat turned = quat_from_turn(v3_scale(whole, middle));
    for (uint32_t step = 0; step < steps; step++) {
        turn_about(outer, &turned, &momentum);
        turn_about(inner, &turned, &momentum);
        turn_about(outer, &turned, &momentum);
    }
    return turned;
}

quat zoe__tumble(const zoe_shape *shape, quat rotation, turning frozen, vec3 *spin) {
    vec3 moments = shape->inertia;
    vec3 inverse = v3(1 / moments.x, 1 / moments.y, 1 / moments.z);
    quat axes = quat_mul(rotation, shape->axes);
    quat turned = free_turn(quat_unrotate(axes, frozen.turn), moments, inverse);

    vec3 old_spin = quat_unrotate(axes, frozen.spin);
    vec3 old_momentum = v3_mul(old_spin, moments);
    vec3 momentum = quat_unrotate(turned, old_momentum);
    vec3 new_spin = v3_mul(momentum, inverse);
    /* After a blow, the turn was made with another momentum than the body ends with. In a thin
     * body that can tip momentum into the light axis, where it would mean far more energy. */
    float allowed = 1.1F * v3_dot(old_spin, old_momentum);
    float energy = v3_dot(new_spin, momentum);
    if (energy > allowed)
        new_spin = v3_scale(new_spin, sqrtf(allowed / energy));

    axes = quat_unit(quat_mul(axes, turned));
    *spin = quat_rotate(axes, new_spin);
    return quat_mul(axes, quat_inverse(shape->axes));
}
