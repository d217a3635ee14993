/* Joints against closed forms. */
#include "rig.h"

/* The time between upward crossings of `middle` by a body's x, over several swings. */
static double period_of(lab *l, zoe_body_id id, double middle, int swings) {
    double first = 0;
    double before = 1;
    for (int tick = 0, crossings = 0; tick < 6000; tick++) {
        run(l, 1);
        double now = state_of(l, id).position.x - middle;
        double time = (tick - now / (now - before)) / 60;
        if (before < 0 && now >= 0 && crossings++ == swings)
            return (time - first) / swings;
        first = before < 0 && now >= 0 && crossings == 1 ? time : first;
        before = now;
    }
    fail_msg("it does not swing");
    return 0;
}

static void a_pendulum_has_its_period_on_every_kind_of_pivot(void **state) {
    lab *l = *state;
    const zoe_joint_type types[] = {ZOE_JOINT_BALL, ZOE_JOINT_HINGE, ZOE_JOINT_DISTANCE};
    const zoe_shape *bobs[] = {make_ball(l->f, 0.02F), make_box(l->f, 0.1F, 0.6F, 0.3F)};
    const double gyration[] = {0.4 * 0.02 * 0.02, (0.01 + 0.36) / 3};
    const double x = 2 * sin(0.2);
    const double y = -2 * cos(0.2);
    for (int i = 0; i < 6; i++) {
        start(l, on_earth());
        zoe_body_id bob = put_weight(l, bobs[i / 3], 3, x, y);
        join(l, hang(types[i % 3], put_post(l), bob, x, y));
        double length = 2 + (types[i % 3] == ZOE_JOINT_DISTANCE ? 0 : gyration[i / 3] / 2);
        double period = TURN * sqrt(length / G) * (1 + 0.2 * 0.2 / 16);
        assert_close(period_of(l, bob, 0, 4), period, 0.001 * period);
    }
}

static void a_spring_rings_at_its_frequency_and_loses_nothing(void **state) {
    lab *l = *state;
    for (int i = 0; i < 2; i++) {
        start(l, in_space());
        zoe_body_id a = put_weight(l, l->ball, 30, 0, 0);
        zoe_body_id b = put_weight(l, l->cube, 10, 3, 0);
        zoe_joint_desc desc = hang(i ? ZOE_JOINT_SLIDER : ZOE_JOINT_DISTANCE, a, b, 3, 0);
        desc.axis = v3(1, 0, 0);
        desc.spring = (zoe_spring){1.5F, 0, i ? 0.4F : 3.4F};
        zoe_joint_id spring = join(l, desc);
        assert_close(period_of(l, b, 3.3, 6), 1 / 1.5, 0.001);
        zoe_joint_info info = reading(l, spring);
        assert_close(hypot(info.position - desc.spring.rest, info.speed / (TURN * 1.5)), 0.4,
                     0.004);
    }
}

/* The inertia that such a spring turns changes as the joint moves, and its stiffness must not. */
static void an_undamped_spring_between_tumbling_limbs_gains_nothing(void **state) {
    lab *l = *state;
    for (int i = 0; i < 8; i++) {
        start(l, in_space());
        const zoe_shape *limb = make_box(l->f, 0.3F, 0.05F, 0.1F);
        const zoe_body_id first = put_weight(l, limb, 2, -0.3, 0);
        const zoe_body_id second = put_weight(l, limb, 1, 0.3, 0.1);
        zoe_joint_desc desc =
            joint_at(i % 2 ? ZOE_JOINT_BALL : ZOE_JOINT_HINGE, first, second, 0, 0.05, 0);
        desc.spring = (zoe_spring){.hertz = 1 + 0.5F * (float)i};
        desc.swing_limit = i % 2 ? 1.5F : desc.swing_limit;
        join(l, desc);
        assert_ok(zoe_set_spin(l->edits, second, v3(1, 2, 40)));
        assert_ok(zoe_set_spin(l->edits, first, v3(1, 0, -20)));
        commit(l);
        const double given = kinetic_energy_of(l, first) + kinetic_energy_of(l, second);
        for (int tick = 0; tick < 1200; tick++) {
            run(l, 1);
            assert_between(kinetic_energy_of(l, first) + kinetic_energy_of(l, second), 0,
                           1.01 * given);
        }
    }
}

