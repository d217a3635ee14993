/* The most units of the horde example that fit in a frame, and frames of a fixed number. */
#include "harness/horde_trial.h"
#include "harness/peer.h"
#include "harness/plan.h"

typedef struct horde_case {
    const char *name;
    zoe_motion motion;
    zoe_pair_finder finder;
    uint32_t units; /* For a case that does not search. */
} horde_case;

typedef struct match {
    const horde_case *setup;
    bench_state *state;
    zoe_engine *engine;
    horde game;
} match;

static bool open_game(void *context, horde_rules rules, const zoe_position *places) {
    match *m = context;
    rules.motion = m->setup->motion;
    return bench_ok(m->state, horde_open(&m->game, m->engine, rules, places, rules.units));
}

static bool step_game(void *context, zoe_position player) {
    match *m = context;
    return bench_ok(m->state, horde_step(&m->game, player));
}

static void close_game(void *context, zoe_position *places) {
    match *m = context;
    for (uint32_t i = 0; i < m->game.count; i++)
        places[i] = m->game.poses[i].position;
    horde_close(&m->game);
}

static void play(bench_state *state, const horde_case *setup, bool search) {
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = plan.most_threads;
    desc.pair_finder = setup->finder;
    match m = {.setup = setup, .state = state};
    const horde_player player = {&m, open_game, step_game, close_game};
    horde_result most = {0};
    horde_result beyond = {0};
    bool played = bench_ok(state, zoe_engine_create(&desc, &m.engine)) &&
                  (search ? horde_search(&player, plan.quick, &most, &beyond)
                          : horde_try(&player, setup->units, &most));
    while (played && bench_next(state))
        bench_took(state, most.seconds);
    bench_counter(state, "units", most.units);
    bench_counter(state, "overlap", most.overlap);
    if (search) {
        bench_counter(state, "too_many", beyond.units);
        bench_counter(state, "too_many_overlap", beyond.overlap);
    }
    for (zoe_phase phase = 0; !search && zoe_phase_name(phase); phase++)
        bench_counter(state, zoe_phase_name(phase), zoe_engine_phase_seconds(m.engine, phase));
    zoe_engine_destroy(m.engine);
}

static void most_units(bench_state *state, const void *argument) {
    play(state, argument, true);
}

static void frame(bench_state *state, const void *argument) {
    play(state, argument, false);
}

static void most_units_in_jolt(bench_state *state, const void *argument) {
    (void)argument;
    bench_run_peer(state, "jolt_horde", "%u\t%d", plan.most_threads, plan.quick);
}

BENCH_SUITE(horde_cases) {
    static const horde_case cases[] = {
        {"rigid", ZOE_MOTION_DYNAMIC, ZOE_PAIRS_HASH, 16000},
        {"particles_all_pairs", ZOE_MOTION_PARTICLE, ZOE_PAIRS_ALL, 0},
        {"particles", ZOE_MOTION_PARTICLE, ZOE_PAIRS_HASH, 50000},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const horde_case *c = &cases[i];
        bench_register(most_units, c, sizeof *c, 1, "horde/zoetrope/%s/threads:%u", c->name,
                       plan.most_threads);
        if (c->units > 0 && !plan.quick)
            bench_register(frame, c, sizeof *c, 1, "horde_frame/zoetrope/%s/threads:%u", c->name,
                           plan.most_threads);
    }
    if (bench_has_peer("jolt_horde"))
        bench_register(most_units_in_jolt, cases, sizeof *cases, 1, "horde/jolt/rigid/threads:%u",
                       plan.most_threads);
}
