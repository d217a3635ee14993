/* Which pairs are near enough to matter in a tick. The pair finders only have to offer every pair
 * that passes these tests, so no result can depend on which finder ran, or on a third body. */
#ifndef ZOE_TICK_BROAD_PAIR_TESTS_H
#define ZOE_TICK_BROAD_PAIR_TESTS_H

#include "base/hash.h"
#include "tick/broad/swept_bounds.h"

typedef struct swept_body {
    const body *body;
    const swept_bounds *bounds;
} swept_body;

/* From a's origin to b's. */
ALWAYS_INLINE quad origins_apart(swept_body a, swept_body b) {
    return quad_between(&b.body->position, &a.body->position);
}

ALWAYS_INLINE bool extents_meet(swept_body a, swept_body b) {
    quad offset = origins_apart(a, b);
    return bounds_meet(a.bounds->extent, (quad_bounds){b.bounds->extent.low + offset,
                                                       b.bounds->extent.high + offset});
}

ALWAYS_INLINE bool traits_collide(const traits *a, const traits *b) {
    return filters_meet(a, b) && !(a->aloof | b->aloof);
}

ALWAYS_INLINE bool may_collide(swept_body a, swept_body b) {
    return traits_collide(a.body->traits, b.body->traits) && extents_meet(a, b);
}

/* The same for a pair with a soft body in it. */
ALWAYS_INLINE bool may_meet_softly(swept_body a, swept_body b) {
    const traits *x = a.body->traits;
    const traits *y = b.body->traits;
    return (x->soft | y->soft) && !(x->sensor | y->sensor) && filters_meet(x, y) &&
           extents_meet(a, b);
}

/* Of two thin bodies that fly together, one may be stopped; the other must not pass it. */
ALWAYS_INLINE float pair_overrun(swept_body a, swept_body b) {
    float thickness = min_f(a.body->traits->thickness, b.body->traits->thickness);
    return min_f(min_f(travel_length(a.bounds), travel_length(b.bounds)) - thickness,
                 16 * thickness);
}

/* The gap, beyond their relative travel, within which a pair has contacts. */
ALWAYS_INLINE float pair_margin(swept_body a, swept_body b) {
    const traits *x = a.body->traits;
    const traits *y = b.body->traits;
    float margin = 2 * min_f(x->margin, y->margin) + spin_travel(a.bounds) + spin_travel(b.bounds) +
                   quad_sum(quad_abs(b.bounds->fall - a.bounds->fall));
    return max_f(margin, pair_overrun(a, b));
}

/* The same for the boundary. */
ALWAYS_INLINE float boundary_margin(swept_body a) {
    return 2 * a.body->traits->margin + spin_travel(a.bounds) + quad_sum(quad_abs(a.bounds->fall));
}

ALWAYS_INLINE bool nears_boundary(const step_laws *laws, swept_body a) {
    quad out =
        free_part(quad_between(&a.body->position, &laws->settings->limit_center), laws->locks);
    float room = 0.999F * laws->settings->limit_radius -
                 (a.body->traits->shape->extent + boundary_margin(a) + travel_length(a.bounds));
    return quad_dot(out, out) >= room * fabsf(room);
}

static inline uint64_t pair_tie(zoe_body_id a, zoe_body_id b) {
    return mix_bits(mix_bits(a) + b);
}

static inline shape_pair pair_shapes(swept_body a, swept_body b) {
    return (shape_pair){
        .a = body_placed(a.body),
        .b = body_placed(b.body),
        .travel = quad_xyz(b.bounds->travel - a.bounds->travel),
        .margin = pair_margin(a, b),
        .tie = pair_tie(a.body->id, b.body->id),
        .fixed_a = !a.body->traits->pushed,
        .fixed_b = !b.body->traits->pushed,
    };
}

/* In the world's coordinates. */
ALWAYS_INLINE quad_bounds world_bounds(swept_body a) {
    return bounds_moved(a.bounds->extent, quad_between(&a.body->position, &(dvec3){0, 0, 0}));
}

#endif
