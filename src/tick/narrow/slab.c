#include "tick/narrow/slab.h"

#include "base/vec.h"

#include <string.h>

enum {
    LEAST_SLAB = 32,
    LARGEST_SLAB = 512
};

uint64_t zoe__slab_room(uint64_t expected, uint32_t workers) {
    return expected + expected / 4 + (uint64_t)workers * LEAST_SLAB;
}

void zoe__open_slabs(slab_source *source, uint32_t expected) {
    uint32_t each = min_u(expected, source->room) / source->workers;
    source->slab_size = min_u(max_u(each / 16, LEAST_SLAB), LARGEST_SLAB);
    each -= each % source->slab_size;
    for (uint32_t k = 0; k <= source->workers; k++) {
        atomic_init(&source->regions[k].next, k * each);
        source->regions[k].end = k < source->workers ? (k + 1) * each : source->room;
    }
    source->overflowed = false;
}

/* Up to `*size` items, but at least `least`. Returns the first, or NO_INDEX. */
static uint32_t claim(slab_region *region, uint32_t least, uint32_t *size) {
    uint32_t first = atomic_load_explicit(&region->next, memory_order_relaxed);
    while (region->end - first >= least) {
        uint32_t taken = min_u(*size, region->end - first);
        if (atomic_compare_exchange_weak_explicit(&region->next, &first, first + taken,
                                                  memory_order_relaxed, memory_order_relaxed)) {
            *size = taken;
            return first;
        }
    }
    return NO_INDEX;
}

bool zoe__next_slab(slab *s) {
    slab_source *source = s->source;
    uint32_t held = s->next - s->first;
    uint32_t size = max_u(source->slab_size, 2 * held);
    uint32_t first = NO_INDEX;
    for (uint32_t k = 0; first == NO_INDEX; k++) {
        if (k > source->workers || source->overflowed) {
            source->overflowed = true;
            s->refused++;
            return false;
        }
        first = claim(&source->regions[k < source->workers ? (s->worker + k) % source->workers : k],
                      held + 1, &size);
    }
    if (first != s->end) {
        memcpy(source->items + first * source->item_size,
               source->items + s->first * source->item_size, held * source->item_size);
        memcpy(source->links + first * source->link_size,
               source->links + s->first * source->link_size, held * source->link_size);
        s->first = first;
        s->next = first + held;
    }
    s->end = first + size;
    return true;
}
