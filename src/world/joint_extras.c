/* The public calls that edit a joint's friction, drive, axes and ratio, and the values that they
 * refuse. */
#include "base/error.h"
#include "world/edits.h"

#include <string.h>

const joint_extras zoe__no_extras = {.ratio = 1, .drive = {{0, 0, 0, 1}, 0, 1, ZOE_UNLIMITED}};

/* ---- Checks */

zoe_status zoe__check_drive(zoe_drive *drive) {
    TRY(zoe__check_rotation("drive.rotation", &drive->rotation));
    TRY(zoe__check_range("drive.hertz", drive->hertz, 0, 1e6));
    TRY(zoe__check_range("drive.damping_ratio", drive->damping_ratio, 0, 1e6));
    if (drive->max_torque > ZOE_UNLIMITED)
        drive->max_torque = ZOE_UNLIMITED;
    return zoe__check_range("drive.max_torque", drive->max_torque, 0, ZOE_UNLIMITED);
}

zoe_status zoe__check_axis(uint32_t which, zoe_joint_axis *axis) {
    static const char *const names[] = {"x", "y", "z", "spin_x", "spin_y", "spin_z"};
    TRY(zoe__check_range("which", which, 0, ZOE_AXIS_COUNT - 1));
    joint_tuning like = {
        .low = axis->low, .high = axis->high, .motor = axis->motor, .spring = axis->spring};
    if (zoe__check_tuning(&like) != ZOE_OK)
        return FAIL(ZOE_ERROR_ARGUMENT, "%s.%s", names[which], zoe_last_error());
    *axis = (zoe_joint_axis){like.low, like.high, like.motor, like.spring};
    return ZOE_OK;
}

#define IS_SET(extras, member)                                                     \
    (memcmp((const char *)&(extras)->member, (const char *)&zoe__no_extras.member, \
            sizeof zoe__no_extras.member) != 0)

zoe_status zoe__check_extras(uint32_t type, joint_extras *extras) {
    TRY(zoe__check_range("friction", extras->friction, 0, FLT_MAX));
    TRY(zoe__check_range("ratio", extras->ratio, -MOST_GEAR_RATIO, MOST_GEAR_RATIO));
    if (IS_SET(extras, drive))
        TRY(zoe__check_drive(&extras->drive));
    for (uint32_t i = 0; type == ZOE_JOINT_SIX_AXIS && i < ZOE_AXIS_COUNT; i++)
        TRY(zoe__check_axis(i, &extras->axes[i]));
    if (extras->friction > 0 && (type == ZOE_JOINT_WELD || type == ZOE_JOINT_GEAR))
        return FAIL(ZOE_ERROR_ARGUMENT, "friction is not for a weld or a gear");
    if (type != ZOE_JOINT_GEAR && IS_SET(extras, ratio))
        return FAIL(ZOE_ERROR_ARGUMENT, "ratio is only for a gear");
    if (type != ZOE_JOINT_BALL && IS_SET(extras, drive))
        return FAIL(ZOE_ERROR_ARGUMENT, "drive is only for a ball joint");
    if (type != ZOE_JOINT_SIX_AXIS && IS_SET(extras, axes))
        return FAIL(ZOE_ERROR_ARGUMENT, "axes are only for a six-axis joint");
    return ZOE_OK;
}

/* ---- Calls */

zoe_status zoe_set_joint_friction(zoe_edits *edits, zoe_joint_id id, float friction) {
    return zoe__edits_add(edits, EDIT_JOINT_FRICTION, id, &(edit_value){.joint_number = friction},
                          NULL);
}

zoe_status zoe_set_joint_ratio(zoe_edits *edits, zoe_joint_id id, float ratio) {
    return zoe__edits_add(edits, EDIT_JOINT_RATIO, id, &(edit_value){.joint_number = ratio}, NULL);
}

zoe_status zoe_set_joint_axis(zoe_edits *edits, zoe_joint_id id, zoe_axis which,
                              zoe_joint_axis axis) {
    return zoe__edits_add(edits, EDIT_JOINT_AXIS, id, &(edit_value){.axis_change = {which, axis}},
                          NULL);
}

zoe_status zoe_set_joint_drive(zoe_edits *edits, zoe_joint_id id, zoe_drive drive) {
    return zoe__edits_add(edits, EDIT_JOINT_DRIVE, id, &(edit_value){.drive = drive}, NULL);
}

static zoe_status set_drive(zoe_edits *edits, uint64_t id, const void *drives, size_t index) {
    return zoe_set_joint_drive(edits, id, ((const zoe_drive *)drives)[index]);
}

zoe_status zoe_set_joint_drives(zoe_edits *edits, const zoe_joint_id *joints, size_t count,
                                const zoe_drive *drives) {
    REQUIRE_ARRAY(joints, count);
    REQUIRE_ARRAY(drives, count);
    return zoe__edits_add_each(edits, EDIT_JOINT_DRIVE, joints, count, set_drive, drives);
}
