/* Ids, streams, and edits that cannot be made. */
#include "lab.h"

static zoe_body_id put_as(lab *l, zoe_body_id id, double x) {
    zoe_body_desc desc = body_at(l->ball, x, 0, 0);
    desc.id = id;
    return put(l, desc);
}

static void an_automatic_id_is_its_stream_and_a_counter_that_never_repeats(void **state) {
    lab *l = *state;
    assert_int_equal(put_as(l, ZOE_NO_ID, 0), ZOE_FIRST_AUTOMATIC_ID);
    assert_int_equal(put_as(l, 5, 2), 5);
    zoe_body_id second = put_as(l, ZOE_NO_ID, 4);
    assert_int_equal(second, ZOE_FIRST_AUTOMATIC_ID + 1);

    zoe_edits *other = NULL;
    assert_refused(zoe_edits_create(l->f->engine, NULL, ZOE_MAX_STREAM + 1, &other), "stream");
    assert_ok(zoe_edits_create(l->f->engine, l->world, 3, &other));
    zoe_body_desc desc = body_at(l->cube, 6, 0, 0);
    zoe_body_id theirs = 0;
    assert_ok(zoe_spawn(other, &desc, &theirs));
    assert_int_equal(theirs, 4 * ZOE_FIRST_AUTOMATIC_ID);
    assert_ok(zoe_edits_append(l->edits, other));
    zoe_edits_destroy(other);
    assert_ok(zoe_despawn(l->edits, second));
    run(l, 1);
    assert_ptr_equal(desc_of(l, theirs).shape, l->cube);

    static const uint64_t counters[] = {2, 0, 0, 1};
    for (uint32_t stream = 0; stream < COUNT_OF(counters); stream++) {
        assert_ok(zoe_edits_create(l->f->engine, l->world, stream, &other));
        assert_int_equal(zoe_edits_counter(other), counters[stream]);
        zoe_edits_destroy(other);
    }
    assert_int_equal(put_as(l, ZOE_NO_ID, 8), second + 1);
    assert_ok(zoe_edits_set_counter(l->edits, 1));
    assert_int_equal(put_as(l, ZOE_NO_ID, 10), second);
    assert_ok(zoe_edits_set_counter(l->edits, ZOE_FIRST_AUTOMATIC_ID));
    assert_fails(zoe_spawn(l->edits, &desc, NULL), ZOE_ERROR_LIMIT, "stream 0");
}

static void a_chosen_id_is_refused_only_while_it_is_alive(void **state) {
    lab *l = *state;
    put_as(l, 9, 1);
    put_as(l, 9, 2);
    commit(l);
    const zoe_event *skipped = find_event(l, ZOE_EVENT_EDIT_SKIPPED, 9, 1);
    assert_true(skipped && skipped->status == ZOE_ERROR_EXISTS);
    assert_close(place_of(l, 9).x, 1, 0);
    for (int x = 3; x < 6; x++) {
        assert_ok(zoe_despawn(l->edits, 9));
        put_as(l, 9, x);
    }
    run(l, 1);
    assert_close(place_of(l, 9).x, 5, 0);
    assert_int_equal(zoe_world_body_count(l->world), 1);
    assert_int_equal(l->seen[ZOE_EVENT_EDIT_SKIPPED], 1);
}

static void reading_an_absent_id_is_an_error_that_names_it(void **state) {
    lab *l = *state;
    const zoe_body_id ids[] = {put_as(l, 1, 0), 4242};
    commit(l);
    const zoe_world *w = l->world;
    zoe_body_state states[2];
    zoe_pose poses[2];
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    zoe_body_info info = ZOE_BODY_INFO_INIT;
    uint64_t hash = 0;
    size_t count = 0;
    const zoe_status absent = ZOE_ERROR_NOT_FOUND;
    assert_false(zoe_world_has_body(w, 4242));
    assert_fails(zoe_world_body_state(w, 4242, states), absent, "4242");
    assert_fails(zoe_world_body_desc(w, 4243, &desc), absent, "4243");
    assert_fails(zoe_world_body_info(w, 4244, &info), absent, "4244");
    assert_fails(zoe_world_body_hash(w, 4245, &hash), absent, "4245");
    assert_fails(zoe_world_contacts(w, 4246, NULL, 0, &count), absent, "4246");
    assert_fails(zoe_world_states(w, ids, 2, states), absent, "4242");
    assert_fails(zoe_world_poses(w, ids, 2, poses), absent, "4242");
    assert_fails(zoe_world_interpolate(w, w, 0.5F, ids, 2, poses), absent, "4242");
}

