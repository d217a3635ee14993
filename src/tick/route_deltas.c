/* Route deltas: give every constraint a lane, and sort the lanes' slots by the body they act on. */
#include "base/error.h"
#include "tick/joint_links.h"
#include "tick/kernels.h"

static uint32_t padded(const solver *plan, uint32_t count) {
    uint32_t lanes = plan->tick->kernels->lanes;
    return (count + lanes - 1) / lanes * lanes;
}

static void count_constraints(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const solver *plan = job;
    const tick *t = plan->tick;
    const uint32_t *start = plan->tiling.members.start;
    for (uint32_t k = first; k < end; k++) {
        tile counted = {.first = start[k], .end = start[k + 1], .light = true};
        for (uint32_t rank = counted.first; rank < counted.end; rank++) {
            uint32_t i = awake_index(plan, rank);
            holdings held = t->holdings[i];
            t->ranks[i] = rank;
            for (uint32_t c = 0; c < held.contact_count; c++)
                counted.counts[t->links[held.first_contact + c].kind]++;
            counted.counts[ROWS_TOUCH] += held.touch_count;
            joint_range joints = owned_joints(t, i);
            for (uint32_t j = 0; j < joints.count; j++)
                counted.counts[t->joint_links[joints.items[j]].kind]++;
            counted.jointed |= has_note(t, i, NOTE_JOINTED);
            counted.lively |= has_note(t, island_of(t, i), NOTE_LIVELY);
            counted.light &= has_note(t, i, NOTE_LIGHT) && !counted.jointed;
            counted.in_medium |= has_note(t, i, NOTE_IN_MEDIUM);
        }
        plan->tiles[k] = counted;
    }
}

static void lay_out_tiles(solver *plan) {
    size_t bytes[ROW_KINDS];
    for (uint32_t kind = 0; kind < ROW_KINDS; kind++)
        bytes[kind] = plan->tick->kernels->batch_bytes(kind);
    uint32_t ranks = plan->tiling.members.start[plan->tiling.count];
    plan->tiles[plan->tiling.count] = (tile){.first = ranks, .end = ranks};
    for (tile *of = plan->tiles; of < plan->tiles + plan->tiling.count; of++) {
        of[1].first_edge = of->first_edge;
        of[1].first_lane = of->first_lane;
        of[1].first_row = of->first_row;
        if (of->jointed)
            of[1].first_row += padded(plan, of->end - of->first) / plan->tick->kernels->lanes *
                               plan->tick->kernels->turn_bytes();
        for (uint32_t kind = 0; kind < ROW_KINDS; kind++) {
            if (of->counts[kind] == 0)
                continue;
            uint32_t lanes = padded(plan, of->counts[kind]);
            of[1].first_edge += of->counts[kind];
            of[1].first_lane += lanes;
            of[1].first_row += lanes / plan->tick->kernels->lanes * bytes[kind];
        }
    }
}

typedef struct dealer {
    const solver *plan;
    uint32_t edge;
    uint32_t next[ROW_KINDS];
    uint32_t first_touch;
} dealer;

static inline void deal(dealer *d, uint32_t kind, uint32_t item, uint32_t rank,
                        uint32_t partner_index) {
    const solver *plan = d->plan;
    uint32_t partner = partner_index == NO_INDEX ? NO_INDEX : plan->tick->ranks[partner_index];
    uint32_t at = d->next[kind]++;
    plan->lanes[at] = (lane){item, rank + 1, partner + 1};
    plan->edge_lanes[d->edge] = kind == ROWS_TOUCH ? TOUCH_EDGE | (d->first_touch + at) : at;
    plan->edge_partners[d->edge++] = partner;
}

static void deal_tile(const solver *plan, const tile *of) {
    const tick *t = plan->tick;
    dealer d = {.plan = plan, .edge = of->first_edge};
    for (uint32_t kind = 0, at = of->first_lane; kind < ROW_KINDS; kind++) {
        d.next[kind] = at;
        at += padded(plan, of->counts[kind]);
        for (uint32_t spare = d.next[kind] + of->counts[kind]; spare < at; spare++)
            plan->lanes[spare] = (lane){NO_INDEX, 0, 0};
    }
    d.first_touch = d.next[ROWS_TOUCH];
    for (uint32_t rank = of->first; rank < of->end; rank++) {
        holdings held = t->holdings[awake_index(plan, rank)];
        plan->own_edges[rank] = d.edge;
        for (uint32_t c = held.first_contact; c < held.first_contact + held.contact_count; c++)
            deal(&d, t->links[c].kind, c, rank, t->links[c].partner);
        for (uint32_t c = held.first_touch; c < held.first_touch + held.touch_count; c++)
            deal(&d, ROWS_TOUCH, c, rank, t->touches[c].index);
        joint_range joints = owned_joints(t, awake_index(plan, rank));
        for (uint32_t j = 0; j < joints.count; j++) {
            const joint_link *link = &t->joint_links[joints.items[j]];
            plan->edge_is_joint[d.edge] = true;
            deal(&d, link->kind, joints.items[j], rank, link->partner);
        }
    }
}

