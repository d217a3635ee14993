/* Putting islands to sleep. */
#ifndef ZOE_TICK_SLEEP_H
#define ZOE_TICK_SLEEP_H

#include "tick/tick.h"

#define SLEEP_SPEED 0.03F /* m/s, at a body's rim; or its own size a second, if less. */

bool zoe__doze_slowly(const tick *t, body *b, float square, quad velocity, quad spin,
                      bool constrained);

/* Updates the sleep timers of a body that is about to be given this motion. Returns whether it is
 * ready to sleep. */
ALWAYS_INLINE bool doze(const tick *t, body *b, quad shift, quad velocity, quad spin,
                        bool constrained) {
    /* A body that is pushed out of an overlap moves without keeping the speed. */
    float square = max_f(quad_dot(velocity, velocity), quad_dot(shift, shift) / (t->dt * t->dt));
    if (square <= SLEEP_SPEED * SLEEP_SPEED)
        return zoe__doze_slowly(t, b, square, velocity, spin, constrained);
    b->rest_time = b->trend = b->trend_time = 0;
    return false;
}

/* Whether a body of the new world leaves the awake array at the end of this tick. */
static inline bool comes_to_rest(const tick *t, uint32_t index) {
    return body_is_static(&t->draft->own[index]) ||
           (t->settings->sleep && !has_note(t, island_of(t, index), NOTE_RESTLESS));
}

/* Moves those bodies into the shared trees. The draft then needs a merge. */
void zoe__lay_to_rest(const tick *t);

#endif
