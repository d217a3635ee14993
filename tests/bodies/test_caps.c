/* Caps on speed and spin. */
#include "lab.h"

static void a_body_falls_at_its_cap_and_covers_that_distance(void **state) {
    lab *l = *state;
    zoe_body_desc descs[] = {body_at(l->cube, 0, 0, 0), particle_at(l->ball, 5, 0, 0)};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        descs[i].max_speed = 4;
        zoe_body_id id = put(l, descs[i]);
        run(l, 120);
        assert_between(speed_of(l, id), 3.9999, 4);
        assert_close(place_of(l, id).y, -(2 * 4 - 4 * 4 / (2 * G)), 0.002);
    }
}

static void a_driven_crate_slides_and_spins_at_its_caps(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_desc desc = body_at(l->cube, 0, 0.5, 0);
    desc.friction = 0;
    desc.force.x = 2e4F;
    desc.torque.y = 1e4F;
    desc.max_speed = 3;
    desc.max_spin = 1;
    zoe_body_id id = put(l, desc);
    run(l, 60);
    const zoe_body_state before = state_of(l, id);
    run(l, 60);
    const zoe_body_state after = state_of(l, id);
    assert_close(after.position.x - before.position.x, 3, 0.003);
    assert_close(quat_dot(before.rotation, after.rotation), cos(0.5), 1e-3);
    assert_between(v3_length(after.velocity), 2.999, 3);
    assert_between(v3_length(after.spin), 0.999, 1);
}

static void no_edit_leaves_a_body_over_its_caps(void **state) {
    lab *l = *state;
    zoe_body_id ids[100];
    vec3 velocities[COUNT_OF(ids)];
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        zoe_body_desc desc = moving(body_at(l->ball, 2.0 * (double)i, 0, 0), v3(30, 40, 0));
        desc.max_speed = 5;
        ids[i] = put(l, desc);
        velocities[i] = v3(0, 0, 99);
    }
    commit(l);
    assert_same_vector(velocity_of(l, ids[0]), v3(3, 4, 0), 1e-4);
    assert_ok(zoe_set_velocities(l->edits, ids, COUNT_OF(ids), velocities));
    assert_ok(zoe_set_max_speed(l->edits, ids[1], 2, 1));
    assert_ok(zoe_add_spin_impulse(l->edits, ids[1], v3(1e6F, 0, 0)));
    assert_ok(zoe_set_max_speed(l->edits, ids[2], INFINITY, ZOE_UNLIMITED));
    assert_ok(zoe_set_velocity(l->edits, ids[2], v3(99, 0, 0)));
    commit(l);
    assert_same_vector(velocity_of(l, ids[0]), v3(0, 0, 5), 1e-4);
    assert_same_vector(velocity_of(l, ids[1]), v3(0, 0, 2), 1e-4);
    assert_same_vector(spin_of(l, ids[1]), v3(1, 0, 0), 1e-4);
    assert_close(speed_of(l, ids[2]), 99, 0);
    assert_refused(zoe_set_max_speed(l->edits, ids[0], -1, 1), "max_speed");
    assert_refused(zoe_set_max_speed(l->edits, ids[0], 1, NAN), "max_spin");
}

static void a_faster_wall_shoves_a_capped_body_and_does_not_pass_it(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_id wall = put(l, moving(kinematic_at(l->cube, 0, 0, 0), v3(5, 0, 0)));
    zoe_body_desc desc = body_at(l->cube, 1.2, 0, 0);
    desc.max_speed = 1;
    zoe_body_id id = put(l, desc);
    run(l, 120);
    assert_close(place_of(l, id).x - place_of(l, wall).x, 1, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_body_falls_at_its_cap_and_covers_that_distance),
        LAB_TEST(a_driven_crate_slides_and_spins_at_its_caps),
        LAB_TEST(no_edit_leaves_a_body_over_its_caps),
        LAB_TEST(a_faster_wall_shoves_a_capped_body_and_does_not_pass_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
