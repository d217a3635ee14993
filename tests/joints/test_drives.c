/* Friction in joints, and the drives of ball joints, against closed forms. */
#include "rig.h"

#include "base/rotation.h"

#define DEGREE (TURN / 360)

/* ---- Friction */

static void friction_stops_a_slide_in_its_distance(void **state) {
    lab *l = *state;
    const zoe_joint_type types[] = {ZOE_JOINT_SLIDER, ZOE_JOINT_DISTANCE, ZOE_JOINT_SIX_AXIS};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        start(l, in_space());
        const zoe_body_id b = put_weight(l, l->cube, 10, 2, 0);
        zoe_joint_desc desc = hang(types[i], put_post(l), b, 2, 0);
        desc.axis = v3(1, 0, 0);
        desc.friction = 40;
        if (types[i] == ZOE_JOINT_DISTANCE)
            desc.high = 100;
        if (types[i] == ZOE_JOINT_SIX_AXIS)
            desc.axes[ZOE_AXIS_X] = (zoe_joint_axis)ZOE_AXIS_FREE;
        join(l, desc);
        assert_ok(zoe_set_velocity(l->edits, b, v3(4, 0, 0)));
        run(l, 120);
        assert_close(place_of(l, b).x, 2 + 4 * 4 / (2 * 4.0), 0.005);
        assert_close(speed_of(l, b), 0, 1e-4);
    }
}

static void friction_slows_a_spin_steadily_about_any_axis(void **state) {
    lab *l = *state;
    const vec3 axis = {0.48F, 0.6F, 0.64F};
    for (int i = 0; i < 2; i++) {
        start(l, in_space());
        const zoe_body_id b = put_weight(l, l->ball, 10, 0, 0);
        zoe_joint_desc desc = hang(i ? ZOE_JOINT_BALL : ZOE_JOINT_HINGE, put_post(l), b, 0, 0);
        desc.axis = i ? desc.axis : axis;
        desc.friction = 3;
        join(l, desc);
        assert_ok(zoe_set_spin(l->edits, b, v3_scale(axis, 5)));
        run(l, 60);
        assert_close(v3_length(v3_step(spin_of(l, b), axis, -2)), 0, 0.005);
        run(l, 60);
        assert_close(v3_length(spin_of(l, b)), 0, 1e-4);
    }
}

static void friction_holds_an_arm_up_to_its_torque(void **state) {
    lab *l = *state;
    const zoe_joint_type types[] = {ZOE_JOINT_HINGE, ZOE_JOINT_BALL, ZOE_JOINT_SIX_AXIS};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        start(l, on_earth());
        const zoe_body_id b = put_weight(l, l->ball, 10, 1, 0);
        zoe_joint_desc desc = hang(types[i], put_post(l), b, 0, 0);
        desc.friction = 101;
        for (uint32_t k = ZOE_AXIS_SPIN_X; types[i] == ZOE_JOINT_SIX_AXIS && k < ZOE_AXIS_COUNT;
             k++)
            desc.axes[k] = (zoe_joint_axis)ZOE_AXIS_FREE;
        const zoe_joint_id id = join(l, desc);
        run_until_asleep(l);
        assert_close(place_of(l, b).y, 0, 0.002);
        assert_ok(zoe_set_joint_friction(l->edits, id, 87));
        run(l, 12);
        assert_close(spin_of(l, b).z, -0.2 * (10 * G - 87) / 11, 0.003);
    }
}

static void a_motor_works_against_friction_or_stalls(void **state) {
    lab *l = *state;
    zoe_joint_desc desc =
        hang(ZOE_JOINT_HINGE, put_post(l), put_weight(l, l->ball, 10, 0, 0), 0, 0);
    desc.friction = 3;
    desc.motor = (zoe_motor){ZOE_MOTOR_SPEED, 4, 0, 5};
    const zoe_joint_id id = join(l, desc);
    run(l, 60);
    assert_close(reading(l, id).speed, 2, 0.005);
    run(l, 120);
    assert_close(reading(l, id).speed, 4, 0.001);
    assert_ok(zoe_set_joint_motor(l->edits, id, (zoe_motor){ZOE_MOTOR_SPEED, 4, 0, 1.1F}));
    run_until_asleep(l);
}

/* ---- Drives */

static zoe_joint_desc driven(lab *l, zoe_body_id b, vec3 turn, float hertz, float damping_ratio) {
    zoe_joint_desc desc = hang(ZOE_JOINT_BALL, put_post(l), b, 0, 0);
    desc.drive = (zoe_drive){quat_from_turn(turn), hertz, damping_ratio, ZOE_UNLIMITED};
    return desc;
}

static double turn_about_z(const zoe_joint_info *info) {
    return quat_to_turn(info->rotation).z;
}

