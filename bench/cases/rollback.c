/* A late input in a networked game: an impulse on one box is put 8 ticks back, and each tick that
 * is run again is kept for the next rollback. All is awake. In a pile of 1,000 boxes that reaches
 * everything, and among 196 pyramids one of them. One iteration is one such rollback. A run of
 * every body takes turns with it. */
#include "harness/peer.h"
#include "harness/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    BOXES = 1000,
    SETTLING_TICKS = 240,
    DEPTH = 8,
    PYRAMIDS_A_SIDE = 14,
    PYRAMID_BASE = 10,
    FIRST_BOX = 5 /* Its id. It is at the bottom. */
};

static int rollbacks(void) {
    return plan.quick ? 2 : 50;
}

static void write_walls(FILE *file, int apart) {
    fputs("{\"zoetrope_scene\": 1, \"world\": {\"sleep\": false}, \"shapes\": {"
          "\"crate\": {\"type\": \"box\", \"half_extents\": [0.5, 0.5, 0.5]},",
          file);
    fprintf(file, "\"wall\": {\"type\": \"box\", \"half_extents\": [%d, 20, %d]}}, \"bodies\": [",
            apart / 2 + 3, apart / 2 + 3);
    const int off = apart + 3;
    const int walls[][3] = {{0, -20, 0}, {-off, 15, 0}, {off, 15, 0}, {0, 15, -off}, {0, 15, off}};
    for (int i = 0; i < 5; i++)
        fprintf(file, "%s{\"shape\": \"wall\", \"motion\": \"static\", \"position\": [%d, %d, %d]}",
                i > 0 ? "," : "", walls[i][0], walls[i][1], walls[i][2]);
}

static void write_pyramids(FILE *file) {
    int side = plan.quick ? 3 : PYRAMIDS_A_SIDE;
    write_walls(file, 12 * side + 12);
    for (int i = 0; i < side * side; i++) {
        int column = i / side;
        for (int row = 0; row < PYRAMID_BASE; row++)
            for (int k = row; k < PYRAMID_BASE; k++)
                fprintf(file, ",{\"shape\": \"crate\", \"position\": [%g, %g, %d]}",
                        12 * (i % side) - 6 * side + k - 0.5 * row, 0.5 + row,
                        12 * column - 6 * side);
    }
    fputs("]}\n", file);
}

static void write_pile(FILE *file) {
    write_walls(file, 14);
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
static bench_scene make_scene(bench_state *state, void (*write_scene)(FILE *file)) {
    bench_scene scene = {0};
    const char *folder = getenv("TMPDIR");
    snprintf(scene.path, sizeof scene.path, "%s/zoetrope-pile-XXXXXX", folder ? folder : "/tmp");
    FILE *file = fdopen(mkstemp(scene.path), "w");
    if (file)
        write_scene(file);
    if (!file || fclose(file) != 0)
        bench_fail(state, "cannot write the scene");
    return scene;
}

typedef struct trial {
    uint32_t threads;
    void (*write_scene)(FILE *file);
} trial;

/* Returns the seconds. The worlds of the run before make way one at a time, as a ring's do. */
static double run_whole(bench_state *state, zoe_engine *engine, const zoe_history *history,
                        zoe_world **kept) {
    double start = bench_now();
    const zoe_world *world = zoe_history_world(history, SETTLING_TICKS);
    for (int k = 0; k < DEPTH && world; k++) {
        zoe_world_release(kept[k]);
        kept[k] = NULL;
        const zoe_edits *edits = zoe_history_edits(history, SETTLING_TICKS + (uint64_t)k);
        bench_ok(state, zoe_tick(engine, world, edits, &kept[k]));
        world = kept[k];
    }
    double seconds = bench_now() - start;
    if (zoe_world_hash(world) != zoe_world_hash(zoe_history_newest(history)))
        bench_fail(state, "the correction differs from a whole run");
    return seconds;
}

static void roll_back(bench_state *state, const void *argument) {
    const trial *t = argument;
    bench_scene scene = make_scene(state, t->write_scene);
    zoe_engine *engine = bench_engine(state, t->threads, ZOE_SIMD_AUTO);
    zoe_world *world = bench_load(state, engine, &scene, NULL);
    unlink(scene.path);
    zoe_history *history = NULL;
    zoe_edits *late = NULL;
    zoe_world *kept[DEPTH] = {NULL};
    bool going = world && bench_ok(state, zoe_history_create(engine, world, DEPTH, &history)) &&
                 bench_ok(state, zoe_edits_create(engine, world, 0, &late));
    for (int tick = 0; going && tick < SETTLING_TICKS + DEPTH; tick++)
        going = bench_ok(state, zoe_history_advance(history, engine, NULL));
    double corrected = 0;
    double whole = 0;
    for (int round = 0; bench_next(state); round++) {
        zoe_edits_clear(late);
        bench_ok(state, zoe_add_impulse(late, FIRST_BOX, (zoe_vec3){300 + (float)round, 0, 0}));
        double start = bench_now();
        bench_ok(state, zoe_history_correct(history, engine, SETTLING_TICKS, late));
        double seconds = bench_now() - start;
        bench_took(state, seconds);
        corrected += seconds;
        whole += run_whole(state, engine, history, kept);
    }
    bench_counter(state, "awake", (double)zoe_world_awake_count(zoe_history_newest(history)));
    bench_counter(state, "times_a_whole_run", whole / corrected);
    for (int k = 0; k < DEPTH; k++)
        zoe_world_release(kept[k]);
    zoe_edits_destroy(late);
    zoe_history_destroy(history);
    zoe_world_release(world);
    zoe_engine_destroy(engine);
}

static void roll_back_in_jolt(bench_state *state, const void *argument) {
    bench_scene pile = make_scene(state, write_pile);
    bench_run_peer(state, "jolt_rollback", "%s\t%u\t%d\t%d\t%d", pile.path,
                   *(const uint32_t *)argument, SETTLING_TICKS, rollbacks(), DEPTH);
    unlink(pile.path);
}

BENCH_SUITE(rollback_cases) {
    for (const uint32_t *threads = plan.threads; threads < plan.threads + plan.thread_count;
         threads++) {
        bench_register(roll_back, &(trial){*threads, write_pyramids}, sizeof(trial), rollbacks(),
                       "correction/zoetrope/pyramids/threads:%u", *threads);
        bench_register(roll_back, &(trial){*threads, write_pile}, sizeof(trial), rollbacks(),
                       "rollback/zoetrope/threads:%u", *threads);
        if (bench_has_peer("jolt_rollback"))
            bench_register(roll_back_in_jolt, threads, sizeof *threads, rollbacks(),
                           "rollback/jolt/threads:%u", *threads);
    }
}
