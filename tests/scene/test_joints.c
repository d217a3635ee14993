/* Every key of a joint reaches the world, and a bad joint is refused with its place. */
#include "fixture.h"

#define JOINTS(list)                                                                            \
    SCENE("'joints': [" list "], 'bodies': [{" BALL ", 'name': 'hub'}, {" BALL ", 'position': " \
          "[3, 4, 0]}]")
#define JOINT(type, keys) "{'type': '" type "', 'a': 'hub', 'b': 1, " keys "}"
#define AXLE "'anchor': [1, 2, 3], 'axis': [0, 5, 0]"

static zoe_joint_desc load_joint(fixture *f, const char *text, zoe_joint_id id) {
    load_text(f, text);
    zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
    assert_int_equal(zoe_world_joint_desc(f->world, id, &desc), ZOE_OK);
    assert_true(desc.a == 0 && desc.b == 1);
    return desc;
}

static void every_key_is_read(void **state) {
    zoe_joint_desc j = load_joint(
        *state, JOINTS(JOINT("ball", AXLE ", 'swing_limit': 1, 'twist_limits': [-2, 3]")), 0);
    assert_true(j.type == ZOE_JOINT_BALL && j.swing_limit == 1 && j.low == -2 && j.high == 3);
    assert_true(j.frame_a.position.z == 3 && j.frame_b.position.x == -2);
    j = load_joint(*state, JOINTS(JOINT("hinge", AXLE ", 'motor': {'speed': -4, 'max_torque': 5}")),
                   0);
    assert_true(j.motor.mode == ZOE_MOTOR_SPEED && j.motor.speed == -4 && j.motor.max_force == 5);
    j = load_joint(*state,
                   JOINTS(JOINT("weld", "'anchor': [0, 0, 0]") "," JOINT(
                       "slider", AXLE ", 'motor': {'position': 2, 'max_force': 6}, "
                                      "'collide': true, 'break_force': 7, 'break_torque': 8")),
                   1);
    assert_true(j.type == ZOE_JOINT_SLIDER && j.motor.mode == ZOE_MOTOR_POSITION);
    assert_true(j.motor.position == 2 && j.break_force == 7 && j.break_torque == 8);
    assert_true(j.flags & ZOE_JOINT_COLLIDE);
    j = load_joint(*state,
                   JOINTS(JOINT("distance", "'anchor_a': [0, 0, 0], 'anchor_b': [3, 4, 0], "
                                            "'spring': {'hertz': 2, 'damping_ratio': 0.5}")),
                   0);
    assert_true(j.spring.hertz == 2 && j.spring.damping_ratio == 0.5F && j.spring.rest == 5);
}

static void bad_joints_are_refused_by_place_and_name(void **state) {
    assert_refused(*state, JOINTS("{'type': 'hinge', 'a': 0, 'b': 2, " AXLE "}"), "joints[0].b");
    assert_refused(*state, JOINTS("{'type': 'hinge', 'a': 'hug', 'b': 1, " AXLE "}"), "hug");
    assert_refused(*state, JOINTS("{'type': 'hinge', 'a': 1, 'b': 1, " AXLE "}"), "itself");
    assert_refused(*state, JOINTS(JOINT("hinge", "'anchor': [0, 0, 0], 'axis': [0, 0, 0]")),
                   "joints[0].axis");
    assert_refused(*state, JOINTS(JOINT("slider", AXLE ", 'limits': [1, -1]")), "reversed");
    assert_refused(*state, JOINTS(JOINT("ball", "'anchor': [0, 0, 0], 'swing_limit': 1")), "axis");
    assert_refused(*state, JOINTS(JOINT("hinge", AXLE ", 'motor': {'max_torque': 1}")), "speed");
    assert_refused(*state, JOINTS(JOINT("glue", AXLE)), "joints[0].type");
}

