/* The checks that the other tests lean on can fail. */
#include "../support/checks.h"

static void no_range_holds_a_nan(void **state) {
    (void)state;
    assert_true(is_between(1, 1, 1));
    assert_false(is_between(NAN, -INFINITY, INFINITY));
    assert_false(is_between(1, NAN, 2));
    assert_false(is_between(1, 0, NAN));
    assert_false(is_between(INFINITY, -DBL_MAX, DBL_MAX));
}

static void a_running_extreme_keeps_a_nan(void **state) {
    (void)state;
    assert_true(greater(1, 2) == 2 && greater(2, 1) == 2 && lesser(1, 2) == 1 && lesser(2, 1) == 1);
    assert_true(isnan(greater(greater(1, NAN), 2)));
    assert_true(isnan(lesser(lesser(1, NAN), 0)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_range_holds_a_nan),
        cmocka_unit_test(a_running_extreme_keeps_a_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
