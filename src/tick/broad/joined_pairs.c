#include "base/error.h"
#include "tick/broad/pairs.h"

/* As the scan of the hash decides it. A tag's order is its index's. */
ALWAYS_INLINE bool owns_pair(uint32_t tag, uint32_t other) {
    if ((tag | other) & TAG_SENSOR)
        return tag < other;
    return !(tag & TAG_PASSIVE) && (tag < other || other & TAG_PASSIVE);
}

zoe_status zoe__find_joined_pairs(const workspace *work, const body_set *bodies,
                                  const bounds_set *bounds, pair_list *pairs) {
    size_t most = 0;
    for (uint32_t i = 0; i < bodies->count; i++)
        most += bodies->body_worlds[i]->count;
    uint32_t *start = TAKE(work, uint32_t, bodies->count + 1);
    uint32_t *partners = TAKE(work, uint32_t, most / 2);
    if (work->scratch->failed)
        return FAIL_MEMORY();
    const quad_bounds *boxes = bounds->boxes;
    uint32_t count = 0;
    for (uint32_t i = 0; i < bodies->count; i++) {
        const body_set *own = bodies->body_worlds[i];
        start[i] = count;
        for (uint32_t j = first_index(bodies, own), end = j + own->count; j < end; j++)
            if (bounds_meet(boxes[i], boxes[j]) && owns_pair(bounds->tags[i], bounds->tags[j]))
                partners[count++] = j;
    }
    start[bodies->count] = count;
    zoe__arena_reset(work->passing);
    *pairs = (pair_list){start, partners};
    work->engine->stats.bodies = bodies->count;
    work->engine->stats.pairs = count;
    return ZOE_OK;
}
