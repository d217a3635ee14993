/* Taking out of the awake arrays what is static, asleep or broken. The draft then needs a merge. */
#ifndef ZOE_TICK_PUBLISH_REST_H
#define ZOE_TICK_PUBLISH_REST_H

#include "tick/publish/publish.h"

/* Removes the joints that broke, and lays to rest those whose bodies do. */
void zoe__retire_joints(const tick_outcome *outcome, draft *d);

/* Moves bodies into the shared trees. */
void zoe__lay_to_rest(const workspace *work, const tick_outcome *outcome, draft *d);

static inline bool island_sleeps(const tick_outcome *outcome, uint32_t index) {
    return outcome->laws->settings->sleep &&
           !(notes_at(outcome->step->moved.notes, island_of(&outcome->step->islands, index)) &
             MOVED_RESTLESS);
}

#endif
