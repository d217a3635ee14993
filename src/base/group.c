/* Grouping by key: a stable counting sort. */
#include "base/quad.h"
#include "base/sort.h"

#include <string.h>

/* Many workers sort in two levels. Chunks of the items are dealt into bins of neighbouring keys,
 * and then each bin is sorted alone, in cache. A few do better to read all the keys each, and keep
 * a range of their own. */
enum {
    BINS = 128,
    LEAST_CHUNK = 4096,
    MOST_CHUNKS = 256,
    FEW_WORKERS = 4
};

typedef struct grouping {
    const uint32_t *keys;
    uint32_t count, key_count;
    uint32_t chunk_size, shift, ranges;
    uint32_t (*cursors)[BINS];
    uint32_t bin_start[BINS + 1];
    uint32_t *dealt;
    groups result;
} grouping;

static void count_chunks(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const grouping g = *(grouping *)job;
    for (uint32_t chunk = first; chunk < end; chunk++) {
        uint32_t *counts = memset(g.cursors[chunk], 0, sizeof g.cursors[chunk]);
        uint32_t stop = min_u((chunk + 1) * g.chunk_size, g.count);
        for (uint32_t i = chunk * g.chunk_size; i < stop; i++)
            if (g.keys[i] != NO_INDEX)
                counts[g.keys[i] >> g.shift]++;
    }
}

static void deal_chunks(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const grouping g = *(grouping *)job;
    for (uint32_t chunk = first; chunk < end; chunk++) {
        uint32_t stop = min_u((chunk + 1) * g.chunk_size, g.count);
        for (uint32_t i = chunk * g.chunk_size; i < stop; i++)
            if (g.keys[i] != NO_INDEX)
                g.dealt[g.cursors[chunk][g.keys[i] >> g.shift]++] = i;
    }
}

/* Sorts `count` items, or the first numbers if `items` is NULL, whose keys are low..high, into the
 * places from `first` on. Returns the end. */
ALWAYS_INLINE uint32_t count_and_place(const uint32_t *keys, const uint32_t *items, uint32_t count,
                                       uint32_t first, uint32_t low, uint32_t high, groups out) {
    memset(out.start + low, 0, (high - low) * sizeof *out.start);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t key = keys[items ? items[i] : i];
        if (items || key != NO_INDEX)
            out.start[key]++;
    }
    uint32_t sum = first;
    for (uint32_t key = low; key < high; key++) {
        sum += out.start[key];
        out.start[key] = sum;
    }
    for (uint32_t i = count; i-- > 0;) {
        uint32_t item = items ? items[i] : i;
        if (items || keys[item] != NO_INDEX)
            out.order[--out.start[keys[item]]] = item;
    }
    return sum;
}

static void sort_bins(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const grouping *g = job;
    for (uint32_t bin = first; bin < end; bin++)
        count_and_place(g->keys, g->dealt + g->bin_start[bin],
                        g->bin_start[bin + 1] - g->bin_start[bin], g->bin_start[bin],
                        bin << g->shift, min_u((bin + 1) << g->shift, g->key_count), g->result);
}

static bool group_by_bins(zoe_engine *engine, grouping *g) {
    g->chunk_size = max_u(LEAST_CHUNK, g->count / min_u(4 * engine->team.count, MOST_CHUNKS) + 1);
    uint32_t chunks = (g->count + g->chunk_size - 1) / g->chunk_size;
    while ((g->key_count - 1) >> g->shift >= BINS)
        g->shift++;
    uint32_t bins = ((g->key_count - 1) >> g->shift) + 1;
    g->cursors = zoe__arena_take(&engine->passing, chunks, sizeof *g->cursors);
    g->dealt = ARENA_TAKE(&engine->passing, uint32_t, g->count);
    if (engine->passing.failed)
        return false;

    zoe__pmap(&engine->team, chunks, 1, count_chunks, g);
    uint32_t sum = 0;
    for (uint32_t bin = 0; bin < bins; bin++) {
        for (uint32_t chunk = 0; chunk < chunks; chunk++) {
            uint32_t count = g->cursors[chunk][bin];
            g->cursors[chunk][bin] = sum;
            sum += count;
        }
        g->bin_start[bin + 1] = sum;
    }
    zoe__pmap(&engine->team, chunks, 1, deal_chunks, g);
    zoe__pmap(&engine->team, bins, 2, sort_bins, g);
    g->result.start[g->key_count] = sum;
    return true;
}

typedef uint32_t four __attribute__((vector_size(16)));

/* Lists the items whose keys are low..high, and counts those with lower keys. */
static uint32_t pick_range(const grouping *g, uint32_t low, uint32_t high, uint32_t *picked,
                           uint32_t *lower) {
    static const four set_bits[16] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                      {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                      {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t bit_counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const uint32_t *keys = g->keys;
    const uint32_t count = g->count;
    size_t found = 0;
    quad_mask below = {0};
    four base = {0};
    uint32_t i = 0;
    for (; i + 4 <= count; i += 4, base += 4) {
        four some;
        memcpy(&some, keys + i, sizeof some);
        below -= some < low;
        uint32_t bits = quad_bits(some - low < high - low);
        const four items = base + set_bits[bits];
        memcpy(picked + found, &items, sizeof items);
        found += bit_counts[bits];
    }
    *lower = (uint32_t)(below[0] + below[1] + below[2] + below[3]);
    for (; i < count; i++) {
        *lower += keys[i] < low;
        if (keys[i] - low < high - low)
            picked[found++] = i;
    }
    return (uint32_t)found;
}

static void sort_ranges(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const grouping *g = job;
    for (uint64_t range = first; range < end; range++) {
        uint32_t low = (uint32_t)(g->key_count * range / g->ranges);
        uint32_t high = (uint32_t)(g->key_count * (range + 1) / g->ranges);
        uint32_t *picked = g->dealt + range * g->count;
        uint32_t lower = 0;
        uint32_t count = pick_range(g, low, high, picked, &lower);
        uint32_t sum = count_and_place(g->keys, picked, count, lower, low, high, g->result);
        if (range + 1 == g->ranges)
            g->result.start[g->key_count] = sum;
    }
}

static bool group_by_ranges(zoe_engine *engine, grouping *g) {
    g->ranges = workers_at_hand(&engine->team);
    g->dealt = zoe__arena_take(&engine->passing, g->count, g->ranges * sizeof *g->dealt);
    if (g->dealt)
        zoe__pmap(&engine->team, g->ranges, 1, sort_ranges, g);
    return g->dealt != NULL;
}

bool zoe__group_by(zoe_engine *engine, arena *into, const uint32_t *keys, uint32_t count,
                   uint32_t key_count, groups *result) {
    result->start = ARENA_TAKE(into, uint32_t, (size_t)key_count + 1);
    result->order = ARENA_TAKE(into, uint32_t, count);
    if (into->failed)
        return false;
    uint32_t workers = workers_at_hand(&engine->team);
    if (workers == 1 || count < LEAST_CHUNK / 2 || key_count == 0) {
        result->start[key_count] = count_and_place(keys, NULL, count, 0, 0, key_count, *result);
        return true;
    }
    const arena mark = engine->passing;
    grouping g = {.keys = keys, .count = count, .key_count = key_count, .result = *result};
    bool done = workers <= FEW_WORKERS ? group_by_ranges(engine, &g) : group_by_bins(engine, &g);
    zoe__arena_rewind(&engine->passing, &mark);
    return done;
}
