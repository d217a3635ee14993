/* Route deltas: give every constraint a lane, and sort the lanes' slots by the body they act on. */
#include "base/error.h"
#include "tick/joint_links.h"
#include "tick/kernels.h"

static uint32_t padded(const solver *plan, uint32_t count) {
    uint32_t lanes = plan->tick->kernels->lanes;
    return (count + lanes - 1) & ~(lanes - 1);
}

static void count_constraints(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const solver *plan = job;
    const tick *t = plan->tick;
    const uint32_t *start = plan->tiling.members.start;
    for (uint32_t k = first; k < end; k++) {
        tile counted = {.first = start[k], .end = start[k + 1]};
        uint16_t some = 0;
        uint16_t all = UINT16_MAX;
        for (uint32_t rank = counted.first; rank < counted.end; rank++) {
            uint32_t i = awake_index(plan, rank);
            holdings held = t->holdings[i];
            t->ranks[i] = rank;
            for (uint32_t c = 0; c < held.contact_count; c++)
                counted.counts[t->links[held.first_contact + c].kind]++;
            counted.counts[touch_kind(t)] += held.particle_contact_count;
            joint_range joints = owned_joints(t, i);
            for (uint32_t j = 0; j < joints.count; j++)
                counted.counts[t->joint_links[joints.items[j]].kind]++;
            counted.lively |= has_note(t, island_of(t, i), NOTE_LIVELY);
            some |= notes_of(t, i);
            all &= notes_of(t, i);
        }
        counted.jointed = some & NOTE_JOINTED;
        counted.style = all & NOTE_PARTICLE && !(some & (NOTE_IN_MEDIUM | NOTE_JOINTED))
                            ? STYLE_LIGHT
                        : some & (NOTE_PARTICLE | NOTE_IN_MEDIUM) ? STYLE_FULL
                        : some & NOTE_DRAGGED                     ? STYLE_DRAGGED
                                                                  : STYLE_PLAIN;
        plan->tiles[k] = counted;
    }
}

/* False if there are more slots than can be named. */
static bool lay_out_tiles(solver *plan) {
    uint64_t slots = 0;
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
            slots += lanes_units(kind, lanes);
        }
        of[1].first_slot = (uint32_t)slots;
    }
    return slots < TOUCH_EDGE - sizeof(delta_pair);
}

typedef struct kind_cursor {
    uint32_t lane, slot;
} kind_cursor;

typedef struct dealer {
    solver plan;
    uint32_t edge;
    uint32_t highest; /* Of the lanes' ends. */
} dealer;

ALWAYS_INLINE void deal(dealer *d, uint32_t at, uint32_t slot, uint32_t item, uint32_t rank,
                        uint32_t partner) {
    d->plan.lanes[at] = (lane){item, rank + 1, partner + 1};
    d->plan.edge_slots[d->edge] = slot;
    d->plan.edge_partners[d->edge++] = partner;
    d->highest = max_u(d->highest, partner + 1);
}

ALWAYS_INLINE void deal_by_kind(dealer *d, kind_cursor *kinds, uint32_t kind, uint32_t item,
                                uint32_t rank, uint32_t partner_index) {
    kind_cursor next = kinds[kind];
    kinds[kind] = (kind_cursor){next.lane + 1, next.slot + PAIR_UNITS};
    deal(d, next.lane, next.slot, item, rank,
         partner_index == NO_INDEX ? NO_INDEX : d->plan.tick->ranks[partner_index]);
}

/* Finds where each kind starts, and pads its last batch. */
static void start_kinds(const solver *plan, const tile *of, kind_cursor *kinds) {
    kind_cursor next = {of->first_lane, of->first_slot};
    for (uint32_t kind = 0; kind < ROW_KINDS; kind++) {
        kinds[kind] = next;
        uint32_t lanes = padded(plan, of->counts[kind]);
        for (uint32_t spare = of->counts[kind]; spare < lanes; spare++)
            plan->lanes[next.lane + spare] = (lane){NO_INDEX, 0, 0};
        next = (kind_cursor){next.lane + lanes, next.slot + (uint32_t)lanes_units(kind, lanes)};
    }
}

