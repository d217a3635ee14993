#include "tick/broad/swept_bounds.h"

#include "base/error.h"
#include "geometry/soft/soft_shape.h"
#include "tick/broad/close_gaps.h"
#include "tick/common/soft_constants.h"

/* No body is followed further than this in one tick, which keeps every bound finite. */
#define FURTHEST 1e10F

enum {
    ORIGIN_SAMPLES = 7,
    MOST_BLURRED = 256 /* Of boxes that rounding has doubled. So few make few false pairs. */
};

/* How far a vertex may go by itself. The end of a whip goes faster than any did. */
static float flutter_of(const step_laws *laws, const soft_shape *soft) {
    return 2 * soft->speed * laws->dt + SOFT_SLACK * soft->fabric->spacing;
}

ALWAYS_INLINE swept_bounds sweep_body(const step_laws *laws, const body *b, quad acceleration,
                                      float leeway) {
    const traits *kind = b->traits;
    quad travel = starting_velocity(laws, b) * laws->dt;
    quad fall = acceleration * (0.5F * laws->dt * laws->dt);
    fall = quad_min(quad_max(fall, quad_all(-FURTHEST)), quad_all(FURTHEST));
    quad_bounds box = {quad_all(-kind->radius), quad_all(kind->radius)};
    float turning = leeway;
    if (!kind->sphere) {
        quad_bounds turned;
        zoe__find_shape_bounds(kind->shape, &b->rotation, &turned);
        box = turned;
        turning += rim_swing(laws, b);
        if (__builtin_expect(kind->soft, 0))
            turning += flutter_of(laws, soft_of(kind->shape));
    }
    if (__builtin_expect(kind->wheeled, 0)) {
        const aabb wheels = wheel_bounds(b);
        box = bounds_around(box, bounds_of_aabb(&wheels));
    }
    quad end = travel + fall;
    box.low += quad_min(quad_min(travel, end), quad_all(0));
    box.high += quad_max(quad_max(travel, end), quad_all(0));
    float margin = kind->margin + turning;
    return (swept_bounds){{box.low - margin, box.high + margin},
                          quad_with(travel, quad_length(travel)),
                          quad_with(fall, turning)};
}

swept_bounds zoe__sweep_body(const step_laws *laws, const body *b) {
    return sweep_body(laws, b, zoe__acceleration_of(laws, b), 0);
}

typedef struct sweep_job {
    step_laws laws;
    const body *bodies;
    const quad *accelerations;
    const float *leeways;
    dvec3 origin;
    swept_bounds *items;
    quad_bounds *boxes;
    uint32_t *tags;
    atomic_bool *any_sensor, *any_soft;
    atomic_uint *blurred, *passive;
} sweep_job;

static void sweep_bodies(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const sweep_job s = *(const sweep_job *)job;
    uint32_t all_tags = 0;
    uint32_t blurred = 0;
    uint32_t passive = 0;
    bool any_soft = false;
    for (uint32_t i = first; i < end; i++) {
        const body *b = &s.bodies[i];
        prefetch_bytes(b, STREAM_AHEAD, sizeof *b);
        prefetch_bytes(&s.items[i], STREAM_AHEAD / 2, 1);
        prefetch_bytes(&s.boxes[i], STREAM_AHEAD / 2, 1);
        const swept_bounds swept = s.items[i] =
            sweep_body(&s.laws, b, s.accelerations[i], s.leeways ? s.leeways[i] : 0);
        uint32_t tag = i << TAG_SHIFT | (b->traits->pushed ? 0 : TAG_PASSIVE) |
                       (b->traits->sensor ? TAG_SENSOR : 0);
        const quad_bounds box = s.boxes[i] =
            bounds_moved(swept.extent, quad_between(&b->position, &s.origin));
        blurred += quad_sum(box.high - box.low - (swept.extent.high - swept.extent.low) * 2.0F) > 0;
        s.tags[i] = tag;
        all_tags |= tag;
        any_soft |= b->traits->soft;
        passive += tag & TAG_PASSIVE;
    }
    if (all_tags & TAG_SENSOR)
        *s.any_sensor = true;
    if (any_soft)
        *s.any_soft = true;
    if (passive > 0)
        atomic_fetch_add_explicit(s.passive, passive, memory_order_relaxed);
    if (blurred > 0)
        atomic_fetch_add_explicit(s.blurred, blurred, memory_order_relaxed);
}

static bool is_less(const void *a, const void *b) {
    return *(const double *)a < *(const double *)b;
}

/* Boxes are floats, so they are tightest near their origin. A median is not drawn off by strays. */
static dvec3 choose_origin(const body_set *bodies) {
    double places[3][ORIGIN_SAMPLES] = {{0}};
    double spare[ORIGIN_SAMPLES];
    uint32_t count = min_u(bodies->count, ORIGIN_SAMPLES);
    for (uint32_t k = 0; k < count; k++) {
        const dvec3 at = bodies->awake[(2 * k + 1) * bodies->count / (2 * count)].position;
        places[0][k] = at.x;
        places[1][k] = at.y;
        places[2][k] = at.z;
    }
    for (uint32_t axis = 0; axis < 3; axis++)
        zoe__sort(places[axis], spare, count, sizeof *spare, is_less);
    return (dvec3){places[0][count / 2], places[1][count / 2], places[2][count / 2]};
}

zoe_status zoe__sweep_bounds(const workspace *work, const step_laws *laws, const body_set *bodies,
                             const body_forces *forces, bounds_set *bounds) {
    atomic_bool any_sensor = false;
    atomic_bool any_soft = false;
    atomic_uint blurred = 0;
    atomic_uint passive = 0;
    sweep_job job = {.laws = *laws,
                     .bodies = bodies->awake,
                     .accelerations = forces->accelerations,
                     .leeways = bodies->leeways,
                     .origin = choose_origin(bodies),
                     .any_sensor = &any_sensor,
                     .any_soft = &any_soft,
                     .blurred = &blurred,
                     .passive = &passive};
    job.items = TAKE(work, swept_bounds, bodies->count);
    job.boxes = ARENA_TAKE(work->passing, quad_bounds, bodies->count);
    job.tags = ARENA_TAKE(work->passing, uint32_t, bodies->count);
    if (work->scratch->failed || work->passing->failed)
        return FAIL_MEMORY();
    zoe__pmap(work->team, bodies->count, BODY_GRAIN, sweep_bodies, &job);
    if (blurred > MOST_BLURRED && !zoe__close_gaps(work, bodies, job.items, job.boxes))
        return FAIL_MEMORY();
    *bounds =
        (bounds_set){job.items, job.boxes, job.tags, bodies->count, passive, any_sensor, any_soft};
    return ZOE_OK;
}
