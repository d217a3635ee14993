/* An island that takes the tick again keeps every promise: it can be saved, it is local, its cost
 * is capped, and the cost is reported. */
#include "hard_islands.h"

enum {
    TICKS = 40,
    MOST_BODIES = 128,
    PILE = HARD_KINDS /* As a kind of island, one that is large and easy. */
};

static void start_with_every_hard_island(lab *l, uint32_t max_effort) {
    zoe_settings settings = on_earth();
    settings.max_effort = max_effort;
    start(l, settings);
    put_ground(l);
    for (hard_kind kind = 0; kind < HARD_KINDS; kind++)
        put_hard_island(l, kind, 50 * (float)kind);
}

static size_t list_bodies(const lab *l, zoe_body_id ids[MOST_BODIES]) {
    size_t count = 0;
    assert_ok(zoe_world_bodies(l->world, ids, MOST_BODIES, &count));
    assert_in_range(count, 1, MOST_BODIES);
    return count;
}

static void a_world_saved_in_the_middle_of_an_impact_has_the_same_future(void **state) {
    lab *l = *state;
    uint64_t hashes[TICKS];
    start_with_every_hard_island(l, on_earth().max_effort);
    for (int tick = 0; tick < TICKS; tick++) {
        run(l, 1);
        hashes[tick] = zoe_world_hash(l->world);
    }
    start_with_every_hard_island(l, on_earth().max_effort);
    int hard_ticks = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        hard_ticks += retakes_over(l, 1) > 0;
        save_and_load(l);
        assert_int_equal(zoe_world_hash(l->world), hashes[tick]);
    }
    assert_in_range(hard_ticks, HARD_KINDS, TICKS);
}

static void put_island(lab *l, int kind, float z) {
    if (kind != PILE) {
        put_hard_island(l, (hard_kind)kind, z);
        return;
    }
    for (int y = 0; y < 5; y++)
        for (int x = 0; x < 4; x++)
            for (int k = 0; k < 4; k++)
                put(l, body_at(l->cube, 1.05 * x + 0.3 * (y % 2), 0.6 + 1.1 * y,
                               z + 1.05 * k + 0.3 * (y % 2)));
}

/* Folds the bits and the effort of an island's bodies, in every tick, into one number. Its company
 * is of the kinds in the mask, each made before it and again after it. */
static uint64_t story_of_island(lab *l, int kind, uint32_t company) {
    const uint64_t first = 1000;
    start(l, on_earth());
    put_ground(l);
    uint64_t base = zoe_edits_counter(l->edits);
    for (int other = 0; other <= PILE; other++)
        if (company >> other & 1)
            put_island(l, other, -100 - 50 * (float)other);
    assert_ok(zoe_edits_set_counter(l->edits, base + first));
    zoe_body_id before = put(l, fixed_at(l->ball, 0, -50, 0));
    put_island(l, kind, 0);
    zoe_body_id after = put(l, fixed_at(l->ball, 0, -50, 0));
    for (int other = 0; other <= PILE; other++)
        if (company >> other & 1)
            put_island(l, other, 100 + 50 * (float)other);
    uint64_t story = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        run(l, 1);
        for (zoe_body_id id = before; id < after; id++)
            if (zoe_world_has_body(l->world, id))
                story = (story * 31 + bits_of(l, id)) * 31 + info_of(l, id).effort;
    }
    return story;
}

static void a_hard_island_does_not_feel_other_hard_ones_or_a_pile_far_away(void **state) {
    lab *l = *state;
    for (int kind = 0; kind < HARD_KINDS; kind++) {
        uint64_t alone = story_of_island(l, kind, 0);
        assert_int_equal(story_of_island(l, kind, (1U << HARD_KINDS) - 1), alone);
        assert_int_equal(story_of_island(l, kind, 1U << PILE), alone);
    }
}

