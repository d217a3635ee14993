/* A force along a joint, against closed forms. The lab's cube has an inertia of its mass over 6. */
#include "base/rotation.h"
#include "rig.h"

#include <zoetrope/replay.h>

static void drive(lab *l, zoe_joint_id id, float force, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        assert_ok(zoe_add_joint_force(l->edits, id, force));
        run(l, 1);
    }
}

static void a_torque_spins_two_free_wheels_against_each_other(void **state) {
    lab *l = *state;
    const zoe_joint_type types[] = {ZOE_JOINT_HINGE, ZOE_JOINT_BALL};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        start(l, in_space());
        zoe_body_id a = put_weight(l, l->cube, 12, 0, 0);
        zoe_body_id b = put_weight(l, l->cube, 6, 0, 0);
        zoe_joint_id id = join(l, joint_at(types[i], a, b, 0, 0, 0));
        drive(l, id, 2, 60);
        assert_close(spin_of(l, a).z, -2.0 / 2, 1e-3);
        assert_close(spin_of(l, b).z, 2.0 / 1, 1e-3);
        assert_close(reading(l, id).position, 3.0 / 2, 0.03);
        assert_close(v3_length(reading(l, id).torque), 0, 1e-3);
        run(l, 30);
        assert_close(reading(l, id).speed, 3, 1e-3);
    }
}

static void a_force_parts_two_free_bodies_by_their_reduced_mass(void **state) {
    lab *l = *state;
    const zoe_joint_type types[] = {ZOE_JOINT_SLIDER, ZOE_JOINT_DISTANCE};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        start(l, in_space());
        zoe_body_id a = put_weight(l, l->cube, 3, 0, 0);
        zoe_body_id b = put_weight(l, l->cube, 6, 0, 2);
        zoe_joint_desc desc = hang(types[i], a, b, 0, 2);
        desc.axis = v3(0, 1, 0);
        desc.high = 100;
        zoe_joint_id id = join(l, desc);
        drive(l, id, 6, 60);
        assert_close(velocity_of(l, a).y, -2, 1e-3);
        assert_close(velocity_of(l, b).y, 1, 1e-3);
        assert_close(reading(l, id).speed, 6.0 / 2, 1e-3);
    }
}

static void a_slider_off_the_centres_gains_no_angular_momentum(void **state) {
    lab *l = *state;
    start(l, in_space());
    const zoe_body_id ids[] = {put_weight(l, l->cube, 4, 0, 0), put_weight(l, l->cube, 4, 0, 2)};
    zoe_joint_desc desc = joint_at(ZOE_JOINT_SLIDER, ids[0], ids[1], 0, 0.5, 0);
    desc.axis = v3(1, 0, 0);
    drive(l, join(l, desc), 1, 30);
    float orbit = 0;
    float spin = 0;
    for (int i = 0; i < 2; i++) {
        orbit += 4 * v3_cross(place_of(l, ids[i]), velocity_of(l, ids[i])).z;
        spin += spin_momentum_of(l, ids[i]).z;
    }
    /* Pushed at their centres, they would have gained 1 N m s. */
    assert_true(spin > 0.5F);
    assert_close(orbit + spin, 0, 0.01);
}

static void a_swung_ball_joint_twists_about_the_line_between_its_axes(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_id b = put_weight(l, l->cube, 6, 0, 0);
    zoe_joint_id id = join(l, joint_at(ZOE_JOINT_BALL, put_post(l), b, 0, 0, 0));
    assert_ok(zoe_set_rotation(l->edits, b, quat_from_turn(v3(0, 1, 0))));
    drive(l, id, 6, 1);
    assert_close(spin_of(l, b).x, 0.1 * sin(0.5), 1e-4);
    assert_close(spin_of(l, b).z, 0.1 * cos(0.5), 1e-4);
    assert_close(reading(l, id).swing, 1, 1e-4);
}

static void a_torque_wakes_a_pendulum_and_holds_it_where_gravity_balances(void **state) {
    lab *l = *state;
    zoe_body_desc bob = body_at(l->cube, 0, -2, 0);
    bob.mass = 10;
    bob.drag = 4;
    zoe_joint_id id = join(l, hang(ZOE_JOINT_HINGE, put_post(l), put(l, bob), 0, 0));
    run_until_asleep(l);
    drive(l, id, (float)(10 * G * 2 * sin(0.5)), 400);
    assert_close(reading(l, id).position, 0.5, 2e-3);
}

