/* Constraints that cannot all be met, or that say one thing twice, stay bounded. */
#include "props.h"

enum {
    NO_TIPPING = ZOE_LOCK_SPIN_X | ZOE_LOCK_SPIN_Z,
    NO_TURNING = NO_TIPPING | ZOE_LOCK_SPIN_Y
};

/* A gap closes at 3 m/s, and what is pushed at a speed can come away at twice that. */
static const double MENDING_SPEED = 6;

/* A cube that may not move along y hangs from a hinge, which therefore cannot turn. */
static void a_lock_against_a_hinge_adds_no_speed(lab *l) {
    begin(l, on_earth(), "hanging cube");
    zoe_body_id hook = put_hook(l);
    zoe_body_desc cube = locked(box_at(l, v3_all(0.25F), v3(0, -1, 0)), ZOE_LOCK_Y);
    zoe_body_id id = put(l, moving(cube, v3(1, 0, 0)));
    join(l, joint_on(ZOE_JOINT_HINGE, hook, id, v3_all(0)));
    expect_at_most("top speed", peaks_over(l, 600, id, 1).speed, 1.01);
}

/* From a hook at the origin to a body at `at`, on an axis that is none of the world's. */
static zoe_joint_desc askew(zoe_joint_type type, zoe_body_id hook, zoe_body_id id, vec3 at) {
    if (type == ZOE_JOINT_DISTANCE)
        return rod_between(hook, id, v3_all(0), v3_add(at, v3(0.1F, 0.2F, 0)));
    zoe_joint_desc desc = about(joint_on(type, hook, id, v3_all(0)), v3(0.3F, 0.2F, 1));
    return type == ZOE_JOINT_SLIDER ? limited(desc, -0.3F, 0.3F) : desc;
}

static void no_lock_gains_energy_from_any_joint(lab *l) {
    static const uint32_t locks[] = {ZOE_LOCK_X, ZOE_LOCK_Y, ZOE_LOCK_Z, ZOE_LOCK_X | ZOE_LOCK_Y,
                                     NO_TIPPING, NO_TURNING};
    vec3 at = v3(0.6F, -0.7F, 0.3F);
    for (zoe_joint_type type = 0; type < COUNT_OF(JOINT_NAMES); type++)
        for (size_t i = 0; i < COUNT_OF(locks); i++) {
            begin(l, on_earth(), "%s, locks %u", JOINT_NAMES[type], locks[i]);
            zoe_body_desc box = locked(box_at(l, v3(0.1F, 0.2F, 0.15F), at), locks[i]);
            zoe_body_id id = put(l, moving(damped(box), v3(0.6F, 0.5F, -0.6F)));
            join(l, askew(type, put_hook(l), id, at));
            commit(l);
            double before = peaks_now(l, id, 1).energy;
            peaks most = peaks_over(l, 300, id, 1);
            expect_at_most("energy gained, m", most.energy - before, 0.01);
            expect_at_most("gap, m", most.gap, 0.01);
            expect_rest(l, 15);
        }
}

/* The hook is lifted 1.5 m, out of the reach of a body that may not rise. */
static void a_lock_outlasts_a_joint_that_it_keeps_open(lab *l) {
    vec3 at = v3(0.1F, -0.3F, 0.05F);
    for (zoe_joint_type type = 0; type < COUNT_OF(JOINT_NAMES); type++) {
        begin(l, on_earth(), "%s", JOINT_NAMES[type]);
        zoe_body_id hook = put_hook(l);
        zoe_body_id id = put(l, damped(locked(box_at(l, v3_all(0.25F), at), ZOE_LOCK_Y)));
        join(l, askew(type, hook, id, at));
        commit(l);
        assert_ok(zoe_set_position(l->edits, hook, (dvec3){0, 1.5, 0}));
        expect_at_most("energy of motion, m", peaks_over(l, 600, id, 1).energy - at.y,
                       MENDING_SPEED * MENDING_SPEED / (2 * G));
        expect_between("height, m", place_of(l, id).y, at.y - 1e-4, at.y + 1e-4);
    }
}

/* A top-down game locks y. An overlap with the floor that nothing can mend presses on nothing. */
static void a_locked_axis_bears_no_friction(lab *l) {
    static const float depths[] = {0.001F, 0.05F, 0.4F};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        begin(l, on_earth(), "%g m deep", depths[i]);
        put_floor(l);
        zoe_body_desc box = box_at(l, v3_all(1), v3(0, 1 - depths[i], 0));
        zoe_body_id id = put(l, moving(locked(box, ZOE_LOCK_Y | NO_TIPPING), v3(5, 0, 0)));
        play(l, 60);
        expect_between("speed", velocity_of(l, id).x, 4.99, 5.001);
    }
}

