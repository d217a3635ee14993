#include "harness/bench.h"

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <vector>

struct bench_state {
    benchmark::State &inner;
};

namespace {

bool failed = false;

// A function, because suites add themselves before static objects are sure to exist.
std::vector<void (*)()> &suites() {
    static std::vector<void (*)()> all;
    return all;
}

} // namespace

void bench_register(bench_fn run, const void *argument, size_t size,
                    [[maybe_unused]] int64_t iterations, const char *name, ...) {
    char text[256];
    va_list values;
    va_start(values, name);
    std::vsnprintf(text, sizeof text, name, values);
    va_end(values);

    const char *bytes = static_cast<const char *>(argument);
    const auto adapter = [run,
                          copy = std::vector<char>(bytes, bytes + size)](benchmark::State &inner) {
        bench_state state{inner};
        run(&state, copy.data());
    };
#ifndef __clang_analyzer__ // It cannot see that the library owns what it allocates here.
    auto *added = benchmark::RegisterBenchmark(text, adapter);
    added->UseManualTime()->Unit(benchmark::kMillisecond);
    if (iterations > 0)
        added->Iterations(iterations);
#endif
}

bool bench_next(bench_state *state) {
    return state->inner.KeepRunning();
}

void bench_took(bench_state *state, double seconds) {
    state->inner.SetIterationTime(seconds);
}

double bench_now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

void bench_counter(bench_state *state, const char *name, double value) {
    state->inner.counters[name] = value;
}

void bench_label(bench_state *state, const char *text) {
    state->inner.SetLabel(text);
}

void bench_fail(bench_state *state, const char *message) {
    failed = true;
    state->inner.SkipWithError(message);
}

void bench_context(const char *key, const char *value) {
    benchmark::AddCustomContext(key, value);
}

void bench_add_suite(void (*suite)()) {
    suites().push_back(suite);
}

void bench_initialize(int *argc, char **argv, void (*print_help)()) {
    benchmark::Initialize(argc, argv, print_help);
}

int bench_run_suites() {
    for (auto *suite : suites())
        suite();
    const size_t matched = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return failed || matched == 0;
}
