/* Every key of the format arrives where it should. */
#include <fenv.h>

#include "fixture.h"

#define assert_vector(v, a, b, c) assert_true((v).x == (a) && (v).y == (b) && (v).z == (c))

static void world_keys_become_settings(void **state) {
    fixture *f = *state;
    load_text(f,
              SCENE("'world': {'gravity': [1, 2, 3], 'tick_rate': 120, 'substeps': 5, "
                    "'sleep': false, 'wind': [4, 5, 6], 'planar': true, 'hit_speed': 7, "
                    "'strict': true, 'limit': {'center': [8, 9, 10], 'radius': 11}, "
                    "'max_effort': 12, 'sleep_speed': 13, 'sleep_time': 14, 'bounce_speed': 15}"));
    zoe_settings got = ZOE_SETTINGS_INIT;
    assert_int_equal(zoe_world_settings(f->world, &got), ZOE_OK);
    assert_vector(got.gravity, 1, 2, 3);
    assert_vector(got.wind, 4, 5, 6);
    assert_vector(got.limit_center, 8, 9, 10);
    assert_true(got.tick_rate == 120 && got.substeps == 5 && got.hit_speed == 7);
    assert_true(!got.sleep && got.planar && got.strict && got.limit_radius == 11);
    assert_int_equal(got.max_effort, 12);
    assert_true(got.sleep_speed == 13 && got.sleep_time == 14 && got.bounce_speed == 15);
    assert_int_equal(zoe_world_tick_count(f->world), 0);
}

static void motion_keys_reach_the_body(void **state) {
    fixture *f = *state;
    load_text(f, BODY("'position': [1000000.125, 2, 3], 'rotation': [0, 2, 0, 0], "
                      "'velocity': [4, 5, 6], 'spin': [7, 8, 9], 'force': [10, 11, 12], "
                      "'torque': [13, 14, 15], 'surface_velocity': [16, 17, 18]"));
    zoe_body_desc got = desc_of(f, 0);
    assert_vector(got.position, 1000000.125, 2, 3);
    assert_vector(got.rotation, 0, 1, 0);
    assert_vector(got.velocity, 4, 5, 6);
    assert_vector(got.spin, 7, 8, 9);
    assert_vector(got.force, 10, 11, 12);
    assert_vector(got.torque, 13, 14, 15);
    assert_vector(got.surface_velocity, 16, 17, 18);
}

static void material_and_filter_keys_reach_the_body(void **state) {
    fixture *f = *state;
    load_text(f, BODY("'mass': 2, 'friction': 3, 'restitution': 0.5, 'rolling_resistance': 0.25, "
                      "'drag': 4, 'spin_drag': 5, 'quadratic_drag': 6, 'gravity_scale': 7, "
                      "'fall_multiplier': 8, 'category': 9, 'mask': 4294967294, 'sensor': true, "
                      "'never_sleep': true, 'locks': ['y', 'spin_z']"));
    zoe_body_desc got = desc_of(f, 0);
    assert_true(got.mass == 2 && got.friction == 3 && got.restitution == 0.5F);
    assert_true(got.rolling_resistance == 0.25F && got.drag == 4 && got.spin_drag == 5);
    assert_true(got.quadratic_drag == 6 && got.gravity_scale == 7 && got.fall_multiplier == 8);
    assert_true(got.category == 9 && got.mask == 4294967294U);
    assert_int_equal(got.flags, ZOE_BODY_SENSOR | ZOE_BODY_NEVER_SLEEP);
    assert_int_equal(got.locks, ZOE_LOCK_Y | ZOE_LOCK_SPIN_Z);
}

static void mass_cap_and_fluid_keys_reach_the_body(void **state) {
    fixture *f = *state;
    load_text(f, BODY("'center_of_mass': [1, 2, 3], 'inertia': [40, 50, 60, 7, 8, 9], 'group': 10, "
                      "'max_speed': 11, 'max_spin': 12, 'one_way': [13, 14, 15], 'asleep': true"));
    zoe_body_desc got = desc_of(f, 0);
    assert_vector(got.center_of_mass, 1, 2, 3);
    assert_vector(got.inertia, 40, 50, 60);
    assert_vector(got.inertia_products, 7, 8, 9);
    assert_vector(got.one_way, 13, 14, 15);
    assert_true(got.group == 10 && got.max_speed == 11 && got.max_spin == 12);
    assert_int_equal(zoe_world_awake_count(f->world), 0);

    load_text(f, BODY("'fluid': {'drag': 1, 'flow': [2, 3, 4]}"));
    got = desc_of(f, 0);
    assert_true(got.motion == ZOE_MOTION_STATIC && got.fluid_density == 1000 &&
                got.fluid_drag == 1);
    assert_vector(got.fluid_flow, 2, 3, 4);
}

