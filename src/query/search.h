/* Finding the bodies that a probe may reach, wherever a world keeps them.
 *
 * Boxes are floats in the world's coordinates, rounded outward. Far from the origin they are
 * loose, which costs time but never changes an answer: that comes from the shapes, in double. The
 * order of visits follows the layout of the trees, so a visitor must not let it matter. */
#ifndef ZOE_QUERY_SEARCH_H
#define ZOE_QUERY_SEARCH_H

#include "query/index.h"

#include <zoetrope/query.h>

/* A world as one filter sees it. */
typedef struct scope {
    const zoe_world *world;
    const bvh *awake; /* NULL to try each awake body in turn. */
    zoe_query_filter filter;
} scope;

/* Checks the world and the filter, which may be NULL. */
zoe_status zoe__open_scope(const zoe_world *world, const zoe_query_filter *filter, scope *opened);

/* More than the distance at which a cast counts as touching, in metres. */
#define PROBE_SLACK 2e-4F

/* A box about `origin` that moves by up to `travel`. */
static inline bvh_probe moving_probe(dvec3 origin, aabb box, vec3 travel) {
    box = aabb_at(origin, aabb_grow(box, PROBE_SLACK));
    return bvh_probe_along(box, travel);
}

/* Returns the probe's new `most`: no more than before, and negative to stop. */
typedef float (*visit_fn)(void *context, const body *found);

/* Visits, once each, the bodies in scope whose bounds the probe reaches. */
void zoe__search(const scope *in, const bvh_probe *probe, visit_fn visit, void *context);

#endif
