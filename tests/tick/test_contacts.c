/* Friction, bounces and stacks, against their closed forms. */
#include "lab.h"

static void a_box_slides_as_far_in_every_direction_and_goes_straight(void **state) {
    lab *l = *state;
    for (int degrees = 0; degrees < 360; degrees += 25) {
        start(l, on_earth());
        zoe_body_desc ground = fixed_at(make_plane(l->f), 0, 0, 0);
        ground.friction = 0.8F;
        put(l, ground);
        vec3 along = quat_rotate(turn_about(v3(0, 1, 0), (float)degrees * PI_F / 180), v3(1, 0, 0));
        zoe_body_desc box = moving(body_at(l->cube, 0, 0.5, 0), v3_scale(along, 5));
        box.friction = 0.2F;
        zoe_body_id id = put(l, box);
        run(l, 120);
        float distance = 25 / (2 * 0.4F * (float)G);
        assert_same_vector(place_of(l, id), v3_step(v3(0, 0.5F, 0), along, distance),
                           0.01 * distance);
    }
}

static void friction_holds_up_to_its_angle_and_no_further(void **state) {
    lab *l = *state;
    for (int steep = 0; steep < 2; steep++) {
        float slope = atanf(steep ? 0.66F : 0.57F);
        zoe_settings settings = on_earth();
        settings.gravity = v3_scale(v3(0.6F * sinf(slope), -cosf(slope), 0.8F * sinf(slope)), G);
        start(l, settings);
        put_ground(l);
        zoe_body_id id = put(l, body_at(make_box(l->f, 0.5F, 0.2F, 0.5F), 0, 0.2, 0));
        run(l, 120);
        double gained = steep ? 2 * G * (sinf(slope) - 0.6 * cosf(slope)) : 0;
        assert_close(speed_of(l, id), gained, 0.02 * gained);
        assert_close(hypotf(place_of(l, id).x, place_of(l, id).z), gained, 0.03 * gained + 0.002);
    }
}

static void a_sliding_ball_ends_up_rolling_at_five_sevenths_of_its_speed(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_id id = put(l, moving(body_at(l->ball, 0, 0.5, 0), v3(4.2F, 0, 5.6F)));
    run(l, 120);
    assert_same_vector(velocity_of(l, id), v3(3, 0, 4), 0.02);
    assert_same_vector(spin_of(l, id), v3(8, 0, -6), 0.05);
}

static void assert_bounces_fifty_times(lab *l, const zoe_shape *shape) {
    for (int trial = 0; trial < 4; trial++) {
        start(l, on_earth());
        put(l, trial & 1 ? fixed_at(make_plane(l->f), 0, 0, 0)
                         : fixed_at(make_box(l->f, 5, 1, 5), 1, -1, 2));
        double height = trial & 2 ? 1 : 4.3;
        zoe_body_desc desc = body_at(shape, 0, 0.5 + height, 0);
        desc.restitution = 1;
        zoe_body_id id = put(l, desc);
        int bounces = 0;
        float rising = 0;
        for (int tick = 0; tick < 7000 && bounces < 50; tick++) {
            run(l, 1);
            zoe_body_state s = state_of(l, id);
            if (rising > 0 && s.velocity.y <= 0) {
                assert_close(s.position.y - 0.5, height, 0.03 * height);
                assert_between(v3_length(s.spin), 0, 0.01);
                assert_between(hypot(s.position.x, s.position.z), 0, 0.01);
                bounces++;
            }
            rising = s.velocity.y;
        }
        assert_int_equal(bounces, 50);
    }
}

static void an_elastic_ball_keeps_its_height(void **state) {
    lab *l = *state;
    assert_bounces_fifty_times(l, l->ball);
}

static void an_elastic_box_keeps_its_height_and_gains_no_spin(void **state) {
    lab *l = *state;
    assert_bounces_fifty_times(l, l->cube);
}

static void a_dead_box_does_not_hop_on_the_ground_or_on_other_boxes(void **state) {
    lab *l = *state;
    /* In metres, after landing at 10 m/s on none to three boxes. */
    static const double hops[] = {0.005, 0.02, 0.05, 0.08};
    for (int trial = 0; trial < 20; trial++) {
        int below = trial % 4;
        start(l, on_earth());
        put_ground(l);
        if (below > 0)
            put_column(l, 0, below);
        run(l, 20);
        double rest = below + 0.5;
        zoe_body_id id =
            put(l, moving(body_at(l->cube, 0, rest + between(l->f, 0.2F, 0.4F), 0), v3(0, -10, 0)));
        run(l, 3);
        for (int tick = 0; tick < 60; tick++) {
            run(l, 1);
            assert_between(place_of(l, id).y - rest, -0.25, hops[below]);
        }
        assert_same_vector(place_of(l, id), v3(0, (float)rest, 0), 0.01);
    }
}

