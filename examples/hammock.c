/* A flag flies from a pole in the wind, and a heavy ball drops into a hammock. */
#include "check.h"

enum {
    COLUMNS = 21,
    ROWS = 13,
    SIDE = 17
};

static zoe_body_id spawn(zoe_edits *edits, zoe_body_desc desc, zoe_shape *shape) {
    zoe_body_id id = ZOE_NO_ID;
    desc.shape = shape;
    check(zoe_spawn(edits, &desc, &id));
    zoe_shape_release(shape);
    return id;
}

static zoe_body_id hang_flag(zoe_engine *engine, zoe_edits *edits) {
    zoe_shape *shape = NULL;
    zoe_body_desc pole = ZOE_BODY_DESC_INIT;
    pole.motion = ZOE_MOTION_STATIC;
    pole.position = (zoe_position){4, 2, 0};
    check(zoe_shape_create_capsule(engine, 0.03F, 2, &shape));
    const zoe_body_id holder = spawn(edits, pole, shape);

    zoe_body_desc flag = ZOE_BODY_DESC_INIT;
    flag.position = (zoe_position){4.8, 3.5, 0};
    flag.rotation = (zoe_quat){1, 0, 0, 1}; /* A sheet is made level. */
    flag.mass = 0.2F;
    flag.drag = 3;
    flag.quadratic_drag = 5;
    check(zoe_shape_create_soft_sheet(engine, NULL, 1.5F, 0.9F, COLUMNS, ROWS, &shape));
    const zoe_body_id id = spawn(edits, flag, shape);
    uint32_t edge[ROWS];
    for (uint32_t row = 0; row < ROWS; row++)
        edge[row] = row * COLUMNS;
    check(zoe_attach_vertices(edits, id, edge, ROWS, holder));
    return id;
}

static zoe_body_id load_hammock(zoe_engine *engine, zoe_edits *edits) {
    zoe_shape *shape = NULL;
    zoe_body_desc cloth = ZOE_BODY_DESC_INIT;
    cloth.position.y = 1;
    cloth.mass = 1;
    check(zoe_shape_create_soft_sheet(engine, NULL, 2, 2, SIDE, SIDE, &shape));
    const zoe_body_id hammock = spawn(edits, cloth, shape);
    const uint32_t corners[] = {0, SIDE - 1, SIDE * (SIDE - 1), SIDE * SIDE - 1};
    check(zoe_pin_vertices(edits, hammock, corners, 4));
    /* Moving the pins in gives it some slack. */
    const zoe_position posts[] = {
        {-0.85, 1, -0.85}, {0.85, 1, -0.85}, {-0.85, 1, 0.85}, {0.85, 1, 0.85}};
    check(zoe_move_vertices(edits, hammock, corners, 4, posts));

    zoe_body_desc ball = ZOE_BODY_DESC_INIT;
    ball.position = (zoe_position){0.05, 2, 0};
    ball.mass = 20;
    check(zoe_shape_create_sphere(engine, 0.25F, &shape));
    return spawn(edits, ball, shape);
}

int main(void) {
    zoe_engine *engine = NULL;
    zoe_world *world = NULL;
    zoe_edits *edits = NULL;
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.wind = (zoe_vec3){10, 0, 1};
    check(zoe_engine_create(NULL, &engine));
    check(zoe_world_create(engine, &settings, &world));
    check(zoe_edits_create(engine, world, 0, &edits));
    const zoe_body_id flag = hang_flag(engine, edits);
    const zoe_body_id ball = load_hammock(engine, edits);
    for (int tick = 0; tick < 180; tick++)
        check(zoe_advance(engine, &world, edits));

    zoe_position tip;
    zoe_body_state state;
    check(zoe_world_vertices(world, flag, COLUMNS - 1, 1, &tip, NULL, NULL));
    check(zoe_world_body_state(world, ball, &state));
    printf("The flag flies %.2f m from its pole, and the ball lies at a height of %.2f m.\n",
           tip.x - 4, state.position.y);

    zoe_edits_destroy(edits);
    zoe_world_release(world);
    zoe_engine_destroy(engine);
    return tip.x > 5 && state.position.y > 0 ? 0 : 1;
}
