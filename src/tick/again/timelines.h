/* One tick in two timelines: "then", when it was run, and "now". Both drafts have had their edits,
 * so what those did is found by comparing them, whatever their kinds. */
#ifndef ZOE_TICK_AGAIN_TIMELINES_H
#define ZOE_TICK_AGAIN_TIMELINES_H

#include "tick/common/body_set.h"
#include "tick/common/id_list.h"
#include "tick/common/laws.h"

typedef struct timelines {
    step_laws laws; /* Of both. */
    draft *then, *now;
    const zoe_world *ended; /* What the tick made then. */
} timelines;

/* The bodies and joints whose ends are to be taken from a new run. */
typedef struct dirty_ids {
    id_list bodies, joints;
} dirty_ids;

#endif
