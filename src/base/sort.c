#include "base/sort.h"

#include "base/vec.h"

#include <string.h>

static void merge_runs(const char *left, const char *middle, const char *end, size_t size,
                       precedes_fn precedes, char *out) {
    const char *right = middle;
    for (; left < middle && right < end; out += size) {
        const char **from = precedes(right, left) ? &right : &left;
        memcpy(out, *from, size);
        *from += size;
    }
    memcpy(out, left, (size_t)(middle - left));
    memcpy(out + (middle - left), right, (size_t)(end - right));
}

void zoe__sort(void *items, void *spare, size_t count, size_t size, precedes_fn precedes) {
    if (count < 2)
        return;
    char *first = items;
    char *middle = first + count / 2 * size;
    zoe__sort(first, spare, count / 2, size, precedes);
    zoe__sort(middle, spare, count - count / 2, size, precedes);
    if (precedes(middle, middle - size)) {
        merge_runs(first, middle, first + count * size, size, precedes, spare);
        memcpy(items, spare, count * size);
    }
}

/* Shell's sort, which for a short array is plain insertion. */
void zoe__sort_indices(uint32_t *items, uint32_t count) {
    uint32_t gap = 1;
    while (gap < count / 9)
        gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3) {
        for (uint32_t i = gap; i < count; i++) {
            uint32_t item = items[i];
            uint32_t at = i;
            for (; at >= gap && items[at - gap] > item; at -= gap)
                items[at] = items[at - gap];
            items[at] = item;
        }
    }
}

/* The parallel sort has two levels. Chunks of the items are dealt into bins of neighbouring keys,
 * and then each bin is sorted alone, in cache. */
enum {
    BINS = 128,
    LEAST_CHUNK = 4096,
    MOST_CHUNKS = 256
};

typedef struct grouping {
    const uint32_t *keys;
    uint32_t count, key_count;
    uint32_t chunk_size, shift;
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

/* Sorts items[first..end), or those very numbers if `items` is NULL, whose keys are low..high. */
ALWAYS_INLINE uint32_t count_and_place(const uint32_t *keys, const uint32_t *items, uint32_t first,
                                       uint32_t end, uint32_t low, uint32_t high, groups out) {
    memset(out.start + low, 0, (high - low) * sizeof *out.start);
    for (uint32_t i = first; i < end; i++) {
        uint32_t key = keys[items ? items[i] : i];
        if (key != NO_INDEX)
            out.start[key]++;
    }
    uint32_t sum = first;
    for (uint32_t key = low; key < high; key++) {
        sum += out.start[key];
        out.start[key] = sum;
    }
    for (uint32_t i = end; i-- > first;) {
        uint32_t item = items ? items[i] : i;
        if (keys[item] != NO_INDEX)
            out.order[--out.start[keys[item]]] = item;
    }
    return sum;
}

static void sort_bins(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const grouping *g = job;
    for (uint32_t bin = first; bin < end; bin++)
        count_and_place(g->keys, g->dealt, g->bin_start[bin], g->bin_start[bin + 1],
                        bin << g->shift, min_u((bin + 1) << g->shift, g->key_count), g->result);
}

static bool group_in_parallel(zoe_engine *engine, grouping *g) {
    g->chunk_size = max_u(LEAST_CHUNK, g->count / min_u(4 * engine->team.count, MOST_CHUNKS) + 1);
    uint32_t chunks = (g->count + g->chunk_size - 1) / g->chunk_size;
    while ((g->key_count - 1) >> g->shift >= BINS)
        g->shift++;
    uint32_t bins = ((g->key_count - 1) >> g->shift) + 1;
    const arena mark = engine->passing;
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
    zoe__arena_rewind(&engine->passing, &mark);
    return true;
}

bool zoe__group_by(zoe_engine *engine, arena *into, const uint32_t *keys, uint32_t count,
                   uint32_t key_count, groups *result) {
    result->start = ARENA_TAKE(into, uint32_t, (size_t)key_count + 1);
    result->order = ARENA_TAKE(into, uint32_t, count);
    if (into->failed)
        return false;
    if (workers_at_hand(&engine->team) > 1 && count >= 2 * LEAST_CHUNK && key_count > 0)
        return group_in_parallel(
            engine,
            &(grouping){.keys = keys, .count = count, .key_count = key_count, .result = *result});
    result->start[key_count] = count_and_place(keys, NULL, 0, count, 0, key_count, *result);
    return true;
}
