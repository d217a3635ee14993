/* A linear and an angular vector side by side, so that one instruction can move both. */
#ifndef ZOE_BASE_OCTET_H
#define ZOE_BASE_OCTET_H

#include "base/quad.h"

typedef union octet {
    struct {
        _Alignas(32) quad linear;
        quad angular;
    };
#ifdef __AVX__
    float both __attribute__((vector_size(32)));
#endif
} octet;

/* Naming a half as a member would send the whole through memory. */
#ifdef __AVX__
ALWAYS_INLINE octet octet_join(quad linear, quad angular) {
    return (octet){.both = __builtin_shufflevector(linear, angular, 0, 1, 2, 3, 4, 5, 6, 7)};
}
ALWAYS_INLINE quad octet_linear(octet a) {
    return __builtin_shufflevector(a.both, a.both, 0, 1, 2, 3);
}
ALWAYS_INLINE quad octet_angular(octet a) {
    return __builtin_shufflevector(a.both, a.both, 4, 5, 6, 7);
}
ALWAYS_INLINE octet octet_zero(void) {
    return (octet){.both = {0}};
}
ALWAYS_INLINE octet octet_add(octet a, octet b) {
    return (octet){.both = a.both + b.both};
}
ALWAYS_INLINE octet octet_sub(octet a, octet b) {
    return (octet){.both = a.both - b.both};
}
ALWAYS_INLINE octet octet_mul(octet a, octet b) {
    return (octet){.both = a.both * b.both};
}
ALWAYS_INLINE octet octet_scale(octet a, float s) {
    return (octet){.both = a.both * s};
}
/* The same shuffle in each half; 4 to 7 name the second operand's elements. */
#define OCTET_PLACE(half, i) (4 * (half) + (i) % 4 + (i) / 4 * 8)
#define OCTET_HALF(half, i, j, k, l) \
    OCTET_PLACE(half, i), OCTET_PLACE(half, j), OCTET_PLACE(half, k), OCTET_PLACE(half, l)
#define OCTET_SHUFFLE(a, b, ...)                                                             \
    ((octet){.both = __builtin_shufflevector((a).both, (b).both, OCTET_HALF(0, __VA_ARGS__), \
                                             OCTET_HALF(1, __VA_ARGS__))})
#else
#define OCTET_SHUFFLE(a, b, ...)                                             \
    octet_join(__builtin_shufflevector((a).linear, (b).linear, __VA_ARGS__), \
               __builtin_shufflevector((a).angular, (b).angular, __VA_ARGS__))
ALWAYS_INLINE octet octet_join(quad linear, quad angular) {
    return (octet){.linear = linear, .angular = angular};
}
ALWAYS_INLINE quad octet_linear(octet a) {
    return a.linear;
}
ALWAYS_INLINE quad octet_angular(octet a) {
    return a.angular;
}
ALWAYS_INLINE octet octet_zero(void) {
    return (octet){.linear = {0}};
}
ALWAYS_INLINE octet octet_add(octet a, octet b) {
    return (octet){.linear = a.linear + b.linear, .angular = a.angular + b.angular};
}
ALWAYS_INLINE octet octet_sub(octet a, octet b) {
    return (octet){.linear = a.linear - b.linear, .angular = a.angular - b.angular};
}
ALWAYS_INLINE octet octet_mul(octet a, octet b) {
    return (octet){.linear = a.linear * b.linear, .angular = a.angular * b.angular};
}
ALWAYS_INLINE octet octet_scale(octet a, float s) {
    return (octet){.linear = a.linear * s, .angular = a.angular * s};
}
#endif

/* Two quads in a row, which need not be aligned as an octet is. */
ALWAYS_INLINE octet load_octet(const quad *from) {
#ifdef __AVX__
    octet loaded;
    __builtin_memcpy(&loaded.both, from, sizeof loaded);
    return loaded;
#else
    return octet_join(from[0], from[1]);
#endif
}
ALWAYS_INLINE void store_octet(quad *to, octet a) {
    to[0] = octet_linear(a);
    to[1] = octet_angular(a);
}

ALWAYS_INLINE octet octet_of(vec3 linear, vec3 angular) {
    return octet_join(quad_of(linear, 0), quad_of(angular, 0));
}

#endif
