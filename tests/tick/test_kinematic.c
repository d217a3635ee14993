/* Kinematic bodies and conveyors. */
#include "lab.h"

static zoe_body_desc platform(lab *l) {
    return kinematic_at(make_box(l->f, 10, 0.5F, 10), 0, -0.5, 0);
}

static void a_kinematic_body_keeps_its_velocity_through_everything(void **state) {
    lab *l = *state;
    put_ground(l);
    put(l, fixed_at(l->cube, 1, 0.5, 0));
    zoe_body_id box = put_column(l, 3, 1);
    zoe_body_desc desc = moving(kinematic_at(l->cube, -1, 0.5, 0), v3(2, 0, 0));
    desc.drag = 5;
    zoe_body_id pusher = put(l, desc);
    desc = kinematic_at(l->cube, 0, 0.5, 0.9);
    desc.spin = v3(0, 0, 0.5F);
    zoe_body_id wheel = put(l, desc);
    run(l, 180);
    assert_same_vector(place_of(l, pusher), v3(5, 0.5F, 0), 1e-5);
    assert_same_vector(place_of(l, box), v3(6, 0.5F, 0), 0.02);
    assert_close(quat_dot(state_of(l, wheel).rotation, turn_about(v3(0, 0, 1), 1.5F)), 1, 1e-6);
}

static void a_target_is_reached_in_one_tick_and_the_body_stops_there(void **state) {
    lab *l = *state;
    zoe_shape_part part = part_at(l->cube, v3(2, 0, 0));
    zoe_body_id id = put(l, kinematic_at(make_compound(l->f, &part, 1), 0, 0, 0));
    for (int trial = 0; trial < 40; trial++) {
        zoe_pose target = {d3(in_cube(l->f, 5)), any_rotation(l->f)};
        assert_ok(zoe_move_to(l->edits, id, target));
        if (trial % 3 == 0)
            commit(l);
        for (int tick = 0; tick < (trial % 2 ? 1 : 40); tick++) {
            run(l, 1);
            assert_same_vector(place_of(l, id), d3_round(target.position), 1e-4);
            assert_close(fabsf(quat_dot(state_of(l, id).rotation, target.rotation)), 1, 1e-6);
        }
    }
}

static void a_platform_wakes_and_carries_its_load_however_slowly_it_moves(void **state) {
    lab *l = *state;
    static const vec3 ways[] = {{1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    static const float speeds[] = {0.3F, 0.01F, 0.0005F};
    for (int trial = 0; trial < 18; trial++) {
        start(l, on_earth());
        zoe_body_id floor = put(l, platform(l));
        zoe_body_id top = put_column(l, 0, 2) + 1;
        run_until_asleep(l);
        vec3 from = place_of(l, top);
        vec3 velocity = v3_scale(ways[trial % 3], speeds[trial / 3 % 3]);
        assert_ok(zoe_set_velocity(l->edits, floor, velocity));
        for (int tick = 1; tick <= 600; tick++) {
            vec3 place = v3_step(v3(0, -0.5F, 0), velocity, (float)tick / 60);
            if (trial >= 9)
                assert_ok(zoe_move_to(l->edits, floor, (zoe_pose){d3(place), quat_identity()}));
            run(l, 1);
        }
        assert_same_vector(place_of(l, top), v3_step(from, velocity, 10),
                           0.1 * v3_length(velocity) + 1e-4);
        assert_ok(zoe_set_velocity(l->edits, floor, v3_all(0)));
        run_until_asleep(l);
    }
}

static void a_turntable_carries_its_load_round(void **state) {
    lab *l = *state;
    zoe_body_desc table = platform(l);
    table.spin.y = PI_F / 8;
    put(l, table);
    zoe_body_id box = put_column(l, 3, 1);
    assert_ok(zoe_set_velocity(l->edits, box, v3(0, 0, -3 * PI_F / 8)));
    run(l, 240);
    assert_same_vector(place_of(l, box), v3(0, 0.5F, -3), 0.03);
    assert_same_vector(spin_of(l, box), table.spin, 0.005);
}

static void a_creeping_wall_wakes_and_pushes_a_sleeper(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_id box = put_column(l, 0, 1);
    run_until_asleep(l);
    put(l, moving(kinematic_at(l->cube, -1.05, 0.5, 0), v3(0.01F, 0, 0)));
    run(l, 900);
    assert_close(place_of(l, box).x, 0.1, 0.002);
}

static void check_conveyor(lab *l, zoe_motion motion, float speed) {
    start(l, on_earth());
    zoe_body_desc desc = platform(l);
    desc.motion = motion;
    desc.rotation = turn_about(v3(0, 1, 0), PI_F / 2);
    zoe_body_id belt = put(l, desc);
    zoe_body_id box = put_column(l, 0, 1);
    run_until_asleep(l);
    assert_ok(zoe_set_surface_velocity(l->edits, belt, v3(speed, 0, 0)));
    run(l, 180);
    float lag = speed * speed / (2 * 0.6F * (float)G);
    assert_same_vector(velocity_of(l, box), v3(0, 0, -speed), 0.01 * speed);
    assert_close(place_of(l, box).z, lag - 3 * speed, 0.02 * speed);
    assert_same_vector(place_of(l, belt), v3(0, -0.5F, 0), 0);
}

static void a_conveyor_brings_its_load_to_the_speed_of_its_skin(void **state) {
    check_conveyor(*state, ZOE_MOTION_STATIC, 2);
    check_conveyor(*state, ZOE_MOTION_KINEMATIC, 0.5F);
}

static void a_slow_conveyor_keeps_its_load_awake(void **state) {
    check_conveyor(*state, ZOE_MOTION_STATIC, 0.01F);
    check_conveyor(*state, ZOE_MOTION_KINEMATIC, 0.001F);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_kinematic_body_keeps_its_velocity_through_everything),
        LAB_TEST(a_target_is_reached_in_one_tick_and_the_body_stops_there),
        LAB_TEST(a_platform_wakes_and_carries_its_load_however_slowly_it_moves),
        LAB_TEST(a_turntable_carries_its_load_round),
        LAB_TEST(a_creeping_wall_wakes_and_pushes_a_sleeper),
        LAB_TEST(a_conveyor_brings_its_load_to_the_speed_of_its_skin),
        LAB_TEST(a_slow_conveyor_keeps_its_load_awake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
