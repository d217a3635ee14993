/* The contacts of one pair: made from its manifolds or kept from the last tick, with the last
 * tick's impulses carried over. */
#ifndef ZOE_TICK_PAIR_CONTACTS_H
#define ZOE_TICK_PAIR_CONTACTS_H

#include "tick/reach.h"
#include "tick/slab.h"
#include "tick/solver.h"

/* An overlap deeper than this (m) is pushed out fast enough for the speeds to add up. */
#define EMBEDDED_DEPTH 0.02F

/* One worker's state as it goes through a body's partners, in id order. */
typedef struct contact_maker {
    _Alignas(CACHE_LINE) const tick *tick;
    slab contacts, touches;
    reaching owner;
    uint32_t index;
    uint16_t notes;
    uint16_t all_notes;           /* Of every body so far. */
    const contact *old, *old_end; /* The owner's contacts from the last tick, not yet passed. */
    const particle_contact *old_touch, *old_touch_end;
    uint32_t contact_total, touch_total;
} contact_maker;

/* The awake partners that a body has yet to meet. One may repeat. */
typedef struct candidates {
    const uint32_t *next, *end;
} candidates;

/* One body strikes the other if both of these hold: it runs into it faster than being pushed out of
 * an overlap could explain. `closing` is how much nearer they would come in this tick. */
ALWAYS_INLINE bool is_fast_pair(const contact_maker *m, const reach *partner) {
    return max_f(reach_distance(m->owner.reach), partner ? reach_distance(partner) : 0) >
           STRIKE_SPEED * m->tick->dt;
}

ALWAYS_INLINE bool is_closing(const contact_maker *m, float closing) {
    return closing > PUSH_SPEED / 3 * m->tick->dt;
}

/* `index` is the partner's if it is awake, else NO_INDEX. */
void zoe__make_pair_contacts(contact_maker *m, reaching partner, uint32_t index);
/* The same for a particle and its next partners, while they are particles with ids under `below`.
 */
void zoe__make_touches(contact_maker *m, candidates *awake, zoe_body_id below);
void zoe__make_limit_contacts(contact_maker *m);
/* Passes over the old contacts with ids below `partner`, noting any that end. */
ALWAYS_INLINE void pass_old_contacts(contact_maker *m, zoe_body_id partner) {
    for (; m->old != m->old_end && m->old->partner < partner; m->old++)
        if (m->old->flags & CONTACT_TOUCHING)
            m->notes |= NOTE_EVENTFUL;
}

#endif
