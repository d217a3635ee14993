/* Growing an array by one item at a time. */
#ifndef ZOE_CLI_ROOM_H
#define ZOE_CLI_ROOM_H

#include <stdlib.h>

/* `items` with room for one more, or NULL. */
static inline void *with_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    void *larger = realloc(items, (2 * count + 1) * item_size);
    if (larger)
        *capacity = 2 * count + 1;
    return larger;
}

#endif
