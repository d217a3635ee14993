/* The snippets of the pages about queries and the character do what they say. */
#include "stage.h"

#include "character.inc"
#include "queries.inc"

static void a_shot_leaves_its_shooter_and_only_the_level_blocks_sight(void **state) {
    stage *s = *state;
    const zoe_shape *ball = make_ball(s->f, 1);
    zoe_body_id shooter = add_body(s, body_at(place(ball, 0, 0, 0), ZOE_MOTION_DYNAMIC));
    zoe_body_id target = add_static(s, place(ball, 9, 0, 0));
    commit(s);
    zoe_hit hit;
    assert_ok(shoot(s->world, shooter, (dvec3){0, 0, 0}, v3(1, 0, 0), &hit));
    assert_int_equal(hit.body, target);
    assert_close(hit.distance, 8, 1e-9);
    const zoe_ray sights[] = {{{-5, 0, 0}, {1, 0, 0}, 10}, {{-5, 0, 0}, {1, 0, 0}, 20}};
    bool blocked[2];
    assert_ok(find_blocked(s->f->engine, s->world, sights, 2, blocked));
    assert_true(!blocked[0] && blocked[1]);
}

static void the_hero_jumps_two_metres(void **state) {
    stage *s = *state;
    add_static(s, place(make_plane(s->f), 0, 0, 0));
    zoe_character hero = ZOE_CHARACTER_INIT;
    for (int tick = 0; tick <= 27; tick++)
        assert_ok(play(s->f->engine, &s->world, s->edits, v3(1, 0, 0), tick == 1, &hero));
    assert_close(hero.position.y, 2, 1e-3);
}

static void a_ball_that_hits_the_hero_does_damage(void **state) {
    stage *s = *state;
    add_static(s, place(make_plane(s->f), 0, 0, 0));
    zoe_body_desc ball = body_at(place(make_ball(s->f, 0.1F), -1, 1, 0), ZOE_MOTION_DYNAMIC);
    ball.mass = 5;
    ball.velocity.x = 9;
    add_body(s, ball);
    zoe_character hero;
    assert_ok(join_game(s->edits, (dvec3){0, 0, 0}, &hero));
    const zoe_character_input input = ZOE_CHARACTER_INPUT_INIT;
    float damage = 0;
    for (int tick = 0; tick < 10 && damage == 0; tick++) {
        advance(s, 1);
        assert_ok(take_turn(s->world, &input, &hero, s->edits, &damage));
    }
    assert_close(damage, 9 * 5 * 70 / 75.0, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_shot_leaves_its_shooter_and_only_the_level_blocks_sight),
        STAGE_TEST(a_ball_that_hits_the_hero_does_damage),
        STAGE_TEST(the_hero_jumps_two_metres),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
