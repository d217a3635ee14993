/* The passes over a tile's bodies, at one width. `number` counts the substeps, or the settling
 * passes, from 0. */
#ifndef ZOE_TICK_SOLVE_BODIES_PASSES_H
#define ZOE_TICK_SOLVE_BODIES_PASSES_H

#include "tick/solve/shared/wide.h"

typedef enum body_pass {
    PREDICT,
    ADVANCE,
    ADVANCE_LAST,
    SETTLE
} body_pass;

/* For a light tile of a planar world. */
void WIDE(zoe__pass_planar_particles)(const solver_context *s, const tile *of, body_pass pass);

/* From the impulses that are carried over, without moving. */
void WIDE(zoe__predict)(const solver_context *s, const tile *of, uint32_t number);
void WIDE(zoe__advance)(const solver_context *s, const tile *of, uint32_t number);
void WIDE(zoe__merge_settled)(const solver_context *s, const tile *of, uint32_t number);

/* Each ends by publishing the bodies' turns and their predicted spins. A substep's velocity belongs
 * to its middle, so for settling they publish the pose in the middle of the last. */
typedef enum turn_pass {
    TURN_START,
    TURN_ADVANCE,
    TURN_LAST,
    TURN_FREEZE, /* After the first settling pass... */
    TURN_SETTLE, /* ...and after the others. */
    TURN_FINISH
} turn_pass;

uint32_t WIDE(zoe__turn_bytes)(void);
void WIDE(zoe__turn_bodies)(const solver_context *s, const tile *of, turn_pass pass);

#endif
