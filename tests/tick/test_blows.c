/* What a blow passes on, and what it must not make. */
#include "../joints/rig.h"

static zoe_body_desc bouncy(zoe_body_desc desc, float restitution) {
    desc.restitution = restitution;
    return desc;
}

/* Its rebound would be undone by its weight before a tick could show it. */
static void an_elastic_body_that_is_set_down_comes_to_rest(void **state) {
    lab *l = *state;
    put_ground(l);
    put(l, bouncy(body_at(l->ball, 0, 0.5028, 0), 1));
    put(l, bouncy(body_at(l->cube, 2, 0.5028, 0), 1));
    run_until_asleep(l);
}

static void an_elastic_ball_that_is_wedged_in_space_stops_trembling(void **state) {
    lab *l = *state;
    start(l, in_space());
    put(l, fixed_at(l->cube, -0.999, 0, 0));
    put(l, fixed_at(l->cube, 0.999, 0, 0));
    zoe_body_id ball = put(l, bouncy(moving(body_at(l->ball, 0, 0, 0), v3(5e-4F, 0, 0)), 1));
    run(l, 120);
    assert_between(speed_of(l, ball), 0, 1e-6);
}

static void an_elastic_box_that_lands_flat_stays_flat_at_any_heading(void **state) {
    lab *l = *state;
    for (int i = 0; i < 6; i++) {
        start(l, on_earth());
        put_ground(l);
        zoe_body_desc desc = bouncy(body_at(make_box(l->f, 0.3F, 0.2F, 0.7F), 1.3, 1.2, -0.7), 1);
        desc.rotation = turn_about(v3(0, 1, 0), 0.4F * (float)i + 0.1F);
        zoe_body_id box = put(l, desc);
        run(l, 600);
        assert_between(v3_length(spin_of(l, box)), 0, 1e-3);
    }
}

static void a_light_ball_passes_its_rebound_to_a_heavy_one_that_it_is_joined_to(void **state) {
    lab *l = *state;
    start(l, in_space());
    put_ground(l);
    zoe_body_id light = put(l, bouncy(moving(body_at(l->ball, 0, 1.02, 0), v3(0, -3, 0)), 1));
    zoe_body_desc desc = moving(body_at(l->ball, 0, 2.52, 0), v3(0, -3, 0));
    desc.density *= 16;
    zoe_body_id heavy = put(l, desc);
    join(l, joint_at(ZOE_JOINT_BALL, light, heavy, 0, 1.75, 0));
    run(l, 60);
    assert_close(velocity_of(l, heavy).y, 3, 0.2);
}

/* 125 bodies about the origin, each of which overlaps many of the others. */
static zoe_body_id put_clump(lab *l, zoe_body_desc desc, float radius) {
    desc.shape = make_ball(l->f, radius);
    zoe_body_id last = ZOE_NO_ID;
    for (int i = 0; i < 125; i++) {
        desc.position = d3(in_cube(l->f, 2 * radius));
        last = put(l, desc);
    }
    return last - 124;
}

static void a_clump_of_tiny_particles_parts_at_a_capped_speed(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_id first = put_clump(l, moving(particle_at(NULL, 0, 0, 0), v3(4, 0, 0)), 0.009F);
    run(l, 10);
    assert_between(top_speed(l, first, 125), 0, 4.01);
}

static void a_clump_in_fast_flight_does_not_explode(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_id first = put_clump(l, moving(body_at(NULL, 0, 0, 0), v3(5, 0, 0)), 0.5F);
    run(l, 30);
    assert_between(top_speed(l, first, 125), 0, 8);
}

static void a_shot_into_an_overlapping_pair_keeps_its_momentum(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_id shot = put_weight(l, l->ball, 1, -1.1, 0);
    put_weight(l, l->ball, 1, 0, 0.2);
    put_weight(l, l->ball, 1, 0, -0.2);
    assert_ok(zoe_set_velocity(l->edits, shot, v3(30, 0, 0)));
    run(l, 2);
    assert_close(velocity_of(l, shot).x + velocity_of(l, shot + 1).x + velocity_of(l, shot + 2).x,
                 30, 0.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(an_elastic_body_that_is_set_down_comes_to_rest),
        LAB_TEST(an_elastic_ball_that_is_wedged_in_space_stops_trembling),
        LAB_TEST(an_elastic_box_that_lands_flat_stays_flat_at_any_heading),
        LAB_TEST(a_light_ball_passes_its_rebound_to_a_heavy_one_that_it_is_joined_to),
        LAB_TEST(a_clump_of_tiny_particles_parts_at_a_capped_speed),
        LAB_TEST(a_clump_in_fast_flight_does_not_explode),
        LAB_TEST(a_shot_into_an_overlapping_pair_keeps_its_momentum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
