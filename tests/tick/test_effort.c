/* A small island under a heavy load takes more substeps, for as long as it needs them. */
#include "../joints/rig.h"

static void start_with_effort(lab *l, uint32_t max_effort) {
    zoe_settings settings = on_earth();
    settings.sleep = 0;
    settings.max_effort = max_effort;
    start(l, settings);
}

/* A cube of 1 kg on the ground. Its load has the next id. */
static zoe_body_id put_bearer(lab *l, double x, float load) {
    zoe_body_id bearer = put_weight(l, l->cube, 1, x, 0.5);
    put_weight(l, l->cube, load, x, 1.5);
    return bearer;
}

static double sag_of(const lab *l, zoe_body_id cube) {
    return 0.5 - state_of(l, cube).position.y;
}

static double sag_under(lab *l, float load, uint32_t max_effort) {
    start_with_effort(l, max_effort);
    put_ground(l);
    zoe_body_id bearer = put_bearer(l, 0, load);
    run(l, 180);
    return sag_of(l, bearer);
}

static uint32_t max_effort_of(const zoe_world *world) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.max_effort = 0;
    assert_ok(zoe_world_settings(world, &settings));
    return settings.max_effort;
}

/* Stiffness grows with the square of the substeps. */
static void a_heavy_load_sags_less_with_each_doubling_of_effort(void **state) {
    lab *l = *state;
    double base = sag_under(l, 300, 1);
    assert_between(base, 0.01, 0.25);
    assert_close(sag_under(l, 300, 2), base / 4, base / 40);
    assert_between(sag_under(l, 300, on_earth().max_effort), 0, 0.005);
}

/* With the base number of substeps a contact is a plain spring, whatever it bears. */
static void a_max_effort_of_one_turns_it_off(void **state) {
    lab *l = *state;
    double for_each_kilogram = sag_under(l, 5, 1) / 6;
    assert_close(sag_under(l, 300, 1) / 301, for_each_kilogram, 0.15 * for_each_kilogram);
}

static void a_max_effort_out_of_range_is_refused_by_name(void **state) {
    lab *l = *state;
    const uint32_t wrong[] = {0, 1000001, UINT32_MAX};
    zoe_settings settings = on_earth();
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        zoe_world *world = NULL;
        settings.max_effort = wrong[i];
        assert_refused(zoe_world_create(l->f->engine, &settings, &world), "max_effort");
        assert_refused(zoe_set_settings(l->edits, &settings), "max_effort");
    }
    settings.max_effort = 1000000;
    assert_ok(zoe_set_settings(l->edits, &settings));
    commit(l);
    assert_int_equal(max_effort_of(l->world), 1000000);
}

static void the_level_falls_again_when_the_load_goes(void **state) {
    lab *l = *state;
    start_with_effort(l, 1);
    put_ground(l);
    zoe_body_id bearer = put_weight(l, l->cube, 1, 0, 0.5);
    run(l, 60);
    double base = sag_of(l, bearer);

    start_with_effort(l, on_earth().max_effort);
    put_ground(l);
    bearer = put_bearer(l, 0, 300);
    run(l, 120);
    assert_ok(zoe_despawn(l->edits, bearer + 1));
    run(l, 20);
    assert_between(sag_of(l, bearer), 0, base / 3);
    run(l, 200);
    assert_close(sag_of(l, bearer), base, base / 20);
}

/* In the end the press would make the cube give by 1 cm. */
static zoe_body_id press_cube(lab *l, int ticks, uint32_t max_effort) {
    start_with_effort(l, max_effort);
    put_ground(l);
    zoe_body_id cube = put_weight(l, l->cube, 1, 0, 0.5);
    run(l, 10);
    assert_ok(zoe_set_force(l->edits, cube, v3(0, -2400, 0)));
    run(l, ticks);
    return cube;
}

static double sag_after_press(lab *l, int ticks, uint32_t max_effort) {
    return sag_of(l, press_cube(l, ticks, max_effort));
}

static void a_strain_that_soon_passes_asks_for_no_effort(void **state) {
    lab *l = *state;
    double brief = sag_after_press(l, 2, 1);
    assert_close(sag_after_press(l, 2, 32), brief, 0);
    double lasting = sag_after_press(l, 12, 1);
    assert_between(sag_after_press(l, 12, 32), 0, lasting / 2);
}

/* The press ends with one tick of `last` newtons. */
static uint32_t effort_soon_after_press(lab *l, int ticks, float last) {
    zoe_body_id cube = press_cube(l, ticks, 32);
    assert_true(info_of(l, cube).effort > 1);
    assert_ok(zoe_set_force(l->edits, cube, v3(0, -last, 0)));
    run(l, 1);
    assert_ok(zoe_set_force(l->edits, cube, v3(0, 0, 0)));
    run(l, 20);
    return info_of(l, cube).effort;
}

