/* Spread: makes dirty every pushed body that a dirty one is linked to or whose zone it meets, and
 * so on, and finds the bystanders. Pairs are looked for only in a window round the dirty zones,
 * which widens until they stop growing out of it. */
#ifndef ZOE_TICK_AGAIN_SPREAD_H
#define ZOE_TICK_AGAIN_SPREAD_H

#include "tick/again/zones.h"

/* False, with the set unfinished, if it reaches too much or memory ran out. */
bool zoe__spread_dirt(const workspace *work, const zone_set *zones, dirty_set *set);

#endif
