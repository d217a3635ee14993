/* Islands: sets of pushed bodies that constraints connect. Workers join them at the same time, in
 * any order; since a root is always its set's lowest index, the outcome is the same. */
#ifndef ZOE_TICK_ISLANDS_H
#define ZOE_TICK_ISLANDS_H

#include "tick/tick.h"

static inline uint32_t find_root(atomic_uint *roots, uint32_t index) {
    for (;;) {
        uint32_t parent = atomic_load_explicit(&roots[index], memory_order_relaxed);
        uint32_t above = atomic_load_explicit(&roots[parent], memory_order_relaxed);
        if (above == parent)
            return parent;
        atomic_compare_exchange_weak_explicit(&roots[index], &parent, above, memory_order_relaxed,
                                              memory_order_relaxed);
        index = above;
    }
}

static inline void join_islands(atomic_uint *roots, uint32_t a, uint32_t b) {
    a = atomic_load_explicit(&roots[a], memory_order_relaxed);
    b = atomic_load_explicit(&roots[b], memory_order_relaxed);
    if (a == b)
        return;
    for (;;) {
        a = find_root(roots, a);
        b = find_root(roots, b);
        uint32_t higher = max_u(a, b);
        if (a == b ||
            atomic_compare_exchange_weak_explicit(&roots[higher], &higher, min_u(a, b),
                                                  memory_order_relaxed, memory_order_relaxed))
            return;
    }
}

/* Which tile each constrained body is solved in. The open tiles, which come first, are slices of
 * large islands; each of the others holds whole islands. */
typedef struct tiling {
    groups members;
    uint32_t count, open_count;
} tiling;

/* Points every body straight at its root, gives each root its island's NOTE_LIVELY, and deals the
 * islands into tiles. False if memory ran out. */
bool zoe__tile_islands(tick *t, tiling *tiles);

#endif
