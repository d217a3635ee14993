/* Each function shrinks its argument until a Taylor series is exact to a double. Minimax
 * polynomials would save two or three terms, but these coefficients can be checked by eye. */
#include "base/exact_math.h"

#include "base/float_mode.h"

#include <string.h>
#include <zoetrope/exact_math.h>

#define PI 3.14159265358979323846
/* Processors disagree about the sign of a NaN that they make. */
#define SAME_NAN __builtin_nan("")

enum {
    LIMBS = 6, /* Enough that the double nearest a multiple of pi/2 keeps all its digits. */
    LEADING_ZERO_BITS = 64
};

static double polynomial(const double *terms, size_t count, double x) {
    double sum = terms[--count];
    while (count > 0)
        sum = sum * x + terms[--count];
    return sum;
}

/* 32 bits of 2/pi, the first of which has the weight 2^-(place + 1). */
static uint32_t two_over_pi_bits(int place) {
    static const uint32_t words[] = {
        0,          0,          0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599,
        0x3C439041, 0xFE5163AB, 0xDEBBC561, 0xB7246E3A, 0x424DD2E0, 0x06492EEA, 0x09D1921C,
        0xFE1DEB1C, 0xB129A73E, 0xE88235F5, 0x2EBB4484, 0xE99C7026, 0xB45F7E41, 0x3991D639,
        0x835339F4, 0x9C845F8B, 0xBDF9283B, 0x1FF897FF, 0xDE05980F, 0xEF2F118B, 0x5A0A6D1F,
        0x6D367ECF, 0x27CB09B7, 0x4F463F66, 0x9E5FEA2D, 0x7527BAC7, 0xEBE5F17B, 0x3D0739F7,
        0x8A5292EA, 0x6BFB5FB1, 0x1F8D5D08, 0x56033046, 0xFC7B6BAB};
    uint32_t at = (uint32_t)(place + LEADING_ZERO_BITS);
    uint64_t pair = (uint64_t)words[at / 32] << 32 | words[at / 32 + 1];
    return (uint32_t)(pair >> (32 - at % 32));
}

/* angle * 2/pi modulo 4, for an angle above 1/2, in fixed point with the lowest limb first. Bits
 * of 2/pi that would only add whole turns are skipped: the method of Payne and Hanek. */
static void count_quarter_turns(double angle, uint32_t *turns) {
    uint64_t bits = 0;
    memcpy(&bits, &angle, sizeof bits);
    int exponent = (int)(bits >> 52) - 1075;
    uint32_t mantissa[2] = {(uint32_t)bits, ((uint32_t)(bits >> 32) & 0xFFFFFU) | 0x100000U};
    memset(turns, 0, LIMBS * sizeof *turns);
    for (int half = 0; half < 2; half++) {
        uint64_t carry = 0;
        for (int i = 0; i + half < LIMBS; i++) {
            uint64_t factor = two_over_pi_bits(exponent - 2 + 32 * (LIMBS - 1 - i));
            carry += factor * mantissa[half] + turns[i + half];
            turns[i + half] = (uint32_t)carry;
            carry >>= 32;
        }
    }
}

/* What is left of an angle of 0 or more after the nearest whole number of quarter turns. */
static double reduce_angle(double angle, uint32_t *quarters) {
    *quarters = 0;
    if (angle <= PI / 4)
        return angle;
    uint32_t turns[LIMBS];
    count_quarter_turns(angle, turns);
    uint32_t round_up = turns[LIMBS - 1] >> 29 & 1;
    *quarters = (turns[LIMBS - 1] >> 30) + round_up;
    double fraction = 0;
    for (int i = 0; i < LIMBS; i++) {
        uint32_t limb = round_up ? ~turns[i] : turns[i];
        fraction = fraction * 0x1p-32 + (i == LIMBS - 1 ? limb & 0x3FFFFFFFU : limb);
    }
    return fraction * (round_up ? -0x1p-31 * PI : 0x1p-31 * PI);
}

static double sine_after(uint32_t quarters, double x) {
    static const double sine[] = {
        -1 / 6.0,        1 / 120.0,        -1 / 5040.0,          1 / 362880.0,
        -1 / 39916800.0, 1 / 6227020800.0, -1 / 1307674368000.0, 1 / 355687428096000.0};
    static const double cosine[] = {
        -1 / 2.0,       1 / 24.0,        -1 / 720.0,         1 / 40320.0,
        -1 / 3628800.0, 1 / 479001600.0, -1 / 87178291200.0, 1 / 20922789888000.0};
    double square = x * x;
    double value = quarters & 1 ? 1 + square * polynomial(cosine, COUNT_OF(cosine), square)
                                : x + x * square * polynomial(sine, COUNT_OF(sine), square);
    return quarters & 2 ? -value : value;
}

