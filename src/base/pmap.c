#include "base/pmap.h"

#include "base/float_mode.h"
#include "base/vec.h"

#include <time.h>
#ifdef _OPENMP
#include <omp.h>
#endif

typedef struct hosted_job {
    zoe_job_fn run;
    void *job;
} hosted_job;

double zoe__seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void run_hosted(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    DEFAULT_FLOAT_MODE();
    const hosted_job *hosted = job;
    hosted->run(hosted->job, first, end, worker);
}

#ifdef _OPENMP
uint32_t zoe__own_worker_count(uint32_t threads) {
    return threads > 0 ? threads : min_u((uint32_t)omp_get_max_threads(), ZOE_MAX_THREADS);
}

uint32_t zoe__processor_count(void) {
    return (uint32_t)omp_get_num_procs();
}

static uint64_t span_of(uint32_t first, uint32_t end) {
    return (uint64_t)end << 32 | first;
}

/* Cuts a grain off the front of a share; or, for a thief, the back half. Empty if none was left. */
static uint64_t cut_share(share *from, uint32_t grain, bool thief) {
    uint64_t span = atomic_load_explicit(&from->span, memory_order_relaxed);
    for (;;) {
        uint32_t first = (uint32_t)span;
        uint32_t end = (uint32_t)(span >> 32);
        if (first == end)
            return 0;
        uint32_t size = min_u(end - first, thief ? max_u((end - first) / 2, grain / 2 + 1) : grain);
        uint64_t left = thief ? span_of(first, end - size) : span_of(first + size, end);
        if (atomic_compare_exchange_weak_explicit(&from->span, &span, left, memory_order_relaxed,
                                                  memory_order_relaxed))
            return thief ? span_of(end - size, end) : span_of(first, first + size);
    }
}

/* A worker starts on its own share, so that it meets the same data, still in its cache, in pass
 * after pass. Then it helps the others from the far ends of theirs, which keeps the runs long and
 * also covers for threads that OpenMP did not start. */
static void work(share *shares, uint32_t count, uint32_t worker, uint32_t grain, hosted_job job) {
    DEFAULT_FLOAT_MODE();
    for (uint32_t victim = 0; victim < count;) {
        uint64_t span = cut_share(&shares[(worker + victim) % count], grain, victim > 0);
        if (span == 0) {
            victim++;
        } else if (victim > 0) {
            atomic_store_explicit(&shares[worker].span, span, memory_order_relaxed);
            victim = 0;
        } else {
            job.run(job.job, (uint32_t)span, (uint32_t)(span >> 32), worker);
        }
    }
}

static void run_own(workers *team, uint32_t count, uint32_t grain, hosted_job job) {
    share *shares = team->shares;
    uint32_t running = team->running;
    for (uint64_t w = 0; w < running; w++)
        atomic_store_explicit(
            &shares[w].span,
            span_of((uint32_t)(count * w / running), (uint32_t)(count * (w + 1) / running)),
            memory_order_relaxed);
#pragma omp parallel num_threads(running)
    work(shares, running, (uint32_t)omp_get_thread_num(), grain, job);
}
#else
uint32_t zoe__own_worker_count(uint32_t threads) {
    (void)threads;
    return 1;
}

uint32_t zoe__processor_count(void) {
    return 1;
}

static void run_own(workers *team, uint32_t count, uint32_t grain, hosted_job job) {
    (void)team;
    (void)grain;
    job.run(job.job, 0, count, 0);
}
#endif

void zoe__pmap(workers *team, uint32_t count, uint32_t grain, zoe_job_fn run, void *job) {
    if (count == 0)
        return;
    if (count <= grain) {
        run(job, 0, count, 0);
        return;
    }
    double start = zoe__seconds();
    hosted_job hosted = {run, job};
    if (team->schedule)
        team->schedule(team->context, run_hosted, &hosted, count, grain);
    else if (workers_at_hand(team) == 1)
        run(job, 0, count, 0);
    else
        run_own(team, count, grain, hosted);
    team->barriers++;
    team->parallel_seconds += zoe__seconds() - start;
}
