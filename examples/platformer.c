/* A run through a small level: up some stairs, and over a pit to a ledge that only just takes the
 * character's jump. The place to jump from is worked out from the jump's design, not found by
 * trying. Then the run is rolled back to the top of the stairs and played again, jumping late and
 * early, to show that the design is what gets it there. */
#include "check.h"

#include <math.h>

#define RUN_SPEED 6.0F
#define LANDING_HEIGHT 0.8F /* At the top of the stairs. */
#define PIT_START 10.0F
#define PIT_END 13.6F
#define LEDGE_HEIGHT 2.5F
#define STAIRS_TICKS 60 /* It is past the stairs by then. */
#define KEPT_TICKS 600

/* What the game's step reads. The hero itself is kept in the history, beside each world. */
typedef struct player {
    zoe_character_desc desc;
    double take_off;
} player;

static zoe_body_id add_block(zoe_engine *engine, zoe_edits *edits, float left, float right,
                             float top) {
    zoe_shape *box;
    check(zoe_shape_create_box(engine, (zoe_vec3){(right - left) / 2, 5, 2}, &box));
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.shape = box;
    desc.motion = ZOE_MOTION_STATIC;
    desc.position = (zoe_position){(left + right) / 2, top - 5, 0};
    zoe_body_id id;
    check(zoe_spawn(edits, &desc, &id));
    zoe_shape_release(box);
    return id;
}

/* How far the hero runs between leaving the ground and coming down to `rise` above it. */
static float jump_length(const zoe_character_desc *desc, float rise) {
    float gravity = zoe_jump_gravity(desc->jump_height, desc->jump_time);
    float fall =
        zoe_jump_time_for_height(desc->jump_height - rise, gravity * desc->fall_multiplier);
    return RUN_SPEED * (desc->jump_time + fall);
}

/* The hero's pushes go into the tick that follows at once, so none is left to outlive a rollback.
 */
static zoe_status step(void *context, const zoe_world *world, void *state, zoe_edits *edits) {
    const player *p = context;
    zoe_character *hero = state;
    zoe_character_input input = ZOE_CHARACTER_INPUT_INIT;
    input.velocity.x = RUN_SPEED;
    input.jump = hero->position.x >= p->take_off;
    return zoe_character_move(world, &p->desc, NULL, &input, hero, edits);
}

static const zoe_character *newest_hero(const zoe_history *history) {
    return zoe_history_state(history, zoe_world_tick_count(zoe_history_newest(history)));
}

/* Plays on from the top of the stairs, until the hero lands or is lost in the pit. */
static zoe_character try_jump(zoe_engine *engine, zoe_history *history, player *p,
                              double take_off) {
    check(zoe_history_rewind(history, STAIRS_TICKS));
    p->take_off = take_off;
    const zoe_character *hero = newest_hero(history);
    while (!(hero->flags & ZOE_CHARACTER_LANDED) && hero->position.y > -3) {
        check(zoe_history_advance(history, engine, NULL));
        hero = newest_hero(history);
    }
    printf("Jumping at x = %.2f ends at x = %.2f, y = %.2f\n", take_off, hero->position.x,
           hero->position.y);
    return *hero;
}

static zoe_world *make_level(zoe_engine *engine, zoe_body_id *ledge) {
    zoe_world *world;
    zoe_edits *edits;
    check(zoe_world_create(engine, NULL, &world));
    check(zoe_edits_create(engine, world, 0, &edits));
    add_block(engine, edits, -2, PIT_START, 0);
    for (int i = 1; i <= 4; i++)
        add_block(engine, edits, 2 + 0.3F * (float)i, PIT_START, LANDING_HEIGHT * (float)i / 4);
    *ledge = add_block(engine, edits, PIT_END, PIT_END + 3, LEDGE_HEIGHT);
    check(zoe_commit(engine, &world, edits));
    zoe_edits_destroy(edits);
    return world;
}

int main(void) {
    zoe_engine *engine;
    check(zoe_engine_create(NULL, &engine));
    zoe_body_id ledge;
    zoe_world *level = make_level(engine, &ledge);
    player p = {ZOE_CHARACTER_DESC_INIT, INFINITY};
    p.desc.jump_height = 2;
    p.desc.jump_time = 0.55F;
    p.desc.fall_multiplier = 2;

    const zoe_character hero = ZOE_CHARACTER_INIT;
    zoe_game_desc game = ZOE_GAME_DESC_INIT;
    game.state_size = sizeof hero;
    game.state = &hero;
    game.step = step;
    game.context = &p;
    zoe_history *history;
    check(zoe_history_create_game(engine, level, KEPT_TICKS, &game, &history));
    for (int tick = 0; tick < STAIRS_TICKS; tick++)
        check(zoe_history_advance(history, engine, NULL));

    double target = PIT_END + 0.3;
    double take_off = target - jump_length(&p.desc, LEDGE_HEIGHT - LANDING_HEIGHT);
    zoe_character designed = try_jump(engine, history, &p, take_off);
    bool reached = designed.ground == ledge && fabs(designed.position.x - target) < 0.2;
    bool missed = try_jump(engine, history, &p, take_off - 1.2).ground != ledge;
    missed &= try_jump(engine, history, &p, take_off + 1.2).ground != ledge;
    puts(reached ? "The designed jump reaches the ledge." : "The designed jump falls short.");

    zoe_history_destroy(history);
    zoe_world_release(level);
    zoe_engine_destroy(engine);
    return reached && missed ? EXIT_SUCCESS : EXIT_FAILURE;
}