static void an_edit_that_cannot_be_made_is_skipped_and_reported(void **state) {
    lab *l = *state;
    zoe_body_id wall = put(l, fixed_at(l->cube, 5, 0, 0));
    put_as(l, 1, 0);
    run(l, 1);
    assert_ok(zoe_set_velocity(l->edits, 1, v3(2, 0, 0)));
    zoe_world *plain = NULL;
    assert_ok(zoe_tick(l->f->engine, l->world, l->edits, &plain));
    assert_ok(zoe_add_impulse(l->edits, 77, v3_all(1)));
    assert_ok(zoe_set_velocity(l->edits, wall, v3_all(1)));
    assert_ok(zoe_set_motion(l->edits, wall, ZOE_MOTION_PARTICLE));
    run(l, 1);
    assert_int_equal(zoe_world_hash(l->world), zoe_world_hash(plain));
    zoe_world_release(plain);
    for (uint64_t number = 1; number <= 3; number++) {
        const zoe_event *e = find_event(l, ZOE_EVENT_EDIT_SKIPPED, number == 1 ? 77 : wall, number);
        assert_true(e && e->status == (number == 1 ? ZOE_ERROR_NOT_FOUND : ZOE_ERROR_ARGUMENT));
    }
}

static void in_a_strict_world_it_fails_the_whole_tick(void **state) {
    lab *l = *state;
    zoe_settings settings = on_earth();
    settings.strict = 1;
    start(l, settings);
    put_as(l, 1, 0);
    run(l, 1);
    const zoe_world *before = l->world;
    uint64_t hash = zoe_world_hash(before);
    assert_ok(zoe_despawn(l->edits, 1));
    assert_ok(zoe_wake(l->edits, 77));
    assert_fails(zoe_advance(l->f->engine, &l->world, l->edits), ZOE_ERROR_NOT_FOUND, "77");
    assert_ptr_equal(l->world, before);
    assert_int_equal(zoe_world_hash(l->world), hash);
    assert_int_equal(zoe_edits_count(l->edits), 2);
}

static void bodies_are_listed_in_id_order_whether_or_not_they_rest(void **state) {
    lab *l = *state;
    for (uint64_t i = 0; i < 101; i++) {
        zoe_body_desc desc = (i % 3 ? body_at : fixed_at)(l->ball, 2 * (double)i, 0, 0);
        desc.id = i * 37 % 101;
        put(l, desc);
    }
    run(l, 2);
    zoe_body_id ids[102] = {0};
    size_t count = 0;
    assert_ok(zoe_world_bodies(l->world, ids, 50, &count));
    assert_true(count == 101 && ids[50] == 0);
    assert_ok(zoe_world_bodies(l->world, ids, 102, &count));
    zoe_body_state states[101];
    assert_ok(zoe_world_states(l->world, ids, 101, states));
    for (uint64_t i = 0; i < 101; i++) {
        assert_int_equal(ids[i], i);
        assert_close(states[i * 37 % 101].position.x, 2 * i, 0);
    }
}

static void a_body_reads_back_as_it_was_described_with_no_time_passed(void **state) {
    lab *l = *state;
    zoe_body_desc desc = moving(body_at(l->cube, 1e8 + 0.125, 2, 3), v3(4, 5, 6));
    desc.id = 12;
    desc.spin = v3(7, 8, 9);
    desc.force = v3(10, 11, 12);
    desc.torque = v3(13, 14, 15);
    desc.surface_velocity = v3(16, 17, 18);
    desc.rotation = (quat){0, 3, 0, 0};
    desc.category = 6;
    desc.mask = 5;
    desc.flags = ZOE_BODY_NEVER_SLEEP;
    put(l, desc);
    float *properties[] = {&desc.density,
                           &desc.mass,
                           &desc.friction,
                           &desc.restitution,
                           &desc.rolling_resistance,
                           &desc.drag,
                           &desc.quadratic_drag,
                           &desc.spin_drag,
                           &desc.gravity_scale,
                           &desc.fall_multiplier};
    for (uint32_t k = 0; k < COUNT_OF(properties); k++) {
        *properties[k] = (float)(k + 1) / 16;
        assert_ok(zoe_set_property(l->edits, 12, (zoe_property)k, *properties[k]));
    }
    commit(l);
    desc.rotation.y = 1;
    zoe_body_desc read = desc_of(l, 12);
    assert_memory_equal(&read, &desc, sizeof desc);
    assert_int_equal(zoe_world_tick_count(l->world), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(an_automatic_id_is_its_stream_and_a_counter_that_never_repeats),
        LAB_TEST(a_chosen_id_is_refused_only_while_it_is_alive),
        LAB_TEST(reading_an_absent_id_is_an_error_that_names_it),
        LAB_TEST(an_edit_that_cannot_be_made_is_skipped_and_reported),
        LAB_TEST(in_a_strict_world_it_fails_the_whole_tick),
        LAB_TEST(bodies_are_listed_in_id_order_whether_or_not_they_rest),
        LAB_TEST(a_body_reads_back_as_it_was_described_with_no_time_passed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
