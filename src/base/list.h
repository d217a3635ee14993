/* An array that grows in an arena. */
#ifndef ZOE_BASE_LIST_H
#define ZOE_BASE_LIST_H

#include "base/arena.h"

#include <string.h>

typedef struct list {
    void *items;
    uint32_t count, capacity;
} list;

/* Room for `count` more items, or NULL with the arena marked as failed. Items may move. */
static inline void *list_extend(arena *scratch, list *to, uint32_t count, size_t size) {
    if (count > to->capacity - to->count || !to->items) {
        uint64_t capacity = 2 * ((uint64_t)to->count + count) + 16;
        scratch->failed |= capacity > UINT32_MAX;
        void *items = zoe__arena_take(scratch, (size_t)capacity, size);
        if (!items)
            return NULL;
        if (to->items)
            memcpy(items, to->items, to->count * size);
        to->items = items;
        to->capacity = (uint32_t)capacity;
    }
    to->count += count;
    return (char *)to->items + (to->count - count) * size;
}

/* Saves growing in steps when `count` more items are known to be coming. */
static inline void list_reserve(arena *scratch, list *to, uint32_t count, size_t size) {
    if (list_extend(scratch, to, count, size))
        to->count -= count;
}

/* Does nothing but mark the arena as failed if there is no room. */
static inline void list_add(arena *scratch, list *to, const void *item, size_t size) {
    void *room = list_extend(scratch, to, 1, size);
    if (room)
        memcpy(room, item, size);
}

#endif