static void a_damped_spring_on_an_arm_decays_by_its_ratio(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_joint_desc desc = hang(ZOE_JOINT_HINGE, put_post(l), put_weight(l, l->cube, 5, 2, 0), 0, 0);
    desc.spring = (zoe_spring){1, 0.1F, 0.5F};
    zoe_joint_id hinge = join(l, desc);
    run(l, 120);
    double rate = TURN * sqrt(1 - 0.01);
    double left = exp(-0.1 * TURN * 2) * (cos(rate * 2) + 0.1 * TURN / rate * sin(rate * 2));
    assert_close(reading(l, hinge).position, 0.5 - 0.5 * left, 0.002);
}

static void a_spring_of_any_stiffness_is_stable(void **state) {
    lab *l = *state;
    zoe_body_id above = put_post(l);
    for (int i = 0; i < 10; i++) {
        zoe_body_id link = put_weight(l, l->ball, 1, 0, -1.5 - 1.5 * i);
        zoe_joint_desc desc = hang(ZOE_JOINT_DISTANCE, above, link, 0, -1.5 - 1.5 * i);
        desc.anchor.y = -1.5 * i;
        desc.spring.hertz = 1e6F;
        desc.spring.damping_ratio = 1e-4F;
        join(l, desc);
        above = link;
    }
    run(l, 300);
    assert_close(place_of(l, above).y, -15, 0.01);
}

static void a_motor_stalls_at_its_torque(void **state) {
    lab *l = *state;
    zoe_body_desc arm = body_at(l->cube, 0, -2, 0);
    arm.mass = 10;
    arm.drag = 4;
    zoe_joint_desc desc = hang(ZOE_JOINT_HINGE, put_post(l), put(l, arm), 0, 0);
    desc.motor = (zoe_motor){ZOE_MOTOR_SPEED, 1, 0, 100};
    zoe_joint_id hinge = join(l, desc);
    run(l, 30);
    assert_true(reading(l, hinge).position > 0.1);
    run_until_asleep(l);
    assert_close(reading(l, hinge).torque.z, 100, 0.01);
    assert_close(reading(l, hinge).position, asin(100 / (10 * G * 2)), 0.005);
}

static void a_weak_motor_accelerates_and_a_strong_one_holds_its_speed(void **state) {
    lab *l = *state;
    zoe_joint_desc desc =
        hang(ZOE_JOINT_SLIDER, put_post(l), put_weight(l, l->cube, 4, 1, 0), 0, 0);
    desc.axis = v3(0, 2, 0);
    desc.motor = (zoe_motor){ZOE_MOTOR_SPEED, 3, 0, (float)(4 * (G + 2))};
    zoe_joint_id lift = join(l, desc);
    run(l, 60);
    assert_close(reading(l, lift).speed, 2, 0.002);
    run(l, 60);
    assert_close(reading(l, lift).speed, 3, 0.001);
    assert_close(reading(l, lift).force.y, 4 * G, 0.01);
}

static void a_motor_reaches_a_position_turns_away_without_overshoot(void **state) {
    lab *l = *state;
    zoe_joint_desc desc = hang(ZOE_JOINT_HINGE, put_post(l), put_weight(l, l->cube, 2, 1, 0), 0, 0);
    desc.motor = (zoe_motor){ZOE_MOTOR_POSITION, 4, -9, 80};
    zoe_joint_id servo = join(l, desc);
    for (int tick = 0; tick < 200; tick++) {
        run(l, 1);
        assert_true(reading(l, servo).position > -9.005 && reading(l, servo).speed > -4.01F);
    }
    assert_close(reading(l, servo).position, -9, 0.001);
    run_until_asleep(l);
}

static void every_joint_reports_the_weight_that_hangs_on_it(void **state) {
    lab *l = *state;
    for (uint32_t i = 0; i < 10; i++) {
        start(l, on_earth());
        zoe_joint_type type = i / 2;
        double x = type == ZOE_JOINT_WELD || type == ZOE_JOINT_SLIDER ? 1.5 : 0;
        zoe_body_id ends[] = {put_post(l), put_weight(l, l->cube, 7, x, -2)};
        zoe_joint_desc desc = joint_at(type, ends[i % 2], ends[1 - i % 2], 0, 0, 0);
        (i % 2 ? &desc.anchor : &desc.anchor_b)->y = type == ZOE_JOINT_DISTANCE ? -2 : 0;
        zoe_joint_id id = join(l, desc);
        run_until_asleep(l);
        double weight = (i % 2 ? -7 : 7) * G;
        assert_close(reading(l, id).force.y, weight, 0.01);
        assert_close(reading(l, id).torque.z, weight * x, 0.02);
        assert_close(place_of(l, ends[1]).y, -2, 1e-4);
    }
}

