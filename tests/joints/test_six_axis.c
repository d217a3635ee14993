/* Six-axis joints against closed forms. */
#include "rig.h"

#include "base/rotation.h"
#include "machines.inc"

static const zoe_joint_axis FREE = ZOE_AXIS_FREE;

static zoe_joint_desc six_axis(lab *l, zoe_body_id b) {
    return joint_at(ZOE_JOINT_SIX_AXIS, put_post(l), b, 0, 0, 0);
}

static zoe_joint_axis limited(float low, float high) {
    return (zoe_joint_axis){.low = low, .high = high};
}

static zoe_joint_axis motor_of(zoe_motor motor) {
    zoe_joint_axis axis = FREE;
    axis.motor = motor;
    return axis;
}

static vec3 unit_of(uint32_t axis) {
    return v3((float)(axis % 3 == 0), (float)(axis % 3 == 1), (float)(axis % 3 == 2));
}

static void only_a_free_axis_moves(void **state) {
    lab *l = *state;
    const quat frame = quat_from_turn(v3(0.3F, -1, 0.7F));
    for (uint32_t open = 0; open < ZOE_AXIS_COUNT; open++) {
        start(l, in_space());
        zoe_body_desc ball = moving(body_at(l->ball, 0, 0, 0), quat_rotate(frame, v3(1, 2, 3)));
        ball.spin = quat_rotate(frame, v3(4, 5, 6));
        zoe_joint_desc desc = six_axis(l, put(l, ball));
        desc.rotation = frame;
        desc.axes[open] = FREE;
        const zoe_joint_id id = join(l, desc);
        run(l, 180);
        const zoe_joint_info info = reading(l, id);
        for (uint32_t i = 0; i < ZOE_AXIS_COUNT; i++) {
            const double speed = i == open ? i + 1 : 0;
            assert_close(info.speeds[i], speed, 0.002 * speed + 1e-3);
            assert_close(info.positions[i], 3 * speed, 0.006 * speed + 1e-3);
        }
    }
}

static void each_limit_bears_its_load_and_sleeps(void **state) {
    lab *l = *state;
    for (int sign = -1; sign <= 1; sign += 2) {
        zoe_settings settings = on_earth();
        settings.gravity = v3_all(0);
        start(l, settings);
        zoe_body_desc crate = body_at(l->cube, 0, 0, 0);
        crate.mass = 10;
        crate.force = v3_scale(v3(30, 40, 50), (float)sign);
        crate.torque = v3_scale(v3(3, 4, 5), (float)sign);
        zoe_joint_desc desc = six_axis(l, put(l, crate));
        for (uint32_t i = 0; i < ZOE_AXIS_COUNT; i++)
            desc.axes[i] = limited(-0.1F - 0.02F * (float)i, 0.2F + 0.02F * (float)i);
        const zoe_joint_id id = join(l, desc);
        run_until_asleep(l);
        const zoe_joint_info info = reading(l, id);
        for (uint32_t i = 0; i < ZOE_AXIS_COUNT; i++)
            assert_close(info.positions[i], sign > 0 ? desc.axes[i].high : desc.axes[i].low, 0.002);
        assert_close(v3_length(v3_add(info.force, crate.force)), 0, 0.1);
        assert_close(v3_length(v3_add(info.torque, crate.torque)), 0, 0.05);
    }
}

static uint32_t watched;

static double watched_position(const zoe_joint_info *info) {
    return info->positions[watched];
}

static void each_spring_rings_at_its_frequency_and_loses_nothing(void **state) {
    lab *l = *state;
    for (watched = 0; watched < ZOE_AXIS_COUNT; watched++) {
        start(l, in_space());
        zoe_joint_desc desc =
            six_axis(l, put_weight(l, make_box(l->f, 0.2F, 0.5F, 0.3F), 7, 0.4, 0.3));
        desc.axes[watched] = FREE;
        desc.axes[watched].spring = (zoe_spring){1.5F, 0, 0.4F};
        const zoe_joint_id id = join(l, desc);
        assert_close(period_of_reading(l, id, watched_position, 0.4, 5), 1 / 1.5, 0.002);
        const zoe_joint_info info = reading(l, id);
        assert_close(hypot(info.positions[watched] - 0.4, info.speeds[watched] / (TURN * 1.5)), 0.4,
                     0.005);
    }
}

