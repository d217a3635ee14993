/* Find islands: the sets of pushed bodies that constraints connect. Any other body is an island by
 * itself. An island is named by its root, its lowest index. */
#ifndef ZOE_TICK_GRAPH_ISLANDS_H
#define ZOE_TICK_GRAPH_ISLANDS_H

#include "tick/graph/constraints.h"

enum island_note {
    ISLAND_UNSETTLED = 1, /* On a root: its island must settle impacts. */
    ISLAND_TURNING = 2    /* On any body: a constraint needs it to turn in every substep. */
};

/* By body. */
typedef struct island_set {
    const atomic_uint *roots;
    const _Atomic uint8_t *notes; /* Of island_note. */
    const uint32_t *own_weights;  /* The work of a constrained body and of what it owns. */
    const atomic_uint *weights;   /* On a root: their sum; 0 if it has no constraint. */
    uint32_t body_count;
} island_set;

zoe_status zoe__find_islands(const workspace *work, const body_set *bodies,
                             const body_forces *forces, const constraint_set *constraints,
                             island_set *islands);

static inline uint32_t island_of(const island_set *islands, uint32_t index) {
    return atomic_load_explicit(&islands->roots[index], memory_order_relaxed);
}

static inline bool is_unsettled(const island_set *islands, uint32_t index) {
    return notes_at(islands->notes, island_of(islands, index)) & ISLAND_UNSETTLED;
}

static inline bool is_turning(const island_set *islands, uint32_t index) {
    return notes_at(islands->notes, index) & ISLAND_TURNING;
}

#endif
