/* cmocka, and checks of numbers that fail on NaN, which cmocka's own pass. This header needs only
 * the public API. A NaN also slips through fmax and max_f: keep a running extreme with `greater`
 * or `lesser`, or check each number as it is read. */
#ifndef ZOE_TESTS_CHECKS_H
#define ZOE_TESTS_CHECKS_H

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <zoetrope/types.h>

#include <cmocka.h>

static inline bool is_between(double value, double low, double high) {
    return value >= low && value <= high;
}

static inline void check_between(double value, double low, double high, const char *text,
                                 const char *file, int line) {
    if (!is_between(value, low, high))
        fail_msg("%s:%d: %s is %.9g, not in [%.9g, %.9g]", file, line, text, value, low, high);
}

#define assert_between(value, low, high) \
    check_between((double)(value), (double)(low), (double)(high), #value, __FILE__, __LINE__)
#define assert_close(value, expected, slack)                    \
    assert_between(value, (double)(expected) - (double)(slack), \
                   (double)(expected) + (double)(slack))
#define assert_finite(value) assert_between(value, -DBL_MAX, DBL_MAX)
#define assert_ok(call) assert_int_equal(call, ZOE_OK)

/* NaN if either is. */
static inline double greater(double a, double b) {
    return isnan(a) || a > b ? a : b;
}

static inline double lesser(double a, double b) {
    return isnan(a) || a < b ? a : b;
}

/* Finite only if all three are. */
#define SUM_OF_PARTS(v) ((double)(v).x + (double)(v).y + (double)(v).z)

#endif
