/* Contacts between two leaves of the trees of soft bodies. */
#ifndef ZOE_TICK_SOFT_LEAVES_H
#define ZOE_TICK_SOFT_LEAVES_H

#include "tick/soft/group.h"

/* One worker's search of a pair of members, or of one against itself. */
typedef struct soft_search {
    const group *g;
    arena *scratch;
    list found;
    float thickness; /* The gap that surfaces keep. */
    float slack;     /* How much further than their ways they may go. */
    float friction;
    bool own; /* The two are one. */
} soft_search;

typedef struct leaf {
    const member *of;
    const facet *facets;
    uint32_t count;
} leaf;

void zoe__touch_leaves(soft_search *s, leaf a, leaf b);

#endif
