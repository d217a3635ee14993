/* Contacts that last: they hold what rests, and follow what creeps, tilts or slides. */
#include "../joints/rig.h"

static zoe_settings sleepless(void) {
    zoe_settings settings = on_earth();
    settings.sleep = 0;
    return settings;
}

static zoe_body_desc slippery(zoe_body_desc desc) {
    desc.friction = 0;
    return desc;
}

static void a_box_on_a_slope_does_not_creep(void **state) {
    lab *l = *state;
    zoe_settings settings = sleepless();
    settings.gravity = v3(4, -9, 0);
    start(l, settings);
    put_ground(l);
    zoe_body_id box = put_column(l, 0, 1);
    run(l, 120);
    double settled = state_of(l, box).position.x;
    run(l, 600);
    assert_close(state_of(l, box).position.x, settled, 1e-5);
}

static void the_sway_of_a_nudged_stack_dies_down_in_a_third_of_a_second(void **state) {
    lab *l = *state;
    start(l, sleepless());
    put_ground(l);
    const zoe_shape *slab = make_box(l->f, 2, 0.1F, 2);
    zoe_body_id first = put(l, body_at(slab, 0, 0.1, 0));
    for (int i = 1; i < 5; i++)
        put(l, body_at(slab, 0, 0.1 + 0.2 * i, 0));
    run(l, 120);
    assert_ok(zoe_set_velocity(l->edits, first + 4, v3(0.02F, 0, 0)));
    run(l, 20);
    for (int tick = 0; tick < 20; tick++) {
        run(l, 1);
        assert_between(top_speed(l, first, 5), 0, 0.02 / 100);
    }
}

static void a_hop_of_half_a_millimetre_does_not_end_a_contact(void **state) {
    lab *l = *state;
    zoe_settings settings = sleepless();
    settings.gravity = v3(0, -0.1F, 0);
    start(l, settings);
    put_ground(l);
    zoe_body_id box = put_column(l, 0, 1);
    run(l, 30);
    assert_ok(zoe_set_velocity(l->edits, box, v3(0, 0.01F, 0)));
    run(l, 6);
    assert_close(place_of(l, box).y, 0.5005, 1e-4);
    run(l, 30);
    assert_int_equal(l->seen[ZOE_EVENT_CONTACT_BEGIN], 1);
    assert_int_equal(l->seen[ZOE_EVENT_CONTACT_END], 0);
    assert_ok(zoe_set_velocity(l->edits, box, v3(0, 0.03F, 0)));
    run(l, 18);
    assert_int_equal(l->seen[ZOE_EVENT_CONTACT_END], 1);
}

/* It could get out only by sliding a thousand times as far as it is deep. */
static void an_overlap_that_a_lock_keeps_does_not_shoot_a_body_sideways(void **state) {
    lab *l = *state;
    zoe_body_desc ground = fixed_at(make_plane(l->f), 0, 0, 0);
    ground.rotation = turn_about(v3(0, 0, 1), 1e-3F);
    put(l, ground);
    zoe_body_desc desc = slippery(body_at(l->ball, 0, 0.49, 0));
    desc.locks = ZOE_LOCK_Y;
    zoe_body_id ball = put(l, desc);
    run(l, 30);
    assert_between(speed_of(l, ball), 0, 0.5);
}

static void a_sliding_plank_bears_a_load_at_one_end_without_rocking(void **state) {
    lab *l = *state;
    start(l, sleepless());
    put_ground(l);
    zoe_body_desc desc = slippery(body_at(make_box(l->f, 2, 0.1F, 0.5F), 0, 0.1, 0));
    desc.mass = 10;
    desc.torque = v3(0, 0, 150);
    zoe_body_id plank = put(l, desc);
    run(l, 60);
    double tilt = (double)state_of(l, plank).rotation.z;
    assert_ok(zoe_set_velocity(l->edits, plank, v3(2, 0, 0)));
    run(l, 60);
    assert_close((double)state_of(l, plank).rotation.z / tilt, 1, 0.05);
}

