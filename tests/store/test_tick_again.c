/* The whole tick is the oracle. ZOE_TEST_WORLDS and ZOE_TEST_SEED choose the random towns. */
#include "stored.h"
#include "town.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    KEPT = 8
};

/* A game's own ring: `edits[k]` lead from `worlds[k]`. */
typedef struct ring {
    playground *p;
    zoe_world *worlds[KEPT + 1];
    zoe_edits *edits[KEPT];
    uint64_t ran, awake; /* Sums of bodies over the ticks that were run again. */
} ring;

static uint64_t bodies_run(const playground *p) {
    zoe_tick_stats stats = ZOE_TICK_STATS_INIT;
    MUST(zoe_engine_stats(p->engine, &stats));
    return stats.bodies;
}

/* Takes the playground's edits, and leaves it an empty list that goes on with the same ids. */
static zoe_edits *take_edits(playground *p) {
    zoe_edits *taken = NULL;
    MUST(zoe_edits_create(p->engine, NULL, 0, &taken));
    MUST(zoe_edits_append(taken, p->edits));
    zoe_edits_clear(p->edits);
    return taken;
}

static void look_at(playground *p, const zoe_world *world) {
    zoe_world *old = p->world;
    p->world = zoe_world_retain(world);
    zoe_world_release(old);
}

static void advance(ring *r) {
    zoe_world_release(r->worlds[0]);
    zoe_edits_destroy(r->edits[0]);
    memmove(r->worlds, r->worlds + 1, KEPT * sizeof(zoe_world *));
    memmove(r->edits, r->edits + 1, (KEPT - 1) * sizeof(zoe_edits *));
    r->edits[KEPT - 1] = take_edits(r->p);
    MUST(zoe_tick(r->p->engine, r->worlds[KEPT - 1], r->edits[KEPT - 1], &r->worlds[KEPT]));
    look_at(r->p, r->worlds[KEPT]);
}

static ring open_ring(playground *p) {
    ring r = {.p = p, .worlds[KEPT] = zoe_world_retain(p->world)};
    for (int k = 0; k < KEPT; k++)
        advance(&r);
    return r;
}

static void close_ring(ring *r) {
    for (int k = 0; k <= KEPT; k++)
        zoe_world_release(r->worlds[k]);
    for (int k = 0; k < KEPT; k++)
        zoe_edits_destroy(r->edits[k]);
}

/* Takes over `world`, and gives the tick the playground's edits. */
static void correct(ring *r, int first, zoe_world *world) {
    playground *p = r->p;
    for (int k = first; k < KEPT; k++) {
        zoe_edits *edits = k == first ? take_edits(p) : r->edits[k];
        const zoe_past_tick past = {r->worlds[k], r->edits[k], r->worlds[k + 1]};
        zoe_world *whole = NULL;
        zoe_world *next = NULL;
        MUST(zoe_tick(p->engine, world, edits, &whole));
        r->awake += bodies_run(p);
        MUST(zoe_tick_again(p->engine, world, edits, &past, &next));
        r->ran += bodies_run(p);
        must_match(whole, next);
        assert_int_equal(zoe_world_awake_count(whole), zoe_world_awake_count(next));
        zoe_world_release(whole);
        zoe_world_release(r->worlds[k]);
        if (k == first)
            zoe_edits_destroy(r->edits[k]);
        r->worlds[k] = world;
        r->edits[k] = edits;
        world = next;
    }
    zoe_world_release(r->worlds[KEPT]);
    r->worlds[KEPT] = world;
    look_at(p, world);
}

static zoe_world *loaded_copy(const playground *p, const zoe_world *world) {
    zoe_bytes *bytes = NULL;
    zoe_world *copy = NULL;
    MUST(zoe_world_save(p->engine, world, NULL, &bytes));
    MUST(
        zoe_world_load(p->engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), NULL, &copy, NULL));
    zoe_bytes_destroy(bytes);
    return copy;
}

static void correct_at_random(ring *r) {
    playground *p = r->p;
    int first = (int)choose_one(p, KEPT);
    look_at(p, r->worlds[first]);
    zoe_world *world = choose_one(p, 10) ? zoe_world_retain(p->world) : loaded_copy(p, p->world);
    if (choose_one(p, 6) == 0) {
        stir_town(p, 2);
        MUST(zoe_commit(p->engine, &world, p->edits));
    }
    if (choose_one(p, 3))
        MUST(zoe_edits_append(p->edits, r->edits[first]));
    stir_town(p, 2);
    correct(r, first, world);
}

