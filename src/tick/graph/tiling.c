#include "tick/graph/tiling.h"

/* A tile's rows fit in a core's own cache, and so do those of an
 * island that is not large. */
enum {
    TILE_WEIGHT = 640 * RIGID_WEIGHT,
    LEAST_WEIGHT = TILE_WEIGHT / 4,
    LARGE_WEIGHT = 2048 * RIGID_WEIGHT,
    RUN = 512
};

typedef struct run_weight {
    uint64_t open, closed;
} run_weight;

typedef struct tiler {
    island_set islands;
    run_weight *runs; /* Of each run of bodies; then, of all the runs before it. */
    uint32_t *keys;
    uint32_t open_count;
    run_weight each; /* Of a tile. */
} tiler;

static uint32_t island_weight(const tiler *s, uint32_t root) {
    return atomic_load_explicit(&s->islands.weights[root], memory_order_relaxed);
}

/* A body of a large island weighs on the open tiles by itself; a small island weighs on the closed
 * ones all at once, at its root. */
ALWAYS_INLINE run_weight body_weight(const tiler *s, uint32_t i) {
    uint32_t root = island_of(&s->islands, i);
    uint32_t weight = island_weight(s, root);
    return weight > LARGE_WEIGHT ? (run_weight){s->islands.own_weights[i], 0}
                                 : (run_weight){0, root == i ? weight : 0};
}

static run_weight weight_sum(run_weight a, run_weight b) {
    return (run_weight){a.open + b.open, a.closed + b.closed};
}

static void weigh_runs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tiler *s = job;
    for (uint32_t run = first; run < end; run++) {
        run_weight sum = {0};
        for (uint32_t i = run * RUN; i < min_u((run + 1) * RUN, s->islands.body_count); i++)
            sum = weight_sum(sum, body_weight(s, i));
        s->runs[run] = sum;
    }
}

/* The tile that is being filled, and how full it is. */
typedef struct filling {
    uint32_t tile, weight, full;
} filling;

static filling start_filling(uint32_t first_tile, uint64_t before, uint64_t each) {
    return (filling){first_tile + (uint32_t)(before / each), (uint32_t)(before % each),
                     (uint32_t)each};
}

ALWAYS_INLINE uint32_t fill(filling *f, uint64_t weight) {
    uint32_t tile = f->tile;
    for (f->weight += (uint32_t)weight; f->weight >= f->full; f->weight -= f->full)
        f->tile++;
    return tile;
}

static void deal_runs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tiler s = *(tiler *)job;
    filling open = start_filling(0, s.runs[first].open, s.each.open);
    filling closed = start_filling(s.open_count, s.runs[first].closed, s.each.closed);
    for (uint32_t i = first * RUN, stop = min_u(end * RUN, s.islands.body_count); i < stop; i++) {
        run_weight own = body_weight(&s, i);
        s.keys[i] = own.open     ? fill(&open, own.open)
                    : own.closed ? fill(&closed, own.closed)
                                 : NO_INDEX;
    }
}

/* Tiles are made a little lighter, so that every worker gets as many. */
static uint64_t tile_weight(uint64_t sum, uint64_t workers) {
    uint64_t count = (sum / (TILE_WEIGHT * workers) + 1) * workers;
    return sum / count < LEAST_WEIGHT ? LEAST_WEIGHT : sum / count + 1;
}

static void follow_roots(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tiler *s = job;
    for (uint32_t i = first; i < end; i++) {
        uint32_t root = island_of(&s->islands, i);
        if (root != i && s->keys[i] == NO_INDEX)
            s->keys[i] = s->keys[root];
    }
}

bool zoe__tile_islands(const workspace *work, const island_set *islands, uint32_t *keys,
                       tiling *tiles) {
    uint32_t count = islands->body_count;
    uint32_t run_count = (count + RUN - 1) / RUN;
    tiler s = {.islands = *islands, .runs = TAKE(work, run_weight, run_count)};
    s.keys = keys;
    if (work->scratch->failed)
        return false;
    zoe__pmap(work->team, run_count, 4, weigh_runs, &s);
    run_weight sum = {0};
    for (uint32_t run = 0; run < run_count; run++) {
        run_weight own = s.runs[run];
        s.runs[run] = sum;
        sum = weight_sum(sum, own);
    }
    uint32_t workers = workers_at_hand(work->team);
    s.each = (run_weight){tile_weight(sum.open, workers), tile_weight(sum.closed, workers)};
    tiles->open_count = s.open_count = (uint32_t)((sum.open + s.each.open - 1) / s.each.open);
    tiles->count = s.open_count + (uint32_t)((sum.closed + s.each.closed - 1) / s.each.closed);
    zoe__pmap(work->team, run_count, 4, deal_runs, &s);
    if (sum.closed > 0)
        zoe__pmap(work->team, count, 4 * RUN, follow_roots, &s);
    return zoe__group_by(work->engine, work->scratch, s.keys, count, tiles->count, &tiles->members);
}