static void a_huge_block_drops_as_soon_as_it_has_crept_off_a_ledge(void **state) {
    lab *l = *state;
    start(l, sleepless());
    const zoe_shape *huge = make_box(l->f, 20, 20, 20);
    put(l, fixed_at(huge, -20, -20, 0));
    zoe_body_desc desc = slippery(moving(body_at(huge, 19.9, 20, 0), v3(0.1F, 0, 0)));
    desc.locks = ZOE_LOCK_SPIN_X | ZOE_LOCK_SPIN_Y | ZOE_LOCK_SPIN_Z;
    zoe_body_id block = put(l, desc);
    commit(l);
    for (int tick = 0; tick < 600 && velocity_of(l, block).y > -0.3F; tick++)
        run(l, 1);
    assert_between(place_of(l, block).x - 20, -0.015, 0.015);
}

static void a_box_on_a_slowly_tilting_board_slips_at_the_angle_of_friction(void **state) {
    lab *l = *state;
    zoe_body_desc desc = kinematic_at(make_box(l->f, 5, 0.5F, 5), 0, -0.5, 0);
    desc.spin = v3(0, 0, 0.02F);
    zoe_body_id board = put(l, desc);
    zoe_body_id box = put_column(l, 0, 1);
    commit(l);
    for (int tick = 0; tick < 2400 && speed_of(l, box) < 0.05F; tick++)
        run(l, 1);
    assert_close(2 * asinf(state_of(l, board).rotation.z), atan(0.6), 0.03);
}

static void a_box_rests_as_still_far_out_on_a_huge_slab(void **state) {
    lab *l = *state;
    start(l, sleepless());
    put(l, fixed_at(make_box(l->f, 9000, 9000, 9000), 0, -9000, 0));
    zoe_body_id first = put_column(l, 8000, 3);
    run(l, 120);
    for (int tick = 0; tick < 60; tick++) {
        run(l, 1);
        assert_between(top_speed(l, first, 3), 0, 1e-3);
        assert_close(state_of(l, first).position.y, 0.5, 1e-3);
    }
}

/* Rounding alone can make an acceleration as small as this. */
static void a_ball_on_a_rail_sleeps_under_a_vanishing_pull(void **state) {
    lab *l = *state;
    zoe_settings settings = on_earth();
    settings.gravity = v3(0, 0, 2e-4F);
    start(l, settings);
    zoe_body_id ball = put_weight(l, l->ball, 1, 0, 0);
    join(l, hang(ZOE_JOINT_SLIDER, put_post(l), ball, 0, 0));
    run(l, 120);
    assert_int_equal(zoe_world_awake_count(l->world), 0);
}

static void a_ball_that_is_crushed_onto_a_mesh_stays_above_it(void **state) {
    lab *l = *state;
    const zoe_shape *mesh = make_ground(l->f, ZOE_SHAPE_MESH, 4, 4, 0).shape;
    const zoe_shape *pebble = make_ball(l->f, 0.05F);
    for (int i = 0; i < 8; i++) {
        zoe_settings settings = sleepless();
        settings.max_effort = 1;
        start(l, settings);
        put(l, fixed_at(mesh, 0, 0, 0));
        zoe_body_id ball = put_weight(l, pebble, 1, 0.7, 0.05);
        for (int tick = 1; tick <= 120; tick++) {
            assert_ok(zoe_set_force(l->edits, ball, v3(0, -(float)((100 << i) * tick), 0)));
            run(l, 1);
        }
        assert_between(place_of(l, ball).y, 0, 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_box_on_a_slope_does_not_creep),
        LAB_TEST(the_sway_of_a_nudged_stack_dies_down_in_a_third_of_a_second),
        LAB_TEST(a_hop_of_half_a_millimetre_does_not_end_a_contact),
        LAB_TEST(an_overlap_that_a_lock_keeps_does_not_shoot_a_body_sideways),
        LAB_TEST(a_sliding_plank_bears_a_load_at_one_end_without_rocking),
        LAB_TEST(a_huge_block_drops_as_soon_as_it_has_crept_off_a_ledge),
        LAB_TEST(a_box_on_a_slowly_tilting_board_slips_at_the_angle_of_friction),
        LAB_TEST(a_box_rests_as_still_far_out_on_a_huge_slab),
        LAB_TEST(a_ball_on_a_rail_sleeps_under_a_vanishing_pull),
        LAB_TEST(a_ball_that_is_crushed_onto_a_mesh_stays_above_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
