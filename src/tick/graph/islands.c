/* Workers join islands at the same time, in any order. Since a root is always its set's lowest
 * index, the outcome is the same. */
#include "tick/graph/islands.h"

#include "base/error.h"
#include "base/invariant.h"
#include "tick/graph/effort.h"

typedef struct joiner {
    const constraint_set *constraints;
    const body *bodies;
    const uint8_t *body_notes;
    atomic_uint *roots, *weights, *sizes;
    _Atomic uint8_t *notes;
    uint32_t *own_weights;
    atomic_bool *any_strained;
    uint32_t count;
} joiner;

ALWAYS_INLINE uint32_t find_root(atomic_uint *roots, uint32_t index) {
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

ALWAYS_INLINE void join_islands(atomic_uint *roots, uint32_t a, uint32_t b) {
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

static void start_islands(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const joiner s = *(const joiner *)job;
    for (uint32_t i = first; i < end; i++) {
        atomic_init(&s.roots[i], i);
        atomic_init(&s.weights[i], 0);
        atomic_init(&s.sizes[i], 0);
        atomic_init(&s.notes[i], 0);
        s.own_weights[i] = 0;
    }
}

ALWAYS_INLINE void note_turning(_Atomic uint8_t *notes, uint32_t index, bool twists) {
    uint8_t added = ISLAND_TURNING | (twists ? ISLAND_TWISTED : 0);
    if (notes_at(notes, index) & ISLAND_TURNING ||
        atomic_fetch_or_explicit(&notes[index], added, memory_order_relaxed) & ISLAND_TURNING)
        add_notes(notes, index, added | ISLAND_LINKING);
}

/* `plain` says that the list has one partner, no order and no turning. */
ALWAYS_INLINE void join_list(const joiner s, const constraint_list list, bool plain, uint32_t first,
                             uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        index_range owned = owned_by(&list, i);
        if (owned.first == owned.end)
            continue;
        s.own_weights[i] += list.weight * (owned.end - owned.first);
        for (uint32_t k = owned.first; k < owned.end; k++) {
            bool twists = !plain && list.twisting_forms &&
                          list.twisting_forms >> form_at(&list, item_at(&list, k)) & 1;
            if (!plain && list.turns)
                note_turning(s.notes, i, twists);
            const uint32_t *partners = words_at(list.partners, plain ? k : item_at(&list, k));
            for (uint32_t p = 0; p < (plain ? 1 : list.partner_count); p++) {
                if (partners[p] == NO_INDEX)
                    continue;
                ASSERT(i < partners[p] && partners[p] < s.count);
                if (!plain && list.turns)
                    note_turning(s.notes, partners[p], twists);
                join_islands(s.roots, i, partners[p]);
            }
        }
    }
}

static void join_owned(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const joiner *s = job;
    for (uint32_t f = 0; f < s->constraints->count; f++) {
        const constraint_list *list = &s->constraints->lists[f];
        if (list->partner_count == 1 && !list->order && !list->turns)
            join_list(*s, *list, true, first, end);
        else
            join_list(*s, *list, false, first, end);
    }
}

ALWAYS_INLINE void note_strained(const joiner *s, uint32_t root, uint32_t notes) {
    add_notes(s->notes, root, ISLAND_STRAINED | notes);
    if (!atomic_load_explicit(s->any_strained, memory_order_relaxed))
        atomic_store_explicit(s->any_strained, true, memory_order_relaxed);
}

static void note_unsettled(const joiner *s, const _Atomic uint8_t *notes, uint32_t first,
                           uint32_t end) {
    for (uint32_t i = first; notes && i < end; i++) {
        uint32_t own = notes_at(notes, i);
        if (own & NOTE_UNSETTLED)
            add_notes(s->notes, find_root(s->roots, i), ISLAND_UNSETTLED);
        if (!(own & NOTE_REBOUNDING))
            continue;
        bool is_jointed = notes_at(s->notes, i) & ISLAND_TURNING;
        if (is_jointed || !s->bodies[i].traits->sphere)
            note_strained(s, find_root(s->roots, i),
                          ISLAND_REBOUNDING | (is_jointed ? ISLAND_JOLTED : 0));
    }
}

ALWAYS_INLINE void add_to_island(const joiner *s, uint32_t root, uint32_t weight, uint32_t size) {
    atomic_fetch_add_explicit(&s->weights[root], weight, memory_order_relaxed);
    atomic_fetch_add_explicit(&s->sizes[root], size, memory_order_relaxed);
}

/* Also points every body straight at its root. */
static void weigh_islands(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const joiner s = *(const joiner *)job;
    uint32_t island = 0;
    uint32_t weight = 0;
    uint32_t size = 0;
    for (uint32_t i = first; i < end; i++) {
        uint32_t root = find_root(s.roots, i);
        if (atomic_load_explicit(&s.roots[i], memory_order_relaxed) != root)
            atomic_store_explicit(&s.roots[i], root, memory_order_relaxed);
        if (root == i && s.own_weights[i] == 0)
            continue;
        if (root != island && weight > 0) {
            add_to_island(job, island, weight, size);
            weight = size = 0;
        }
        island = root;
        if (s.body_notes[i] & (BODY_STRAINED | BODY_PLACED) ||
            notes_at(s.notes, i) & ISLAND_LINKING)
            note_strained(job, root, 0);
        s.own_weights[i] += s.body_notes[i] & BODY_PARTICLE ? 1 : RIGID_WEIGHT;
        weight += s.own_weights[i];
        size++;
    }
    if (weight > 0)
        add_to_island(job, island, weight, size);
    for (uint32_t f = 0; f < s.constraints->count; f++)
        note_unsettled(job, s.constraints->lists[f].notes, first, end);
}

zoe_status zoe__find_islands(const workspace *work, const step_laws *laws, const body_set *bodies,
                             const body_forces *forces, const constraint_set *constraints,
                             island_set *islands) {
    uint32_t count = bodies->count;
    atomic_bool any_strained = false;
    joiner s = {.any_strained = &any_strained,
                .constraints = constraints,
                .bodies = bodies->awake,
                .body_notes = forces->notes,
                .count = count};
    s.roots = TAKE(work, atomic_uint, count);
    s.weights = TAKE(work, atomic_uint, count);
    s.sizes = TAKE(work, atomic_uint, count);
    s.notes = TAKE(work, _Atomic uint8_t, count);
    s.own_weights = TAKE(work, uint32_t, count);
    if (work->scratch->failed)
        return FAIL_MEMORY();
    zoe__pmap(work->team, count, 8 * LIGHT_GRAIN, start_islands, &s);
    if (constraints->count > 0) {
        zoe__pmap(work->team, count, LIGHT_GRAIN, join_owned, &s);
        zoe__pmap(work->team, count, LIGHT_GRAIN, weigh_islands, &s);
    }
    *islands = (island_set){s.roots, s.notes, s.own_weights, s.weights, s.sizes, NULL, count};
    return any_strained ? zoe__choose_levels(work, laws, bodies, forces, constraints, islands,
                                             &islands->efforts)
                        : ZOE_OK;
}
