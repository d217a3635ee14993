/* A program from outside the project. It succeeds if a ball falls as far as it should. */
#include <stdio.h>
#include <zoetrope/zoetrope.h>

int main(void) {
    zoe_engine *engine = NULL;
    zoe_world *world = NULL;
    zoe_edits *edits = NULL;
    zoe_shape *sphere = NULL;
    bool ok = zoe_engine_create(NULL, &engine) == ZOE_OK &&
              zoe_world_create(engine, NULL, &world) == ZOE_OK &&
              zoe_edits_create(engine, world, 0, &edits) == ZOE_OK &&
              zoe_shape_create_sphere(engine, 0.5F, &sphere) == ZOE_OK;

    zoe_body_id ball = ZOE_NO_ID;
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.shape = sphere;
    ok = ok && zoe_spawn(edits, &desc, &ball) == ZOE_OK;
    for (int tick = 0; tick < 60; tick++)
        ok = ok && zoe_advance(engine, &world, edits) == ZOE_OK;

    zoe_body_state state;
    if (!ok || zoe_world_body_state(world, ball, &state) != ZOE_OK) {
        puts(zoe_last_error());
        return 1;
    }
    printf("Zoetrope %s: it fell %.2f m\n", zoe_version(), -state.position.y);
    zoe_shape_release(sphere);
    zoe_edits_destroy(edits);
    zoe_world_release(world);
    zoe_engine_destroy(engine);
    return state.position.y > -4.85 || state.position.y < -4.95;
}
