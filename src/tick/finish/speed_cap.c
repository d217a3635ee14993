#include "tick/finish/speed_cap.h"

/* The most that a body's speed would be after this tick if nothing touched it. */
static float unaided_speed(const step_laws *laws, const body *b, quad acceleration) {
    const body_props *props = &b->traits->props;
    float speed = quad_length(starting_velocity(laws, b) + acceleration * laws->dt);
    if (!b->traits->in_medium && !b->traits->dragged)
        return speed;
    float wind = v3_length(laws->settings->wind);
    float weight = v3_length(laws->settings->gravity) * fabsf(props->gravity_scale);
    return speed + laws->dt * (wind * (props->drag + props->quadratic_drag * wind) +
                               weight * fabsf(props->fall_multiplier - 1));
}

void zoe__cap_pushes(const body_mover *mover, uint32_t index, quad *velocity, quad *shift) {
    const step_laws *laws = &mover->laws;
    float unaided =
        unaided_speed(laws, &mover->old.awake[index], mover->forces.accelerations[index]);
    const fluid_force *fluid = fluid_on(&mover->forces, index);
    if (fluid)
        unaided += quad_length(fluid->push) * laws->dt / (1 + 0.5F * fluid->drag * laws->dt);
    *velocity = quad_at_most(*velocity, max_f(unaided, PUSH_SPEED));
    *shift = quad_at_most(*shift, unaided * laws->dt + PUSH_SPEED * laws->dt);
}
