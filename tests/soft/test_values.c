/* A soft body is a value in the world: it is saved, sent, diffed and rolled back, with the same
 * bits on any engine and when memory runs out. */
#include "../store/laundry.h"
#include "../store/ordeals.h"
#include "softs.h"

static void random_laundry_is_saved_sent_and_run_again_with_the_same_bits(void **state) {
    (void)state;
    check_timelines(&(company){add_laundry, stir_laundry, 14});
}

/* One that has many regions, and is shared among the workers, falls on some toys. */
static void add_big_wash(playground *p, uint32_t count) {
    zoe_shape *shape = NULL;
    add_laundry(p, count);
    MUST(zoe_shape_create_soft_sheet(p->engine, NULL, 8, 8, 48, 48, &shape));
    zoe_body_desc desc = toy_at(p, BALL, -3, 1.3, 9);
    desc.shape = shape;
    desc.mass = 4;
    MUST(zoe_pin_vertices(p->edits, spawn(p, desc), (uint32_t[]){0, 47}, 2));
    zoe_shape_release(shape);
    for (toy which = 0; which < FIXED_SHAPES; which++)
        spawn(p, toy_at(p, which, -5 + 1.2 * which, 0.5, 9));
}

static zoe_status stir_gently(playground *p, uint32_t count) {
    return one_of(p, 8) == 0 ? stir_laundry(p, count) : ZOE_OK;
}

static void widths_threads_and_pair_finders_give_one_hash(void **state) {
    (void)state;
    check_engines(&(company){add_big_wash, stir_gently, 12});
}

static void each_refused_allocation_fails_cleanly(void **state) {
    (void)state;
    ledger book = {0};
    playground p = open_playground(&book, 1);
    furnish_all(&p);
    add_laundry(&p, 6);
    run_ticks(&p, 25);
    MUST(zoe_pin_vertices(p.edits, FIRST_SOFT + 4, (uint32_t[]){1, 2}, 2));
    MUST(zoe_push_vertices(p.edits, FIRST_SOFT + 3, (uint32_t[]){1}, 1, &(vec3){0, 1, 0}));
    MUST(zoe_despawn(p.edits, FIRST_SOFT + 5));
    check_refusals(&p, &book);
}

static void a_steady_loop_calls_no_allocator(void **state) {
    (void)state;
    ledger book = {0};
    playground p = open_playground(&book, 1);
    add_laundry(&p, 1);
    run_ticks(&p, 10);
    const size_t calls = book.calls;
    run_ticks(&p, 20);
    assert_int_equal(book.calls, calls);
    close_playground(&p);
}

static void a_diff_names_the_vertex(void **state) {
    lab *l = *state;
    const zoe_body_id id = put_soft(l, make_sheet(l, cloth(), 1, 1, 3, 3), soft_at(0, 0, 0), 1);
    run(l, 1);
    zoe_world *before = zoe_world_retain(l->world);
    assert_ok(zoe_move_vertices(l->edits, id, (uint32_t[]){0}, 1, &(dvec3){0, 1, 0}));
    commit(l);
    zoe_difference found;
    size_t count = 0;
    assert_ok(zoe_world_diff(before, l->world, &found, 1, &count));
    assert_true(count == 1 && found.id == id);
    assert_string_equal(found.field, "vertices[0].position.x");
    assert_int_not_equal(zoe_world_hash(before), zoe_world_hash(l->world));
    zoe_world_release(before);
}

static void a_save_without_shapes_still_has_the_vertices(void **state) {
    lab *l = *state;
    const zoe_body_id id = put_soft(l, make_sheet(l, cloth(), 1, 1, 3, 3), soft_at(0, 0, 0), 1);
    pin_run(l, id, 0, 1, 1);
    run(l, 10);
    const zoe_shape *shape = NULL;
    size_t count = 0;
    assert_ok(zoe_world_shapes(l->world, &shape, 1, &count));
    assert_true(count == 1 && shape == desc_of(l, id).shape);
    zoe_bytes *bytes = NULL;
    zoe_world *loaded = NULL;
    assert_ok(zoe_world_save(l->f->engine, l->world,
                             &(zoe_save_desc){sizeof(zoe_save_desc), .omit_all = 1}, &bytes));
    const zoe_load_desc supply = {sizeof supply, .shapes = &shape, .shape_count = 1};
    assert_ok(zoe_world_load(l->f->engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), &supply,
                             &loaded, NULL));
    must_match(l->world, loaded);
    zoe_world_release(loaded);
    zoe_bytes_destroy(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_laundry_is_saved_sent_and_run_again_with_the_same_bits),
        cmocka_unit_test(widths_threads_and_pair_finders_give_one_hash),
        cmocka_unit_test(each_refused_allocation_fails_cleanly),
        cmocka_unit_test(a_steady_loop_calls_no_allocator),
        LAB_TEST(a_diff_names_the_vertex),
        LAB_TEST(a_save_without_shapes_still_has_the_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
