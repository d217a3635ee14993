#include "tick/broad/swept_bounds.h"

#include "base/error.h"

/* No body is followed further than this in one tick, which keeps every bound finite. */
#define FURTHEST 1e10F

ALWAYS_INLINE swept_bounds sweep_body(const step_laws *laws, const body *b, quad acceleration) {
    const traits *kind = b->traits;
    quad travel = starting_velocity(laws, b) * laws->dt;
    quad fall = acceleration * (0.5F * laws->dt * laws->dt);
    fall = quad_min(quad_max(fall, quad_all(-FURTHEST)), quad_all(FURTHEST));
    quad_bounds box = {quad_all(-kind->radius), quad_all(kind->radius)};
    float turning = 0;
    if (!kind->sphere) {
        quad_bounds turned;
        zoe__find_shape_bounds(kind->shape, &b->rotation, &turned);
        box = turned;
        turning = min_f(quad_length(starting_spin(laws, b)) * laws->dt, 1) * kind->shape->sweep;
    }
    quad end = travel + fall;
    box.low += quad_min(quad_min(travel, end), quad_all(0));
    box.high += quad_max(quad_max(travel, end), quad_all(0));
    float margin = kind->margin + turning;
    return (swept_bounds){{box.low - margin, box.high + margin},
                          quad_with(travel, quad_length(travel)),
                          quad_with(fall, turning)};
}

swept_bounds zoe__sweep_resting(const step_laws *laws, const body *b) {
    return sweep_body(laws, b, zoe__acceleration_of(laws, b));
}

typedef struct sweep_job {
    step_laws laws;
    const body *bodies;
    const quad *accelerations;
    dvec3 origin;
    swept_bounds *items;
    quad_bounds *boxes;
    uint32_t *tags;
    atomic_bool *any_sensor;
} sweep_job;

static void sweep_bodies(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const sweep_job s = *(const sweep_job *)job;
    uint32_t all_tags = 0;
    for (uint32_t i = first; i < end; i++) {
        const body *b = &s.bodies[i];
        prefetch_bytes(b, STREAM_AHEAD, sizeof *b);
        prefetch_bytes(&s.items[i], STREAM_AHEAD / 2, 1);
        prefetch_bytes(&s.boxes[i], STREAM_AHEAD / 2, 1);
        const swept_bounds swept = s.items[i] = sweep_body(&s.laws, b, s.accelerations[i]);
        uint32_t tag = i << TAG_SHIFT | (b->traits->pushed ? 0 : TAG_PASSIVE) |
                       (b->traits->sensor ? TAG_SENSOR : 0);
        s.boxes[i] = bounds_moved(swept.extent, quad_between(&b->position, &s.origin));
        s.tags[i] = tag;
        all_tags |= tag;
    }
    if (all_tags & TAG_SENSOR)
        *s.any_sensor = true;
}

/* Boxes are floats, so they are tightest near a body that moves. */
static dvec3 choose_origin(const body_set *bodies) {
    for (uint32_t i = bodies->count / 2; i < bodies->count; i++)
        if (bodies->awake[i].traits->pushed)
            return bodies->awake[i].position;
    return bodies->count > 0 ? bodies->awake[0].position : (dvec3){0, 0, 0};
}

zoe_status zoe__sweep_bounds(const workspace *work, const step_laws *laws, const body_set *bodies,
                             const body_forces *forces, bounds_set *bounds) {
    atomic_bool any_sensor = false;
    sweep_job job = {.laws = *laws,
                     .bodies = bodies->awake,
                     .accelerations = forces->accelerations,
                     .origin = choose_origin(bodies),
                     .any_sensor = &any_sensor};
    job.items = TAKE(work, swept_bounds, bodies->count);
    job.boxes = ARENA_TAKE(work->passing, quad_bounds, bodies->count);
    job.tags = ARENA_TAKE(work->passing, uint32_t, bodies->count);
    if (work->scratch->failed || work->passing->failed)
        return FAIL_MEMORY();
    zoe__pmap(work->team, bodies->count, BODY_GRAIN, sweep_bodies, &job);
    *bounds = (bounds_set){job.items, job.boxes, job.tags, bodies->count, any_sensor};
    return ZOE_OK;
}
