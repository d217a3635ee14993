/* Between a world's bodies and the solver's. */
#ifndef ZOE_TICK_MOVE_BODIES_H
#define ZOE_TICK_MOVE_BODIES_H

#include "tick/solver.h"

/* Sets all but the frame's `degree` and `lively`. */
void zoe__load_body(const tick *t, const body *b, body_drive *drive, body_frame *frame);
body_drag zoe__drag_of(const tick *t, const traits *kind);
body_medium zoe__medium_of(const tick *t, const body *b);

/* Puts a tile's bodies on its stage, and writes their routes. */
void zoe__load_tile(const stage *s, const tile *of);
/* Writes them into the new world, from their final velocities and their displacements. */
void zoe__move_tile(const stage *s, const tile *of);

/* Gives a body of the new world the contacts that this tick made for it. */
ALWAYS_INLINE void adopt_contacts(const tick *t, uint32_t index, body *b) {
    holdings held = t->holdings[index];
    b->contacts = t->contacts + held.first_contact;
    b->contact_count = held.contact_count;
    b->particle_contacts = t->touches + held.first_touch;
    b->particle_contact_count = held.particle_contact_count;
}

/* For a fast body that has just been moved from `old`, its centre by `shift`. */
void zoe__hold_in_front(const tick *t, uint32_t index, const body *old, vec3 shift);

/* Moves every body that has no constraint. These need no buffers. */
void zoe__move_free_bodies(tick *t);

/* Turns a body whose moments differ as a free body turns, keeping its angular momentum. That is
 * the gyroscopic term. `turn` and `spin` are as if its inertia had stayed as it was at the start of
 * the tick. Returns the new rotation and sets the new spin. */
quad zoe__tumble(const zoe_shape *shape, quad rotation, quad turn, quad *spin);

#endif