/* Two boxes overlap by 10 cm along y, and the lower one the floor. Nothing winds up meanwhile. */
static void an_overlap_along_a_locked_axis_is_still_until_it_is_freed(lab *l) {
    for (int sleeps = 0; sleeps <= 1; sleeps++) {
        zoe_settings settings = on_earth();
        settings.sleep = (uint32_t)sleeps;
        begin(l, settings, "%s sleep", sleeps ? "with" : "without");
        put_floor(l);
        zoe_body_id low = put(l, locked(body_at(l->cube, 0, 0.4, 0), ZOE_LOCK_Y | NO_TIPPING));
        put(l, locked(body_at(l->cube, 0.2, 1.3, 0.1), ZOE_LOCK_Y | NO_TIPPING));
        expect_at_most("top speed", peaks_over(l, 300, low, 2).speed, 0.001);
        expect_at_most("awake", zoe_world_awake_count(l->world), sleeps ? 0 : 2);
        assert_ok(zoe_set_locks(l->edits, low, 0));
        assert_ok(zoe_set_locks(l->edits, low + 1, 0));
        /* Each of the two overlaps is undone at up to 3 m/s. */
        expect_at_most("top speed once free", peaks_over(l, 120, low, 2).speed, 6);
    }
}

/* A door of 25 kg, 1 m wide, swings at 2 rad/s. Its upper hinge may be askew, or be screwed to the
 * frame a little away from where it is on the door. */
static void a_door_on_two_hinges_swings_and_sleeps(lab *l) {
    static const struct {
        float tilt, offset;
    } errors[] = {{0, 0}, {0.02F, 0}, {0, 0.005F}, {0.01F, 0.002F}};
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        begin(l, on_earth(), "%g rad and %g m off", errors[i].tilt, errors[i].offset);
        zoe_body_id frame = put_hook(l);
        zoe_body_desc desc = weighing(box_at(l, v3(0.5F, 1, 0.02F), v3(0.5F, 0, 0)), 25);
        desc.spin = v3(0, 2, 0);
        zoe_body_id door = put(l, moving(damped(desc), v3(0, 0, -1)));
        join(l, about(joint_on(ZOE_JOINT_HINGE, frame, door, v3(0, -0.8F, 0)), v3(0, 1, 0)));
        zoe_joint_desc upper = joint_on(ZOE_JOINT_HINGE, frame, door, v3_all(0));
        quat upright = turn_about(v3(0, 0, 1), PI_F / 2 + errors[i].tilt);
        upper.flags = ZOE_JOINT_LOCAL;
        upper.frame_a = (zoe_pose){{errors[i].offset, 0.8 + errors[i].offset, 0}, upright};
        upper.frame_b = (zoe_pose){{-0.5, 0.8, 0}, upright};
        join(l, upper);
        commit(l);
        double before = peaks_now(l, door, 1).energy;
        peaks most = peaks_over(l, 300, door, 1);
        expect_at_most("energy gained, m", most.energy - before, 0.01);
        expect_at_most("gap, m", most.gap, 0.02);
        /* With drag k it turns through 2 (1 - exp(-5 k)) / k rad. */
        if (i == 0)
            expect_between("turned, rad", atan2f(-place_of(l, door).z, place_of(l, door).x), 1.95,
                           2.02);
        expect_rest(l, 15);
    }
}

/* Two level arms 1 m long and a bar between their tips, let go. Four hinges are three rows too
 * many, and if one is askew they bind. */
static zoe_body_id put_four_bar(lab *l, float tilt, bool with_drag) {
    zoe_body_id hook = put_hook(l);
    const vec3 pins[] = {{0, 0, 0}, {1, 0, 0}, {1.6F, 0.5F, 0}, {0.6F, 0.5F, 0}};
    for (int i = 0; i < 3; i++) {
        vec3 span = v3_sub(pins[i + 1], pins[i]);
        zoe_body_desc bar =
            box_at(l, v3(v3_length(span) / 2, 0.03F, 0.03F), v3_step(pins[i], span, 0.5F));
        bar.rotation = turn_about(v3(0, 0, 1), atan2f(span.y, span.x));
        put(l, apart(with_drag ? damped(bar) : bar));
    }
    for (uint32_t i = 0; i < 4; i++)
        join(l, about(joint_on(ZOE_JOINT_HINGE, hook + i, hook + (i + 1) % 4, pins[i]),
                      v3(i == 2 ? tilt : 0, 0, 1)));
    commit(l);
    return hook + 1;
}

