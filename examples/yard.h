/* A world for several examples to play in: balls with the ids 0 to `balls - 1`, in rows of 32 that
 * lie nearly touching on the ground. */
#ifndef EXAMPLES_YARD_H
#define EXAMPLES_YARD_H

#include "check.h"

static inline zoe_world *make_yard(zoe_engine *engine, uint32_t balls) {
    zoe_world *world = NULL;
    zoe_edits *edits = NULL;
    zoe_shape *sphere = NULL, *plane = NULL;
    check(zoe_world_create(engine, NULL, &world));
    check(zoe_edits_create(engine, world, 0, &edits));
    check(zoe_shape_create_sphere(engine, 0.5F, &sphere));
    check(zoe_shape_create_plane(engine, &plane));

    zoe_body_desc ground = ZOE_BODY_DESC_INIT;
    ground.shape = plane;
    ground.motion = ZOE_MOTION_STATIC;
    check(zoe_spawn(edits, &ground, NULL));
    zoe_body_desc ball = ZOE_BODY_DESC_INIT;
    ball.shape = sphere;
    ball.mass = 1;
    for (ball.id = 0; ball.id < balls; ball.id++) {
        div_t place = div((int)ball.id, 32);
        ball.position = (zoe_position){1.01 * place.rem, 0.5, 1.01 * place.quot};
        check(zoe_spawn(edits, &ball, NULL));
    }
    check(zoe_commit(engine, &world, edits));

    zoe_shape_release(plane);
    zoe_shape_release(sphere);
    zoe_edits_destroy(edits);
    return world;
}

#endif
