/* The floating-point modes that a host may leave set when it calls the library. */
#ifndef ZOE_TESTS_HOSTILE_MODE_H
#define ZOE_TESTS_HOSTILE_MODE_H

#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* Rounds upward and flushes subnormals to zero, or puts the defaults back. WebAssembly has only
 * the defaults. */
static inline void set_hostile_mode(bool hostile) {
#ifdef FE_UPWARD
    fesetround(hostile ? FE_UPWARD : FE_TONEAREST);
#endif
#if defined(__x86_64__)
    const unsigned flush = 0x8040;
    _mm_setcsr(hostile ? _mm_getcsr() | flush : _mm_getcsr() & ~flush);
#elif defined(__aarch64__)
    const uint64_t flush = UINT64_C(1) << 24;
    uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    __asm__ volatile("msr fpcr, %0" : : "r"(hostile ? mode | flush : mode & ~flush));
#else
    (void)hostile;
#endif
}

/* Whether arithmetic now shows both changes. */
static inline bool in_hostile_mode(void) {
    volatile float one = 1;
    volatile float least_normal = 0x1p-126F;
    volatile float half = least_normal / 2;
    return one + least_normal > 1 && half == 0;
}

#endif
