/* The calls that read, list or edit many joints, against those for one. */
#include "../store/playground.h"
#include "rig.h"

enum {
    ARMS = 70,
    MOST = 256
};

typedef struct arms {
    zoe_body_id weights[ARMS];
    zoe_joint_id joints[ARMS];
} arms;

/* Weights of 10 kg, each 2 m under its own pivot, on every type of joint but the weld. */
static arms put_arms(lab *l) {
    static const zoe_joint_type types[] = {ZOE_JOINT_HINGE, ZOE_JOINT_BALL, ZOE_JOINT_SLIDER,
                                           ZOE_JOINT_DISTANCE};
    arms made;
    zoe_body_id post = put_post(l);
    for (int i = 0; i < ARMS; i++) {
        made.weights[i] = put_weight(l, l->cube, 10, 9 * i, -2);
        zoe_joint_desc desc = joint_at(types[i % 4], post, made.weights[i], 9 * i, 0, 0);
        desc.anchor_b.y = -2;
        made.joints[i] = join(l, desc);
    }
    return made;
}

static void states_are_those_of_single_reads_in_any_order(void **state) {
    lab *l = *state;
    arms all = put_arms(l);
    run_until_asleep(l);
    for (int i = 0; i < ARMS; i += 3)
        assert_ok(zoe_add_impulse(l->edits, all.weights[i], v3(9, 0, 5)));
    run(l, 10);
    for (int stride = 1; stride < 12; stride += 5) {
        zoe_joint_id ids[ARMS];
        zoe_joint_state states[ARMS];
        for (int i = 0; i < ARMS; i++)
            ids[i] = all.joints[i * stride % ARMS];
        assert_ok(zoe_world_joint_states(l->world, ids, ARMS, states));
        for (int i = 0; i < ARMS; i++) {
            const zoe_joint_info one = reading(l, ids[i]);
            const zoe_joint_state expected = {one.position, one.speed, states[i].axial_force,
                                              one.force, one.torque};
            assert_int_equal(one.awake, i * stride % ARMS % 3 == 0);
            assert_memory_equal(&states[i], &expected, sizeof expected);
        }
    }
}

static void the_axial_force_is_what_holds_the_position(void **state) {
    lab *l = *state;
    zoe_body_id post = put_post(l);
    zoe_joint_desc brake = hang(ZOE_JOINT_HINGE, post, put_weight(l, l->cube, 10, 2, 0), 0, 0);
    brake.motor = (zoe_motor){ZOE_MOTOR_POSITION, 0, 0, 1000};
    const zoe_joint_id ids[] = {
        join(l, brake),
        join(l, hang(ZOE_JOINT_DISTANCE, post, put_weight(l, l->cube, 5, 0, -3), 0, -3)),
        join(l, hang(ZOE_JOINT_WELD, post, put_weight(l, l->cube, 5, -3, 0), 0, 0))};
    run_until_asleep(l);
    zoe_joint_state states[3];
    assert_ok(zoe_world_joint_states(l->world, ids, 3, states));
    assert_close(states[0].axial_force, 10 * G * 2, 0.5);
    assert_close(states[1].axial_force, -5 * G, 0.1);
    assert_close(states[2].axial_force, 0, 0);
}

