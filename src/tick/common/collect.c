#include "tick/common/collect.h"

#include "base/error.h"
#include "base/vec.h"

#include <inttypes.h>
#include <stdatomic.h>

typedef struct collection {
    const void *job;
    uint32_t count;
    event_source source;
    uint32_t *starts; /* For each run: how many it raises, and then where they go. */
    zoe_event *events;
    uint64_t most;
    _Atomic uint64_t total;
} collection;

static void visit_run(const collection *c, uint32_t run, event_sink *sink) {
    c->source(c->job, run * EVENT_RUN, min_u((run + 1) * EVENT_RUN, c->count), sink);
}

static void count_runs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    collection *c = job;
    uint64_t before = atomic_load_explicit(&c->total, memory_order_relaxed);
    uint64_t own = 0;
    for (uint32_t run = first; run < end && before + own <= c->most; run++) {
        event_sink sink = {0};
        visit_run(c, run, &sink);
        own += c->starts[run + 1] = sink.count;
    }
    if (own > 0)
        atomic_fetch_add_explicit(&c->total, own, memory_order_relaxed);
}

static void write_runs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const collection *c = job;
    for (uint32_t run = first; run < end; run++)
        if (c->starts[run] < c->starts[run + 1])
            visit_run(c, run, &(event_sink){c->events + c->starts[run], 0});
}

zoe_status zoe__collect(const workspace *work, uint32_t count, event_source source, const void *job,
                        uint64_t most, event_sink *found) {
    uint32_t runs = (count + EVENT_RUN - 1) / EVENT_RUN;
    collection c = {.job = job,
                    .count = count,
                    .source = source,
                    .starts = TAKE(work, uint32_t, runs + 1),
                    .most = most < INT32_MAX ? most : INT32_MAX};
    *found = (event_sink){0};
    if (!c.starts)
        return FAIL_MEMORY();
    zoe__pmap(work->team, runs, 8, count_runs, &c);
    if (c.total > c.most)
        return FAIL(ZOE_ERROR_LIMIT,
                    "too many bodies overlap: more than %" PRIu64 " pairs would raise events",
                    c.most);
    if (c.total == 0)
        return ZOE_OK;
    c.starts[0] = 0;
    for (uint32_t run = 0; run < runs; run++)
        c.starts[run + 1] += c.starts[run];
    c.events = TAKE(work, zoe_event, c.starts[runs]);
    if (!c.events)
        return FAIL_MEMORY();
    zoe__pmap(work->team, runs, 8, write_runs, &c);
    *found = (event_sink){c.events, c.starts[runs]};
    return ZOE_OK;
}