double zoe__sin(double angle) {
    if (!isfinite(angle))
        return SAME_NAN;
    uint32_t quarters = 0;
    double rest = reduce_angle(fabs(angle), &quarters);
    return sine_after(quarters + (signbit(angle) ? 2 : 0), rest);
}

double zoe__cos(double angle) {
    if (!isfinite(angle))
        return SAME_NAN;
    uint32_t quarters = 0;
    double rest = reduce_angle(fabs(angle), &quarters);
    return sine_after(quarters + 1, rest);
}

/* For 0 to 1: the angle of the eighth below, plus the small angle from there. */
static double arctangent(double slope) {
    static const double eighths[] = {0,
                                     0x1.fd5ba9aac2f6ep-4,
                                     0x1.f5b75f92c80ddp-3,
                                     0x1.6f61941e4def1p-2,
                                     0x1.dac670561bb4fp-2,
                                     0x1.1e00babdefeb4p-1,
                                     0x1.4978fa3269ee1p-1,
                                     0x1.700a7c5784634p-1,
                                     0x1.921fb54442d18p-1};
    static const double terms[] = {-1 / 3.0,  1 / 5.0,  -1 / 7.0,  1 / 9.0,
                                   -1 / 11.0, 1 / 13.0, -1 / 15.0, 1 / 17.0};
    uint32_t below = (uint32_t)(slope * 8);
    double known = below / 8.0;
    double x = (slope - known) / (1 + slope * known);
    return eighths[below] + (x + x * (x * x) * polynomial(terms, COUNT_OF(terms), x * x));
}

double zoe__atan2(double y, double x) {
    if (isnan(x) || isnan(y))
        return SAME_NAN;
    double across = fabs(x);
    double up = fabs(y);
    double angle = 0;
    if (up > across)
        angle = PI / 2 - arctangent(across / up);
    else if (up > 0)
        angle = arctangent(up == across ? 1 : up / across);
    return copysign(signbit(x) ? PI - angle : angle, y);
}

/* exp(x) - 1 for |x| up to half of ln 2. */
static double small_expm1(double x) {
    static const double terms[] = {1 / 2.0,        1 / 6.0,         1 / 24.0,
                                   1 / 120.0,      1 / 720.0,       1 / 5040.0,
                                   1 / 40320.0,    1 / 362880.0,    1 / 3628800.0,
                                   1 / 39916800.0, 1 / 479001600.0, 1 / 6227020800.0};
    return x + x * x * polynomial(terms, COUNT_OF(terms), x);
}

static double power_of_two(int exponent) {
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power = 0;
    memcpy(&power, &bits, sizeof power);
    return power;
}

double zoe__exp(double x) {
    /* The first part has 32 bits, so its product with the count of doublings is exact. */
    static const double ln2[] = {0x1.62e42fee00000p-1, 0x1.a39ef35793c76p-33};
    if (isnan(x))
        return SAME_NAN;
    if (fabs(x) > 750)
        return x > 0 ? (double)INFINITY : 0;
    double doublings = floor(x / ln2[0] + 0.5);
    double rest = (x - doublings * ln2[0]) - doublings * ln2[1];
    int first = (int)doublings / 2; /* Two steps reach the subnormals and the overflow. */
    return (1 + small_expm1(rest)) * power_of_two(first) * power_of_two((int)doublings - first);
}

double zoe__expm1(double x) {
    return fabs(x) < 0.34 ? small_expm1(x) : zoe__exp(x) - 1;
}

/* Keeps the compiler from moving arithmetic across a change of mode. */
static double fenced(double x) {
    volatile double held = x;
    return held;
}

double zoe_sin(double angle) {
    DEFAULT_FLOAT_MODE();
    return fenced(zoe__sin(fenced(angle)));
}

double zoe_cos(double angle) {
    DEFAULT_FLOAT_MODE();
    return fenced(zoe__cos(fenced(angle)));
}

double zoe_atan2(double y, double x) {
    DEFAULT_FLOAT_MODE();
    return fenced(zoe__atan2(fenced(y), fenced(x)));
}

double zoe_exp(double x) {
    DEFAULT_FLOAT_MODE();
    return fenced(zoe__exp(fenced(x)));
}
