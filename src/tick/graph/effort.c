#include "tick/graph/effort.h"
#include "tick/common/effort_constants.h"

#include "base/error.h"
#include "tick/common/effort.h"
#include "tick/graph/footing.h"

#include <string.h>

/* The greatest of each among an island's bodies. The floats are held as their bits, which are in
 * the same order. */
typedef struct extremes {
    atomic_uint level, least_level, weight, link_ease;
    atomic_uint votes;   /* The sum of 4 to the power of each level that is asked for. */
    atomic_bool crushed; /* Some body is. */
    atomic_uint placed;  /* The number of its bodies with BODY_PLACED. */
} extremes;

typedef struct chooser {
    const step_laws *laws;
    const body_set *bodies;
    const body_forces *forces;
    const island_set *islands;
    extremes *most; /* By root with ISLAND_STRAINED. */
    island_effort *efforts;
    atomic_bool *any_new;
} chooser;

static uint32_t bits_of(float size) {
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    return bits;
}

static float size_in(const atomic_uint *held) {
    uint32_t bits = atomic_load_explicit(held, memory_order_relaxed);
    float size;
    memcpy(&size, &bits, sizeof size);
    return size;
}

static void raise_to(atomic_uint *most, uint32_t value) {
    uint32_t old = atomic_load_explicit(most, memory_order_relaxed);
    while (old < value && !atomic_compare_exchange_weak_explicit(
                              most, &old, value, memory_order_relaxed, memory_order_relaxed))
        continue;
}

/* How easily a link gives, as an inverse mass. */
static float ease_of(const chooser *c, uint32_t index) {
    float ease = c->forces->inverse_masses[index];
    if (!(notes_at(c->islands->notes, index) & ISLAND_TWISTED))
        return ease;
    return max_f(ease, GUESSED_LEVERAGE * least_inverse_inertia(&c->bodies->awake[index]));
}

/* One body alone is never strained by its own weight. */
static void count_placed(const chooser *c, uint32_t root) {
    uint32_t before = atomic_fetch_add_explicit(&c->most[root].placed, 1, memory_order_relaxed);
    if (before > 0 && before == size_of(c->islands, root) / 2) {
        c->efforts[root].is_new = true;
        *c->any_new = true;
    }
}

/* A limb that lies pinned under a heap, bent far past its limit, shows however few share its fate.
 */
static bool is_crushed(const chooser *c, uint32_t index) {
    const body *b = &c->bodies->awake[index];
    bool slack = b->effort_ticks > 0 && b->effort_ticks <= SLACK_TICKS;
    return b->effort_level > 1 && !slack && is_turning(c->islands, index) &&
           v3_length(b->velocity) < FIRMING_SPEED;
}

static void clear_extremes(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const chooser *c = job;
    for (uint32_t i = first; i < end; i++)
        if (notes_at(c->islands->notes, i) & ISLAND_STRAINED)
            memset(&c->most[i], 0, sizeof c->most[i]);
}

static void find_extremes(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const chooser *c = job;
    for (uint32_t i = first; i < end; i++) {
        uint32_t root = island_of(c->islands, i);
        if (!(notes_at(c->islands->notes, root) & ISLAND_STRAINED) ||
            weight_of(c->islands, root) > LARGE_WEIGHT)
            continue;
        extremes *most = &c->most[root];
        if (c->forces->notes[i] & BODY_PLACED)
            count_placed(c, root);
        float inverse_mass = c->forces->inverse_masses[i];
        raise_to(&most->weight, bits_of(quad_length(c->forces->accelerations[i]) / inverse_mass));
        if (notes_at(c->islands->notes, i) & ISLAND_LINKING)
            raise_to(&most->link_ease, bits_of(ease_of(c, i) / allowed_gap(&c->bodies->awake[i])));
        uint32_t asked = c->forces->notes[i] & BODY_STRAINED ? c->bodies->awake[i].effort_level : 0;
        if (asked > 0) {
            raise_to(&most->level, asked);
            if (is_crushed(c, i))
                atomic_store_explicit(&most->crushed, true, memory_order_relaxed);
            atomic_fetch_add_explicit(&most->votes, 1U << 2 * asked, memory_order_relaxed);
        }
        if (c->bodies->least_levels)
            raise_to(&most->least_level, c->bodies->least_levels[i]);
    }
}

