/* A host program with the user's locale. It loads the scene on each line of its input, and prints
 * "ok" and the world's hash, or the refusal. Its last line is a number as it prints them itself. */
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <zoetrope/scene.h>
#include <zoetrope/zoetrope.h>

int main(void) {
    static char line[1 << 16];
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 1;
    zoe_engine *engine = NULL;
    if (!setlocale(LC_ALL, "") || zoe_engine_create(&desc, &engine) != ZOE_OK)
        return 1;
    while (fgets(line, sizeof line, stdin)) {
        zoe_world *world = NULL;
        if (zoe_scene_load(engine, line, strlen(line), &world, NULL) == ZOE_OK)
            printf("ok %llu\n", (unsigned long long)zoe_world_hash(world));
        else
            puts(zoe_scene_last_error());
        zoe_world_release(world);
    }
    printf("%g\n", 0.5);
    zoe_engine_destroy(engine);
    return 0;
}
