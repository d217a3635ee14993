/* Arithmetic on LANES floats at once, for kernels that are compiled once for each width.
 *
 * Nothing here mixes one lane with another, and every operation is exactly rounded, so a lane's
 * result does not depend on the width or on its neighbours. */
#ifndef ZOE_BASE_LANES_H
#define ZOE_BASE_LANES_H

#include "base/octet.h"

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)
/* The name of a function in this width's copy of the kernels. */
#define WIDE(name) PASTE(name##_, LANES)

typedef float wide __attribute__((vector_size(4 * LANES)));
typedef int32_t wide_mask __attribute__((vector_size(4 * LANES)));

typedef struct wide3 {
    wide x, y, z;
} wide3;

typedef struct wide4 {
    wide3 xyz;
    wide w;
} wide4;

#if LANES == 16
#define X86(operation) _mm512_##operation
#elif LANES == 8
#define X86(operation) _mm256_##operation
#elif LANES == 4 && defined(__SSE2__)
#define X86(operation) _mm_##operation
#endif

ALWAYS_INLINE wide w_all(float x) {
    return x - (wide){0};
}

ALWAYS_INLINE wide w_load(const float *from) {
    wide x;
    __builtin_memcpy(&x, from, sizeof x);
    return x;
}

ALWAYS_INLINE wide w_select(wide_mask mask, wide yes, wide no) {
    return (wide)((mask & (wide_mask)yes) | (~mask & (wide_mask)no));
}

/* `x` where the mask is set, and 0 elsewhere. */
ALWAYS_INLINE wide w_where(wide_mask mask, wide x) {
    return (wide)(mask & (wide_mask)x);
}

ALWAYS_INLINE wide w_abs(wide x) {
    return (wide)((wide_mask)x & INT32_MAX);
}

#ifdef X86
/* These instructions are defined as just the comparisons below. */
ALWAYS_INLINE wide w_min(wide a, wide b) {
    return X86(min_ps)(a, b);
}
ALWAYS_INLINE wide w_max(wide a, wide b) {
    return X86(max_ps)(a, b);
}
#else
ALWAYS_INLINE wide w_min(wide a, wide b) {
    return w_select(a < b, a, b);
}
ALWAYS_INLINE wide w_max(wide a, wide b) {
    return w_select(a > b, a, b);
}
#endif

ALWAYS_INLINE wide w_sqrt(wide x) {
#if defined(X86)
    return X86(sqrt_ps)(x);
#elif LANES == 4 && defined(__aarch64__)
    return (wide)vsqrtq_f32((float32x4_t)x);
#elif LANES == 4 && defined(__wasm_simd128__)
    return (wide)wasm_f32x4_sqrt((v128_t)x);
#else
    for (uint32_t lane = 0; lane < LANES; lane++)
        x[lane] = sqrtf(x[lane]);
    return x;
#endif
}

/* Bit k is set if lane k is. */
ALWAYS_INLINE uint32_t w_bits(wide_mask mask) {
#if LANES == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(X86)
    return (uint32_t)X86(movemask_ps)((wide)mask);
#else
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < LANES; lane++)
        bits |= (uint32_t)mask[lane] & 1U << lane;
    return bits;
#endif
}

/* 1 / x, or 0 where x is not positive. */
ALWAYS_INLINE wide w_inverse(wide x) {
    return w_where(x > 1e-36F, 1.0F / w_max(x, w_all(1e-36F)));
}

/* An impulse as a world keeps it. Decaying values end at zero, and a zero has no sign. What a
 * blow-up leaves is dropped too: NaN, and all that could overflow when summed. */
ALWAYS_INLINE wide w_snap(wide x) {
    return w_where((w_abs(x) > 1e-24F) & (w_abs(x) < 1e32F), x);
}

