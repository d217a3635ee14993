/* Bodies that are very far apart, and bodies that are all at one point. */
#include "lab.h"

enum {
    SIDE = 17,
    CROWD = SIDE * SIDE * SIDE
};

/* Member `number` of a lattice of balls, each of which just overlaps its six neighbours. */
static zoe_body_desc member(const lab *l, int number, double away) {
    const int cell[] = {number % SIDE, number / SIDE % SIDE, number / (SIDE * SIDE)};
    return body_at(l->ball, away + 0.999 * cell[0], away + 0.999 * cell[1], 0.999 * cell[2] - away);
}

static void one_body_far_away_adds_no_pairs_whatever_its_id(void **state) {
    lab *l = *state;
    uint64_t alone = 0;
    for (int stray = -1; stray < 15; stray++) {
        start(l, in_space());
        for (int i = 0; i < CROWD; i++) {
            if (stray >= 0 && i == stray * (CROWD + 1) / 14)
                put(l, body_at(l->ball, 9e8, -9e8, 9e8));
            put(l, member(l, i, 0));
        }
        run(l, 1);
        alone = stray < 0 ? stats_of(l).pairs : alone;
        assert_int_equal(stats_of(l).pairs, alone);
    }
}

static void crowds_that_are_far_apart_find_their_own_contacts_and_few_more_pairs(void **state) {
    lab *l = *state;
    static const double places[] = {0, 9e8, -3e7};
    start(l, in_space());
    for (int i = 0; i < 3 * CROWD; i++)
        put(l, member(l, i / 3, places[i % 3]));
    /* It is awake in its first tick. Its bounds take in all of them, and every gap between. */
    zoe_body_desc floor = fixed_at(make_plane(l->f), 0, 9.5e8, 0);
    floor.mask = 0;
    put(l, floor);
    run(l, 1);
    assert_int_equal(stats_of(l).contacts, 3 * 3 * SIDE * SIDE * (SIDE - 1));
    assert_between(stats_of(l).pairs, 0, 3 * CROWD * (13 + 1)); /* Half of 26, and the plane. */
}

/* Sizes and speeds of all kinds, with a larger crowd far off that takes the origin. */
static void a_far_crowd_moves_as_it_does_alone(void **state) {
    enum {
        COUNT = 600
    };
    lab *l = *state;
    zoe_body_desc descs[COUNT];
    uint64_t bits[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        const vec3 at = in_cube(l->f, 8);
        descs[i] = body_at(any_solid(l->f, i % 3, i % 50 ? between(l->f, 0.05F, 0.6F) : 3),
                           7e8 + at.x, at.y, at.z - 2e8);
        descs[i].id = i;
        descs[i].velocity = in_cube(l->f, i % 7 ? 2 : 90);
    }
    for (int others = 0; others <= 2 * COUNT; others += 2 * COUNT) {
        start(l, in_space());
        for (uint32_t i = 0; i < COUNT; i++)
            put(l, descs[i]);
        for (int i = 0; i < others; i++)
            put(l, member(l, i, 0));
        run(l, 5);
        for (uint32_t i = 0; i < COUNT; i++) {
            bits[i] = others ? bits[i] : bits_of(l, i);
            assert_int_equal(bits_of(l, i), bits[i]);
        }
    }
}

/* The room for contacts is first estimated from a sample of the bodies. */
static void every_contact_is_found_however_they_are_spread_among_the_ids(void **state) {
    lab *l = *state;
    for (uint32_t busy = 0; busy < 3; busy++) {
        start(l, in_space());
        put_ground(l);
        uint32_t touching = 0;
        for (uint32_t i = 0; i < 6000; i++) {
            const bool low = busy == 0 || ((i + 1) / 32 % 16 == 0) == (busy == 1);
            put(l, body_at(l->ball, 2 * (i % 100), low ? 0.5 : 9, 2 * floor(i / 100.0)));
            touching += low;
        }
        run(l, 1);
        assert_int_equal(stats_of(l).contacts, touching);
    }
}

static void put_heap(lab *l, zoe_body_desc desc, int count) {
    for (int i = 0; i < count; i++)
        put(l, desc);
}

/* On an engine that may hold 1 GB. */
static zoe_status tick_within_limit(lab *l, uint32_t threads, int ticks) {
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = threads;
    desc.memory_limit = 1000000000;
    zoe_engine *engine = make_crowded_engine(desc);
    zoe_status status = ZOE_OK;
    for (int tick = 0; tick < ticks && status == ZOE_OK; tick++)
        status = zoe_advance(engine, &l->world, l->edits);
    zoe_engine_destroy(engine);
    return status;
}

static void assert_too_crowded(lab *l) {
    assert_fails(tick_within_limit(l, 1, 1), ZOE_ERROR_LIMIT, "too many bodies overlap");
    assert_fails(tick_within_limit(l, 3, 1), ZOE_ERROR_LIMIT, "too many bodies overlap");
    zoe_edits_clear(l->edits);
    start(l, in_space());
}

/* n (n - 1) / 2 passes 2^18 + 64 n after 791, and four times that after 1,727. */
static void the_largest_heaps_allowed_fit_and_the_next_are_refused(void **state) {
    lab *l = *state;
    const zoe_body_desc kinds[] = {body_at(l->cube, 1, 2, 3), particle_at(l->ball, 1, 2, 3)};
    const int counts[] = {791, 1727};
    start(l, in_space());
    for (int i = 0; i < 2; i++) {
        put_heap(l, kinds[i], counts[i] + 1);
        assert_too_crowded(l);
        put_heap(l, kinds[i], counts[i]);
        assert_ok(tick_within_limit(l, 2, 2));
        start(l, in_space());
    }
}

static void heaps_of_parts_solids_and_sensors_are_refused_too(void **state) {
    lab *l = *state;
    zoe_shape_part parts[100];
    for (int i = 0; i < 100; i++) {
        parts[i] = part_at(l->ball, v3(0.001F * (float)i, 0, 0));
        parts[i].friction = 0.01F * (float)i; /* Like parts would share their contacts. */
    }
    start(l, in_space());
    put_heap(l, body_at(make_compound(l->f, parts, 100), 0, 0, 0), 10);
    assert_too_crowded(l);

    put_heap(l, fixed_at(l->ball, 0, 0, 0), 1000);
    put_heap(l, body_at(l->ball, 0.1, 0, 0), 500);
    assert_too_crowded(l);

    zoe_body_desc sensor = fixed_at(l->ball, 0, 0, 0);
    sensor.flags = ZOE_BODY_SENSOR;
    put_heap(l, sensor, 700);
    put_heap(l, kinematic_at(l->ball, 0.1, 0, 0), 700);
    assert_too_crowded(l);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(one_body_far_away_adds_no_pairs_whatever_its_id),
        LAB_TEST(crowds_that_are_far_apart_find_their_own_contacts_and_few_more_pairs),
        LAB_TEST(every_contact_is_found_however_they_are_spread_among_the_ids),
        LAB_TEST(a_far_crowd_moves_as_it_does_alone),
        LAB_TEST(the_largest_heaps_allowed_fit_and_the_next_are_refused),
        LAB_TEST(heaps_of_parts_solids_and_sensors_are_refused_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
