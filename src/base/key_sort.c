/* A merge sort. Chunks are sorted alone, and then each round of merges is cut into equal pieces of
 * its output (Odeh and others, "Merge path", 2012). */
#include "base/key_sort.h"

#include "base/vec.h"

#include <string.h>

enum {
    CHUNK = 2048,
    SHORT_RUN = 8
};

typedef struct sorting {
    key_fn key_of;
    const void *job;
    sort_key *keys, *spare;
    uint32_t count;
    uint64_t width; /* Of the runs that are in order. */
} sorting;

static bool precedes(const sort_key *a, const sort_key *b) {
    if (a->major != b->major)
        return a->major < b->major;
    return a->minor != b->minor ? a->minor < b->minor : a->rank < b->rank;
}

/* Makes the first `count` keys of the merge of two runs. */
static void merge(const sort_key *left, const sort_key *left_end, const sort_key *right,
                  const sort_key *right_end, uint32_t count, sort_key *out) {
    for (; count > 0 && left < left_end && right < right_end; count--)
        *out++ = precedes(right, left) ? *right++ : *left++;
    memmove(out, left < left_end ? left : right, count * sizeof *out);
}

static void sort_run(sort_key *keys, sort_key *spare, uint32_t count) {
    if (count <= SHORT_RUN) {
        for (uint32_t i = 1; i < count; i++) {
            const sort_key moved = keys[i];
            uint32_t at = i;
            for (; at > 0 && precedes(&moved, &keys[at - 1]); at--)
                keys[at] = keys[at - 1];
            keys[at] = moved;
        }
        return;
    }
    uint32_t half = count / 2;
    sort_run(keys, spare, half);
    sort_run(keys + half, spare, count - half);
    if (precedes(&keys[half], &keys[half - 1])) {
        memcpy(spare, keys, half * sizeof *keys);
        merge(spare, spare + half, keys + half, keys + count, count, keys);
    }
}

static void sort_chunks(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const sorting s = *(const sorting *)job;
    for (uint32_t chunk = first; chunk < end; chunk++) {
        uint32_t start = chunk * CHUNK;
        uint32_t count = min_u(s.count - start, CHUNK);
        for (uint32_t i = start; i < start + count; i++) {
            s.keys[i] = s.key_of(s.job, i);
            s.keys[i].index = i;
        }
        sort_run(s.keys + start, s.spare + start, count);
    }
}

static void merge_chunks(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const sorting s = *(const sorting *)job;
    for (uint32_t chunk = first; chunk < end; chunk++) {
        uint32_t start = chunk * CHUNK;
        uint32_t before = (uint32_t)(start % (2 * s.width)); /* In the output of its merge. */
        uint32_t left_on = s.count - (start - before);
        uint32_t lefts = min_u(left_on, (uint32_t)s.width);
        uint32_t rights = min_u(left_on - lefts, (uint32_t)s.width);
        const sort_key *left = s.keys + (start - before);
        const sort_key *right = left + lefts;
        uint32_t low = before - min_u(before, rights);
        for (uint32_t high = min_u(before, lefts); low < high;) {
            uint32_t middle = low + (high - low) / 2;
            if (precedes(&right[before - middle - 1], &left[middle]))
                high = middle;
            else
                low = middle + 1;
        }
        merge(left + low, right, right + (before - low), right + rights,
              min_u(s.count - start, CHUNK), s.spare + start);
    }
}

static bool runs_are_in_order(const sorting *s) {
    for (uint64_t at = s->width; at < s->count; at += 2 * s->width)
        if (precedes(&s->keys[at], &s->keys[at - 1]))
            return false;
    return true;
}

sort_key *zoe__sort_keys(zoe_engine *engine, uint32_t count, key_fn key_of, const void *job) {
    sort_key *keys = zoe__arena_take(&engine->passing, count, 2 * sizeof *keys);
    engine->scratch.failed |= !keys;
    if (engine->scratch.failed)
        return NULL;
    sorting s = {key_of, job, keys, keys + count, count, CHUNK};
    uint32_t chunks = count / CHUNK + (count % CHUNK > 0);
    zoe__pmap(&engine->team, chunks, 1, sort_chunks, &s);
    for (; s.width < count; s.width *= 2) {
        if (runs_are_in_order(&s))
            continue;
        zoe__pmap(&engine->team, chunks, 2, merge_chunks, &s);
        sort_key *merged = s.spare;
        s.spare = s.keys;
        s.keys = merged;
    }
    return s.keys;
}
