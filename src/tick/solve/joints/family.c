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

/* The passes of the forms that have any of their own. To prepare and to store, those follow the
 * common pass; to collide and to settle, they replace it. */
#define SIX_AXIS_PASSES                                                                       \
    {                                                                                         \
        WIDE(zoe__prepare_six_axes), WIDE(zoe__collide_six_axes), WIDE(zoe__settle_six_axes), \
            WIDE(zoe__store_six_axes)                                                         \
    }
static const batch_pass OWN_PASSES[JOINT_FORMS][ROW_PASSES] = {
    [JOINT_FORM(SIX_AXIS)] = SIX_AXIS_PASSES,
    [FORM_PINNED_AXES] = SIX_AXIS_PASSES,
    [JOINT_FORM(GEAR)] = {WIDE(zoe__prepare_gears), WIDE(zoe__collide_gears),
                          WIDE(zoe__settle_gears)},
    [FORM_DRIVEN_BALL] = {WIDE(zoe__prepare_drives), WIDE(zoe__collide_drives)},
};

static void prepare(const batches *run, uint32_t number) {
    WIDE(zoe__prepare_joints)(run, number);
    if (OWN_PASSES[run->form][PASS_PREPARE])
        OWN_PASSES[run->form][PASS_PREPARE](run, number);
}

static void collide(const batches *run, uint32_t number) {
    const batch_pass own = OWN_PASSES[run->form][PASS_COLLIDE];
    (own ? own : WIDE(zoe__collide_joints))(run, number);
}

static void settle(const batches *run, uint32_t number) {
    const batch_pass own = OWN_PASSES[run->form][PASS_SETTLE];
    (own ? own : WIDE(zoe__settle_joints))(run, number);
}

static void store(const batches *run, uint32_t number) {
    WIDE(zoe__store_joints)(run, number);
    if (OWN_PASSES[run->form][PASS_STORE])
        OWN_PASSES[run->form][PASS_STORE](run, number);
}

const constraint_family WIDE(zoe__joint_family) = {list_joints,
                                                   {[PASS_PREPARE] = prepare,
                                                    [PASS_COLLIDE] = collide,
                                                    [PASS_SETTLE] = settle,
                                                    [PASS_STORE] = store}};