static void motors_reach_a_pose_on_all_six_axes_and_sleep(void **state) {
    lab *l = *state;
    const float aims[] = {0.5F, -0.3F, 1, 8, -2, 0.7F};
    zoe_joint_desc desc = six_axis(l, put_weight(l, make_box(l->f, 0.2F, 0.5F, 0.3F), 7, 0.2, 0.1));
    for (uint32_t i = 0; i < ZOE_AXIS_COUNT; i++)
        desc.axes[i] = motor_of((zoe_motor){ZOE_MOTOR_POSITION, 3, aims[i], 500});
    const zoe_joint_id id = join(l, desc);
    run_until_asleep(l);
    for (uint32_t i = 0; i < ZOE_AXIS_COUNT; i++)
        assert_close(reading(l, id).positions[i], aims[i], 0.004);
    /* Of equals, y is the first turn and x the last. */
    const quat turn =
        quat_mul(quat_mul(quat_from_turn(v3(0, aims[4], 0)), quat_from_turn(v3(0, 0, aims[5]))),
                 quat_from_turn(v3(aims[3], 0, 0)));
    assert_close(angle_between(state_of(l, desc.b).rotation, turn), 0, 0.008);
}

static void a_motor_gives_its_force_and_stalls_at_a_limit(void **state) {
    lab *l = *state;
    zoe_joint_desc desc = six_axis(l, put_weight(l, l->cube, 10, 0, 0));
    desc.axes[ZOE_AXIS_Y] = motor_of((zoe_motor){ZOE_MOTOR_SPEED, 50, 0, 150});
    desc.axes[ZOE_AXIS_Y].high = 3;
    desc.friction = 20;
    const zoe_joint_id id = join(l, desc);
    run(l, 60);
    assert_close(reading(l, id).speeds[ZOE_AXIS_Y], 15 - 2 - G, 0.01);
    run_until_asleep(l);
    assert_close(reading(l, id).positions[ZOE_AXIS_Y], 3, 0.002);
    assert_ok(zoe_set_joint_axis(l->edits, id, ZOE_AXIS_Y,
                                 motor_of((zoe_motor){ZOE_MOTOR_SPEED, 0.001F, 0, 150})));
    run(l, 200);
    assert_true(is_awake(l, desc.b));
}

static void a_steered_wheel_rolls_on_its_spring(void **state) {
    lab *l = *state;
    const zoe_body_id chassis = put_post(l);
    const zoe_body_id wheel = put_weight(l, make_box(l->f, 0.3F, 0.3F, 0.1F), 20, 0, 0);
    const zoe_joint_id id = mount_wheel(l->edits, chassis, wheel, (zoe_position){0, 0, 0});
    assert_ok(steer(l->edits, id, 0.4F));
    run(l, 300);
    const zoe_joint_info info = reading(l, id);
    assert_close(info.positions[ZOE_AXIS_Y], -G / (TURN * 2 * TURN * 2), 0.001);
    assert_close(info.positions[ZOE_AXIS_SPIN_Y], 0.4, 0.002);
    assert_close(info.positions[ZOE_AXIS_SPIN_Z], -20 * 5, 1.5);
    const vec3 axle = v3(sinf(0.4F), 0, cosf(0.4F));
    assert_close(v3_length(v3_step(spin_of(l, wheel), axle, 20)), 0, 0.05);
}

static void a_pendulum_has_its_period_on_any_choice_of_axes(void **state) {
    lab *l = *state;
    watched = ZOE_AXIS_SPIN_Z;
    for (uint32_t choice = 0; choice < 4; choice++) {
        start(l, on_earth());
        zoe_joint_desc desc =
            six_axis(l, put_weight(l, make_ball(l->f, 0.02F), 3, 2 * sin(0.2), -2 * cos(0.2)));
        desc.axes[watched] = FREE;
        desc.axes[ZOE_AXIS_SPIN_X] = choice & 1 ? limited(-1, 1) : limited(0, 0);
        desc.axes[ZOE_AXIS_Z] = choice & 2 ? limited(-1, 1) : limited(0, 0);
        const double period = TURN * sqrt(2 / G) * (1 + 0.2 * 0.2 / 16);
        assert_close(period_of_reading(l, join(l, desc), watched_position, -0.2, 3), period,
                     0.001 * period);
    }
}

static void a_blow_on_a_limit_keeps_momentum_and_makes_no_energy(void **state) {
    lab *l = *state;
    for (uint32_t open = 0; open < ZOE_AXIS_COUNT; open++) {
        start(l, in_space());
        const zoe_body_id a = put_weight(l, l->ball, 30, 0, 0);
        zoe_body_desc ball = body_at(l->ball, 0, 0, 0);
        ball.mass = 10;
        *(open < 3 ? &ball.velocity : &ball.spin) = v3_scale(unit_of(open), 4);
        zoe_joint_desc desc = joint_at(ZOE_JOINT_SIX_AXIS, a, put(l, ball), 0, 0, 0);
        desc.axes[open] = limited(-1, 1);
        join(l, desc);
        run(l, 60);
        for (zoe_body_id id = a; id <= desc.b; id++)
            assert_close(v3_dot(open < 3 ? velocity_of(l, id) : spin_of(l, id), unit_of(open)), 1,
                         0.03);
    }
}

