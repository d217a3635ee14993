#include "base/arena.h"

enum {
    LEAST_CHUNK = 64 * 1024
};

typedef struct arena_chunk {
    _Alignas(CACHE_LINE) struct arena_chunk *older;
    size_t size;
} arena_chunk;

static bool add_chunk(arena *scratch, size_t size) {
    arena_chunk *chunk = zoe__block_allocate(scratch->pool, sizeof *chunk + size);
    if (!chunk)
        return false;
    *chunk = (arena_chunk){scratch->chunks, size};
    scratch->chunks = chunk;
    scratch->used = 0;
    return true;
}

void *zoe__arena_take(arena *scratch, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        scratch->failed = true;
    if (scratch->failed)
        return NULL;
    bytes = (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    bool fits = scratch->chunks && bytes <= scratch->chunks->size - scratch->used;
    if (!fits && !add_chunk(scratch, bytes > LEAST_CHUNK ? bytes : LEAST_CHUNK)) {
        scratch->failed = true;
        return NULL;
    }
    void *memory = (char *)(scratch->chunks + 1) + scratch->used;
    scratch->used += bytes;
    scratch->total += bytes;
    if (scratch->total > scratch->peak)
        scratch->peak = scratch->total;
    return memory;
}

void zoe__arena_rewind(arena *scratch, const arena *mark) {
    if (scratch->chunks == mark->chunks) {
        scratch->used = mark->used;
        scratch->total = mark->total;
    }
}

void zoe__arena_free(arena *scratch) {
    while (scratch->chunks) {
        arena_chunk *older = scratch->chunks->older;
        zoe__block_release(scratch->chunks);
        scratch->chunks = older;
    }
    *scratch = (arena){.pool = scratch->pool};
}

bool zoe__arena_has_grown(const arena *scratch) {
    return scratch->chunks && scratch->chunks->older;
}

void zoe__arena_reset(arena *scratch) {
    size_t peak = scratch->peak;
    if (scratch->failed) {
        zoe__arena_free(scratch);
    } else if (zoe__arena_has_grown(scratch)) {
        zoe__arena_free(scratch);
        (void)add_chunk(scratch, peak + peak / 2); /* If this fails, the next tick tries again. */
    }
    scratch->used = 0;
    scratch->total = 0;
}
