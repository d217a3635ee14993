/* Groups, and one-way bodies. */
#include "lab.h"

static void bodies_of_one_group_pass_through_each_other_and_nothing_else(void **state) {
    lab *l = *state;
    const uint32_t groups[][2] = {{0, 0}, {1, 2}, {7, 7}};
    for (size_t i = 0; i < 2 * COUNT_OF(groups); i++) {
        start(l, in_space());
        zoe_body_id ids[2];
        for (int k = 0; k < 2; k++) {
            zoe_body_desc desc = (i % 2 ? particle_at : body_at)(l->ball, k ? 1 : -1, 0, 0);
            desc.group = groups[i / 2][k];
            ids[k] = put(l, moving(desc, v3(k ? -2 : 2, 0, 0)));
        }
        run(l, 60);
        assert_int_equal(place_of(l, ids[0]).x > place_of(l, ids[1]).x, i / 2 == 2);
    }
}

static void a_sleeper_drops_through_what_joins_its_group(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_id low = put_column(l, 0, 2);
    assert_ok(zoe_set_group(l->edits, low + 1, 3));
    run_until_asleep(l);
    assert_ok(zoe_set_group(l->edits, low, 3));
    run_until_asleep(l);
    assert_close(place_of(l, low + 1).y, 0.5, 0.002);
    assert_int_equal(desc_of(l, low).group, 3);
}

/* Its top is at y = 0. It is upside down, so that its side is not the world's. */
static zoe_body_id put_platform(lab *l, zoe_motion motion) {
    zoe_body_desc desc = fixed_at(make_box(l->f, 3, 0.1F, 3), 0, -0.1, 0);
    desc.motion = motion;
    desc.rotation = (quat){1, 0, 0, 0};
    desc.one_way = v3(0, -2, 0);
    return put(l, desc);
}

static void any_shape_flies_up_through_a_platform_untouched_and_lands_on_it(void **state) {
    lab *l = *state;
    for (uint32_t kind = 0; kind <= SOLID_TYPES; kind++) {
        start(l, on_earth());
        put_platform(l, kind % 2 ? ZOE_MOTION_STATIC : ZOE_MOTION_KINEMATIC);
        zoe_body_desc desc = kind < SOLID_TYPES ? body_at(any_solid(l->f, kind, 0.4F), 0, -2, 0)
                                                : particle_at(l->ball, 0, -2, 0);
        desc.rolling_resistance = 0.1F;
        zoe_body_id id = put(l, moving(desc, v3(0, 9, 0)));
        run(l, 54);
        assert_same_vector(velocity_of(l, id), v3(0, 9 - 9.81F * 0.9F, 0), 1e-3);
        run_until_asleep(l);
        assert_between(info_of(l, id).center_of_mass.y, 0.01, 0.6);
    }
}

static void what_falls_short_or_comes_from_the_side_is_never_caught(void **state) {
    lab *l = *state;
    put_platform(l, ZOE_MOTION_STATIC);
    /* The first peaks with its foot 10 cm under the top. */
    zoe_body_id jumper = put(l, moving(body_at(l->cube, 0, -1.6, 2), v3(0, sqrtf(4 * 9.81F), 0)));
    zoe_body_desc level = moving(body_at(l->cube, -5, 0.3, 0), v3(5, 0, 0));
    level.gravity_scale = 0;
    zoe_body_id flier = put(l, level);
    run(l, 120);
    assert_close(velocity_of(l, jumper).y, sqrt(4 * G) - 2 * G, 1e-3);
    assert_same_vector(place_of(l, flier), v3(5, 0.3F, 0), 1e-4);
    assert_int_equal(l->seen[ZOE_EVENT_CONTACT_BEGIN], 0);
}

static void a_platform_stops_a_bullet_from_above_and_bears_a_heavy_load(void **state) {
    lab *l = *state;
    zoe_body_id platform = put_platform(l, ZOE_MOTION_STATIC);
    const zoe_shape *shot = make_ball(l->f, 0.02F);
    zoe_body_id down = put(l, moving(body_at(shot, 2, 7, 0), v3(0, -300, 0)));
    zoe_body_desc heavy = body_at(l->cube, 0, 3, 0);
    heavy.mass = 1e5F;
    zoe_body_id load = put(l, heavy);
    put(l, body_at(l->cube, 0, 0.5, 0));
    run_until_asleep(l);
    assert_close(place_of(l, down).y, 0.02, 0.002);
    assert_close(place_of(l, load).y, 1.5, 0.02);
    assert_ok(zoe_set_one_way(l->edits, platform, v3(0, 1, 0)));
    run(l, 60);
    assert_close(velocity_of(l, load).y, -G, 0.3);
}

static void a_crate_slides_over_thin_tiles_and_a_mesh_and_rides_a_lift(void **state) {
    lab *l = *state;
    for (int k = 0; k < 4; k++) {
        const zoe_shape *tile = k == 2 ? make_block(l->f, ZOE_SHAPE_MESH, v3(1, 0.01F, 1), 1)
                                       : make_box(l->f, 1, 0.01F, 1);
        zoe_body_desc desc = kinematic_at(tile, 2 * k, -0.01, 0);
        desc.one_way = v3(0, 1, 0);
        put(l, desc);
    }
    zoe_body_id crate =
        put(l, moving(body_at(l->cube, 0, 0.5, 0), v3(sqrtf(12 * 0.6F * 9.81F), 0, 0)));
    run_until_asleep(l);
    assert_same_vector(place_of(l, crate), v3(6, 0.5F, 0), 0.05);
    assert_ok(zoe_set_velocity(l->edits, crate - 1, v3(0, 4, 0)));
    run(l, 60);
    assert_close(place_of(l, crate).y, 4.5, 0.02);
}

static void a_dynamic_one_way_body_and_what_is_inside_it_both_sleep(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_desc desc = body_at(l->cube, 0, 0.5, 0);
    desc.one_way = v3(0, -1, 0);
    zoe_body_id ghost = put(l, desc);
    run(l, 10);
    zoe_body_id inside = put(l, body_at(l->cube, 0.4, 0.5, 0));
    run_until_asleep(l);
    assert_same_vector(place_of(l, inside), v3(0.4F, 0.5F, 0), 0.002);
    assert_same_vector(place_of(l, ghost), v3(0, 0.5F, 0), 0.002);
    assert_refused(zoe_set_one_way(l->edits, inside, v3(0, NAN, 0)), "one_way.y");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(bodies_of_one_group_pass_through_each_other_and_nothing_else),
        LAB_TEST(a_sleeper_drops_through_what_joins_its_group),
        LAB_TEST(any_shape_flies_up_through_a_platform_untouched_and_lands_on_it),
        LAB_TEST(what_falls_short_or_comes_from_the_side_is_never_caught),
        LAB_TEST(a_platform_stops_a_bullet_from_above_and_bears_a_heavy_load),
        LAB_TEST(a_crate_slides_over_thin_tiles_and_a_mesh_and_rides_a_lift),
        LAB_TEST(a_dynamic_one_way_body_and_what_is_inside_it_both_sleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
