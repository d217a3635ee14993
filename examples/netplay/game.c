#include "game.h"

enum {
    ROW = 4,
    CRATES = 2 * ROW * ROW,
    LONE_CRATE = CRATES + 1 /* The id of one more, which is out of everybody's way. */
};

#define RUN_SPEED 4.0F

static void put_bodies(const level *l, zoe_edits *edits) {
    zoe_body_desc ground = ZOE_BODY_DESC_INIT;
    ground.shape = l->shapes[GROUND];
    ground.motion = ZOE_MOTION_STATIC;
    check(zoe_spawn(edits, &ground, NULL));
    zoe_body_desc crate = ZOE_BODY_DESC_INIT;
    crate.shape = l->shapes[CRATE];
    crate.mass = 10;
    for (int i = 0; i < CRATES; i++) {
        const div_t place = div(i / 2, ROW);
        crate.id = 1 + (zoe_body_id)i;
        crate.position = (zoe_position){place.quot - 1.5, 0.4 + 0.8 * (i % 2), place.rem - 1.5};
        check(zoe_spawn(edits, &crate, NULL));
    }
    crate.id = LONE_CRATE;
    crate.position = (zoe_position){0, 0.4, 100};
    check(zoe_spawn(edits, &crate, NULL));
}

level level_open(void) {
    level l = {0};
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 1;
    desc.memory_limit = 256 << 20; /* It loads what a stranger sends. */
    check(zoe_engine_create(&desc, &l.engine));
    check(zoe_shape_create_plane(l.engine, &l.shapes[GROUND]));
    check(zoe_shape_create_box(l.engine, (zoe_vec3){0.4F, 0.4F, 0.4F}, &l.shapes[CRATE]));
    check(zoe_shape_create_sphere(l.engine, 0.3F, &l.shapes[BALL]));
    zoe_edits *edits = NULL;
    check(zoe_world_create(l.engine, NULL, &l.world));
    check(zoe_edits_create(l.engine, l.world, 0, &edits));
    put_bodies(&l, edits);
    check(zoe_commit(l.engine, &l.world, edits));
    zoe_edits_destroy(edits);
    return l;
}

void level_close(level *l) {
    zoe_world_release(l->world);
    for (int i = 0; i < SHAPES; i++)
        zoe_shape_release(l->shapes[i]);
    zoe_engine_destroy(l->engine);
}

game_state game_start(void) {
    game_state state = {.heroes = {ZOE_CHARACTER_INIT, ZOE_CHARACTER_INIT}};
    state.heroes[HOST].position = (zoe_position){-4, 0, -0.5};
    state.heroes[GUEST].position = (zoe_position){4, 0, 0.5};
    return state;
}

zoe_status game_step(const controls held[PLAYERS], bugs faults, const zoe_world *world,
                     game_state *state, zoe_edits *edits) {
    const uint64_t tick = zoe_world_tick_count(world);
    const zoe_character_desc desc = ZOE_CHARACTER_DESC_INIT;
    for (int player = 0; player < PLAYERS; player++) {
        if (tick < first_tick_of(player))
            continue;
        zoe_character_input input = ZOE_CHARACTER_INPUT_INIT;
        input.velocity.x = RUN_SPEED * (float)held[player].x / INT8_MAX;
        input.velocity.z = RUN_SPEED * (float)held[player].z / INT8_MAX;
        input.jump = held[player].jump != 0;
        const size_t before = zoe_edits_count(edits);
        zoe_status status =
            zoe_character_move(world, &desc, NULL, &input, &state->heroes[player], edits);
        if (status != ZOE_OK)
            return status;
        state->shoves[player] += zoe_edits_count(edits) > before;
    }
    if (faults.miscount && tick == faults.miscount)
        state->shoves[GUEST]++;
    if (faults.nudge && tick == faults.nudge)
        return zoe_add_impulse(edits, LONE_CRATE, (zoe_vec3){1, 0, 0});
    return ZOE_OK;
}
