/* Making, editing, reading, waking and removing vehicles. */
#include "car.h"

#include "vehicles.inc"

static zoe_body_id parked_car(lab *l, zoe_body_id *road) {
    *road = put(l, fixed_at(make_box(l->f, 20, 1, 20), 0, -1, 0));
    zoe_body_id id = put_car(l, saloon_at(l, 0, 0));
    run_until_asleep(l);
    return id;
}

static void only_a_new_input_wakes_it(void **state) {
    lab *l = *state;
    zoe_body_id road;
    zoe_body_id id = parked_car(l, &road);
    drive(l, id, (zoe_vehicle_input){0}, 1);
    assert_false(is_awake(l, id));
    drive(l, id, (zoe_vehicle_input){.throttle = 0.1F, .brake = 1}, 120);
    assert_true(is_awake(l, id));
    assert_close(place_of(l, id).x, 0, 0.005);
}

static void it_falls_when_its_road_goes_and_rises_when_something_lifts_a_wheel(void **state) {
    lab *l = *state;
    zoe_body_id road;
    zoe_body_id id = parked_car(l, &road);
    zoe_body_id jack = put(l, moving(kinematic_at(l->cube, 1.3, -0.7, 1.2), v3(0, 0.2F, 0)));
    run(l, 90);
    assert_int_equal(wheel_of(l, id, 1).ground, jack);
    assert_close(wheel_of(l, id, 1).pose.position.y, RADIUS + 0.1, 0.005);
    assert_ok(zoe_despawn(l->edits, jack));
    run_until_asleep(l);
    assert_ok(zoe_despawn(l->edits, road));
    run(l, 60);
    assert_close(velocity_of(l, id).y, -G, 0.01);
    assert_int_equal(wheel_of(l, id, 0).ground, ZOE_NO_ID);
    assert_close(wheel_of(l, id, 0).length, FULL_LENGTH, 1e-6);
}

static void on_its_roof_it_sleeps_once_its_wheels_have_stopped(void **state) {
    lab *l = *state;
    put_road(l, 0, 1);
    car c = saloon_at(l, 0, 0);
    c.body.rotation = (quat){1, 0, 0, 0};
    zoe_body_id id = put_car(l, c);
    drive(l, id, (zoe_vehicle_input){.throttle = 1, .gear = 1}, 120);
    assert_close(wheel_of(l, id, 0).spin, 600.0 / 12, 0.01);
    drive(l, id, (zoe_vehicle_input){0}, 300);
    assert_true(is_awake(l, id));
    run_until_asleep(l);
}

static void a_wheel_that_hangs_just_over_the_ground_runs_down(void **state) {
    lab *l = *state;
    put_road(l, 0, 1);
    car c = saloon_at(l, 0, 0);
    c.body.locks = ZOE_LOCK_Y;
    c.desc.flags = 0;
    c.body.position.y += SAG + 0.001;
    zoe_body_id id = put_car(l, c);
    drive(l, id, (zoe_vehicle_input){.throttle = 1, .gear = 1}, 120);
    assert_true(wheel_of(l, id, 0).spin > 0);
    drive(l, id, (zoe_vehicle_input){0}, 1);
    run_until_asleep(l);
}

static void its_wheels_can_be_changed_and_taken_off(void **state) {
    lab *l = *state;
    zoe_body_id road;
    zoe_body_id id = parked_car(l, &road);
    zoe_wheel_desc wheel = ZOE_WHEEL_DESC_INIT;
    for (uint32_t k = 0; k < 4; k++) {
        assert_ok(zoe_world_wheel_desc(l->world, id, k, &wheel));
        assert_true(wheel.hertz == ZOE_FITTED);
        wheel.radius = 0.25F;
        wheel.length = (float)FULL_LENGTH;
        assert_ok(zoe_set_wheel(l->edits, id, k, &wheel));
    }
    run_until_asleep(l);
    assert_close(place_of(l, id).y, RIDE_HEIGHT - 0.1, 0.001);
    zoe_vehicle_desc desc = ZOE_VEHICLE_DESC_INIT;
    assert_ok(zoe_world_vehicle_desc(l->world, id, &desc));
    assert_int_equal(desc.wheel_count, 4);
    assert_true(desc.gears[2] == 5.5F && !desc.wheels);

    zoe_body_id listed = ZOE_NO_ID;
    size_t count = 0;
    assert_ok(zoe_world_vehicles(l->world, &listed, 1, &count));
    assert_true(count == 1 && listed == id);
    assert_ok(zoe_remove_vehicle(l->edits, id));
    run_until_asleep(l);
    assert_close(place_of(l, id).y, 0.3, 0.002);
    assert_false(zoe_world_has_vehicle(l->world, id));
    assert_fails(zoe_world_vehicle_desc(l->world, id, &desc), ZOE_ERROR_NOT_FOUND, "no vehicle");
}

