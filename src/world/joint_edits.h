/* What edits do to joints. */
#ifndef ZOE_WORLD_JOINT_EDITS_H
#define ZOE_WORLD_JOINT_EDITS_H

#include "world/draft_joints.h"
#include "world/edit_kinds.h"

/* If a body is absent, that body is the culprit. */
zoe_status zoe__add_joint(draft *d, edit_job *job);
zoe_status zoe__remove_joint(draft *d, edit_job *job);
zoe_status zoe__change_joint(draft *d, edit_job *job);
zoe_status zoe__add_joint_force(draft *d, edit_job *job);
zoe_status zoe__set_joint_friction(draft *d, edit_job *job);
zoe_status zoe__set_joint_drive(draft *d, edit_job *job);
zoe_status zoe__set_joint_axis(draft *d, edit_job *job);
zoe_status zoe__set_joint_ratio(draft *d, edit_job *job);

/* Wakes a body's joints and the pushed bodies at their other ends: for a static or kinematic body,
 * which is in no island with them. */
void zoe__wake_joined(draft *d, zoe_body_id id);

#endif
