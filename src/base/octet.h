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
/* Element i of each half, in all of that half. */
#define OCTET_SPREAD(a, i)                                                                         \
    (octet) {                                                                                      \
        .both = __builtin_shufflevector((a).both, (a).both, i, i, i, i, 4 + (i), 4 + (i), 4 + (i), \
                                        4 + (i))                                                   \
    }
#else
#define OCTET_SPREAD(a, i) octet_join(quad_all((a).linear[i]), quad_all((a).angular[i]))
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

ALWAYS_INLINE octet octet_of(vec3 linear, vec3 angular) {
    return octet_join(quad_of(linear, 0), quad_of(angular, 0));
}

#endif