static void deal_tile(const solver *plan, tile *of) {
    const tick *t = plan->tick;
    dealer d = {.plan = *plan, .edge = of->first_edge};
    kind_cursor kinds[ROW_KINDS];
    start_kinds(plan, of, kinds);
    const kind_cursor touches = kinds[touch_kind(t)];
    const uint32_t touch_units = slot_units(touch_kind(t));
    const uint32_t batch_mask = ~(t->kernels->lanes - 1);
    uint32_t particle_contact_count = 0;
    for (uint32_t rank = of->first, end = of->end; rank < end; rank++) {
        holdings held = t->holdings[awake_index(plan, rank)];
        if (held.particle_contact_count > 0) {
            prefetch_bytes(t->touches + held.first_touch, STREAM_AHEAD / 2, 1);
            prefetch_bytes(plan->lanes + touches.lane + particle_contact_count, STREAM_AHEAD / 2,
                           1);
        }
        plan->own_edges[rank] = d.edge;
        for (uint32_t c = held.first_contact; c < held.first_contact + held.contact_count; c++)
            deal_by_kind(&d, kinds, t->links[c].kind, c, rank, t->links[c].partner);
        for (uint32_t c = held.first_touch; c < held.first_touch + held.particle_contact_count;
             c++, particle_contact_count++)
            deal(&d, touches.lane + particle_contact_count,
                 TOUCH_EDGE + touches.slot +
                     (particle_contact_count + (particle_contact_count & batch_mask)) * touch_units,
                 c, rank, t->ranks[t->touches[c].index]);
        joint_range joints = owned_joints(t, awake_index(plan, rank));
        for (uint32_t j = 0; j < joints.count; j++) {
            const joint_link *link = &t->joint_links[joints.items[j]];
            plan->edge_is_joint[d.edge] = true;
            deal_by_kind(&d, kinds, link->kind, joints.items[j], rank, link->partner);
        }
    }
    uint32_t own = (uint32_t)(of - plan->tiles);
    of->highest_partner =
        d.highest > of->end ? last_tile_by(plan, offsetof(tile, first), d.highest - 1) : own;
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
    if (!lay_out_tiles(plan))
        return FAIL_MEMORY();

    const tile *last = &plan->tiles[plan->tiling.count];
    plan->lanes = ARENA_TAKE(&engine->scratch, lane, last->first_lane);
    plan->own_edges = ARENA_TAKE(&engine->scratch, uint32_t, last->first + 1);
    plan->edge_slots = ARENA_TAKE(&engine->scratch, uint32_t, last->first_edge);
    plan->edge_partners = ARENA_TAKE(&engine->scratch, uint32_t, last->first_edge);
    plan->edge_is_joint = t->joints ? ARENA_TAKE(&engine->scratch, bool, last->first_edge) : NULL;
    if (engine->scratch.failed)
        return FAIL_MEMORY();
    if (plan->edge_is_joint)
        memset(plan->edge_is_joint, 0, last->first_edge * sizeof(bool));
    zoe__pmap(&engine->team, plan->tiling.count, 4, deal_tiles, plan);
    plan->own_edges[last->first] = last->first_edge;
    return zoe__group_by(engine, &engine->scratch, plan->edge_partners, last->first_edge,
                         last->first, &plan->incoming)
               ? ZOE_OK
               : FAIL_MEMORY();
}

uint32_t zoe__rank_joints(const solver *plan, uint32_t rank) {
    uint32_t count = owned_joints(plan->tick, awake_index(plan, rank)).count;
    for (uint32_t k = plan->incoming.start[rank]; k < plan->incoming.start[rank + 1]; k++)
        count += plan->edge_is_joint[plan->incoming.order[k]];
    return count;
}
