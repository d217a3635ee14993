#include "base/float_mode.h"

#if defined(__x86_64__) || defined(__i386__)
#include <xmmintrin.h>

/* MXCSR: every exception masked, round to nearest. The low six bits only record exceptions. */
enum {
    DEFAULT_MODE = 0x1F80,
    STATUS_BITS = 0x3F
};

static float_mode get_mode(void) {
    return _mm_getcsr() & ~(unsigned)STATUS_BITS;
}
static void set_mode(float_mode mode) {
    _mm_setcsr((unsigned)mode);
}

#elif defined(__aarch64__)
enum {
    DEFAULT_MODE = 0
};

static float_mode get_mode(void) {
    float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void set_mode(float_mode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#elif defined(__wasm__)
/* WebAssembly has one mode only. */
enum {
    DEFAULT_MODE = 0
};

static float_mode get_mode(void) {
    return DEFAULT_MODE;
}
static void set_mode(float_mode mode) {
    (void)mode;
}

#else
#include <fenv.h>

enum {
    DEFAULT_MODE = FE_TONEAREST
};

static float_mode get_mode(void) {
    return (float_mode)fegetround();
}
static void set_mode(float_mode mode) {
    fesetround((int)mode);
}
#endif

__attribute__((noinline)) float_mode zoe__enter_float_mode(void) {
    float_mode saved = get_mode();
    if (saved != DEFAULT_MODE)
        set_mode(DEFAULT_MODE);
    return saved;
}

__attribute__((noinline)) void zoe__leave_float_mode(const float_mode *saved) {
    if (*saved != DEFAULT_MODE)
        set_mode(*saved);
}
