/* The first program: a ball falls from 10 m for one second. */
#include <stdio.h>
#include <zoetrope/zoetrope.h>

int main(void) {
    zoe_engine *engine = NULL;
    zoe_world *world = NULL;
    zoe_edits *edits = NULL;
    zoe_shape *sphere = NULL;
    zoe_engine_create(NULL, &engine);
    zoe_world_create(engine, NULL, &world);
    zoe_edits_create(engine, world, 0, &edits);
    zoe_shape_create_sphere(engine, 0.5F, &sphere);

    zoe_body_id ball = ZOE_NO_ID;
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.shape = sphere;
    desc.position.y = 10;
    zoe_spawn(edits, &desc, &ball);
    for (int tick = 0; tick < 60; tick++)
        zoe_advance(engine, &world, edits); /* Tick, release the old world, clear the edits. */

    zoe_body_state state = {0};
    if (zoe_world_body_state(world, ball, &state) == ZOE_OK)
        printf("The ball is at %.1f m\n", state.position.y);
    else
        puts(zoe_last_error());

    zoe_shape_release(sphere);
    zoe_edits_destroy(edits);
    zoe_world_release(world);
    zoe_engine_destroy(engine);
    return state.position.y > 5.05 && state.position.y < 5.15 ? 0 : 1; /* 10 - g / 2 */
}
