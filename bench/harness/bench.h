/* Google Benchmark, for benchmarks written in C.
 *
 * To add some: write a file in bench/cases with a BENCH_SUITE that calls bench_register, and list
 * it in bench/meson.build. Name a case "topic/engine/detail". The report gives every new topic a
 * table of its cases and their counters. */
#ifndef ZOE_BENCH_H
#define ZOE_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bench_state bench_state;
typedef void (*bench_fn)(bench_state *state, const void *argument);

/* `run` gets a copy of the `size` bytes at `argument`. With 0 iterations the library chooses how
 * many. The name is as printf would make it. */
__attribute__((format(printf, 5, 6))) void bench_register(bench_fn run, const void *argument,
                                                          size_t size, int64_t iterations,
                                                          const char *name, ...);

/* A case times itself: `while (bench_next(state)) { ...; bench_took(state, seconds); }`. */
bool bench_next(bench_state *state);
void bench_took(bench_state *state, double seconds);
double bench_now(void);

void bench_counter(bench_state *state, const char *name, double value);
void bench_label(bench_state *state, const char *text);

/* Marks the case and the whole run as failed. bench_next is false from then on. */
void bench_fail(bench_state *state, const char *message);

/* Adds a line to the description of the machine. */
void bench_context(const char *key, const char *value);

/* Defines a function that registers cases. It is called once the command line has been read. */
void bench_add_suite(void (*suite)(void));
#define BENCH_SUITE(name)                                       \
    static void name(void);                                     \
    __attribute__((constructor)) static void add_##name(void) { \
        bench_add_suite(name);                                  \
    }                                                           \
    static void name(void)

/* Takes Google Benchmark's flags out of the command line. */
void bench_initialize(int *argc, char **argv, void (*print_help)(void));

/* Returns the exit status. */
int bench_run_suites(void);

#ifdef __cplusplus
}
#endif
#endif
