#include "tick/graph/tiling.h"

/* A tile's rows fit in a core's own cache. */
enum {
    TILE_WEIGHT = 640 * RIGID_WEIGHT,
    LEAST_WEIGHT = TILE_WEIGHT / 4,
    RUN = 512
};

/* A tile holds one class of body. After the open class come the levels of effort, the highest first
 * so that the longest tiles start first. */
enum {
    OPEN,
    CLASSES = EFFORT_LEVELS + 1
};

typedef struct class_weights {
    uint64_t of[CLASSES];
} class_weights;

typedef struct tiler {
    island_set islands;
    class_weights *runs; /* Of each run of bodies; then, of all the runs before it. */
    uint32_t *keys;
    uint32_t first_tiles[CLASSES + 1];
    class_weights each; /* Of a tile. */
} tiler;

typedef struct weighed {
    uint32_t tile_class, weight;
} weighed;

/* A body of a large island weighs on the open tiles by itself; a small island weighs on the closed
 * ones all at once, at its root. */
ALWAYS_INLINE weighed weigh_body(const tiler *s, uint32_t i) {
    uint32_t root = island_of(&s->islands, i);
    uint32_t weight = atomic_load_explicit(&s->islands.weights[root], memory_order_relaxed);
    if (weight > LARGE_WEIGHT)
        return (weighed){OPEN, s->islands.own_weights[i]};
    return root == i && weight > 0 ? (weighed){EFFORT_LEVELS - effort_level(&s->islands, i), weight}
                                   : (weighed){OPEN, 0};
}

static void weigh_runs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tiler *s = job;
    for (uint32_t run = first; run < end; run++) {
        class_weights sum = {0};
        uint64_t open = 0;
        for (uint32_t i = run * RUN; i < min_u((run + 1) * RUN, s->islands.body_count); i++) {
            weighed own = weigh_body(s, i);
            if (own.tile_class == OPEN)
                open += own.weight;
            else
                sum.of[own.tile_class] += own.weight;
        }
        sum.of[OPEN] = open;
        s->runs[run] = sum;
    }
}

/* The tile that is being filled, and how full it is. */
typedef struct filling {
    uint32_t tile, weight, full;
} filling;

ALWAYS_INLINE uint32_t fill(filling *f, uint32_t weight) {
    uint32_t tile = f->tile;
    for (f->weight += weight; f->weight >= f->full; f->weight -= f->full)
        f->tile++;
    return tile;
}

static void deal_runs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tiler s = *(tiler *)job;
    filling fillings[CLASSES];
    for (uint32_t c = 0; c < CLASSES; c++) {
        uint64_t before = s.runs[first].of[c];
        fillings[c] = (filling){s.first_tiles[c] + (uint32_t)(before / s.each.of[c]),
                                (uint32_t)(before % s.each.of[c]), (uint32_t)s.each.of[c]};
    }
    for (uint32_t i = first * RUN, stop = min_u(end * RUN, s.islands.body_count); i < stop; i++) {
        weighed own = weigh_body(&s, i);
        s.keys[i] = own.weight ? fill(&fillings[own.tile_class], own.weight) : NO_INDEX;
    }
}

/* Tiles are made a little lighter, so that every worker gets as many. With more effort, a smaller
 * one is worth a worker. */
static uint64_t tile_weight(uint64_t sum, uint64_t workers, uint32_t level) {
    uint64_t count = (sum / (TILE_WEIGHT * workers) + 1) * workers;
    uint64_t least = LEAST_WEIGHT >> min_u(level, 2);
    return sum / count < least ? least : sum / count + 1;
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
    tiler s = {.islands = *islands, .runs = TAKE(work, class_weights, run_count)};
    s.keys = keys;
    if (work->scratch->failed)
        return false;
    zoe__pmap(work->team, run_count, 4, weigh_runs, &s);
    for (uint32_t c = 0; c < CLASSES; c++) {
        uint64_t sum = 0;
        for (uint32_t run = 0; run < run_count; run++) {
            uint64_t own = s.runs[run].of[c];
            s.runs[run].of[c] = sum;
            sum += own;
        }
        uint64_t each = s.each.of[c] =
            tile_weight(sum, workers_at_hand(work->team), c == OPEN ? 0 : EFFORT_LEVELS - c);
        s.first_tiles[c + 1] = s.first_tiles[c] + (uint32_t)((sum + each - 1) / each);
    }
    tiles->open_count = s.first_tiles[OPEN + 1];
    tiles->count = s.first_tiles[CLASSES];
    zoe__pmap(work->team, run_count, 4, deal_runs, &s);
    if (tiles->count > tiles->open_count)
        zoe__pmap(work->team, count, 4 * RUN, follow_roots, &s);
    return zoe__group_by(work->engine, work->scratch, s.keys, count, tiles->count, &tiles->members);
}
