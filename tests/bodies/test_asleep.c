/* Bodies that start asleep. */
#include "../joints/rig.h"

static zoe_body_id put_asleep(lab *l, const zoe_shape *shape, double x, double y) {
    zoe_body_desc desc = body_at(shape, x, y, 0);
    desc.asleep = 1;
    return put(l, desc);
}

static void a_level_sleeps_from_the_start_even_in_the_air(void **state) {
    lab *l = *state;
    for (int commits = 0; commits < 2; commits++) {
        start(l, on_earth());
        zoe_body_id first = put_asleep(l, l->cube, -5, 7);
        put_ground(l);
        for (int i = 0; i < 600; i++)
            put_asleep(l, l->cube, 2 * (i % 200), 0.5 + (i - i % 200) / 200.0);
        if (commits) {
            commit(l);
            assert_int_equal(zoe_world_awake_count(l->world), 0);
            save_and_load(l);
        }
        run(l, 30);
        assert_int_equal(l->seen[ZOE_EVENT_WAKE] + l->seen[ZOE_EVENT_SLEEP], 0);
        assert_int_equal(stats_of(l).bodies, 0);
        assert_same_vector(place_of(l, first), v3(-5, 7, 0), 0);
        assert_ok(zoe_wake(l->edits, first));
        run(l, 60);
        assert_close(place_of(l, first).y, 7 - G / 2, 1e-3);
    }
}

static void a_touch_wakes_a_whole_column_and_not_its_neighbour(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_id low = put_asleep(l, l->cube, 0, 0.5);
    zoe_body_id beside = put_asleep(l, l->cube, 1.1, 0.5);
    put_asleep(l, l->cube, 0, 1.5);
    zoe_body_id top = put_asleep(l, l->cube, 0, 2.5);
    put(l, body_at(l->cube, 0, 3.5, 0));
    run(l, 1);
    assert_true(is_awake(l, low) && is_awake(l, top) && !is_awake(l, beside));
    run_until_asleep(l);
    assert_close(place_of(l, top).y, 2.5, 0.005);
}

static void it_wakes_when_its_floor_goes_or_a_wall_moves_into_it(void **state) {
    lab *l = *state;
    zoe_body_id floor = put(l, fixed_at(l->cube, 0, -0.5, 0));
    zoe_body_id dropped = put_asleep(l, l->cube, 0, 0.5);
    zoe_body_id shoved = put_asleep(l, l->cube, 10, 0.5);
    put(l, moving(kinematic_at(l->cube, 8, 0.5, 0), v3(2, 0, 0)));
    run(l, 20);
    assert_false(is_awake(l, dropped) || is_awake(l, shoved));
    assert_ok(zoe_despawn(l->edits, floor));
    run(l, 20);
    assert_close(velocity_of(l, dropped).y, -G / 3, 1e-3);
    assert_close(velocity_of(l, shoved).x, 2, 0.1);
}

static void a_chain_sleeps_and_wakes_as_one_unless_a_link_starts_awake(void **state) {
    lab *l = *state;
    for (int mixed = 0; mixed < 2; mixed++) {
        start(l, on_earth());
        zoe_body_id last = put_post(l);
        for (int i = 1; i <= 3; i++) {
            zoe_body_id link = mixed && i == 3 ? put(l, body_at(l->ball, 2 * i, 0, 0))
                                               : put_asleep(l, l->ball, 2 * i, 0);
            join(l, joint_at(ZOE_JOINT_BALL, last, link, 2 * i - 1, 0, 0));
            last = link;
        }
        run(l, 5);
        save_and_load(l);
        assert_int_equal(zoe_world_awake_count(l->world), mixed ? 3 : 0);
        assert_ok(zoe_wake(l->edits, last));
        run(l, 30);
        assert_int_equal(zoe_world_awake_count(l->world), 3);
        assert_between(gap_of(l, last + 1), 0, 0.01);
    }
}

static void it_starts_awake_if_it_is_edited_or_on_a_sleeper_or_sleep_is_off(void **state) {
    lab *l = *state;
    put_asleep(l, l->cube, 0, 0);
    commit(l);
    zoe_body_id stacked = put_asleep(l, l->cube, 0, 1);
    zoe_body_id struck = put_asleep(l, l->cube, 5, 0);
    assert_ok(zoe_add_impulse(l->edits, struck, v3(1, 0, 0)));
    commit(l);
    assert_true(is_awake(l, stacked) && is_awake(l, struck));
    start(l, in_space());
    put_asleep(l, l->cube, 0, 0);
    commit(l);
    assert_int_equal(zoe_world_awake_count(l->world), 1);
}

static void what_could_not_be_asleep_is_refused(void **state) {
    lab *l = *state;
    zoe_body_desc odd[] = {fixed_at(l->cube, 0, 0, 0),
                           moving(body_at(l->cube, 0, 0, 0), v3(1, 0, 0)),
                           body_at(l->cube, 0, 0, 0), body_at(l->cube, 0, 0, 0)};
    odd[2].flags = ZOE_BODY_NEVER_SLEEP;
    for (size_t i = 0; i < COUNT_OF(odd); i++) {
        odd[i].asleep = i < 3 ? 1 : 2;
        assert_refused(zoe_spawn(l->edits, &odd[i], NULL), "asleep");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_level_sleeps_from_the_start_even_in_the_air),
        LAB_TEST(a_touch_wakes_a_whole_column_and_not_its_neighbour),
        LAB_TEST(it_wakes_when_its_floor_goes_or_a_wall_moves_into_it),
        LAB_TEST(a_chain_sleeps_and_wakes_as_one_unless_a_link_starts_awake),
        LAB_TEST(it_starts_awake_if_it_is_edited_or_on_a_sleeper_or_sleep_is_off),
        LAB_TEST(what_could_not_be_asleep_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
