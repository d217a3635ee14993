/* Each sum has the form that tempts a compiler, and is done in lanes and on a lone number, which
 * may go to another unit of the processor. */
#include "base/arithmetic.h"

#include "base/lanes.h"

#include <string.h>

/* These hide a value from the compiler. */

static float one(float x) {
    volatile float hidden = x;
    return hidden;
}

static double precise(double x) {
    volatile double hidden = x;
    return hidden;
}

ALWAYS_INLINE wide all(float x) {
    float lanes[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++)
        lanes[lane] = x;
    volatile wide hidden = w_load(lanes);
    return hidden;
}

/* These compare bits, since comparing numbers is among the things in doubt. */

static bool is_float(float x, uint32_t expected) {
    uint32_t bits = 0;
    x = one(x);
    memcpy(&bits, &x, sizeof bits);
    return bits == expected;
}

static bool is_double(double x, uint64_t expected) {
    uint64_t bits = 0;
    x = precise(x);
    memcpy(&bits, &x, sizeof bits);
    return bits == expected;
}

ALWAYS_INLINE bool are(wide lanes, float lone, uint32_t expected) {
    volatile wide made = lanes;
    const wide kept = made;
    return is_float(kept[0], expected) && is_float(lone, expected);
}

static bool keeps_subnormals(void) {
    return are(all(FLT_MIN) * all(0.5F), one(FLT_MIN) * one(0.5F), 0x00400000) &&
           are(all(0x1p-127F) * all(2), one(0x1p-127F) * one(2), 0x00800000);
}

/* The last bit of each product is lost, unless the sum is fused with it. */
static bool rounds_products(void) {
    const float x = 1 + 0x1p-12F;
    const double y = 1 + 0x1p-27;
    return are(all(x) * all(x) - all(1), one(x) * one(x) - one(1), 0x3A000000) &&
           is_double(precise(y) * precise(y) - precise(1), UINT64_C(0x3E50000000000000));
}

static bool keeps_order(void) {
    return are(all(1) + 0x1p30F - 0x1p30F, one(1) + 0x1p30F - 0x1p30F, 0);
}

static bool divides(void) {
    return are(all(5) / 3.0F, one(5) / 3.0F, 0x3FD55555) &&
           are(all(5) / all(3), one(5) / one(3), 0x3FD55555);
}

/* The root of the double lies just short of half way between two, and x87 rounds it twice. */
static bool takes_roots(void) {
    return are(w_sqrt(all(2)), sqrtf(one(2)), 0x3FB504F3) &&
           is_double(sqrt(precise(4 - 0x1p-51)), UINT64_C(0x3FFFFFFFFFFFFFFF));
}

static bool signs_zeros(void) {
    return are(all(-0.0F) + 0.0F, one(-0.0F) + 0.0F, 0);
}

static bool knows_nan_and_infinity(void) {
    float nan = one(one(0) / one(0));
    float infinity = one(one(1) / one(0));
    return isnan(nan) && !isfinite(nan) && isinf(infinity) && !isfinite(infinity);
}

const char *WIDE(zoe__arithmetic_fault)(void) {
    if (!is_double(0.1, UINT64_C(0x3FB999999999999A)))
        return "shortens constants; compile it without -fsingle-precision-constant";
    if (!keeps_subnormals())
        return "flushes subnormal numbers to zero, as NEON does on 32-bit ARM";
    if (!keeps_order())
        return "reorders sums; compile it without -fassociative-math and "
               "-funsafe-math-optimizations";
    if (!rounds_products())
        return "fuses products with sums; compile it with -ffp-contract=off";
    if (!divides())
        return "multiplies by reciprocals; compile it without -freciprocal-math and -mrecip";
    if (!takes_roots())
        return "rounds square roots wrongly; compile it without -mrecip and -fapprox-func";
    if (!signs_zeros())
        return "ignores the sign of zero; compile it without -fno-signed-zeros";
    if (!knows_nan_and_infinity())
        return "overlooks NaN or infinity; compile it without -fno-honor-nans and "
               "-fno-honor-infinities";
    return NULL;
}
