#include "tick/graph/plan.h"

#include "base/error.h"
#include "base/invariant.h"

#include <string.h>

typedef struct planner {
    const uint8_t *body_notes;
    const island_set *islands;
    const solver_plan *plan;
} planner;

static uint32_t padded(const solver_plan *plan, uint32_t count) {
    return (count + plan->width - 1) & ~(plan->width - 1);
}

/* Ranks a tile's bodies, and finds what they need. */
static tile survey_bodies(const planner *p, uint32_t first, uint32_t end) {
    const solver_plan plan = *p->plan;
    const island_set islands = *p->islands;
    const uint8_t *notes = p->body_notes;
    tile found = {.first = first, .end = end, .effort = 1};
    if (first < end)
        found.effort <<= effort_level(&islands, island_of(&islands, awake_index(&plan, first)));
    uint32_t some = 0;
    uint32_t all = UINT8_MAX;
    for (uint32_t rank = first; rank < end; rank++) {
        uint32_t i = awake_index(&plan, rank);
        plan.ranks[i] = rank;
        plan.own_edges[rank + 1] = 0;
        found.unsettled |= is_unsettled(&islands, i);
        found.turning |= is_turning(&islands, i);
        some |= notes[i];
        all &= notes[i];
    }
    found.style = all & BODY_PARTICLE && !(some & BODY_IN_MEDIUM) && !found.turning ? STYLE_LIGHT
                  : some & (BODY_PARTICLE | BODY_IN_MEDIUM)                         ? STYLE_FULL
                  : some & BODY_DRAGGED                                             ? STYLE_DRAGGED
                                                                                    : STYLE_PLAIN;
    return found;
}

/* Also adds each body's edges to own_edges[rank + 1]. */
static void count_list(const solver_plan *plan, const constraint_list *of_family, tile *of) {
    const constraint_list list = *of_family;
    uint32_t *counts = of->counts + list.first_kind;
    uint32_t total = 0;
    for (uint32_t rank = of->first, end = of->end; rank < end; rank++) {
        index_range owned = owned_by(&list, awake_index(plan, rank));
        plan->own_edges[rank + 1] += (owned.end - owned.first) * list.partner_count;
        total += owned.end - owned.first;
        for (uint32_t k = owned.first; list.form_count > 1 && k < owned.end; k++) {
            ASSERT(form_at(&list, item_at(&list, k)) < list.form_count);
            counts[form_at(&list, item_at(&list, k))]++;
        }
    }
    if (list.form_count == 1)
        counts[0] = total;
    if (list.slots != SLOT_FULL)
        of->linear_edges += total;
}

static void count_constraints(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const planner *p = job;
    const solver_plan *plan = p->plan;
    const uint32_t *start = plan->tiling.members.start;
    for (uint32_t k = first; k < end; k++) {
        tile counted = survey_bodies(p, start[k], start[k + 1]);
        for (uint32_t f = 0; f < plan->constraints->count; f++)
            count_list(plan, &plan->constraints->lists[f], &counted);
        plan->tiles[k] = counted;
    }
}

/* False if there are more slots than can be named. */
static bool lay_out_tiles(solver_plan *plan) {
    const constraint_set *set = plan->constraints;
    uint64_t slots = 0;
    uint32_t ranks = plan->tiling.members.start[plan->tiling.count];
    plan->tiles[plan->tiling.count] = (tile){.first = ranks, .end = ranks};
    for (tile *of = plan->tiles; of < plan->tiles + plan->tiling.count; of++) {
        of[1].first_edge = of->first_edge;
        of[1].first_lane = of->first_lane;
        of[1].first_row = of->first_row;
        if (of->turning)
            of[1].first_row +=
                (size_t)padded(plan, of->end - of->first) / plan->width * set->turn_bytes;
        for (const constraint_list *list = set->lists; list < set->lists + set->count; list++) {
            for (uint32_t form = 0; form < list->form_count; form++) {
                uint32_t count = of->counts[list->first_kind + form];
                if (count == 0)
                    continue;
                uint32_t lanes = padded(plan, count) * list->partner_count;
                of[1].first_edge += count * list->partner_count;
                of[1].first_lane += lanes;
                of[1].first_row +=
                    (size_t)padded(plan, count) / plan->width * list->batch_bytes[form];
                slots += lanes_units(list->slots, lanes);
            }
        }
        of[1].first_slot = (uint32_t)slots;
    }
    return slots < LINEAR_SLOT - PAIR_UNITS * SLOT_UNIT;
}

