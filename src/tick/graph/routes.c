#include "tick/graph/routes.h"

#include "base/invariant.h"

#include <string.h>

/* One of the two sorts of edge: those with full slots, or the others. */
typedef struct edge_sort {
    uint32_t tag;
    uint32_t to_own, to_other; /* From an edge's slot to that of its owner and of its partner. */
} edge_sort;

static edge_sort sort_of(const solver_plan *plan, const tile *origin, uint32_t tag) {
    uint32_t own = local_slot(origin, 0) - tag;
    return (edge_sort){tag, own, own + (tag ? plan->linear_slots * plan->width : SLOT_FULL)};
}

/* Writes the slots of a body's edges, `ROUTE_BODIES` apart, and returns the end. With `sift`, only
 * those of one sort; without, it takes all to be of that sort, and notes in `strays` if one is not.
 */
ALWAYS_INLINE uint32_t *write_slots(const solver_plan *plan, uint32_t rank, edge_sort sort,
                                    bool sift, uint32_t *strays, uint32_t *out) {
    const uint32_t *slots = plan->edge_slots;
    const uint32_t *incoming = plan->incoming.order;
    for (size_t k = plan->incoming.start[rank], end = plan->incoming.start[rank + 1]; k < end;
         k++) {
        uint32_t slot = slots[incoming[k]];
        if (sift && (slot & LINEAR_SLOT) != sort.tag)
            continue;
        *strays |= *out = slot + sort.to_other;
        out += ROUTE_BODIES;
    }
    for (size_t k = plan->own_edges[rank], end = plan->own_edges[rank + 1]; k < end; k++) {
        if (sift && (slots[k] & LINEAR_SLOT) != sort.tag)
            continue;
        *strays |= *out = slots[k] + sort.to_own;
        out += ROUTE_BODIES;
    }
    return out;
}

/* Returns the end of the block, or NULL if it is not to be sifted and should have been. */
ALWAYS_INLINE uint32_t *write_block(const solver_plan *plan, uint32_t first, uint32_t end,
                                    edge_sort sort, bool sift, uint32_t *block) {
    uint32_t *slots = block + 1;
    uint32_t *ends[ROUTE_BODIES];
    uint32_t *furthest = slots;
    uint32_t strays = 0;
    if (!sift) {
        uint32_t depth = 0;
        for (uint32_t rank = first; rank < end; rank++)
            depth = max_u(depth, rank_degree(plan, rank));
        for (furthest = slots; depth > 0; depth--, furthest += ROUTE_BODIES)
            memset(furthest, 0, ROUTE_BODIES * sizeof *slots);
    }
    for (uint32_t k = 0; k < ROUTE_BODIES; k++) {
        ends[k] = first + k < end ? write_slots(plan, first + k, sort, sift, &strays, slots + k)
                                  : slots + k;
        furthest = sift && ends[k] - k > furthest ? ends[k] - k : furthest;
    }
    for (uint32_t k = 0; sift && k < ROUTE_BODIES; k++)
        for (uint32_t *spare = ends[k]; spare < furthest; spare += ROUTE_BODIES)
            *spare = 0;
    *block = (uint32_t)(furthest - slots) / ROUTE_BODIES;
    return strays & LINEAR_SLOT ? NULL : furthest;
}

static uint32_t *sift_block(const solver_plan *plan, const tile *origin, uint32_t first,
                            uint32_t end, uint32_t *out) {
    out = write_block(plan, first, end, sort_of(plan, origin, 0), true, out);
    return write_block(plan, first, end, sort_of(plan, origin, LINEAR_SLOT), true, out);
}

static uint32_t lowest_owner(const solver_plan *plan, const tile *of) {
    uint32_t own = (uint32_t)(of - plan->tiles);
    if (own >= plan->tiling.open_count)
        return own;
    uint32_t lowest = of->first_edge;
    for (size_t k = plan->incoming.start[of->first]; k < plan->incoming.start[of->end]; k++)
        lowest = min_u(lowest, plan->incoming.order[k]);
    return min_u(last_tile_by(plan, offsetof(tile, first_edge), lowest), own);
}

route_summary zoe__write_routes(const solver_plan *plan, const tile *origin, const tile *of,
                                uint32_t *out) {
    const solver_plan copy = *plan; /* No store through `out` can reach this. */
    const uint32_t *room = out + (route_offset(plan, of + 1) - route_offset(plan, of));
    /* Nearly all of a tile's edges are of one sort, so each block is first tried as if all were. */
    bool linear = 2 * of->linear_edges > of[1].first_edge - of->first_edge;
    const edge_sort likely = sort_of(plan, origin, linear ? LINEAR_SLOT : 0);
    bool only_linear = linear;
    for (uint32_t first = of->first; first < of->end; first += ROUTE_BODIES) {
        uint32_t end = min_u(first + ROUTE_BODIES, of->end);
        *out = 0;
        uint32_t *next = write_block(&copy, first, end, likely, false, out + linear);
        if (next && !linear)
            *next++ = 0;
        only_linear &= next != NULL;
        out = next ? next : sift_block(plan, origin, first, end, out);
    }
    ASSERT(out <= room);
    return (route_summary){lowest_owner(plan, of), only_linear};
}
