/* How joints come, change, sleep and go, and what they refuse. */
#include "rig.h"

typedef struct hanging {
    zoe_body_id post, weight;
    zoe_joint_id joint;
} hanging;

static hanging put_hanging(lab *l) {
    hanging h = {.post = put_post(l)};
    h.weight = put_weight(l, l->cube, 10, 0, -2);
    h.joint = join(l, hang(ZOE_JOINT_HINGE, h.post, h.weight, 0, 0));
    return h;
}

static void a_joint_breaks_above_its_threshold_and_not_below(void **state) {
    lab *l = *state;
    hanging h = put_hanging(l);
    run_until_asleep(l);
    assert_ok(zoe_set_joint_breaking(l->edits, h.joint, 99, ZOE_UNLIMITED));
    run_until_asleep(l);
    assert_true(zoe_world_has_joint(l->world, h.joint));
    assert_ok(zoe_set_joint_breaking(l->edits, h.joint, 97, INFINITY));
    run(l, 1);
    const zoe_event *broken = find_event(l, ZOE_EVENT_JOINT_BROKEN, h.joint, ZOE_NO_ID);
    assert_non_null(broken);
    assert_close(broken->impulse * broken->normal.y, 10 * G / 60, 1e-3);
    assert_int_equal(zoe_world_joint_count(l->world), 0);
    run(l, 60);
    assert_close(velocity_of(l, h.weight).y, -G, 1e-3);
    assert_int_equal(l->seen[ZOE_EVENT_JOINT_BROKEN], 1);
}

static void a_weld_breaks_by_torque(void **state) {
    lab *l = *state;
    zoe_joint_id welds[2];
    for (int i = 0; i < 2; i++) {
        zoe_joint_desc desc =
            hang(ZOE_JOINT_WELD, put_post(l), put_weight(l, l->cube, 10, 1 + 2 * i, 0), 0, 0);
        desc.break_torque = 200;
        welds[i] = join(l, desc);
    }
    run(l, 10);
    assert_true(zoe_world_has_joint(l->world, welds[0]));
    assert_false(zoe_world_has_joint(l->world, welds[1]));
}

static void a_joint_goes_with_either_body_awake_or_asleep(void **state) {
    lab *l = *state;
    for (int i = 0; i < 4; i++) {
        start(l, on_earth());
        hanging h = put_hanging(l);
        run(l, i < 2 ? 2 : 60);
        assert_int_equal(reading(l, h.joint).awake, i < 2);
        zoe_world *before = zoe_world_retain(l->world);
        assert_ok(zoe_despawn(l->edits, i % 2 ? h.post : h.weight));
        run(l, 30);
        assert_int_equal(zoe_world_joint_count(l->world), 0);
        assert_true(zoe_world_has_joint(before, h.joint));
        zoe_world_release(before);
        if (i % 2)
            assert_close(velocity_of(l, h.weight).y, -G / 2, 1e-3);
    }
}

static void a_joint_goes_with_a_body_that_leaves_the_range(void **state) {
    lab *l = *state;
    zoe_body_id a = put(l, moving(body_at(l->ball, ZOE_MAX_POSITION - 1, 0, 0), v3(100, 0, 0)));
    zoe_body_id b = put(l, moving(body_at(l->ball, ZOE_MAX_POSITION - 9, 0, 0), v3(100, 0, 0)));
    join(l, joint_at(ZOE_JOINT_BALL, a, b, ZOE_MAX_POSITION - 5, 0, 0));
    run(l, 2);
    assert_int_equal(zoe_world_body_count(l->world), 1);
    assert_int_equal(zoe_world_joint_count(l->world), 0);
}

static void joined_bodies_sleep_and_wake_together(void **state) {
    lab *l = *state;
    hanging h = put_hanging(l);
    zoe_body_id lower = put_weight(l, l->ball, 1, 0, -6);
    zoe_joint_id link = join(l, joint_at(ZOE_JOINT_BALL, lower, h.weight, 0, -4, 0));
    zoe_body_id other = put_weight(l, l->ball, 1, 9, -1);
    join(l, joint_at(ZOE_JOINT_BALL, h.post, other, 9, 0, 0));
    run_until_asleep(l);
    assert_ok(zoe_wake(l->edits, lower));
    run(l, 1);
    assert_true(is_awake(l, h.weight) && reading(l, link).awake && !is_awake(l, other));
    assert_close(reading(l, h.joint).force.y, 11 * G, 0.1);
    run_until_asleep(l);
    put(l, moving(body_at(l->ball, 2, -6, 0), v3(-9, 0, 0)));
    run(l, 10);
    assert_true(is_awake(l, h.weight) && gap_of(l, link) < 0.05F && !is_awake(l, other));
}

