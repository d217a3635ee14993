/* Rotations and angles, LANES at once. A quaternion is a wide4. */
#ifndef ZOE_BASE_WIDE_ROTATION_H
#define ZOE_BASE_WIDE_ROTATION_H

#include "base/lanes.h"
#include "base/rotation.h"

/* Three columns. */
typedef struct wide_matrix {
    wide3 x, y, z;
} wide_matrix;

ALWAYS_INLINE wide w_clamp(wide x, wide low, wide high) {
    return w_min(w_max(x, low), high);
}

ALWAYS_INLINE wide3 w3_select(wide_mask mask, wide3 yes, wide3 no) {
    return (wide3){w_select(mask, yes.x, no.x), w_select(mask, yes.y, no.y),
                   w_select(mask, yes.z, no.z)};
}

ALWAYS_INLINE wide4 wq_select(wide_mask mask, wide4 yes, wide4 no) {
    return (wide4){w3_select(mask, yes.xyz, no.xyz), w_select(mask, yes.w, no.w)};
}

ALWAYS_INLINE wide4 wq_inverse(wide4 q) {
    return (wide4){w3_neg(q.xyz), q.w};
}

/* The rotation b followed by the rotation a. */
ALWAYS_INLINE wide4 wq_mul(wide4 a, wide4 b) {
    return (wide4){w3_step(w3_step(w3_cross(a.xyz, b.xyz), a.xyz, b.w), b.xyz, a.w),
                   a.w * b.w - w3_dot(a.xyz, b.xyz)};
}

/* For a quaternion that only rounding has taken from unit length: one step of Newton's method. */
ALWAYS_INLINE wide4 wq_mended(wide4 q) {
    wide scale = 1.5F - 0.5F * (w3_dot(q.xyz, q.xyz) + q.w * q.w);
    return (wide4){w3_scale(q.xyz, scale), q.w * scale};
}

ALWAYS_INLINE wide3 wq_rotate(wide4 q, wide3 v) {
    wide3 twice = w3_cross(q.xyz, v);
    twice = w3_add(twice, twice);
    return w3_add(w3_step(v, twice, q.w), w3_cross(q.xyz, twice));
}

ALWAYS_INLINE wide_matrix wq_matrix(wide4 q) {
    wide3 v = q.xyz;
    wide3 twice = w3_add(v, v);
    wide3 own = w3_mul(v, twice);
    wide3 mixed = {v.y * twice.z, v.z * twice.x, v.x * twice.y};
    wide3 skew = w3_scale(twice, q.w);
    return (wide_matrix){{1.0F - (own.y + own.z), mixed.z + skew.z, mixed.y - skew.y},
                         {mixed.z - skew.z, 1.0F - (own.z + own.x), mixed.x + skew.x},
                         {mixed.y + skew.y, mixed.x - skew.x, 1.0F - (own.x + own.y)}};
}

ALWAYS_INLINE wide3 wm_apply(const wide_matrix *m, wide3 v) {
    return w3_step(w3_step(w3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

/* Applies the transpose. */
ALWAYS_INLINE wide3 wm_unapply(const wide_matrix *m, wide3 v) {
    return (wide3){w3_dot(m->x, v), w3_dot(m->y, v), w3_dot(m->z, v)};
}

/* From half of a rotation vector, by the method of rotation.h. Each lane is halved only as often
 * as it needs. */
ALWAYS_INLINE wide4 wq_from_half_turn(wide3 half) {
    wide square = w3_dot(half, half);
    wide_mask halvings = {0};
    int32_t most = 0;
    for (; __builtin_expect(w_bits(square > 0.125F) != 0, 0); most++) {
        wide_mask large = square > 0.125F;
        const wide most_half = w_all(WIDEST_HALF_TURN);
        const wide3 bounded = {w_clamp(half.x, -most_half, most_half),
                               w_clamp(half.y, -most_half, most_half),
                               w_clamp(half.z, -most_half, most_half)};
        half = w3_select(large, w3_scale(bounded, w_all(0.5F)), half);
        square = w3_dot(half, half);
        halvings -= large;
    }
    wide sine = 1.0F + square * (-1.0F / 6 + square * (1.0F / 120 - square * (1.0F / 5040)));
    wide4 q = {w3_scale(half, sine),
               1.0F + square * (-0.5F + square * (1.0F / 24 - square * (1.0F / 720)))};
    for (int32_t done = 0; done < most; done++)
        q = wq_select(halvings > done, wq_mended(wq_mul(q, q)), q);
    return q;
}

/* The nearest whole number, for values below 2^22: the sum has no bits left for a fraction. */
ALWAYS_INLINE wide w_round(wide x) {
    return (x + 0x1.8p23F) - 0x1.8p23F;
}

/* The angle of (x, y), where x is not negative. It is reduced to within a sixteenth of a turn of an
 * axis or a diagonal, where seven terms of Gregory's series are exact to a float. */
ALWAYS_INLINE wide w_angle(wide y, wide x) {
    wide size = w_abs(y);
    wide less = w_min(size, x);
    wide more = w_max(w_max(size, x), w_all(1e-30F));
    wide_mask diagonal = less > 0.41421356F * more;
    wide t = (less - w_where(diagonal, more)) / (more + w_where(diagonal, less));
    wide square = t * t;
    wide sum = w_all(1.0F / 13);
    UNROLL for (int32_t odd = 11; odd > 0; odd -= 2) sum = 1.0F / (float)odd - square * sum;
    wide angle = t * sum + w_where(diagonal, w_all(PI_F / 4));
    angle = w_select(size > x, PI_F / 2 - angle, angle);
    return w_select(y < 0.0F, -angle, angle);
}

#endif
