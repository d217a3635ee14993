/* Malformed values are refused by name when they are written, and change nothing. */
#include "lab.h"

static const float non_numbers[] = {NAN, INFINITY, -INFINITY};

#define assert_no_spawn(field, value)                            \
    do {                                                         \
        zoe_body_desc desc = body_at(l->ball, 0, 0, 0);          \
        desc.field = value;                                      \
        assert_refused(zoe_spawn(l->edits, &desc, &id), #field); \
    } while (0)

static void a_spawn_with_a_number_that_is_not_one_is_refused(void **state) {
    lab *l = *state;
    zoe_body_id id = 7;
    for (const float *bad = non_numbers; bad < non_numbers + 3; bad++) {
        assert_no_spawn(position.y, *bad);
        assert_no_spawn(rotation.w, *bad);
        assert_no_spawn(velocity.x, *bad);
        assert_no_spawn(spin.z, *bad);
        assert_no_spawn(force.y, *bad);
        assert_no_spawn(torque.x, *bad);
        assert_no_spawn(surface_velocity.z, *bad);
        assert_no_spawn(density, *bad);
        assert_no_spawn(mass, *bad);
        assert_no_spawn(friction, *bad);
        assert_no_spawn(restitution, *bad);
        assert_no_spawn(rolling_resistance, *bad);
        assert_no_spawn(drag, *bad);
        assert_no_spawn(quadratic_drag, *bad);
        assert_no_spawn(spin_drag, *bad);
        assert_no_spawn(gravity_scale, *bad);
        assert_no_spawn(fall_multiplier, *bad);
    }
    assert_int_equal(id, 7);
    assert_int_equal(zoe_edits_count(l->edits) + zoe_edits_counter(l->edits), 0);
}

static void a_spawn_out_of_range_or_at_odds_with_itself_is_refused(void **state) {
    lab *l = *state;
    zoe_body_id id = 7;
    assert_no_spawn(position.x, 1.001 * ZOE_MAX_POSITION);
    assert_no_spawn(velocity.y, -1.001F * ZOE_MAX_SPEED);
    assert_no_spawn(rotation, (quat){0});
    assert_no_spawn(shape, NULL);
    assert_no_spawn(id, ZOE_LIMIT_ID);
    assert_no_spawn(motion, 4);
    assert_no_spawn(density, 0);
    assert_no_spawn(mass, -1);
    assert_no_spawn(mass, 1e-30F);
    assert_no_spawn(friction, -0.1F);
    assert_no_spawn(restitution, 1.1F);
    assert_no_spawn(drag, -1);
    assert_no_spawn(locks, 64);
    assert_no_spawn(flags, 1U << 20);
    assert_no_spawn(reserved, 1);
    zoe_body_desc odd[] = {body_at(make_plane(l->f), 0, 0, 0), particle_at(l->cube, 0, 0, 0),
                           moving(fixed_at(l->cube, 0, 0, 0), v3(1, 0, 0)),
                           particle_at(l->ball, 0, 0, 0)};
    odd[3].spin.x = 1;
    static const char *const fields[] = {"motion", "shape", "velocity", "spin"};
    for (size_t i = 0; i < COUNT_OF(odd); i++)
        assert_refused(zoe_spawn(l->edits, &odd[i], &id), fields[i]);
    assert_int_equal(id, 7);
    assert_int_equal(zoe_edits_count(l->edits) + zoe_edits_counter(l->edits), 0);
}

static void every_edit_refuses_a_number_that_is_not_one(void **state) {
    zoe_edits *e = ((lab *)*state)->edits;
    const quat unturned = quat_identity();
    for (const float *bad = non_numbers; bad < non_numbers + 3; bad++) {
        vec3 v = v3(0, *bad, 0);
        dvec3 p = {0, 0, *bad};
        quat q = {*bad, 0, 0, 1};
        assert_refused(zoe_set_position(e, 1, p), "position.z");
        assert_refused(zoe_set_rotation(e, 1, q), "rotation.x");
        assert_refused(zoe_set_pose(e, 1, (zoe_pose){p, unturned}), "position.z");
        assert_refused(zoe_move_to(e, 1, (zoe_pose){.rotation = q}), "rotation.x");
        assert_refused(zoe_correct(e, 1, &(zoe_body_state){.rotation = unturned, .spin = v}),
                       "spin.y");
        assert_refused(zoe_set_velocity(e, 1, v), "velocity.y");
        assert_refused(zoe_set_spin(e, 1, v), "spin.y");
        assert_refused(zoe_set_force(e, 1, v), "force.y");
        assert_refused(zoe_set_torque(e, 1, v), "torque.y");
        assert_refused(zoe_add_force(e, 1, v), "force.y");
        assert_refused(zoe_add_force_at(e, 1, v3_all(1), p), "point.z");
        assert_refused(zoe_add_torque(e, 1, v), "torque.y");
        assert_refused(zoe_add_impulse(e, 1, v), "impulse.y");
        assert_refused(zoe_add_impulse_at(e, 1, v, (dvec3){0}), "impulse.y");
        assert_refused(zoe_add_spin_impulse(e, 1, v), "impulse.y");
        assert_refused(zoe_set_surface_velocity(e, 1, v), "surface_velocity.y");
        assert_refused(zoe_set_property(e, 1, ZOE_PROPERTY_FRICTION, *bad), "friction");
        const zoe_body_id ids[] = {1, 2, 3};
        const vec3 vectors[] = {v3_all(1), v3_all(1), v};
        assert_refused(zoe_set_forces(e, ids, 3, vectors), "item 2: force.y");
        assert_refused(zoe_set_velocities(e, ids, 3, vectors), "item 2: velocity.y");
    }
    assert_refused(zoe_set_rotation(e, 1, (quat){0}), "rotation");
    assert_refused(zoe_set_motion(e, 1, (zoe_motion)4), "motion");
    assert_refused(zoe_set_shape(e, 1, NULL), "shape");
    assert_refused(zoe_set_property(e, 1, (zoe_property)15, 1), "property");
    assert_refused(zoe_set_property(e, 1, ZOE_PROPERTY_MASS, 0), "mass");
    assert_refused(zoe_set_locks(e, 1, 64), "locks");
    assert_refused(zoe_set_flags(e, 1, 1U << 20), "flags");
    assert_int_equal(zoe_edits_count(e), 0);
}

#define assert_no_settings(field, value)                                           \
    do {                                                                           \
        zoe_settings settings = on_earth();                                        \
        settings.field = value;                                                    \
        assert_refused(zoe_set_settings(l->edits, &settings), #field);             \
        assert_refused(zoe_world_create(l->f->engine, &settings, &world), #field); \
    } while (0)

static void bad_settings_are_refused(void **state) {
    lab *l = *state;
    zoe_world *world = NULL;
    assert_no_settings(substeps, 0);
    assert_no_settings(substeps, 1001);
    assert_no_settings(tick_rate, 0);
    assert_no_settings(tick_rate, NAN);
    assert_no_settings(limit_center.x, 2e9);
    assert_no_settings(limit_radius, -1);
    assert_no_settings(gravity.y, INFINITY);
    assert_no_settings(wind.z, NAN);
    assert_no_settings(hit_speed, -1);
    assert_no_settings(reserved, 1);
    assert_null(world);
    assert_int_equal(zoe_edits_count(l->edits), 0);
}

static void a_missing_argument_is_named(void **state) {
    lab *l = *state;
    zoe_engine *engine = l->f->engine;
    zoe_body_id id = put(l, body_at(l->ball, 0, 0, 0));
    commit(l);
    zoe_world *world = NULL;
    size_t count = 0;
    zoe_pose pose;
    assert_refused(zoe_tick(NULL, l->world, NULL, &world), "engine");
    assert_refused(zoe_tick(engine, NULL, NULL, &world), "before");
    assert_refused(zoe_apply(engine, l->world, NULL, NULL), "after");
    assert_refused(zoe_advance(engine, &world, NULL), "world");
    assert_refused(zoe_spawn(l->edits, NULL, NULL), "zoe_body_desc");
    assert_refused(zoe_despawn(NULL, id), "edits");
    assert_refused(zoe_correct(l->edits, id, NULL), "state");
    assert_refused(zoe_set_forces(l->edits, &id, 1, NULL), "forces");
    assert_refused(zoe_edits_append(l->edits, l->edits), "more");
    assert_refused(zoe_world_bodies(l->world, NULL, 1, &count), "bodies");
    assert_refused(zoe_world_body_state(l->world, id, NULL), "state");
    assert_refused(zoe_world_body_info(l->world, id, NULL), "zoe_body_info");
    assert_refused(zoe_world_poses(NULL, &id, 1, &pose), "world");
    assert_refused(zoe_world_contacts(l->world, id, NULL, 0, NULL), "count");
    assert_refused(zoe_world_interpolate(l->world, l->world, NAN, &id, 1, &pose), "fraction");
}

static void a_descriptor_is_read_and_written_within_its_own_size(void **state) {
    lab *l = *state;
    struct {
        zoe_body_desc known;
        uint64_t newer;
    } grown;
    memset(&grown, 0xFF, sizeof grown);
    zoe_body_desc_init(&grown.known, sizeof grown.known);
    const zoe_body_desc defaults = body_at(NULL, 0, 0, 0);
    assert_memory_equal(&grown.known, &defaults, sizeof defaults);
    grown.known.shape = l->ball;
    zoe_body_id id = put(l, grown.known);
    commit(l);
    assert_ok(zoe_world_body_desc(l->world, id, &grown.known));
    assert_int_equal(grown.newer, UINT64_MAX);

    grown.known.struct_size = sizeof grown;
    assert_fails(zoe_spawn(l->edits, &grown.known, NULL), ZOE_ERROR_UNSUPPORTED, "newer");
    assert_ok(zoe_world_body_desc(l->world, id, &grown.known));
    assert_int_equal(grown.known.struct_size, sizeof grown);
    assert_int_equal(grown.newer, 0);

    grown.known.struct_size = 0;
    assert_refused(zoe_spawn(l->edits, &grown.known, NULL), "struct_size");
    assert_refused(zoe_world_body_desc(l->world, id, &grown.known), "struct_size");
    assert_refused(zoe_world_settings(l->world, &(zoe_settings){0}), "struct_size");
    assert_refused(zoe_set_settings(l->edits, &(zoe_settings){0}), "struct_size");
    assert_refused(zoe_world_body_info(l->world, id, &(zoe_body_info){0}), "struct_size");
    assert_refused(zoe_engine_stats(l->f->engine, &(zoe_tick_stats){0}), "struct_size");
}

static void a_hundred_thousand_bodies_at_one_point_are_refused(void **state) {
    lab *l = *state;
    for (int i = 0; i < 100000; i++)
        put(l, body_at(l->ball, 1, 2, 3));
    assert_fails(zoe_advance(l->f->engine, &l->world, l->edits), ZOE_ERROR_LIMIT, "overlap");
    /* Five billion pairs would take 40 GB. */
    assert_between(zoe_engine_memory(l->f->engine), 0, 2e8);
    zoe_edits_clear(l->edits);
    run(l, 1);
    assert_int_equal(zoe_world_body_count(l->world), 0);
}

static void the_most_extreme_values_allowed_leave_no_nan_in_a_world(void **state) {
    lab *l = *state;
    static const float sizes[] = {ZOE_MIN_SIZE, 1, ZOE_MAX_SIZE};
    for (int trial = 0; trial < 60; trial++) {
        zoe_settings settings = on_earth();
        settings.tick_rate = trial % 3 ? 60 : trial % 2 ? 1 : 100000;
        start(l, settings);
        zoe_body_id ground = put_ground(l);
        for (int i = 0; i < 6; i++) {
            float size = sizes[(int)between(l->f, 0, 2.99F)];
            zoe_body_desc desc =
                body_at(i % 2 ? make_ball(l->f, size) : make_box(l->f, size, 1, 1), 0, i, 0);
            desc.mass = between(l->f, 0, 1) < 0.5 ? 2e-12F : 1e20F;
            desc.velocity = in_cube(l->f, trial % 2 ? ZOE_MAX_SPEED : 1);
            desc.spin = in_cube(l->f, trial % 4 ? 1 : ZOE_MAX_SPEED);
            desc.force = desc.torque = in_cube(l->f, trial % 5 ? 0 : 1e24F);
            desc.friction = desc.drag = desc.rolling_resistance = trial % 7 ? 0 : 1e6F;
            put(l, desc);
        }
        for (int tick = 0; tick < 10; tick++) {
            run(l, 1);
            for (zoe_body_id id = ground; id <= ground + 6; id++) {
                zoe_body_state s = {.rotation.w = 1};
                (void)zoe_world_body_state(l->world, id, &s);
                assert_true(isfinite(d3_dot(s.position, s.position) + v3_length(s.velocity) +
                                     v3_length(s.spin)));
                assert_close(quat_dot(s.rotation, s.rotation), 1, 1e-5);
            }
        }
        assert_int_equal(zoe_world_body_count(l->world) + l->seen[ZOE_EVENT_OUT_OF_RANGE], 7);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_spawn_with_a_number_that_is_not_one_is_refused),
        LAB_TEST(a_spawn_out_of_range_or_at_odds_with_itself_is_refused),
        LAB_TEST(every_edit_refuses_a_number_that_is_not_one),
        LAB_TEST(bad_settings_are_refused),
        LAB_TEST(a_missing_argument_is_named),
        LAB_TEST(a_descriptor_is_read_and_written_within_its_own_size),
        LAB_TEST(a_hundred_thousand_bodies_at_one_point_are_refused),
        LAB_TEST(the_most_extreme_values_allowed_leave_no_nan_in_a_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