static void bulk_edits_give_the_bits_of_single_ones(void **state) {
    lab *l = *state;
    arms all = put_arms(l);
    run_until_asleep(l);
    zoe_motor motors[ARMS];
    float forces[ARMS];
    vec3 torques[ARMS];
    for (int i = 0; i < ARMS; i++) {
        motors[i] = (zoe_motor){(uint32_t)i % 3, 1, between(l->f, 0, 1), 50};
        forces[i] = between(l->f, -90, 90);
        torques[i] = in_cube(l->f, 9);
        assert_ok(zoe_set_joint_motor(l->edits, all.joints[i], motors[i]));
        assert_ok(zoe_add_joint_force(l->edits, all.joints[i], forces[i]));
        assert_ok(zoe_set_torque(l->edits, all.weights[i], torques[i]));
    }
    zoe_world *single = NULL;
    assert_ok(zoe_tick(l->f->engine, l->world, l->edits, &single));
    zoe_edits_clear(l->edits);
    assert_ok(zoe_set_joint_motors(l->edits, all.joints, ARMS, motors));
    assert_ok(zoe_add_joint_forces(l->edits, all.joints, ARMS, forces));
    assert_ok(zoe_set_torques(l->edits, all.weights, ARMS, torques));
    assert_int_equal(zoe_edits_count(l->edits), 3 * ARMS);
    run(l, 1);
    assert_int_equal(zoe_world_awake_count(l->world), ARMS);
    must_match(l->world, single);
    zoe_world_release(single);
}

static void a_bad_item_is_named_and_nothing_is_written(void **state) {
    lab *l = *state;
    start(l, in_space());
    arms all = put_arms(l);
    const size_t before = zoe_edits_count(l->edits);
    const zoe_motor motors[] = {{ZOE_MOTOR_SPEED, 1, 0, 9}, {ZOE_MOTOR_SPEED, NAN, 0, 9}};
    const float forces[] = {1, 2, INFINITY};
    const vec3 torques[] = {{1, 2, 3}, {1, NAN, 3}};
    assert_refused(zoe_set_joint_motors(l->edits, all.joints, 2, motors), "item 1: motor.speed");
    assert_refused(zoe_add_joint_forces(l->edits, all.joints, 3, forces), "item 2: force");
    assert_refused(zoe_set_torques(l->edits, all.weights, 2, torques), "item 1: torque.y");
    assert_refused(zoe_set_joint_motors(l->edits, all.joints, 1, NULL), "motors");
    assert_refused(zoe_add_joint_forces(l->edits, NULL, 1, forces), "joints");
    assert_refused(zoe_set_torques(NULL, all.weights, 1, torques), "edits");
    assert_ok(zoe_add_joint_forces(l->edits, NULL, 0, NULL));
    assert_int_equal(zoe_edits_count(l->edits), before);
    assert_ok(zoe_set_velocity(l->edits, all.weights[2], v3(0, 0, 1)));
    run(l, 1);
    assert_close(speed_of(l, all.weights[0]), 0, 0);
    assert_close(speed_of(l, all.weights[2]), 1, 1e-4);

    zoe_joint_state states[2];
    all.joints[1] = 77;
    assert_fails(zoe_world_joint_states(l->world, all.joints, 2, states), ZOE_ERROR_NOT_FOUND,
                 "joint 77");
    assert_refused(zoe_world_joint_states(NULL, all.joints, 1, states), "world");
    assert_refused(zoe_world_joint_states(l->world, all.joints, 1, NULL), "states");
    assert_refused(zoe_world_changed_joints(l->world, NULL, NULL, 0, &(size_t){0}), "since");
}

static void assert_changed(const zoe_world *world, const zoe_world *since,
                           const zoe_joint_id *expected, size_t count) {
    for (size_t capacity = 0; capacity <= count + 1; capacity++) {
        zoe_joint_id ids[MOST + 2] = {0};
        size_t found = 0;
        assert_ok(zoe_world_changed_joints(world, since, ids, capacity, &found));
        assert_int_equal(found, count);
        for (size_t i = 0; i <= count; i++)
            assert_int_equal(ids[i], i < capacity && i < count ? expected[i] : 0);
    }
}

