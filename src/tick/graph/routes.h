/* The routes: for each body, the slots that it sums. The solver writes a tile's as it loads it.
 *
 * Float addition is not associative, so a body's slots have one order whatever the tiling: those of
 * the constraints that others own, by the owner's id, and then of its own. One owner's are in the
 * order of the families, and then of each family's list. */
#ifndef ZOE_TICK_GRAPH_ROUTES_H
#define ZOE_TICK_GRAPH_ROUTES_H

#include "tick/graph/plan.h"

enum {
    ROUTE_BODIES = 4
};

/* Where a tile's routes may start. Padding can multiply a block's slots by ROUTE_BODIES. */
static inline size_t route_offset(const solver_plan *plan, const tile *of) {
    return ROUTE_BODIES * ((size_t)of->first_edge + plan->incoming.start[of->first]) +
           2 * (size_t)of->first;
}

/* A slot's place in a delta buffer that starts with one pair of zeros and then the tile `origin`.
 */
static inline uint32_t local_slot(const tile *origin, uint32_t slot) {
    return slot - origin->first_slot + PAIR_UNITS;
}

/* What acts on a tile's bodies. */
typedef struct route_summary {
    uint32_t lowest_owner; /* The furthest tile that does. */
    bool only_linear;      /* No edge with full slots does. */
} route_summary;

/* Writes, for each ROUTE_BODIES bodies: a depth, and then that many full slots for each,
 * interleaved; then the same for their other slots. */
route_summary zoe__write_routes(const solver_plan *plan, const tile *origin, const tile *of,
                                uint32_t *out);

#endif
