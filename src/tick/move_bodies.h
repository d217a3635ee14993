/* Between a world's bodies and the solver's. */
#ifndef ZOE_TICK_MOVE_BODIES_H
#define ZOE_TICK_MOVE_BODIES_H

#include "tick/solver.h"

/* Sets all but the frame's `degree` and `lively`. */
void zoe__load_body(const tick *t, const body *b, body_drive *drive, body_frame *frame);
body_medium zoe__medium_of(const tick *t, const body *b);

/* Writes a body into the new world, from its final velocity and its displacement. `jointed` is
 * NULL unless the substeps have turned it already. */
void zoe__move_solved_body(const tick *t, uint32_t index, const body_frame *frame,
                           const solver_body *solved, const body_turn *jointed);

/* For a fast body that has just been moved from `old`, its centre by `shift`. */
void zoe__hold_in_front(const tick *t, uint32_t index, const body *old, vec3 shift);

/* Moves every body that has no constraint. These need no buffers. */
void zoe__move_free_bodies(tick *t);

/* A turn and a spin, both as if the inertia had stayed as it was at the start of the tick. */
typedef struct turning {
    vec3 turn, spin;
    const body_turn *jointed; /* If set, it holds the true ones. */
} turning;

/* Turns a body whose moments differ as a free body turns, keeping its angular momentum. That is
 * the gyroscopic term. Returns the new rotation and sets the new spin. */
quat zoe__tumble(const zoe_shape *shape, quat rotation, turning frozen, vec3 *spin);

#endif
