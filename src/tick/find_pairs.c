/* Find pairs: which awake bodies may touch, grouped by the body that would own the contacts. */
#include "base/error.h"
#include "tick/kernels.h"
#include "tick/pair_grid.h"

/* Below this many bodies, trying every pair is quicker than building the hash. */
enum {
    FEW_BODIES = 96,
    FEW_PARTNERS = 16,
    PAIR_ALLOWANCE = 1 << 23,
    PAIRS_PER_BODY = 64
};

static zoe_status scan(tick *t, pair_grid *grid) {
    zoe_engine *engine = t->engine;
    uint64_t limit = PAIR_ALLOWANCE + (uint64_t)PAIRS_PER_BODY * t->count;
    grid->limit = limit < INT32_MAX ? (uint32_t)limit : INT32_MAX;
    grid->room = max_u(engine->pair_room, 2 * t->count);
    for (;;) {
        grid->owners = ARENA_TAKE(&engine->passing, uint32_t, grid->room);
        grid->partners = ARENA_TAKE(&engine->passing, uint32_t, grid->room);
        if (engine->passing.failed)
            return FAIL_MEMORY();
        grid->found = 0;
        zoe__pmap(&engine->team, t->count, 2 * BODY_GRAIN, t->kernels->scan_pairs, grid);
        uint64_t found = grid->found;
        if (found > grid->limit)
            return FAIL(
                ZOE_ERROR_LIMIT,
                "too many bodies overlap: the bounds of %u bodies meet in more than %u pairs",
                t->count, grid->limit);
        if (found <= grid->room)
            return ZOE_OK;
        grid->room = engine->pair_room = (uint32_t)(found + found / 2);
    }
}

typedef struct pair_list {
    groups pairs;
    const uint32_t *partners;
} pair_list;

/* By insertion, but with no branch that depends on the values. */
ALWAYS_INLINE void sort_few(uint32_t *items, uint32_t count) {
    if (count > FEW_PARTNERS) {
        zoe__sort_indices(items, count);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint32_t carried = items[i];
        for (size_t k = 0; k < i; k++) {
            uint32_t item = items[k];
            items[k] = min_u(item, carried);
            carried = max_u(item, carried);
        }
        items[i] = carried;
    }
}

static void sort_partners(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const pair_list *found = job;
    const uint32_t *start = found->pairs.start;
    uint32_t *order = found->pairs.order;
    for (uint32_t k = start[first]; k < start[end]; k++)
        order[k] = found->partners[order[k]];
    for (uint32_t i = first; i < end; i++)
        sort_few(order + start[i], start[i + 1] - start[i]);
}

zoe_status zoe__find_pairs(tick *t) {
    pair_grid grid = {0};
    bool hashed = t->engine->pair_finder == ZOE_PAIRS_HASH && t->count > FEW_BODIES;
    if (t->count > 1) {
        if (!zoe__build_pair_grid(t, hashed, &grid))
            return FAIL_MEMORY();
        TRY(scan(t, &grid));
    }
    if (!zoe__group_by(t->engine, &t->engine->scratch, grid.owners, (uint32_t)grid.found, t->count,
                       &t->pairs))
        return FAIL_MEMORY();
    zoe__pmap(&t->engine->team, t->count, LIGHT_GRAIN, sort_partners,
              &(pair_list){t->pairs, grid.partners});
    zoe__arena_reset(&t->engine->passing);
    t->engine->stats.bodies = t->count;
    t->engine->stats.pairs = grid.found;
    return ZOE_OK;
}
