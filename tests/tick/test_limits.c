/* What holds bodies to a region: planar worlds, locks, the limit and the supported range. */
#include "lab.h"

static void in_a_planar_world_bodies_keep_their_z_and_turn_about_z_only(void **state) {
    lab *l = *state;
    zoe_settings settings = on_earth();
    settings.planar = 1;
    settings.gravity.z = 3;
    start(l, settings);
    zoe_body_id ground = put_ground(l);
    for (uint32_t i = 1; i <= 24; i++) {
        zoe_body_desc desc =
            body_at(any_solid(l->f, i % SOLID_TYPES, 0.6F), between(l->f, -1, 1), i, i / 256.0);
        desc.velocity = in_cube(l->f, 2);
        desc.spin = in_cube(l->f, 5);
        put(l, desc);
    }
    run(l, 180);
    float turned = 0;
    for (uint32_t i = 1; i <= 24; i++) {
        zoe_body_state s = state_of(l, ground + i);
        assert_close(s.position.z, i / 256.0, 0);
        assert_true(s.rotation.x == 0 && s.rotation.y == 0 && s.velocity.z == 0);
        assert_between(s.position.y, -0.6, 10);
        turned += fabsf(s.rotation.z);
    }
    assert_true(turned > 5);
}

static void a_locked_axis_never_moves_and_the_others_do(void **state) {
    lab *l = *state;
    for (uint32_t locks = 0; locks < 64; locks++) {
        start(l, in_space());
        zoe_body_desc desc = moving(body_at(make_box(l->f, 0.3F, 0.5F, 0.7F), 0, 0, 0), v3_all(1));
        desc.locks = locks;
        desc.force = desc.torque = v3_all(100);
        zoe_body_id id = put(l, desc);
        put(l, moving(body_at(l->ball, -1.5, -1.2, -1), v3_all(6)));
        assert_ok(zoe_add_impulse_at(l->edits, id, v3(10, 20, 30), (dvec3){1, -1, 0.5}));
        run(l, 40);
        assert_true(l->seen[ZOE_EVENT_HIT] > 0);
        for (uint32_t axis = 0; axis < 3; axis++) {
            assert_int_equal(v3_at(place_of(l, id), axis) == 0, locks >> axis & 1);
            assert_int_equal(v3_at(spin_of(l, id), axis) == 0, locks >> (3 + axis) & 1);
        }
    }
}

static void a_hinged_box_turns_by_its_moment_about_the_free_axis(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_desc desc = body_at(make_box(l->f, 1, 2, 3), 0, 0, 0);
    desc.mass = 3;
    desc.rotation = any_rotation(l->f);
    desc.locks = ZOE_LOCK_SPIN_X | ZOE_LOCK_SPIN_Y;
    zoe_body_id id = put(l, desc);
    assert_ok(zoe_add_spin_impulse(l->edits, id, v3(5, 6, 7)));
    run(l, 60);
    vec3 axis = quat_unrotate(desc.rotation, v3(0, 0, 1));
    float moment = v3_dot(v3_mul(axis, axis), v3(13, 10, 5));
    assert_same_vector(spin_of(l, id), v3(0, 0, 7 / moment), 1e-4);
}

static void a_body_locked_along_the_blow_is_a_wall(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_desc desc = body_at(l->ball, 2, 0, 0);
    desc.locks = ZOE_LOCK_X;
    for (int particles = 0; particles < 2; particles++) {
        desc.motion = particles ? ZOE_MOTION_PARTICLE : ZOE_MOTION_DYNAMIC;
        desc.position.y = 5 * particles;
        put(l, desc);
        zoe_body_desc other = moving(desc, v3(3, 0, 0));
        other.locks = 0;
        other.position.x = 0;
        zoe_body_id id = put(l, other);
        run(l, 60);
        assert_between(place_of(l, id).x, 0, 1.001);
    }
}

