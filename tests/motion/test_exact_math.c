#include "hostile_mode.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <zoetrope/exact_math.h>

#include <cmocka.h>

/* MinGW's are the x87's, which knows only 66 bits of pi. */
#ifdef __MINGW32__
#include <quadmath.h>
#define sinl(x) ((long double)sinq(x))
#define cosl(x) ((long double)cosq(x))
#endif

enum {
    SAMPLES = 100000
};

static double uniform(uint64_t *seed) {
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    return (double)(*seed >> 11) * 0x1p-52 - 1;
}

/* Of either sign, and with an exponent of up to `range` either way. */
static double of_any_size(uint64_t *seed, int range) {
    double mantissa = uniform(seed);
    return ldexp(mantissa, (int)(uniform(seed) * range));
}

static void assert_close(double got, long double exact) {
    double size = fabs((double)exact);
    if (!(fabsl(got - exact) <= 3 * (nextafter(size, INFINITY) - size)))
        fail_msg("got %a, expected %La", got, exact);
}

static void assert_same(double got, double expected) {
    assert_memory_equal(&got, &expected, sizeof got);
}

static void sine_and_cosine_match_libm_at_every_size(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        double angle = of_any_size(&seed, i % 4 ? 6 : 1023);
        assert_close(zoe_sin(angle), sinl(angle));
        assert_close(zoe_cos(angle), cosl(angle));
    }
}

static void angles_next_to_a_quarter_turn_keep_their_digits(void **state) {
    (void)state;
    for (int quarters = 1; quarters < 5000; quarters++) {
        double angle = quarters * asin(1);
        assert_close(zoe_sin(angle), sinl(angle));
        assert_close(zoe_cos(angle), cosl(angle));
    }
    double nearest_of_all = ldexp(6381956970095103.0, 797);
    assert_close(zoe_cos(nearest_of_all), cosl(nearest_of_all));
}

static void arctangent_and_exponential_match_libm(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < SAMPLES; i++) {
        double y = of_any_size(&seed, i % 4 ? 3 : 1000);
        double x = of_any_size(&seed, i % 4 ? 3 : 1000);
        assert_close(zoe_atan2(y, x), atan2l(y, x));
        double power = i % 2 ? uniform(&seed) * 730 - 21 : of_any_size(&seed, 8);
        assert_close(zoe_exp(power), expl(power));
    }
}

static void zeros_and_infinities_follow_the_c_standard(void **state) {
    (void)state;
    const double edges[] = {0.0, -0.0, 1, -1, INFINITY, -INFINITY};
    for (int i = 0; i < 6; i++)
        for (int k = 0; k < 6; k++)
            assert_same(zoe_atan2(edges[i], edges[k]), atan2(edges[i], edges[k]));
    assert_same(zoe_sin(-0.0), -0.0);
    assert_same(zoe_cos(0), 1);
    assert_same(zoe_exp(0), 1);
    assert_same(zoe_exp(710), INFINITY);
    assert_same(zoe_exp(-INFINITY), 0);
    assert_same(zoe_sin(INFINITY), NAN);
    assert_same(zoe_cos(-NAN), NAN);
    assert_same(zoe_atan2(1, -NAN), NAN);
    assert_same(zoe_exp(-NAN), NAN);
}

static void the_callers_mode_changes_nothing_and_is_kept(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 1000; i++) {
        volatile double x = i % 2 ? uniform(&seed) * 745 : uniform(&seed) * 1e-310;
        double results[2][4];
        bool kept = false;
        for (int hostile = 0; hostile < 2; hostile++) {
            set_hostile_mode(hostile);
            double found[] = {zoe_sin(x), zoe_cos(x), zoe_atan2(x, 3), zoe_exp(x)};
            memcpy(results[hostile], found, sizeof found);
            kept = in_hostile_mode();
        }
        set_hostile_mode(false);
        assert_true(kept);
        assert_memory_equal(results[0], results[1], sizeof results[0]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_match_libm_at_every_size),
        cmocka_unit_test(angles_next_to_a_quarter_turn_keep_their_digits),
        cmocka_unit_test(arctangent_and_exponential_match_libm),
        cmocka_unit_test(zeros_and_infinities_follow_the_c_standard),
        cmocka_unit_test(the_callers_mode_changes_nothing_and_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
