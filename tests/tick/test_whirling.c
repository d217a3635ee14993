/* Bodies that turn far in one tick, and motion that dies away. */
#include "lab.h"

static zoe_body_id put_spinning(lab *l, const zoe_shape *shape, vec3 spin) {
    zoe_body_desc desc = body_at(shape, 0, 0, 0);
    desc.spin = spin;
    return put(l, desc);
}

static void a_brick_that_tumbles_fast_keeps_its_energy(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_id brick = put_spinning(l, make_box(l->f, 0.1F, 0.3F, 0.6F), v3(40, 90, 30));
    commit(l);
    double energy = energy_of(l, brick);
    for (int tick = 0; tick < 300; tick++) {
        run(l, 1);
        assert_close(energy_of(l, brick) / energy, 1, 0.01);
    }
}

/* At one tick a second it makes many turns in each. */
static void a_lath_that_whirls_too_fast_to_follow_gains_little_in_a_tick(void **state) {
    lab *l = *state;
    zoe_settings settings = in_space();
    settings.tick_rate = 1;
    start(l, settings);
    zoe_body_id lath = put_spinning(l, make_box(l->f, 0.01F, 0.1F, 1), v3(40, 90, 30));
    commit(l);
    for (int tick = 0; tick < 60; tick++) {
        double energy = energy_of(l, lath);
        run(l, 1);
        assert_between(energy_of(l, lath) / energy, 0, 1.11);
    }
}

/* Of a rod that is thrown at a thin wall. */
static double deepest_tip(lab *l, const zoe_shape *rod, const zoe_shape *wall) {
    start(l, in_space());
    put(l, fixed_at(wall, 0, -0.005, 0));
    zoe_body_desc desc = moving(body_at(rod, 0, 0.6, 0), v3(0, -between(l->f, 10, 200), 0));
    desc.spin = v3(0, 0, between(l->f, 30, 800));
    desc.rotation = turn_about(v3(0, 0, 1), between(l->f, 0, 3));
    zoe_body_id id = put(l, desc);
    double deepest = 0;
    for (int tick = 0; tick < 4; tick++) {
        run(l, 1);
        zoe_body_state now = state_of(l, id);
        double reach = 0.05 + 0.5 * (double)fabsf(quat_rotate(now.rotation, v3(0, 1, 0)).y);
        deepest = greater(deepest, reach - now.position.y);
    }
    return deepest;
}

static void a_whirling_rod_does_not_poke_through_a_wall(void **state) {
    lab *l = *state;
    const zoe_shape *rod = make_rod(l->f, ZOE_SHAPE_CAPSULE, 0.05F, 0.5F);
    const zoe_shape *wall = make_box(l->f, 50, 0.005F, 50);
    for (int i = 0; i < 200; i++)
        assert_between(deepest_tip(l, rod, wall), 0, 0.05);
}

static void motion_under_drag_ends_at_zero_and_is_never_subnormal(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_desc desc = moving(body_at(l->ball, 0, 0, 0), v3(1, 0, 0));
    desc.spin = v3(1, 0, 0);
    desc.drag = desc.spin_drag = 20;
    zoe_body_id ball = put(l, desc);
    for (int tick = 0; tick < 400; tick++) {
        run(l, 1);
        assert_int_not_equal(fpclassify(velocity_of(l, ball).x), FP_SUBNORMAL);
        assert_int_not_equal(fpclassify(spin_of(l, ball).x), FP_SUBNORMAL);
    }
    assert_between(velocity_of(l, ball).x, 0, 0);
    assert_between(spin_of(l, ball).x, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_brick_that_tumbles_fast_keeps_its_energy),
        LAB_TEST(a_lath_that_whirls_too_fast_to_follow_gains_little_in_a_tick),
        LAB_TEST(a_whirling_rod_does_not_poke_through_a_wall),
        LAB_TEST(motion_under_drag_ends_at_zero_and_is_never_subnormal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
