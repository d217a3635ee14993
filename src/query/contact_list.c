#include "query/contact_list.h"

#include "base/error.h"

zoe_status zoe__list_contacts(const zoe_world *world, const body *b, contact_list *list) {
    list->items = list->few;
    list->count = 0;
    if (b)
        TRY(zoe_world_contacts(world, b->id, list->few, COUNT_OF(list->few), &list->count));
    if (!b || list->count <= COUNT_OF(list->few))
        return ZOE_OK;
    list->items = zoe__block_take(zoe__block_pool(world), list->count * sizeof *list->items);
    if (!list->items)
        return FAIL_MEMORY();
    zoe_status status = zoe_world_contacts(world, b->id, list->items, list->count, &list->count);
    if (status != ZOE_OK)
        zoe__release_contacts(list);
    return status;
}

void zoe__release_contacts(contact_list *list) {
    if (list->items != list->few)
        zoe__block_release(list->items);
}
