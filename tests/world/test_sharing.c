/* What two worlds of one history have in common, and the reads that compare them. */
#include "lab.h"
#include "world/world.h"

/* The memory that each further kept tick holds, with 20 bodies awake among the sleepers. */
static double bytes_a_kept_tick(lab *l, int sleepers) {
    start(l, on_earth());
    put_ground(l);
    for (int i = 0; i < sleepers; i++) {
        zoe_body_desc desc = body_at(l->cube, i % 100 * 2, 0.5, 2 * floor(i / 100.0));
        desc.flags = i % (sleepers / 20) == 0 ? ZOE_BODY_NEVER_SLEEP : 0;
        put(l, desc);
    }
    run(l, 45);
    assert_int_equal(zoe_world_awake_count(l->world), 20);
    assert_ok(zoe_engine_trim(l->f->engine));
    run(l, 4);
    uint64_t before = zoe_engine_memory(l->f->engine);
    zoe_world *kept[50];
    for (int i = 0; i < 50; i++) {
        kept[i] = zoe_world_retain(l->world);
        run(l, 1);
    }
    double bytes = (double)(zoe_engine_memory(l->f->engine) - before) / 50;
    for (int i = 0; i < 50; i++)
        zoe_world_release(kept[i]);
    return bytes;
}

static void like_bodies_share_their_traits_however_many_kinds_there_are(void **state) {
    lab *l = *state;
    const uint32_t kinds = 100;
    start(l, in_space());
    for (uint32_t i = 0; i < 10 * kinds; i++) {
        zoe_body_desc desc = body_at(l->ball, 2 * i, 0, 0);
        desc.mass = (float)(1 + i % kinds);
        put(l, desc);
        if (i == 5 * kinds)
            run(l, 1);
    }
    run(l, 1);
    for (uint32_t i = kinds; i < 10 * kinds; i++)
        assert_ptr_equal(l->world->awake[i].traits, l->world->awake[i % kinds].traits);
}

static void the_memory_of_a_kept_tick_does_not_grow_with_the_sleepers(void **state) {
    double among_few = bytes_a_kept_tick(*state, 40);
    assert_between(bytes_a_kept_tick(*state, 4000), 1, 1.1 * among_few);
}

static void assert_changed(const zoe_world *a, const zoe_world *b, const zoe_body_id *expected,
                           size_t expected_count) {
    for (int way = 0; way < 2; way++) {
        zoe_body_id ids[16];
        size_t count = 0;
        assert_ok(zoe_world_changed_bodies(way ? a : b, way ? b : a, ids, 16, &count));
        assert_int_equal(count, expected_count);
        for (size_t i = 0; i < expected_count; i++)
            assert_int_equal(ids[i], expected[i]);
        assert_ok(zoe_world_changed_bodies(a, b, NULL, 0, &count));
        assert_int_equal(count, expected_count);
    }
}

static void the_changed_bodies_are_those_spawned_removed_moved_or_altered(void **state) {
    lab *l = *state;
    zoe_body_id ground = put_ground(l);
    for (int i = 0; i < 100; i++)
        put_column(l, 2 * i, 1);
    run_until_asleep(l);
    zoe_world *since = zoe_world_retain(l->world);
    run(l, 3);
    assert_ok(zoe_wake(l->edits, ground + 5));
    commit(l);
    assert_changed(l->world, since, NULL, 0);

    const zoe_body_id changed[] = {ground + 5, ground + 20, ground + 70, ground + 90,
                                   put_column(l, -5, 1)};
    assert_ok(zoe_set_velocity(l->edits, changed[0], v3(0, 1, 0)));
    assert_ok(zoe_despawn(l->edits, changed[1]));
    assert_ok(zoe_set_property(l->edits, changed[2], ZOE_PROPERTY_FRICTION, 0.1F));
    assert_ok(zoe_set_force(l->edits, changed[3], v3(1, 0, 0)));
    commit(l);
    assert_changed(l->world, since, changed, 5);
    run_until_asleep(l);
    assert_changed(l->world, since, changed, 5);
    zoe_world_release(since);
}