static void a_four_bar_of_hinges_gains_nothing_and_sleeps(lab *l) {
    static const float tilts[] = {0, 0.002F, 0.03F};
    for (int i = 0; i < 6; i++) {
        bool with_drag = i % 2;
        begin(l, on_earth(), "%g rad askew, %s drag", tilts[i / 2], with_drag ? "with" : "no");
        zoe_body_id first = put_four_bar(l, tilts[i / 2], with_drag);
        double before = peaks_now(l, first, 3).energy;
        peaks most = peaks_over(l, 600, first, 3);
        expect_at_most("energy gained, m", most.energy - before, 0.01);
        expect_at_most("gap, m", most.gap, 0.02);
        if (with_drag)
            expect_rest(l, 20);
    }
}

/* A 5 cm hub of 0.5 kg hangs from a weld, with three balls on it. */
static void a_small_hub_bears_four_joints(lab *l) {
    static const struct {
        zoe_joint_type type;
        float radius, mass;
        vec3 at, anchor;
    } loads[] = {{ZOE_JOINT_WELD, 0.025F, 9, {-0.19F, -0.06F, 0.24F}, {-0.04F, -0.11F, 0.05F}},
                 {ZOE_JOINT_BALL, 0.05F, 2, {0, -0.19F, -0.23F}, {0, -0.14F, -0.06F}},
                 {ZOE_JOINT_BALL, 0.2F, 29, {0.37F, 0.15F, 0.08F}, {0.06F, -0.08F, 0.01F}}};
    begin(l, on_earth(), "hub");
    zoe_body_id hook = put_hook(l);
    zoe_body_id hub = put(l, weighing(ball_at(l, 0.025F, v3(0, -0.125F, 0)), 0.5F));
    for (size_t i = 0; i < COUNT_OF(loads); i++)
        put(l, weighing(ball_at(l, loads[i].radius, loads[i].at), loads[i].mass));
    join(l, joint_on(ZOE_JOINT_WELD, hook, hub, v3_all(0)));
    for (size_t i = 0; i < COUNT_OF(loads); i++)
        join(l, joint_on(loads[i].type, hub, hub + 1 + i, loads[i].anchor));
    expect_at_most("widest gap, m", peaks_over(l, 120, hub, 4).gap, 0.01);
}

/* A paddle sweeps a ball and a box against a wall, with too little room for them under its tip.
 * They come out at up to 13 m/s; stiff contacts would give them hundreds. */
static void what_kinematic_bodies_crush_is_not_shot_out(lab *l) {
    for (int i = 0; i < 24; i++) {
        begin(l, on_earth(), "try %d", i);
        put_floor(l);
        put_wall(l, v3(0.5F, 1, 5), v3(2.2F, 1, 0));
        zoe_body_desc paddle = box_at(l, v3(0.8F, 0.3F, 0.1F), v3(0, 0.32F, 0));
        paddle.motion = ZOE_MOTION_KINEMATIC;
        put(l, spinning(turned(paddle, turn_about(v3(0, 1, 0), -1.2F)), v3(0, 2, 0)));
        zoe_body_id first = put(l, ball_at(l, 0.3F, v3(0.89F, 0.3F, between(l->f, 0.2F, 0.6F))));
        put(l, box_at(l, v3_all(0.25F), v3(1.45F, 0.25F, between(l->f, 0.1F, 0.4F))));
        expect_between("top speed, m/s", peaks_over(l, 90, first, 2).speed, 0.5, 20);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(a_lock_against_a_hinge_adds_no_speed),
        TRIAL(no_lock_gains_energy_from_any_joint),
        TRIAL(a_lock_outlasts_a_joint_that_it_keeps_open),
        TRIAL(a_locked_axis_bears_no_friction),
        TRIAL(an_overlap_along_a_locked_axis_is_still_until_it_is_freed),
        TRIAL(a_door_on_two_hinges_swings_and_sleeps),
        TRIAL(a_four_bar_of_hinges_gains_nothing_and_sleeps),
        TRIAL(what_kinematic_bodies_crush_is_not_shot_out),
        TRIAL(a_small_hub_bears_four_joints),
    };
    return RUN_TRIALS(tests);
}
