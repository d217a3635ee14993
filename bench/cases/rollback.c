/* A late input in a networked game: 8 ticks of 1,000 piled boxes, all awake, are run again, and
 * each is kept for the next rollback. One iteration is one such rollback. */
#include "harness/peer.h"
#include "harness/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    BOXES = 1000,
    SETTLING_TICKS = 240,
    DEPTH = 8
};

static int rollbacks(void) {
    return plan.quick ? 2 : 50;
}

static void write_pile(FILE *file) {
    fputs("{\"zoetrope_scene\": 1, \"world\": {\"sleep\": false}, \"shapes\": {"
          "\"crate\": {\"type\": \"box\", \"half_extents\": [0.5, 0.5, 0.5]},"
          "\"wall\": {\"type\": \"box\", \"half_extents\": [10, 20, 10]}}, \"bodies\": [",
          file);
    const int walls[][3] = {{0, -20, 0}, {-17, 15, 0}, {17, 15, 0}, {0, 15, -17}, {0, 15, 17}};
    for (int i = 0; i < 5; i++)
        fprintf(file, "%s{\"shape\": \"wall\", \"motion\": \"static\", \"position\": [%d, %d, %d]}",
                i > 0 ? "," : "", walls[i][0], walls[i][1], walls[i][2]);
    /* Seven to a side, each layer shifted and every box turned its own way. */
    for (int i = 0; i < BOXES; i++) {
        int layer = i / 49;
        int row = i / 7 % 7;
        fprintf(
            file,
            ",{\"shape\": \"crate\", \"position\": [%g, %g, %g], \"rotation\": [%g, %g, %g, 0.5]}",
            1.8 * (i % 7 - 3) + 0.6 * zoe_sin(layer * 2), 1 + 1.8 * layer,
            1.8 * (row - 3) + 0.6 * zoe_cos(layer * 2), zoe_sin(i * 1.1), zoe_sin(i * 2.3),
            zoe_sin(i * 3.7));
    }
    fputs("]}\n", file);
}

/* Both engines read the pile from one file, which the caller removes. */
static bench_scene make_pile(bench_state *state) {
    bench_scene scene = {0};
    const char *folder = getenv("TMPDIR");
    snprintf(scene.path, sizeof scene.path, "%s/zoetrope-pile-XXXXXX", folder ? folder : "/tmp");
    FILE *file = fdopen(mkstemp(scene.path), "w");
    if (file)
        write_pile(file);
    if (!file || fclose(file) != 0)
        bench_fail(state, "cannot write the scene");
    return scene;
}

static void roll_back(bench_state *state, const void *argument) {
    bench_scene pile = make_pile(state);
    zoe_engine *engine = bench_engine(state, *(const uint32_t *)argument, ZOE_SIMD_AUTO);
    zoe_world *world = bench_load(state, engine, &pile);
    unlink(pile.path);
    zoe_history *history = NULL;
    bool going = world && bench_ok(state, zoe_history_create(engine, world, DEPTH, &history));
    for (int tick = 0; going && tick < SETTLING_TICKS + DEPTH; tick++)
        going = bench_ok(state, zoe_history_advance(history, engine, NULL));
    while (bench_next(state)) {
        double start = bench_now();
        bench_ok(state, zoe_history_correct(history, engine, SETTLING_TICKS, NULL));
        bench_took(state, bench_now() - start);
    }
    bench_counter(state, "awake", (double)zoe_world_awake_count(zoe_history_newest(history)));
    zoe_history_destroy(history);
    zoe_world_release(world);
    zoe_engine_destroy(engine);
}

static void roll_back_in_jolt(bench_state *state, const void *argument) {
    bench_scene pile = make_pile(state);
    bench_run_peer(state, "jolt_rollback", "%s\t%u\t%d\t%d\t%d", pile.path,
                   *(const uint32_t *)argument, SETTLING_TICKS, rollbacks(), DEPTH);
    unlink(pile.path);
}

BENCH_SUITE(rollback_cases) {
    for (const uint32_t *threads = plan.threads; threads < plan.threads + plan.thread_count;
         threads++) {
        bench_register(roll_back, threads, sizeof *threads, rollbacks(),
                       "rollback/zoetrope/threads:%u", *threads);
        if (bench_has_peer("jolt_rollback"))
            bench_register(roll_back_in_jolt, threads, sizeof *threads, rollbacks(),
                           "rollback/jolt/threads:%u", *threads);
    }
}
