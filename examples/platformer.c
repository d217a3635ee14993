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

/* All that a rollback needs. */
typedef struct game {
    zoe_world *world;
    zoe_character hero;
} game;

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

static void step(zoe_engine *engine, zoe_edits *edits, const zoe_character_desc *desc, bool jump,
                 game *g) {
    zoe_character_input input = ZOE_CHARACTER_INPUT_INIT;
    input.velocity.x = RUN_SPEED;
    input.jump = jump;
    check(zoe_advance(engine, &g->world, edits));
    check(zoe_character_move(g->world, desc, NULL, &input, &g->hero, edits));
}

/* Plays on from a saved game, which stays as it is, until the hero lands or is lost in the pit. */
static zoe_character try_jump(zoe_engine *engine, zoe_edits *edits, const zoe_character_desc *desc,
                              const game *saved, double take_off) {
    game g = {zoe_world_retain(saved->world), saved->hero};
    while (!(g.hero.flags & ZOE_CHARACTER_LANDED) && g.hero.position.y > -3)
        step(engine, edits, desc, g.hero.position.x >= take_off, &g);
    zoe_world_release(g.world);
    printf("Jumping at x = %.2f ends at x = %.2f, y = %.2f\n", take_off, g.hero.position.x,
           g.hero.position.y);
    return g.hero;
}

int main(void) {
    zoe_engine *engine;
    zoe_edits *edits;
    game g = {NULL, ZOE_CHARACTER_INIT};
    check(zoe_engine_create(NULL, &engine));
    check(zoe_world_create(engine, NULL, &g.world));
    check(zoe_edits_create(engine, g.world, 0, &edits));
    add_block(engine, edits, -2, PIT_START, 0);
    for (int i = 1; i <= 4; i++)
        add_block(engine, edits, 2 + 0.3F * (float)i, PIT_START, LANDING_HEIGHT * (float)i / 4);
    zoe_body_id ledge = add_block(engine, edits, PIT_END, PIT_END + 3, LEDGE_HEIGHT);

    zoe_character_desc desc = ZOE_CHARACTER_DESC_INIT;
    desc.jump_height = 2;
    desc.jump_time = 0.55F;
    desc.fall_multiplier = 2;
    for (int tick = 0; tick < 60; tick++)
        step(engine, edits, &desc, false, &g);

    double target = PIT_END + 0.3;
    double take_off = target - jump_length(&desc, LEDGE_HEIGHT - LANDING_HEIGHT);
    zoe_character designed = try_jump(engine, edits, &desc, &g, take_off);
    bool reached = designed.ground == ledge && fabs(designed.position.x - target) < 0.2;
    bool missed = try_jump(engine, edits, &desc, &g, take_off - 1.2).ground != ledge;
    missed &= try_jump(engine, edits, &desc, &g, take_off + 1.2).ground != ledge;
    puts(reached ? "The designed jump reaches the ledge." : "The designed jump falls short.");

    zoe_edits_destroy(edits);
    zoe_world_release(g.world);
    zoe_engine_destroy(engine);
    return reached && missed ? EXIT_SUCCESS : EXIT_FAILURE;
}
