/* What edits do to joints. */
#ifndef ZOE_TICK_JOINT_EDITS_H
#define ZOE_TICK_JOINT_EDITS_H

#include "world/draft_joints.h"
#include "world/edits.h"

static inline bool is_joint_edit(uint32_t kind) {
    return kind == EDIT_ADD_JOINT || kind == EDIT_REMOVE_JOINT || kind == EDIT_CHANGE_JOINT;
}

/* If it is a body that is absent, `*culprit` becomes that body's id. */
zoe_status zoe__edit_joint(draft *d, const edit *record, uint64_t *culprit);

/* Wakes a body's joints and the pushed bodies at their other ends: for a static or kinematic body,
 * which is in no island with them. */
void zoe__wake_joined(draft *d, zoe_body_id id);

#endif
