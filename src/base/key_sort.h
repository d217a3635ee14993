/* A parallel sort of wide keys, which stand in for larger records. */
#ifndef ZOE_BASE_KEY_SORT_H
#define ZOE_BASE_KEY_SORT_H

#include "base/engine.h"

/* Ordered by the first three members. */
typedef struct sort_key {
    uint64_t major, minor;
    uint32_t rank;
    uint32_t index; /* Of the record that it stands for. */
} sort_key;

/* Called once for each index, on any worker. The sort fills in `index`. */
typedef sort_key (*key_fn)(const void *job, uint32_t index);

/* The keys of `count` records, in order, in the engine's passing arena, which the caller may
 * rewind. NULL if memory ran out, now or before, and the scratch is then marked as failed. The sort
 * is stable, and quickest if the records are nearly in order. */
sort_key *zoe__sort_keys(zoe_engine *engine, uint32_t count, key_fn key_of, const void *job);

#endif
