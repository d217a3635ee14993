/* The contacts of one pair: made from its manifolds or kept from the last tick, with the last
 * tick's impulses carried over. */
#ifndef ZOE_TICK_PAIR_CONTACTS_H
#define ZOE_TICK_PAIR_CONTACTS_H

#include "tick/reach.h"

/* An array of the new world, which workers fill a slab at a time, so its layout depends on timing.
 * Nothing reads it except through a body's own range. */
typedef struct slab_source {
    _Alignas(CACHE_LINE) atomic_uint claimed; /* Past `room` if the array was too small. */
    uint32_t room;
    char *items;
    size_t item_size;
    char *links; /* A scratch record for each item, which moves with it. */
    size_t link_size;
} slab_source;

typedef struct slab {
    slab_source *source;
    uint32_t first; /* Of the present body's range. */
    uint32_t next, end;
} slab;

enum {
    SLAB_ITEMS = 32
};

/* Moves the present body's range to a new slab. False if the array is full. */
bool zoe__next_slab(slab *s);

/* The index of one more item, or NO_INDEX. */
static inline uint32_t slab_add(slab *s) {
    return s->next < s->end || zoe__next_slab(s) ? s->next++ : NO_INDEX;
}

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

/* `index` is the partner's if it is awake, else NO_INDEX. */
void zoe__make_pair_contacts(contact_maker *m, reaching partner, uint32_t index);
/* The same for two particles. */
void zoe__make_touch(contact_maker *m, reaching partner, uint32_t index);
void zoe__make_limit_contacts(contact_maker *m);
/* Passes over the old contacts with ids below `partner`, noting any that end. */
void zoe__pass_old_contacts(contact_maker *m, zoe_body_id partner);

#endif
