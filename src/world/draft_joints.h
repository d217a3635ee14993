/* The joints of a world that is being made. The trees change at once. The array stays the old
 * world's, and a log of what has happened to it waits for the next merge, so that no edit has to
 * search or copy it. */
#ifndef ZOE_WORLD_DRAFT_JOINTS_H
#define ZOE_WORLD_DRAFT_JOINTS_H

#include "world/draft.h"

/* Adds an awake joint, or changes one. Its pushed bodies must be awake. */
void zoe__draft_put_joint(draft *d, zoe_joint_id id, const joint_spec *spec,
                          const joint_extras *extras);
/* Starts the count of an awake joint's turns again. */
void zoe__draft_set_joint_angle(draft *d, zoe_joint_id id, double angle);
void zoe__draft_remove_joint(draft *d, zoe_joint_id id);
void zoe__draft_rest_joint(draft *d, const joint *j);

/* Wakes the joints of a body, but no body. */
void zoe__draft_wake_joints_of(draft *d, zoe_body_id id);
void zoe__draft_remove_joints_of(draft *d, zoe_body_id id);

/* Makes the array whole. */
void zoe__draft_merge_joints(draft *d);

#endif
