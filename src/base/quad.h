/* Four floats side by side, mostly a vector and one more number. These do what vec.h does in a
 * third of the instructions, and likewise give the same bits on every machine. */
#ifndef ZOE_BASE_QUAD_H
#define ZOE_BASE_QUAD_H

#include "base/vec.h"

#include <stddef.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define UNROLL _Pragma("GCC unroll 16")

typedef float quad __attribute__((vector_size(16)));
typedef int32_t quad_mask __attribute__((vector_size(16)));

#define QUAD_SHUFFLE(a, i, j, k, l) __builtin_shufflevector(a, a, i, j, k, l)

ALWAYS_INLINE quad quad_all(float s) {
    return (quad){s, s, s, s};
}
ALWAYS_INLINE quad quad_of(vec3 v, float w) {
    return (quad){v.x, v.y, v.z, w};
}
ALWAYS_INLINE vec3 quad_xyz(quad q) {
    return v3(q[0], q[1], q[2]);
}

ALWAYS_INLINE quad load_quad(const void *base, size_t offset) {
    quad q;
    __builtin_memcpy(&q, (const char *)base + offset, sizeof q);
    return q;
}
ALWAYS_INLINE void store_quad(void *base, size_t offset, quad q) {
    __builtin_memcpy((char *)base + offset, &q, sizeof q);
}

/* Counting on through an array of them. */
ALWAYS_INLINE float load_lane(const quad *quads, uint32_t i) {
    float value;
    __builtin_memcpy(&value, (const char *)quads + i * sizeof value, sizeof value);
    return value;
}

/* Two floats from each place. */
ALWAYS_INLINE quad load_pairs(const void *low, const void *high) {
    typedef uint64_t halves __attribute__((vector_size(16)));
    uint64_t first;
    uint64_t second;
    __builtin_memcpy(&first, low, sizeof first);
    __builtin_memcpy(&second, high, sizeof second);
    return (quad)(halves){first, second};
}
ALWAYS_INLINE void store_pair(void *base, size_t offset, quad q) {
    __builtin_memcpy((char *)base + offset, &q, 2 * sizeof(float));
}
/* The first two elements of each. */
ALWAYS_INLINE quad quad_pairs(quad a, quad b) {
    return __builtin_shufflevector(a, b, 0, 1, 4, 5);
}

ALWAYS_INLINE quad quad_where(quad_mask where, quad a) {
    return (quad)(where & (quad_mask)a);
}
ALWAYS_INLINE quad quad_abs(quad a) {
    return (quad)((quad_mask)a & INT32_MAX);
}
ALWAYS_INLINE quad quad_select(quad_mask where, quad yes, quad no) {
    return (quad)((where & (quad_mask)yes) | (~where & (quad_mask)no));
}

/* The x86 instructions are defined as exactly these selections, but compilers do not see it. */
ALWAYS_INLINE quad quad_max(quad a, quad b) {
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    return quad_select(a > b, a, b);
#endif
}
ALWAYS_INLINE quad quad_min(quad a, quad b) {
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    return quad_select(a < b, a, b);
#endif
}

