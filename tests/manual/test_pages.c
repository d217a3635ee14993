/* The snippets of the tutorial and of the pages on tuning and shapes do what they say. */
#include "../support/checks.h"

#include <stdio.h>
#include <zoetrope/zoetrope.h>

#include "tuning.inc"
#include "tutorial.inc"

typedef struct level {
    game g;
    zoe_body_id crate;
} level;

static int open_level(void **state) {
    level *l = *state = test_calloc(1, sizeof *l);
    game *g = &l->g;
    assert_ok(make_modest_engine(&g->engine));
    assert_ok(zoe_world_create(g->engine, NULL, &g->world));
    assert_ok(zoe_edits_create(g->engine, g->world, 0, &g->edits));
    assert_ok(build_level(g->engine, &g->world, g->edits, &l->crate));
    g->previous = zoe_world_retain(g->world);
    return 0;
}

/* The engine goes first, since the tutorial says that any order will do. */
static int close_level(void **state) {
    game *g = &((level *)*state)->g;
    zoe_engine_destroy(g->engine);
    zoe_world_release(g->previous);
    zoe_world_release(g->world);
    zoe_edits_destroy(g->edits);
    test_free(*state);
    return 0;
}

static void the_crate_lands_at_the_speed_of_its_fall(void **state) {
    level *l = *state;
    float speed = 0;
    for (int tick = 0; tick < 60 && speed == 0; tick++) {
        assert_ok(zoe_advance(l->g.engine, &l->g.world, NULL));
        speed = hardest_hit(l->g.world, l->crate);
    }
    assert_close(speed, sqrt(2 * 9.81 * 2.5), 0.2);
}

static void frames_show_the_fall_one_tick_late(void **state) {
    level *l = *state;
    for (int frame = 1; frame <= 80; frame++) {
        zoe_pose pose = {0};
        assert_ok(run_frame(&l->g, 1.0 / 144, &l->crate, 1, &pose));
        double time = fmax(frame / 144.0 - 1.0 / 60, 0);
        assert_close(pose.position.y, (3 - 9.81 * time * time / 2), 0.01);
    }
}

static void what_is_foreseen_comes_true(void **state) {
    level *l = *state;
    const zoe_vec3 kick = {40, 200, 0};
    zoe_body_state foreseen = {0}, real;
    assert_ok(foresee(l->g.engine, l->g.world, l->crate, kick, &foreseen));
    assert_close(foreseen.position.x, 2, 1e-3);
    assert_ok(zoe_add_impulse(l->g.edits, l->crate, kick));
    for (int tick = 0; tick < 60; tick++)
        assert_ok(zoe_advance(l->g.engine, &l->g.world, l->g.edits));
    assert_ok(zoe_world_body_state(l->g.world, l->crate, &real));
    assert_memory_equal(&real, &foreseen, sizeof real);
}

static void no_phase_is_slower_than_the_slowest(void **state) {
    game *g = &((level *)*state)->g;
    assert_ok(zoe_advance(g->engine, &g->world, NULL));
    double longest = zoe_engine_phase_seconds(g->engine, slowest_phase(g->engine));
    for (zoe_phase phase = 0; phase <= ZOE_PHASE_PUBLISH; phase++)
        assert_true(zoe_engine_phase_seconds(g->engine, phase) <= longest);
}

static void the_tables_leg_counts_eight_times(void **state) {
    zoe_engine *engine = ((level *)*state)->g.engine;
#include "shapes.inc"
    zoe_shape_properties properties = ZOE_SHAPE_PROPERTIES_INIT;
    assert_ok(zoe_shape_get_properties(table, &properties));
    assert_close(properties.volume, (2 * 0.1 * 1.2 + 8 * 3.14159 * 0.1 * 0.1 * 0.7), 1e-4);
    zoe_shape_release(table);
}

#define LEVEL_TEST(name) cmocka_unit_test_setup_teardown(name, open_level, close_level)

int main(void) {
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(the_crate_lands_at_the_speed_of_its_fall),
        LEVEL_TEST(frames_show_the_fall_one_tick_late),
        LEVEL_TEST(what_is_foreseen_comes_true),
        LEVEL_TEST(no_phase_is_slower_than_the_slowest),
        LEVEL_TEST(the_tables_leg_counts_eight_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
