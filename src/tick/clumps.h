/* Each contact caps the speed at which it parts an overlap, but in a clump those speeds add up, and
 * so do the pushes in a crowd of particles. So such bodies have a cap of their own. */
#ifndef ZOE_TICK_CLUMPS_H
#define ZOE_TICK_CLUMPS_H

#include "tick/solver.h"

/* Gives NOTE_IN_CLUMP to the partners of embedded bodies. */
void zoe__find_clumps(tick *t);

ALWAYS_INLINE bool needs_cap(const tick *t, uint32_t index, bool many_partners, quad velocity,
                             quad shift) {
    float most = PUSH_SPEED * t->dt;
    uint16_t notes = notes_of(t, index);
    if (!(notes & (NOTE_PARTICLE | NOTE_IN_CLUMP)) || notes & NOTE_STRUCK ||
        (quad_dot(velocity, velocity) <= PUSH_SPEED * PUSH_SPEED &&
         quad_dot(shift, shift) <= most * most))
        return false;
    return notes & NOTE_IN_CLUMP ||
           (many_partners && reach_distance(&t->reach[index]) < STRIKE_SPEED * t->dt);
}

/* Shortens what the solver found for a body that has not moved yet. */
void zoe__cap_pushes(const tick *t, uint32_t index, quad *velocity, quad *shift);

#endif
