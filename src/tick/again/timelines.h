/* One tick in two timelines: "then", when it was run, and "now". Both drafts have had their edits,
 * so what those did is found by comparing them, whatever their kinds. */
#ifndef ZOE_TICK_AGAIN_TIMELINES_H
#define ZOE_TICK_AGAIN_TIMELINES_H

#include "tick/common/body_set.h"
#include "tick/common/laws.h"

typedef struct timelines {
    step_laws laws; /* Of both. */
    draft *then, *now;
    const zoe_world *ended; /* What the tick made then. */
} timelines;

/* The bodies and joints whose ends are to be taken from a new run, by rising id. */
typedef struct id_list {
    const uint64_t *ids;
    uint32_t count;
} id_list;

typedef struct dirty_ids {
    id_list bodies, joints;
} dirty_ids;

static inline bool has_id(id_list of, uint64_t id) {
    uint32_t low = 0;
    for (uint32_t high = of.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (of.ids[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < of.count && of.ids[low] == id;
}

#endif