static uint64_t number_from(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

static void random_corrections_give_the_whole_tick_for_less(void **state) {
    (void)state;
    uint64_t ran = 0;
    uint64_t awake = 0;
    const uint64_t first = number_from("ZOE_TEST_SEED", 1);
    for (uint64_t seed = first; seed < first + number_from("ZOE_TEST_WORLDS", 6); seed++) {
        if (getenv("ZOE_TEST_WORLDS"))
            (void)fprintf(stderr, "seed %d\n", (int)seed);
        ledger book = {0};
        playground p = open_playground(&book, seed);
        build_town(&p, 4 + choose_one(&p, 6));
        run_ticks(&p, 1 + (int)choose_one(&p, 90));
        ring r = open_ring(&p);
        for (int tick = 0; tick < 50; tick++) {
            stir_town(&p, 1);
            advance(&r);
            correct_at_random(&r);
        }
        ran += r.ran;
        awake += r.awake;
        close_ring(&r);
        close_playground(&p);
        assert_int_equal(book.held, 0);
    }
    print_message("%.0f%% of the awake bodies ran\n", 100 * (double)ran / (double)awake);
    assert_true(2 * ran < awake);
}

/* Columns of three crates, 3 m apart along x, whose ids count up from the one returned. */
static zoe_body_id put_columns(playground *p, int count, uint32_t flags) {
    spawn(p, toy_at(p, GROUND, 0, 0, 0));
    zoe_body_id last = 0;
    for (int i = 0; i < 3 * count; i++) {
        int column = i / 3;
        zoe_body_desc crate = toy_at(p, CRATE, 3.0 * column, 0.4 + 0.8 * (i % 3), 0);
        crate.flags = flags;
        last = spawn(p, crate);
    }
    run_ticks(p, 60);
    return last + 1 - 3 * (zoe_body_id)count;
}

static void only_what_is_reached_runs(void **state) {
    (void)state;
    playground p = open_playground(NULL, 1);
    zoe_body_id first = put_columns(&p, 400, ZOE_BODY_NEVER_SLEEP);
    ring r = open_ring(&p);
    correct(&r, 0, zoe_world_retain(r.worlds[0]));
    assert_int_equal(r.ran, 0);
    MUST(zoe_add_impulse(p.edits, first + 2, (zoe_vec3){0, 0, 100}));
    MUST(zoe_add_impulse(p.edits, first + 1000, (zoe_vec3){0, 0, 100}));
    correct(&r, 0, loaded_copy(&p, r.worlds[0]));
    assert_int_equal(r.ran, 2 * 3 * KEPT);

    /* What is edited alike in both timelines does not run. */
    r.ran = 0;
    MUST(zoe_edits_append(p.edits, r.edits[0]));
    MUST(zoe_add_impulse(p.edits, first + 30, (zoe_vec3){0, 0, 100}));
    correct(&r, 0, zoe_world_retain(r.worlds[0]));
    assert_int_equal(r.ran, 3 * KEPT);
    close_ring(&r);
    close_playground(&p);
}

static void a_past_that_did_not_happen_is_not_believed(void **state) {
    (void)state;
    playground p = open_playground(NULL, 1);
    zoe_body_id first = put_columns(&p, 10, ZOE_BODY_NEVER_SLEEP);
    MUST(zoe_add_impulse(p.edits, first, (zoe_vec3){0, 0, 900}));
    ring r = open_ring(&p);
    zoe_world *loaded = loaded_copy(&p, r.worlds[1]);
    const zoe_past_tick pasts[] = {{r.worlds[0], NULL, r.worlds[1]},
                                   {r.worlds[0], NULL, r.worlds[2]},
                                   {r.worlds[0], NULL, r.worlds[0]},
                                   {r.worlds[0], r.edits[0], loaded}};
    zoe_world *whole = NULL;
    zoe_world *next = NULL;
    MUST(zoe_tick(p.engine, r.worlds[0], NULL, &whole));
    for (size_t i = 0; i < sizeof pasts / sizeof *pasts; i++) {
        MUST(zoe_tick_again(p.engine, r.worlds[0], NULL, &pasts[i], &next));
        assert_int_equal(bodies_run(&p), 30);
        must_match(whole, next);
        zoe_world_release(next);
    }
    assert_refused(zoe_tick_again(p.engine, whole, NULL, &(zoe_past_tick){.before = whole}, &next),
                   ZOE_ERROR_ARGUMENT, "after");
    zoe_world_release(whole);
    zoe_world_release(loaded);
    close_ring(&r);
    close_playground(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_is_reached_runs),
        cmocka_unit_test(a_past_that_did_not_happen_is_not_believed),
        cmocka_unit_test(random_corrections_give_the_whole_tick_for_less),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
