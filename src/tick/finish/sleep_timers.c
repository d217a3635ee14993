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

bool zoe__doze_slowly(const step_laws *laws, body *b, float square, quad velocity, quad spin,
                      bool constrained, const quad *acceleration) {
    const traits *kind = b->traits;
    float size = min_f(kind->shape->bounding_radius, ZOE_MAX_SIZE);
    float rim = kind->shape->slender ? swing_of(kind->shape, &b->rotation, spin) : FLT_MAX;
    float speed = sqrtf(square) + min_f(size * quad_length(spin), rim);
    /* With nothing to slow it, a body coasts for ever, however slowly. */
    bool slowed =
        kind->pushed && (constrained || (kind->props.drag > 0 && v3_is_zero(laws->settings->wind)));
    if (speed > (slowed ? min_f(SLEEP_SPEED, size) : 0) ||
        kind->props.flags & ZOE_BODY_NEVER_SLEEP) {
        b->rest_time = b->trend = b->trend_time = 0;
        return false;
    }
    float wait = max_f(SLEEP_SECONDS, (float)(SLEEP_TICKS << laws->inner_level) * laws->dt);
    b->rest_time = min_f(b->rest_time + laws->dt, wait);
    quad speed_change = velocity - LOAD_VECTOR(b, velocity);
    quad spin_change = spin - LOAD_VECTOR(b, spin);
    float change = quad_length(speed_change) + size * quad_length(spin_change);
    /* Rounding can flip a velocity to and fro by one amount, so a change is given a sign, along a
     * line that no likely push is square to. */
    bool back = quad_dot(speed_change + spin_change * size, (quad){1, 0.618F, 0.271F, 0}) < 0;
    bool pushed_on = accelerates_steadily(laws, b, back ? -change : change);
    bool held = constrained || quad_is_zero(*acceleration);
    return b->rest_time >= wait && held && !pushed_on;
}
