#include "system/clock.h"

#ifdef _WIN32
#include <windows.h>

double zoe__seconds(void) {
    LARGE_INTEGER count;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}

double zoe__thread_seconds(void) {
    return zoe__seconds();
}

void zoe__yield_core(void) {
    SwitchToThread();
}

/* Any longer sleep lasts until the next timer interrupt, up to 16 ms away. */
void zoe__nap(void) {
    Sleep(0);
}

#else
#include <sched.h>
#include <time.h>

enum {
    NAP_NANOSECONDS = 20000
};

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double zoe__seconds(void) {
    return read_clock(CLOCK_MONOTONIC);
}

#ifdef __wasm__
/* It has one thread. */
void zoe__yield_core(void) {}
#else
double zoe__thread_seconds(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void zoe__yield_core(void) {
    sched_yield();
}

void zoe__nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
}
#endif
#endif
