/* Solve: takes every tile of the plan through its substeps, and settles its impacts.
 *
 * It makes the solution's notes. Through the plan's constraints it also fills in what their phases
 * left for it: each contact's impulses, CONTACT_TOUCHING and hit speed, and each joint's state. It
 * writes no body: their motion, and the strain of what each owns, go to the sink, a tile at a time.
 */
#ifndef ZOE_TICK_SOLVE_SOLVE_H
#define ZOE_TICK_SOLVE_SOLVE_H

#include "tick/solve/shared/context.h"

zoe_status zoe__solve(const workspace *work, const step_laws *laws, const body_set *bodies,
                      const body_forces *forces, const island_set *islands, const solver_plan *plan,
                      tile_sink sink, solution *solved);

#endif
