/* What the workers cost while a game is busy with other things: the processor time that passes
 * while the main thread sleeps for a frame after each tick. */
#include <time.h>

#include "harness/plan.h"

enum {
    FRAMES = 60,
    FRAME_NANOSECONDS = 16000000
};

static double processor_seconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static void idle(bench_state *state, const void *argument) {
    uint32_t threads = *(const uint32_t *)argument;
    zoe_engine *engine = bench_engine(state, threads, ZOE_SIMD_AUTO);
    zoe_world *world = bench_load(state, engine, bench_find_scene("pyramids"), NULL);
    double asleep = 0;
    double spent = 0;
    while (bench_next(state) && bench_ok(state, zoe_advance(engine, &world, NULL))) {
        double start = bench_now();
        double used = processor_seconds();
        nanosleep(&(struct timespec){.tv_nsec = FRAME_NANOSECONDS}, NULL);
        spent += processor_seconds() - used;
        double frame = bench_now() - start;
        asleep += frame;
        bench_took(state, frame);
    }
    bench_counter(state, "cores_per_idle_worker", spent / asleep / (threads - 1));
    zoe_world_release(world);
    zoe_engine_destroy(engine);
}

BENCH_SUITE(idle_cases) {
    if (plan.most_threads > 1 && bench_find_scene("pyramids"))
        bench_register(idle, &plan.most_threads, sizeof plan.most_threads, FRAMES,
                       "idle/zoetrope/threads:%u", plan.most_threads);
}
