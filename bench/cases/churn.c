/* Steady spawning and despawning: the time of a tick, and the memory held, early and late in a long
 * run. Bodies of several kinds replace others at random, in a box small enough that they collide.
 */
#include "harness/plan.h"

enum {
    ALIVE = 1000,
    TURNOVER = 200,
    TICKS = 100000
};

typedef struct churn {
    zoe_engine *engine;
    zoe_world *world;
    zoe_edits *edits;
    zoe_shape *shape;
    zoe_body_id ids[ALIVE];
    uint64_t dice;
} churn;

static uint32_t pick(churn *c, uint32_t choices) {
    c->dice = c->dice * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(c->dice >> 33) % choices;
}

static zoe_status spawn(churn *c, zoe_body_id *id) {
    static const zoe_motion motions[] = {ZOE_MOTION_STATIC, ZOE_MOTION_DYNAMIC, ZOE_MOTION_DYNAMIC,
                                         ZOE_MOTION_PARTICLE, ZOE_MOTION_PARTICLE};
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.shape = c->shape;
    desc.motion = motions[pick(c, 5)];
    desc.position.x = pick(c, 2000) / 100.0;
    desc.position.y = pick(c, 2000) / 100.0;
    desc.position.z = pick(c, 2000) / 100.0;
    return zoe_spawn(c->edits, &desc, id);
}

static bool turn_over(bench_state *state, churn *c) {
    for (int i = 0; i < TURNOVER; i++) {
        zoe_body_id *id = &c->ids[pick(c, ALIVE)];
        if (!bench_ok(state, zoe_despawn(c->edits, *id)) || !bench_ok(state, spawn(c, id)))
            return false;
    }
    return bench_ok(state, zoe_advance(c->engine, &c->world, c->edits));
}

static bool open_churn(bench_state *state, churn *c) {
    c->engine = bench_engine(state, 1, ZOE_SIMD_AUTO);
    bool ready = c->engine && bench_ok(state, zoe_world_create(c->engine, NULL, &c->world)) &&
                 bench_ok(state, zoe_edits_create(c->engine, c->world, 0, &c->edits)) &&
                 bench_ok(state, zoe_shape_create_sphere(c->engine, 0.5F, &c->shape));
    for (int i = 0; ready && i < ALIVE; i++)
        ready = bench_ok(state, spawn(c, &c->ids[i]));
    return ready;
}

static void close_churn(churn *c) {
    zoe_shape_release(c->shape);
    zoe_edits_destroy(c->edits);
    zoe_world_release(c->world);
    zoe_engine_destroy(c->engine);
}

/* The last twentieth of the run is compared with the second twentieth of another, on an engine of
 * its own. The two take turns, so that they meet the machine in one state. */
static void run_churn(bench_state *state, const void *argument) {
    uint32_t twentieth = *(const uint32_t *)argument / 20;
    churn old = {0};
    churn young = {0};
    bool ready = open_churn(state, &old) && open_churn(state, &young);
    double early = 0;
    double late = 0;
    for (uint32_t tick = 0; ready && bench_next(state); tick++) {
        double start = bench_now();
        ready = turn_over(state, &old);
        double middle = bench_now();
        bench_took(state, middle - start);
        if (tick >= 18 * twentieth)
            ready = ready && turn_over(state, &young);
        if (tick >= 19 * twentieth) {
            early += bench_now() - middle;
            late += middle - start;
        }
    }
    bench_counter(state, "early_tick_seconds", early / twentieth);
    bench_counter(state, "late_tick_seconds", late / twentieth);
    bench_counter(state, "early_bytes", (double)zoe_engine_memory(young.engine));
    bench_counter(state, "late_bytes", (double)zoe_engine_memory(old.engine));
    close_churn(&old);
    close_churn(&young);
}

BENCH_SUITE(churn_cases) {
    uint32_t ticks = plan.quick ? TICKS / 100 : TICKS;
    bench_register(run_churn, &ticks, sizeof ticks, ticks, "churn/zoetrope/ticks:%u", ticks);
}
