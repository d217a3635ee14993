/* Plan the solver: deal the constrained bodies into tiles, and give every edge a lane and two
 * slots.
 *
 * A tile has the constraints that its bodies own, sorted by kind into batches of one constraint a
 * lane, and a delta buffer that only the worker running the tile writes. Of each kind with full
 * slots, those whose first partner is not pushed come last. A body's rank is its place
 * in the order of the tiles.
 *
 * A closed tile holds whole islands, so one worker runs all its substeps, in its own cache, with
 * no barrier. Open tiles share large islands and keep step with each other. Both do the same
 * arithmetic in the same order, so the tiling cannot change a bit. */
#ifndef ZOE_TICK_GRAPH_PLAN_H
#define ZOE_TICK_GRAPH_PLAN_H

#include "tick/graph/tiling.h"

/* The least that serves all of a tile's bodies. Each gives the same bits as the ones above it. */
typedef enum tile_style {
    STYLE_LIGHT, /* Only a particle_dynamics, or a planar_dynamics. */
    STYLE_PLAIN,
    STYLE_DRAGGED, /* A body_drag too... */
    STYLE_FULL     /* ...and a body_medium. */
} tile_style;

/* One edge. The bodies are ranks + 1, and 0 stands for all that is not pushed. A batch has a lane
 * for each constraint's first partner, then as many for the second, and so on. */
typedef struct lane {
    uint32_t item; /* NO_INDEX for padding. */
    uint32_t a, b; /* The owner and the partner. */
} lane;

/* Full slots lie in pairs, in the order of the lanes: the owner's and the partner's. Of smaller
 * ones, a batch has all its owners' and then all its partners'. Those are named with LINEAR_SLOT.
 */
#define PAIR_UNITS (2U * SLOT_FULL)
#define LINEAR_SLOT 0x80000000U

/* The slots of some lanes of one kind, which end where a pair of full ones may start. */
static inline uint64_t lanes_units(slot_size size, uint32_t lanes) {
    return (2 * (uint64_t)lanes * size + PAIR_UNITS - 1) / PAIR_UNITS * PAIR_UNITS;
}

typedef struct tile {
    uint32_t first, end; /* Ranks. */
    uint32_t first_edge, first_lane, first_slot;
    uint32_t linear_edges;    /* Those whose slots are not full. */
    uint32_t highest_partner; /* The furthest tile that its constraints act on. */
    uint32_t effort;          /* Of all its islands; 1 for an open tile. */
    size_t first_row;         /* Bytes. */
    tile_style style;
    bool unsettled, turning;     /* Some body is. */
    uint32_t counts[MOST_KINDS]; /* Constraints. */
} tile;

typedef struct solver_plan {
    const constraint_set *constraints;
    uint32_t width;         /* The constraints in a batch. */
    slot_size linear_slots; /* Of all the families whose slots are not full. */
    bool turning;           /* Some family `turns`. */
    tiling tiling;
    const float *inverse_masses; /* By body. */
    uint32_t *ranks;             /* By body; NO_INDEX if nothing constrains it. */
    tile *tiles;                 /* And one more, which marks the end. */
    lane *lanes;
    /* Edges are numbered by their owners' ranks. */
    uint32_t *own_edges;     /* By rank: the first. */
    uint32_t *edge_slots;    /* By edge: the owner's. */
    uint32_t *edge_partners; /* By edge: a rank, or NO_INDEX. */
    /* By edge with full slots: the owner's and the partner's parts of their inverse masses, times
     * the favour. */
    float (*edge_shares)[2];
    groups incoming; /* By rank: edges that other bodies own. */
} solver_plan;

zoe_status zoe__plan_solver(const workspace *work, const step_laws *laws, const body_forces *forces,
                            const constraint_set *constraints, const island_set *islands,
                            solver_plan *plan);

static inline uint32_t awake_index(const solver_plan *plan, uint32_t rank) {
    return plan->tiling.members.order[rank];
}

static inline uint32_t rank_degree(const solver_plan *plan, uint32_t rank) {
    return plan->incoming.start[rank + 1] - plan->incoming.start[rank] + plan->own_edges[rank + 1] -
           plan->own_edges[rank];
}

/* The sum of a body's shares in its edges, which must all have full slots. */
static inline float rank_load(const solver_plan *plan, uint32_t rank) {
    float load = 0;
    for (uint32_t edge = plan->own_edges[rank]; edge < plan->own_edges[rank + 1]; edge++)
        load += plan->edge_shares[edge][0];
    for (uint32_t k = plan->incoming.start[rank]; k < plan->incoming.start[rank + 1]; k++)
        load += plan->edge_shares[plan->incoming.order[k]][1];
    return load;
}

/* The last open tile whose field at `offset`, which rises from tile to tile, is at most `value`. */
static inline uint32_t last_tile_by(const solver_plan *plan, size_t offset, uint32_t value) {
    uint32_t low = 0;
    for (uint32_t left = plan->tiling.open_count; left > 1; left -= left / 2)
        if (*(const uint32_t *)((const char *)&plan->tiles[low + left / 2] + offset) <= value)
            low += left / 2;
    return low;
}

#endif