static void a_drive_rings_at_its_frequency_and_sags_by_its_stiffness(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_joint_id id = join(l, driven(l, put_weight(l, l->ball, 10, 1, 0), v3(0, 0, 1), 1.5F, 0));
    assert_close(period_of_reading(l, id, turn_about_z, 1, 5), 1 / 1.5, 0.002);
    start(l, on_earth());
    id = join(l, driven(l, put_weight(l, l->ball, 10, 1, 0), v3_all(0), 4, 1));
    run_until_asleep(l);
    const zoe_joint_info info = reading(l, id);
    assert_close(turn_about_z(&info), -10 * G / (11 * TURN * 4 * TURN * 4), 0.0003);
}

static void a_drive_of_any_stiffness_arrives(void **state) {
    lab *l = *state;
    const float hertz[] = {2, 20, 200, 1e6F};
    for (size_t i = 0; i < 2 * COUNT_OF(hertz); i++) {
        zoe_settings settings = on_earth();
        settings.gravity = v3_all(0);
        settings.planar = i % 2;
        start(l, settings);
        const zoe_body_id limb =
            put_weight(l, make_rod(l->f, ZOE_SHAPE_CAPSULE, 0.03F, 0.3F), 2, 0, -0.35);
        const zoe_joint_desc desc =
            driven(l, limb, i % 2 ? v3(0, 0, 3) : v3(1.5F, -2, 1), hertz[i / 2], 1);
        const zoe_joint_id id = join(l, desc);
        run_until_asleep(l);
        assert_close(angle_between(reading(l, id).rotation, desc.drive.rotation), 0, 0.002);
    }
}

static void a_drive_gives_no_more_than_its_torque(void **state) {
    lab *l = *state;
    start(l, in_space());
    const vec3 axis = {0.48F, 0.6F, 0.64F};
    const zoe_body_id b = put_weight(l, make_box(l->f, 1, 0.2F, 0.5F), 100, 0, 0);
    zoe_joint_desc desc = driven(l, b, v3_scale(axis, 2), 10, 1);
    desc.drive.max_torque = 5;
    join(l, desc);
    run(l, 6);
    assert_close(v3_length(v3_step(spin_momentum_of(l, b), axis, -0.5F)), 0, 0.01);
}

static void a_drive_stops_at_a_swing_limit(void **state) {
    lab *l = *state;
    zoe_joint_desc desc = driven(l, put_weight(l, l->ball, 10, 1, 0), v3(0, 0, 1.5F), 3, 1);
    desc.axis = v3(1, 0, 0);
    desc.swing_limit = 0.5F;
    desc.drive.max_torque = 200;
    desc.friction = 5;
    const zoe_joint_id id = join(l, desc);
    run_until_asleep(l);
    assert_close(reading(l, id).swing, 0.5, 0.003);
}

/* Its spring starts with all the energy that it may ever have. */
static void an_undamped_drive_on_a_thin_limb_gains_nothing(void **state) {
    lab *l = *state;
    const float hertz[] = {1, 4, 16};
    for (size_t i = 0; i < COUNT_OF(hertz); i++) {
        start(l, in_space());
        const zoe_body_id limb = put_weight(l, make_box(l->f, 0.3F, 0.03F, 0.05F), 3, 0.3, 0);
        const zoe_joint_desc desc = driven(l, limb, v3(0.6F, 0.8F, -0.5F), hertz[i], 0);
        const zoe_joint_id id = join(l, desc);
        for (int tick = 0; tick < 1200; tick++) {
            run(l, 1);
            assert_between(angle_between(reading(l, id).rotation, desc.drive.rotation), 0,
                           1.01 * angle_between(quat_identity(), desc.drive.rotation));
        }
    }
}

enum {
    BONES = 11
};

/* Capsules that stand upright, each joined at the end that is nearer to its parent. */
static const struct bone {
    int parent;
    float mass, radius, length;
    vec3 joint;
    float way; /* 1 if it rises from its joint, and -1 if it hangs. */
    vec3 pose;
} bones[BONES] = {
    {-1, 11, 0.11F, 0.24F, {0, 0.9F, 0}, 1, {0, 0, 0}},
    {0, 24, 0.13F, 0.42F, {0, 1.14F, 0}, 1, {0.3F, 0.4F, 0}},
    {1, 5, 0.1F, 0.24F, {0, 1.56F, 0}, 1, {-0.3F, 0.6F, 0.2F}},
    {1, 2.2F, 0.045F, 0.3F, {0.22F, 1.5F, 0}, -1, {0, 0, 1.57F}},
    {3, 1.7F, 0.04F, 0.4F, {0.22F, 1.2F, 0}, -1, {-1.5F, 0, 0}},
    {1, 2.2F, 0.045F, 0.3F, {-0.22F, 1.5F, 0}, -1, {-1.4F, 0.3F, -0.4F}},
    {5, 1.7F, 0.04F, 0.4F, {-0.22F, 1.2F, 0}, -1, {-0.3F, 0, 0}},
    {0, 7.5F, 0.07F, 0.44F, {0.1F, 0.9F, 0}, -1, {-1.4F, 0, 0.3F}},
    {7, 4.5F, 0.055F, 0.46F, {0.1F, 0.46F, 0}, -1, {0.3F, 0, 0}},
    {0, 7.5F, 0.07F, 0.44F, {-0.1F, 0.9F, 0}, -1, {0.2F, 0, -1.2F}},
    {9, 4.5F, 0.055F, 0.46F, {-0.1F, 0.46F, 0}, -1, {1.5F, 0, 0}},
};

