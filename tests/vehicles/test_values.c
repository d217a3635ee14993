/* A vehicle is a value in the world: it is saved, sent, diffed and rolled back, with the same bits
 * on any engine and when memory runs out. */
#include "../store/ordeals.h"
#include "../store/traffic.h"
#include "car.h"

static void random_traffic_is_saved_sent_and_run_again_with_the_same_bits(void **state) {
    (void)state;
    check_timelines(&(company){add_buggies, stir_traffic, 24});
}

static void widths_threads_and_pair_finders_give_one_hash(void **state) {
    (void)state;
    check_engines(&(company){add_buggies, stir_traffic, 240});
}

static void each_refused_allocation_fails_cleanly(void **state) {
    (void)state;
    ledger book = {0};
    playground p = open_playground(&book, 1);
    spawn(&p, toy_at(&p, GROUND, 0, 0, 0));
    add_buggies(&p, 12);
    run_ticks(&p, 10);
    MUST(give_wheels(&p, FIRST_BUGGY + 9, 6));
    MUST(zoe_remove_vehicle(p.edits, FIRST_BUGGY + 10));
    MUST(zoe_set_vehicle_input(p.edits, FIRST_BUGGY + 11, (zoe_vehicle_input){.throttle = 1}));
    MUST(zoe_despawn(p.edits, FIRST_BUGGY + 8));
    check_refusals(&p, &book);
}

static void a_diff_names_the_wheel_and_the_field(void **state) {
    lab *l = *state;
    car c = saloon_at(l, 0, 0);
    zoe_body_id id = put_car(l, c);
    commit(l);
    zoe_world *before = zoe_world_retain(l->world);
    c.wheels[2].friction = 2;
    assert_ok(zoe_set_wheel(l->edits, id, 2, &c.wheels[2]));
    commit(l);
    zoe_difference found;
    size_t count = 0;
    assert_ok(zoe_world_diff(before, l->world, &found, 1, &count));
    assert_true(count == 1 && found.id == id);
    assert_string_equal(zoe_subject_name(found.subject), "vehicle");
    assert_string_equal(found.field, "wheels[2].friction");
    assert_int_not_equal(zoe_world_hash(before), zoe_world_hash(l->world));
    zoe_world_release(before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_traffic_is_saved_sent_and_run_again_with_the_same_bits),
        cmocka_unit_test(widths_threads_and_pair_finders_give_one_hash),
        cmocka_unit_test(each_refused_allocation_fails_cleanly),
        LAB_TEST(a_diff_names_the_wheel_and_the_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
