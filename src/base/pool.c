#include "base/pool_parts.h"

#include "base/hash.h"
#include "base/system_memory.h"

#include <string.h>

static size_t lead_of(uint32_t list) {
    return list < SIZE_LISTS ? sizeof(header) : CACHE_LINE;
}

static void leave(pool *owner) {
    if (atomic_fetch_sub_explicit(&owner->users, 1, memory_order_acq_rel) == 1)
        owner->free(owner->context, owner, sizeof *owner);
}

static plank *plank_of(header *block) {
    return (plank *)((char *)block - block->offset);
}

static void free_block(header *block) {
    if (block->offset > 0) {
        plank *whole = plank_of(block);
        if (atomic_fetch_sub_explicit(&whole->blocks, 1, memory_order_acq_rel) > 1)
            return;
        block = header_of(whole);
    }
    pool *owner = block->owner;
    size_t lead = lead_of(block->list);
    size_t size = lead + block->capacity;
    ASAN_UNPOISON_MEMORY_REGION(block + 1, block->capacity);
    owner->free(owner->context, (char *)(block + 1) - lead, size);
    atomic_fetch_sub_explicit(&owner->bytes, size, memory_order_relaxed);
    leave(owner);
}

static void free_chain(header *block) {
    while (block) {
        header *next = block->next_spare;
        free_block(block);
        block = next;
    }
}

static bool charge(pool *owner, size_t size) {
    uint64_t held = atomic_fetch_add_explicit(&owner->bytes, size, memory_order_relaxed) + size;
    if (owner->limit == 0 || held <= owner->limit)
        return true;
    atomic_fetch_sub_explicit(&owner->bytes, size, memory_order_relaxed);
    return false;
}

static void *new_block(pool *owner, uint32_t list, size_t capacity) {
    size_t lead = lead_of(list);
    size_t size = lead + capacity;
    if (!charge(owner, size)) {
        zoe__pool_trim(owner);
        if (!charge(owner, size))
            return NULL;
    }
    char *memory =
        owner->allocate(owner->context, size, list < SIZE_LISTS ? SMALL_STEP : CACHE_LINE);
    if (!memory) {
        atomic_fetch_sub_explicit(&owner->bytes, size, memory_order_relaxed);
        return NULL;
    }
    atomic_fetch_add_explicit(&owner->users, 1, memory_order_relaxed);
    header *block = header_of(memory + lead);
    block->owner = owner;
    block->capacity = capacity;
    block->list = (uint16_t)list;
    block->offset = 0;
    atomic_init(&block->references, 1);
    return block + 1;
}

static bool too_large(size_t size) {
    return size > SIZE_MAX / 2 - CACHE_LINE;
}

pool *zoe__pool_create(zoe_allocate_fn allocate, zoe_free_fn free, void *context, uint64_t limit) {
    if (!allocate) {
        allocate = zoe__system_allocate;
        free = zoe__system_free;
    }
    pool *owner = allocate(context, sizeof *owner, SMALL_STEP);
    if (!owner)
        return NULL;
    *owner = (pool){.allocate = allocate,
                    .free = free,
                    .context = context,
                    .limit = limit,
                    .bytes = sizeof *owner,
                    .users = 1,
                    .lock = ATOMIC_FLAG_INIT};
    return owner;
}

/* Moves the carved blocks of a chain to another, and counts each plank's. */
static void sift_carved(header **link, header **carved) {
    while (*link) {
        header *block = *link;
        if (block->offset == 0) {
            link = &block->next_spare;
            continue;
        }
        *link = block->next_spare;
        block->next_spare = *carved;
        *carved = block;
        plank_of(block)->spares++;
    }
}

/* A plank can only be freed whole, so the spares of one that is partly in use stay in the pool.
 * Needs the lock. */
static void keep_pinned(pool *owner, header **spares) {
    header *carved = NULL;
    for (uint32_t list = 0; list < SMALL_LISTS; list++)
        sift_carved(&spares[list], &carved);
    while (carved) {
        header *block = carved;
        carved = block->next_spare;
        plank *whole = plank_of(block);
        if (whole->spares == atomic_load_explicit(&whole->blocks, memory_order_relaxed)) {
            block->next_spare = spares[block->list];
            spares[block->list] = block;
        } else {
            whole->spares = 0;
            push_spare(owner, block);
        }
    }
}

