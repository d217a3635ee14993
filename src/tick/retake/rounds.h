/* What the files that take a tick again share. */
#ifndef ZOE_TICK_RETAKE_ROUNDS_H
#define ZOE_TICK_RETAKE_ROUNDS_H

#include "tick/common/select.h"
#include "tick/retake/parties.h"
#include "tick/retake/retaken.h"
#include "tick/step/step.h"

typedef struct retaker {
    const step_laws *laws;
    const body_set *old;
    const swept_bounds *bounds;
    step_outcome *step; /* A party's bodies and joints replace those of the first step. */
    party_set parties;
    retaken_body **retaken; /* By body, with MOVED_RETAKEN. */
    list members;           /* Of the indices of those. */
    list strays;            /* Of the indices of those that strayed in this round. */
    list touched;           /* Of zoe_event: sleepers that some inner tick would have woken. */
    /* As a round begins: the bodies that are in a party or that nothing pushes, and the parties'
     * joints. Each has its room. */
    selection enlisted, enlisted_joints;
    uint32_t *body_room, *joint_room;
} retaker;

static inline bool is_retaken(const moved_bodies *moved, uint32_t index) {
    return notes_at(moved->notes, index) & MOVED_RETAKEN;
}

/* Takes the tick for the parties that are due at one level of inner ticks, side by side. Those that
 * meet are bound together, and any may ask for more. */
zoe_status zoe__run_inner_ticks(const workspace *work, uint32_t level, retaker *r);

/* Sets `strayed` and `reach` from the path. */
void zoe__trace_path(const body *old, const swept_bounds *swept, retaken_body *out);

/* The parties of the strays take in the bodies that they came near. */
zoe_status zoe__take_in_reached(const workspace *work, retaker *r);

#endif
