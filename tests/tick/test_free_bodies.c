/* Mass, inertia and the conservation laws. */
#include "lab.h"

static void mass_and_inertia_follow_from_the_shape(void **state) {
    lab *l = *state;
    zoe_body_id ball = put(l, body_at(make_ball(l->f, 2), 0, 0, 0));
    zoe_body_desc desc = body_at(make_box(l->f, 1, 2, 3), 10, 0, 0);
    desc.density = 10;
    zoe_body_id box = put(l, desc);
    desc = body_at(make_rod(l->f, ZOE_SHAPE_CAPSULE, 1, 2), 20, 0, 0);
    desc.mass = 16;
    zoe_body_id capsule = put(l, desc);
    zoe_body_id wall = put(l, fixed_at(l->cube, 30, 0, 0));
    commit(l);
    float mass = 1000 * 4 * PI_F / 3 * 8;
    assert_close(info_of(l, ball).mass, mass, 0.1);
    assert_same_vector(info_of(l, ball).inertia, v3_all(0.4F * mass * 4), 0.1);
    assert_close(info_of(l, box).mass, 480, 1e-3);
    assert_same_vector(info_of(l, box).inertia, v3(160 * 13, 160 * 10, 160 * 5), 1e-2);
    /* 12 kg of cylinder, and 4 kg of caps whose centres lie 3/8 of a radius beyond its ends. */
    float across = 12 * (0.25F + 16.0F / 12) + 4 * (0.4F + 4 + 0.75F * 2);
    assert_same_vector(info_of(l, capsule).inertia, v3(across, 12 * 0.5F + 4 * 0.4F, across), 1e-3);
    assert_close(info_of(l, wall).mass, 0, 0);
}

static void a_body_spun_about_its_middle_axis_flips_and_keeps_its_momentum(void **state) {
    lab *l = *state;
    const zoe_shape *brick = make_box(l->f, 0.1F, 0.3F, 0.6F);
    for (uint32_t axis = 0; axis < 3; axis++) {
        start(l, in_space());
        vec3 about = v3((float)(axis == 0), (float)(axis == 1), (float)(axis == 2));
        zoe_body_desc desc = body_at(brick, 0, 0, 0);
        desc.spin = v3_step(v3_all(0.05F), about, 10);
        zoe_body_id id = put(l, desc);
        commit(l);
        vec3 momentum = spin_momentum_of(l, id);
        float energy = v3_dot(momentum, desc.spin);
        float least = 1;
        for (int tick = 0; tick < 600; tick++) {
            run(l, 1);
            least = min_f(least, v3_dot(about, quat_rotate(state_of(l, id).rotation, about)));
        }
        assert_same_vector(spin_momentum_of(l, id), momentum, 0.001 * v3_length(momentum));
        assert_close(v3_dot(spin_momentum_of(l, id), spin_of(l, id)), energy, 0.01 * energy);
        assert_close(least, axis == 1 ? -1 : 1, 0.02);
    }
}

static void a_free_top_precesses_at_eulers_rate(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_desc desc = body_at(make_box(l->f, 1, 0.2F, 1), 0, 0, 0);
    desc.spin = v3(1, 5, 0);
    zoe_body_id id = put(l, desc);
    run(l, 60);
    float angle = (2 / 1.04F - 1) * 5;
    assert_same_vector(quat_unrotate(state_of(l, id).rotation, spin_of(l, id)),
                       v3(cosf(angle), 5, -sinf(angle)), 0.02);
}

typedef struct totals {
    vec3 momentum, angular;
    float energy, mass;
} totals;

static totals total_of(const lab *l, zoe_body_id first, uint32_t count) {
    totals sum = {0};
    for (zoe_body_id id = first; id < first + count; id++) {
        zoe_body_info info = info_of(l, id);
        vec3 momentum = v3_scale(velocity_of(l, id), info.mass);
        vec3 own = spin_momentum_of(l, id);
        sum.momentum = v3_add(sum.momentum, momentum);
        sum.angular =
            v3_add(sum.angular, v3_add(own, v3_cross(d3_round(info.center_of_mass), momentum)));
        sum.energy += (v3_dot(momentum, velocity_of(l, id)) + v3_dot(own, spin_of(l, id))) / 2;
        sum.mass += info.mass;
    }
    return sum;
}

static void collisions_conserve_momentum_and_angular_momentum_and_make_no_energy(void **state) {
    lab *l = *state;
    for (uint32_t trial = 0; trial < 150; trial++) {
        zoe_settings settings = in_space();
        settings.tick_rate = trial % 5 ? 60 : 600;
        start(l, settings);
        uint32_t count = 2 + trial % 3;
        zoe_body_id first = ZOE_FIRST_AUTOMATIC_ID;
        quat frame = any_rotation(l->f);
        for (uint32_t i = 0; i < count; i++) {
            vec3 out = quat_rotate(quat_mul(frame, turn_about(v3(0, 0, 1), 1.57F * (float)i)),
                                   v3(2, 0, 0));
            uint32_t kind = (uint32_t)between(l->f, 0, SOLID_TYPES - 0.01F);
            zoe_body_desc desc = body_at(any_solid(l->f, kind, 0.6F), out.x, out.y, out.z);
            desc.rotation = any_rotation(l->f);
            desc.velocity = v3_step(in_cube(l->f, 0.2F), out, -2);
            desc.spin = in_cube(l->f, 2);
            desc.mass = between(l->f, 1, 5);
            desc.restitution = (float)(trial % 2) / 2;
            put(l, desc);
        }
        commit(l);
        totals before = total_of(l, first, count);
        run(l, (int)settings.tick_rate);
        totals after = total_of(l, first, count);
        /* Each body brings momentum m v, with v = 4 m/s. Lever arms are taken once a tick, so they
         * may be out by half of one tick's travel. */
        float scale = before.mass * 4;
        assert_same_vector(after.momentum, before.momentum, 1e-5 * scale);
        assert_same_vector(after.angular, before.angular, scale * 0.5 * 4 / settings.tick_rate);
        assert_between(after.energy, 0, 1.001 * before.energy);
        assert_true(l->seen[ZOE_EVENT_HIT] > 0 || after.energy > 0.99 * before.energy);
    }
}

