/* Valid input that asks for more than a float can hold does no harm beyond its own motion. */
#include "../joints/rig.h"

static void assert_loads(const lab *l) {
    zoe_world *copy = reloaded_world(l->f, l->world);
    zoe_world_release(copy);
}

/* From 10^10 to 10^24 N m, finely: what is harmful can be a narrow band. */
static void a_body_whirled_by_any_torque_keeps_a_rotation(void **state) {
    enum {
        COPIES = 700
    };
    lab *l = *state;
    const zoe_shape_part wheel = part_at(make_rod(l->f, ZOE_SHAPE_CYLINDER, 0.5F, 0.1F), v3_all(0));
    const zoe_shape *shapes[] = {l->cube, make_compound(l->f, &wheel, 1)};
    for (uint32_t trial = 0; trial < 6; trial++) {
        zoe_settings settings = on_earth();
        settings.limit_radius = 1.5F;
        start(l, settings);
        zoe_body_id post = put_post(l);
        for (int i = 0; i < COPIES; i++) {
            zoe_body_desc desc = body_at(shapes[trial % 2], 1, 0, 0);
            desc.mass = 1;
            desc.id = (zoe_body_id)i;
            desc.mask = 0;
            desc.torque = v3_scale(v3(1, 0, 0.5F), powf(10, 10 + 14.0F * (float)i / COPIES));
            zoe_body_id id = put(l, desc);
            if (trial >= 2)
                join(l, joint_at(trial < 4 ? ZOE_JOINT_BALL : ZOE_JOINT_HINGE, post, id, 1, 0, 0));
        }
        for (int tick = 0; tick < 4; tick++) {
            run(l, 1);
            assert_loads(l);
        }
        assert_int_equal(zoe_world_body_count(l->world), COPIES + 1);
        for (zoe_body_id id = 0; id < COPIES; id++) {
            const quat rotation = state_of(l, id).rotation;
            assert_close(quat_dot(rotation, rotation), 1, 1e-5);
        }
    }
}

static void the_greatest_force_drives_a_body_at_the_speed_limit(void **state) {
    lab *l = *state;
    for (int decade = -12; decade < 12; decade++) {
        start(l, in_space());
        zoe_body_desc desc = body_at(l->ball, 0, 0, 0);
        desc.mass = 2 * powf(10, (float)decade);
        desc.force = v3(6e23F, 8e23F, 0);
        zoe_body_id id = put(l, desc);
        run(l, 3);
        assert_same_vector(velocity_of(l, id), v3_scale(v3(0.6F, 0.8F, 0), ZOE_MAX_SPEED), 10);
        assert_between(v3_length(place_of(l, id)), 0.04 * ZOE_MAX_SPEED, 0.1 * ZOE_MAX_SPEED);
    }
}

static void a_joint_breaks_by_its_true_force_however_great(void **state) {
    lab *l = *state;
    const float mass = 1e19F;
    zoe_body_id post = put_post(l);
    zoe_joint_id joints[2];
    for (int i = 0; i < 2; i++) {
        zoe_body_id weight = put_weight(l, l->ball, mass, 5 * i, -1);
        zoe_joint_desc desc = joint_at(ZOE_JOINT_BALL, post, weight, 5 * i, 0, 0);
        desc.break_force = i ? 1e21F : 1e6F;
        joints[i] = join(l, desc);
    }
    run(l, 1);
    const zoe_event *event = find_event(l, ZOE_EVENT_JOINT_BROKEN, joints[0], ZOE_NO_ID);
    assert_non_null(event);
    assert_close(event->impulse / (mass * G / 60), 1, 0.3);
    assert_same_vector(event->normal, v3(0, 1, 0), 1e-5);
    assert_loads(l);
    run(l, 30);
    assert_close(reading(l, joints[1]).force.y / (mass * G), 1, 0.05);
}

/* The crate is in the bar's island, and may be struck. The far one shares only the ground. */
static void a_blow_up_takes_no_body_with_it_and_reaches_no_other_island(void **state) {
    lab *l = *state;
    const zoe_shape *bar = make_box(l->f, 0.3F, 0.05F, 0.1F);
    uint64_t undisturbed = 0;
    for (int decade = 11; decade < 24; decade++) {
        start(l, on_earth());
        zoe_body_id ground = put_ground(l);
        zoe_body_desc desc = body_at(l->cube, 0, 0.7, 1e8);
        desc.spin = v3(1, 2, 3);
        zoe_body_id far = put(l, desc);
        put(l, body_at(l->cube, 1.9, 0.5, 0));
        desc = body_at(bar, 1, 0.5, 0);
        desc.mass = 1;
        desc.spin = v3(0, 1000, 1000);
        desc.torque = v3_scale(v3(1, 1, 0), powf(10, (float)decade));
        if (decade > 11)
            join(l, joint_at(ZOE_JOINT_BALL, ground, put(l, desc), 0, 0.5, 0));
        for (int tick = 0; tick < 30; tick++) {
            run(l, 1);
            assert_loads(l);
        }
        assert_int_equal(l->seen[ZOE_EVENT_OUT_OF_RANGE], 0);
        undisturbed = decade == 11 ? bits_of(l, far) : undisturbed;
        assert_int_equal(bits_of(l, far), undisturbed);
    }
}

static void a_body_that_has_blown_up_hangs_still_once_it_is_put_back(void **state) {
    lab *l = *state;
    for (int decade = 12; decade < 24; decade++) {
        start(l, on_earth());
        zoe_body_id post = put_post(l);
        zoe_body_id bob = put_weight(l, l->cube, 1, 0, -1);
        join(l, joint_at(ZOE_JOINT_HINGE, post, bob, 0, 0, 0));
        run(l, 10);
        const zoe_body_state hanging = state_of(l, bob);
        assert_ok(zoe_add_torque(l->edits, bob, v3_all(powf(10, (float)decade))));
        run(l, 1);
        assert_ok(zoe_correct(l->edits, bob, &hanging));
        run(l, 2);
        assert_between(speed_of(l, bob), 0, 0.2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_body_whirled_by_any_torque_keeps_a_rotation),
        LAB_TEST(the_greatest_force_drives_a_body_at_the_speed_limit),
        LAB_TEST(a_joint_breaks_by_its_true_force_however_great),
        LAB_TEST(a_blow_up_takes_no_body_with_it_and_reaches_no_other_island),
        LAB_TEST(a_body_that_has_blown_up_hangs_still_once_it_is_put_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