static void the_keys_of_machines_are_read(void **state) {
    zoe_joint_desc j = load_joint(
        *state,
        JOINTS(JOINT("six_axis",
                     "'anchor': [1, 2, 3], 'rotation': [0, 1, 0, 0], 'x': 'free', 'y': 'locked', "
                     "'z': {'limits': [-1, 2], 'motor': {'speed': 3, 'max_force': 4}}, "
                     "'spin_y': {'spring': {'hertz': 5, 'rest': 0.5}}, 'friction': 6, "
                     "'spin_z': {'motor': {'position': 1, 'max_torque': 7}}")),
        0);
    assert_true(j.type == ZOE_JOINT_SIX_AXIS && j.frame_a.rotation.y == 1 && j.friction == 6);
    assert_true(j.axes[0].high == ZOE_UNLIMITED && j.axes[1].high == 0 && j.axes[3].low == 0);
    assert_true(j.axes[2].low == -1 && j.axes[2].high == 2 && j.axes[2].motor.max_force == 4);
    assert_true(j.axes[4].low == -ZOE_UNLIMITED && j.axes[4].spring.rest == 0.5F);
    assert_true(j.axes[5].motor.mode == ZOE_MOTOR_POSITION && j.axes[5].motor.max_force == 7);
    j = load_joint(
        *state, JOINTS(JOINT("gear", "'axis_a': [2, 0, 0], 'axis_b': [0, 0, 1], 'ratio': -3")), 0);
    assert_true(j.type == ZOE_JOINT_GEAR && j.ratio == -3 && j.frame_a.rotation.w == 1);
    assert_close(j.frame_b.rotation.y, -sqrt(0.5), 1e-6);
    j = load_joint(*state, JOINTS(JOINT("hinge", AXLE ", 'friction': 2")), 0);
    assert_true(j.friction == 2);
}

/* A quarter turn about z puts a's own y along the world's -x. */
static void a_drive_turns_about_the_axes_of_the_world(void **state) {
    const zoe_joint_desc j = load_joint(
        *state,
        SCENE("'bodies': [{" BALL ", 'rotation': [0, 0, 1, 1]}, {" BALL "}], "
              "'joints': [{'type': 'ball', 'a': 0, 'b': 1, 'anchor': [0, 0, 0], 'friction': 1, "
              "'drive': {'rotation': [0.6, 0, 0, 0.8], 'hertz': 2, 'damping_ratio': 3, "
              "'max_torque': 4}}]"),
        0);
    assert_true(j.drive.hertz == 2 && j.drive.damping_ratio == 3 && j.drive.max_torque == 4);
    assert_close(j.drive.rotation.y, -0.6, 1e-6);
    assert_close(j.drive.rotation.w, 0.8, 1e-6);
}

#define SIX_AXIS(keys) JOINTS(JOINT("six_axis", "'anchor': [0, 0, 0], " keys))

static void bad_machines_are_refused_by_place_and_name(void **state) {
    assert_refused(*state, SIX_AXIS("'x': 'fre'"), "joints[0].x");
    assert_refused(*state, SIX_AXIS("'y': 1"), "joints[0].y");
    assert_refused(*state, SIX_AXIS("'spin_z': {'limits': [1, 0]}"), "joints[0].spin_z");
    assert_refused(*state, SIX_AXIS("'z': {'motor': {'speed': 1, 'max_torque': 1}}"), "max_torque");
    assert_refused(*state, SIX_AXIS("'rotation': [0, 0, 0, 0]"), "joints[0].rotation");
    assert_refused(*state, SIX_AXIS("'friction': -1"), "joints[0].friction");
    assert_refused(*state, JOINTS(JOINT("weld", "'anchor': [0, 0, 0], 'friction': 1")), "friction");
    assert_refused(*state, JOINTS(JOINT("ball", AXLE ", 'drive': {'hertz': -1}")),
                   "joints[0].drive");
    assert_refused(*state,
                   JOINTS(JOINT("gear", "'axis_a': [0, 0, 0], 'axis_b': [0, 0, 1], 'ratio': 1")),
                   "joints[0].axis_a");
    assert_refused(*state,
                   JOINTS(JOINT("gear", "'axis_a': [1, 0, 0], 'axis_b': [0, 0, 0], 'ratio': 1")),
                   "joints[0].axis_b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(every_key_is_read),
        SCENE_TEST(bad_joints_are_refused_by_place_and_name),
        SCENE_TEST(the_keys_of_machines_are_read),
        SCENE_TEST(a_drive_turns_about_the_axes_of_the_world),
        SCENE_TEST(bad_machines_are_refused_by_place_and_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
