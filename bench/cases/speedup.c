/* Each scene on one thread and on several. A machine's speed drifts, so the two take turns of a few
 * ticks, each with a world and an engine of its own. On two threads, two unrelated copies take a
 * turn as well, side by side: they show what the machine gives when threads share nothing. */
#include "harness/plan.h"
#include "harness/player.h"

enum role {
    TEAM,
    ALONE,
    FIRST_COPY,
    ROLES = FIRST_COPY + 2
};

typedef struct speedup_case {
    const bench_scene *scene;
    uint32_t threads;
} speedup_case;

static void play_others(player *players, int count, uint64_t tick) {
    play_until(&players[ALONE], tick);
    if (count == FIRST_COPY)
        return;
#pragma omp parallel for num_threads(2)
    for (int k = FIRST_COPY; k < count; k++)
        play_until(&players[k], tick);
}

static void report(bench_state *state, const player *players, int count) {
    for (int k = ALONE; k < count; k++)
        if (zoe_world_hash(players[k].world) != zoe_world_hash(players[TEAM].world))
            bench_fail(state, "the hash depends on the threads");
    const tally *team = &players[TEAM].sum;
    double alone = players[ALONE].sum.seconds;
    double ticks = (double)team->ticks;
    bench_counter(state, "alone_seconds", alone / ticks);
    bench_counter(state, "speedup", alone / team->seconds);
    bench_counter(state, "serial_seconds", team->serial_seconds / ticks);
    bench_counter(state, "barriers", (double)team->barriers / ticks);
    double copies = 0;
    for (int k = FIRST_COPY; k < count; k++)
        copies += alone / players[k].sum.seconds;
    if (count > FIRST_COPY)
        bench_counter(state, "speedup_of_copies", copies);
}

static void take_turns(bench_state *state, const void *argument) {
    const speedup_case *self = argument;
    player players[ROLES] = {0};
    int count = self->threads == 2 ? ROLES : FIRST_COPY;
    for (int k = 0; k < count; k++) {
        players[k].engine = bench_engine(state, k == TEAM ? self->threads : 1, ZOE_SIMD_AUTO);
        players[k].world = bench_load(state, players[k].engine, self->scene, &players[k].script);
    }
    player *team = &players[TEAM];
    while (bench_next(state)) {
        double before = team->sum.seconds;
        play_until(team, team->sum.ticks + 1);
        bench_took(state, team->sum.seconds - before);
        uint64_t tick = team->sum.ticks;
        uint64_t end = self->scene->ticks;
        if (!bench_ok(state, team->status))
            break;
        if (turn_is_over(tick, end))
            play_others(players, count, end_of_reply(tick, end));
        if (tick == end)
            report(state, players, count);
    }
    for (int k = 0; k < count; k++)
        dismiss_player(&players[k]);
}

BENCH_SUITE(speedup_cases) {
    for (const bench_scene *scene = plan.scenes; scene < plan.scenes + plan.scene_count; scene++) {
        for (size_t i = 0; i < plan.thread_count; i++) {
            speedup_case one = {scene, plan.threads[i]};
            if (one.threads > 1)
                bench_register(take_turns, &one, sizeof one, scene->ticks, "speedup/%s/threads:%u",
                               scene->name, one.threads);
        }
    }
}
