#include "stored.h"

enum {
    FIRST = 90,
    KEPT = 8,
    TICKS = 20
};

/* The edits of a tick depend on nothing else. Each spawns a body, and some remove one. */
static zoe_edits *script(playground *p, uint64_t tick, bool corrected) {
    zoe_edits_clear(p->edits);
    MUST(zoe_edits_set_counter(p->edits, tick));
    zoe_body_id id = spawn(p, toy_at(p, ROCK, (double)(tick % 7) * 2, 4, 7));
    MUST(zoe_add_impulse(p->edits, id - 1, (zoe_vec3){0, 500, 0}));
    if (corrected)
        MUST(zoe_despawn(p->edits, id));
    if (corrected)
        MUST(zoe_despawn(p->edits, tick % 3 + 1));
    return p->edits;
}

static zoe_history *run_history(playground *p) {
    zoe_history *history = NULL;
    MUST(zoe_history_create(p->engine, p->world, KEPT, &history));
    for (uint64_t tick = FIRST; tick < FIRST + TICKS; tick++)
        MUST(zoe_history_advance(history, p->engine, script(p, tick, false)));
    assert_int_equal(zoe_edits_count(p->edits), 0);
    return history;
}

/* Checks every kept world against a run that had ticks `a` and `b` corrected from the start. */
static void check_against_plain_run(playground *p, const zoe_history *history, uint64_t a,
                                    uint64_t b) {
    zoe_world *world = zoe_world_retain(p->world);
    for (uint64_t tick = FIRST; tick < zoe_world_tick_count(zoe_history_newest(history)); tick++) {
        MUST(zoe_advance(p->engine, &world, script(p, tick, tick == a || tick == b)));
        if (tick + 1 >= zoe_history_oldest_tick(history))
            must_match(world, zoe_history_world(history, tick + 1));
    }
    zoe_world_release(world);
}

static void a_correction_gives_the_run_that_had_it_all_along(void **state) {
    playground *p = *state;
    zoe_history *history = run_history(p);
    assert_int_equal(zoe_history_oldest_tick(history), 102);
    assert_null(zoe_history_world(history, 101));
    assert_null(zoe_history_edits(history, 110));
    MUST(zoe_history_correct(history, p->engine, 109, script(p, 109, true)));
    MUST(zoe_history_correct(history, p->engine, 102, script(p, 102, true)));
    check_against_plain_run(p, history, 102, 109);
    const zoe_edits *lists[KEPT] = {script(p, 102, false), [7] = zoe_history_edits(history, 109)};
    MUST(zoe_history_correct_many(history, p->engine, 102, lists, KEPT));
    check_against_plain_run(p, history, 109, 0);
    assert_refused(zoe_history_correct(history, p->engine, 101, NULL), ZOE_ERROR_NOT_FOUND,
                   "102 to 110");
    assert_int_equal(zoe_history_correct(history, p->engine, 110, NULL), ZOE_ERROR_NOT_FOUND);
    assert_int_equal(zoe_history_correct_many(history, p->engine, 103, lists, KEPT),
                     ZOE_ERROR_NOT_FOUND);
    MUST(zoe_history_correct(history, p->engine, 105, NULL));
    assert_int_equal(zoe_edits_count(zoe_history_edits(history, 105)), 0);
    zoe_history_destroy(history);
}

static void a_world_from_elsewhere_takes_its_place_and_a_rewind_forgets(void **state) {
    playground *p = *state;
    zoe_history *history = run_history(p);
    zoe_world *server = NULL;
    MUST(zoe_tick(p->engine, zoe_history_world(history, 104), script(p, 104, true), &server));
    MUST(zoe_history_replace(history, p->engine, server));
    zoe_world_release(server);
    assert_int_equal(zoe_history_oldest_tick(history), 105);
    check_against_plain_run(p, history, 104, 0);
    MUST(zoe_history_rewind(history, 106));
    assert_null(zoe_history_world(history, 107));
    MUST(zoe_history_advance(history, p->engine, script(p, 106, true)));
    check_against_plain_run(p, history, 104, 106);
    zoe_history_destroy(history);
}

static void a_run_that_fails_part_way_changes_nothing(void **state) {
    playground *p = *state;
    zoe_history *history = run_history(p);
    /* The stored edits of the next tick name the body that this correction removes. */
    zoe_settings strict = ZOE_SETTINGS_INIT;
    strict.strict = 1;
    MUST(zoe_set_settings(script(p, 104, true), &strict));
    assert_refused(zoe_history_correct(history, p->engine, 104, p->edits), ZOE_ERROR_NOT_FOUND,
                   "strict");
    check_against_plain_run(p, history, 0, 0);
    MUST(zoe_history_correct_many(history, p->engine, 102, NULL, 0));
    check_against_plain_run(p, history, 0, 0);
    zoe_history_destroy(history);
}

static void a_steady_loop_of_rollbacks_calls_no_allocator(void **state) {
    (void)state;
    ledger book = {0};
    playground p = open_playground(&book, 1);
    furnish_all(&p);
    run_ticks(&p, 900); /* Until nothing more falls asleep or wakes. */
    zoe_history *history = NULL;
    MUST(zoe_history_create(p.engine, p.world, KEPT, &history));
    size_t warm_calls = 0;
    for (uint64_t tick = 900; tick < 1000; tick++) {
        if (tick == 950)
            warm_calls = book.calls;
        MUST(zoe_wake(p.edits, 1));
        MUST(zoe_history_advance(history, p.engine, p.edits));
        MUST(zoe_wake(p.edits, 2));
        MUST(zoe_history_correct(history, p.engine, zoe_history_oldest_tick(history), p.edits));
        zoe_edits_clear(p.edits);
    }
    assert_int_equal(book.calls, warm_calls);
    zoe_history_destroy(history);
    close_playground(&p);
    assert_int_equal(book.held, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        playground_test(a_correction_gives_the_run_that_had_it_all_along),
        playground_test(a_world_from_elsewhere_takes_its_place_and_a_rewind_forgets),
        playground_test(a_run_that_fails_part_way_changes_nothing),
        cmocka_unit_test(a_steady_loop_of_rollbacks_calls_no_allocator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
