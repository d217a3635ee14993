#include "tick/graph/footing.h"

#include "tick/common/effort.h"
#include "tick/common/effort_constants.h"
#include "tick/graph/effort.h"

/* Sums over an island, in the order of its bodies. */
typedef struct structure {
    float weight;
    float footings;
    float bearing; /* Over its footings, of the mass on each times the sag that it is allowed. */
    float span;    /* Of the lengths of its welded bodies. */
    float bending; /* The greatest inverse inertia of those, over the gap that it is allowed. */
} structure;

static void add_constraints(structure *sum, const constraint_list *list, const body *b,
                            uint32_t index) {
    const index_range owned = owned_by(list, index);
    for (uint32_t k = owned.first; k < owned.end; k++) {
        uint32_t item = item_at(list, k);
        if (*words_at(list->partners, item) == NO_INDEX) {
            sum->footings++;
            sum->bearing += allowed_sag(b->traits->thickness) / b->traits->inverse_mass;
        }
        if (list->rigid_forms && list->rigid_forms >> form_at(list, item) & 1) {
            sum->span += 2 * b->traits->shape->bounding_radius;
            sum->bending = max_f(sum->bending, least_inverse_inertia(b) / allowed_gap(b));
        }
    }
}

/* What it would give at the base effort, over what it may. */
static float strain_of(const structure *sum, uint32_t size, float h) {
    if (sum->footings == 0)
        return 0;
    float depth = clamp_f((float)size / sum->footings / SHALLOW_LAYERS, 1, DEEPEST_FACTOR);
    float arm = 0.5F * sum->span / sum->footings;
    return RESTING_STRAIN * h * h * sum->weight *
           max_f(depth / sum->bearing, sum->bending * arm * arm / sum->footings);
}

void zoe__guess_first_levels(const workspace *work, const step_laws *laws, const body_set *bodies,
                             const body_forces *forces, const constraint_set *constraints,
                             const island_set *islands, island_effort *efforts) {
    structure *sums = TAKE(work, structure, bodies->count);
    if (!sums)
        return;
    for (uint32_t i = 0; i < bodies->count; i++) {
        uint32_t root = island_of(islands, i);
        if (!efforts[root].is_new)
            continue;
        if (root == i)
            sums[root] = (structure){0};
        sums[root].weight += quad_length(forces->accelerations[i]) / forces->inverse_masses[i];
        for (uint32_t f = 0; f < constraints->count; f++)
            add_constraints(&sums[root], &constraints->lists[f], &bodies->awake[i], i);
    }
    float h = substep_length(laws, laws->settings->substeps) * (float)(1U << laws->inner_level);
    for (uint32_t i = 0; i < bodies->count; i++) {
        if (!efforts[i].is_new)
            continue;
        float strain = strain_of(&sums[i], size_of(islands, i), h);
        if (is_heap(islands, i))
            strain /= HEAP_LENIENCE;
        efforts[i].first_level = (uint8_t)halvings(sqrtf(strain), EFFORT_LEVELS - 1);
    }
}
