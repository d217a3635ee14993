/* A run that is saved, loaded and rolled back at every tick is the unbroken run.
 * An argument sets the number of seeds, for a longer search. */
#include "stored.h"

enum {
    TICKS = 240,
    KEPT = 4
};

static uint64_t seeds = 4;

/* Calm spells let islands fall asleep, for the next edits to find. */
static void write_ticks_edits(playground *p, int tick) {
    write_edits(p, tick % 80 < 40 ? 0 : 3);
}

/* Moves a playground's world into a new engine, with a new edit list, through a snapshot. */
static void move_house(playground *p, ledger *book) {
    blob saved = save_blob(p, NULL);
    zoe_engine_destroy(p->engine);
    zoe_world_release(p->world);
    zoe_edits_destroy(p->edits);
    MUST(open_engine(book, 1, &p->engine));
    MUST(zoe_world_load(p->engine, saved.data, saved.size, NULL, &p->world, NULL));
    MUST(zoe_edits_create(p->engine, p->world, 0, &p->edits));
    free(saved.data);
}

/* Takes the oldest kept tick the wrong way, and then puts it right. */
static void roll_back(playground *p, zoe_history *history) {
    playground astray = *p;
    zoe_edits *right = NULL;
    uint64_t tick = zoe_history_oldest_tick(history);
    MUST(zoe_edits_create(p->engine, NULL, 0, &right));
    MUST(zoe_edits_append(right, zoe_history_edits(history, tick)));
    MUST(zoe_edits_create(p->engine, p->world, 1, &astray.edits));
    write_edits(&astray, 4);
    MUST(zoe_history_correct(history, p->engine, tick, astray.edits));
    MUST(zoe_history_correct(history, p->engine, tick, right));
    zoe_edits_destroy(astray.edits);
    zoe_edits_destroy(right);
}

static void run_seed(uint64_t seed, size_t *events_by_kind) {
    ledger book = {0};
    playground whole = open_playground(NULL, seed);
    playground broken = open_playground(&book, seed);
    furnish_all(&whole);
    furnish_all(&broken);
    zoe_history *history = NULL;
    MUST(zoe_history_create(broken.engine, broken.world, KEPT, &history));
    for (int tick = 0; tick < TICKS; tick++) {
        write_ticks_edits(&whole, tick);
        write_ticks_edits(&broken, tick);
        assert_int_equal(zoe_edits_counter(broken.edits), zoe_edits_counter(whole.edits));
        MUST(zoe_advance(whole.engine, &whole.world, whole.edits));
        MUST(zoe_history_replace(history, broken.engine, broken.world));
        MUST(zoe_history_advance(history, broken.engine, broken.edits));
        roll_back(&broken, history);
        zoe_world_release(broken.world);
        broken.world = zoe_world_retain(zoe_history_newest(history));
        must_match(whole.world, broken.world);
        size_t count = 0;
        const zoe_event *events = zoe_world_events(whole.world, &count);
        for (size_t i = 0; i < count; i++)
            events_by_kind[events[i].kind % 32]++;
        for (playground *p = &whole; p && tick % 3 == 0; p = p == &whole ? &broken : NULL) {
            write_ticks_edits(p, tick);
            MUST(zoe_commit(p->engine, &p->world, p->edits));
        }
        move_house(&broken, &book);
        must_match(whole.world, broken.world);
    }
    zoe_history_destroy(history);
    close_playground(&whole);
    close_playground(&broken);
    assert_int_equal(book.held, 0);
}

static void saving_loading_and_rolling_back_at_every_tick_change_nothing(void **state) {
    (void)state;
    size_t events_by_kind[32] = {0};
    for (uint64_t seed = 1; seed <= seeds; seed++)
        run_seed(seed, events_by_kind);
    for (int kind = 0; kind <= ZOE_EVENT_JOINT_BROKEN; kind++)
        assert_true(events_by_kind[kind] > 0 || kind == ZOE_EVENT_OUT_OF_RANGE);
}

static void a_deep_rollback_across_random_edits_changes_nothing(void **state) {
    playground *p = *state;
    zoe_history *history = NULL;
    MUST(zoe_history_create(p->engine, p->world, KEPT, &history));
    for (int tick = 0; tick < TICKS / 2; tick++) {
        write_ticks_edits(p, tick + 40);
        zoe_world *before = p->world;
        MUST(zoe_tick(p->engine, before, p->edits, &p->world));
        zoe_world_release(before);
        MUST(zoe_history_advance(history, p->engine, p->edits));
        roll_back(p, history);
        must_match(p->world, zoe_history_newest(history));
    }
    zoe_history_destroy(history);
}

int main(int argc, char **argv) {
    if (argc > 1)
        seeds = strtoull(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saving_loading_and_rolling_back_at_every_tick_change_nothing),
        playground_test(a_deep_rollback_across_random_edits_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
