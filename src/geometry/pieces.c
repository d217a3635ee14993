/* Walking the pieces of a shape. */
#include "geometry/pieces.h"

void zoe__start_pieces(piece_walk *walk, const placed_shape *whole, const placed_shape *other,
                       vec3 travel, float margin) {
    walk->whole = *whole;
    walk->taken = 0;
    const bvh *tree = whole->shape->tree;
    if (!tree)
        return;
    quat relative = quat_mul(quat_inverse(whole->rotation), other->rotation);
    aabb box =
        aabb_at(position_in(whole, other->position), zoe__shape_bounds(other->shape, relative));
    /* A plane's huge bounds can be rounded past anything, and prune little anyway. */
    if (other->shape->kind->half_space)
        box = tree->bounds;
    start_triangles(
        &walk->inner, whole->shape,
        bvh_probe_for(tree, aabb_grow(box, margin), quat_unrotate(whole->rotation, travel)));
}

bool zoe__next_piece(piece_walk *walk, piece *found) {
    *found = whole_piece(&walk->whole);
    if (!walk->whole.shape->tree)
        return walk->taken++ == 0;
    if (is_compound(walk->whole.shape)) {
        const uint32_t *ids;
        if (bvh_next(&walk->inner.boxes, &ids) == 0)
            return false;
        *found = compound_piece(&walk->whole, ids[0]);
        return true;
    }
    if (walk->taken == walk->inner.count) {
        walk->taken = 0;
        if (!zoe__next_triangles(&walk->inner))
            return false;
    }
    found->face = &walk->inner.batch[walk->taken++];
    found->index = found->face->index;
    return true;
}

/* Places a triangle and a convex shape in the world's axes, about the latter. */
static void place_with_triangle(const piece *face, const placed_shape *other, convex *placed_face,
                                convex *placed_other) {
    dvec3 offset = d3_sub(face->placed.position, other->position);
    vec3 corners[3];
    for (uint32_t k = 0; k < 3; k++)
        corners[k] =
            d3_round(d3_add(offset, d3_rotate(face->placed.rotation, d3(face->face->corners[k]))));
    *placed_face = convex_triangle(corners);
    zoe__make_convex(other->shape, v3_all(0), other->rotation, placed_other);
}

bool zoe__separate_pieces(const piece *a, const piece *b, float limit, separation *found) {
    convex placed_a;
    convex placed_b;
    if (a->face)
        place_with_triangle(a, &b->placed, &placed_a, &placed_b);
    else if (b->face)
        place_with_triangle(b, &a->placed, &placed_b, &placed_a);
    else /* The nearest point of a cropped box is its true one, however far off that is. */
        zoe__place_pair(&a->placed, &b->placed, 0, &placed_a, &placed_b);
    if (!zoe__separate(&placed_a, &placed_b, limit, 0, found))
        return false;
    if (b->face ||
        (!a->face && a->placed.shape->bounding_radius <= b->placed.shape->bounding_radius))
        found->point = v3_add(found->point, dv3_sub(a->placed.position, b->placed.position));
    return true;
}
