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
    const touch *old_touch, *old_touch_end;
    uint32_t contact_total, touch_total;
} contact_maker;

static inline float fastest_of(const contact_maker *m, const reach *partner) {
    return max_f(m->owner.reach->distance, partner ? partner->distance : 0);
}

/* Whether one body runs into the other faster than being pushed out of an overlap could explain.
 * `closing` is how much nearer they would come in this tick. */
static inline bool is_strike(const contact_maker *m, const reach *partner, float closing) {
    return closing > PUSH_SPEED / 3 * m->tick->dt &&
           fastest_of(m, partner) > STRIKE_SPEED * m->tick->dt;
}

/* `index` is the partner's if it is awake, else NO_INDEX. */
void zoe__make_pair_contacts(contact_maker *m, reaching partner, uint32_t index);
/* The same for two particles. */
void zoe__make_touch(contact_maker *m, reaching partner, uint32_t index);
void zoe__make_limit_contacts(contact_maker *m);
/* Passes over the old contacts with ids below `partner`, noting any that end. */
void zoe__pass_old_contacts(contact_maker *m, zoe_body_id partner);

#endif
