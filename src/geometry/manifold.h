/* Where two shapes touch, or soon may. These functions are pure, and allocate nothing. */
#ifndef ZOE_GEOMETRY_MANIFOLD_H
#define ZOE_GEOMETRY_MANIFOLD_H

#include "geometry/shape.h"

enum {
    MANIFOLD_POINTS = 4
};

typedef struct placed_shape {
    const zoe_shape *shape;
    dvec3 position; /* Of the shape's origin. Results depend only on differences of positions. */
    quat rotation;
} placed_shape;

/* How a compound turns in the tick, and how much of a pair's margin allows for that. */
typedef struct compound_turn {
    vec3 turn; /* rad */
    float margin;
} compound_turn;

typedef struct shape_pair {
    placed_shape a, b;
    vec3 travel;  /* How far b would move relative to a in this tick, if nothing stopped it. */
    float margin; /* Points are wanted whose gap is under margin + |travel|. */
    uint64_t tie; /* Hashed from both ids: it picks a direction when the centres coincide. */
    /* Whether each is static or kinematic. An edge gives no manifold to what only skims the face
     * beside it; the rule is stricter for an edge that can be pushed. */
    bool fixed_a, fixed_b;
    const compound_turn *swings; /* a's and b's, or NULL. */
    const vec3 *last_normal;     /* Of the pair's manifold in the last tick, or NULL. */
} shape_pair;

/* A part's or a triangle's own material. A negative value leaves it to the body. */
typedef struct surface {
    float friction, restitution;
} surface;

/* Up to four points that share a normal, in the world's axes. */
typedef struct manifold {
    vec3 normal; /* Unit, from a to b. */
    uint32_t count;
    /* Midway between the surfaces, relative to a's origin, with b moved by travel * time. */
    vec3 points[MANIFOLD_POINTS];
    /* Along the normal at the start of the tick, whatever `time` is; negative in overlap. */
    float gaps[MANIFOLD_POINTS];
    /* 0 for a slow pair. A fast pair's manifold is made where its path first touches, or passes
     * closest, so that a hit has the right normal and a near miss stays a miss. */
    float time;
    uint32_t part_a, part_b; /* The compound part or the triangle; else 0. */
    surface surface_a, surface_b;
    uint32_t material; /* The number of the triangle's; else 0. */
} manifold;

typedef void (*manifold_fn)(void *context, const manifold *found);

/* Passes each manifold of the pair to `emit`, in an order that depends on the pair alone. Whatever
 * the pair's numbers are, a manifold's are finite and its normal is unit. */
void zoe__find_manifolds(const shape_pair *pair, manifold_fn emit, void *context);

/* The same for `pair->a` against the inside of a sphere about `pair->b.position`, or of a circle
 * in x and y if `planar`. `pair->b.shape` is unused. */
void zoe__find_limit_manifolds(const shape_pair *pair, float radius, bool planar, manifold_fn emit,
                               void *context);

/* Whether the two shapes share a point. */
bool zoe__shapes_overlap(const placed_shape *a, const placed_shape *b);

/* A unit vector hashed from `tie`, never near the z axis, so that it also parts planar bodies. */
vec3 zoe__tie_direction(uint64_t tie);

#endif