static void deal_tiles(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const solver *plan = job;
    for (uint32_t k = first; k < end; k++)
        deal_tile(plan, &plan->tiles[k]);
}

zoe_status zoe__route_deltas(tick *t, solver *plan) {
    zoe_engine *engine = t->engine;
    *plan = (solver){.tick = t};
    if (!zoe__tile_islands(t, &plan->tiling))
        return FAIL_MEMORY();
    plan->tiles = ARENA_TAKE(&engine->scratch, tile, plan->tiling.count + 1);
    if (!plan->tiles)
        return FAIL_MEMORY();
    zoe__pmap(&engine->team, plan->tiling.count, 4, count_constraints, plan);
    lay_out_tiles(plan);

    const tile *last = &plan->tiles[plan->tiling.count];
    plan->lanes = ARENA_TAKE(&engine->scratch, lane, last->first_lane);
    plan->own_edges = ARENA_TAKE(&engine->scratch, uint32_t, last->first + 1);
    plan->edge_lanes = ARENA_TAKE(&engine->scratch, uint32_t, last->first_edge);
    plan->edge_partners = ARENA_TAKE(&engine->scratch, uint32_t, last->first_edge);
    plan->edge_is_joint = t->joints ? ARENA_TAKE(&engine->scratch, bool, last->first_edge) : NULL;
    if (engine->scratch.failed)
        return FAIL_MEMORY();
    if (plan->edge_is_joint)
        memset(plan->edge_is_joint, 0, last->first_edge * sizeof(bool));
    zoe__pmap(&engine->team, plan->tiling.count, 4, deal_tiles, plan);
    plan->own_edges[last->first] = last->first_edge;
    return zoe__group_by(engine, plan->edge_partners, last->first_edge, last->first,
                         &plan->incoming)
               ? ZOE_OK
               : FAIL_MEMORY();
}

uint32_t zoe__rank_joints(const solver *plan, uint32_t rank) {
    uint32_t count = owned_joints(plan->tick, awake_index(plan, rank)).count;
    for (uint32_t k = plan->incoming.start[rank]; k < plan->incoming.start[rank + 1]; k++)
        count += plan->edge_is_joint[plan->incoming.order[k]];
    return count;
}

/* Writes the slots of one body's touches, or of its other constraints, and returns how many. */
ALWAYS_INLINE uint32_t write_slots(const stage *s, uint32_t rank, uint32_t touch_edge,
                                   uint32_t *out) {
    const solver *plan = s->plan;
    uint32_t base = (touch_edge ? 2 : 1) * (s->origin->first_lane - 1) + touch_edge;
    uint32_t count = 0;
    for (uint32_t k = plan->incoming.start[rank]; k < plan->incoming.start[rank + 1]; k++) {
        uint32_t at = plan->edge_lanes[plan->incoming.order[k]];
        if ((at & TOUCH_EDGE) == touch_edge)
            out[(size_t)ROUTE_BODIES * count++] = 2 * (at - base) + 1;
    }
    for (uint32_t edge = plan->own_edges[rank]; edge < plan->own_edges[rank + 1]; edge++) {
        uint32_t at = plan->edge_lanes[edge];
        if ((at & TOUCH_EDGE) == touch_edge)
            out[(size_t)ROUTE_BODIES * count++] = 2 * (at - base);
    }
    return count;
}

ALWAYS_INLINE uint32_t *write_block(const stage *s, uint32_t first, uint32_t end,
                                    uint32_t touch_edge, uint32_t *out) {
    uint32_t counts[ROUTE_BODIES] = {0};
    uint32_t depth = 0;
    for (uint32_t k = 0; k < ROUTE_BODIES && first + k < end; k++) {
        counts[k] = write_slots(s, first + k, touch_edge, out + 1 + k);
        depth = max_u(depth, counts[k]);
    }
    *out++ = depth;
    for (size_t row = 0; row < depth; row++)
        for (uint32_t k = 0; k < ROUTE_BODIES; k++)
            out[row * ROUTE_BODIES + k] = row < counts[k] ? out[row * ROUTE_BODIES + k] : 0;
    return out + (size_t)depth * ROUTE_BODIES;
}

/* Float addition is not associative, so a body's slots have one order whatever the tiling: the
 * constraints that others own, by the owner's id, and then its own, by the partner's;
 * of one owner's, joints come last, by their own ids. */
void zoe__write_routes(const stage *s, const tile *of) {
    bool any_touches = s->plan->tick->draft->world->touch_count > 0;
    uint32_t *out = tile_routes(s, of);
    for (uint32_t first = of->first; first < of->end; first += ROUTE_BODIES) {
        out = write_block(s, first, of->end, 0, out);
        out = write_block(s, first, any_touches ? of->end : first, TOUCH_EDGE, out);
    }
    const groups *incoming = &s->plan->incoming;
    uint32_t lowest = of->first_edge;
    for (uint32_t k = incoming->start[of->first]; k < incoming->start[of->end]; k++)
        lowest = min_u(lowest, incoming->order[k]);
    s->plan->tiles[of - s->plan->tiles].first_incoming = lowest;
}
