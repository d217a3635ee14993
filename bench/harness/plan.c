#include "harness/plan.h"

#include <malloc.h>
#include <string.h>

bench_plan plan;

const bench_scene *bench_find_scene(const char *name) {
    for (size_t i = 0; i < plan.scene_count; i++)
        if (strcmp(plan.scenes[i].name, name) == 0)
            return &plan.scenes[i];
    return NULL;
}

bool bench_ok(bench_state *state, zoe_status status) {
    if (status != ZOE_OK)
        bench_fail(state, zoe_last_error());
    return status == ZOE_OK;
}

zoe_engine *bench_engine(bench_state *state, uint32_t threads, zoe_simd simd) {
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = threads;
    desc.simd = simd;
    zoe_engine *engine = NULL;
    return bench_ok(state, zoe_engine_create(&desc, &engine)) ? engine : NULL;
}

zoe_world *bench_load(bench_state *state, zoe_engine *engine, const bench_scene *scene,
                      zoe_scene **script) {
    zoe_world *world = NULL;
    if (!engine)
        return NULL;
    if (zoe_scene_load_file(engine, scene->path, &world, script) != ZOE_OK)
        bench_fail(state, zoe_scene_last_error());
    /* As the peers' drivers do, so that loading counts towards nobody's memory. */
    zoe_engine_trim(engine);
    malloc_trim(0);
    return world;
}
