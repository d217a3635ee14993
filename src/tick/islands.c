#include "tick/islands.h"

#include "tick/joint_links.h"

/* Weights count bodies and constraints. A tile's rows fit in a core's own cache, and so do those
 * of an island that is not large. */
enum {
    TILE_WEIGHT = 640,
    LARGE_WEIGHT = 2048,
    RUN = 512
};

typedef struct run_weight {
    uint64_t open, closed;
} run_weight;

typedef struct tiler {
    const tick *tick;
    atomic_uint *weights; /* Of each root's island. */
    run_weight *runs;     /* Of each run of bodies; then, of all the runs before it. */
    uint32_t *keys;
    uint32_t open_count;
} tiler;

static uint32_t own_weight(const tick *t, uint32_t i) {
    return 1 + t->holdings[i].contact_count + t->holdings[i].touch_count + owned_joints(t, i).count;
}

static void weigh_islands(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tiler *s = job;
    const tick *t = s->tick;
    uint32_t island = 0;
    uint32_t weight = 0;
    for (uint32_t i = first; i < end; i++) {
        uint32_t root = find_root(t->roots, i);
        if (island_of(t, i) != root)
            atomic_store_explicit(&t->roots[i], root, memory_order_relaxed);
        if (has_note(t, i, NOTE_LIVELY))
            add_note(t, root, NOTE_LIVELY);
        if (root == i && own_weight(t, i) == 1)
            continue;
        if (root != island && weight > 0) {
            atomic_fetch_add_explicit(&s->weights[island], weight, memory_order_relaxed);
            weight = 0;
        }
        island = root;
        weight += own_weight(t, i);
    }
    if (weight > 0)
        atomic_fetch_add_explicit(&s->weights[island], weight, memory_order_relaxed);
}

/* A body of a large island weighs on the open tiles by itself; a small island weighs on the closed
 * ones all at once, at its root. */
static run_weight deal_run(const tiler *s, uint32_t run, run_weight sum, uint32_t *keys) {
    const tick *t = s->tick;
    for (uint32_t i = run * RUN; i < min_u((run + 1) * RUN, t->count); i++) {
        uint32_t root = island_of(t, i);
        uint32_t weight = atomic_load_explicit(&s->weights[root], memory_order_relaxed);
        uint32_t key = NO_INDEX;
        if (weight > LARGE_WEIGHT) {
            key = (uint32_t)(sum.open / TILE_WEIGHT);
            sum.open += own_weight(t, i);
        } else if (root == i && weight > 0) {
            key = s->open_count + (uint32_t)(sum.closed / TILE_WEIGHT);
            sum.closed += weight;
        }
        if (keys)
            keys[i] = key;
    }
    return sum;
}

static void weigh_runs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tiler *s = job;
    for (uint32_t run = first; run < end; run++)
        s->runs[run] = deal_run(s, run, (run_weight){0}, NULL);
}

static void deal_runs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tiler *s = job;
    for (uint32_t run = first; run < end; run++)
        deal_run(s, run, s->runs[run], s->keys);
}

static void follow_roots(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tiler *s = job;
    for (uint32_t i = first; i < end; i++) {
        uint32_t root = island_of(s->tick, i);
        if (root != i && s->keys[i] == NO_INDEX)
            s->keys[i] = s->keys[root];
    }
}

bool zoe__tile_islands(tick *t, tiling *tiles) {
    zoe_engine *engine = t->engine;
    uint32_t run_count = (t->count + RUN - 1) / RUN;
    tiler s = {.tick = t, .weights = t->weights};
    s.runs = ARENA_TAKE(&engine->scratch, run_weight, run_count);
    s.keys = t->ranks = ARENA_TAKE(&engine->scratch, uint32_t, t->count);
    if (engine->scratch.failed)
        return false;
    zoe__pmap(&engine->team, t->count, 2 * RUN, weigh_islands, &s);
    zoe__pmap(&engine->team, run_count, 4, weigh_runs, &s);
    run_weight sum = {0};
    for (uint32_t run = 0; run < run_count; run++) {
        run_weight own = s.runs[run];
        s.runs[run] = sum;
        sum = (run_weight){sum.open + own.open, sum.closed + own.closed};
    }
    tiles->open_count = s.open_count = (uint32_t)((sum.open + TILE_WEIGHT - 1) / TILE_WEIGHT);
    tiles->count = s.open_count + (uint32_t)((sum.closed + TILE_WEIGHT - 1) / TILE_WEIGHT);
    zoe__pmap(&engine->team, run_count, 4, deal_runs, &s);
    if (sum.closed > 0)
        zoe__pmap(&engine->team, t->count, 4 * RUN, follow_roots, &s);
    return zoe__group_by(engine, &engine->scratch, s.keys, t->count, tiles->count, &tiles->members);
}
