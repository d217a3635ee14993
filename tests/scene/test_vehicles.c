/* The `vehicles` section, and input in the script. */
#include "fixture.h"

#define WHEEL "{'position': [1, 0, 1], 'radius': 0.3}"
#define CAR(keys, script)                                                    \
    SCENE("'bodies': [{'motion': 'static', " BALL "}, {'name': 'car', " BALL \
          "}], 'vehicles': [{" keys "}], 'script': [" script "]")
#define TWO_WHEELS "'body': 1, 'wheels': [" WHEEL ", " WHEEL "]"

static void every_key_reaches_its_member(void **state) {
    fixture *f = *state;
    load_text(
        f, CAR("'body': 'car', 'forward': [0, 0, 1], 'up': [1, 0, 0], 'gears': [9, 3],"
               "'engine': {'max_torque': 300, 'max_speed': 500, 'torque_curve': [1, 1, 0.5, 0]},"
               "'limited_slip': 1, 'anti_roll': 2, 'anti_lock': false, 'wheels': [" WHEEL ","
               "{'position': [2, 3, 4], 'radius': 0.5, 'mass': 20, 'friction': 2, 'driven': true,"
               "'suspension': {'length': 0.25, 'hertz': 3, 'damping_ratio': 0.75},"
               "'max_steer': -0.5, 'brake_torque': 30, 'handbrake_torque': 40,"
               "'tyre_stiffness': 9, 'rolling_resistance': 0.125}]",
               "{'tick': 0, 'vehicle': 0, 'input': {'throttle': -1, 'brake': 0.5, 'steer': 0.25,"
               "'handbrake': 1, 'gear': 2}}"));
    zoe_vehicle_desc car = ZOE_VEHICLE_DESC_INIT;
    assert_ok(zoe_world_vehicle_desc(f->world, 1, &car));
    assert_true(car.forward.z == 1 && car.up.x == 1 && car.gear_count == 2 && car.gears[1] == 3);
    assert_true(car.max_torque == 300 && car.max_speed == 500 && car.torque_curve[2] == 0.5F);
    assert_true(car.limited_slip == 1 && car.anti_roll == 2);
    assert_int_equal(car.flags, ZOE_VEHICLE_ALL_AIDS - ZOE_VEHICLE_ANTI_LOCK);
    zoe_wheel_desc wheel = ZOE_WHEEL_DESC_INIT;
    const zoe_wheel_desc expected = {sizeof wheel, {2, 3, 4}, 0.5F, 20, 2,  0.25F, 3,
                                     0.75F,        -0.5F,     1,    30, 40, 9,     0.125F};
    assert_ok(zoe_world_wheel_desc(f->world, 1, 1, &wheel));
    assert_memory_equal(&wheel, &expected, sizeof wheel);

    zoe_world *next = NULL;
    zoe_vehicle_info info = ZOE_VEHICLE_INFO_INIT;
    const zoe_vehicle_input input = {-1, 0.5F, 0.25F, 1, 2};
    assert_ok(zoe_tick(f->engine, f->world, zoe_scene_edits(f->scene, 0), &next));
    assert_ok(zoe_world_vehicle_info(next, 1, &info));
    assert_memory_equal(&info.input, &input, sizeof input);
    zoe_world_release(next);
}

static void faults_are_named(void **state) {
    fixture *f = *state;
    assert_refused(f, CAR("'body': 0, 'wheels': [" WHEEL ", " WHEEL "]", ""), "must be dynamic");
    assert_refused(f, CAR(TWO_WHEELS "}, {" TWO_WHEELS, ""), "a vehicle already");
    assert_refused(f, CAR("'body': 1, 'wheels': [" WHEEL "]", ""), "from 2 to 16");
    assert_refused(f, CAR("'body': 1, 'wheels': [" WHEEL ", {'radius': 1}]", ""), "position");
    assert_refused(f, CAR(TWO_WHEELS ", 'gears': [4, 8]", ""), "gears[1]");
    assert_refused(f, CAR(TWO_WHEELS, "{'tick': 0, 'vehicle': 1, 'input': {}}"), "no vehicle 1");
    assert_refused(f, CAR(TWO_WHEELS, "{'tick': 0, 'input': {}}"), "\"vehicle\" is missing");
    assert_refused(f, CAR(TWO_WHEELS, "{'tick': 0, 'vehicle': 0, 'input': {'brake': 2}}"), "brake");
    assert_refused(
        f, CAR(TWO_WHEELS, "{'tick': 0, 'despawn': 1}, {'tick': 1, 'vehicle': 0, 'input': {}}"),
        "despawned");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(every_key_reaches_its_member),
        SCENE_TEST(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
