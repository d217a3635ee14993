/* Sends each pair of shapes to the code for its kinds. */
#include "geometry/convex.h"

void zoe__find_manifolds(const shape_pair *pair, manifold_fn emit, void *context) {
    manifold found;
    if (zoe__convex_manifold(pair, &found))
        emit(context, &found);
}

bool zoe__shapes_overlap(const placed_shape *a, const placed_shape *b) {
    convex placed_a;
    convex placed_b;
    separation apart;
    zoe__place_pair(a, b, 0, &placed_a, &placed_b);
    return zoe__separate(&placed_a, &placed_b, 0, 0, &apart);
}
