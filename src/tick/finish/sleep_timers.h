/* Whether a body has been still for long enough to sleep. */
#ifndef ZOE_TICK_FINISH_SLEEP_TIMERS_H
#define ZOE_TICK_FINISH_SLEEP_TIMERS_H

#include "tick/common/constants.h"
#include "tick/forces/forces.h"

bool zoe__doze_slowly(const step_laws *laws, body *b, float square, quad velocity, quad spin,
                      bool constrained, const body_forces *forces, uint32_t index);

/* Updates the sleep timers of a body that is about to be given this motion. Returns whether it is
 * ready to sleep. */
ALWAYS_INLINE bool doze(const step_laws *laws, body *b, quad shift, quad velocity, quad spin,
                        bool constrained, const body_forces *forces, uint32_t index) {
    /* A body that is pushed out of an overlap moves without keeping the speed. */
    float square =
        max_f(quad_dot(velocity, velocity), quad_dot(shift, shift) / (laws->dt * laws->dt));
    if (square <= laws->settings->sleep_speed * laws->settings->sleep_speed)
        return zoe__doze_slowly(laws, b, square, velocity, spin, constrained, forces, index);
    b->rest_time = b->trend = b->trend_time = 0;
    return false;
}

#endif
