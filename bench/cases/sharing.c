/* What a world that is mostly asleep costs: the time of a tick with its hash, against that of its
 * awake bodies alone, and the memory of each tick that is kept. */
#include "harness/peer.h"
#include "harness/plan.h"

enum {
    SETTLING_TICKS = 120,
    TIMED_TICKS = 1000,
    KEPT_TICKS = 100
};

typedef enum cast {
    AS_WRITTEN, /* The awake bodies have the highest ids. */
    SCATTERED,  /* Ids are shuffled. */
    ALONE       /* There are no sleepers. */
} cast;

/* The scene's bodies again, at rest if they will be. Its sleepers are its dynamic boxes. */
static zoe_world *recast(bench_state *state, zoe_engine *engine, cast how) {
    zoe_world *scene = bench_load(state, engine, bench_find_scene("sleepers"), NULL);
    zoe_world *world = NULL;
    zoe_edits *edits = NULL;
    bool going = scene && bench_ok(state, zoe_world_create(engine, NULL, &world)) &&
                 bench_ok(state, zoe_edits_create(engine, NULL, 0, &edits));
    size_t count = zoe_world_body_count(scene);
    for (zoe_body_id id = 0; going && id < count; id++) {
        zoe_body_desc desc = ZOE_BODY_DESC_INIT;
        zoe_shape_desc shape = ZOE_SHAPE_DESC_INIT;
        going = bench_ok(state, zoe_world_body_desc(scene, id, &desc)) &&
                bench_ok(state, zoe_shape_describe(desc.shape, &shape));
        if (how == SCATTERED) /* A prime above the count, so no two ids meet. */
            desc.id = id * UINT64_C(2654435761) % count;
        if (going &&
            !(how == ALONE && desc.motion == ZOE_MOTION_DYNAMIC && shape.type == ZOE_SHAPE_BOX))
            going = bench_ok(state, zoe_spawn(edits, &desc, NULL));
    }
    for (int tick = 0; going && tick < SETTLING_TICKS; tick++)
        going = bench_ok(state, zoe_advance(engine, &world, edits));
    zoe_edits_destroy(edits);
    zoe_world_release(scene);
    return world;
}

static double time_tick_and_hash(bench_state *state, zoe_engine *engine, zoe_world **world) {
    double start = bench_now();
    bench_ok(state, zoe_advance(engine, world, NULL));
    volatile uint64_t hash = zoe_world_hash(*world);
    (void)hash;
    return bench_now() - start;
}

/* With no spare buffers left, all that the kept ticks hold comes from the allocator. */
static double bytes_of_a_kept_tick(bench_state *state, zoe_engine *engine, const zoe_world *world) {
    zoe_world *kept[KEPT_TICKS] = {0};
    bench_ok(state, zoe_engine_trim(engine));
    uint64_t before = zoe_engine_memory(engine);
    for (int i = 0; i < KEPT_TICKS; i++)
        bench_ok(state, zoe_tick(engine, i > 0 ? kept[i - 1] : world, NULL, &kept[i]));
    bench_ok(state, zoe_engine_trim(engine));
    double bytes = (double)(zoe_engine_memory(engine) - before) / KEPT_TICKS;
    for (int i = 0; i < KEPT_TICKS; i++)
        zoe_world_release(kept[i]);
    return bytes;
}

/* The two worlds take turns, so that a change in the machine's speed touches both. */
static void sleeping(bench_state *state, const void *argument) {
    zoe_engine *engines[] = {bench_engine(state, plan.most_threads, ZOE_SIMD_AUTO),
                             bench_engine(state, plan.most_threads, ZOE_SIMD_AUTO)};
    zoe_world *worlds[] = {recast(state, engines[0], *(const cast *)argument),
                           recast(state, engines[1], ALONE)};
    double seconds[2] = {0};
    while (bench_next(state)) {
        double took = time_tick_and_hash(state, engines[0], &worlds[0]);
        bench_took(state, took);
        seconds[0] += took;
        seconds[1] += time_tick_and_hash(state, engines[1], &worlds[1]);
    }
    bench_counter(state, "bodies", (double)zoe_world_body_count(worlds[0]));
    bench_counter(state, "awake", (double)zoe_world_awake_count(worlds[0]));
    bench_counter(state, "times_the_awake_alone", seconds[0] / seconds[1]);
    bench_counter(state, "state_bytes", bytes_of_a_kept_tick(state, engines[0], worlds[0]));
    for (int i = 0; i < 2; i++) {
        zoe_world_release(worlds[i]);
        zoe_engine_destroy(engines[i]);
    }
}

static void sleeping_in_jolt(bench_state *state, const void *argument) {
    (void)argument;
    bench_run_peer(state, "jolt_rollback", "%s\t%u\t%d\t%d\t0", bench_find_scene("sleepers")->path,
                   plan.most_threads, SETTLING_TICKS, KEPT_TICKS);
}

BENCH_SUITE(sharing_cases) {
    if (!bench_find_scene("sleepers"))
        return;
    for (cast how = AS_WRITTEN; how <= SCATTERED; how++)
        bench_register(sleeping, &how, sizeof how, TIMED_TICKS,
                       "sharing/zoetrope/ids:%s/threads:%u",
                       how == SCATTERED ? "scattered" : "together", plan.most_threads);
    if (bench_has_peer("jolt_rollback"))
        bench_register(sleeping_in_jolt, &plan, 0, KEPT_TICKS, "sharing/jolt/threads:%u",
                       plan.most_threads);
}