static const dvec3 sites[] = {{0, 0, 0}, {1e6, -1e6, 1e6}};

static zoe_body_id put_near(lab *l, dvec3 site, zoe_body_desc desc) {
    desc.position = d3_add(site, desc.position);
    return put(l, desc);
}

static void thin_slabs_come_to_rest_with_less_than_0_8_mm_of_sag_a_layer(void **state) {
    lab *l = *state;
    for (int trial = 0; trial < 8; trial++) {
        dvec3 site = sites[trial & 1];
        int layers = trial & 2 ? 10 : 5;
        float half = trial & 4 ? 0.5F : 0.05F;
        start(l, on_earth());
        zoe_body_id top = put_near(l, site, fixed_at(make_plane(l->f), 0, 0, 0));
        for (int i = 0; i < layers; i++)
            top = put_near(l, site,
                           body_at(make_box(l->f, half, 0.005F, half), 0, 0.005 + 0.01 * i, 0));
        run_until_asleep(l);
        vec3 at = dv3_sub(state_of(l, top).position, site);
        assert_between(0.01 * layers - 0.005 - at.y, 0, 0.0008 * layers);
        assert_between(hypotf(at.x, at.z), 0, 0.001);
    }
}

static void bodies_of_1_cm_to_100_m_rest_on_each_other_anywhere(void **state) {
    lab *l = *state;
    for (size_t s = 0; s < COUNT_OF(sites); s++) {
        start(l, on_earth());
        zoe_body_id ground =
            put_near(l, sites[s], fixed_at(make_box(l->f, 5e3F, 1, 5e3F), 0, -1, 0));
        static const float sizes[] = {100, 10, 1, 0.1F, 0.01F};
        double base = 0;
        for (size_t i = 0; i < COUNT_OF(sizes); base += sizes[i++]) {
            float half = sizes[i] / 2;
            put_near(l, sites[s], body_at(make_box(l->f, half, half, half), 0, base + half, 0));
        }
        zoe_body_id pea = put_near(l, sites[s], body_at(make_ball(l->f, 0.005F), 40, 101, 40));
        zoe_body_id far = put_near(l, sites[s], body_at(make_ball(l->f, 0.005F), 4e3, 1, 4e3));
        run_until_asleep(l);
        for (size_t i = 1; i < COUNT_OF(sizes); i++) {
            vec3 step =
                dv3_sub(state_of(l, ground + i + 1).position, state_of(l, ground + i).position);
            assert_same_vector(step, v3(0, (sizes[i] + sizes[i - 1]) / 2, 0), 0.001);
        }
        assert_same_vector(dv3_sub(state_of(l, pea).position, state_of(l, ground + 1).position),
                           v3(40, 50.005F, 40), 0.001);
        assert_same_vector(dv3_sub(state_of(l, far).position, sites[s]), v3(4e3F, 0.005F, 4e3F),
                           0.001);
    }
}

static void a_collision_1000_km_out_goes_as_it_does_at_the_origin(void **state) {
    lab *l = *state;
    vec3 ends[2][6];
    for (size_t s = 0; s < 2; s++) {
        start(l, on_earth());
        zoe_body_id ground = put_near(l, sites[s], fixed_at(make_plane(l->f), 0, 0, 0));
        for (int i = 0; i < 5; i++)
            put_near(l, sites[s], body_at(l->cube, 0.02 * i, 0.5 + i, 0));
        put_near(l, sites[s], moving(body_at(l->ball, -3, 4.9, 0.1), v3(8, 0, 0)));
        run(l, 45);
        for (uint32_t i = 0; i < 6; i++)
            ends[s][i] = dv3_sub(state_of(l, ground + 1 + i).position, sites[s]);
    }
    assert_between(ends[0][4].x, 0.5, 5);
    for (uint32_t i = 0; i < 6; i++)
        assert_same_vector(ends[1][i], ends[0][i], 0.001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_box_slides_as_far_in_every_direction_and_goes_straight),
        LAB_TEST(friction_holds_up_to_its_angle_and_no_further),
        LAB_TEST(a_sliding_ball_ends_up_rolling_at_five_sevenths_of_its_speed),
        LAB_TEST(an_elastic_ball_keeps_its_height),
        LAB_TEST(an_elastic_box_keeps_its_height_and_gains_no_spin),
        LAB_TEST(a_dead_box_does_not_hop_on_the_ground_or_on_other_boxes),
        LAB_TEST(thin_slabs_come_to_rest_with_less_than_0_8_mm_of_sag_a_layer),
        LAB_TEST(bodies_of_1_cm_to_100_m_rest_on_each_other_anywhere),
        LAB_TEST(a_collision_1000_km_out_goes_as_it_does_at_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
