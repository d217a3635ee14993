/* The level of effort of each island: the last step of finding them.
 *
 * It is the most that any of its bodies asks for, or that a rebound needs; or, if
 * that is more, what its heaviest body would need to hang from its lightest link. That guess spares
 * a machine the stretch that it would have to undo. An island's effort times its bodies stays
 * within a budget, and a large one has the base effort. */
#ifndef ZOE_TICK_GRAPH_EFFORT_H
#define ZOE_TICK_GRAPH_EFFORT_H

#include "tick/graph/islands.h"

/* Sets the level of each root with ISLAND_STRAINED. */
zoe_status zoe__choose_levels(const workspace *work, const step_laws *laws, const body_set *bodies,
                              const body_forces *forces, const island_set *islands,
                              const uint8_t **levels);

#endif
