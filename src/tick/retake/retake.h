/* Retake: the islands that a step was too coarse for take the tick again from the old bodies, with
 * more substeps or in inner ticks. They take in the islands that they then reach, and are checked
 * again, for a few rounds. */
#ifndef ZOE_TICK_RETAKE_RETAKE_H
#define ZOE_TICK_RETAKE_RETAKE_H

#include "tick/common/collect.h"
#include "tick/retake/retaken.h"
#include "tick/step/step.h"

typedef struct retakes {
    retaken_body *const *bodies; /* By body, with MOVED_RETAKEN. */
    const void *contacts;        /* A pool block that holds all of theirs; or NULL. */
    event_sink touched;       /* Sleepers that they ran into, as zoe__wake_sleepers takes them. */
    const body_range *ranges; /* One for each. */
    uint32_t range_count;
} retakes;

static inline void release_retakes(retakes *again) {
    zoe__block_release(again->contacts);
}

/* NULL if the body's first step stands. */
static inline const retaken_body *retaken_at(const retakes *again, const moved_bodies *moved,
                                             uint32_t index) {
    return notes_at(moved->notes, index) & MOVED_RETAKEN ? again->bodies[index] : NULL;
}

/* Replaces those bodies and their joints in `step`, and makes one island of any that met. `again`
 * starts as zeros, and must be released even if this fails. */
zoe_status zoe__retake(const workspace *work, const step_laws *laws, const body_set *old,
                       const bounds_set *bounds, step_outcome *step, retakes *again);

#endif
