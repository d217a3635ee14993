/* Find differences: makes dirty every body that is not the same in the two drafts, in any bit, in
 * resting, in a joint, or in the sensors that it overlaps. */
#ifndef ZOE_TICK_AGAIN_DIFFERENCES_H
#define ZOE_TICK_AGAIN_DIFFERENCES_H

#include "tick/again/dirty_set.h"

/* False, with the set unfinished, if they are too many or memory ran out. */
bool zoe__find_differences(const workspace *work, dirty_set *set);

#endif
