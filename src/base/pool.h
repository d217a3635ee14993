/* Reference-counted blocks of memory, and the pool that recycles them.
 *
 * A released block goes back to the pool that it came from, on any thread, so a steady loop calls
 * no allocator. Each block keeps its pool alive, which lets worlds outlive their engine. Only
 * taking a block and releasing the last reference to one take the pool's lock. */
#ifndef ZOE_BASE_POOL_H
#define ZOE_BASE_POOL_H

#include <zoetrope/engine.h>

enum {
    CACHE_LINE = 64,
    /* How far ahead a pass over a large array asks for it. The processor's own prefetching stops at
     * the end of each page. */
    STREAM_AHEAD = 2048,
    /* Blocks of up to SMALL_LIMIT bytes have a list of spares for each step in size. */
    SMALL_STEP = 16,
    SMALL_LIMIT = 1024,
    SMALL_LISTS = SMALL_LIMIT / SMALL_STEP + 1
};

/* Asks for memory that will soon be read. The range need not be valid. */
static inline void prefetch_bytes(const void *base, size_t offset, size_t size) {
#pragma GCC unroll 8
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch(
            (const void *)((uintptr_t)base + offset + at)); // NOLINT(performance-no-int-to-ptr)
}

typedef struct pool pool;

/* The large arrays that every tick makes anew. Each has its own spares, so that any spare that is
 * big enough can serve without one array taking another's buffer. */
typedef enum buffer_role {
    BUFFER_BODIES,
    BUFFER_CONTACTS,
    BUFFER_PARTICLE_CONTACTS,
    BUFFER_JOINTS,
    BUFFER_INNER, /* The same four again, for inner ticks. */
    BUFFER_RETAKEN = 2 * BUFFER_INNER,
    BUFFER_EVENTS,
    BUFFER_RANGES,
    BUFFER_TRAITS,
    BUFFER_INDEX,
    BUFFER_CONTACT_INDEX,
    BUFFER_ROLES
} buffer_role;

/* NULL if the allocator refuses. A `limit` of 0 is none; NULL hooks are the C library's. */
pool *zoe__pool_create(zoe_allocate_fn allocate, zoe_free_fn free, void *context, uint64_t limit);
/* The engine's end: blocks still in use go straight to the allocator when they are released. */
void zoe__pool_close(pool *owner);
void zoe__pool_trim(pool *owner);
uint64_t zoe__pool_bytes(const pool *owner);
/* A number that no other call, on this pool or another, is likely to give. */
uint64_t zoe__pool_serial(pool *owner);

/* Each returns uninitialised memory with one reference, or NULL. */

/* Recycled by size, and aligned to 16 bytes: for small things that come and go. */
void *zoe__block_take(pool *owner, size_t size);
/* Recycled by role, with room to grow, and aligned to a cache line. */
void *zoe__buffer_take(pool *owner, buffer_role role, size_t size);
/* Never recycled, and aligned to a cache line: for shapes, files and scratch. */
void *zoe__block_allocate(pool *owner, size_t size);

/* The usable bytes of a block: at least what was asked for. */
size_t zoe__block_capacity(const void *block);
pool *zoe__block_pool(const void *block);

/* These three ignore NULL. */
void *zoe__block_retain(const void *block);
/* For a block that holds no references of its own. */
void zoe__block_release(const void *block);
/* Drops a reference. If it was the last, returns true, and the caller must release what the block
 * holds and then call zoe__block_recycle. */
bool zoe__block_drop(const void *block);
void zoe__block_recycle(const void *block);

void zoe__block_retain_many(const void *block, uint32_t count);

/* Asks for the count of references and the start of a block, which may be NULL. */
static inline void prefetch_block(const void *block) {
    prefetch_bytes(block, -(size_t)sizeof(uint64_t), (size_t)2 * CACHE_LINE);
}

/* Whether the caller holds the only reference, and so may write to the block. */
bool zoe__block_is_sole(const void *block);

/* Makes `*block`, which may be NULL, hold at least `size` bytes, keeping the first `used`. */
bool zoe__block_reserve(pool *owner, void **block, size_t used, size_t size);

#endif