static void an_axis_that_is_freed_lets_go_and_counts_its_own_turns(void **state) {
    lab *l = *state;
    zoe_joint_desc desc = six_axis(l, put_weight(l, l->cube, 1000, 0, 0));
    desc.axes[ZOE_AXIS_SPIN_X] =
        motor_of((zoe_motor){ZOE_MOTOR_POSITION, 0, (float)(3 * TURN), 1e5F});
    const zoe_joint_id id = join(l, desc);
    run_until_asleep(l);
    assert_ok(zoe_set_joint_axis(l->edits, id, ZOE_AXIS_SPIN_X, limited(0, 0)));
    assert_ok(zoe_set_joint_axis(l->edits, id, ZOE_AXIS_SPIN_Z, limited(-1, 1)));
    assert_ok(zoe_set_joint_axis(l->edits, id, ZOE_AXIS_Y, FREE));
    run(l, 30);
    assert_close(reading(l, id).positions[ZOE_AXIS_SPIN_Z], 0, 0.01);
    assert_close(v3_length(spin_of(l, desc.b)), 0, 0.01);
    assert_close(velocity_of(l, desc.b).y, -G / 2, 0.02);
}

static void its_description_makes_it_again(void **state) {
    lab *l = *state;
    zoe_joint_desc desc = six_axis(l, put_weight(l, l->cube, 10, 1, 0));
    desc.rotation = quat_from_turn(v3(1, 2, 3));
    desc.axes[ZOE_AXIS_Z] =
        (zoe_joint_axis){-1, INFINITY, {ZOE_MOTOR_SPEED, 1, 0, 2}, {3, 4, ZOE_AS_PLACED}};
    const zoe_joint_id id = join(l, desc);
    commit(l);
    const uint64_t hash = zoe_world_hash(l->world);
    assert_ok(zoe_world_joint_desc(l->world, id, &desc));
    assert_true(desc.axes[2].high == ZOE_UNLIMITED && desc.axes[2].spring.rest == 0);
    assert_ok(zoe_remove_joint(l->edits, id));
    join(l, desc);
    commit(l);
    assert_int_equal(zoe_world_hash(l->world), hash);
}

static void bad_axes_are_refused_by_name(void **state) {
    lab *l = *state;
    const zoe_joint_desc good = six_axis(l, put_weight(l, l->cube, 10, 0, 0));
    zoe_joint_desc desc = good;
    desc.axes[ZOE_AXIS_SPIN_Y].spring.hertz = NAN;
    assert_joint_refused(l, desc, "spin_y.spring.hertz");
    desc.type = ZOE_JOINT_HINGE;
    assert_joint_refused(l, desc, "axes are only");
    desc = good;
    desc.rotation.w = 0;
    assert_joint_refused(l, desc, "rotation");
    desc = good;
    desc.high = 1;
    assert_joint_refused(l, desc, "in its axes");
    assert_refused(zoe_set_joint_axis(l->edits, 0, (zoe_axis)6, FREE), "which");
    assert_refused(zoe_set_joint_axis(l->edits, 0, ZOE_AXIS_X, limited(1, 0)),
                   "x.limits are reversed");
    desc = good;
    desc.type = ZOE_JOINT_BALL;
    assert_ok(zoe_set_joint_axis(l->edits, join(l, desc), ZOE_AXIS_X, FREE));
    commit(l);
    assert_int_equal(l->seen[ZOE_EVENT_EDIT_SKIPPED], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(only_a_free_axis_moves),
        LAB_TEST(each_limit_bears_its_load_and_sleeps),
        LAB_TEST(each_spring_rings_at_its_frequency_and_loses_nothing),
        LAB_TEST(motors_reach_a_pose_on_all_six_axes_and_sleep),
        LAB_TEST(a_motor_gives_its_force_and_stalls_at_a_limit),
        LAB_TEST(a_steered_wheel_rolls_on_its_spring),
        LAB_TEST(a_pendulum_has_its_period_on_any_choice_of_axes),
        LAB_TEST(a_blow_on_a_limit_keeps_momentum_and_makes_no_energy),
        LAB_TEST(an_axis_that_is_freed_lets_go_and_counts_its_own_turns),
        LAB_TEST(its_description_makes_it_again),
        LAB_TEST(bad_axes_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