ALWAYS_INLINE wide3 w3_add(wide3 a, wide3 b) {
    return (wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}
ALWAYS_INLINE wide3 w3_sub(wide3 a, wide3 b) {
    return (wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}
ALWAYS_INLINE wide3 w3_mul(wide3 a, wide3 b) {
    return (wide3){a.x * b.x, a.y * b.y, a.z * b.z};
}
ALWAYS_INLINE wide3 w3_neg(wide3 a) {
    return (wide3){-a.x, -a.y, -a.z};
}
ALWAYS_INLINE wide3 w3_scale(wide3 a, wide s) {
    return (wide3){a.x * s, a.y * s, a.z * s};
}
/* a + b * s */
ALWAYS_INLINE wide3 w3_step(wide3 a, wide3 b, wide s) {
    return w3_add(a, w3_scale(b, s));
}
ALWAYS_INLINE wide w3_dot(wide3 a, wide3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
ALWAYS_INLINE wide3 w3_snap(wide3 a) {
    return (wide3){w_snap(a.x), w_snap(a.y), w_snap(a.z)};
}
ALWAYS_INLINE vec3 w3_lane(wide3 a, uint32_t lane) {
    return v3(a.x[lane], a.y[lane], a.z[lane]);
}

ALWAYS_INLINE wide3 w3_cross(wide3 a, wide3 b) {
    return (wide3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Moving between records and lanes: each lane has four floats at an address of its own. */

#if LANES == 1
ALWAYS_INLINE wide4 w_gather(const void *const records[LANES], size_t offset) {
    quad q = load_quad(records[0], offset);
    return (wide4){{{q[0]}, {q[1]}, {q[2]}}, {q[3]}};
}

ALWAYS_INLINE void w_scatter(void *first, size_t stride, wide3 xyz, wide w) {
    (void)stride;
    store_quad(first, 0, (quad){xyz.x[0], xyz.y[0], xyz.z[0], w[0]});
}

ALWAYS_INLINE wide4 transpose_groups(wide a, wide b, wide c, wide d) {
    return (wide4){{a, b, c}, d};
}

ALWAYS_INLINE wide4 w_gather_between(const void *const to[LANES], const void *const from[LANES],
                                     size_t offset) {
    const quad difference = load_quad(to[0], offset) - load_quad(from[0], offset);
    return w_gather((const void *[]){&difference}, 0);
}
#else
/* The same shuffle within each group of four lanes; 4 to 7 name the second operand's. */
#define IN_GROUP(g, i) ((g)*4 + (i) % 4 + (i) / 4 * LANES)
#define GROUP(g, i, j, k, l) IN_GROUP(g, i), IN_GROUP(g, j), IN_GROUP(g, k), IN_GROUP(g, l)
#if LANES == 4
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, GROUP(0, __VA_ARGS__))
#elif LANES == 8
#define SHUFFLE(a, b, ...) \
    __builtin_shufflevector(a, b, GROUP(0, __VA_ARGS__), GROUP(1, __VA_ARGS__))
#else
#define SHUFFLE(a, b, ...)                                                      \
    __builtin_shufflevector(a, b, GROUP(0, __VA_ARGS__), GROUP(1, __VA_ARGS__), \
                            GROUP(2, __VA_ARGS__), GROUP(3, __VA_ARGS__))
#endif

ALWAYS_INLINE wide4 transpose_groups(wide a, wide b, wide c, wide d) {
    wide low_ab = SHUFFLE(a, b, 0, 4, 1, 5);
    wide low_cd = SHUFFLE(c, d, 0, 4, 1, 5);
    wide high_ab = SHUFFLE(a, b, 2, 6, 3, 7);
    wide high_cd = SHUFFLE(c, d, 2, 6, 3, 7);
    return (wide4){{SHUFFLE(low_ab, low_cd, 0, 1, 4, 5), SHUFFLE(low_ab, low_cd, 2, 3, 6, 7),
                    SHUFFLE(high_ab, high_cd, 0, 1, 4, 5)},
                   SHUFFLE(high_ab, high_cd, 2, 3, 6, 7)};
}

/* Records 0, 4, 8 and 12, side by side. */
ALWAYS_INLINE wide load_groups(const void *const *records, size_t offset) {
    quad first = load_quad(records[0], offset);
#if LANES == 4
    return first;
#elif LANES == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(first), load_quad(records[4], offset), 1);
#else
    wide all = _mm512_insertf32x4(_mm512_castps128_ps512(first), load_quad(records[4], offset), 1);
    all = _mm512_insertf32x4(all, load_quad(records[8], offset), 2);
    return _mm512_insertf32x4(all, load_quad(records[12], offset), 3);
#endif
}

ALWAYS_INLINE void store_groups(char *first, size_t stride, wide groups) {
#if LANES == 4
    (void)stride;
    store_quad(first, 0, groups);
#elif LANES == 8
    store_quad(first, 0, _mm256_castps256_ps128(groups));
    store_quad(first, 4 * stride, _mm256_extractf128_ps(groups, 1));
#else
    store_quad(first, 0, _mm512_castps512_ps128(groups));
    store_quad(first, 4 * stride, _mm512_extractf32x4_ps(groups, 1));
    store_quad(first, 8 * stride, _mm512_extractf32x4_ps(groups, 2));
    store_quad(first, 12 * stride, _mm512_extractf32x4_ps(groups, 3));
#endif
}

ALWAYS_INLINE wide4 w_gather(const void *const records[LANES], size_t offset) {
    return transpose_groups(load_groups(records, offset), load_groups(records + 1, offset),
                            load_groups(records + 2, offset), load_groups(records + 3, offset));
}

/* One set of records less another, which takes half the shuffles of gathering both. */
ALWAYS_INLINE wide4 w_gather_between(const void *const to[LANES], const void *const from[LANES],
                                     size_t offset) {
    wide rows[4];
    UNROLL for (uint32_t k = 0; k < 4; k++) rows[k] =
        load_groups(to + k, offset) - load_groups(from + k, offset);
    return transpose_groups(rows[0], rows[1], rows[2], rows[3]);
}

/* Lane k goes to `first` plus k strides. */
ALWAYS_INLINE void w_scatter(void *first, size_t stride, wide3 xyz, wide w) {
    wide4 rows = transpose_groups(xyz.x, xyz.y, xyz.z, w);
    store_groups(first, stride, rows.xyz.x);
    store_groups((char *)first + stride, stride, rows.xyz.y);
    store_groups((char *)first + 2 * stride, stride, rows.xyz.z);
    store_groups((char *)first + 3 * stride, stride, rows.w);
}
#endif

/* The same for two quads side by side. */
ALWAYS_INLINE void w_scatter_octets(void *first, size_t stride, wide4 low, wide4 high) {
#if LANES == 8
    low = transpose_groups(low.xyz.x, low.xyz.y, low.xyz.z, low.w);
    high = transpose_groups(high.xyz.x, high.xyz.y, high.xyz.z, high.w);
    const wide lows[] = {low.xyz.x, low.xyz.y, low.xyz.z, low.w};
    const wide highs[] = {high.xyz.x, high.xyz.y, high.xyz.z, high.w};
    UNROLL for (size_t k = 0; k < 4; k++) {
        *(wide *)((char *)first + k * stride) =
            __builtin_shufflevector(lows[k], highs[k], 0, 1, 2, 3, 8, 9, 10, 11);
        *(wide *)((char *)first + (k + 4) * stride) =
            __builtin_shufflevector(lows[k], highs[k], 4, 5, 6, 7, 12, 13, 14, 15);
    }
#else
    w_scatter(first, stride, low.xyz, low.w);
    w_scatter((char *)first + sizeof(quad), stride, high.xyz, high.w);
#endif
}

/* The cheapest way out of lanes: LANES quads in a row, of which lane k's is number packed_place(k).
 */
ALWAYS_INLINE wide4 w_packed(wide3 xyz, wide w) {
    return transpose_groups(xyz.x, xyz.y, xyz.z, w);
}

ALWAYS_INLINE uint32_t packed_place(uint32_t lane) {
    return lane % 4 * (LANES / 4) + lane / 4;
}

/* The same for pairs of floats. */
typedef struct wide2 {
    wide first, second;
} wide2;

ALWAYS_INLINE wide2 w_paired(wide x, wide y) {
#if LANES == 1
    return (wide2){x, y};
#else
    return (wide2){SHUFFLE(x, y, 0, 4, 1, 5), SHUFFLE(x, y, 2, 6, 3, 7)};
#endif
}

ALWAYS_INLINE uint32_t paired_place(uint32_t lane) {
    return lane % 4 / 2 * (LANES / 2) + lane / 4 * 2 + lane % 2;
}

#endif
