/* The hardest blow that a pair took in a step. */
#ifndef ZOE_TICK_STEP_HIT_H
#define ZOE_TICK_STEP_HIT_H

#include "tick/narrow/contacts.h"

typedef struct hit {
    dvec3 point;
    vec3 normal; /* Towards the partner. */
    float speed; /* 0 if there was none to report. */
} hit;

/* Among a pair's manifolds, of which there is at least one. `owner` has moved. */
static inline hit hardest_hit(const contact_set *set, const body *owner, index_range pair) {
    uint32_t hardest = pair.first;
    for (uint32_t k = pair.first + 1; k < pair.end; k++)
        hardest = set->hit_speeds[k] > set->hit_speeds[hardest] ? k : hardest;
    if (set->hit_speeds[hardest] == 0)
        return (hit){.speed = 0};
    const contact *c = &set->contacts[hardest];
    return (hit){dv3_add(body_center(owner), contact_middle(c)), c->normal,
                 set->hit_speeds[hardest]};
}

#endif
