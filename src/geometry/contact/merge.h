/* Joins the manifolds of a compound's parts where they share a normal, a plane and materials. A
 * slab of many parts then has one manifold with a floor, as a box would, and costs the solver as
 * little. Each takes its normal and its part numbers from its deepest member. */
#ifndef ZOE_GEOMETRY_CONTACT_MERGE_H
#define ZOE_GEOMETRY_CONTACT_MERGE_H

#include "geometry/convex/convex.h"

enum {
    MOST_GROUPS = 12
};

typedef struct manifold_group {
    manifold lead;
    float gap; /* The least of `lead`. */
    bool round, joined;
    cloud all; /* Once joined. */
} manifold_group;

typedef struct manifold_merger {
    manifold_fn emit;
    void *context;
    vec3 travel;  /* Of b. */
    vec3 carried; /* How far the points would go in that time: they are corners of a or of b. */
    float limit, tolerance;
    uint32_t count;
    manifold_group groups[MOST_GROUPS];
} manifold_merger;

void zoe__start_merging(manifold_merger *merger, const shape_pair *pair, manifold_fn emit,
                        void *context);
/* `round` says that either part is. */
void zoe__merge_manifold(manifold_merger *merger, const manifold *found, bool round);
void zoe__finish_merging(manifold_merger *merger);

/* A polytope's points are where they are whatever the normal, so it can share one widely. A round
 * shape's would give it a false torque. */
static inline float sharing_cosine(bool round) {
    return round ? 0.99995F : 0.998F;
}

static inline float least_gap_in(const manifold *found) {
    float least = found->gaps[0];
    for (uint32_t i = 1; i < found->count; i++)
        least = min_f(least, found->gaps[i]);
    return least;
}

#endif