ALWAYS_INLINE quad quad_sqrt(quad a) {
#ifdef __SSE__
    return __builtin_ia32_sqrtps(a);
#else
    return (quad){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

/* Its last three lanes, and then `last`. */
ALWAYS_INLINE quad quad_shifted(quad a, float last) {
    return QUAD_SHUFFLE(__builtin_shufflevector(a, (quad){last}, 4, 1, 2, 3), 1, 2, 3, 0);
}

/* Bit i is set if lane i is. */
ALWAYS_INLINE uint32_t quad_bits(quad_mask a) {
#ifdef __SSE__
    return (uint32_t)__builtin_ia32_movmskps((quad)a);
#else
    return (uint32_t)((a[0] & 1) | (a[1] & 2) | (a[2] & 4) | (a[3] & 8));
#endif
}

/* The largest lane, in every lane. */
ALWAYS_INLINE quad quad_peak(quad a) {
    quad pairs = quad_max(a, QUAD_SHUFFLE(a, 2, 3, 0, 1));
    return quad_max(pairs, QUAD_SHUFFLE(pairs, 1, 0, 3, 2));
}

/* ---- As vectors. Element 3 is ignored. */

ALWAYS_INLINE quad quad_vector(quad a) {
    return quad_where((quad_mask){-1, -1, -1, 0}, a);
}

/* A vector that at least four more bytes follow in its record, with 0 for those. */
#define LOAD_VECTOR(record, member) \
    quad_vector(load_quad(record, offsetof(__typeof__(*(record)), member)))

/* The vector of `a`, and `w`. */
ALWAYS_INLINE quad quad_with(quad a, float w) {
    return __builtin_shufflevector(a, __builtin_shufflevector(a, (quad){w}, 2, 2, 4, 4), 0, 1, 4,
                                   6);
}

ALWAYS_INLINE bool quad_any(quad_mask a) {
    return (quad_bits(a) & 7) != 0;
}
ALWAYS_INLINE bool quad_is_zero(quad a) {
    return !quad_any(a != 0.0F);
}

ALWAYS_INLINE float quad_sum(quad a) {
    return (a + QUAD_SHUFFLE(a, 1, 1, 1, 1) + QUAD_SHUFFLE(a, 2, 3, 2, 3))[0];
}
ALWAYS_INLINE float quad_dot(quad a, quad b) {
    return quad_sum(a * b);
}
ALWAYS_INLINE float quad_length(quad a) {
    return sqrtf(quad_dot(a, a));
}
ALWAYS_INLINE float quad_largest(quad a) {
    return quad_max(a, quad_max(QUAD_SHUFFLE(a, 1, 1, 1, 1), QUAD_SHUFFLE(a, 2, 3, 2, 3)))[0];
}
ALWAYS_INLINE quad quad_cross(quad a, quad b) {
    quad turned = a * QUAD_SHUFFLE(b, 1, 2, 0, 3) - QUAD_SHUFFLE(a, 1, 2, 0, 3) * b;
    return QUAD_SHUFFLE(turned, 1, 2, 0, 3);
}

ALWAYS_INLINE quad quad_at_most(quad v, float length) {
    float square = quad_dot(v, v);
    return square > length * length ? v * (length / sqrtf(square) * 0.999999F) : v;
}

/* a - b, rounded once. */
ALWAYS_INLINE quad quad_between(const dvec3 *a, const dvec3 *b) {
#ifdef __SSE2__
    return _mm_movelh_ps(_mm_cvtpd_ps(_mm_loadu_pd(&a->x) - _mm_loadu_pd(&b->x)),
                         _mm_cvtpd_ps(_mm_load_sd(&a->z) - _mm_load_sd(&b->z)));
#else
    return quad_of(dv3_sub(*a, *b), 0);
#endif
}

/* ---- As rotations */

ALWAYS_INLINE quad quad_of_quat(const quat *q) {
    return load_quad(q, 0);
}

ALWAYS_INLINE quad quad_inverse(quad q) {
    return (quad)((quad_mask)q ^ (quad_mask){INT32_MIN, INT32_MIN, INT32_MIN, 0});
}

/* The rotation b followed by the rotation a. */
ALWAYS_INLINE quad quad_turn(quad a, quad b) {
    quad both = a * b;
    quad vector = a[3] * b + a * b[3] + quad_cross(a, b);
    return quad_with(vector, both[3] - quad_sum(both));
}

/* How far a rotation moves a vector. */
ALWAYS_INLINE quad quad_moved_by(quad q, quad v) {
    quad twice = quad_cross(q, v);
    twice += twice;
    return quad_cross(q, twice) + twice * q[3];
}

ALWAYS_INLINE quad quad_rotate(quad q, quad v) {
    return v + quad_moved_by(q, v);
}

/* Three columns. */
typedef struct quad_matrix {
    quad x, y, z;
} quad_matrix;

ALWAYS_INLINE quad_matrix quad_matrix_of(quad q) {
    quad twice = q + q;
    quad own = q * twice;
    quad diagonal = 1.0F - (QUAD_SHUFFLE(own, 1, 0, 0, 3) + QUAD_SHUFFLE(own, 2, 2, 1, 3));
    quad mixed = QUAD_SHUFFLE(q, 0, 0, 1, 3) * QUAD_SHUFFLE(twice, 1, 2, 2, 3);
    quad skew = q[3] * QUAD_SHUFFLE(twice, 2, 1, 0, 3);
    quad sums = mixed + skew;
    quad differences = mixed - skew;
    quad first = __builtin_shufflevector(sums, differences, 0, 2, 4, 5);
    quad second = __builtin_shufflevector(sums, differences, 1, 1, 6, 6);
    quad x = __builtin_shufflevector(first, diagonal, 0, 3, 4, 4);
    quad y = __builtin_shufflevector(first, diagonal, 2, 1, 5, 5);
    return (quad_matrix){QUAD_SHUFFLE(x, 2, 0, 1, 3), QUAD_SHUFFLE(y, 0, 2, 1, 3),
                         __builtin_shufflevector(second, diagonal, 0, 2, 6, 6)};
}

ALWAYS_INLINE quad quad_apply(const quad_matrix *m, quad v) {
    return m->x * v[0] + m->y * v[1] + m->z * v[2];
}

/* Applies the transpose. Element 3 of the result is 0. */
ALWAYS_INLINE quad quad_unapply(const quad_matrix *m, quad v) {
    return (quad){quad_dot(m->x, v), quad_dot(m->y, v), quad_dot(m->z, v), 0};
}

/* ---- As boxes */

typedef struct quad_bounds {
    quad low, high;
} quad_bounds;

ALWAYS_INLINE quad_bounds bounds_of_aabb(const aabb *box) {
    quad high = load_quad(box, sizeof *box - sizeof(quad));
    return (quad_bounds){load_quad(box, 0), QUAD_SHUFFLE(high, 1, 2, 3, 3)};
}

ALWAYS_INLINE aabb aabb_of_bounds(quad_bounds box) {
    return (aabb){quad_xyz(box.low), quad_xyz(box.high)};
}

ALWAYS_INLINE bool bounds_meet(quad_bounds a, quad_bounds b) {
    return (quad_bits((a.low <= b.high) & (b.low <= a.high)) & 7) == 7;
}

ALWAYS_INLINE bool bounds_enclose(quad_bounds outer, quad_bounds inner) {
    return (quad_bits((outer.low <= inner.low) & (inner.high <= outer.high)) & 7) == 7;
}

ALWAYS_INLINE quad_bounds grown_by(quad_bounds box, float by) {
    return (quad_bounds){box.low - by, box.high + by};
}

ALWAYS_INLINE quad_bounds bounds_around(quad_bounds a, quad_bounds b) {
    return (quad_bounds){quad_min(a.low, b.low), quad_max(a.high, b.high)};
}

/* A box moved by `at`, and widened by more than rounding can have cost `at` or the sums. */
ALWAYS_INLINE quad_bounds bounds_moved(quad_bounds box, quad at) {
    quad slack = (quad_abs(at) + quad_max(quad_abs(box.low), quad_abs(box.high))) * 0x1p-21F;
    return (quad_bounds){at + box.low - slack, at + box.high + slack};
}

#endif
