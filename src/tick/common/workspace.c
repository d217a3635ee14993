#include "tick/common/workspace.h"

#include <string.h>

workspace zoe__open_workspace(zoe_engine *engine) {
    static const uint32_t lanes[] = {
        [ZOE_SIMD_SCALAR] = 1, [ZOE_SIMD_4] = 4, [ZOE_SIMD_AVX2] = 8, [ZOE_SIMD_AVX512] = 16};
    engine->stats = (zoe_tick_stats)ZOE_TICK_STATS_INIT;
    engine->team.barriers = 0;
    engine->team.parallel_seconds = 0;
    memset(engine->phase_seconds, 0, sizeof engine->phase_seconds);
    return (workspace){.engine = engine,
                       .team = &engine->team,
                       .scratch = &engine->scratch,
                       .passing = &engine->passing,
                       .pool = engine->pool,
                       .lanes = lanes[engine->simd],
                       .opened = zoe__seconds()};
}

workspace zoe__inner_workspace(const workspace *work) {
    workspace inner = *work;
    inner.scratch = &work->engine->inner;
    inner.first_role = BUFFER_INNER;
    zoe__arena_reset(inner.scratch);
    return inner;
}

void zoe__end_phase(const workspace *work, zoe_phase phase) {
    zoe_tick_stats *stats = &work->engine->stats;
    double seconds = zoe__seconds() - work->opened;
    work->engine->phase_seconds[phase] += seconds - stats->seconds;
    stats->seconds = seconds;
    stats->serial_seconds = seconds - work->team->parallel_seconds;
    stats->barriers = work->team->barriers;
    stats->threads = workers_used(work->team);
}

enum {
    ZEROED_AT_ONCE = 1 << 15 /* Bytes. */
};

typedef struct blank_job {
    char *start;
    size_t bytes;
} blank_job;

static void zero_pieces(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const blank_job *blank = job;
    size_t from = (size_t)first * ZEROED_AT_ONCE;
    size_t to = (size_t)end * ZEROED_AT_ONCE;
    memset(blank->start + from, 0, (to < blank->bytes ? to : blank->bytes) - from);
}

void *zoe__take_zeroed(const workspace *work, size_t count, size_t size) {
    blank_job blank = {zoe__arena_take(work->scratch, count, size), count * size};
    if (blank.start)
        zoe__pmap(work->team, (uint32_t)((blank.bytes + ZEROED_AT_ONCE - 1) / ZEROED_AT_ONCE), 2,
                  zero_pieces, &blank);
    return blank.start;
}
