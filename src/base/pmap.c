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

/* A worker starts on its own share, so that it meets the same data, still in its cache, in pass
 * after pass. Then it helps the others, which also covers for threads that OpenMP did not start. */
static void work(workers *team, uint32_t worker, uint32_t grain, const hosted_job *job) {
    DEFAULT_FLOAT_MODE();
    for (uint32_t k = 0; k < team->count; k++) {
        share *from = &team->shares[(worker + k) % team->count];
        while (atomic_load_explicit(&from->next, memory_order_relaxed) < from->end) {
            uint32_t first = atomic_fetch_add_explicit(&from->next, grain, memory_order_relaxed);
            if (first < from->end)
                job->run(job->job, first, min_u(first + grain, from->end), worker);
        }
    }
}

static void run_own(workers *team, uint32_t count, uint32_t grain, const hosted_job *job) {
    for (uint32_t w = 0; w < team->count; w++) {
        atomic_store_explicit(&team->shares[w].next, (uint32_t)((uint64_t)count * w / team->count),
                              memory_order_relaxed);
        team->shares[w].end = (uint32_t)((uint64_t)count * (w + 1) / team->count);
    }
#pragma omp parallel num_threads(team->count)
    work(team, (uint32_t)omp_get_thread_num(), grain, job);
}
#else
uint32_t zoe__own_worker_count(uint32_t threads) {
    (void)threads;
    return 1;
}

static void run_own(workers *team, uint32_t count, uint32_t grain, const hosted_job *job) {
    (void)team;
    (void)grain;
    job->run(job->job, 0, count, 0);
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
    else if (team->count == 1 || team->solo)
        run(job, 0, count, 0);
    else
        run_own(team, count, grain, &hosted);
    team->barriers++;
    team->parallel_seconds += zoe__seconds() - start;
}
