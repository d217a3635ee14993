/* A libFuzzer target. Any bytes must give a world that can be ticked, or a plain message. */
#include <stdlib.h>
#include <zoetrope/scene.h>
#include <zoetrope/zoetrope.h>

enum {
    TICKS = 3,
    MEMORY_LIMIT = 64 << 20
};

static void check_message(const char *message) {
    if (!*message)
        abort();
    for (; *message; message++)
        if ((unsigned char)*message < ' ')
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 1;
    desc.memory_limit = MEMORY_LIMIT;
    zoe_engine *engine = NULL;
    if (zoe_engine_create(&desc, &engine) != ZOE_OK)
        abort();

    zoe_world *world = NULL;
    zoe_scene *scene = NULL;
    if (zoe_scene_load(engine, bytes, size, &world, &scene) != ZOE_OK)
        check_message(zoe_scene_last_error());
    for (uint64_t tick = 0; world && tick < TICKS; tick++) {
        zoe_world *next = NULL;
        if (zoe_tick(engine, world, zoe_scene_edits(scene, tick), &next) != ZOE_OK)
            check_message(zoe_last_error());
        zoe_world_release(world);
        world = next;
    }
    zoe_world_release(world);
    zoe_scene_destroy(scene);
    zoe_engine_destroy(engine);
    return 0;
}