static void it_goes_with_its_body_and_leaves_no_trace_in_the_hash(void **state) {
    lab *l = *state;
    uint64_t hashes[2];
    for (int wheeled = 0; wheeled < 2; wheeled++) {
        start(l, on_earth());
        const car c = saloon_at(l, 0, 0);
        zoe_body_id id = wheeled ? put_car(l, c) : put(l, c.body);
        run(l, 3);
        assert_ok(zoe_despawn(l->edits, id));
        run(l, 1);
        hashes[wheeled] = zoe_world_hash(l->world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void its_wheels_pass_through_what_it_does_not_collide_with(void **state) {
    lab *l = *state;
    put_road(l, 0, 1);
    const zoe_shape *step = make_box(l->f, 3, 0.1F, 3);
    zoe_body_desc ghost = fixed_at(step, 0, 0, 0);
    ghost.mask = 0;
    put(l, ghost);
    put_sensor(l, fixed_at(step, 0, 0, 0));
    zoe_joint_desc joint = ZOE_JOINT_DESC_INIT;
    joint.type = ZOE_JOINT_DISTANCE;
    joint.high = 10;
    joint.a = put(l, fixed_at(step, 0, 0, 0));
    joint.b = put_car(l, saloon_at(l, 0, 0));
    assert_ok(zoe_add_joint(l->edits, &joint, NULL));
    run_until_asleep(l);
    assert_close(place_of(l, joint.b).y, RIDE_HEIGHT, 0.001);
}

#define assert_car_refused(change, words)                             \
    do {                                                              \
        car c = sound;                                                \
        c.desc.wheels = c.wheels;                                     \
        (void)(c.change);                                             \
        assert_refused(zoe_set_vehicle(l->edits, 0, &c.desc), words); \
    } while (0)

static void bad_values_are_refused_by_name_and_leave_the_list_as_it_was(void **state) {
    lab *l = *state;
    const car sound = saloon_at(l, 0, 0);
    assert_car_refused(desc.wheel_count = 1, "wheel_count");
    assert_car_refused(desc.wheel_count = 17, "wheel_count");
    assert_car_refused(desc.wheels = NULL, "wheels");
    assert_car_refused(desc.up = v3_all(0), "up must not be zero");
    assert_car_refused(desc.forward = v3(0, -2, 0), "forward");
    assert_car_refused(desc.max_torque = -1, "max_torque");
    assert_car_refused(desc.max_speed = NAN, "max_speed");
    assert_car_refused(desc.gear_count = 5, "gears[4]");
    assert_car_refused(desc.gears[1] = 13, "gears[1]");
    assert_car_refused(desc.flags = 8, "flags");
    assert_car_refused(wheels[3].radius = 0, "wheels[3]: radius");
    assert_car_refused(wheels[2].hertz = NAN, "wheels[2]: hertz");
    assert_car_refused(wheels[1].max_steer = 30, "wheels[1]: max_steer");
    assert_refused(zoe_set_vehicle_input(l->edits, 0, (zoe_vehicle_input){.steer = 2}), "steer");
    assert_refused(zoe_set_wheel(l->edits, 0, 16, sound.wheels), "wheel");
    assert_int_equal(zoe_edits_count(l->edits), 0);

    zoe_body_id road = put_road(l, 0, 1);
    assert_ok(zoe_set_vehicle_input(l->edits, road, (zoe_vehicle_input){0}));
    run(l, 1);
    assert_int_equal(find_event(l, ZOE_EVENT_EDIT_SKIPPED, road, 1)->status, ZOE_ERROR_ARGUMENT);
}

static void the_manuals_car_drives_off(void **state) {
    lab *l = *state;
    put_road(l, 0, 1);
    zoe_body_id id = put(l, saloon_at(l, 0, 0).body);
    assert_ok(put_on_wheels(l->edits, id));
    run(l, 120);
    assert_between(dashboard(l, id).speed, 5, 12);
    assert_false(is_skidding(l->world, id, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(only_a_new_input_wakes_it),
        LAB_TEST(it_falls_when_its_road_goes_and_rises_when_something_lifts_a_wheel),
        LAB_TEST(on_its_roof_it_sleeps_once_its_wheels_have_stopped),
        LAB_TEST(a_wheel_that_hangs_just_over_the_ground_runs_down),
        LAB_TEST(its_wheels_can_be_changed_and_taken_off),
        LAB_TEST(it_goes_with_its_body_and_leaves_no_trace_in_the_hash),
        LAB_TEST(its_wheels_pass_through_what_it_does_not_collide_with),
        LAB_TEST(bad_values_are_refused_by_name_and_leave_the_list_as_it_was),
        LAB_TEST(the_manuals_car_drives_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
