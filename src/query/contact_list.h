/* All of one body's contacts, however many it has. */
#ifndef ZOE_QUERY_CONTACT_LIST_H
#define ZOE_QUERY_CONTACT_LIST_H

#include "world/world.h"

#include <zoetrope/events.h>

/* It may point into itself, so it is never copied. */
typedef struct contact_list {
    zoe_contact *items; /* By partner id. */
    size_t count;
    zoe_contact few[16];
} contact_list;

/* `b` may be NULL, for none. After a failure there is nothing to release. */
zoe_status zoe__list_contacts(const zoe_world *world, const body *b, contact_list *list);
void zoe__release_contacts(contact_list *list);

#endif
