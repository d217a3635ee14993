/* The level of effort that a body asks for. It follows from how far the constraints that it owns
 * give under their load, which falls fourfold with each level. */
#ifndef ZOE_TICK_FINISH_EFFORT_H
#define ZOE_TICK_FINISH_EFFORT_H

#include "tick/common/constants.h"
#include "tick/common/effort_constants.h"
#include "tick/graph/effort.h"

/* A bound, for a stack. It would be far too high for a heap, and a joint's give hardly shows. */
static inline uint32_t layers_of(const island_set *islands, uint32_t index) {
    uint32_t root = island_of(islands, index);
    bool stacked = !is_turning(islands, index) && !is_heap(islands, root);
    return stacked ? min_u(max_u(size_of(islands, root), 1), FEW_BODIES) : 1;
}

/* `strain` is what they would give at the base effort, over what they may. `layers`
 * is how many such could add up beneath one body. */
static inline void choose_effort(float strain, uint32_t layers, bool in_heap, bool in_clump,
                                 bool retaken, body *b) {
    /* A heap that is jammed together would only be slower to part. */
    if (in_heap)
        strain = in_clump ? 0 : strain / HEAP_LENIENCE;
    float excess = strain / (float)(1U << 2 * b->effort_level);
    bool strained = excess > 1 && b->effort_level + 1 < EFFORT_LEVELS;
    float ample = in_heap ? HEAP_SLACK : SLACK_STRAIN * min_f(SLACK_LAYERS / (float)layers, 1);
    bool slack = excess < ample && b->effort_level > 0;
    /* Slack ticks count up to SLACK_TICKS, and strained ones on from there. */
    uint32_t ticks = b->effort_ticks;
    if (strained)
        ticks = (ticks > SLACK_TICKS ? ticks : SLACK_TICKS) + 1;
    else
        ticks = slack ? (ticks < SLACK_TICKS ? ticks : 0) + 1 : 0;
    uint32_t wait = in_heap                             ? HEAP_TICKS
                    : retaken && excess > PROVEN_STRAIN ? 1
                    : excess > 4                        ? 2
                                                        : STRAINED_TICKS;
    if (strained && ticks >= SLACK_TICKS + wait) {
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
