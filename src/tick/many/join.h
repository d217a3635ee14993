/* Join: lays the bodies and joints of some small worlds end to end, so that they take one step
 * together. Islands do not affect each other, so each world gets the bits of a step alone. */
#ifndef ZOE_TICK_MANY_JOIN_H
#define ZOE_TICK_MANY_JOIN_H

#include "tick/common/body_set.h"

enum {
    /* A larger world fills the lanes by itself, and every pair of its bodies would be too many. */
    MOST_JOINED_BODIES = 64
};

/* The drafts are merged, and have equal settings. */
zoe_status zoe__join_worlds(const workspace *work, draft *const *drafts, uint32_t count,
                            body_set *joined);

#endif
