/* A lone tick is the oracle. ZOE_TEST_WORLDS sets how many worlds there are. */
#include "stored.h"
#include "town.h"

enum {
    MOST_ROOMS = 4096
};

/* They share one playground's engine, shapes and dice, and all use the same ids. */
typedef struct rooms {
    playground p;
    size_t count;
    zoe_world *worlds[MOST_ROOMS];
    zoe_edits *edits[MOST_ROOMS];
} rooms;

static void swap_room(rooms *r, size_t k) {
    zoe_world *world = r->p.world;
    zoe_edits *edits = r->p.edits;
    r->p.world = r->worlds[k];
    r->p.edits = r->edits[k];
    r->worlds[k] = world;
    r->edits[k] = edits;
}

/* Most are small. One in ten is too large to share lanes, and the sixth is empty. */
static rooms *open_rooms(ledger *book, size_t count) {
    rooms *r = calloc(1, sizeof *r);
    r->p = open_playground(book, count);
    for (; r->count < count; r->count++) {
        size_t k = r->count;
        MUST(zoe_world_create(r->p.engine, NULL, &r->worlds[k]));
        MUST(zoe_edits_create(r->p.engine, NULL, 0, &r->edits[k]));
        swap_room(r, k);
        if (k != 5)
            build_town(&r->p, k % 10 == 9 ? 9 : 1 + choose_one(&r->p, 2));
        swap_room(r, k);
    }
    return r;
}

static void close_rooms(rooms *r) {
    for (size_t k = 0; k < r->count; k++) {
        zoe_world_release(r->worlds[k]);
        zoe_edits_destroy(r->edits[k]);
    }
    close_playground(&r->p);
    free(r);
}

static zoe_tick_stats stats_of(const zoe_engine *engine) {
    zoe_tick_stats stats = ZOE_TICK_STATS_INIT;
    MUST(zoe_engine_stats(engine, &stats));
    return stats;
}

static void advance_and_check(rooms *r, zoe_engine *engine) {
    static zoe_world *alone[MOST_ROOMS];
    uint64_t effort = 0;
    for (size_t k = 0; k < r->count; k++) {
        MUST(zoe_tick(r->p.engine, r->worlds[k], r->edits[k], &alone[k]));
        effort += stats_of(r->p.engine).effort;
    }
    MUST(zoe_advance_many(engine, r->worlds, r->edits, r->count));
    assert_int_equal(stats_of(engine).effort, effort);
    for (size_t k = 0; k < r->count; k++) {
        must_match(alone[k], r->worlds[k]);
        assert_int_equal(zoe_edits_count(r->edits[k]), 0);
        zoe_world_release(alone[k]);
    }
}

static void tick_random_rooms(bool special) {
    const char *wanted = getenv("ZOE_TEST_WORLDS");
    ledger book = {0};
    rooms *r = open_rooms(&book, wanted    ? strtoul(wanted, NULL, 10) % MOST_ROOMS
                                 : special ? 8
                                           : 20);
    r->p.special = special;
    zoe_engine *shared = NULL;
    MUST(open_engine(&book, 3, &shared));
    for (int tick = 0; tick < 120; tick++) {
        for (size_t k = 0; k < r->count && tick > 0; k++) {
            swap_room(r, k);
            if (k != 5 && choose_one(&r->p, 4) == 0)
                stir_town(&r->p, 2);
            swap_room(r, k);
        }
        advance_and_check(r, tick % 2 ? shared : r->p.engine);
    }
    zoe_engine_destroy(shared);
    close_rooms(r);
    assert_int_equal(book.held, 0);
}

static void each_world_gets_the_bits_of_a_lone_tick(void **state) {
    (void)state;
    tick_random_rooms(false);
}

static void so_does_each_with_special_bodies_and_fluids(void **state) {
    (void)state;
    tick_random_rooms(true);
}

static void one_world_can_try_many_futures(void **state) {
    playground *p = *state;
    MUST(zoe_add_impulse(p->edits, 2, (zoe_vec3){900, 0, 0}));
    const zoe_world *before[] = {p->world, p->world, p->world};
    const zoe_edits *edits[] = {p->edits, NULL, p->edits};
    zoe_world *after[3];
    MUST(zoe_tick_many(p->engine, before, edits, 3, after));
    for (size_t k = 0; k < 3; k++) {
        zoe_world *alone = NULL;
        MUST(zoe_tick(p->engine, p->world, edits[k], &alone));
        must_match(alone, after[k]);
        zoe_world_release(alone);
        zoe_world_release(after[k]);
    }
    MUST(zoe_tick_many(p->engine, NULL, NULL, 0, NULL));
    before[1] = NULL;
    assert_refused(zoe_tick_many(p->engine, before, NULL, 3, after), ZOE_ERROR_ARGUMENT, "world 1");
}

static void a_world_that_fails_is_named_and_none_moves_on(void **state) {
    (void)state;
    ledger book = {0};
    rooms *r = open_rooms(&book, 8);
    zoe_settings strict = ZOE_SETTINGS_INIT;
    strict.strict = 1;
    MUST(zoe_set_settings(r->edits[6], &strict));
    MUST(zoe_despawn(r->edits[6], 999));
    assert_refused(zoe_advance_many(r->p.engine, r->worlds, r->edits, r->count),
                   ZOE_ERROR_NOT_FOUND, "world 6: edit");
    for (size_t k = 0; k < r->count; k++)
        assert_int_equal(zoe_world_tick_count(r->worlds[k]), 0);
    assert_true(zoe_edits_count(r->edits[0]) > 0);
    close_rooms(r);
    assert_int_equal(book.held, 0);
}

static void a_refused_allocation_loses_nothing(void **state) {
    (void)state;
    ledger book = {0};
    rooms *r = open_rooms(&book, 3);
    advance_and_check(r, r->p.engine);
    const zoe_world *const *before = (const zoe_world *const *)r->worlds;
    zoe_world *alone = NULL;
    zoe_world *after[3];
    MUST(zoe_tick(r->p.engine, before[2], NULL, &alone));
    for (size_t call = 1, made = SIZE_MAX; call <= made; call++) {
        MUST(zoe_engine_trim(r->p.engine));
        size_t first = book.calls;
        book.refused_call = first + call;
        zoe_status status = zoe_tick_many(r->p.engine, before, NULL, 3, after);
        made = book.calls - first;
        if (status != ZOE_OK) {
            assert_int_equal(status, ZOE_ERROR_MEMORY);
            made = SIZE_MAX;
            continue;
        }
        must_match(alone, after[2]);
        for (size_t k = 0; k < 3; k++)
            zoe_world_release(after[k]);
    }
    zoe_world_release(alone);
    close_rooms(r);
    assert_int_equal(book.held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        playground_test(one_world_can_try_many_futures),
        cmocka_unit_test(a_world_that_fails_is_named_and_none_moves_on),
        cmocka_unit_test(a_refused_allocation_loses_nothing),
        cmocka_unit_test(each_world_gets_the_bits_of_a_lone_tick),
        cmocka_unit_test(so_does_each_with_special_bodies_and_fluids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
