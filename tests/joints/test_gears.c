/* Gears against closed forms. */
#include "rig.h"

typedef struct wheel {
    zoe_body_id body;
    zoe_joint_id axle;
    vec3 axis;
} wheel;

/* A ball 1 m across, whose inertia is a tenth of its mass. */
static wheel put_wheel(lab *l, float mass, double x, vec3 axis, zoe_motor motor) {
    zoe_joint_desc desc =
        joint_at(ZOE_JOINT_HINGE, put_post(l), put_weight(l, l->ball, mass, x, 0), x, 0, 0);
    desc.axis = axis;
    desc.motor = motor;
    return (wheel){desc.b, join(l, desc), axis};
}

static zoe_joint_desc gear_of(wheel a, wheel b, float ratio) {
    zoe_joint_desc desc = joint_at(ZOE_JOINT_GEAR, a.body, b.body, 0, 0, 0);
    desc.axis = a.axis;
    desc.axis_b = b.axis;
    desc.ratio = ratio;
    return desc;
}

static const zoe_motor IDLE = {ZOE_MOTOR_OFF, 0, 0, 0};

static void a_loaded_gear_holds_its_ratio_and_does_not_creep(void **state) {
    lab *l = *state;
    const float ratios[] = {1, -2.5F, 0.1F, 30};
    for (size_t i = 0; i < COUNT_OF(ratios); i++) {
        start(l, on_earth());
        const wheel a = put_wheel(l, 20, 0, v3(0, 0, 1), (zoe_motor){ZOE_MOTOR_SPEED, 3, 0, 5000});
        const wheel b =
            put_wheel(l, 5, 2, v3(0.6F, 0.8F, 0), (zoe_motor){ZOE_MOTOR_SPEED, 0, 0, 10});
        const zoe_joint_id gear = join(l, gear_of(a, b, ratios[i]));
        run(l, 60);
        const double slip = reading(l, b.axle).position + ratios[i] * reading(l, a.axle).position;
        assert_close(slip, 0, 0.005 * fmax(fabsf(ratios[i]), 1));
        run(l, 600);
        assert_close(reading(l, b.axle).speed / reading(l, a.axle).speed, -ratios[i],
                     1e-4 * fabsf(ratios[i]));
        assert_close(reading(l, b.axle).position + ratios[i] * reading(l, a.axle).position, slip,
                     0.001 * fmax(fabsf(ratios[i]), 1));
        assert_close(v3_length(reading(l, gear).torque), 10, 0.05);
    }
}

static void a_torque_drives_the_reflected_inertia_of_a_train(void **state) {
    lab *l = *state;
    const float masses[] = {50, 20, 10};
    wheel wheels[3];
    for (int i = 0; i < 3; i++)
        wheels[i] = put_wheel(l, masses[i], 2 * i, v3(0, 0, 1), IDLE);
    join(l, gear_of(wheels[0], wheels[1], 2));
    join(l, gear_of(wheels[1], wheels[2], 3));
    assert_ok(zoe_set_torque(l->edits, wheels[0].body, v3(0, 0, 98)));
    run(l, 120);
    const double speed = 2 * 98 / (5 + 2 * 4 + 1 * 36.0);
    assert_close(spin_of(l, wheels[0].body).z, speed, 0.002 * speed);
    assert_close(spin_of(l, wheels[2].body).z, 6 * speed, 0.012 * speed);
}

static void wheels_that_are_meshed_share_their_spin_and_then_keep_it(void **state) {
    lab *l = *state;
    const wheel a = put_wheel(l, 10, 0, v3(1, 0, 0), IDLE);
    const wheel b = put_wheel(l, 10, 2, v3(0, 1, 0), IDLE);
    const zoe_joint_id gear = join(l, gear_of(a, b, 2));
    assert_ok(zoe_set_spin(l->edits, a.body, v3(50, 0, 0)));
    run(l, 600);
    assert_close(spin_of(l, a.body).x, 10, 0.02);
    assert_close(spin_of(l, b.body).y, -20, 0.04);
    assert_ok(zoe_set_joint_ratio(l->edits, gear, 1));
    run(l, 30);
    assert_close(spin_of(l, a.body).x, 15, 0.03);
    assert_close(spin_of(l, b.body).y, -15, 0.03);
}

static void a_kinematic_wheel_drives_from_either_side(void **state) {
    lab *l = *state;
    for (int side = 0; side < 2; side++) {
        start(l, on_earth());
        zoe_body_desc crank = kinematic_at(l->ball, -3, 0, 0);
        crank.spin.z = 2;
        const wheel a = {put(l, crank), ZOE_NO_ID, {0, 0, 1}};
        const wheel b = put_wheel(l, 10, 0, v3(1, 0, 0), IDLE);
        join(l, side ? gear_of(b, a, 4) : gear_of(a, b, 4));
        run(l, 120);
        assert_close(reading(l, b.axle).position, side ? -1 : -16, 0.02);
    }
}

static void a_braked_gear_holds_a_torque_and_sleeps_or_breaks(void **state) {
    lab *l = *state;
    const wheel a = put_wheel(l, 10, 0, v3(0, 0, 1), (zoe_motor){ZOE_MOTOR_SPEED, 0, 0, 100});
    const wheel b = put_wheel(l, 10, 2, v3(0, 0, 1), IDLE);
    const zoe_joint_id gear = join(l, gear_of(a, b, 3));
    assert_ok(zoe_set_torque(l->edits, b.body, v3(0, 0, 20)));
    run_until_asleep(l);
    assert_close(reading(l, a.axle).torque.z, 60, 0.1);
    assert_ok(zoe_set_joint_breaking(l->edits, gear, ZOE_UNLIMITED, 19));
    run(l, 2);
    assert_false(zoe_world_has_joint(l->world, gear));
}

static void bad_gears_are_refused_by_name(void **state) {
    lab *l = *state;
    const wheel a = put_wheel(l, 10, 0, v3(0, 0, 1), IDLE);
    const zoe_joint_desc good = gear_of(a, put_wheel(l, 10, 2, a.axis, IDLE), 2);
    zoe_joint_desc desc = good;
    desc.ratio = INFINITY;
    assert_joint_refused(l, desc, "ratio");
    desc = good;
    desc.axis_b = v3_all(0);
    assert_joint_refused(l, desc, "axis_b");
    desc = good;
    desc.friction = 1;
    assert_joint_refused(l, desc, "friction");
    desc = good;
    desc.low = 0;
    assert_joint_refused(l, desc, "a gear takes no limits");
    desc = good;
    desc.type = ZOE_JOINT_HINGE;
    assert_joint_refused(l, desc, "ratio is only");
    assert_refused(zoe_set_joint_ratio(l->edits, 0, NAN), "ratio");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_loaded_gear_holds_its_ratio_and_does_not_creep),
        LAB_TEST(a_torque_drives_the_reflected_inertia_of_a_train),
        LAB_TEST(wheels_that_are_meshed_share_their_spin_and_then_keep_it),
        LAB_TEST(a_kinematic_wheel_drives_from_either_side),
        LAB_TEST(a_braked_gear_holds_a_torque_and_sleeps_or_breaks),
        LAB_TEST(bad_gears_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
