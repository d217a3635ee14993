#include "tick/slab.h"

#include "base/vec.h"

#include <string.h>

bool zoe__next_slab(slab *s) {
    slab_source *source = s->source;
    uint32_t held = s->next - s->first;
    uint32_t size = max_u(SLAB_ITEMS, 2 * held);
    if (atomic_load_explicit(&source->claimed, memory_order_relaxed) > source->room)
        return false;
    uint32_t first = atomic_fetch_add_explicit(&source->claimed, size, memory_order_relaxed);
    if (first + size > source->room)
        return false;
    memcpy(source->items + first * source->item_size, source->items + s->first * source->item_size,
           held * source->item_size);
    memcpy(source->links + first * source->link_size, source->links + s->first * source->link_size,
           held * source->link_size);
    *s = (slab){source, first, first + held, first + size};
    return true;
}
