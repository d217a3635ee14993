/* What the machine can do at best, to hold the engine's figures against. */
#include <stdlib.h>

#include "harness/plan.h"

enum {
    TRIALS = 5,
    STREAM_FLOATS = 1 << 25, /* 128 MiB an array: far more than a cache. */
    CHAINS = 12,             /* Enough independent sums to hide their latency. */
    LANES = 16,
    ROUNDS = 1 << 20,
    BARRIERS = 2000
};

/* Runs the trials, and returns the time of the fastest. */
static double best_trial(bench_state *state, void (*trial)(int threads, float *data), int threads,
                         float *data) {
    double best = 1e9;
    while (bench_next(state)) {
        double start = bench_now();
        trial(threads, data);
        double seconds = bench_now() - start;
        bench_took(state, seconds);
        best = seconds < best ? seconds : best;
    }
    return best;
}

/* Reads two arrays and writes one of them back. */
static void stream(int threads, float *data) {
#pragma omp parallel for schedule(static) num_threads(threads)
    for (int i = 0; i < STREAM_FLOATS; i++)
        data[i] += 0.5F * data[STREAM_FLOATS + i];
}

static void bandwidth(bench_state *state, const void *argument) {
    int threads = *(const int *)argument;
    float *data = malloc(2 * sizeof(float) * STREAM_FLOATS);
    if (!data) {
        bench_fail(state, "out of memory");
        return;
    }
    /* First touched by the thread that will use it, which places it on that thread's NUMA node. */
#pragma omp parallel for schedule(static) num_threads(threads)
    for (int i = 0; i < STREAM_FLOATS; i++)
        data[i] = data[STREAM_FLOATS + i] = 1;
    double seconds = best_trial(state, stream, threads, data);
    bench_counter(state, "bytes_per_second", 3 * sizeof(float) * STREAM_FLOATS / seconds);
    free(data);
}

/* Separate multiplies and adds, as in the kernels, which may not fuse them. */
#define DEFINE_CHAINS(name, lanes, attributes)                           \
    attributes static float name(float seed) {                           \
        typedef float vector __attribute__((vector_size(4 * (lanes))));  \
        vector sums[CHAINS];                                             \
        for (int chain = 0; chain < CHAINS; chain++)                     \
            sums[chain] = (vector){0} + seed + (float)chain;             \
        for (int round = 0; round < ROUNDS * (LANES / (lanes)); round++) \
            for (int chain = 0; chain < CHAINS; chain++)                 \
                sums[chain] = sums[chain] * seed + seed;                 \
        float total = 0;                                                 \
        for (int i = 0; i < CHAINS * (lanes); i++)                       \
            total += sums[i / (lanes)][i % (lanes)];                     \
        return total;                                                    \
    }

DEFINE_CHAINS(chains_of_4, 4, )
#ifdef __x86_64__
DEFINE_CHAINS(chains_of_8, 8, __attribute__((target("avx2"))))
DEFINE_CHAINS(chains_of_16, 16, __attribute__((target("avx512f"))))
#endif

static float widest_chains(float seed) {
#ifdef __x86_64__
    if (zoe_simd_supported(ZOE_SIMD_AVX512))
        return chains_of_16(seed);
    if (zoe_simd_supported(ZOE_SIMD_AVX2))
        return chains_of_8(seed);
#endif
    return chains_of_4(seed);
}

/* `data` is a seed that the compiler cannot know, and then a result that it cannot drop. */
static void compute(int threads, float *data) {
#pragma omp parallel for schedule(static) num_threads(threads)
    for (int i = 0; i < threads; i++)
        data[1 + i] = widest_chains(data[0]);
}

static void arithmetic(bench_state *state, const void *argument) {
    int threads = *(const int *)argument;
    float data[1 + ZOE_MAX_THREADS] = {0.5F};
    double seconds = best_trial(state, compute, threads, data);
    bench_counter(state, "flops", 2.0 * CHAINS * LANES * ROUNDS * threads / seconds);
}

static void fork_and_join(int threads, float *data) {
    for (int round = 0; round < BARRIERS; round++) {
#pragma omp parallel for schedule(static) num_threads(threads)
        for (int i = 0; i < threads; i++)
            data[LANES * i]++;
    }
}

static void barrier(bench_state *state, const void *argument) {
    float data[LANES * ZOE_MAX_THREADS] = {0};
    double seconds = best_trial(state, fork_and_join, *(const int *)argument, data);
    bench_counter(state, "barrier_seconds", seconds / BARRIERS);
}

BENCH_SUITE(machine_cases) {
    for (size_t i = 0; i < plan.thread_count; i++) {
        int n = (int)plan.threads[i];
        bench_register(bandwidth, &n, sizeof n, TRIALS, "machine/bandwidth/threads:%d", n);
        bench_register(arithmetic, &n, sizeof n, TRIALS, "machine/arithmetic/threads:%d", n);
        bench_register(barrier, &n, sizeof n, TRIALS, "machine/barrier/threads:%d", n);
    }
}
