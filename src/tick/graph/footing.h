/* The first level of a structure that has just been built. No constraint has shown its load yet,
 * and a tall or long one would have sunk far by the time that one did. So the load is reckoned from
 * its weight and its footings: the constraints with bodies that do not give. */
#ifndef ZOE_TICK_GRAPH_FOOTING_H
#define ZOE_TICK_GRAPH_FOOTING_H

#include "tick/graph/islands.h"

/* Sets `first_level` for each island that `is_new`. Running out of memory marks the scratch as
 * failed. */
void zoe__guess_first_levels(const workspace *work, const step_laws *laws, const body_set *bodies,
                             const body_forces *forces, const constraint_set *constraints,
                             const island_set *islands, island_effort *efforts);

#endif