static void moving_a_static_body_moves_what_sleeps_on_its_joints(void **state) {
    lab *l = *state;
    hanging h = put_hanging(l);
    run_until_asleep(l);
    assert_ok(zoe_set_position(l->edits, h.post, (zoe_position){3, 50.5, -7}));
    run_until_asleep(l);
    assert_close(place_of(l, h.weight).y, -1.5, 1e-3);
    assert_ok(zoe_set_motion(l->edits, h.post, ZOE_MOTION_KINEMATIC));
    assert_ok(zoe_set_velocity(l->edits, h.post, v3(0, 0.005F, 0)));
    run(l, 240);
    assert_close(place_of(l, h.weight).y, -1.48, 1e-3);
}

static void a_joint_between_fixed_bodies_waits_until_one_is_freed(void **state) {
    lab *l = *state;
    hanging h = put_hanging(l);
    assert_ok(zoe_set_motion(l->edits, h.weight, ZOE_MOTION_STATIC));
    run(l, 2);
    assert_false(reading(l, h.joint).awake);
    assert_ok(zoe_set_joint_limits(l->edits, h.joint, -1, 1));
    assert_ok(zoe_set_motion(l->edits, h.weight, ZOE_MOTION_DYNAMIC));
    run(l, 20);
    assert_close(reading(l, h.joint).force.y, 10 * G, 0.01);
}

static void the_slowest_motor_keeps_its_bodies_awake(void **state) {
    lab *l = *state;
    hanging h = put_hanging(l);
    run_until_asleep(l);
    assert_ok(zoe_set_joint_motor(l->edits, h.joint, (zoe_motor){ZOE_MOTOR_SPEED, 0.002F, 0, 50}));
    run(l, 300);
    assert_close(reading(l, h.joint).position, 0.01, 1e-4);
}

static void joined_bodies_collide_only_if_asked(void **state) {
    lab *l = *state;
    zoe_body_id floor = put(l, fixed_at(l->cube, 0, 0, 0));
    zoe_body_id box = put_weight(l, l->cube, 1, 0, 1);
    zoe_joint_desc desc = joint_at(ZOE_JOINT_SLIDER, floor, box, 0, 0, 0);
    desc.axis = v3(0, -1, 0);
    desc.high = 3;
    desc.flags = ZOE_JOINT_COLLIDE;
    zoe_joint_id rail = join(l, desc);
    run_until_asleep(l);
    assert_close(place_of(l, box).y, 1, 0.002);
    assert_ok(zoe_set_joint_collide(l->edits, rail, false));
    run_until_asleep(l);
    assert_close(place_of(l, box).y, -2, 0.002);
    assert_int_equal(l->seen[ZOE_EVENT_CONTACT_END], 1);
}

static void a_description_that_is_read_back_makes_the_same_joint(void **state) {
    lab *l = *state;
    zoe_body_desc tilted = body_at(l->cube, 1, 2, 3);
    tilted.rotation = (quat){1, 2, 3, 4};
    zoe_joint_desc desc = joint_at(ZOE_JOINT_DISTANCE, put_post(l), put(l, tilted), 1, 5, 7);
    desc.anchor_b = (zoe_position){1, 2, 3};
    zoe_joint_id rod = join(l, desc);
    desc.type = ZOE_JOINT_HINGE;
    desc.axis = v3(-3, 0, 4);
    zoe_joint_id hinge = join(l, desc);
    commit(l);
    assert_close(reading(l, hinge).axis.x, -0.6, 1e-6);
    assert_close(reading(l, hinge).axis.z, 0.8, 1e-6);
    uint64_t hash = zoe_world_hash(l->world);
    assert_ok(zoe_world_joint_desc(l->world, rod, &desc));
    assert_close(desc.spring.rest, 5, 1e-5);
    assert_ok(zoe_remove_joint(l->edits, rod));
    commit(l);
    assert_int_not_equal(zoe_world_hash(l->world), hash);
    assert_int_equal(join(l, desc), rod);
    commit(l);
    assert_int_equal(zoe_world_hash(l->world), hash);
}

