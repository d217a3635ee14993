/* The two ways in which an island can take more work in a tick. Each level doubles it. */
#ifndef ZOE_TICK_COMMON_EFFORT_H
#define ZOE_TICK_COMMON_EFFORT_H

#include "tick/common/constants.h"
#include "tick/common/effort_constants.h"
#include "world/body.h"

typedef struct effort {
    uint8_t inner; /* Of inner ticks, each with contacts of its own. */
    uint8_t total; /* Of substeps in the whole tick, so at least `inner`. */
} effort;

static inline effort greater_effort(effort a, effort b) {
    return (effort){(uint8_t)max_u(a.inner, b.inner), (uint8_t)max_u(a.total, b.total)};
}

/* How far a joint on a body may give under its load, m. */
static inline float allowed_gap(const body *b) {
    return min_f(MOST_GAP, GAP_SHARE * b->traits->shape->bounding_radius);
}

/* The same for a contact, by the thickness of its thinner body. */
static inline float allowed_sag(float thickness) {
    return min_f(MOST_SAG, SAG_SHARE * thickness);
}

static inline float least_inverse_inertia(const body *b) {
    vec3 root = b->traits->inverse_inertia_root;
    float least = min_f(root.x, min_f(root.y, root.z));
    return least * least;
}

/* How many halvings bring `excess` down to 1, up to `most`. */
static inline uint32_t halvings(float excess, uint32_t most) {
    uint32_t count = 0;
    while (count < most && excess > (float)(1U << count))
        count++;
    return count;
}

#endif
