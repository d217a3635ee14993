/* Sends each pair of shapes to the code for its forms. */
#include "geometry/pieces.h"

void zoe__find_manifolds(const shape_pair *pair, manifold_fn emit, void *context) {
    if (!can_touch(pair->a.shape, pair->b.shape))
        return;
    if (!pair->a.shape->tree && !pair->b.shape->tree)
        zoe__find_convex_manifolds(pair, emit, context);
    else if (!is_sound(&pair->a, &pair->b, pair->travel, pair->margin))
        return;
    else if (is_compound(pair->a.shape) || is_compound(pair->b.shape))
        zoe__find_compound_manifolds(pair, emit, context);
    else
        zoe__find_mesh_manifolds(pair, emit, context);
}