static void changed_joints_are_those_that_came_went_moved_or_were_edited(void **state) {
    lab *l = *state;
    zoe_body_id lifts[] = {put(l, kinematic_at(l->cube, 0, 20, 0)),
                           put(l, kinematic_at(l->cube, 0, 30, 0))};
    zoe_joint_id rail = join(l, joint_at(ZOE_JOINT_SLIDER, lifts[1], lifts[0], 0, 20, 0));
    zoe_joint_id tether = join(l, joint_at(ZOE_JOINT_SLIDER, put_post(l), lifts[0], 0, 20, 0));
    arms all = put_arms(l);
    run_until_asleep(l);
    assert_ok(zoe_set_velocity(l->edits, lifts[0], v3(0, 0, 1)));
    assert_ok(zoe_set_velocity(l->edits, lifts[1], v3(0, 0, 2)));
    run(l, 2);
    zoe_world *since = zoe_world_retain(l->world);

    assert_ok(zoe_wake(l->edits, all.weights[0]));
    commit(l);
    assert_changed(l->world, since, NULL, 0);

    assert_ok(zoe_set_joint_breaking(l->edits, all.joints[3], 1e6F, 1e6F));
    assert_ok(zoe_set_velocity(l->edits, all.weights[6], v3(0, 0, 1)));
    assert_ok(zoe_despawn(l->edits, all.weights[9]));
    zoe_joint_id added = join(l, hang(ZOE_JOINT_WELD, all.weights[11], all.weights[12], 0, 0));
    commit(l);
    const zoe_joint_id edited[] = {all.joints[3], all.joints[6], all.joints[9], added};
    assert_changed(l->world, since, edited, 4);
    assert_changed(since, l->world, edited, 4);

    zoe_world *later = NULL;
    assert_ok(zoe_tick(l->f->engine, since, NULL, &later));
    assert_changed(later, since, (const zoe_joint_id[]){rail, tether}, 2);
    zoe_world_release(later);
    zoe_world_release(since);
}

static bool reads_alike(const zoe_world *const worlds[2], zoe_joint_id id) {
    zoe_joint_desc descs[] = {ZOE_JOINT_DESC_INIT, ZOE_JOINT_DESC_INIT};
    zoe_joint_state states[2];
    for (int side = 0; side < 2; side++)
        if (zoe_world_joint_desc(worlds[side], id, &descs[side]) != ZOE_OK ||
            zoe_world_joint_states(worlds[side], &id, 1, &states[side]) != ZOE_OK)
            return false;
    return memcmp((const char *)&descs[0], (const char *)&descs[1], sizeof *descs) == 0 &&
           memcmp((const char *)&states[0], (const char *)&states[1], sizeof *states) == 0;
}

/* By reading every joint that the playground can have made. */
static size_t find_changed(const playground *p, const zoe_world *since, zoe_joint_id *ids) {
    const zoe_world *const worlds[] = {p->world, since};
    size_t count = 0;
    for (uint64_t i = 0; i < 4 + zoe_edits_counter(p->edits); i++) {
        zoe_joint_id id = i < 4 ? i : ZOE_FIRST_AUTOMATIC_ID + i - 4;
        if ((zoe_world_has_joint(p->world, id) || zoe_world_has_joint(since, id)) &&
            !reads_alike(worlds, id))
            ids[count++] = id;
    }
    return count;
}

static void changed_joints_match_a_full_comparison_under_random_edits(void **state) {
    (void)state;
    size_t total = 0;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        playground p = open_playground(NULL, seed);
        furnish_all(&p);
        for (int round = 0; round < 100; round++) {
            zoe_world *since = zoe_world_retain(p.world);
            write_edits(&p, 6);
            assert_ok(zoe_commit(p.engine, &p.world, p.edits));
            run_ticks(&p, round % 3);
            zoe_joint_id expected[MOST];
            size_t count = find_changed(&p, since, expected);
            assert_changed(p.world, since, expected, count);
            total += count;
            zoe_world_release(since);
        }
        close_playground(&p);
    }
    assert_true(total > 400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(states_are_those_of_single_reads_in_any_order),
        LAB_TEST(the_axial_force_is_what_holds_the_position),
        LAB_TEST(bulk_edits_give_the_bits_of_single_ones),
        LAB_TEST(a_bad_item_is_named_and_nothing_is_written),
        LAB_TEST(changed_joints_are_those_that_came_went_moved_or_were_edited),
        cmocka_unit_test(changed_joints_match_a_full_comparison_under_random_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
