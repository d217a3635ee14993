/* The level of effort of each island: the last step of finding them.
 *
 * It is the most that any of its bodies asks for, or that a rebound needs; or, if
 * that is more, what its heaviest body would need to hang from its lightest link. That guess spares
 * a machine the stretch that it would have to undo. An island's effort times its bodies stays
 * within a budget, and a large one has the base effort. */
#ifndef ZOE_TICK_GRAPH_EFFORT_H
#define ZOE_TICK_GRAPH_EFFORT_H

#include "tick/common/constants.h"
#include "tick/common/effort_constants.h"
#include "tick/graph/islands.h"

/* However many contacts its bodies have, an island takes no longer than one of this weight. */
enum {
    MOST_WORK = 16 * LARGE_WEIGHT
};

/* Whether so many bodies, of such a weight, may take `factor` times the substeps. */
static inline bool can_afford(const step_laws *laws, uint64_t size, uint64_t weight,
                              uint32_t factor) {
    return factor <= laws->settings->max_effort && weight <= LARGE_WEIGHT &&
           factor * size <= EFFORT_BUDGET && factor * weight <= MOST_WORK;
}

/* A heap is strained by every blow, and hides its own errors. It is held to looser limits. */
static inline bool is_heap(const island_set *islands, uint32_t root) {
    uint32_t size = size_of(islands, root);
    return size > HEAP_SIZE &&
           weight_of(islands, root) > (uint64_t)size * HEAP_WEIGHT * RIGID_WEIGHT;
}

/* In a column or a chain, what one link gives moves all that it bears. */
static inline bool is_slender(const island_set *islands, uint32_t root) {
    return weight_of(islands, root) <=
           (2 * (uint64_t)size_of(islands, root) + SLENDER_SPARE) * RIGID_WEIGHT;
}

/* Sets the level of each root with ISLAND_STRAINED. */
zoe_status zoe__choose_levels(const workspace *work, const step_laws *laws, const body_set *bodies,
                              const body_forces *forces, const constraint_set *constraints,
                              const island_set *islands, const island_effort **efforts);

#endif