static void a_level_that_a_blow_raised_is_soon_given_back(void **state) {
    lab *l = *state;
    assert_int_equal(effort_soon_after_press(l, 8, 2400), 1);
    assert_int_equal(effort_soon_after_press(l, 8, 12000), 1);
    assert_true(effort_soon_after_press(l, 60, 2400) > 1);
}

static void a_load_that_has_sunk_in_is_not_thrown_out_as_the_effort_rises(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_id load = put_bearer(l, 0, 1000) + 1;
    for (int tick = 0; tick < 90; tick++) {
        run(l, 1);
        assert_between(place_of(l, load).y, 1, 1.5);
        assert_between(velocity_of(l, load).y, -1, 0.3);
    }
}

static uint64_t bits_of_column_beside(lab *l, float load) {
    start_with_effort(l, on_earth().max_effort);
    put_ground(l);
    zoe_body_id column = put_column(l, 0, 3);
    assert_ok(zoe_set_velocity(l->edits, column + 2, v3(1, 0, 0.5F)));
    zoe_body_id bearer = put_bearer(l, 10, load);
    run(l, 90);
    assert_between(sag_of(l, bearer), 0, 0.005);
    return bits_of(l, column) ^ bits_of(l, column + 1) ^ bits_of(l, column + 2);
}

static void an_island_does_not_feel_a_strained_one_elsewhere(void **state) {
    lab *l = *state;
    uint64_t alone = bits_of_column_beside(l, 1);
    assert_int_equal(bits_of_column_beside(l, 300), alone);
    assert_int_equal(bits_of_column_beside(l, 5000), alone);
}

/* A contact and a joint are strained, and then wait for their levels to fall. */
static uint64_t hash_after_loads_come_and_go(lab *l, bool saving) {
    start_with_effort(l, 16);
    put_ground(l);
    zoe_body_id bearer = put_bearer(l, 0, 300);
    zoe_body_id link = put_weight(l, l->ball, 1, 10, 8);
    zoe_body_id load = put_weight(l, l->ball, 300, 10, 6);
    join(l, joint_at(ZOE_JOINT_BALL, put_post(l), link, 10, 9, 0));
    join(l, joint_at(ZOE_JOINT_BALL, link, load, 10, 7, 0));
    for (int tick = 0; tick < 160; tick++) {
        if (tick == 90) {
            assert_between(sag_of(l, bearer), 0, 0.005);
            assert_ok(zoe_despawn(l->edits, bearer + 1));
            assert_ok(zoe_despawn(l->edits, load));
        }
        run(l, 1);
        if (saving)
            save_and_load(l);
    }
    return zoe_world_hash(l->world);
}

static void a_world_saved_with_raised_levels_goes_on_with_the_same_bits(void **state) {
    lab *l = *state;
    uint64_t unbroken = hash_after_loads_come_and_go(l, false);
    assert_int_equal(hash_after_loads_come_and_go(l, true), unbroken);
}

/* Its settings end before max_effort, so what lies there is neither read nor written. */
static void a_caller_with_the_shorter_settings_gets_the_default(void **state) {
    lab *l = *state;
    zoe_settings shorter = on_earth();
    shorter.max_effort = 7;
    zoe_settings_init(&shorter, offsetof(zoe_settings, max_effort));
    assert_int_equal(shorter.struct_size, offsetof(zoe_settings, max_effort));
    start(l, shorter);
    assert_int_equal(max_effort_of(l->world), on_earth().max_effort);

    assert_ok(zoe_world_settings(l->world, &shorter));
    assert_int_equal(shorter.max_effort, 7);
    assert_ok(zoe_set_settings(l->edits, &shorter));
    commit(l);
    assert_int_equal(max_effort_of(l->world), on_earth().max_effort);
}

static void a_file_of_version_1_gets_the_default(void **state) {
    lab *l = *state;
    zoe_world *world = NULL;
    zoe_load_info info = ZOE_LOAD_INFO_INIT;
    assert_ok(
        zoe_world_load_file(l->f->engine, DATA "/format-1-full.snapshot", NULL, &world, &info));
    assert_int_equal(info.format_version, 1);
    assert_int_equal(max_effort_of(world), on_earth().max_effort);
    zoe_world_release(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_heavy_load_sags_less_with_each_doubling_of_effort),
        LAB_TEST(a_max_effort_of_one_turns_it_off),
        LAB_TEST(a_max_effort_out_of_range_is_refused_by_name),
        LAB_TEST(the_level_falls_again_when_the_load_goes),
        LAB_TEST(a_strain_that_soon_passes_asks_for_no_effort),
        LAB_TEST(a_level_that_a_blow_raised_is_soon_given_back),
        LAB_TEST(a_load_that_has_sunk_in_is_not_thrown_out_as_the_effort_rises),
        LAB_TEST(an_island_does_not_feel_a_strained_one_elsewhere),
        LAB_TEST(a_world_saved_with_raised_levels_goes_on_with_the_same_bits),
        LAB_TEST(a_caller_with_the_shorter_settings_gets_the_default),
        LAB_TEST(a_file_of_version_1_gets_the_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
