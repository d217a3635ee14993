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

/* A walker who shoves the first piece of furniture by as much as it is away, and drops balls. */
typedef struct walker {
    double x;
    uint64_t dropped;
} walker;

typedef struct walk {
    playground *p;
    uint64_t late_tick, failing_tick; /* At the first, the walker leaps. */
    zoe_history *meddled;
} walk;

static zoe_status step_walker(void *context, const zoe_world *world, void *state,
                              zoe_edits *edits) {
    const walk *w = context;
    walker *self = state;
    uint64_t tick = zoe_world_tick_count(world);
    if (tick == w->failing_tick)
        return zoe_history_rewind(w->meddled, tick);
    self->x += tick == w->late_tick ? 3 : 0.1;
    zoe_body_state target;
    MUST(zoe_world_body_state(world, 1, &target));
    MUST(zoe_add_impulse(edits, 1, (zoe_vec3){(float)(self->x - target.position.x) * 50, 0, 0}));
    if (tick % 3 > 0 && tick != w->late_tick)
        return ZOE_OK;
    zoe_body_desc ball = toy_at(w->p, BALL, self->x, 9 + 2 * (double)self->dropped++, 0);
    return zoe_spawn(edits, &ball, NULL);
}

static zoe_history *run_game(walk *w) {
    zoe_game_desc game = ZOE_GAME_DESC_INIT;
    game.state_size = sizeof(walker);
    game.state = &(walker){.x = -4};
    game.step = step_walker;
    game.context = w;
    zoe_history *history = NULL;
    MUST(zoe_history_create_game(w->p->engine, w->p->world, KEPT, &game, &history));
    for (uint64_t tick = FIRST; tick < FIRST + TICKS; tick++)
        MUST(zoe_history_advance(history, w->p->engine, script(w->p, tick, false)));
    return history;
}

static void games_must_match(const zoe_history *a, const zoe_history *b) {
    for (uint64_t tick = zoe_history_oldest_tick(a); tick <= FIRST + TICKS; tick++) {
        must_match(zoe_history_world(a, tick), zoe_history_world(b, tick));
        assert_memory_equal(zoe_history_state(a, tick), zoe_history_state(b, tick), sizeof(walker));
    }
}

static void a_game_rolls_back_with_its_state_and_writes_its_edits_again(void **state) {
    playground *p = *state;
    walk knowing = {.p = p, .late_tick = 104};
    walk guessing = {.p = p};
    zoe_history *truth = run_game(&knowing);
    zoe_history *history = run_game(&guessing);
    guessing.late_tick = 104;
    MUST(zoe_history_rerun(history, p->engine, 104));
    games_must_match(history, truth);
    assert_int_equal(zoe_edits_count(zoe_history_edits(history, 104)), 2);
    assert_int_equal(zoe_edits_count(zoe_history_all_edits(history, 104)), 4);
    assert_null(zoe_history_state(history, 101));

    guessing.late_tick = 0;
    MUST(zoe_history_rerun(history, p->engine, 102));
    MUST(zoe_history_replace_game(history, p->engine, zoe_history_world(truth, 105),
                                  zoe_history_state(truth, 105)));
    games_must_match(history, truth);

    guessing = (walk){p, 106, 108, history};
    assert_refused(zoe_history_rerun(history, p->engine, 105), ZOE_ERROR_BUSY, "step");
    games_must_match(history, truth);
    assert_refused(zoe_history_create_game(p->engine, p->world, KEPT,
                                           &(zoe_game_desc)ZOE_GAME_DESC_INIT, &history),
                   ZOE_ERROR_ARGUMENT, "step");
    zoe_history_destroy(truth);
    zoe_history_destroy(history);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        playground_test(a_correction_gives_the_run_that_had_it_all_along),
        playground_test(a_world_from_elsewhere_takes_its_place_and_a_rewind_forgets),
        playground_test(a_run_that_fails_part_way_changes_nothing),
        playground_test(a_game_rolls_back_with_its_state_and_writes_its_edits_again),
        cmocka_unit_test(a_steady_loop_of_rollbacks_calls_no_allocator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
