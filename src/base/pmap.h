/* The one parallel primitive: OpenMP, a host's job system, or a plain loop. */
#ifndef ZOE_BASE_PMAP_H
#define ZOE_BASE_PMAP_H

#include "base/attendance.h"

typedef struct workers {
    uint32_t count;
    uint32_t most_running; /* More than the processors would only queue. */
    uint32_t running;      /* How many are used in the present call. */
    attendance attendance;
    crew *crew; /* While they are gathered. */
    zoe_schedule_fn schedule;
    void *context;
    share *shares; /* One for each worker. */
    bool solo;     /* The work in hand is too little to repay waking OpenMP's threads. */
    uint32_t barriers;
    uint32_t call;      /* Counts the calls. */
    uint32_t gathered;  /* The largest crew of this one. */
    atomic_uint hosted; /* How many of a host's workers have had a part in it. */
    double parallel_seconds;
} workers;

/* Sets `running`, at the start of a call. */
void zoe__muster(workers *team);

/* How many threads have run in the present call. */
static inline uint32_t workers_used(const workers *team) {
    return max_u(1, max_u(team->gathered, atomic_load(&team->hosted)));
}

/* Calls `run` on this thread. The jobs that it starts share one parallel region. */
void zoe__with_workers(workers *team, void (*run)(void *context), void *context);

/* How many workers the next job may be shared among. */
static inline uint32_t workers_at_hand(const workers *team) {
    return team->solo && !team->schedule ? 1 : team->running;
}

/* Runs items 0 to count - 1, in runs of any length and in any order, in the default floating-point
 * mode, which the caller is already in. A job of one grain or less runs on the calling thread. */
void zoe__pmap(workers *team, uint32_t count, uint32_t grain, zoe_job_fn run, void *job);

#endif
