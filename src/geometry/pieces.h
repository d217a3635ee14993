/* Any shape as the convex pieces that are near something: itself, some parts or some triangles.
 * Whatever is written for a pair of pieces then serves every pair of shapes. */
#ifndef ZOE_GEOMETRY_PIECES_H
#define ZOE_GEOMETRY_PIECES_H

#include "geometry/convex/convex.h"
#include "geometry/triangles.h"

typedef struct piece {
    placed_shape placed;  /* For a triangle, the mesh. */
    const triangle *face; /* Or NULL. Valid until the walk moves on. */
    uint32_t index;
    surface material;
} piece;

typedef struct piece_walk {
    placed_shape whole;
    uint32_t taken;
    triangle_walk inner; /* A compound uses only its boxes. */
} piece_walk;

static inline piece whole_piece(const placed_shape *whole) {
    return (piece){*whole, NULL, 0, {-1, -1}};
}

static inline piece compound_piece(const placed_shape *whole, uint32_t index) {
    ASSERT(index < whole->shape->desc.part_count);
    const zoe_shape_part *part = &whole->shape->desc.parts[index];
    dvec3 position = d3_add(whole->position, d3_rotate(whole->rotation, d3(part->position)));
    return (piece){{part->shape, position, quat_mul(whole->rotation, part->rotation)},
                   NULL,
                   index,
                   {part->friction, part->restitution}};
}

/* A world position in the frame of a placed shape. */
static inline dvec3 position_in(const placed_shape *frame, dvec3 position) {
    return d3_rotate(quat_inverse(frame->rotation), d3_sub(position, frame->position));
}

/* Starts on the pieces of `whole` that may come within `margin` of `other` as that moves. */
void zoe__start_pieces(piece_walk *walk, const placed_shape *whole, const placed_shape *other,
                       vec3 travel, float margin);
bool zoe__next_piece(piece_walk *walk, piece *found);

/* The true separation of two pieces, of which at most one is a triangle, with its point relative to
 * b's position. False if the gap is over `limit`. */
bool zoe__separate_pieces(const piece *a, const piece *b, float limit, separation *found);

/* Whether either of the two encloses a volume of finite size, without which they never touch. */
static inline bool can_touch(const zoe_shape *a, const zoe_shape *b) {
    return is_solid(a) || is_solid(b);
}

/* Whether the numbers are fit to search with. Those of a body that has blown up are not, and
 * could lead a walk to every leaf of a tree. */
static inline bool is_sound(const placed_shape *a, const placed_shape *b, vec3 travel,
                            float margin) {
    vec3 apart = dv3_sub(b->position, a->position);
    return fabsf(quat_dot(a->rotation, a->rotation) - 1) +
                   fabsf(quat_dot(b->rotation, b->rotation) - 1) <
               0.01F &&
           v3_dot(apart, apart) + v3_dot(travel, travel) + margin * margin <= FLT_MAX;
}

/* mesh_contact.c: a pair of which one is made of triangles and the other is convex. */
void zoe__find_mesh_manifolds(const shape_pair *pair, manifold_fn emit, void *context);

/* compound_contact.c: a pair of which one or both are compounds. */
void zoe__find_compound_manifolds(const shape_pair *pair, manifold_fn emit, void *context);

#endif
