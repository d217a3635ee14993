/* A given centre of mass and inertia. */
#include "../joints/rig.h"

static zoe_body_desc weighted(zoe_body_desc desc, float mass, vec3 center) {
    desc.mass = mass;
    desc.has_center_of_mass = 1;
    desc.center_of_mass = center;
    return desc;
}

/* a = g sin / (1 + I / m r^2), whatever the moments about the other axes. */
static void a_hollow_ball_rolls_down_a_slope_as_theory_says(void **state) {
    lab *l = *state;
    const float slope = 0.3F;
    const float shell = 2 * 3 * 0.25F / 3;
    const vec3 tensors[] = {v3_all(shell), {0.3F, 0.4F, shell}};
    for (size_t i = 0; i < COUNT_OF(tensors); i++) {
        start(l, on_earth());
        zoe_body_desc ground = fixed_at(make_plane(l->f), 0, 0, 0);
        ground.rotation = turn_about(v3(0, 0, 1), slope);
        put(l, ground);
        zoe_body_desc desc = body_at(l->ball, 0, 0.5 / cos((double)slope), 0);
        desc.mass = 3;
        desc.inertia = tensors[i];
        zoe_body_id ball = put(l, desc);
        run(l, 120);
        double speed = 2 * G * sin((double)slope) / (1 + 2.0 / 3);
        assert_close(speed_of(l, ball), speed, 0.005 * speed);
        assert_close(spin_of(l, ball).z, speed / 0.5, 0.01 * speed);
    }
}

static void a_whole_tensor_answers_a_blow_and_keeps_its_momentum(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_desc desc = body_at(l->cube, 0, 0, 0);
    desc.inertia = v3(40, 50, 60);
    desc.inertia_products = v3(7, -8, 9);
    zoe_body_id id = put(l, desc);
    /* The tensor times (1, 2, 3). */
    const vec3 momentum = {40 + 14 - 24, 7 + 100 + 27, -8 + 18 + 180};
    assert_ok(zoe_add_spin_impulse(l->edits, id, momentum));
    commit(l);
    assert_same_vector(spin_of(l, id), v3(1, 2, 3), 1e-5);
    run(l, 200);
    assert_same_vector(spin_momentum_of(l, id), momentum, 0.05);
}

static void a_thrown_body_turns_about_its_given_centre(void **state) {
    lab *l = *state;
    zoe_body_desc desc = weighted(body_at(l->ball, 0, 0, 0), 1, v3(0.4F, 0, 0));
    desc.velocity = v3(1, 5, 0);
    desc.spin.z = PI_F;
    zoe_body_id id = put(l, desc);
    run(l, 60);
    assert_same_vector(d3_round(info_of(l, id).center_of_mass), v3(1.4F, 5 - 4.905F, 0), 1e-4);
    assert_same_vector(place_of(l, id), v3(1.8F, 5 - 4.905F, 0), 1e-4);
}

/* The time between the first and the third that its spin turns from negative to positive. */
static double two_periods(lab *l, zoe_body_id id) {
    double times[3] = {0};
    double last = 0;
    for (int tick = 1, found = 0; found < 3; tick++) {
        assert_true(tick < 1200);
        run(l, 1);
        double now = (double)spin_of(l, id).z;
        if (last < 0 && now >= 0)
            times[found++] = (tick - now / (now - last)) / 60;
        last = now;
    }
    return times[2] - times[0];
}

/* About the point of contact: w^2 = m g e / (I + m (r - e)^2). */
static void a_ball_with_a_low_centre_rocks_with_its_period(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_desc desc = weighted(body_at(l->ball, 0, 0.5, 0), 2, v3(0, -0.2F, 0));
    desc.rotation = turn_about(v3(0, 0, 1), 0.15F);
    zoe_body_id id = put(l, desc);
    commit(l);
    double energy = energy_of(l, id);
    double period = TURN * sqrt((0.4 * 0.25 + 0.3 * 0.3) / (G * 0.2));
    assert_close(two_periods(l, id) / 2, period, 0.01 * period);
    assert_between(energy_of(l, id), 0, energy);
}

