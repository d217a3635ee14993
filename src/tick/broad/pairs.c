#include "tick/broad/pairs.h"

#include "base/error.h"

#include "tick/broad/pair_grid.h"
#include "tick/common/crowding.h"

/* Below this many bodies, trying every pair is quicker than building the hash. */
enum {
    FEW_BOXES = 96,
    FEW_PARTNERS = 16
};

static zoe_status scan(const workspace *work, pair_grid *grid) {
    zoe_engine *engine = work->engine;
    uint64_t most = most_pairs(grid->count);
    grid->most_pairs = most < INT32_MAX ? (uint32_t)most : INT32_MAX;
    grid->room = max_u(engine->pair_room, 2 * grid->count);
    for (;;) {
        grid->owners = ARENA_TAKE(&engine->passing, uint32_t, grid->room);
        grid->partners = ARENA_TAKE(&engine->passing, uint32_t, grid->room);
        if (engine->passing.failed)
            return FAIL_MEMORY();
        grid->found = 0;
        zoe__pmap(&engine->team, grid->count, 2 * BODY_GRAIN, OF_WIDTH(work, zoe__scan_pairs),
                  grid);
        uint64_t found = grid->found;
        if (found > grid->most_pairs)
            return FAIL(
                ZOE_ERROR_LIMIT,
                "too many bodies overlap: the bounds of %u bodies meet in more than %u pairs",
                grid->count, grid->most_pairs);
        if (found <= grid->room)
            return ZOE_OK;
        grid->room = engine->pair_room = (uint32_t)(found + found / 2);
    }
}

typedef struct found_pairs {
    groups pairs;
    const uint32_t *partners;
} found_pairs;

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
    const found_pairs *found = job;
    const uint32_t *start = found->pairs.start;
    uint32_t *order = found->pairs.order;
    for (uint32_t k = start[first]; k < start[end]; k++)
        order[k] = found->partners[order[k]];
    for (uint32_t i = first; i < end; i++)
        sort_few(order + start[i], start[i + 1] - start[i]);
}

zoe_status zoe__find_pairs(const workspace *work, const bounds_set *bounds, pair_list *pairs) {
    zoe_engine *engine = work->engine;
    pair_grid grid = {0};
    bool hashed = engine->pair_finder == ZOE_PAIRS_HASH && bounds->count > FEW_BOXES;
    if (bounds->count > 1) {
        if (!zoe__build_pair_grid(work, bounds, hashed, &grid))
            return FAIL_MEMORY();
        TRY(scan(work, &grid));
    }
    found_pairs found = {.partners = grid.partners};
    if (!zoe__group_by(engine, work->scratch, grid.owners, (uint32_t)grid.found, bounds->count,
                       &found.pairs))
        return FAIL_MEMORY();
    zoe__pmap(work->team, bounds->count, LIGHT_GRAIN, sort_partners, &found);
    zoe__arena_reset(work->passing);
    *pairs = (pair_list){found.pairs.start, found.pairs.order};
    engine->stats.bodies = bounds->count;
    engine->stats.pairs = grid.found;
    return ZOE_OK;
}
