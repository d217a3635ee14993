/* What the command line asks the cases to cover. */
#ifndef ZOE_BENCH_PLAN_H
#define ZOE_BENCH_PLAN_H

#include <zoetrope/scene.h>
#include <zoetrope/zoetrope.h>

#include "harness/bench.h"

enum {
    MOST_IN_PLAN = 64,
    PATH_ROOM = 4096
};

typedef struct bench_scene {
    char name[64];
    char path[PATH_ROOM];
    uint32_t ticks;
    uint32_t every; /* The ticks between the rows that the judge wants. */
} bench_scene;

typedef struct bench_plan {
    bench_scene scenes[MOST_IN_PLAN];
    size_t scene_count;
    uint32_t threads[MOST_IN_PLAN];
    size_t thread_count;
    uint32_t most_threads;
    bool csv;   /* Leave SCENE.json.csv beside a scene that was run, for the judge. */
    bool quick; /* Cases that choose their own size should take about a second. */
} bench_plan;

extern bench_plan plan;

/* A reference scene, or NULL if it is not among those given. */
const bench_scene *bench_find_scene(const char *name);

/* Each fails the case and returns NULL if it cannot be done. */
zoe_engine *bench_engine(bench_state *state, uint32_t threads, zoe_simd simd);
/* `script` may be NULL to leave it out. */
zoe_world *bench_load(bench_state *state, zoe_engine *engine, const bench_scene *scene,
                      zoe_scene **script);

/* Fails the case with the core's message unless the status is ZOE_OK. */
bool bench_ok(bench_state *state, zoe_status status);

#endif
