/* Falling asleep, and everything that must wake a body or keep it awake. */
#include "lab.h"

static void a_resting_island_sleeps_as_one_and_then_never_changes(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_id first = put_column(l, 0, 5);
    do {
        run(l, 1);
        assert_true(zoe_world_tick_count(l->world) < 180);
    } while (l->seen[ZOE_EVENT_SLEEP] == 0);
    assert_int_equal(l->seen[ZOE_EVENT_SLEEP], 5);
    assert_int_equal(zoe_world_awake_count(l->world), 0);
    assert_close(top_speed(l, first, 5), 0, 0);
    uint64_t bits = bits_of(l, first + 4);
    run(l, 100);
    assert_int_equal(bits_of(l, first + 4), bits);
    assert_int_equal(l->seen[ZOE_EVENT_WAKE] + l->seen[ZOE_EVENT_CONTACT_END], 0);
}

static void the_setting_and_the_flag_each_keep_an_island_awake(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_id kept = put_column(l, 0, 2);
    zoe_body_id other = put_column(l, 3, 2);
    assert_ok(zoe_set_flags(l->edits, kept + 1, ZOE_BODY_NEVER_SLEEP));
    run(l, 120);
    assert_true(is_awake(l, kept) && !is_awake(l, other));
    zoe_settings settings = on_earth();
    settings.sleep = 0;
    assert_ok(zoe_set_settings(l->edits, &settings));
    run(l, 120);
    assert_int_equal(zoe_world_awake_count(l->world), 4);
}

static void a_touch_wakes_one_island_in_time_to_take_the_blow(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_id struck = put_column(l, 0, 3);
    zoe_body_id spared = put_column(l, 3, 3);
    run_until_asleep(l);
    zoe_body_desc desc = moving(body_at(l->ball, 0, 2.5, -1.3), v3(0, 0, 30));
    desc.mass = 1000;
    zoe_body_id ball = put(l, desc);
    run(l, 1);
    assert_int_equal(l->seen[ZOE_EVENT_WAKE], 3);
    assert_true(is_awake(l, struck) && !is_awake(l, spared));
    assert_close(velocity_of(l, ball).z, 15, 1);
    assert_close(velocity_of(l, struck + 2).z, 15, 1);
}

static void a_near_miss_wakes_nothing(void **state) {
    lab *l = *state;
    put_ground(l);
    put_column(l, 0, 2);
    run_until_asleep(l);
    put(l, body_at(l->cube, 1.1, 3, 0));
    run_until_asleep(l);
    assert_int_equal(l->seen[ZOE_EVENT_WAKE], 0);
}

static void an_edit_wakes_the_island_but_a_change_of_reporting_wakes_none(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_id first = put_column(l, 0, 3);
    put_column(l, 3, 2);
    run_until_asleep(l);
    assert_ok(zoe_wake(l->edits, first + 1));
    commit(l);
    assert_int_equal(zoe_world_awake_count(l->world), 3);
    run_until_asleep(l);
    assert_ok(zoe_add_impulse(l->edits, first + 2, v3(0, 3000, 0)));
    run(l, 10);
    assert_between(place_of(l, first + 2).y, 2.8, 3);
    run_until_asleep(l);

    zoe_settings settings = on_earth();
    settings.hit_speed = 5;
    assert_ok(zoe_set_settings(l->edits, &settings));
    run(l, 1);
    assert_int_equal(zoe_world_awake_count(l->world), 0);
    settings.gravity.y = 1;
    assert_ok(zoe_set_settings(l->edits, &settings));
    run(l, 60);
    assert_between(place_of(l, first).y, 0.99, 1.1);
}

static zoe_status take_support_away(lab *l, zoe_body_id id, int way) {
    switch (way) {
    case 0:
        return zoe_despawn(l->edits, id);
    case 1:
        return zoe_set_position(l->edits, id, (dvec3){50, 0.5, 0});
    case 2:
        return zoe_set_filter(l->edits, id, 1, 0);
    case 3:
        return zoe_set_flags(l->edits, id, ZOE_BODY_SENSOR);
    default:
        return zoe_set_shape(l->edits, id, make_box(l->f, 0.5F, 0.001F, 0.5F));
    }
}