static void put_ragdoll(lab *l, zoe_motion hips, zoe_joint_id joints[BONES - 1]) {
    zoe_body_id bodies[BONES];
    for (int i = 0; i < BONES; i++) {
        const struct bone *b = &bones[i];
        zoe_body_desc desc =
            body_at(make_rod(l->f, ZOE_SHAPE_CAPSULE, b->radius, b->length / 2 - b->radius),
                    b->joint.x, b->joint.y + b->way * b->length / 2, 0);
        desc.mass = b->mass;
        desc.motion = i == 0 ? hips : ZOE_MOTION_DYNAMIC;
        bodies[i] = put(l, desc);
        if (i > 0)
            joints[i - 1] = join(l, joint_at(ZOE_JOINT_BALL, bodies[b->parent], bodies[i],
                                             b->joint.x, b->joint.y, 0));
    }
}

/* Once with its hips held and its limbs out, and once dropped on the ground. */
static void a_powered_ragdoll_holds_its_pose_and_sleeps(void **state) {
    lab *l = *state;
    for (int dropped = 0; dropped < 2; dropped++) {
        start(l, on_earth());
        if (dropped)
            put_ground(l);
        zoe_joint_id joints[BONES - 1];
        zoe_drive pose[BONES - 1];
        put_ragdoll(l, dropped ? ZOE_MOTION_DYNAMIC : ZOE_MOTION_STATIC, joints);
        for (int i = 1; i < BONES; i++)
            pose[i - 1] = (zoe_drive){quat_from_turn(bones[i].pose), dropped ? 60 : 20, 1, 400};
        assert_ok(zoe_set_joint_drives(l->edits, joints, BONES - 1, pose));
        run_until_asleep(l);
        double worst = 0;
        for (int i = 0; i < BONES - 1; i++)
            worst = greater(worst, angle_between(reading(l, joints[i]).rotation, pose[i].rotation));
        print_message("the worst joint is %.2f degrees out\n", worst / DEGREE);
        assert_between(worst, 0, 2 * DEGREE);
    }
}

static void bad_drives_and_friction_are_refused_by_name(void **state) {
    lab *l = *state;
    zoe_joint_desc desc = driven(l, put_weight(l, l->ball, 1, 0, 0), v3_all(0), 1, 1);
    const zoe_drive drives[] = {desc.drive, {{0, 0, 0, 1}, 1, 1, -1}};
    assert_refused(zoe_set_joint_drives(l->edits, (zoe_joint_id[]){0, 1}, 2, drives),
                   "item 1: drive.max_torque");
    assert_refused(zoe_set_joint_drive(l->edits, 0, (zoe_drive){{0, 0, 0, 0}, 1, 1, 1}),
                   "drive.rotation");
    assert_refused(zoe_set_joint_drive(l->edits, 0, (zoe_drive){{0, 0, 0, 1}, NAN, 1, 1}),
                   "drive.hertz");
    assert_refused(zoe_set_joint_friction(l->edits, 0, -1), "friction");
    desc.type = ZOE_JOINT_HINGE;
    assert_joint_refused(l, desc, "drive is only");
    /* A program that knows only the first descriptor leaves the rest out, or as zeros. */
    zoe_joint_desc zeroed = desc;
    memset((char *)&zeroed + offsetof(zoe_joint_desc, friction), 0,
           sizeof desc - offsetof(zoe_joint_desc, friction));
    join(l, zeroed);
    desc.struct_size = offsetof(zoe_joint_desc, friction);
    assert_ok(zoe_set_joint_drive(l->edits, join(l, desc), desc.drive));
    commit(l);
    assert_int_equal(l->seen[ZOE_EVENT_EDIT_SKIPPED], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(friction_stops_a_slide_in_its_distance),
        LAB_TEST(friction_slows_a_spin_steadily_about_any_axis),
        LAB_TEST(friction_holds_an_arm_up_to_its_torque),
        LAB_TEST(a_motor_works_against_friction_or_stalls),
        LAB_TEST(a_drive_rings_at_its_frequency_and_sags_by_its_stiffness),
        LAB_TEST(a_drive_of_any_stiffness_arrives),
        LAB_TEST(a_drive_gives_no_more_than_its_torque),
        LAB_TEST(a_drive_stops_at_a_swing_limit),
        LAB_TEST(an_undamped_drive_on_a_thin_limb_gains_nothing),
        LAB_TEST(a_powered_ragdoll_holds_its_pose_and_sleeps),
        LAB_TEST(bad_drives_and_friction_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
