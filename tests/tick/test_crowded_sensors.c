/* Sensors among thousands of resting bodies. */
#include "lab.h"
#include "tick/publish/enclosure.h"
#include "world/world.h"

enum {
    SIDE = 14,
    BODIES = SIDE * SIDE * SIDE
};

static const zoe_shape *solid_of(fixture *f, uint32_t kind, float size) {
    const vec3 half = v3(size, 0.8F * size, 0.9F * size);
    switch (kind % 6) {
    case 0:
        return make_box(f, half.x, half.y, half.z);
    case 1:
        return make_ball(f, size);
    case 2:
        return make_rod(f, ZOE_SHAPE_CAPSULE, half.y, size / 3);
    case 3:
        return make_rod(f, ZOE_SHAPE_CYLINDER, size, half.y);
    case 4:
        return make_block(f, ZOE_SHAPE_HULL, half, 0.7F);
    default:
        return make_tiles(f, 2, half, 1);
    }
}

static void what_surely_overlaps_does_overlap(void **state) {
    fixture *f = ((lab *)*state)->f;
    int proofs = 0;
    for (uint32_t pair = 0; pair < 360; pair++) {
        float size = exp2f(between(f, -3, 9));
        const zoe_shape *big = solid_of(f, pair, size);
        const zoe_shape *small = solid_of(f, pair / 6, exp2f(between(f, -6, 2)));
        for (int i = 0; i < 100; i++) {
            const placed_shape a = {big, {1e5, 0, 0}, any_rotation(f)};
            const placed_shape b = {small, dv3_add(a.position, in_cube(f, 1.2F * size)),
                                    any_rotation(f)};
            const aabb box = aabb_at(b.position, zoe__shape_bounds(small, b.rotation));
            bool sure = zoe__surely_overlap(&a, &b) || zoe__surely_encloses(&a, &box);
            assert_true(!sure || zoe__shapes_overlap(&a, &b));
            proofs += sure;
        }
    }
    assert_true(proofs > 4000);
}

/* A weightless block of sleepers and static bodies, some of which no sensor can see. */
static zoe_body_id put_block(lab *l) {
    zoe_settings settings = in_space();
    settings.sleep = 1;
    start(l, settings);
    const zoe_shape *shapes[6];
    for (uint32_t k = 0; k < 6; k++)
        shapes[k] = solid_of(l->f, k, 0.3F);
    zoe_body_id last = 0;
    for (int i = 0; i < BODIES; i++) {
        const int at[] = {i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE};
        zoe_body_desc desc = body_at(shapes[i % 6], 2 * at[0] - 13, 2 * at[1] - 13, 2 * at[2] - 13);
        desc.motion = i % 11 ? ZOE_MOTION_DYNAMIC : ZOE_MOTION_STATIC;
        desc.mask = i % 37 ? desc.mask : 0;
        last = put(l, desc);
    }
    run_until_asleep(l);
    return last + 1 - BODIES;
}

static void meddle(lab *l, int tick, zoe_body_id first, zoe_body_id sensor, zoe_body_desc desc) {
    zoe_body_id victim = first + (zoe_body_id)between(l->f, 0, BODIES - 1);
    zoe_body_desc statue = fixed_at(l->ball, 0, 0, 0.1 * tick);
    assert_ok(zoe_despawn(l->edits, victim));
    if (tick % 3 == 0)
        put(l, statue);
    if (tick == 5 || tick == 6)
        assert_ok(zoe_set_velocity(l->edits, sensor, v3(tick == 5 ? 500 : -300, 0, 0)));
    if (tick == 7)
        assert_ok(zoe_set_velocity(l->edits, sensor, desc.velocity));
    if (tick == 9)
        assert_ok(zoe_set_pose(l->edits, sensor, (zoe_pose){{2, 1, 0}, any_rotation(l->f)}));
    if (tick == 11)
        assert_ok(zoe_set_filter(l->edits, sensor, 1, 0));
    if (tick == 12)
        assert_ok(zoe_set_filter(l->edits, sensor, desc.category, desc.mask));
    if (tick == 14 || tick == 16) {
        assert_ok(zoe_despawn(l->edits, sensor));
        desc.id = sensor;
        put_sensor(l, desc);
    }
    if (tick == 16)
        commit(l);
}

/* Nothing is crossed at the sensor's usual speed, unless it is barely grazed. */
static void assert_overlaps_are_true(const lab *l, zoe_body_id id) {
    const placed_shape sensor = body_placed(zoe__world_find(l->world, id, NULL));
    body_walk walk;
    zoe__body_walk_start(&walk, l->world);
    for (const body *b; (b = zoe__body_walk_next(&walk, NULL));) {
        const placed_shape other = body_placed(b);
        bool inside = b->id != id && b->traits->props.mask && zoe__shapes_overlap(&sensor, &other);
        bool known = zoe__tree_find(l->world->overlaps, KEY_BOTH, id, b->id) != NULL;
        assert_true(known == inside || (known && find_event(l, ZOE_EVENT_SENSOR_ENTER, id, b->id)));
    }
}

/* A loaded world has no notes, so its tick looks at every body. */
static void a_moving_sensor_reports_the_same_with_and_without_its_notes(void **state) {
    lab *l = *state;
    zoe_body_id first = put_block(l);
    zoe_world *block = zoe_world_retain(l->world);
    for (uint32_t kind = 0; kind < 6; kind++) {
        zoe_world_release(l->world);
        l->world = zoe_world_retain(block);
        zoe_body_desc desc = moving(kinematic_at(solid_of(l->f, kind, 15), -2, 0, 0), v3(9, 3, 0));
        desc.spin.y = 1;
        zoe_body_id sensor = put_sensor(l, desc);
        int noted = 0;
        for (int tick = 0; tick < 19; tick++) {
            meddle(l, tick, first, sensor, desc);
            zoe_world *plain = reloaded_world(l->f, l->world);
            zoe_world *expected = NULL;
            assert_ok(zoe_tick(l->f->engine, plain, l->edits, &expected));
            noted += l->world->sensor_note_count > 0;
            run(l, 1);
            assert_int_equal(zoe_world_hash(l->world), zoe_world_hash(expected));
            assert_int_equal(l->world->event_count, expected->event_count);
            assert_memory_equal(l->world->events, expected->events,
                                expected->event_count * sizeof(zoe_event));
            if (tick % 4 == 2)
                assert_overlaps_are_true(l, sensor);
            zoe_world_release(plain);
            zoe_world_release(expected);
        }
        assert_true(noted > 12);
    }
    zoe_world_release(block);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(what_surely_overlaps_does_overlap),
        LAB_TEST(a_moving_sensor_reports_the_same_with_and_without_its_notes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
