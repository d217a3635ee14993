/* Plays five seconds of a scene file, script and all. */
#include <stdio.h>
#include <zoetrope/scene.h>
#include <zoetrope/zoetrope.h>

int main(int argc, char **argv) {
    zoe_engine *engine = NULL;
    zoe_world *world = NULL;
    zoe_scene *scene = NULL;
    if (argc != 2 || zoe_engine_create(NULL, &engine) != ZOE_OK)
        return 1;
    if (zoe_scene_load_file(engine, argv[1], &world, &scene) != ZOE_OK) {
        puts(zoe_scene_last_error());
        return 1;
    }
    for (uint64_t tick = 0; tick < 300; tick++) {
        zoe_world *next = NULL;
        if (zoe_tick(engine, world, zoe_scene_edits(scene, tick), &next) != ZOE_OK)
            return 1;
        zoe_world_release(world);
        world = next;
    }
    printf("%zu bodies\n", zoe_world_body_count(world));
    zoe_scene_destroy(scene);
    zoe_world_release(world);
    zoe_engine_destroy(engine);
    return 0;
}