static void sleepers_fall_when_their_support_goes_in_any_way(void **state) {
    lab *l = *state;
    for (int trial = 0; trial < 60; trial++) {
        start(l, on_earth());
        put_ground(l);
        zoe_body_desc desc = body_at(l->cube, 0, 0.5, 0);
        desc.motion = (uint32_t)trial % 3;
        desc.id = trial / 15 % 2 ? 1 : ZOE_LIMIT_ID - 1;
        zoe_body_id support = put(l, desc);
        put(l, body_at(l->cube, 0, 1.5, 0));
        zoe_body_id top = put(l, body_at(l->cube, 0, 2.5, 0));
        run_until_asleep(l);
        assert_ok(take_support_away(l, support, trial / 3 % 5));
        if (trial >= 30)
            commit(l);
        run(l, 15);
        assert_close(velocity_of(l, top).y, -G / 4, 0.2);
    }
}

static void a_static_body_that_appears_inside_a_sleeper_pushes_it_out(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_id box = put_column(l, 0, 1);
    run_until_asleep(l);
    put(l, fixed_at(l->cube, -0.8, 0.5, 0));
    commit(l);
    run(l, 60);
    assert_between(place_of(l, box).x, 0.19, 1);
}

static void a_gentle_steady_acceleration_does_not_doze_off(void **state) {
    lab *l = *state;
    const float gentle = 0.002F;
    for (int trial = 0; trial < 9; trial++) {
        zoe_settings settings = on_earth();
        settings.tick_rate = trial < 3 ? 60 : trial < 6 ? 30 : 240;
        zoe_body_desc desc = body_at(trial % 3 ? l->ball : l->cube, 0, 0.5, 0);
        float expected = gentle;
        if (trial % 3 == 0) { /* Pushed across ice. */
            desc.friction = 0;
            desc.force.x = 1000 * gentle;
        } else if (trial % 3 == 1) { /* Rolling down a faint slope. */
            settings.gravity.x = gentle;
            expected *= 5.0F / 7;
        } else { /* In space. */
            settings.gravity = v3(gentle, 0, 0);
            desc.position.y = 5;
        }
        start(l, settings);
        put_ground(l);
        zoe_body_id id = put(l, desc);
        run(l, 10 * (int)settings.tick_rate);
        assert_int_equal(l->seen[ZOE_EVENT_SLEEP], 0);
        assert_close(velocity_of(l, id).x, 10 * expected, 0.2 * expected);
    }
}

static void a_body_coasts_through_space_however_slowly(void **state) {
    lab *l = *state;
    zoe_settings settings = in_space();
    settings.sleep = 1;
    start(l, settings);
    zoe_body_id drifter = put(l, moving(body_at(l->ball, 0, 0, 0), v3(0.001F, 0, 0)));
    zoe_body_id still = put(l, body_at(l->ball, 0, 5, 0));
    run(l, 600);
    assert_close(place_of(l, drifter).x, 0.01, 1e-6);
    assert_false(is_awake(l, still));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_resting_island_sleeps_as_one_and_then_never_changes),
        LAB_TEST(the_setting_and_the_flag_each_keep_an_island_awake),
        LAB_TEST(a_touch_wakes_one_island_in_time_to_take_the_blow),
        LAB_TEST(a_near_miss_wakes_nothing),
        LAB_TEST(an_edit_wakes_the_island_but_a_change_of_reporting_wakes_none),
        LAB_TEST(sleepers_fall_when_their_support_goes_in_any_way),
        LAB_TEST(a_static_body_that_appears_inside_a_sleeper_pushes_it_out),
        LAB_TEST(a_gentle_steady_acceleration_does_not_doze_off),
        LAB_TEST(a_body_coasts_through_space_however_slowly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
