/* The examples of docs/determinism.md, as they stand there. */
#include "stored.h"

#include "determinism.inc"

static void the_examples_do_what_the_page_says(void **state) {
    playground *p = *state;
    scratch_file file = make_scratch_file();
    MUST(zoe_add_impulse(p->edits, 2, (zoe_vec3){900, 0, 0}));
    MUST(record_a_second(p->engine, &p->world, p->edits, file.path));
    assert_true(physics_is_unchanged(p->engine, file.path));
    remove_scratch_file(&file);

    zoe_history *history = NULL;
    MUST(zoe_history_create(p->engine, p->world, 8, &history));
    MUST(zoe_despawn(p->edits, 4));
    MUST(zoe_history_advance(history, p->engine, p->edits));
    MUST(zoe_history_advance(history, p->engine, NULL));
    zoe_edits *late = NULL;
    MUST(zoe_edits_create(p->engine, p->world, 1, &late));
    MUST(zoe_despawn(late, 3));
    MUST(take_late_input(history, p->engine, zoe_world_tick_count(p->world), late, p->edits));
    assert_int_equal(zoe_world_body_count(zoe_history_newest(history)),
                     zoe_world_body_count(p->world) - 2);
    zoe_edits_destroy(late);
    zoe_history_destroy(history);

    zoe_world *joined = NULL;
    MUST(
        send_without_shapes(p->engine, p->world, (const zoe_shape *const *)p->toys, TOYS, &joined));
    must_match(joined, p->world);
    zoe_world_release(joined);
}

static void a_ring_of_the_games_own_is_corrected(void **state) {
    playground *p = *state;
    zoe_world *worlds[3] = {p->world};
    zoe_world *corrected[3] = {NULL};
    for (int k = 0; k < 2; k++)
        MUST(zoe_tick(p->engine, worlds[k], NULL, &worlds[k + 1]));
    MUST(zoe_add_impulse(p->edits, 4, (zoe_vec3){900, 0, 0}));
    MUST(correct_ring(p->engine, worlds, (const zoe_edits *[2]){NULL}, 2, p->edits, corrected));
    run_ticks(p, 2);
    must_match(corrected[2], p->world);
    for (int k = 0; k < 3; k++) {
        zoe_world_release(k > 0 ? worlds[k] : NULL);
        zoe_world_release(corrected[k]);
    }
}

static void the_examples_of_packets_do_what_the_page_says(void **state) {
    playground *p = *state;
    zoe_edits *merged = NULL;
    zoe_history *readers = NULL;
    MUST(zoe_edits_create(p->engine, p->world, 1, &merged));
    MUST(zoe_history_create(p->engine, p->world, 8, &readers));
    MUST(zoe_despawn(p->edits, 4));
    MUST(send_edits(p->engine, p->edits, merged));
    MUST(zoe_history_advance(readers, p->engine, merged));
    run_ticks(p, 1);
    zoe_world *known = zoe_world_retain(p->world);
    run_ticks(p, 3);
    zoe_world *received = NULL;
    MUST(send_delta(p->engine, p->world, known, readers, &received));
    must_match(received, p->world);
    zoe_world_release(received);
    zoe_world_release(known);
    zoe_history_destroy(readers);
    zoe_edits_destroy(merged);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        playground_test(the_examples_do_what_the_page_says),
        playground_test(a_ring_of_the_games_own_is_corrected),
        playground_test(the_examples_of_packets_do_what_the_page_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
