/* For each body, the awake bodies that own a contact with it.
 *
 * A tick does not make this. Building it costs as much as a few scans of the contacts, so the first
 * few questions put to a world scan, and the next builds it. It is published by compare-and-swap:
 * threads that race each build their own, and the losers let theirs go. */
#ifndef ZOE_WORLD_CONTACT_INDEX_H
#define ZOE_WORLD_CONTACT_INDEX_H

#include "world/world.h"

typedef struct contact_index contact_index;

/* One owner in the chain of a partner's. A chain rises through the awake array. */
typedef struct owner_link {
    zoe_body_id partner;
    uint32_t owner; /* Its index. */
    uint32_t next;  /* How many links back the next one lies; 0 at the end. */
} owner_link;

/* NULL if the caller is to scan: an index would not pay yet, or there is no memory for one. */
const contact_index *zoe__contact_index(const zoe_world *world);

/* Both return NULL at the end. */
const owner_link *zoe__first_owner(const contact_index *index, zoe_body_id partner);
static inline const owner_link *next_owner(const owner_link *link) {
    return link->next > 0 ? link - link->next : NULL;
}

#endif
