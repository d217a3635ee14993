#include "tick/finish/sleep_timers.h"

#include "geometry/swing.h"

/* Jitter and sway change from tick to tick; a gentle push does not. */
static bool accelerates_steadily(const step_laws *laws, body *b, float change) {
    bool holds = fabsf(change) > LEAST_ACCELERATION * laws->dt &&
                 fabsf(change - b->trend) < STEADY_SHARE * fabsf(b->trend);
    b->trend_time = holds ? min_f(b->trend_time + laws->dt, STEADY_SECONDS) : 0;
    if (!holds)
        b->trend = change;
    return b->trend_time >= STEADY_SECONDS;
}

/* The greatest speed at which a body of this size is slow. */
static float slow_speed(const step_laws *laws, const fluid_force *fluid, float size) {
    float speed = laws->settings->sleep_speed;
    return min_f(speed, size * (speed / SLEEP_SPEED)) * (fluid ? AFLOAT_SLEEP_SHARE : 1);
}

static float waiting_time(const step_laws *laws) {
    float seconds = laws->settings->sleep_time;
    float ticks = (float)(SLEEP_TICKS << laws->inner_level) * min_f(seconds / SLEEP_SECONDS, 1);
    return max_f(seconds, ticks * laws->dt);
}

bool zoe__doze_slowly(const step_laws *laws, body *b, float square, quad velocity, quad spin,
                      bool constrained, const body_forces *forces, uint32_t index) {
    const traits *kind = b->traits;
    const fluid_force *fluid = fluid_on(forces, index);
    float size = min_f(kind->shape->bounding_radius, ZOE_MAX_SIZE);
    float rim = kind->shape->slender ? swing_of(kind->shape, &b->rotation, spin) : FLT_MAX;
    float speed = sqrtf(square) + min_f(size * quad_length(spin), rim);
    if (kind->eccentricity > 0)
        speed += kind->eccentricity * quad_length(spin);
    /* With nothing to slow it, a body coasts for ever, however slowly. */
    bool slowed = kind->pushed && (constrained || fluid ||
                                   (kind->props.drag > 0 && v3_is_zero(laws->settings->wind)));
    if (speed > (slowed ? slow_speed(laws, fluid, size) : 0) || (fluid && fluid->stirred) ||
        kind->props.flags & ZOE_BODY_NEVER_SLEEP) {
        b->rest_time = b->trend = b->trend_time = 0;
        return false;
    }
    float wait = waiting_time(laws);
    b->rest_time = min_f(b->rest_time + laws->dt, wait);
    quad speed_change = velocity - LOAD_VECTOR(b, velocity);
    quad spin_change = spin - LOAD_VECTOR(b, spin);
    float change = quad_length(speed_change) + size * quad_length(spin_change);
    /* Rounding can flip a velocity to and fro by one amount, so a change is given a sign, along a
     * line that no likely push is square to. */
    bool back = quad_dot(speed_change + spin_change * size, (quad){1, 0.618F, 0.271F, 0}) < 0;
    bool pushed_on = accelerates_steadily(laws, b, back ? -change : change);
    bool held = constrained || (fluid ? fluid->afloat : quad_is_zero(forces->accelerations[index]));
    return b->rest_time >= wait && held && !pushed_on;
}
