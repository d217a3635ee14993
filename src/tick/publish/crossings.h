/* Whether two bodies passed through each other between the start of a tick and its end. */
#ifndef ZOE_TICK_PUBLISH_CROSSINGS_H
#define ZOE_TICK_PUBLISH_CROSSINGS_H

#include "tick/common/effort_constants.h"
#include "tick/publish/publish.h"

/* The way that a body went. It is straight between its poses, which are at equal times. */
typedef struct passage {
    const body *last;
    const body *first;
    const retaken_body *retaken; /* With the poses between, or NULL. */
} passage;

static inline passage passage_at(const tick_outcome *outcome, uint32_t index) {
    const moved_bodies *moved = &outcome->step->moved;
    return (passage){&moved->bodies[index], &outcome->old->awake[index],
                     retaken_at(outcome->again, moved, index)};
}

static inline passage passage_at_rest(const body *b) {
    return (passage){b, b, NULL};
}

/* Of all the way, in the world's coordinates. */
aabb zoe__passage_bounds(const passage *way);

/* It may overlook a pair that moved by under CROSSING_SHARE of the thinner one's thickness. */
bool zoe__passages_cross(const passage *a, const passage *b);

#endif
