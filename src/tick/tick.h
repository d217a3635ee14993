/* A tick: tick.c lists its phases, and each phase's header says what it reads and makes. */
#ifndef ZOE_TICK_TICK_H
#define ZOE_TICK_TICK_H

#include "tick/step/step.h"
#include "world/edits.h"

/* Applies the edits, and moves a draft that has just been started by one tick. `past` is one that
 * was run before, and may spare some of the work. It and the edits may be NULL. */
zoe_status zoe__tick(const workspace *work, const zoe_edits *edits, const zoe_past_tick *past,
                     draft *d);

/* zoe_tick, for an engine that the caller has claimed. */
zoe_status zoe__tick_claimed(zoe_engine *engine, const zoe_world *before, const zoe_edits *edits,
                             zoe_world **after);

/* One of many worlds. `after` starts as NULL. */
typedef struct tick_task {
    const zoe_world *before;
    const zoe_edits *edits;
    zoe_world *after;
} tick_task;

/* Many small worlds lie all over memory. A loop that is at `at` asks for those that are coming. */
static inline void fetch_tasks(const tick_task *at, const tick_task *end) {
    if (end - at > 4) {
        prefetch_bytes(at[4].before, -(size_t)CACHE_LINE, sizeof(zoe_world) + CACHE_LINE);
        __builtin_prefetch(at[4].edits);
    }
    if (end - at > 2) {
        zoe__prefetch_world(at[2].before);
        __builtin_prefetch(at[2].edits ? at[2].edits->records : NULL);
    }
}

/* Ticks them on one thread, and adds to the counts in `sum`. If it fails, it makes no world. */
zoe_status zoe__tick_together(const workspace *work, tick_task *tasks, uint32_t count,
                              zoe_tick_stats *sum);

static inline void add_counts(zoe_tick_stats *sum, const zoe_tick_stats *more) {
    sum->bodies += more->bodies;
    sum->pairs += more->pairs;
    sum->contacts += more->contacts;
    sum->joints += more->joints;
    sum->effort += more->effort;
    sum->retaken_bodies += more->retaken_bodies;
}

/* ---- The stages that those share, once the edits are made */

typedef struct progress {
    bool woken;       /* The sleepers that the awake bodies touch have been. */
    uint32_t wakings; /* How often a body has since been knocked into one. */
    bool done;
} progress;

zoe_status zoe__wake_touched(const workspace *work, draft *d);

/* Retakes and publishes. If a body turns out to be knocked into a sleeper, that is woken instead,
 * and the step must be taken again. Only soft bodies need `forces`. */
zoe_status zoe__follow_step(const workspace *work, const step_laws *laws, const body_set *old,
                            const body_forces *forces, const bounds_set *bounds, step_outcome *step,
                            progress *so_far, draft *d);

/* All the phases that remain. */
zoe_status zoe__pass_time(const workspace *work, progress so_far, draft *d);

/* The same, for only what differs from a past tick. False if only a whole tick will do. */
bool zoe__take_part_again(const workspace *work, const zoe_edits *edits, const zoe_past_tick *past,
                          draft *d);

/* Counts the tick, and gives the world its origin. */
void zoe__end_tick(const zoe_edits *edits, draft *d);

#endif