void zoe__pool_trim(pool *owner) {
    header *spares[LISTS];
    lock(owner);
    memcpy(spares, owner->spares, sizeof spares);
    memset(owner->spares, 0, sizeof spares);
    owner->small_spare_bytes = 0;
    if (!owner->closed)
        keep_pinned(owner, spares);
    unlock(owner);
    for (uint32_t list = 0; list < LISTS; list++)
        free_chain(spares[list]);
}

void zoe__pool_close(pool *owner) {
    lock(owner);
    owner->closed = true;
    unlock(owner);
    zoe__pool_trim(owner);
    leave(owner);
}

uint64_t zoe__pool_bytes(const pool *owner) {
    return atomic_load_explicit(&((pool *)owner)->bytes, memory_order_relaxed);
}

uint64_t zoe__pool_serial(pool *owner) {
    return mix_bits((uintptr_t)owner) +
           atomic_fetch_add_explicit(&owner->serials, 1, memory_order_relaxed);
}

void *zoe__block_take(pool *owner, size_t size) {
    if (too_large(size))
        return NULL;
    uint32_t list = SMALL_LISTS;
    size_t capacity = 2 * (size_t)SMALL_LIMIT;
    if (size <= SMALL_LIMIT) {
        list = (uint32_t)(size + SMALL_STEP - 1) / SMALL_STEP;
        capacity = (size_t)list * SMALL_STEP;
    }
    for (; capacity < size; capacity *= 2)
        list++;
    lock(owner);
    header *block = pop_spare(owner, list);
    unlock(owner);
    return block ? reuse(block) : new_block(owner, list, capacity);
}

void *zoe__buffer_take(pool *owner, buffer_role role, size_t size) {
    if (too_large(size))
        return NULL;
    uint32_t list = SIZE_LISTS + (uint32_t)role;
    lock(owner);
    header **link = &owner->spares[list];
    header **best = link;
    for (uint32_t tried = 0; *link && tried < SPARES_TRIED; tried++, link = &(*link)->next_spare) {
        if ((*link)->capacity >= size &&
            ((*best)->capacity < size || (*link)->capacity < (*best)->capacity))
            best = link;
        /* A new one would be no snugger, and each spare that is looked at is a cache miss. */
        if ((*best)->capacity >= size && (*best)->capacity <= size + size / 2)
            break;
    }
    header *block = *best;
    if (block)
        *best = block->next_spare;
    unlock(owner);
    if (block && block->capacity >= size)
        return reuse(block);
    /* A spare that has been outgrown makes way, or a growing pile would leave a trail of them. */
    if (block)
        free_block(block);
    return new_block(owner, list, size + size / 2);
}

void *zoe__block_allocate(pool *owner, size_t size) {
    return too_large(size) ? NULL : new_block(owner, NO_LIST, size);
}

size_t zoe__block_capacity(const void *block) {
    return header_of(block)->capacity;
}

pool *zoe__block_pool(const void *block) {
    return header_of(block)->owner;
}

void *zoe__block_retain(const void *block) {
    if (block)
        atomic_fetch_add_explicit(&header_of(block)->references, 1, memory_order_relaxed);
    return (void *)block;
}

void zoe__block_retain_many(const void *block, uint32_t count) {
    atomic_fetch_add_explicit(&header_of(block)->references, count, memory_order_relaxed);
}

bool zoe__block_drop(const void *block) {
    return block &&
           atomic_fetch_sub_explicit(&header_of(block)->references, 1, memory_order_acq_rel) == 1;
}

void zoe__block_recycle(const void *block) {
    header *head = header_of(block);
    pool *owner = head->owner;
    bool kept = false;
    if (head->list != NO_LIST) {
        ASAN_POISON_MEMORY_REGION(block, head->capacity);
        lock(owner);
        kept = !owner->closed;
        if (kept)
            push_spare(owner, head);
        unlock(owner);
    }
    if (!kept)
        free_block(head);
}

void zoe__block_release(const void *block) {
    if (zoe__block_drop(block))
        zoe__block_recycle(block);
}

bool zoe__block_is_sole(const void *block) {
    return atomic_load_explicit(&header_of(block)->references, memory_order_acquire) == 1;
}

bool zoe__block_reserve(pool *owner, void **block, size_t used, size_t size) {
    if (*block && zoe__block_capacity(*block) >= size)
        return true;
    void *larger = too_large(size) ? NULL : zoe__block_allocate(owner, size + size / 2 + 256);
    if (!larger)
        return false;
    if (*block && used > 0)
        memcpy(larger, *block, used);
    zoe__block_release(*block);
    *block = larger;
    return true;
}