static void two_balls_rebound_by_the_larger_restitution(void **state) {
    lab *l = *state;
    for (int quarters = 0; quarters <= 4; quarters++) {
        start(l, in_space());
        float e = (float)quarters / 4;
        zoe_body_desc desc = moving(body_at(l->ball, 0, 0, 0), v3(4, 0, 0));
        desc.mass = 1;
        zoe_body_id light = put(l, desc);
        desc = body_at(l->ball, 2.03, 0, 0);
        desc.mass = 3;
        desc.restitution = e;
        zoe_body_id heavy = put(l, desc);
        run(l, 40);
        assert_same_vector(velocity_of(l, light), v3(1 - 3 * e, 0, 0), 0.02);
        assert_same_vector(velocity_of(l, heavy), v3(1 + e, 0, 0), 0.02);
    }
}

static void bodies_collide_only_if_each_category_meets_the_other_mask(void **state) {
    lab *l = *state;
    for (uint32_t trial = 0; trial < 12; trial++) {
        start(l, in_space());
        zoe_body_desc a = (trial < 8 ? body_at : particle_at)(l->ball, 0, 0, 0);
        zoe_body_desc b = (trial < 4   ? fixed_at
                           : trial < 8 ? body_at
                                       : particle_at)(l->ball, 2, 0, 0);
        a.category = 1U << 31;
        b.category = 6;
        a.mask = trial & 1 ? 2 : ~6U;
        b.mask = trial & 2 ? 1U << 31 : 0xFFFF;
        zoe_body_id id = put(l, moving(a, v3(3, 0, 0)));
        put(l, b);
        run(l, 60);
        assert_int_equal(velocity_of(l, id).x < 3, trial % 4 == 3);
    }
}

static void assert_parts_gently(lab *l, zoe_body_id first, uint32_t count, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        run(l, 1);
        /* One contact parts at 3 m/s; a clump may reach the 5 of the reference scene. */
        assert_between(top_speed(l, first, count), 0, count == 2 ? 3.01 : 5);
    }
    assert_between(least_distance(l, first, count), 0.98, INFINITY);
}

static void assert_overlaps_part(lab *l, uint32_t count, bool in_a_row) {
    zoe_body_desc kinds[] = {body_at(l->cube, 0, 0, 0), body_at(l->ball, 0, 0, 0),
                             particle_at(l->ball, 0, 0, 0)};
    for (zoe_body_desc *desc = kinds; desc < kinds + COUNT_OF(kinds); desc++) {
        start(l, in_space());
        for (uint32_t i = 0; i < count; i++) {
            desc->position = d3(in_a_row ? v3(0.3F * (float)i, 0, 0) : in_cube(l->f, 0.6F));
            put(l, *desc);
        }
        assert_parts_gently(l, ZOE_FIRST_AUTOMATIC_ID, count, 240);
    }
}

static void an_overlapping_pair_or_row_parts_at_a_capped_speed(void **state) {
    assert_overlaps_part(*state, 2, true);
    assert_overlaps_part(*state, 10, true);
}

static void an_overlapping_clump_parts_at_a_capped_speed(void **state) {
    for (int trial = 0; trial < 4; trial++)
        assert_overlaps_part(*state, 64, false);
}

static vec3 parting_of(lab *l, zoe_body_desc desc, zoe_body_id first) {
    start(l, in_space());
    for (desc.id = first; desc.id < first + 2; desc.id++)
        put(l, desc);
    assert_parts_gently(l, first, 2, 90);
    assert_same_vector(place_of(l, first), v3_neg(place_of(l, first + 1)), 1e-4);
    return v3_unit_or(place_of(l, first), v3_all(0));
}

static void coincident_bodies_part_in_a_direction_that_their_ids_decide(void **state) {
    lab *l = *state;
    const zoe_body_desc twins[] = {body_at(l->ball, 0, 0, 0), particle_at(l->ball, 0, 0, 0),
                                   body_at(l->cube, 0, 0, 0)};
    for (size_t kind = 0; kind < COUNT_OF(twins); kind++) {
        vec3 sum = v3_all(0);
        for (zoe_body_id first = 0; first < 20; first++) {
            vec3 direction = parting_of(l, twins[kind], first);
            assert_same_vector(parting_of(l, twins[kind], first), direction, 0);
            sum = v3_add(sum, direction);
        }
        assert_between(v3_length(sum), 0, 12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(mass_and_inertia_follow_from_the_shape),
        LAB_TEST(a_body_spun_about_its_middle_axis_flips_and_keeps_its_momentum),
        LAB_TEST(a_free_top_precesses_at_eulers_rate),
        LAB_TEST(collisions_conserve_momentum_and_angular_momentum_and_make_no_energy),
        LAB_TEST(two_balls_rebound_by_the_larger_restitution),
        LAB_TEST(bodies_collide_only_if_each_category_meets_the_other_mask),
        LAB_TEST(an_overlapping_pair_or_row_parts_at_a_capped_speed),
        LAB_TEST(an_overlapping_clump_parts_at_a_capped_speed),
        LAB_TEST(coincident_bodies_part_in_a_direction_that_their_ids_decide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
