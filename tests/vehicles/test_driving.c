/* A car on a plane, against closed forms. */
#include "car.h"

static zoe_settings at_rate(double rate) {
    zoe_settings settings = on_earth();
    settings.tick_rate = rate;
    return settings;
}

static void it_sits_at_the_height_of_its_springs_and_sleeps(void **state) {
    lab *l = *state;
    for (int k = 0; k < 6; k++) {
        start(l, at_rate(30 << k % 3));
        zoe_body_id road = put_road(l, 0, 1);
        car c = saloon_at(l, 0, 0);
        double hertz = k < 3 ? HERTZ : 4;
        for (uint32_t w = 0; w < 4; w++)
            c.wheels[w].hertz = (float)hertz;
        c.body.position.y += 0.5;
        zoe_body_id id = put_car(l, c);
        run_until_asleep(l);
        double sag = SAG * HERTZ * HERTZ / (hertz * hertz);
        assert_close(place_of(l, id).y, RIDE_HEIGHT + SAG - sag, 0.001);
        for (uint32_t w = 0; w < 4; w++) {
            const zoe_wheel_info wheel = wheel_of(l, id, w);
            assert_int_equal(wheel.ground, road);
            assert_close(wheel.load, CAR_MASS * G / 4, 40);
            assert_close(wheel.pose.position.y, RADIUS, 0.001);
            assert_close(wheel.point.y, 0, 0.001);
        }
    }
}

static void an_undamped_car_bounces_at_its_hertz_and_gains_no_energy(void **state) {
    lab *l = *state;
    put_road(l, 0, 1);
    car c = saloon_at(l, 0, 0);
    for (uint32_t w = 0; w < 4; w++)
        c.wheels[w].damping_ratio = 0;
    c.body.position.y += 0.05;
    zoe_body_id id = put_car(l, c);
    run(l, 400);
    assert_between((double)place_of(l, id).y - RIDE_HEIGHT, 0.045, 0.0502);
    run(l, 20);
    assert_between((double)place_of(l, id).y - RIDE_HEIGHT, -0.0502, -0.045);
}

static void its_brakes_hold_it_on_a_slope_whichever_way_it_faces(void **state) {
    lab *l = *state;
    const float slope = 17 * PI_F / 180;
    for (int k = 0; k < 10; k++) {
        start(l, on_earth());
        put_road(l, slope, 0.6F);
        car c = saloon_at(l, 0, 0);
        c.body.rotation = quat_mul(turn_about(v3(0, 0, 1), slope),
                                   turn_about(v3(0, 1, 0), (float)(k % 5) * PI_F / 4));
        c.body.position.y /= cos((double)slope);
        zoe_body_id id = put_car(l, c);
        drive(l, id, (zoe_vehicle_input){.brake = (float)(k < 5), .handbrake = (float)(k >= 5)}, 1);
        run_until_asleep(l);
        assert_between(fabsf(place_of(l, id).x), 0, 0.15);
    }
}

static void without_them_it_rolls_down_with_the_inertia_of_its_wheels(void **state) {
    lab *l = *state;
    const double slope = 0.2;
    put_road(l, (float)-slope, 1);
    car c = saloon_at(l, 0, 0);
    c.body.rotation = turn_about(v3(0, 0, 1), (float)-slope);
    for (uint32_t w = 0; w < 4; w++)
        c.wheels[w].mass = 100;
    zoe_body_id id = put_car(l, c);
    run(l, 120);
    double before = (double)dashboard(l, id).speed;
    run(l, 60);
    double expected = G * (sin(slope) - 0.012 * cos(slope)) * CAR_MASS / (CAR_MASS + 4 * 50);
    assert_close((double)dashboard(l, id).speed - before, expected, 0.01 * expected);
    assert_close((double)wheel_of(l, id, 0).spin * RADIUS, dashboard(l, id).speed, 0.02);
}

static void it_stops_in_about_the_distance_that_friction_allows(void **state) {
    lab *l = *state;
    for (int k = 0; k < 8; k++) {
        const double speed = k % 2 ? 40 : 15;
        const double friction = k & 2 ? 1 : 0.3;
        start(l, on_earth());
        put_road(l, 0, (float)(friction * friction));
        car c = saloon_at(l, 0, 0);
        c.body.velocity.x = (float)speed;
        c.desc.flags = k & 4 ? 0 : c.desc.flags;
        zoe_body_id id = put_car(l, c);
        drive(l, id, (zoe_vehicle_input){.brake = 1}, 30);
        assert_true((wheel_of(l, id, 3).spin == 0) == (c.desc.flags == 0));
        while (dashboard(l, id).speed > 0.01F)
            run(l, 1);
        assert_between((double)place_of(l, id).x / (speed * speed / (2 * friction * G)), 0.99,
                       1.12);
        assert_close(place_of(l, id).z, 0, 0.05);
        run_until_asleep(l);
    }
}

