#include "tick/common/collect.h"

#include "base/vec.h"

enum {
    RUN = 64
};

typedef struct collection {
    const void *job;
    uint32_t count;
    event_source source;
    uint32_t *starts; /* For each run: how many it raises, and then where they go. */
    zoe_event *events;
} collection;

static void visit_runs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const collection *c = job;
    for (uint32_t run = first; run < end; run++) {
        if (c->events && c->starts[run] == c->starts[run + 1])
            continue;
        event_sink sink = {c->events ? c->events + c->starts[run] : NULL, 0};
        c->source(c->job, run * RUN, min_u((run + 1) * RUN, c->count), &sink);
        if (!c->events)
            c->starts[run + 1] = sink.count;
    }
}

event_sink zoe__collect(const workspace *work, uint32_t count, event_source source,
                        const void *job) {
    uint32_t runs = (count + RUN - 1) / RUN;
    collection c = {job, count, source, TAKE(work, uint32_t, runs + 1), NULL};
    if (!c.starts)
        return (event_sink){0};
    zoe__pmap(work->team, runs, 8, visit_runs, &c);
    c.starts[0] = 0;
    for (uint32_t run = 0; run < runs; run++)
        c.starts[run + 1] += c.starts[run];
    c.events = c.starts[runs] > 0 ? TAKE(work, zoe_event, c.starts[runs]) : NULL;
    if (!c.events)
        return (event_sink){0};
    zoe__pmap(work->team, runs, 8, visit_runs, &c);
    return (event_sink){c.events, c.starts[runs]};
}