static void a_hinge_stops_at_limits_beyond_half_a_turn(void **state) {
    lab *l = *state;
    zoe_joint_desc desc = hang(ZOE_JOINT_HINGE, put_post(l), put_weight(l, l->cube, 2, 0, 0), 0, 0);
    desc.low = -4;
    desc.high = 20;
    zoe_joint_id hinge = join(l, desc);
    for (int way = 1; way >= -1; way -= 2) {
        assert_ok(zoe_set_joint_motor(l->edits, hinge,
                                      (zoe_motor){ZOE_MOTOR_SPEED, 30.0F * (float)way, 0, 20}));
        run_until_asleep(l);
        assert_close(reading(l, hinge).position, way > 0 ? 20 : -4, 0.001);
    }
}

static void a_ball_joint_keeps_within_its_swing_and_twist(void **state) {
    lab *l = *state;
    zoe_body_id limb = put_weight(l, make_box(l->f, 0.5F, 0.1F, 0.15F), 2, 0.5, 0);
    zoe_joint_desc desc = hang(ZOE_JOINT_BALL, put_post(l), limb, 0, 0);
    desc.axis = v3(1, 0, 0);
    desc.swing_limit = 0.7F;
    desc.low = -0.2F;
    desc.high = 0.4F;
    zoe_joint_id ball = join(l, desc);
    assert_ok(zoe_set_torque(l->edits, limb, v3(0.5F, 0, 0)));
    for (int tick = 0; tick < 120; tick++) {
        run(l, 1);
        assert_true(reading(l, ball).swing < 0.71F && reading(l, ball).position < 0.41);
    }
    assert_close(reading(l, ball).swing, 0.7, 0.002);
    assert_close(reading(l, ball).position, 0.4, 0.002);
}

static void a_rope_is_slack_until_it_is_taut(void **state) {
    lab *l = *state;
    zoe_joint_desc desc =
        hang(ZOE_JOINT_DISTANCE, put_post(l), put_weight(l, l->ball, 2, 0, -1), 0, -1);
    desc.high = 4;
    zoe_joint_id rope = join(l, desc);
    run(l, 30);
    assert_close(reading(l, rope).position, 1 + G / 8, 0.005);
    assert_true(v3_is_zero(reading(l, rope).force));
    run_until_asleep(l);
    assert_close(reading(l, rope).position, 4, 1e-3);
}

static void a_fast_wheel_keeps_its_speed_and_counts_its_turns(void **state) {
    lab *l = *state;
    const float speeds[] = {100, 1000, 5000};
    for (int i = 0; i < 6; i++) {
        start(l, on_earth());
        float speed = speeds[i / 2];
        zoe_body_desc wheel = body_at(i % 2 ? make_box(l->f, 0.5F, 0.5F, 0.1F) : l->ball, 0, 0, 0);
        wheel.spin.z = speed;
        zoe_joint_id axle =
            join(l, joint_at(ZOE_JOINT_HINGE, put_post(l), put(l, wheel), 0, 0, -0.3));
        run(l, 120);
        zoe_joint_info info = reading(l, axle);
        assert_close(info.speed, speed, 1e-3 * speed);
        assert_close(info.position, 2 * speed, 2e-3 * speed);
        assert_true(info.swing < 0.01F && gap_of(l, axle) < 1e-3F);
    }
}

static void joints_conserve_momentum_and_angular_momentum(void **state) {
    lab *l = *state;
    for (zoe_joint_type type = 0; type <= ZOE_JOINT_DISTANCE; type++) {
        start(l, in_space());
        zoe_body_desc thrown =
            moving(body_at(make_box(l->f, 0.6F, 0.2F, 0.1F), 2, 0, 0), v3(0, 3, 1));
        thrown.spin = v3(4, -2, 1);
        zoe_body_id ends[] = {put_weight(l, l->cube, 200, 0, 0), put(l, thrown)};
        zoe_joint_desc desc = joint_at(type, ends[0], ends[1], 1, 0.1, 0);
        desc.anchor_b.x = 1.6;
        join(l, desc);
        commit(l);
        vec3 sums[2][2] = {0};
        for (int when = 0; when < 2; when++, run(l, 120))
            for (int k = 0; k < 2; k++) {
                vec3 momentum = v3_scale(velocity_of(l, ends[k]), info_of(l, ends[k]).mass);
                sums[when][0] = v3_add(sums[when][0], momentum);
                sums[when][1] = v3_add(v3_add(sums[when][1], spin_momentum_of(l, ends[k])),
                                       v3_cross(place_of(l, ends[k]), momentum));
            }
        assert_close(v3_length(v3_sub(sums[1][0], sums[0][0])), 0, 1e-4 * v3_length(sums[0][0]));
        assert_close(v3_length(v3_sub(sums[1][1], sums[0][1])), 0, 2e-3 * v3_length(sums[0][1]));
    }
}

