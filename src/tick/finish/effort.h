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

/* `effort_ticks` counts one thing at a time, each on from its own start. */
enum {
    COUNTING_SLACK = 0,
    COUNTING_STRAIN = SLACK_TICKS,
    COUNTING_NEED = 128, /* From here on, the level is on trial. */
    COUNTING_MORE_STRAIN = 160,
    COUNTING_EASE = 192,
    COUNTING_END = 255
};

/* The length, with this tick, of a run of those that are counted from `start` up to `end`. */
static inline uint32_t one_more(const body *b, uint32_t start, uint32_t end) {
    return (b->effort_ticks > start && b->effort_ticks < end ? b->effort_ticks - start : 0) + 1;
}

static inline void raise_level(float excess, uint32_t wait, bool starts_trial, body *b) {
    bool on_trial = b->effort_ticks >= COUNTING_NEED;
    uint32_t start = on_trial ? COUNTING_MORE_STRAIN : COUNTING_STRAIN;
    uint32_t strained = one_more(b, start, on_trial ? COUNTING_EASE : COUNTING_NEED);
    b->effort_ticks = (uint8_t)(start + strained);
    if (strained < wait)
        return;
    for (; excess > 1 && b->effort_level + 1 < EFFORT_LEVELS; excess /= 4)
        b->effort_level++;
    b->effort_ticks = starts_trial ? COUNTING_NEED : 0;
}

static inline void try_level(float excess, body *b) {
    if (excess >= TRIAL_EASE) {
        uint32_t needed = one_more(b, COUNTING_NEED, COUNTING_MORE_STRAIN);
        b->effort_ticks = (uint8_t)(needed < TRIAL_TICKS ? COUNTING_NEED + needed : 0);
        return;
    }
    uint32_t eased = one_more(b, COUNTING_EASE, COUNTING_END);
    b->effort_ticks = (uint8_t)(COUNTING_EASE + eased);
    if (eased < EASED_TICKS)
        return;
    for (; excess < TRIAL_EASE && b->effort_level > 0; excess *= 4)
        b->effort_level--;
    b->effort_ticks = b->effort_level > 0 ? COUNTING_NEED : 0;
}

static inline void hold_level(bool slack, body *b) {
    uint32_t ticks = slack ? one_more(b, COUNTING_SLACK, COUNTING_STRAIN) : 0;
    if (ticks == SLACK_TICKS)
        b->effort_level--;
    b->effort_ticks = (uint8_t)(ticks % SLACK_TICKS);
}

/* What bears on a body's level, besides its strain. */
typedef struct effort_case {
    uint32_t layers; /* How many such strains could add up beneath one body. */
    bool in_heap, in_clump, jointed, retaken;
} effort_case;

/* `strain` is what they would give at the base effort, over what they may. */
static inline void choose_effort(float strain, effort_case c, body *b) {
    /* A heap that is jammed together would only be slower to part. */
    if (c.in_heap)
        strain = c.in_clump ? 0 : strain / (c.jointed ? JOINTED_LENIENCE : HEAP_LENIENCE);
    float excess = strain / (float)(1U << 2 * b->effort_level);
    uint32_t wait = c.in_heap                                           ? HEAP_TICKS
                    : c.retaken && !c.jointed && excess > PROVEN_STRAIN ? 1
                    : excess > 4                                        ? 2
                                                                        : STRAINED_TICKS;
    float ample = c.in_heap ? HEAP_SLACK : SLACK_STRAIN * min_f(SLACK_LAYERS / (float)c.layers, 1);
    if (excess > 1 && b->effort_level + 1 < EFFORT_LEVELS)
        raise_level(excess, wait, !c.in_heap && !c.jointed, b);
    else if (b->effort_ticks >= COUNTING_NEED)
        try_level(excess, b);
    else
        hold_level(excess < ample && b->effort_level > 0, b);
}

#endif