static void slowly_it_turns_on_its_geometric_radius(void **state) {
    lab *l = *state;
    for (int k = 0; k < 3; k++) {
        const double steer = k == 0 ? 1 : k == 1 ? 0.3 : -0.6;
        start(l, on_earth());
        put_road(l, 0, 1);
        car c = saloon_at(l, 0, 0);
        c.body.velocity.x = 2;
        zoe_body_id id = put_car(l, c);
        drive(l, id, (zoe_vehicle_input){.throttle = 0.025F, .steer = (float)steer}, 180);
        double radius = (double)(dashboard(l, id).speed / spin_of(l, id).y);
        assert_close(radius * tan(0.5 * steer) / WHEELBASE, 1, 0.03);
        assert_true(fabsf(wheel_of(l, id, steer < 0).steer) >
                    fabsf(wheel_of(l, id, steer > 0).steer));
    }
}

static void no_tyre_gives_more_than_its_friction_circle(void **state) {
    lab *l = *state;
    put_road(l, 0, 0.49F);
    car c = saloon_at(l, 0, 0);
    c.body.velocity.x = 25;
    c.desc.flags = 0;
    zoe_body_id id = put_car(l, c);
    double most = 0;
    for (int tick = 0; tick < 240; tick++) {
        vec3 before = tick > 0 ? velocity_of(l, id) : c.body.velocity;
        drive(l, id, (zoe_vehicle_input){between(l->f, -1, 1), 0, 1, (float)(tick % 80 > 60), 0},
              1);
        vec3 change = v3_sub(velocity_of(l, id), before);
        most = greater(most, 60 * hypot((double)change.x, (double)change.z));
        for (uint32_t w = 0; w < 4; w++) {
            const zoe_wheel_info wheel = wheel_of(l, id, w);
            assert_between(hypotf(wheel.forward_force, wheel.side_force), 0, 0.7001F * wheel.load);
        }
    }
    assert_between(most, 0.6 * G, 0.77 * G);
    assert_between(uprightness(l, id), 0.95, 1);
}

static void the_engine_pulls_by_its_curve_and_gears_up_to_its_top_speed(void **state) {
    lab *l = *state;
    put_road(l, 0, 1);
    car c = saloon_at(l, 0, 0);
    c.desc.max_torque = 200;
    zoe_body_id id = put_car(l, c);
    drive(l, id, (zoe_vehicle_input){.throttle = 1}, 120);
    const zoe_vehicle_info first = dashboard(l, id);
    assert_int_equal(first.gear, 1);
    assert_close(first.engine_speed, 12 * (double)first.speed / RADIUS, 12);
    run(l, 30);
    double expected = (200 * 12 / RADIUS - 0.012 * CAR_MASS * G) / (CAR_MASS + 40);
    assert_close(2 * (dashboard(l, id).speed - first.speed), expected, 0.02 * expected);
    run(l, 2400);
    assert_int_equal(dashboard(l, id).gear, 4);
    assert_close(dashboard(l, id).speed, 600 / 4.0 * RADIUS, 0.2);
    assert_close(place_of(l, id).z, 0, 0.1);

    drive(l, id, (zoe_vehicle_input){.brake = 1}, 400);
    assert_int_equal(dashboard(l, id).gear, 1);
    drive(l, id, (zoe_vehicle_input){.throttle = -1}, 600);
    assert_int_equal(dashboard(l, id).gear, -1);
    assert_close(dashboard(l, id).speed, -600 / 12.0 * RADIUS, 0.2);
}

static void a_flick_of_the_wheel_at_speed_dies_away(void **state) {
    lab *l = *state;
    for (int k = 0; k < 3; k++) {
        start(l, on_earth());
        put_road(l, 0, 0.6F);
        car c = saloon_at(l, 0, 0);
        c.body.velocity.x = 45;
        zoe_body_id id = put_car(l, c);
        drive(l, id, (zoe_vehicle_input){.steer = 0.1F}, 15);
        drive(l, id, (zoe_vehicle_input){.throttle = (float)(k == 1), .brake = (float)(k == 2)},
              180);
        assert_close(spin_of(l, id).y, 0, 0.01);
        assert_close(dashboard(l, id).speed, speed_of(l, id), 0.05);
    }
}

static double lean_under_a_torque(lab *l, float anti_roll) {
    start(l, on_earth());
    put_road(l, 0, 1);
    car c = saloon_at(l, 0, 0);
    c.desc.anti_roll = anti_roll;
    c.body.torque.x = 2000;
    zoe_body_id id = put_car(l, c);
    run_until_asleep(l);
    return 2 * (double)state_of(l, id).rotation.x;
}