/* Where a kind starts, and the constraints of it that have yet to be dealt. */
typedef struct kind_cursor {
    uint32_t lane, slot;
    uint32_t dealt, end;
} kind_cursor;

/* From a kind's first lane to that of a constraint's first partner. */
ALWAYS_INLINE uint32_t lane_offset(uint32_t number, uint32_t partners, uint32_t width) {
    return number + (number & ~(width - 1)) * (partners - 1);
}

/* Finds where each of a list's kinds starts, and pads its last batch. */
static void start_kinds(const solver_plan *plan, const constraint_list *list, const tile *of,
                        kind_cursor *next, kind_cursor *kinds) {
    for (uint32_t form = 0; form < list->form_count; form++) {
        uint32_t count = of->counts[list->first_kind + form];
        kinds[form] = (kind_cursor){next->lane, next->slot, 0, count};
        for (uint32_t spare = count; spare < padded(plan, count); spare++)
            for (uint32_t p = 0; p < list->partner_count; p++)
                plan->lanes[next->lane + lane_offset(spare, list->partner_count, plan->width) +
                            p * plan->width] = (lane){NO_INDEX, 0, 0};
        uint32_t lanes = padded(plan, count) * list->partner_count;
        next->lane += lanes;
        next->slot += (uint32_t)lanes_units(list->slots, lanes);
    }
}

