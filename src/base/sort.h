/* Sorting without the C library, whose qsort may allocate. */
#ifndef ZOE_BASE_SORT_H
#define ZOE_BASE_SORT_H

#include "base/engine.h"

#define NO_INDEX UINT32_MAX

typedef bool (*precedes_fn)(const void *a, const void *b);

/* A stable merge sort. `spare` is as large as `items`. */
void zoe__sort(void *items, void *spare, size_t count, size_t size, precedes_fn precedes);

/* Sorts in place; quickest for a handful. */
void zoe__sort_indices(uint32_t *items, uint32_t count);

/* Items with key k are order[start[k]] to order[start[k + 1] - 1], in their first order. */
typedef struct groups {
    uint32_t *start;
    uint32_t *order;
} groups;

/* A stable, parallel counting sort into one of the engine's arenas. Keys are below `key_count`, or
 * NO_INDEX to leave an item out. False if memory ran out. */
bool zoe__group_by(zoe_engine *engine, arena *into, const uint32_t *keys, uint32_t count,
                   uint32_t key_count, groups *result);

#endif
