#include "tick/common/select.h"

#include "base/vec.h"

#include <string.h>

enum {
    RUN = 1024
};

typedef struct select_job {
    selector choose;
    const void *job;
    uint32_t count;
    uint32_t *room;
    uint32_t *counts; /* By run. */
} select_job;

static void select_in_runs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const select_job *s = job;
    for (uint32_t run = first; run < end; run++)
        s->counts[run] = s->choose(s->job, run * RUN, min_u((run + 1) * RUN, s->count),
                                   s->room + (size_t)run * RUN);
}

selection zoe__select(const workspace *work, uint32_t count, selector choose, const void *job,
                      uint32_t *room) {
    uint32_t runs = (count + RUN - 1) / RUN;
    select_job s = {choose, job, count, room, TAKE(work, uint32_t, runs)};
    selection found = {room, 0};
    if (work->scratch->failed)
        return found;
    zoe__pmap(work->team, runs, 2, select_in_runs, &s);
    for (uint32_t run = 0; run < runs; found.count += s.counts[run++])
        memmove(room + found.count, room + (size_t)run * RUN, s.counts[run] * sizeof *room);
    return found;
}
