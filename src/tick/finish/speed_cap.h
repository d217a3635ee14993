/* Each contact caps the speed at which it parts an overlap, but in a clump those speeds add up, and
 * so do the pushes in a crowd of particles. So such bodies have a cap of their own. */
#ifndef ZOE_TICK_FINISH_SPEED_CAP_H
#define ZOE_TICK_FINISH_SPEED_CAP_H

#include "tick/finish/move_bodies.h"

ALWAYS_INLINE bool needs_cap(const body_mover *mover, uint32_t index, bool crowded, quad velocity,
                             quad shift) {
    float most = PUSH_SPEED * mover->laws.dt;
    uint32_t notes = notes_at(mover->contacts.notes, index);
    if (!(mover->forces.notes[index] & BODY_PARTICLE || notes & NOTE_IN_CLUMP) ||
        notes & NOTE_STRUCK ||
        (quad_dot(velocity, velocity) <= PUSH_SPEED * PUSH_SPEED &&
         quad_dot(shift, shift) <= most * most))
        return false;
    /* In a lone pair no speeds add up, and a cap would only lose momentum. */
    if (notes & NOTE_IN_CLUMP)
        return size_of(&mover->islands, island_of(&mover->islands, index)) != 2;
    return crowded && travel_length(&mover->bounds.items[index]) < STRIKE_SPEED * mover->laws.dt;
}

/* Shortens what the solver found for a body that has not moved yet. */
void zoe__cap_pushes(const body_mover *mover, uint32_t index, quad *velocity, quad *shift);

#endif
