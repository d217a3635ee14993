#include "base/crew.h"

#include "base/float_mode.h"
#include "base/vec.h"

#ifdef _OPENMP
#include <omp.h>

/* The parts of a crew's gate. The low bits count the helpers that are in the job. */
#define GATE_HELPERS UINT64_C(0xFFFF)
#define GATE_OPEN UINT64_C(0x10000)
#define GATE_DISMISSED UINT64_C(0x20000)
#define GATE_NUMBER UINT64_C(0x40000) /* Counts the jobs. */

/* A helper that has spun for this long offers its core to other threads, the leader among them. The
 * leader sleeps after the longer time, so that a helper that has lost its core can have that one.
 */
#define HELPER_PATIENCE 50e-6
#define LEADER_PATIENCE 300e-6

enum {
    SPINS_A_LOOK = 64 /* Between looks at the clock. */
};

struct crew {
    _Alignas(CACHE_LINE) _Atomic uint64_t gate;
    /* Written only while the gate is shut. */
    zoe_job_fn run;
    void *job;
    uint32_t grain;

    uint32_t size;
    share *shares;
    double slept;                                  /* By the leader. */
    _Alignas(CACHE_LINE) _Atomic uint64_t staying; /* Helpers that have not yet gone. */
};

uint32_t zoe__own_worker_count(uint32_t threads) {
    return threads > 0 ? threads : min_u((uint32_t)omp_get_max_threads(), ZOE_MAX_THREADS);
}

uint32_t zoe__processor_count(void) {
    return (uint32_t)omp_get_num_procs();
}

/* ---- Sharing out a job */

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
 * also covers for those that are late. */
static void work(const crew *c, uint32_t worker) {
    share *shares = c->shares;
    uint32_t size = c->size;
    uint32_t grain = c->grain;
    zoe_job_fn run = c->run;
    void *job = c->job;
    for (uint32_t victim = 0; victim < size;) {
        uint64_t span = cut_share(&shares[(worker + victim) % size], grain, victim > 0);
        if (span == 0) {
            victim++;
        } else if (victim > 0) {
            atomic_store_explicit(&shares[worker].span, span, memory_order_relaxed);
            victim = 0;
        } else {
            run(job, (uint32_t)span, (uint32_t)(span >> 32), worker);
        }
    }
}

/* ---- Waiting */

typedef struct waiting {
    uint32_t spins;
    double since;
} waiting;

/* Spins once, and returns whether the wait has outlasted `patience`. */
static bool is_overdue(waiting *w, double patience) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
    if (++w->spins % SPINS_A_LOOK != 0)
        return false;
    double now = zoe__seconds();
    w->since = w->spins == SPINS_A_LOOK ? now : w->since;
    return now - w->since > patience;
}

static void await_helpers(crew *c, const _Atomic uint64_t *count) {
    for (waiting w = {0}; atomic_load_explicit(count, memory_order_acquire) & GATE_HELPERS;) {
        if (!is_overdue(&w, LEADER_PATIENCE))
            continue;
        double start = zoe__seconds();
        zoe__nap();
        c->slept += zoe__seconds() - start;
    }
}

/* ---- The two roles */

void zoe__post_job(crew *c, uint32_t count, uint32_t grain, zoe_job_fn run, void *job) {
    c->run = run;
    c->job = job;
    c->grain = grain;
    for (uint64_t w = 0; w < c->size; w++)
        atomic_store_explicit(
            &c->shares[w].span,
            span_of((uint32_t)(count * w / c->size), (uint32_t)(count * (w + 1) / c->size)),
            memory_order_relaxed);
    atomic_fetch_add_explicit(&c->gate, GATE_NUMBER + GATE_OPEN, memory_order_release);
    work(c, 0);
    atomic_fetch_sub_explicit(&c->gate, GATE_OPEN, memory_order_relaxed);
    await_helpers(c, &c->gate);
}

static void help(crew *c, uint32_t worker) {
    DEFAULT_FLOAT_MODE();
    uint64_t done = 0;
    waiting w = {0};
    for (uint64_t gate;
         !((gate = atomic_load_explicit(&c->gate, memory_order_acquire)) & GATE_DISMISSED);) {
        if (!(gate & GATE_OPEN) || gate / GATE_NUMBER == done) {
            if (is_overdue(&w, HELPER_PATIENCE))
                zoe__yield_core();
            continue;
        }
        gate = atomic_fetch_add_explicit(&c->gate, 1, memory_order_acquire);
        if (gate & GATE_OPEN)
            work(c, worker);
        atomic_fetch_sub_explicit(&c->gate, 1, memory_order_release);
        done = gate / GATE_NUMBER;
        w = (waiting){0};
    }
}

/* The end of a region waits for every thread, and spins as it does. So the leader waits beforehand,
 * in a way that frees its core. */
crew_report zoe__gather_crew(uint32_t size, share *shares, void (*lead)(crew *c, void *context),
                             void *context) {
    crew c = {.size = size, .shares = shares};
    double start = zoe__seconds();
    double present = 0;
#pragma omp parallel num_threads(size) reduction(+ : present)
    {
        double before = zoe__thread_seconds();
        uint32_t worker = (uint32_t)omp_get_thread_num();
        if (worker == 0) {
            size = (uint32_t)omp_get_num_threads();
            atomic_store_explicit(&c.staying, size - 1, memory_order_relaxed);
            lead(&c, context);
            atomic_fetch_or_explicit(&c.gate, GATE_DISMISSED, memory_order_release);
            await_helpers(&c, &c.staying);
        } else {
            help(&c, worker);
        }
        present += zoe__thread_seconds() - before;
        if (worker > 0)
            atomic_fetch_sub_explicit(&c.staying, 1, memory_order_relaxed);
    }
    double lasted = zoe__seconds() - start;
    return (crew_report){lasted, lasted * size - present - c.slept, size};
}
#else
uint32_t zoe__own_worker_count(uint32_t threads) {
    (void)threads;
    return 1;
}

uint32_t zoe__processor_count(void) {
    return 1;
}

crew_report zoe__gather_crew(uint32_t size, share *shares, void (*lead)(crew *c, void *context),
                             void *context) {
    (void)size;
    (void)shares;
    lead(NULL, context);
    return (crew_report){.size = 1};
}

void zoe__post_job(crew *c, uint32_t count, uint32_t grain, zoe_job_fn run, void *job) {
    (void)c;
    (void)grain;
    run(job, 0, count, 0);
}
#endif