static void anti_roll_bars_add_their_stiffness(void **state) {
    lab *l = *state;
    double springs = CAR_MASS * G / SAG * 0.8 * 0.8;
    double toppling = CAR_MASS * G * RIDE_HEIGHT;
    for (int bar = 0; bar < 3; bar++) {
        double expected = 2000 / (springs * (1 + 2 * bar) - toppling);
        assert_close(lean_under_a_torque(l, (float)bar), expected, 0.08 * expected);
    }
}

static void a_limited_slip_differential_sends_torque_to_the_wheel_that_grips(void **state) {
    lab *l = *state;
    double forces[2];
    for (int locked = 0; locked < 2; locked++) {
        start(l, on_earth());
        for (int side = 0; side < 2; side++) {
            zoe_body_desc half = fixed_at(make_box(l->f, 50, 1, 5), 0, -1, side ? 5 : -5);
            half.friction = (float)side;
            put(l, half);
        }
        car c = saloon_at(l, 0, 0);
        c.desc = (zoe_vehicle_desc){c.desc.struct_size, 4, NULL, c.desc.forward, c.desc.up, 50, 600,
                                    {1, 1, 1, 1},       1, {10}, (float)locked,  0,         0};
        c.wheels[2].drive = c.wheels[3].drive = 1;
        zoe_body_id id = put_car(l, c);
        drive(l, id, (zoe_vehicle_input){.throttle = 1}, 40);
        forces[locked] = (double)wheel_of(l, id, 3).forward_force;
    }
    const double rolling = 0.012 * CAR_MASS * G / 4;
    assert_close(forces[0], 250 / RADIUS - rolling, 20);
    assert_close(forces[1], 500 / RADIUS - 2 * rolling, 40);
}

/* Only the wheels' positions and radii are given. */
static void toys_and_lorries_drive_on_their_defaults(void **state) {
    lab *l = *state;
    const float scales[] = {0.1F, 1, 3};
    for (uint32_t k = 0; k < 9; k++) {
        const float scale = scales[k % 3];
        const uint32_t axles = k < 3 ? 2 : k < 6 ? 3 : 8;
        start(l, on_earth());
        put_road(l, 0, 0.6F);
        car c = saloon_at(l, 0, 0);
        c.body.shape = make_box(l->f, (float)axles * scale, 0.3F * scale, 0.9F * scale);
        c.body.mass *= scale * scale * scale;
        c.body.position.y *= (double)scale;
        c.desc.wheel_count = 2 * axles;
        for (uint32_t w = 0; w < 2 * axles; w++) {
            uint32_t axle = w / 2;
            c.wheels[w].position.x = 1.8F * (0.5F * (float)(axles - 1) - (float)axle);
            c.wheels[w].position = v3_scale(c.wheels[w].position, scale);
            c.wheels[w].radius *= scale;
        }
        zoe_body_id id = put_car(l, c);
        run_until_asleep(l);
        assert_close(place_of(l, id).y, RIDE_HEIGHT * (double)scale, 0.005F * scale);
        drive(l, id, (zoe_vehicle_input){.throttle = 1}, 60);
        assert_between(dashboard(l, id).speed, 2.5, 6);
        drive(l, id, (zoe_vehicle_input){.throttle = 0.3F, .steer = 1}, 120);
        assert_between(spin_of(l, id).y * scale * (float)axles, 0.1, 10);
        drive(l, id, (zoe_vehicle_input){.brake = 1}, 1);
        run_until_asleep(l);
        assert_between(uprightness(l, id), 0.99, 1.0001);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(it_sits_at_the_height_of_its_springs_and_sleeps),
        LAB_TEST(an_undamped_car_bounces_at_its_hertz_and_gains_no_energy),
        LAB_TEST(its_brakes_hold_it_on_a_slope_whichever_way_it_faces),
        LAB_TEST(without_them_it_rolls_down_with_the_inertia_of_its_wheels),
        LAB_TEST(it_stops_in_about_the_distance_that_friction_allows),
        LAB_TEST(slowly_it_turns_on_its_geometric_radius),
        LAB_TEST(no_tyre_gives_more_than_its_friction_circle),
        LAB_TEST(the_engine_pulls_by_its_curve_and_gears_up_to_its_top_speed),
        LAB_TEST(a_flick_of_the_wheel_at_speed_dies_away),
        LAB_TEST(anti_roll_bars_add_their_stiffness),
        LAB_TEST(a_limited_slip_differential_sends_torque_to_the_wheel_that_grips),
        LAB_TEST(toys_and_lorries_drive_on_their_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
