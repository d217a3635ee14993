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

static inline bool extents_meet(reaching a, reaching b) {
    vec3 offset = dv3_sub(b.body->position, a.body->position);
    aabb moved = {v3_add(b.reach->extent.min, offset), v3_add(b.reach->extent.max, offset)};
    return aabb_meets(&a.reach->extent, &moved);
}

static inline bool may_collide(reaching a, reaching b) {
    const traits *x = a.body->traits;
    const traits *y = b.body->traits;
    return filters_meet(x, y) && !x->sensor && !y->sensor && extents_meet(a, b);
}

/* The gap, beyond their relative travel, within which a pair has contacts. */
static inline float pair_margin(reaching a, reaching b) {
    const traits *x = a.body->traits;
    const traits *y = b.body->traits;
    vec3 fall = v3_abs(v3_sub(b.reach->fall, a.reach->fall));
    float margin = 2 * min_f(x->margin, y->margin) + a.reach->swing + b.reach->swing +
                   (fall.x + fall.y + fall.z);
    /* Of two thin bodies that fly together, one may be stopped; the other must not pass it. */
    float thickness = min_f(x->shape->thickness, y->shape->thickness);
    float overrun = min_f(a.reach->distance, b.reach->distance) - thickness;
    return max_f(margin, min_f(overrun, 16 * thickness));
}

static inline uint64_t pair_tie(zoe_body_id a, zoe_body_id b) {
    return mix_bits(mix_bits(a) + b);
}

static inline shape_pair pair_shapes(reaching a, reaching b) {
    return (shape_pair){
        .a = body_placed(a.body),
        .b = body_placed(b.body),
        .travel = v3_sub(b.reach->travel, a.reach->travel),
        .margin = pair_margin(a, b),
        .tie = pair_tie(a.body->id, b.body->id),
        .fixed_a = !a.body->traits->pushed,
        .fixed_b = !b.body->traits->pushed,
    };
}

/* In the world's coordinates. */
static inline aabb reach_bounds(const tick *t, uint32_t index) {
    return aabb_at(t->bodies[index].position, t->reach[index].extent);
}

#endif
