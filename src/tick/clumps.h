/* Each contact caps the speed at which it parts an overlap, but in a clump those speeds add up, and
 * so do the pushes in a crowd of particles. So such bodies have a cap of their own. */
#ifndef ZOE_TICK_CLUMPS_H
#define ZOE_TICK_CLUMPS_H

#include "tick/solver.h"

/* Gives NOTE_IN_CLUMP to the partners of embedded bodies. */
void zoe__find_clumps(tick *t);

static inline bool may_be_capped(const tick *t, uint32_t index, float degree) {
    bool crowded = degree > 1 && body_is_particle(&t->bodies[index]) &&
                   t->reach[index].distance < STRIKE_SPEED * t->dt;
    return (crowded || has_note(t, index, NOTE_IN_CLUMP)) && !has_note(t, index, NOTE_STRUCK);
}

/* Shortens what the solver found for a body that has not moved yet. */
void zoe__cap_pushes(const tick *t, uint32_t index, vec3 *velocity, vec3 *shift);

#endif
