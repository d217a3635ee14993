/* What every layer may use of an engine: its memory and its workers. */
#ifndef ZOE_BASE_ENGINE_H
#define ZOE_BASE_ENGINE_H

#include "base/arena.h"
#include "base/pmap.h"

enum {
    PHASE_COUNT = ZOE_PHASE_PUBLISH + 1
};

struct zoe_engine {
    _Alignas(CACHE_LINE)
        pool *pool; /* Any thread may use it at any time. The rest needs zoe__engine_claim. */
    workers team;
    arena scratch;
    arena passing;     /* Scratch that one phase has done with before a later one uses it again. */
    arena inner;       /* The scratch of one inner tick. */
    zoe_engine *hands; /* See zoe__engine_hire. */
    atomic_bool busy;
    zoe_simd simd;
    zoe_pair_finder pair_finder;
    uint32_t pair_room; /* How many pairs to make room for at first. */
    zoe_tick_stats stats;
    double phase_seconds[PHASE_COUNT];
};

/* Takes the workers and the scratch, or fails with ZOE_ERROR_BUSY. */
zoe_status zoe__engine_claim(zoe_engine *engine);
/* Gives it, once, an engine for each worker, which has scratch of its own and that one thread.
 * False if memory ran out. */
bool zoe__engine_hire(zoe_engine *engine);
/* Resets the scratch. */
void zoe__engine_clear(zoe_engine *engine);
/* Also lets the engine go. */
void zoe__engine_yield(zoe_engine *engine);

#endif