/* It starts with its centre of mass to one side. */
static void a_lopsided_roller_gains_no_energy_on_the_ground_or_on_a_cart(void **state) {
    lab *l = *state;
    const zoe_shape_part part = part_at(l->ball, v3_all(0));
    const zoe_shape *shapes[] = {l->ball, make_rod(l->f, ZOE_SHAPE_CYLINDER, 0.5F, 0.5F),
                                 make_compound(l->f, &part, 1)};
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        start(l, on_earth());
        zoe_body_desc floor = body_at(make_box(l->f, 9, 0.5F, 9), 0, -0.5, 0);
        floor.motion = i % 2 ? ZOE_MOTION_DYNAMIC : ZOE_MOTION_STATIC;
        floor.mass = 100;
        floor.locks = ~(uint32_t)ZOE_LOCK_X & 63;
        put(l, floor);
        zoe_body_desc desc = weighted(body_at(shapes[i / 2], 0, 0.5, 0), 2, v3(0.25F, 0, 0));
        desc.rotation = turn_about(v3(1, 0, 0), PI_F / 2);
        desc.friction = 2;
        zoe_body_id id = put(l, desc);
        commit(l);
        double energy = energy_of(l, id);
        for (int tick = 0; tick < 1200; tick++) {
            run(l, 1);
            assert_between(energy_of(l, id), (tick < 120 ? 0.9 : 0.4) * energy, 1.002 * energy);
        }
    }
}

static void a_hinged_body_swings_by_its_given_centre_and_inertia(void **state) {
    lab *l = *state;
    zoe_body_desc desc = weighted(body_at(l->cube, 0, 0, 0), 2, v3(0.03F, -0.3F, 0));
    desc.inertia = v3(0.5F, 0.4F, 0.6F);
    zoe_body_id id = put(l, desc);
    join(l, joint_at(ZOE_JOINT_HINGE, put_post(l), id, 0, 0, 0));
    double arm = hypot(0.03, 0.3);
    double period = TURN * sqrt((0.6 + 2 * arm * arm) / (2 * G * arm));
    assert_close(two_periods(l, id) / 2, period, 0.01 * period);
}

static void an_edit_that_moves_the_centre_past_a_ledge_tips_a_sleeper(void **state) {
    lab *l = *state;
    put(l, fixed_at(l->cube, -0.3, -0.5, 0));
    zoe_body_id id = put(l, body_at(l->cube, 0, 0.5, 0));
    assert_ok(zoe_set_center_of_mass(l->edits, id, &(vec3){0.15F, 0, 0}));
    run_until_asleep(l);
    assert_ok(zoe_set_center_of_mass(l->edits, id, &(vec3){0.3F, 0, 0}));
    run(l, 120);
    assert_between(place_of(l, id).y, -100, -1);
    assert_ok(zoe_set_center_of_mass(l->edits, id, NULL));
    commit(l);
    assert_same_vector(d3_round(info_of(l, id).center_of_mass), place_of(l, id), 0);
}

static void what_no_body_could_have_is_refused_by_name(void **state) {
    lab *l = *state;
    const vec3 none = v3_all(0);
    assert_refused(zoe_set_inertia(l->edits, 0, v3(1, -1, 1), none), "inertia.y");
    assert_refused(zoe_set_inertia(l->edits, 0, v3(1, 0, 1), none), "inertia");
    assert_refused(zoe_set_inertia(l->edits, 0, v3_all(1), v3(0, 0, 1.5F)), "inertia");
    assert_refused(zoe_set_center_of_mass(l->edits, 0, &(vec3){NAN, 0, 0}), "center_of_mass.x");
    zoe_body_desc desc = weighted(particle_at(l->ball, 0, 0, 0), 1, v3(0.1F, 0, 0));
    assert_refused(zoe_spawn(l->edits, &desc, NULL), "particle");
    desc.motion = ZOE_MOTION_DYNAMIC;
    desc.inertia = v3(1, 1, 1e-20F);
    assert_refused(zoe_spawn(l->edits, &desc, NULL), "inertia for each kg");
    desc.has_center_of_mass = 0;
    assert_refused(zoe_spawn(l->edits, &desc, NULL), "has_center_of_mass");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_hollow_ball_rolls_down_a_slope_as_theory_says),
        LAB_TEST(a_whole_tensor_answers_a_blow_and_keeps_its_momentum),
        LAB_TEST(a_thrown_body_turns_about_its_given_centre),
        LAB_TEST(a_ball_with_a_low_centre_rocks_with_its_period),
        LAB_TEST(a_lopsided_roller_gains_no_energy_on_the_ground_or_on_a_cart),
        LAB_TEST(a_hinged_body_swings_by_its_given_centre_and_inertia),
        LAB_TEST(an_edit_that_moves_the_centre_past_a_ledge_tips_a_sleeper),
        LAB_TEST(what_no_body_could_have_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
