/* OpenMP's threads, gathered once for a whole tick. The calling thread leads: it posts each job,
 * starts on it at once, and waits only for the items that others have begun. */
#ifndef ZOE_BASE_CREW_H
#define ZOE_BASE_CREW_H

#include "base/pool.h"
#include "system/clock.h"

#include <stdatomic.h>

/* What is left of one worker's share of a job: the first item, and in the high half the end. */
typedef struct share {
    _Alignas(CACHE_LINE) _Atomic uint64_t span;
    uint32_t call; /* The latest in which a host's scheduler gave this worker anything. */
} share;

typedef struct crew crew;

/* How a crew fared. Times are in seconds. */
typedef struct crew_report {
    double lasted;
    double
        absence; /* Summed over its threads: the time for which they wanted a core and had none. */
    uint32_t size; /* OpenMP may give fewer threads than it is asked for. */
} crew_report;

/* The threads that a request for `threads` (0: the default) gives. */
uint32_t zoe__own_worker_count(uint32_t threads);
/* How many of those can run at once. */
uint32_t zoe__processor_count(void);

/* Calls `lead` on this thread, with `size` - 1 others standing by. `shares` has one for each. */
crew_report zoe__gather_crew(uint32_t size, share *shares, void (*lead)(crew *c, void *context),
                             void *context);

/* For the leader. Returns when every item is done. */
void zoe__post_job(crew *c, uint32_t count, uint32_t grain, zoe_job_fn run, void *job);

#endif
