/* Move soft bodies: after the rigid step, which took them to be free and to touch nothing.
 *
 * It replaces them in `step`, corrects the rigid bodies that they push, and makes one island of
 * each group. Their contacts go into `again`, as those of a retaken body do. The draft is given
 * their new traits and their ranges. */
#ifndef ZOE_TICK_SOFT_SOFT_H
#define ZOE_TICK_SOFT_SOFT_H

#include "tick/retake/retake.h"

zoe_status zoe__move_soft_bodies(const workspace *work, const step_laws *laws, const body_set *old,
                                 const body_forces *forces, const bounds_set *bounds,
                                 step_outcome *step, retakes *again, draft *to);

#endif
