/* Move bodies: makes each new body from the old one and its motion. That is its pose, velocity,
 * sleep timers and level of effort, and which contacts it points at. The solver supplies the motion
 * of a constrained body; a free one needs only its forces. */
#ifndef ZOE_TICK_FINISH_MOVE_BODIES_H
#define ZOE_TICK_FINISH_MOVE_BODIES_H

#include "tick/solve/shared/context.h"

enum moved_note {
    MOVED_RESTLESS = 1,   /* On a root: its island may not sleep. */
    MOVED_LOST = 2,       /* It has left the supported range. */
    MOVED_EVENTFUL = 4,   /* Its contacts may have raised events. */
    MOVED_UNFINISHED = 8, /* It has marks, or is not pushed. */
    MOVED_BLOWN_UP = 16   /* Its motion was past the limits, and has been cut short. */
};

typedef struct moved_bodies {
    /* The new world's array, in the order of the old. A body that is lost, eventful or unfinished
     * still has its old marks and points at its old contacts, from which events are found.
     *
     * Where edits have already copied the old bodies, this is that same copy. So once a body has
     * moved, no phase may read the old one. Bodies that are not pushed, which others read, move
     * last. */
    body *bodies;
    uint32_t count;
    _Atomic uint8_t *notes; /* By body, of moved_note. */
    atomic_bool any_lost, any_blown_up;
} moved_bodies;

/* The phase's inputs, and last its output. */
typedef struct body_mover {
    step_laws laws;
    body_set old;
    body_forces forces;
    bounds_set bounds;
    contact_set contacts;
    island_set islands;
    moved_bodies *moved;
} body_mover;

/* Gives a merged draft an array for its new bodies, and readies `moved` to fill it. */
zoe_status zoe__make_room_to_move(const workspace *work, draft *d, moved_bodies *moved);

/* A tile_sink whose job is a body_mover. It also reads the solution's notes on the tile's bodies.
 */
void zoe__move_tile(const void *job, const solver_context *s, const tile *of);

/* Moves every body that is in no tile. */
void zoe__move_free_bodies(const workspace *work, const solver_plan *plan, const body_mover *mover);

/* Points a new body at the contacts that this step made for it. */
ALWAYS_INLINE void adopt_contacts(const contact_set *set, uint32_t index, body *b) {
    owned_contacts owned = set->owned[index];
    b->contacts = set->contacts + owned.contacts.first;
    b->contact_count = owned.contacts.end - owned.contacts.first;
    b->particle_contacts = set->particle_contacts + owned.particles.first;
    b->particle_contact_count = owned.particles.end - owned.particles.first;
}

#endif
