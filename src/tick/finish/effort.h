/* The level of effort that a body asks for. It follows from how far the constraints that it owns
 * give under their load, which falls fourfold with each level. */
#ifndef ZOE_TICK_FINISH_EFFORT_H
#define ZOE_TICK_FINISH_EFFORT_H

#include "tick/common/constants.h"
#include "world/body.h"

/* `strain` is what they would give at the base effort, m. */
static inline void choose_effort(float strain, body *b) {
    float excess = strain / (MOST_STRAIN * (float)(1U << 2 * b->effort_level));
    bool strained = excess > 1 && b->effort_level + 1 < EFFORT_LEVELS;
    bool slack = excess < SLACK_STRAIN && b->effort_level > 0;
    b->effort_ticks = strained || slack ? b->effort_ticks + 1 : 0;
    if (strained && (excess > 4 || b->effort_ticks >= STRAINED_TICKS)) {
        for (; excess > 1 && b->effort_level + 1 < EFFORT_LEVELS; excess /= 4)
            b->effort_level++;
        b->effort_ticks = 0;
    } else if (slack && b->effort_ticks >= SLACK_TICKS) {
        b->effort_level--;
        b->effort_ticks = 0;
    }
}

#endif
