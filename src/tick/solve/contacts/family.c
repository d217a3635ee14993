/* The family of contacts between shapes. Its source is a contact_set. */
#include "tick/solve/contacts/rows.h"

static bool list_contacts(const step_laws *laws, const void *source, constraint_list *list) {
    (void)laws;
    const contact_set *set = source;
    if (set->count == 0)
        return false;
    *list = (constraint_list){.owned = COLUMN(set->owned, contacts),
                              .partners = COLUMN(set->links, partner),
                              .forms = COLUMN(set->links, form),
                              .notes = set->notes,
                              .partner_count = 1,
                              .form_count = CONTACT_FORMS,
                              .favour = 1,
                              .weight = RIGID_WEIGHT,
                              .slots = SLOT_FULL};
    for (uint32_t form = 0; form < CONTACT_FORMS; form++)
        list->batch_bytes[form] = (uint32_t)contact_bytes(form);
    return true;
}

const constraint_family WIDE(zoe__contact_family) = {list_contacts,
                                                     {[PASS_PREPARE] = WIDE(zoe__prepare_contacts),
                                                      [PASS_COLLIDE] = WIDE(zoe__collide_contacts),
                                                      [PASS_SETTLE] = WIDE(zoe__settle_contacts),
                                                      [PASS_STORE] = WIDE(zoe__store_contacts)}};
