/* Find islands: the sets of pushed bodies that constraints connect. Any other body is an island by
 * itself. An island is named by its root, its lowest index. It also gets its level of effort, from
 * `max_effort` and its bodies' own levels, masses, inertia and accelerations; see effort.h. */
#ifndef ZOE_TICK_GRAPH_ISLANDS_H
#define ZOE_TICK_GRAPH_ISLANDS_H

#include "tick/graph/constraints.h"

/* The rows of an island that is not large fit in a core's own cache. */
enum {
    LARGE_WEIGHT = 2048 * RIGID_WEIGHT
};

enum island_note {
    ISLAND_UNSETTLED = 1,   /* On a root: its island must settle impacts. */
    ISLAND_TURNING = 2,     /* On any body: a constraint needs it to turn in every substep. */
    ISLAND_LINKING = 4,     /* On any body: two such do, so it may bear a load between them. */
    ISLAND_TWISTED = 8,     /* On any body: one of them can pass a torque. */
    ISLAND_STRAINED = 16,   /* On a root: it may need more than the base effort. */
    ISLAND_REBOUNDING = 32, /* On a root: a body of it may bounce that turns, or is no sphere... */
    ISLAND_JOLTED = 64      /* ...and it does turn. */
};

typedef struct island_effort {
    uint8_t level;
    bool is_new;         /* Most of its bodies have just been placed... */
    uint8_t first_level; /* ...and they are to ask for this; see footing.h. */
    float load;          /* At least the sum of the outside forces on its bodies. */
} island_effort;

/* By body. */
typedef struct island_set {
    const atomic_uint *roots;
    const _Atomic uint8_t *notes; /* Of island_note. */
    const uint32_t *own_weights;  /* The work of a constrained body and of what it owns. */
    const atomic_uint *weights;   /* On a root: their sum; 0 if it has no constraint. */
    const atomic_uint *sizes;     /* The same for the number of its bodies. */
    const island_effort *efforts; /* On a root with ISLAND_STRAINED. */
    uint32_t body_count;
} island_set;

zoe_status zoe__find_islands(const workspace *work, const step_laws *laws, const body_set *bodies,
                             const body_forces *forces, const constraint_set *constraints,
                             island_set *islands);

static inline uint32_t island_of(const island_set *islands, uint32_t index) {
    return atomic_load_explicit(&islands->roots[index], memory_order_relaxed);
}

static inline uint64_t weight_of(const island_set *islands, uint32_t root) {
    return atomic_load_explicit(&islands->weights[root], memory_order_relaxed);
}

static inline uint32_t size_of(const island_set *islands, uint32_t root) {
    return atomic_load_explicit(&islands->sizes[root], memory_order_relaxed);
}

static inline bool is_unsettled(const island_set *islands, uint32_t index) {
    return notes_at(islands->notes, island_of(islands, index)) & ISLAND_UNSETTLED;
}

/* An island's substeps are the world's, doubled this many times. */
static inline uint32_t effort_level(const island_set *islands, uint32_t root) {
    return notes_at(islands->notes, root) & ISLAND_STRAINED ? islands->efforts[root].level : 0;
}

static inline uint8_t first_level(const island_set *islands, uint32_t root) {
    return notes_at(islands->notes, root) & ISLAND_STRAINED ? islands->efforts[root].first_level
                                                            : 0;
}

/* Of a body's island; 0 if nothing suggests that it is strained. */
static inline float island_load(const island_set *islands, uint32_t index) {
    uint32_t root = island_of(islands, index);
    return notes_at(islands->notes, root) & ISLAND_STRAINED ? islands->efforts[root].load : 0;
}

static inline bool is_turning(const island_set *islands, uint32_t index) {
    return notes_at(islands->notes, index) & ISLAND_TURNING;
}

#endif