static void joints_are_listed_in_id_order(void **state) {
    lab *l = *state;
    hanging h = put_hanging(l);
    zoe_joint_desc desc = hang(ZOE_JOINT_BALL, h.post, put(l, body_at(l->ball, 5, 0, 0)), 0, 0);
    desc.id = 7;
    join(l, desc);
    commit(l);
    zoe_joint_id ids[2] = {0, 1};
    size_t count = 0;
    assert_ok(zoe_world_joints(l->world, ids, 1, &count));
    assert_true(count == 2 && ids[0] == 7 && ids[1] == 1);
    assert_ok(zoe_world_body_joints(l->world, h.post, ids, 2, &count));
    assert_true(count == 2 && ids[0] == 7 && ids[1] == h.joint);
    assert_ok(zoe_world_body_joints(l->world, h.weight, ids, 2, &count));
    assert_true(count == 1 && ids[0] == h.joint);
    assert_fails(zoe_world_body_joints(l->world, 99, ids, 2, &count), ZOE_ERROR_NOT_FOUND, "99");
    assert_fails(zoe_world_joint_desc(l->world, 98, &desc), ZOE_ERROR_NOT_FOUND, "joint 98");
}

#define assert_field_refused(type, assignment, words)                    \
    do {                                                                 \
        zoe_joint_desc desc = joint_at(ZOE_JOINT_##type, 1, 2, 0, 0, 0); \
        desc.assignment;                                                 \
        assert_refused(zoe_add_joint(l->edits, &desc, NULL), words);     \
    } while (0)

static void a_malformed_joint_is_refused_by_name(void **state) {
    lab *l = *state;
    assert_field_refused(BALL, b = 1, "itself");
    assert_field_refused(BALL, a = ZOE_NO_ID, "a must");
    assert_field_refused(BALL, type = 7, "type");
    assert_field_refused(BALL, flags = 4, "flags");
    assert_field_refused(BALL, anchor.y = NAN, "anchor");
    assert_field_refused(BALL, high = 4, "twist limits");
    assert_field_refused(BALL, swing_limit = -1, "swing_limit");
    assert_field_refused(HINGE, swing_limit = 1, "swing_limit");
    assert_field_refused(HINGE, axis.z = 0, "axis");
    assert_field_refused(HINGE, low = NAN, "low");
    assert_field_refused(SLIDER, motor.max_force = -1, "motor.max_force");
    assert_field_refused(WELD, spring.hertz = 1, "weld");
    assert_field_refused(DISTANCE, spring.rest = -1, "spring.rest");
    assert_field_refused(DISTANCE, break_force = -1, "break_force");
    assert_refused(zoe_set_joint_limits(l->edits, 1, 2, 1), "reversed");
    assert_refused(zoe_set_joint_motor(l->edits, 1, (zoe_motor){3, 0, 0, 0}), "motor.mode");
    assert_refused(zoe_set_joint_spring(l->edits, 1, (zoe_spring){1, NAN, 0}), "damping_ratio");
    assert_refused(zoe_add_joint(l->edits, NULL, NULL), "zoe_joint_desc");
    assert_int_equal(zoe_edits_count(l->edits) + zoe_edits_counter(l->edits), 0);
}

static void an_edit_that_cannot_be_made_is_skipped_by_name(void **state) {
    lab *l = *state;
    hanging h = put_hanging(l);
    commit(l);
    zoe_joint_desc desc = hang(ZOE_JOINT_BALL, h.post, 404, 0, 0);
    join(l, desc);
    assert_ok(zoe_remove_joint(l->edits, 5));
    assert_ok(zoe_set_joint_swing_limit(l->edits, h.joint, 1));
    desc.id = h.joint;
    join(l, desc);
    commit(l);
    assert_int_equal(find_event(l, ZOE_EVENT_EDIT_SKIPPED, 404, 0)->status, ZOE_ERROR_NOT_FOUND);
    assert_int_equal(find_event(l, ZOE_EVENT_EDIT_SKIPPED, 5, 1)->status, ZOE_ERROR_NOT_FOUND);
    assert_int_equal(find_event(l, ZOE_EVENT_EDIT_SKIPPED, h.joint, 2)->status, ZOE_ERROR_ARGUMENT);
    assert_int_equal(find_event(l, ZOE_EVENT_EDIT_SKIPPED, h.joint, 3)->status, ZOE_ERROR_EXISTS);
    zoe_settings strict = on_earth();
    strict.strict = 1;
    assert_ok(zoe_set_settings(l->edits, &strict));
    join(l, hang(ZOE_JOINT_BALL, 404, h.post, 0, 0));
    assert_fails(zoe_commit(l->f->engine, &l->world, l->edits), ZOE_ERROR_NOT_FOUND, "404");
}

/* Every kind of joint and of body in turn, in one island of `count` links. */
static zoe_body_id put_medley(lab *l, double z, uint32_t count) {
    const zoe_shape *shapes[] = {l->ball, l->ball, make_box(l->f, 0.4F, 0.1F, 0.2F)};
    zoe_body_id last = put(l, moving(kinematic_at(l->ball, -1.2, 1, z), v3(0, 0.3F, 0)));
    for (uint32_t i = 0; i < count; i++) {
        zoe_body_desc link = body_at(shapes[i % 3], 1.2 * i, 1, z);
        link.spin = v3(i % 21 == 12 ? 600 : 1, 0, 2);
        zoe_body_id id = put(l, link);
        zoe_joint_desc desc = joint_at(i % 7 < 5 ? i % 7 : 0, i % 2 ? id : last, i % 2 ? last : id,
                                       1.2 * i - 0.6, 1, z);
        desc.anchor_b.x += 0.1;
        if (desc.type != ZOE_JOINT_WELD && i % 4 < 2) {
            desc.high = 0.1F;
            desc.spring.hertz = i % 4 ? 0 : 3;
            desc.motor = (zoe_motor){i % 3, 1, 0.05F, 500};
        }
        join(l, desc);
        last = id;
    }
    return last;
}

static void every_width_and_thread_count_gives_one_hash(void **state) {
    lab *l = *state;
    put_ground(l);
    for (int i = 0; i < 8; i++)
        put_medley(l, 2 * i, i == 3 ? 1200 : 40);
    commit(l);
    uint64_t expected = 0;
    for (uint32_t simd = ZOE_SIMD_SCALAR; simd <= ZOE_SIMD_AVX512; simd++) {
        zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
        desc.simd = zoe_simd_supported(simd) ? simd : ZOE_SIMD_AUTO;
        desc.threads = simd;
        zoe_engine *engine = NULL;
        assert_ok(zoe_engine_create(&desc, &engine));
        zoe_world *world = zoe_world_retain(l->world);
        for (int tick = 0; tick < 25; tick++)
            assert_ok(zoe_advance(engine, &world, NULL));
        expected = expected ? expected : zoe_world_hash(world);
        assert_int_equal(zoe_world_hash(world), expected);
        assert_int_equal(zoe_world_joint_count(world), 7 * 40 + 1200);
        zoe_world_release(world);
        zoe_engine_destroy(engine);
    }
}

static void other_islands_change_no_bit(void **state) {
    lab *l = *state;
    uint64_t bits[2];
    for (int crowded = 0; crowded < 2; crowded++) {
        start(l, on_earth());
        put_ground(l);
        if (crowded)
            put_medley(l, 9, 21);
        assert_ok(zoe_edits_set_counter(l->edits, 1000));
        zoe_body_id last = put_medley(l, 0, 9);
        run(l, 60);
        bits[crowded] = bits_of(l, last);
    }
    assert_int_equal(bits[0], bits[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_joint_breaks_above_its_threshold_and_not_below),
        LAB_TEST(a_weld_breaks_by_torque),
        LAB_TEST(a_joint_goes_with_either_body_awake_or_asleep),
        LAB_TEST(a_joint_goes_with_a_body_that_leaves_the_range),
        LAB_TEST(joined_bodies_sleep_and_wake_together),
        LAB_TEST(moving_a_static_body_moves_what_sleeps_on_its_joints),
        LAB_TEST(a_joint_between_fixed_bodies_waits_until_one_is_freed),
        LAB_TEST(the_slowest_motor_keeps_its_bodies_awake),
        LAB_TEST(joined_bodies_collide_only_if_asked),
        LAB_TEST(a_description_that_is_read_back_makes_the_same_joint),
        LAB_TEST(joints_are_listed_in_id_order),
        LAB_TEST(a_malformed_joint_is_refused_by_name),
        LAB_TEST(an_edit_that_cannot_be_made_is_skipped_by_name),
        LAB_TEST(every_width_and_thread_count_gives_one_hash),
        LAB_TEST(other_islands_change_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