static void an_index_is_an_id_and_names_are_kept(void **state) {
    fixture *f = *state;
    load_text(f, SCENE("'bodies': [{" BALL ", 'motion': 'static'}, {" BALL ", 'name': 'lift', "
                       "'motion': 'kinematic'}, {" BALL ", 'motion': 'particle'}]"));
    assert_int_equal(desc_of(f, 0).motion, ZOE_MOTION_STATIC);
    assert_int_equal(desc_of(f, 1).motion, ZOE_MOTION_KINEMATIC);
    assert_int_equal(desc_of(f, 2).motion, ZOE_MOTION_PARTICLE);
    assert_string_equal(zoe_scene_body_name(f->scene, 1), "lift");
    assert_null(zoe_scene_body_name(f->scene, 2));
    assert_int_equal(zoe_scene_find_body(f->scene, "lift"), 1);
    assert_true(zoe_scene_find_body(f->scene, "stairs") == ZOE_NO_ID);
}

static void tick_to(fixture *f, uint64_t tick) {
    while (zoe_world_tick_count(f->world) < tick) {
        const zoe_edits *edits = zoe_scene_edits(f->scene, zoe_world_tick_count(f->world));
        zoe_world *next = NULL;
        assert_int_equal(zoe_tick(f->engine, f->world, edits, &next), ZOE_OK);
        zoe_world_release(f->world);
        f->world = next;
    }
}

static void a_script_entry_acts_as_its_tick_ends(void **state) {
    fixture *f = *state;
    load_text(f, SCENE("'world': {'gravity': [0, 0, 0]}, 'bodies': [{" BALL ", 'mass': 2}], "
                       "'script': [{'tick': 1, 'body': 0, 'impulse': [0, 6, 0]}, "
                       "{'tick': 2, 'spawn': {" BALL ", 'name': 'late', 'mass': 5}}, "
                       "{'tick': 2, 'body': 'late', 'set': {'position': [9, 0, 0]}}, "
                       "{'tick': 3, 'body': 1, 'impulse': [0, 2, 0], 'at': [10, 0, 0]}, "
                       "{'tick': 3, 'despawn': 0}]"));
    tick_to(f, 1);
    assert_vector(desc_of(f, 0).velocity, 0, 0, 0);
    tick_to(f, 2);
    assert_close(desc_of(f, 0).velocity.y, 3, 1e-5F);
    assert_false(zoe_world_has_body(f->world, 1));
    tick_to(f, 3);
    assert_vector(desc_of(f, 1).position, 9, 0, 0);
    tick_to(f, 4);
    assert_false(zoe_world_has_body(f->world, 0));
    /* An arm of 1 m and 2 N s, on an inertia of 0.4 m r^2 = 2. */
    assert_close(desc_of(f, 1).spin.z, 1, 1e-4F);
}

static void a_script_sets_off_a_radial_impulse(void **state) {
    fixture *f = *state;
    load_text(f, SCENE("'bodies': [{" BALL ", 'mass': 2}], 'script': [{'tick': 0, "
                       "'radial_impulse': {'center': [-3, 0, 0], 'radius': 4, 'impulse': 6, "
                       "'speed': 1, 'falloff': 0.5, 'mask': 1}}]"));
    tick_to(f, 1);
    assert_close(desc_of(f, 0).velocity.x, 0.75 * (6 / 2.0 + 1), 1e-5);
}

static void the_callers_rounding_mode_changes_nothing(void **state) {
    fixture *f = *state;
    const char *text = BODY("'position': [0.1, 0.7, 1.3], 'velocity': [0.1, 0.7, 1.3]");
    load_text(f, text);
    uint64_t hash = zoe_world_hash(f->world);
    fesetround(FE_DOWNWARD);
    zoe_status status = try_text(f, text);
    int mode = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(status, ZOE_OK);
    assert_int_equal(mode, FE_DOWNWARD);
    assert_int_equal(zoe_world_hash(f->world), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(world_keys_become_settings),
        SCENE_TEST(motion_keys_reach_the_body),
        SCENE_TEST(material_and_filter_keys_reach_the_body),
        SCENE_TEST(mass_cap_and_fluid_keys_reach_the_body),
        SCENE_TEST(an_index_is_an_id_and_names_are_kept),
        SCENE_TEST(a_script_entry_acts_as_its_tick_ends),
        SCENE_TEST(a_script_sets_off_a_radial_impulse),
        SCENE_TEST(the_callers_rounding_mode_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