typedef struct dealer {
    solver_plan plan;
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

ALWAYS_INLINE void deal_full(dealer *d, const constraint_list *list, uint32_t partner_count,
                             uint32_t item, uint32_t rank, kind_cursor *kinds) {
    kind_cursor *kind = &kinds[list->form_count > 1 ? form_at(list, item) : 0];
    uint32_t grounded = *words_at(list->partners, item) == NO_INDEX;
    kind->end -= grounded;
    uint32_t offset = lane_offset(grounded ? kind->end : kind->dealt, partner_count, d->plan.width);
    kind->dealt += 1 - grounded;
    for (uint32_t p = 0; p < partner_count; p++, offset += d->plan.width) {
        uint32_t partner = words_at(list->partners, item)[p];
        float own = d->plan.inverse_masses[awake_index(&d->plan, rank)];
        float other = partner == NO_INDEX ? 0 : d->plan.inverse_masses[partner];
        float mass = list->favour / (own + other);
        d->plan.edge_shares[d->edge][0] = own * mass;
        d->plan.edge_shares[d->edge][1] = other * mass;
        deal(d, kind->lane + offset, kind->slot + offset * PAIR_UNITS, item, rank,
             partner == NO_INDEX ? NO_INDEX : d->plan.ranks[partner]);
    }
}

/* Returns the highest of the lanes' ends. Each own_edges[rank + 1] is the body's next edge. */
ALWAYS_INLINE uint32_t deal_list(const solver_plan *plan, const constraint_list list,
                                 uint32_t partner_count, bool linear, const tile *of,
                                 kind_cursor *kinds) {
    dealer d = {.plan = *plan};
    kind_cursor only = kinds[0];
    for (uint32_t rank = of->first, end = of->end; rank < end; rank++) {
        index_range owned = owned_by(&list, awake_index(&d.plan, rank));
        if (owned.first == owned.end)
            continue;
        if (linear) {
            prefetch_bytes(words_at(list.partners, owned.first), STREAM_AHEAD / 2, 1);
            prefetch_bytes(d.plan.lanes + only.lane + only.dealt, STREAM_AHEAD / 2, 1);
        }
        d.edge = d.plan.own_edges[rank + 1];
        for (uint32_t k = owned.first; k < owned.end; k++, only.dealt++) {
            if (linear)
                deal(&d, only.lane + only.dealt,
                     LINEAR_SLOT + only.slot +
                         lane_offset(only.dealt, 2, d.plan.width) * list.slots,
                     k, rank, d.plan.ranks[*words_at(list.partners, k)]);
            else
                deal_full(&d, &list, partner_count, item_at(&list, k), rank, kinds);
        }
        d.plan.own_edges[rank + 1] = d.edge;
    }
    return d.highest;
}

static void deal_tile(const solver_plan *plan, tile *of) {
    for (uint32_t rank = of->first, edge = of->first_edge; rank < of->end; rank++) {
        uint32_t count = plan->own_edges[rank + 1];
        plan->own_edges[rank + 1] = edge;
        edge += count;
    }
    kind_cursor next = {.lane = of->first_lane, .slot = of->first_slot};
    uint32_t highest = 0;
    for (uint32_t f = 0; f < plan->constraints->count; f++) {
        const constraint_list *list = &plan->constraints->lists[f];
        kind_cursor kinds[MOST_FORMS] = {0};
        uint32_t first_lane = next.lane;
        start_kinds(plan, list, of, &next, kinds);
        if (next.lane == first_lane)
            continue;
        highest =
            max_u(highest, list->slots != SLOT_FULL ? deal_list(plan, *list, 1, true, of, kinds)
                           : list->partner_count == 1
                               ? deal_list(plan, *list, 1, false, of, kinds)
                               : deal_list(plan, *list, list->partner_count, false, of, kinds));
    }
    ASSERT(next.lane == of[1].first_lane && next.slot == of[1].first_slot);
    ASSERT(of->first == of->end || plan->own_edges[of->end] == of[1].first_edge);
    uint32_t own = (uint32_t)(of - plan->tiles);
    ASSERT(highest <= of->end || own < plan->tiling.open_count);
    of->highest_partner =
        highest > of->end ? last_tile_by(plan, offsetof(tile, first), highest - 1) : own;
}

static void deal_tiles(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const solver_plan *plan = job;
    for (uint32_t k = first; k < end; k++)
        deal_tile(plan, &plan->tiles[k]);
}

static bool deal_edges(const workspace *work, solver_plan *plan) {
    const tile *last = &plan->tiles[plan->tiling.count];
    plan->lanes = TAKE(work, lane, last->first_lane);
    plan->edge_slots = TAKE(work, uint32_t, last->first_edge);
    plan->edge_shares = zoe__arena_take(work->scratch, last->first_edge, sizeof *plan->edge_shares);
    plan->edge_partners = TAKE(work, uint32_t, last->first_edge);
    for (uint32_t f = 0; f < plan->constraints->count; f++) {
        const constraint_list *list = &plan->constraints->lists[f];
        plan->turning |= list->turns;
        if (list->slots == SLOT_FULL)
            continue;
        ASSERT(list->partner_count == 1 && list->form_count == 1 && !list->order && !list->turns);
        ASSERT(list->slots == plan->linear_slots);
    }
    if (work->scratch->failed)
        return false;
    zoe__pmap(work->team, plan->tiling.count, 1, deal_tiles, plan);
    return zoe__group_by(work->engine, work->scratch, plan->edge_partners, last->first_edge,
                         last->first, &plan->incoming);
}

zoe_status zoe__plan_solver(const workspace *work, const step_laws *laws, const body_forces *forces,
                            const constraint_set *constraints, const island_set *islands,
                            solver_plan *plan) {
    *plan = (solver_plan){.constraints = constraints,
                          .width = work->lanes,
                          .linear_slots = linear_slots_of(laws),
                          .inverse_masses = forces->inverse_masses,
                          .ranks = TAKE(work, uint32_t, islands->body_count)};
    if (!zoe__tile_islands(work, islands, plan->ranks, &plan->tiling))
        return FAIL_MEMORY();
    plan->tiles = TAKE(work, tile, plan->tiling.count + 1);
    plan->own_edges = TAKE(work, uint32_t, plan->tiling.members.start[plan->tiling.count] + 1);
    if (work->scratch->failed)
        return FAIL_MEMORY();
    plan->own_edges[0] = 0;
    zoe__pmap(work->team, plan->tiling.count, 1, count_constraints,
              &(planner){forces->notes, islands, plan});
    return lay_out_tiles(plan) && deal_edges(work, plan) ? ZOE_OK : FAIL_MEMORY();
}