static void poses_are_interpolated_along_a_line_and_the_shorter_arc(void **state) {
    lab *l = *state;
    const vec3 axis = {0.6F, 0, 0.8F};
    zoe_body_desc desc = body_at(l->cube, 1e8, 0, 0);
    desc.rotation = turn_about(axis, 3);
    zoe_body_id ids[] = {put(l, desc), put(l, body_at(l->cube, 0, 7, 0)), 0};
    commit(l);
    zoe_world *from = zoe_world_retain(l->world);
    assert_ok(zoe_set_pose(l->edits, ids[0],
                           (zoe_pose){{1e8 + 1, 4, 0}, turn_about(axis, 5 - 2 * PI_F)}));
    assert_ok(zoe_despawn(l->edits, ids[1]));
    ids[2] = put(l, body_at(l->cube, 0, 9, 0));
    commit(l);
    for (int quarters = 0; quarters <= 4; quarters++) {
        float fraction = (float)quarters / 4;
        zoe_pose poses[3];
        assert_ok(zoe_world_interpolate(from, l->world, fraction, ids, 3, poses));
        assert_close(poses[0].position.x, 1e8 + fraction, 0);
        assert_close(poses[0].position.y, quarters, 0);
        assert_close(fabsf(quat_dot(poses[0].rotation, turn_about(axis, 3 + 2 * fraction))), 1,
                     1e-6);
        assert_true(poses[1].position.y == 7 && poses[2].position.y == 9);
    }
    zoe_world_release(from);
}

static void a_correction_to_the_state_a_body_has_does_nothing_at_all(void **state) {
    lab *l = *state;
    zoe_body_id ground = put_ground(l);
    zoe_body_id sleeper = put_column(l, 0, 2);
    run_until_asleep(l);
    for (int i = 0; i < 10; i++) {
        zoe_body_desc desc = body_at(any_solid(l->f, (uint32_t)i % SOLID_TYPES, 0.5F), 9, i + 1, 0);
        desc.spin = in_cube(l->f, 5);
        put(l, desc);
    }
    run(l, 1);
    for (int tick = 0; tick < 100; tick++) {
        zoe_world *plain = NULL;
        assert_ok(zoe_tick(l->f->engine, l->world, NULL, &plain));
        for (zoe_body_id id = ground; id < ground + 13; id++) {
            zoe_body_state same = state_of(l, id);
            assert_ok(zoe_correct(l->edits, id, &same));
        }
        run(l, 1);
        assert_int_equal(zoe_world_hash(l->world), zoe_world_hash(plain));
        zoe_world_release(plain);
    }
    zoe_body_state other = state_of(l, sleeper);
    other.position.x += 1e-9;
    assert_false(is_awake(l, sleeper));
    assert_ok(zoe_correct(l->edits, sleeper, &other));
    commit(l);
    zoe_body_state now = state_of(l, sleeper);
    assert_memory_equal(&now, &other, sizeof now);
    assert_true(is_awake(l, sleeper + 1));
}

static bool holds_traits(const zoe_world *world, const traits *kind) {
    for (uint32_t k = 0; k < world->traits->count; k++)
        if (world->traits->items[k] == kind)
            return true;
    return false;
}

static bool uses_traits(const zoe_world *world, const traits *kind) {
    for (uint32_t i = 0; i < world->awake_count; i++)
        if (world->awake[i].traits == kind)
            return true;
    return false;
}

static void a_world_holds_just_the_traits_of_its_awake_bodies(void **state) {
    lab *l = *state;
    put(l, body_at(l->ball, -9, 0, 0));
    for (int round = 0; round < 1000; round++) {
        for (int edits = (int)exp2f(between(l->f, 0, 4.5F)); edits > 0; edits--) {
            zoe_body_id id = (zoe_body_id)between(l->f, 0, 30);
            zoe_body_desc desc = body_at(l->ball, 2.0 * (double)id, 0, 0);
            desc.id = id;
            desc.motion = id % 5 ? ZOE_MOTION_DYNAMIC : ZOE_MOTION_STATIC;
            desc.drag = floorf(exp2f(between(l->f, -2, 4)));
            float choice = between(l->f, 0, 3);
            assert_ok(choice < 1   ? zoe_spawn(l->edits, &desc, NULL)
                      : choice < 2 ? zoe_despawn(l->edits, id)
                                   : zoe_set_property(l->edits, id, ZOE_PROPERTY_DRAG, desc.drag));
        }
        if (round % 3)
            run(l, 1);
        else
            commit(l);
        for (uint32_t i = 0; i < l->world->awake_count; i++)
            assert_true(holds_traits(l->world, l->world->awake[i].traits));
        for (uint32_t k = 0; k < l->world->traits->count; k++)
            assert_true(uses_traits(l->world, l->world->traits->items[k]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(like_bodies_share_their_traits_however_many_kinds_there_are),
        LAB_TEST(the_memory_of_a_kept_tick_does_not_grow_with_the_sleepers),
        LAB_TEST(the_changed_bodies_are_those_spawned_removed_moved_or_altered),
        LAB_TEST(a_world_holds_just_the_traits_of_its_awake_bodies),
        LAB_TEST(poses_are_interpolated_along_a_line_and_the_shorter_arc),
        LAB_TEST(a_correction_to_the_state_a_body_has_does_nothing_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
