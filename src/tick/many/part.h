/* Part: one world's share of a joined step, as if it had taken that step alone. */
#ifndef ZOE_TICK_MANY_PART_H
#define ZOE_TICK_MANY_PART_H

#include "tick/step/step.h"

typedef struct joined_step {
    body_set bodies;
    bounds_set bounds;
    step_outcome outcome;
} joined_step;

/* The arrays that a world keeps are copies, so that it does not keep the other worlds' alive. The
 * share has only what retaking and publishing read. `out` must be released even if this fails. */
zoe_status zoe__part_step(const workspace *work, const joined_step *all, const body_set *own,
                          bounds_set *bounds, step_outcome *out);

#endif
