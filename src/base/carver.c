#include "base/carver.h"

#include "base/pool_parts.h"

#include <limits.h>
#include <string.h>

enum {
    PLANK_BYTES = 32 * 1024,
    SPARE_BATCH = 32
};
_Static_assert(PLANK_BYTES <= UINT16_MAX, "a header's offset spans a plank");

typedef struct carver {
    _Alignas(CACHE_LINE) plank *open;
    uint32_t used, blocks; /* Of that plank. */
    bool refused;
    bool dry[SMALL_LISTS]; /* The pool has no more spares of the size. */
    header *spares[SMALL_LISTS];
} carver;

struct carvers {
    pool *owner;
    plank *stock; /* Under the pool's lock. */
    uint32_t count;
    carver workers[];
};

carvers *zoe__carvers_open(zoe_engine *engine, size_t count, size_t bytes) {
    size_t size = sizeof(carvers) + engine->team.count * sizeof(carver);
    carvers *team = zoe__arena_take(&engine->scratch, 1, size);
    if (!team)
        return NULL;
    memset(team, 0, size);
    team->owner = engine->pool;
    team->count = engine->team.count;
    lock(team->owner);
    size_t ready = team->owner->small_spare_bytes;
    unlock(team->owner);
    for (; ready + PLANK_BYTES <= bytes + count * sizeof(header); ready += PLANK_BYTES) {
        plank *made = zoe__block_allocate(team->owner, PLANK_BYTES);
        if (!made)
            break; /* Spares may yet do. */
        made->next = team->stock;
        team->stock = made;
    }
    return team;
}

static void take_spares(pool *owner, carver *own, uint32_t list) {
    header **link = &own->spares[list];
    lock(owner);
    for (uint32_t i = 0; i < SPARE_BATCH; i++) {
        header *block = pop_spare(owner, list);
        if (!block)
            break;
        *link = block;
        link = &block->next_spare;
    }
    own->dry[list] = !owner->spares[list];
    unlock(owner);
    *link = NULL;
}

static void finish_plank(carver *own) {
    if (own->open)
        atomic_store_explicit(&own->open->blocks, own->blocks, memory_order_release);
    own->open = NULL;
}

static bool start_plank(carvers *team, carver *own) {
    finish_plank(own);
    lock(team->owner);
    plank *next = team->stock;
    if (next)
        team->stock = next->next;
    unlock(team->owner);
    own->open = next ? next : zoe__block_allocate(team->owner, PLANK_BYTES);
    if (!own->open)
        return false;
    atomic_init(&own->open->blocks, UINT_MAX);
    own->open->spares = 0;
    own->used = sizeof(plank);
    own->blocks = 0;
    return true;
}

static void *take_small(carvers *team, carver *own, uint32_t list) {
    if (!own->spares[list] && !own->dry[list])
        take_spares(team->owner, own, list);
    header *block = own->spares[list];
    if (block) {
        own->spares[list] = block->next_spare;
        return reuse(block);
    }
    uint32_t capacity = list * SMALL_STEP;
    uint32_t size = (uint32_t)sizeof *block + capacity;
    if ((!own->open || own->used + size > PLANK_BYTES) && !start_plank(team, own))
        return NULL;
    block = (header *)((char *)own->open + own->used);
    block->owner = team->owner;
    block->capacity = capacity;
    block->list = (uint16_t)list;
    block->offset = (uint16_t)own->used;
    atomic_init(&block->references, 1);
    own->used += size;
    own->blocks++;
    return block + 1;
}

void *zoe__carve(carvers *team, uint32_t worker, size_t size) {
    carver *own = &team->workers[worker];
    if (own->refused)
        return NULL;
    void *block = size > SMALL_LIMIT
                      ? zoe__block_take(team->owner, size)
                      : take_small(team, own, (uint32_t)(size + SMALL_STEP - 1) / SMALL_STEP);
    own->refused = !block;
    return block;
}

static void return_spares(pool *owner, header *block) {
    while (block) {
        header *next = block->next_spare;
        push_spare(owner, block);
        block = next;
    }
}

bool zoe__carvers_close(carvers *team) {
    bool refused = false;
    for (carver *own = team->workers; own < team->workers + team->count; own++) {
        finish_plank(own);
        refused |= own->refused;
        lock(team->owner);
        for (uint32_t list = 0; list < SMALL_LISTS; list++)
            return_spares(team->owner, own->spares[list]);
        unlock(team->owner);
    }
    while (team->stock) {
        plank *unused = team->stock;
        team->stock = unused->next;
        zoe__block_release(unused);
    }
    return !refused;
}
