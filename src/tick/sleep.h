/* Putting islands to sleep. */
#ifndef ZOE_TICK_SLEEP_H
#define ZOE_TICK_SLEEP_H

#include "tick/tick.h"

/* Updates the sleep timers of a body that has just moved. Returns whether it is ready to sleep. */
bool zoe__doze(const tick *t, body *b, vec3 shift, vec3 speed_change, vec3 spin_change,
               bool constrained);

/* Whether a body of the new world leaves the awake array at the end of this tick. */
static inline bool comes_to_rest(const tick *t, uint32_t index) {
    return body_is_static(&t->draft->own[index]) ||
           (t->settings->sleep && !has_note(t, island_of(t, index), NOTE_RESTLESS));
}

/* Moves those bodies into the shared trees. The draft then needs a merge. */
void zoe__lay_to_rest(const tick *t);

#endif
