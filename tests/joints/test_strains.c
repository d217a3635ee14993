/* Joints that are pulled open, overloaded or at the edge of what their rows can express. */
#include "rig.h"

static void a_teleported_body_comes_back_at_a_capped_speed(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_id ball = put_weight(l, l->ball, 1, 0, 0);
    zoe_joint_id pin = join(l, hang(ZOE_JOINT_BALL, put_post(l), ball, 0, 0));
    run(l, 1);
    assert_ok(zoe_set_position(l->edits, ball, (zoe_position){10, 0, 0}));
    commit(l);
    for (int tick = 0; tick < 300; tick++) {
        double before = state_of(l, ball).position.x;
        run(l, 1);
        assert_between(60 * (before - state_of(l, ball).position.x), -0.5, 4);
    }
    assert_between(gap_of(l, pin), 0, 1e-3);
}

static void a_wheel_that_spins_into_its_limit_stops_dead(void **state) {
    lab *l = *state;
    for (int i = 0; i < 8; i++) {
        start(l, in_space());
        zoe_body_id wheel = put_weight(l, l->cube, 1, 0, 0);
        zoe_joint_desc desc = hang(ZOE_JOINT_HINGE, put_post(l), wheel, 0, 0);
        desc.high = 0.5F + 0.01F * (float)i;
        zoe_joint_id hinge = join(l, desc);
        assert_ok(zoe_set_spin(l->edits, wheel, v3(0, 0, 5)));
        run(l, 30);
        assert_close(reading(l, hinge).speed, 0, 0.01);
    }
}

static double gap_under_tray(lab *l, bool crowded) {
    zoe_settings settings = on_earth();
    settings.max_effort = 1;
    settings.sleep = 0;
    start(l, settings);
    zoe_body_id tray = put_weight(l, make_box(l->f, 3, 0.1F, 3), 10, 0, 0);
    zoe_joint_id weld = join(l, hang(ZOE_JOINT_WELD, put_post(l), tray, 0, 0));
    for (int i = 0; i < 4 && crowded; i++)
        put(l, fixed_at(l->cube, 1.5 * i - 2.25, 0.605, 0));
    run(l, 120);
    return (double)gap_of(l, weld);
}

static void near_neighbours_take_little_from_a_joints_stiffness(void **state) {
    lab *l = *state;
    double alone = gap_under_tray(l, false);
    assert_between(gap_under_tray(l, true) / alone, 0.9, 1.7);
}

/* A quarter of the period of a swing of 0.1 rad brings it to the bottom. */
static void check_swing(lab *l, zoe_body_id bob, double length) {
    int ticks = (int)lround(15 * TURN * sqrt(length / G));
    run(l, ticks);
    assert_close(place_of(l, bob).x / (float)length, 0, 0.005);
    assert_close(place_of(l, bob).y / (float)length, -1, 0.005);
    assert_close((double)speed_of(l, bob) / sqrt(G * length), 0.1, 0.005);
}

static void a_grain_swings_on_an_arm_of_200_m(void **state) {
    lab *l = *state;
    zoe_body_id bob = put_weight(l, make_ball(l->f, 0.001F), 1, 200 * sin(0.1), -200 * cos(0.1));
    join(l, hang(ZOE_JOINT_BALL, put_post(l), bob, 0, 0));
    check_swing(l, bob, 200);
}

static void a_bob_swings_on_the_stiffest_spring_as_on_a_rod(void **state) {
    lab *l = *state;
    double x = 4 * sin(0.1);
    double y = -4 * cos(0.1);
    zoe_body_id bob = put_weight(l, l->ball, 1, x, y);
    zoe_joint_desc spring = hang(ZOE_JOINT_DISTANCE, put_post(l), bob, x, y);
    spring.spring.hertz = 1e6F;
    join(l, spring);
    check_swing(l, bob, 4);
}

static void a_limit_about_a_locked_axis_moves_nothing(void **state) {
    lab *l = *state;
    for (int i = 0; i < 8; i++) {
        zoe_settings settings = in_space();
        settings.planar = 1;
        start(l, settings);
        zoe_body_id a = put_weight(l, l->cube, 1, 0, 0);
        zoe_body_id b = put_weight(l, l->cube, 1, 2, 0);
        zoe_joint_desc desc = joint_at(i % 2 ? ZOE_JOINT_HINGE : ZOE_JOINT_BALL, a, b, 1, 0, 0);
        desc.axis = v3(cosf((float)i), sinf((float)i), 1e-6F);
        desc.low = 0.1F;
        desc.high = 0.2F;
        zoe_joint_id id = join(l, desc);
        run(l, 60);
        assert_between(v3_length(spin_of(l, b)), 0, 1e-3);
        assert_between(v3_length(reading(l, id).torque), 0, 1e3);
    }
}

static void a_ball_joint_with_twist_limits_swings_through_folded(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_id ball = put_weight(l, l->ball, 1, 0, 0);
    zoe_joint_desc desc = hang(ZOE_JOINT_BALL, put_post(l), ball, 0, 0);
    desc.low = -0.5F;
    desc.high = 0.5F;
    join(l, desc);
    assert_ok(zoe_set_spin(l->edits, ball, v3(3, 0, 0.03F)));
    for (int tick = 0; tick < 120; tick++) {
        run(l, 1);
        assert_close(spin_of(l, ball).x, 3, 0.03);
    }
}

static bool stays_awake_on_a_weak_motor(lab *l, float speed) {
    zoe_settings settings = in_space();
    settings.sleep = 1;
    start(l, settings);
    zoe_body_desc desc = body_at(l->cube, 0, 0, 0);
    desc.mass = 1;
    desc.drag = 100;
    zoe_body_id box = put(l, desc);
    zoe_joint_desc rail = hang(ZOE_JOINT_SLIDER, put_post(l), box, 0, 0);
    rail.motor = (zoe_motor){ZOE_MOTOR_SPEED, speed, 0, 1};
    join(l, rail);
    run(l, 120);
    return is_awake(l, box);
}

/* At its full force it makes 1 cm/s against the drag. */
static void a_motor_that_makes_little_of_its_speed_has_stalled(void **state) {
    lab *l = *state;
    assert_true(stays_awake_on_a_weak_motor(l, 0.02F));
    assert_false(stays_awake_on_a_weak_motor(l, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_teleported_body_comes_back_at_a_capped_speed),
        LAB_TEST(a_wheel_that_spins_into_its_limit_stops_dead),
        LAB_TEST(near_neighbours_take_little_from_a_joints_stiffness),
        LAB_TEST(a_grain_swings_on_an_arm_of_200_m),
        LAB_TEST(a_bob_swings_on_the_stiffest_spring_as_on_a_rod),
        LAB_TEST(a_limit_about_a_locked_axis_moves_nothing),
        LAB_TEST(a_ball_joint_with_twist_limits_swings_through_folded),
        LAB_TEST(a_motor_that_makes_little_of_its_speed_has_stalled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
