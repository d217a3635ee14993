/* Sends each pair of shapes to the code for its kinds, taking compounds apart first. */
#include "geometry/pieces.h"

/* Turns the manifolds of two parts into those of their wholes. */
typedef struct relay {
    manifold_fn emit;
    void *context;
    const piece *a, *b;
    vec3 shift; /* Of a's part from a. */
} relay;

static void relay_manifold(void *context, const manifold *found) {
    const relay *to = context;
    manifold whole = *found;
    for (uint32_t i = 0; i < whole.count; i++)
        whole.points[i] = v3_add(whole.points[i], to->shift);
    /* Only one of each is ever set: a triangle by the pair, or a part here. */
    whole.part_a += to->a->index;
    whole.part_b += to->b->index;
    whole.surface_a = to->a->material;
    whole.surface_b = to->b->material;
    to->emit(to->context, &whole);
}

static inline void find_for_leaves(const shape_pair *pair, manifold_fn emit, void *context) {
    manifold found;
    if (pair->a.shape->tree || pair->b.shape->tree)
        zoe__find_mesh_manifolds(pair, emit, context);
    else if (zoe__convex_manifold(pair, &found))
        emit(context, &found);
}

/* A mesh stays whole here, since its contacts are found together. */
static bool next_part(piece_walk *walk, piece *found) {
    if (is_compound(walk->whole.shape))
        return zoe__next_piece(walk, found);
    *found = whole_piece(&walk->whole);
    return walk->taken++ == 0;
}

static __attribute__((noinline)) void find_for_compounds(const shape_pair *pair, manifold_fn emit,
                                                         void *context) {
    /* With a at the origin, placing the parts rounds the same wherever the pair is. */
    placed_shape whole_a = {pair->a.shape, {0, 0, 0}, pair->a.rotation};
    placed_shape whole_b = {pair->b.shape, d3_sub(pair->b.position, pair->a.position),
                            pair->b.rotation};
    float limit = pair->margin + v3_length(pair->travel);
    piece_walk parts_a;
    piece_walk parts_b;
    piece a;
    piece b;
    zoe__start_pieces(&parts_a, &whole_a, &whole_b, v3_all(0), limit);
    while (next_part(&parts_a, &a)) {
        zoe__start_pieces(&parts_b, &whole_b, &a.placed, v3_all(0), limit);
        while (next_part(&parts_b, &b)) {
            shape_pair leaves = *pair;
            leaves.a = a.placed;
            leaves.b = b.placed;
            relay to = {emit, context, &a, &b, d3_round(a.placed.position)};
            find_for_leaves(&leaves, relay_manifold, &to);
        }
    }
}

void zoe__find_manifolds(const shape_pair *pair, manifold_fn emit, void *context) {
    if (!can_touch(pair->a.shape, pair->b.shape))
        return;
    if (is_compound(pair->a.shape) || is_compound(pair->b.shape))
        find_for_compounds(pair, emit, context);
    else
        find_for_leaves(pair, emit, context);
}
