/* The one parallel primitive: OpenMP, a host's job system, or a plain loop. */
#ifndef ZOE_BASE_PMAP_H
#define ZOE_BASE_PMAP_H

#include "base/pool.h"

#include <stdatomic.h>

/* What is left of one worker's share of a job. */
typedef struct share {
    _Alignas(CACHE_LINE) atomic_uint next;
    uint32_t end;
} share;

typedef struct workers {
    uint32_t count;
    zoe_schedule_fn schedule;
    void *context;
    share *shares; /* One for each worker. */
    bool solo;     /* The work in hand is too little to repay waking OpenMP's threads. */
    uint32_t barriers;
    double parallel_seconds;
} workers;

/* The workers that a request for `threads` (0: the default) gives without a host's job system. */
uint32_t zoe__own_worker_count(uint32_t threads);

/* Runs items 0 to count - 1, in runs of any length and in any order, in the default floating-point
 * mode, which the caller is already in. A job of one grain or less runs on the calling thread. */
void zoe__pmap(workers *team, uint32_t count, uint32_t grain, zoe_job_fn run, void *job);

/* A monotonic clock, for statistics only. */
double zoe__seconds(void);

#endif
