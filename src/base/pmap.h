/* The one parallel primitive: OpenMP, a host's job system, or a plain loop. */
#ifndef ZOE_BASE_PMAP_H
#define ZOE_BASE_PMAP_H

#include "base/pool.h"

#include <stdatomic.h>

/* What is left of one worker's share of a job: the first item, and in the high half the end. */
typedef struct share {
    _Alignas(CACHE_LINE) _Atomic uint64_t span;
} share;

typedef struct workers {
    uint32_t count;
    uint32_t running; /* How many of them are used. More than the processors would only queue. */
    zoe_schedule_fn schedule;
    void *context;
    share *shares; /* One for each worker. */
    bool solo;     /* The work in hand is too little to repay waking OpenMP's threads. */
    uint32_t barriers;
    double parallel_seconds;
} workers;

/* The workers that a request for `threads` (0: the default) gives without a host's job system. */
uint32_t zoe__own_worker_count(uint32_t threads);
/* How many of those can run at once. */
uint32_t zoe__processor_count(void);

/* How many workers the next job may be shared among. */
static inline uint32_t workers_at_hand(const workers *team) {
    return team->solo && !team->schedule ? 1 : team->running;
}

/* Runs items 0 to count - 1, in runs of any length and in any order, in the default floating-point
 * mode, which the caller is already in. A job of one grain or less runs on the calling thread. */
void zoe__pmap(workers *team, uint32_t count, uint32_t grain, zoe_job_fn run, void *job);

/* A monotonic clock, for statistics only. */
double zoe__seconds(void);

#endif
