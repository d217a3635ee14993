/* The level of effort that a body asks for. It follows from how far the constraints that it owns
 * give under their load, which falls fourfold with each level. */
#ifndef ZOE_TICK_FINISH_EFFORT_H
#define ZOE_TICK_FINISH_EFFORT_H

#include "tick/common/constants.h"
#include "world/body.h"

/* `strain` is what they would give at the base effort, over what they may. */
static inline void choose_effort(float strain, bool in_heap, bool in_clump, body *b) {
    /* A heap that is jammed together would only be slower to part. */
    if (in_heap)
        strain = in_clump ? 0 : strain / HEAP_LENIENCE;
    float excess = strain / (float)(1U << 2 * b->effort_level);
    bool strained = excess > 1 && b->effort_level + 1 < EFFORT_LEVELS;
    bool slack = excess < SLACK_STRAIN && b->effort_level > 0;
    /* Slack ticks count up to SLACK_TICKS, and strained ones on from there. */
    uint32_t ticks = b->effort_ticks;
    if (strained)
        ticks = (ticks > SLACK_TICKS ? ticks : SLACK_TICKS) + 1;
    else
        ticks = slack ? (ticks < SLACK_TICKS ? ticks : 0) + 1 : 0;
    if (strained && ticks >= SLACK_TICKS + (in_heap      ? HEAP_TICKS
                                            : excess > 4 ? 2U
                                                         : STRAINED_TICKS)) {
        while (excess > 1 && b->effort_level + 1 < EFFORT_LEVELS) {
            b->effort_level++;
            excess /= 4;
        }
        ticks = 0;
    } else if (ticks == SLACK_TICKS) {
        b->effort_level--;
        ticks = 0;
    }
    b->effort_ticks = (uint8_t)ticks;
}

#endif