static void a_kinematic_body_carries_what_is_joined_to_it(void **state) {
    lab *l = *state;
    zoe_body_desc crane = moving(kinematic_at(l->cube, 0, 0, 0), v3(2, 1, 0));
    crane.spin.z = 3;
    zoe_body_id carrier = put(l, crane);
    zoe_body_id loads[] = {put_weight(l, l->cube, 5, 2, 0), put_weight(l, l->ball, 5, -2, 0)};
    zoe_joint_id weld = join(l, joint_at(ZOE_JOINT_WELD, loads[0], carrier, 1, 0, 0));
    zoe_joint_id ball = join(l, joint_at(ZOE_JOINT_BALL, carrier, loads[1], -2, 0, 0));
    run(l, 60);
    assert_close(place_of(l, loads[0]).x, 2 + 2 * cos(3), 1e-3);
    assert_close(place_of(l, loads[0]).y, 1 + 2 * sin(3), 1e-3);
    assert_close(spin_of(l, loads[0]).z, 3, 1e-3);
    assert_true(gap_of(l, weld) < 1e-3F && gap_of(l, ball) < 1e-3F);
}

static void joints_work_in_a_planar_world(void **state) {
    lab *l = *state;
    zoe_settings flat = on_earth();
    flat.planar = 1;
    start(l, flat);
    zoe_body_desc bob = body_at(make_box(l->f, 0.1F, 0.1F, 0.4F), 0.1, -2, 0);
    bob.rotation = (quat){0, 0, 0.3F, 0.9F};
    zoe_body_id id = put(l, bob);
    join(l, hang(ZOE_JOINT_HINGE, put_post(l), id, 0, 0));
    assert_close(period_of(l, id, 0, 2), TURN * sqrt((4.01 + 0.02 / 3) / (G * sqrt(4.01))), 0.003);
}

static void the_door_in_the_manual_swings_open_and_closes_itself(void **state) {
    lab *l = *state;
    zoe_edits *edits = l->edits;
    zoe_body_id wall = put_post(l);
    zoe_body_id door = put_weight(l, make_box(l->f, 0.5F, 1, 0.03F), 20, 0.5, 1);
#include "joints.inc"
    assert_ok(zoe_add_impulse(edits, door, v3(0, 0, -60)));
    run(l, 20);
    assert_true(reading(l, hinge).position > 0.4);
    run_until_asleep(l);
    assert_close(reading(l, hinge).position, 0, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_pendulum_has_its_period_on_every_kind_of_pivot),
        LAB_TEST(a_spring_rings_at_its_frequency_and_loses_nothing),
        LAB_TEST(an_undamped_spring_between_tumbling_limbs_gains_nothing),
        LAB_TEST(a_damped_spring_on_an_arm_decays_by_its_ratio),
        LAB_TEST(a_spring_of_any_stiffness_is_stable),
        LAB_TEST(a_motor_stalls_at_its_torque),
        LAB_TEST(a_weak_motor_accelerates_and_a_strong_one_holds_its_speed),
        LAB_TEST(a_motor_reaches_a_position_turns_away_without_overshoot),
        LAB_TEST(every_joint_reports_the_weight_that_hangs_on_it),
        LAB_TEST(a_hinge_stops_at_limits_beyond_half_a_turn),
        LAB_TEST(a_ball_joint_keeps_within_its_swing_and_twist),
        LAB_TEST(a_rope_is_slack_until_it_is_taut),
        LAB_TEST(a_fast_wheel_keeps_its_speed_and_counts_its_turns),
        LAB_TEST(joints_conserve_momentum_and_angular_momentum),
        LAB_TEST(a_kinematic_body_carries_what_is_joined_to_it),
        LAB_TEST(joints_work_in_a_planar_world),
        LAB_TEST(the_door_in_the_manual_swings_open_and_closes_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
