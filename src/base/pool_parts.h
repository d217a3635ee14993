/* The inside of a pool, for pool.c and carver.c. */
#ifndef ZOE_BASE_POOL_PARTS_H
#define ZOE_BASE_POOL_PARTS_H

#include "base/pool.h"
#include "system/clock.h"

#include <stdatomic.h>

/* Under AddressSanitizer a spare block is poisoned, so recycling hides no use after release. */
#ifdef HAVE_ASAN
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

enum {
    SIZE_LISTS = SMALL_LISTS + 54, /* Larger sizes have a list for each power of two. */
    LISTS = SIZE_LISTS + BUFFER_ROLES,
    NO_LIST = LISTS,
    SPARES_TRIED = 8
};

/* It lies just before the memory that the caller sees. */
typedef struct header {
    _Alignas(16) pool *owner;
    struct header *next_spare;
    size_t capacity;
    atomic_uint references;
    uint16_t list;
    uint16_t offset; /* From the start of its plank, in bytes; 0 if it was allocated alone. */
} header;

/* The start of a block that is carved into small ones. */
typedef struct plank {
    _Alignas(16) struct plank *next; /* While it is in stock. */
    atomic_uint blocks; /* That have not been freed; UINT_MAX while it is being carved. */
    uint32_t spares;    /* Counted by a trim, under the lock. */
} plank;

struct pool {
    zoe_allocate_fn allocate;
    zoe_free_fn free;
    void *context;
    uint64_t limit;
    _Atomic uint64_t bytes, serials;
    atomic_size_t users; /* The engine, and every block. */
    atomic_flag lock;
    bool closed;
    header *spares[LISTS];
    size_t small_spare_bytes; /* With their headers. */
};

static inline void lock(pool *owner) {
    while (atomic_flag_test_and_set_explicit(&owner->lock, memory_order_acquire))
        zoe__yield_core();
}

static inline void unlock(pool *owner) {
    atomic_flag_clear_explicit(&owner->lock, memory_order_release);
}

static inline header *header_of(const void *block) {
    return (header *)block - 1;
}

static inline size_t small_bytes(const header *block) {
    return block->list < SMALL_LISTS ? sizeof *block + block->capacity : 0;
}

/* These two need the lock. */

static inline void push_spare(pool *owner, header *block) {
    block->next_spare = owner->spares[block->list];
    owner->spares[block->list] = block;
    owner->small_spare_bytes += small_bytes(block);
}

static inline header *pop_spare(pool *owner, uint32_t list) {
    header *block = owner->spares[list];
    if (block) {
        owner->spares[list] = block->next_spare;
        owner->small_spare_bytes -= small_bytes(block);
    }
    return block;
}

static inline void *reuse(header *block) {
    ASAN_UNPOISON_MEMORY_REGION(block + 1, block->capacity);
    atomic_store_explicit(&block->references, 1, memory_order_relaxed);
    return block + 1;
}

#endif
