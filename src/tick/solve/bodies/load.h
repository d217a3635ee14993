/* A world's body in the solver's terms. `h` is the substep. */
#ifndef ZOE_TICK_SOLVE_BODIES_LOAD_H
#define ZOE_TICK_SOLVE_BODIES_LOAD_H

#include "tick/solve/shared/context.h"

/* Sets all but the frame's `load` and `unsettled`. */
void zoe__load_body(const step_laws *laws, const body *b, const body_forces *forces, uint32_t index,
                    float h, body_dynamics *dynamics, body_frame *frame);
/* `fluid` may be NULL. */
body_drag zoe__drag_of(const traits *kind, const fluid_force *fluid, float h);
body_medium zoe__medium_of(const step_laws *laws, const body *b, float h);

/* Puts a tile's bodies in its context, and writes their routes. */
void zoe__load_tile(const solver_context *s, const tile *of);

#endif
