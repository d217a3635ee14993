/* The family of joints. Its source is a joint_links. */
#include "tick/solve/joints/rows.h"

static bool list_joints(const step_laws *laws, const void *source, constraint_list *list) {
    (void)laws;
    const joint_links *set = source;
    if (set->owned_count == 0)
        return false;
    *list = (constraint_list){.owned = {(const char *)set->owned.start, sizeof(uint32_t)},
                              .order = set->owned.order,
                              .partners = COLUMN(set->links, partner),
                              .forms = COLUMN(set->links, form),
                              .notes = set->notes,
                              .partner_count = 1,
                              .form_count = JOINT_FORMS,
                              .favour = JOINT_FAVOUR,
                              .weight = RIGID_WEIGHT,
                              .slots = SLOT_FULL,
                              .twisting_forms =
                                  ~((1U << FORM_TYPED) - 1) & ~(1U << JOINT_FORM(DISTANCE)),
                              .rigid_forms = 1U << JOINT_FORM(WELD),
                              .turns = true};
    for (uint32_t form = 0; form < JOINT_FORMS; form++)
        list->batch_bytes[form] = (uint32_t)joint_bytes(form);
    return true;
}

const constraint_family WIDE(zoe__joint_family) = {list_joints,
                                                   {[PASS_PREPARE] = WIDE(zoe__prepare_joints),
                                                    [PASS_COLLIDE] = WIDE(zoe__collide_joints),
                                                    [PASS_SETTLE] = WIDE(zoe__settle_joints),
                                                    [PASS_STORE] = WIDE(zoe__store_joints)}};
