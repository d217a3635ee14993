/* Scratch memory for one tick: taken in order, and given back all at once. */
#ifndef ZOE_BASE_ARENA_H
#define ZOE_BASE_ARENA_H

#include "base/pool.h"

typedef struct arena {
    pool *pool;
    struct arena_chunk *chunks; /* The newest first. */
    size_t used;                /* Of the newest chunk. */
    size_t total;               /* Taken since the last reset. */
    size_t peak;
    bool failed; /* Stays set, so that a phase can take all its arrays and then check once. */
} arena;

/* Uninitialised memory aligned to a cache line, or NULL. One thread at a time. */
void *zoe__arena_take(arena *scratch, size_t count, size_t size);
#define ARENA_TAKE(scratch, type, count) ((type *)zoe__arena_take(scratch, count, sizeof(type)))

/* Gives back all that was taken since `mark`, a copy of the arena, if no chunk was added since. */
void zoe__arena_rewind(arena *scratch, const arena *mark);

/* Whether it has needed a further chunk since the last reset. */
bool zoe__arena_has_grown(const arena *scratch);

/* Gives everything back, and keeps one chunk that would have held it all. */
void zoe__arena_reset(arena *scratch);

void zoe__arena_free(arena *scratch);

#endif
