/* Which pairs are near enough to matter in a tick. The pair finders only have to offer every pair
 * that passes these tests, so no result can depend on which finder ran, or on a third body. */
#ifndef ZOE_TICK_REACH_H
#define ZOE_TICK_REACH_H

#include "base/hash.h"
#include "tick/tick.h"

typedef struct reaching {
    const body *body;
    const reach *reach;
} reaching;

/* From a's origin to b's. */
ALWAYS_INLINE quad origins_apart(reaching a, reaching b) {
    return quad_between(&b.body->position, &a.body->position);
}

ALWAYS_INLINE bool extents_meet(reaching a, reaching b) {
    quad offset = origins_apart(a, b);
    return bounds_meet(a.reach->extent,
                       (quad_bounds){b.reach->extent.low + offset, b.reach->extent.high + offset});
}

ALWAYS_INLINE bool traits_collide(const traits *a, const traits *b) {
    return filters_meet(a, b) && !(a->sensor | b->sensor);
}

ALWAYS_INLINE bool may_collide(reaching a, reaching b) {
    return traits_collide(a.body->traits, b.body->traits) && extents_meet(a, b);
}

/* The gap, beyond their relative travel, within which a pair has contacts. */
ALWAYS_INLINE float pair_margin(reaching a, reaching b) {
    const traits *x = a.body->traits;
    const traits *y = b.body->traits;
    float margin = 2 * min_f(x->margin, y->margin) + reach_swing(a.reach) + reach_swing(b.reach) +
                   quad_sum(quad_abs(b.reach->fall - a.reach->fall));
    /* Of two thin bodies that fly together, one may be stopped; the other must not pass it. */
    float thickness = min_f(x->thickness, y->thickness);
    float overrun = min_f(reach_distance(a.reach), reach_distance(b.reach)) - thickness;
    return max_f(margin, min_f(overrun, 16 * thickness));
}

/* The same for the limit. */
ALWAYS_INLINE float limit_margin(reaching a) {
    return 2 * a.body->traits->margin + reach_swing(a.reach) + quad_sum(quad_abs(a.reach->fall));
}

ALWAYS_INLINE bool nears_limit(const tick *t, reaching a) {
    quad out = free_part(quad_between(&a.body->position, &t->settings->limit_center), t->locks);
    float room = 0.999F * t->settings->limit_radius -
                 (a.body->traits->shape->extent + limit_margin(a) + reach_distance(a.reach));
    return quad_dot(out, out) >= room * fabsf(room);
}

static inline uint64_t pair_tie(zoe_body_id a, zoe_body_id b) {
    return mix_bits(mix_bits(a) + b);
}

static inline shape_pair pair_shapes(reaching a, reaching b) {
    return (shape_pair){
        .a = body_placed(a.body),
        .b = body_placed(b.body),
        .travel = quad_xyz(b.reach->travel - a.reach->travel),
        .margin = pair_margin(a, b),
        .tie = pair_tie(a.body->id, b.body->id),
        .fixed_a = !a.body->traits->pushed,
        .fixed_b = !b.body->traits->pushed,
    };
}

/* In the world's coordinates. */
ALWAYS_INLINE quad_bounds reach_bounds(const tick *t, uint32_t index) {
    return bounds_moved(t->reach[index].extent,
                        quad_between(&t->bodies[index].position, &(dvec3){0, 0, 0}));
}

#endif
