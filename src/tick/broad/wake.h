/* Waking the islands that awake bodies would touch, so that a step meets only awake bodies and ones
 * that nothing can push. */
#ifndef ZOE_TICK_BROAD_WAKE_H
#define ZOE_TICK_BROAD_WAKE_H

#include "tick/broad/swept_bounds.h"
#include "tick/common/collect.h"

/* Makes a wake event for each such sleeper. One may repeat. */
zoe_status zoe__find_touched_sleepers(const workspace *work, const step_laws *laws,
                                      const body_set *bodies, const bounds_set *bounds,
                                      event_sink *touched);

/* Wakes their islands in the draft, and merges it. */
zoe_status zoe__wake_sleepers(const event_sink *touched, draft *d);

#endif
