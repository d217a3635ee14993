#include "tick/sleep.h"

#define SLEEP_SECONDS 0.5F /* For which a body must be slower than SLEEP_SPEED. */
#define SLEEP_TICKS 28 /* Or longer: a landing takes ticks to die down and show a gentle push. */
#define LEAST_ACCELERATION 5e-4F /* m/s^2. Below this a steady change counts as none. */
#define STEADY_SECONDS 0.25F

/* Jitter and sway change from tick to tick; a gentle push does not. */
static bool accelerates_steadily(const tick *t, body *b, float change) {
    bool holds = fabsf(change) > LEAST_ACCELERATION * t->dt &&
                 fabsf(change - b->trend) < 0.25F * fabsf(b->trend);
    b->trend_time = holds ? min_f(b->trend_time + t->dt, STEADY_SECONDS) : 0;
    if (!holds)
        b->trend = change;
    return b->trend_time >= STEADY_SECONDS;
}

bool zoe__doze_slowly(const tick *t, body *b, float square, quad velocity, quad spin,
                      bool constrained) {
    const traits *kind = b->traits;
    float size = min_f(kind->shape->bounding_radius, ZOE_MAX_SIZE);
    float speed = sqrtf(square) + size * quad_length(spin);
    /* With nothing to slow it, a body coasts for ever, however slowly. */
    bool slowed =
        kind->pushed && (constrained || (kind->props.drag > 0 && v3_is_zero(t->settings->wind)));
    if (speed > (slowed ? min_f(SLEEP_SPEED, size) : 0) ||
        kind->props.flags & ZOE_BODY_NEVER_SLEEP) {
        b->rest_time = b->trend = b->trend_time = 0;
        return false;
    }
    float wait = max_f(SLEEP_SECONDS, SLEEP_TICKS * t->dt);
    b->rest_time = min_f(b->rest_time + t->dt, wait);
    quad speed_change = velocity - LOAD_VECTOR(b, velocity);
    quad spin_change = spin - LOAD_VECTOR(b, spin);
    float change = quad_length(speed_change) + size * quad_length(spin_change);
    /* Rounding can flip a velocity to and fro by one amount, so a change is given a sign, along a
     * line that no likely push is square to. */
    bool back = quad_dot(speed_change + spin_change * size, (quad){1, 0.618F, 0.271F, 0}) < 0;
    bool pushed_on = accelerates_steadily(t, b, back ? -change : change);
    bool held = constrained || quad_is_zero(acceleration_of(t, b));
    return b->rest_time >= wait && held && !pushed_on;
}

void zoe__lay_to_rest(const tick *t) {
    draft *d = t->draft;
    /* Going backwards, each root's entry holds the member after the present one. */
    uint32_t *following = ARENA_TAKE(&t->engine->scratch, uint32_t, t->count);
    uint32_t *next = ARENA_TAKE(&t->engine->scratch, uint32_t, t->count);
    if (draft_failed(d))
        return;
    uint32_t resting = 0;
    for (uint32_t i = 0; i < t->count; i++) {
        following[i] = i;
        resting += !has_note(t, island_of(t, i), NOTE_RESTLESS) && t->settings->sleep;
    }
    list_reserve(&t->engine->scratch, &d->events, resting, sizeof(zoe_event));
    for (uint32_t i = t->count; i-- > 0;) {
        next[i] = following[island_of(t, i)];
        following[island_of(t, i)] = i;
    }
    for (uint32_t i = 0; i < t->count && !draft_failed(d); i++) {
        body *b = &d->own[i];
        if (!comes_to_rest(t, i))
            continue;
        if (!body_is_static(b))
            draft_report(d, event_of(ZOE_EVENT_SLEEP, b->id, ZOE_NO_ID));
        b->velocity = b->spin = v3_all(0);
        b->rest_time = b->trend = b->trend_time = 0;
        b->marks = 0;
        draft_require(d, zoe__world_rest(d->world, b, d->own[next[i]].id));
        zoe__draft_remove(d, b);
    }
}
