/* Move bodies: makes each new body from the old one and its motion. That is its pose, velocity,
 * sleep timers and level of effort, and which contacts it points at. The solver supplies the motion
 * of a constrained body; a free one needs only its forces. */
#ifndef ZOE_TICK_FINISH_MOVE_BODIES_H
#define ZOE_TICK_FINISH_MOVE_BODIES_H

#include "tick/common/effort.h"
#include "tick/solve/shared/context.h"

enum moved_note {
    MOVED_RESTLESS = 1,   /* On a root: its island may not sleep. */
    MOVED_LOST = 2,       /* It has left the supported range. */
    MOVED_EVENTFUL = 4,   /* Its contacts may have raised events. */
    MOVED_UNFINISHED = 8, /* It has marks, or is not pushed. */
    MOVED_BLOWN_UP = 16,  /* Its motion was past the limits, and has been cut short. */
    MOVED_WANTING = 32,   /* The step was too coarse for it. */
    MOVED_RETAKEN = 64,   /* It has taken the tick again. */
    MOVED_WITH_OLD_CONTACTS = MOVED_LOST | MOVED_EVENTFUL | MOVED_UNFINISHED
};

typedef struct moved_bodies {
    /* A pool block, in the order of the old. A body that is lost, eventful or unfinished still has
     * its old marks and points at its old contacts, from which events are found. */
    body *bodies;
    uint32_t count;
    _Atomic uint8_t *notes; /* By body, of moved_note. */
    effort *wanted;         /* By body, with MOVED_WANTING: what it needs in this tick. */
    atomic_bool any_lost, any_blown_up, any_wanting;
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

/* The bodies must be released even if this fails. */
zoe_status zoe__make_room_to_move(const workspace *work, uint32_t count, moved_bodies *moved);

/* A tile_sink whose job is a body_mover. It also reads the solution's notes on the tile's bodies.
 */
void zoe__move_tile(const void *job, const solver_context *s, const tile *of);

/* Moves every body that is in no tile. */
void zoe__move_free_bodies(const workspace *work, const solver_plan *plan, const body_mover *mover);

/* Points a new body at the contacts that this step made for it. */
ALWAYS_INLINE void adopt_contacts(const contact_set *set, uint32_t index, body *b) {
    owned_contacts owned = set->owned[index];
    b->contacts = set->contacts ? set->contacts + owned.contacts.first : NULL;
    b->contact_count = owned.contacts.end - owned.contacts.first;
    b->particle_contacts =
        set->particle_contacts ? set->particle_contacts + owned.particles.first : NULL;
    b->particle_contact_count = owned.particles.end - owned.particles.first;
}

#endif