static void a_pile_does_not_feel_hard_islands_far_away(void **state) {
    lab *l = *state;
    uint64_t alone = story_of_island(l, PILE, 0);
    assert_int_equal(story_of_island(l, PILE, (1U << HARD_KINDS) - 1), alone);
}

static uint32_t greatest_effort(const lab *l) {
    zoe_body_id ids[MOST_BODIES];
    uint32_t most = 0;
    for (size_t i = list_bodies(l, ids); i-- > 0;)
        most = max_u(most, info_of(l, ids[i]).effort);
    return most;
}

/* Effort comes in powers of two, and these islands want all that they are allowed. */
static void max_effort_caps_the_factor_of_every_island(void **state) {
    static const struct {
        uint32_t allowed, taken;
    } caps[] = {{2, 2}, {3, 2}, {4, 4}, {15, 8}, {16, 16}};
    lab *l = *state;
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        start_with_every_hard_island(l, caps[i].allowed);
        uint32_t most = 0;
        for (int tick = 0; tick < TICKS; tick++) {
            run(l, 1);
            most = max_u(most, greatest_effort(l));
        }
        assert_int_equal(most, caps[i].taken);
    }
}

static void with_a_max_effort_of_one_no_tick_is_taken_again(void **state) {
    lab *l = *state;
    start_with_every_hard_island(l, 1);
    for (int tick = 0; tick < TICKS; tick++) {
        assert_int_equal(retakes_over(l, 1), 0);
        assert_int_equal(stats_of(l).effort, stats_of(l).bodies);
        assert_int_equal(greatest_effort(l), 1);
    }
}

/* A ball that lies apart takes the base effort all the while. The statistics also count the takes
 * that were thrown away. */
static void statistics_and_body_info_tell_the_effort_that_was_spent(void **state) {
    lab *l = *state;
    zoe_settings settings = on_earth();
    settings.sleep = 0;
    for (hard_kind kind = 0; kind < HARD_KINDS; kind++) {
        start(l, settings);
        put_ground(l);
        zoe_body_id easy = put(l, body_at(l->ball, 0, 0.5, 50));
        put_hard_island(l, kind, 0);
        run(l, 1);
        uint64_t retaken = 0;
        uint32_t most_inner = 0;
        for (int tick = 0; tick < TICKS; tick++) {
            retaken += retakes_over(l, 1);
            zoe_body_id ids[MOST_BODIES];
            uint64_t kept = 0, inner = 0, with_inner_ticks = 0;
            for (size_t i = list_bodies(l, ids); i-- > 0;) {
                const zoe_body_info info = info_of(l, ids[i]);
                assert_in_range(info.inner_ticks, 1, info.effort);
                assert_int_equal(info.effort & (info.effort - 1), 0);
                kept += info.awake ? info.effort : 0;
                inner += info.awake ? info.inner_ticks : 0;
                with_inner_ticks += info.inner_ticks > 1;
                most_inner = max_u(most_inner, info.inner_ticks);
            }
            const zoe_tick_stats stats = stats_of(l);
            assert_int_equal(info_of(l, easy).effort, 1);
            assert_in_range(stats.retaken_bodies, with_inner_ticks, stats.bodies - 1);
            if (stats.retaken_bodies == 0)
                assert_int_equal(stats.effort, kept);
            else
                assert_between(stats.effort, inner + stats.retaken_bodies, INFINITY);
        }
        assert_between(retaken, 1, INFINITY);
        assert_between(most_inner, kind == HEAVY_LANDING ? 1 : 2, settings.max_effort);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_world_saved_in_the_middle_of_an_impact_has_the_same_future),
        LAB_TEST(a_hard_island_does_not_feel_other_hard_ones_or_a_pile_far_away),
        LAB_TEST(a_pile_does_not_feel_hard_islands_far_away),
        LAB_TEST(max_effort_caps_the_factor_of_every_island),
        LAB_TEST(with_a_max_effort_of_one_no_tick_is_taken_again),
        LAB_TEST(statistics_and_body_info_tell_the_effort_that_was_spent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
