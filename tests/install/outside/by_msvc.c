/* A program for MSVC's ABI, which needs nothing of Microsoft's C library and so builds anywhere.
 * It succeeds if structs pass by value both ways, and a ball falls as far as it should. */
#include <zoetrope/zoetrope.h>

int main(void) {
    static zoe_engine_desc serial = ZOE_ENGINE_DESC_INIT;
    static zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    zoe_engine *engine = NULL;
    zoe_world *world = NULL;
    zoe_edits *edits = NULL;
    zoe_shape *sphere = NULL;
    serial.threads = 1;
    bool ok = zoe_engine_create(&serial, &engine) == ZOE_OK &&
              zoe_world_create(engine, NULL, &world) == ZOE_OK &&
              zoe_edits_create(engine, world, 0, &edits) == ZOE_OK &&
              zoe_shape_create_sphere(engine, 0.5F, &sphere) == ZOE_OK;

    zoe_body_id ball = ZOE_NO_ID;
    desc.shape = sphere;
    ok = ok && zoe_spawn(edits, &desc, &ball) == ZOE_OK &&
         zoe_set_position(edits, ball, (zoe_position){1, 10, 3}) == ZOE_OK;
    for (int tick = 0; tick < 60; tick++)
        ok = ok && zoe_advance(engine, &world, edits) == ZOE_OK;
    zoe_body_state state;
    ok = ok && zoe_world_body_state(world, ball, &state) == ZOE_OK && state.position.z == 3 &&
         state.position.y > 5.05 && state.position.y < 5.15;

    zoe_projectile shot = {.velocity = {2, 0, 0}};
    return !ok || zoe_projectile_step(shot, (zoe_vec3){0, 0, 0}, 0, 0.5F).position.x != 1;
}