static void the_limit_holds_every_kind_of_body_at_any_speed(void **state) {
    lab *l = *state;
    for (uint32_t trial = 0; trial < 42; trial++) {
        zoe_settings settings = in_space();
        settings.limit_center = (dvec3){1000, 2000, 3000};
        settings.limit_radius = 6;
        settings.planar = trial % 2;
        start(l, settings);
        uint32_t kind = trial / 2 % 7;
        zoe_body_desc desc = kind == SOLID_TYPES ? particle_at(l->ball, 0, 0, 0)
                                                 : body_at(any_solid(l->f, kind, 0.5F), 0, 0, 0);
        desc.position = (dvec3){1001, 2002, settings.planar ? 0 : 3000};
        vec3 heading =
            v3_unit_or(v3_mul(any_direction(l->f), v3(1, 1, (float)!settings.planar)), v3(1, 0, 0));
        desc.velocity = v3_scale(heading, trial < 14 ? 10.0F : trial < 28 ? 50.0F : 400.0F);
        zoe_body_id id = put(l, desc);
        for (int tick = 0; tick < 120; tick++) {
            run(l, 1);
            vec3 out = dv3_sub(info_of(l, id).center_of_mass, settings.limit_center);
            out.z = settings.planar ? 0 : out.z;
            assert_between(v3_length(out), 0, kind == SOLID_TYPES ? 5.55 : 6);
        }
        assert_true(l->seen[ZOE_EVENT_CONTACT_BEGIN] > 0);
    }
}

static void bodies_rest_on_the_limit_and_those_outside_are_brought_in(void **state) {
    lab *l = *state;
    zoe_settings settings = on_earth();
    settings.limit_radius = 5;
    for (int trial = 0; trial < 4; trial++) {
        start(l, settings);
        zoe_body_id id = put(l, (trial % 2 ? particle_at : body_at)(trial % 2 ? l->ball : l->cube,
                                                                    0, trial < 2 ? 0 : -9, 0));
        run_until_asleep(l);
        assert_close(place_of(l, id).y, trial % 2 ? -4.5 : 0.5 - sqrt(25 - 0.5), 0.002);
        zoe_contact contact;
        size_t count = 0;
        assert_ok(zoe_world_contacts(l->world, id, &contact, 1, &count));
        assert_true(count > 0 && contact.other == ZOE_LIMIT_ID);
    }
}

static void a_body_that_leaves_the_range_is_reported_and_gone(void **state) {
    lab *l = *state;
    zoe_body_id ground = put_ground(l);
    zoe_body_desc desc = moving(body_at(l->cube, ZOE_MAX_POSITION - 1.05, 0.5, 0), v3(6, 0, 0));
    desc.friction = 0;
    zoe_body_id lost = put(l, desc);
    desc.position = (dvec3){ZOE_MAX_POSITION - 1.55 + 0.25, 1.5, 0};
    zoe_body_id rider = put(l, desc);
    run(l, 10);
    assert_int_equal(l->seen[ZOE_EVENT_OUT_OF_RANGE], 0);
    run(l, 1);
    assert_non_null(find_event(l, ZOE_EVENT_OUT_OF_RANGE, lost, ZOE_NO_ID));
    assert_non_null(find_event(l, ZOE_EVENT_CONTACT_END, ground, lost));
    assert_non_null(find_event(l, ZOE_EVENT_CONTACT_END, lost, rider));
    assert_false(zoe_world_has_body(l->world, lost));
    run(l, 10);
    assert_int_equal(l->seen[ZOE_EVENT_OUT_OF_RANGE], 2);
    assert_int_equal(l->seen[ZOE_EVENT_CONTACT_BEGIN], l->seen[ZOE_EVENT_CONTACT_END]);
    assert_int_equal(zoe_world_body_count(l->world), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(in_a_planar_world_bodies_keep_their_z_and_turn_about_z_only),
        LAB_TEST(a_locked_axis_never_moves_and_the_others_do),
        LAB_TEST(a_hinged_box_turns_by_its_moment_about_the_free_axis),
        LAB_TEST(a_body_locked_along_the_blow_is_a_wall),
        LAB_TEST(the_limit_holds_every_kind_of_body_at_any_speed),
        LAB_TEST(bodies_rest_on_the_limit_and_those_outside_are_brought_in),
        LAB_TEST(a_body_that_leaves_the_range_is_reported_and_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