/* A whole island pays for a level, so in a large one it must do enough of the bodies good. */
static uint32_t asked_level(const chooser *c, uint32_t root) {
    const extremes *most = &c->most[root];
    uint32_t bodies = is_slender(c->islands, root) ? 0 : size_of(c->islands, root);
    bool heap = is_heap(c->islands, root);
    uint32_t level = atomic_load_explicit(&most->level, memory_order_relaxed);
    uint32_t votes = atomic_load_explicit(&most->votes, memory_order_relaxed);
    while (level > 0 && bodies > FEW_BODIES + (votes >> 2 * (level + heap)))
        level--;
    if (heap && bodies <= SMALL_HEAP && atomic_load_explicit(&most->crushed, memory_order_relaxed))
        level = max_u(level, 1);
    return max_u(level, c->efforts[root].first_level);
}

static uint8_t level_of(const chooser *c, uint32_t root, float h) {
    if (weight_of(c->islands, root) > LARGE_WEIGHT)
        return 0;
    const extremes *most = &c->most[root];
    uint32_t bodies = size_of(c->islands, root);
    uint32_t asked = asked_level(c, root);
    uint32_t notes = notes_at(c->islands->notes, root);
    uint32_t least = atomic_load_explicit(&most->least_level, memory_order_relaxed);
    /* Inner ticks make a constraint stiffer, but do not help its settling to converge. */
    uint32_t inner = c->laws->inner_level;
    uint32_t rebound =
        notes & ISLAND_REBOUNDING ? REBOUND_LEVEL + (notes & ISLAND_JOLTED ? 1 : 0) : 0;
    float strain = GUESSED_STRAIN * h * h * size_in(&most->weight) * size_in(&most->link_ease);
    uint8_t level = 0;
    for (uint32_t factor = 2; level + 1 < EFFORT_LEVELS; factor *= 2, level++) {
        bool granted = level < least || (level < rebound && factor * bodies <= REBOUND_BUDGET) ||
                       level + inner < asked || strain > 1;
        if (!granted || !can_afford(c->laws, bodies, weight_of(c->islands, root), factor << inner))
            break;
        strain /= 4;
    }
    return level;
}

static void choose_levels(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const chooser *c = job;
    float h = substep_length(c->laws, c->laws->settings->substeps);
    for (uint32_t i = first; i < end; i++) {
        if (!(notes_at(c->islands->notes, i) & ISLAND_STRAINED))
            continue;
        c->efforts[i].level = level_of(c, i, h);
        c->efforts[i].load = size_in(&c->most[i].weight) * (float)size_of(c->islands, i);
    }
}

zoe_status zoe__choose_levels(const workspace *work, const step_laws *laws, const body_set *bodies,
                              const body_forces *forces, const constraint_set *constraints,
                              const island_set *islands, const island_effort **efforts) {
    atomic_bool any_new = false;
    chooser c = {laws,
                 bodies,
                 forces,
                 islands,
                 ARENA_TAKE(work->passing, extremes, bodies->count),
                 zoe__take_zeroed(work, bodies->count, sizeof(island_effort)),
                 &any_new};
    if (work->scratch->failed || work->passing->failed)
        return FAIL_MEMORY();
    zoe__pmap(work->team, bodies->count, 16 * LIGHT_GRAIN, clear_extremes, &c);
    zoe__pmap(work->team, bodies->count, 4 * LIGHT_GRAIN, find_extremes, &c);
    if (any_new)
        zoe__guess_first_levels(work, laws, bodies, forces, constraints, islands, c.efforts);
    if (work->scratch->failed)
        return FAIL_MEMORY();
    zoe__pmap(work->team, bodies->count, 8 * LIGHT_GRAIN, choose_levels, &c);
    *efforts = c.efforts;
    return ZOE_OK;
}