static void it_is_skipped_where_it_could_move_nothing(void **state) {
    lab *l = *state;
    zoe_body_id post = put_post(l);
    zoe_body_id weight = put_weight(l, l->cube, 1, 0, 0);
    const zoe_joint_id ids[] = {
        join(l, hang(ZOE_JOINT_WELD, post, weight, 0, 0)),
        join(l, hang(ZOE_JOINT_HINGE, post, put(l, kinematic_at(l->cube, 9, 0, 0)), 0, 0)), 77};
    run_until_asleep(l);
    assert_ok(zoe_add_joint_forces(l->edits, ids, 3, (const float[]){1, 2, 3}));
    run(l, 1);
    for (uint64_t i = 0; i < 3; i++) {
        const zoe_event *skipped = find_event(l, ZOE_EVENT_EDIT_SKIPPED, ids[i], i);
        assert_non_null(skipped);
        assert_int_equal(skipped->status, i < 2 ? ZOE_ERROR_ARGUMENT : ZOE_ERROR_NOT_FOUND);
    }
    assert_false(is_awake(l, weight));
}

static void a_replay_keeps_it(void **state) {
    lab *l = *state;
    zoe_joint_id id =
        join(l, hang(ZOE_JOINT_HINGE, put_post(l), put_weight(l, l->cube, 6, 0, 0), 0, 0));
    zoe_recorder *recorder = NULL;
    assert_ok(zoe_recorder_create(l->f->engine, l->world, NULL, &recorder));
    assert_ok(zoe_add_joint_force(l->edits, id, 60));
    assert_ok(zoe_recorder_advance(recorder, l->f->engine, &l->world, l->edits));
    assert_ok(zoe_recorder_finish(recorder));
    assert_close(reading(l, id).speed, 1, 1e-3);
    size_t size = 0;
    const void *data = zoe_recorder_data(recorder, &size);
    zoe_replay_report report = ZOE_REPLAY_REPORT_INIT;
    assert_ok(zoe_replay_verify(l->f->engine, data, size, &report));
    zoe_recorder_destroy(recorder);
}

static void it_can_arrive_late_and_as_bytes(void **state) {
    lab *l = *state;
    zoe_engine *engine = l->f->engine;
    zoe_joint_id id =
        join(l, hang(ZOE_JOINT_HINGE, put_post(l), put_weight(l, l->cube, 6, 0, 0), 0, 0));
    run_until_asleep(l);
    zoe_history *history = NULL;
    assert_ok(zoe_history_create(engine, l->world, 8, &history));
    for (int tick = 0; tick < 8; tick++)
        assert_ok(zoe_history_advance(history, engine, NULL));
    zoe_bytes *bytes = NULL;
    assert_ok(zoe_add_joint_force(l->edits, id, 60));
    assert_ok(zoe_edits_save(engine, l->edits, NULL, &bytes));
    run(l, 8);
    assert_ok(zoe_edits_load(engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), NULL, l->edits));
    assert_ok(zoe_history_correct(history, engine, zoe_history_oldest_tick(history), l->edits));
    assert_close(reading(l, id).speed, 1, 1e-3);
    assert_int_equal(zoe_world_hash(zoe_history_newest(history)), zoe_world_hash(l->world));
    zoe_bytes_destroy(bytes);
    zoe_history_destroy(history);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_torque_spins_two_free_wheels_against_each_other),
        LAB_TEST(a_force_parts_two_free_bodies_by_their_reduced_mass),
        LAB_TEST(a_slider_off_the_centres_gains_no_angular_momentum),
        LAB_TEST(a_swung_ball_joint_twists_about_the_line_between_its_axes),
        LAB_TEST(a_torque_wakes_a_pendulum_and_holds_it_where_gravity_balances),
        LAB_TEST(it_is_skipped_where_it_could_move_nothing),
        LAB_TEST(a_replay_keeps_it),
        LAB_TEST(it_can_arrive_late_and_as_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
