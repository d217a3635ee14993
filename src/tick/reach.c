#include "tick/reach.h"

#include "base/error.h"
#include "tick/pair_grid.h"

/* No body is followed further than this in one tick, which keeps every bound finite. */
#define FURTHEST 1e10F

ALWAYS_INLINE reach find_reach(const tick *t, const body *b) {
    const traits *kind = b->traits;
    quad travel = starting_velocity(t, b) * t->dt;
    quad fall = acceleration_of(t, b) * (0.5F * t->dt * t->dt);
    fall = quad_min(quad_max(fall, quad_all(-FURTHEST)), quad_all(FURTHEST));
    quad_bounds box = {quad_all(-kind->radius), quad_all(kind->radius)};
    float swing = 0;
    if (!kind->sphere) {
        quad_bounds turned;
        zoe__find_shape_bounds(kind->shape, &b->rotation, &turned);
        box = turned;
        swing = min_f(quad_length(starting_spin(t, b)) * t->dt, 1) * kind->shape->sweep;
    }
    quad end = travel + fall;
    box.low += quad_min(quad_min(travel, end), quad_all(0));
    box.high += quad_max(quad_max(travel, end), quad_all(0));
    float margin = kind->margin + swing;
    return (reach){{box.low - margin, box.high + margin},
                   quad_with(travel, quad_length(travel)),
                   quad_with(fall, swing)};
}

reach zoe__reach_of(const tick *t, const body *b) {
    return find_reach(t, b);
}

ALWAYS_INLINE uint16_t first_notes(const body *b) {
    return (b->traits->dragged ? NOTE_DRAGGED : 0) | (b->traits->in_medium ? NOTE_IN_MEDIUM : 0) |
           (body_is_particle(b) ? NOTE_PARTICLE : 0) |
           (b->marks & (MARK_FRESH | MARK_LIGHTENED) ? NOTE_RENEWED : 0);
}

typedef struct survey {
    tick *tick;
    dvec3 origin;
} survey;

static void find_reaches(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const survey s = *(survey *)job;
    const tick *t = s.tick;
    uint32_t all_tags = 0;
    for (uint32_t i = first; i < end; i++) {
        const body *b = &t->bodies[i];
        prefetch_bytes(b, STREAM_AHEAD, sizeof *b);
        prefetch_bytes(&t->reach[i], STREAM_AHEAD / 2, 1);
        prefetch_bytes(&t->boxes[i], STREAM_AHEAD / 2, 1);
        const reach r = t->reach[i] = find_reach(t, b);
        uint32_t tag = i << TAG_SHIFT | (b->traits->pushed ? 0 : TAG_PASSIVE) |
                       (b->traits->sensor ? TAG_SENSOR : 0);
        t->boxes[i] = bounds_moved(r.extent, quad_between(&b->position, &s.origin));
        t->tags[i] = tag;
        all_tags |= tag;
        atomic_init(&t->notes[i], first_notes(b));
        atomic_init(&t->roots[i], i);
        atomic_init(&t->weights[i], 0);
    }
    if (all_tags & TAG_SENSOR)
        s.tick->awake_sensors = true;
}

/* Boxes are floats, so they are tightest near a body that moves. */
static dvec3 choose_origin(const tick *t) {
    for (uint32_t i = t->count / 2; i < t->count; i++)
        if (t->bodies[i].traits->pushed)
            return t->bodies[i].position;
    return t->count > 0 ? t->bodies[0].position : (dvec3){0, 0, 0};
}

zoe_status zoe__find_reach(tick *t) {
    zoe_engine *engine = t->engine;
    t->reach = ARENA_TAKE(&engine->scratch, reach, t->count);
    t->notes = ARENA_TAKE(&engine->scratch, _Atomic uint16_t, t->count);
    t->roots = ARENA_TAKE(&engine->scratch, atomic_uint, t->count);
    t->weights = ARENA_TAKE(&engine->scratch, atomic_uint, t->count);
    t->boxes = ARENA_TAKE(&engine->passing, quad_bounds, t->count);
    t->tags = ARENA_TAKE(&engine->passing, uint32_t, t->count);
    if (engine->scratch.failed || engine->passing.failed)
        return FAIL_MEMORY();
    each_body(t, find_reaches, &(survey){t, choose_origin(t)});
    return ZOE_OK;
}
