/* The public calls that write edits of joints, and the values that they refuse. */
#include "base/error.h"
#include "base/float_mode.h"
#include "world/edits.h"
#include "world/joint_geometry.h"
#include "world/joint_types.h"

#include <inttypes.h>
#include <string.h>

/* The largest anchor, limit, target or rest: m or rad. */
#define FARTHEST 1e9F

enum {
    FIRST_DESC_SIZE = 224
};

/* ---- Checks */

static zoe_status check_bound(const char *field, float *bound, float least, float none) {
    if (*bound * (none > 0 ? 1.0F : -1.0F) >= ZOE_UNLIMITED)
        *bound = none;
    return *bound == none ? ZOE_OK
                          : zoe__check_range(field, *bound, least, least < 0 ? FARTHEST : FLT_MAX);
}

static zoe_status check_motor(zoe_motor *motor) {
    TRY(zoe__check_range("motor.mode", motor->mode, 0, ZOE_MOTOR_POSITION));
    TRY(zoe__check_range("motor.speed", motor->speed,
                         motor->mode == ZOE_MOTOR_POSITION ? 0 : -ZOE_MAX_SPEED, ZOE_MAX_SPEED));
    TRY(zoe__check_range("motor.position", motor->position, -FARTHEST, FARTHEST));
    return check_bound("motor.max_force", &motor->max_force, 0, ZOE_UNLIMITED);
}

zoe_status zoe__check_tuning(joint_tuning *tuning) {
    TRY(zoe__check_range("collide", tuning->collide, 0, 1));
    TRY(check_bound("break_force", &tuning->break_force, 0, ZOE_UNLIMITED));
    TRY(check_bound("break_torque", &tuning->break_torque, 0, ZOE_UNLIMITED));
    TRY(check_bound("low", &tuning->low, -FARTHEST, -ZOE_UNLIMITED));
    TRY(check_bound("high", &tuning->high, -FARTHEST, ZOE_UNLIMITED));
    if (tuning->low > tuning->high)
        return FAIL(ZOE_ERROR_ARGUMENT, "limits are reversed: low is %g and high is %g",
                    (double)tuning->low, (double)tuning->high);
    TRY(check_bound("swing_limit", &tuning->swing_limit, 0, ZOE_UNLIMITED));
    TRY(check_motor(&tuning->motor));
    TRY(zoe__check_range("spring.hertz", tuning->spring.hertz, 0, 1e6));
    TRY(zoe__check_range("spring.damping_ratio", tuning->spring.damping_ratio, 0, 1e6));
    return check_bound("spring.rest", &tuning->spring.rest, -FARTHEST, ZOE_AS_PLACED);
}

static zoe_status check_suits_type(uint32_t type, const joint_tuning *tuning) {
    bool has_low = tuning->low != -ZOE_UNLIMITED;
    bool has_high = tuning->high != ZOE_UNLIMITED;
    if (position_of_type(type) != POSITION_TWIST && tuning->swing_limit != ZOE_UNLIMITED)
        return FAIL(ZOE_ERROR_ARGUMENT, "swing_limit is only for a ball joint");
    if (position_of_type(type) == POSITION_NONE &&
        (has_low || has_high || tuning->motor.mode != ZOE_MOTOR_OFF || tuning->spring.hertz > 0))
        return FAIL(ZOE_ERROR_ARGUMENT, "%s takes no limits, motor or spring%s",
                    type == ZOE_JOINT_WELD   ? "a weld"
                    : type == ZOE_JOINT_GEAR ? "a gear"
                                             : "a six-axis joint",
                    type == ZOE_JOINT_SIX_AXIS ? " but in its axes" : "");
    if (position_of_type(type) == POSITION_TWIST &&
        ((has_low && fabsf(tuning->low) > PI_F) || (has_high && fabsf(tuning->high) > PI_F)))
        return FAIL(ZOE_ERROR_ARGUMENT, "a ball joint's twist limits must lie from -pi to pi");
    if (position_of_type(type) != POSITION_LENGTH)
        return ZOE_OK;
    if (tuning->high < 0)
        return FAIL(ZOE_ERROR_ARGUMENT, "a distance joint's high limit must not be negative");
    if (tuning->spring.rest < 0 && tuning->spring.rest != ZOE_AS_PLACED)
        return FAIL(ZOE_ERROR_ARGUMENT, "a distance joint's spring.rest must not be negative");
    return ZOE_OK;
}

zoe_status zoe__check_joint(joint_spec *spec) {
    TRY(zoe__check_range("type", spec->type, 0, JOINT_TYPES - 1));
    for (uint32_t side = 0; side < 2; side++) {
        if (spec->bodies[side] >= ZOE_LIMIT_ID)
            return FAIL(ZOE_ERROR_ARGUMENT, "%s must be the id of a body", side ? "b" : "a");
        TRY(zoe__check_vec3(side ? "frame_b.position" : "frame_a.position", spec->anchors[side],
                            8 * FARTHEST));
        TRY(zoe__check_rotation(side ? "frame_b.rotation" : "frame_a.rotation",
                                &spec->frames[side]));
    }
    if (spec->bodies[0] == spec->bodies[1])
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "a and b are both body %" PRIu64 ": a joint cannot join a body to itself",
                    spec->bodies[0]);
    TRY(zoe__check_tuning(&spec->tuning));
    return check_suits_type(spec->type, &spec->tuning);
}

static zoe_status check_direction(const char *field, vec3 axis) {
    TRY(zoe__check_vec3(field, axis, FLT_MAX));
    return v3_largest(v3_abs(axis)) < FLT_MIN
               ? FAIL(ZOE_ERROR_ARGUMENT, "%s must not be zero", field)
               : ZOE_OK;
}

zoe_status zoe__check_joint_placing(zoe_joint_id id, joint_placing *placing) {
    if (id >= ZOE_LIMIT_ID)
        return FAIL(ZOE_ERROR_ARGUMENT, "id %" PRIu64 " is reserved", id);
    TRY(zoe__check_joint(&placing->whole.spec));
    TRY(zoe__check_extras(placing->whole.spec.type, &placing->whole.extras));
    return check_direction("axis", placing->axis);
}

void zoe__change_tuning(joint_tuning *tuning, const joint_change *change) {
    const float *values = change->values;
    switch (change->setting) {
    case JOINT_LIMITS:
        tuning->low = values[0];
        tuning->high = values[1];
        break;
    case JOINT_SWING_LIMIT:
        tuning->swing_limit = values[0];
        break;
    case JOINT_MOTOR:
        tuning->motor = (zoe_motor){change->word, values[0], values[1], values[2]};
        break;
    case JOINT_SPRING:
        tuning->spring = (zoe_spring){values[0], values[1],
                                      values[2] <= ZOE_AS_PLACED ? tuning->spring.rest : values[2]};
        break;
    case JOINT_BREAKING:
        tuning->break_force = values[0];
        tuning->break_torque = values[1];
        break;
    default:
        tuning->collide = change->word;
    }
}

zoe_status zoe__check_joint_change(const joint_change *change) {
    TRY(zoe__check_range("setting", change->setting, 0, JOINT_SETTINGS - 1));
    joint_tuning tuning = {0};
    zoe__change_tuning(&tuning, change);
    return zoe__check_tuning(&tuning);
}

/* ---- Calls */

void zoe_joint_desc_init(zoe_joint_desc *desc, size_t size) {
    const zoe_joint_desc defaults = ZOE_JOINT_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

/* The fields that a descriptor and a joint's tuning have in common. */
#define COPY_TUNING(from)                                                                      \
    .break_force = (from).break_force, .break_torque = (from).break_torque, .low = (from).low, \
    .high = (from).high, .swing_limit = (from).swing_limit, .motor = (from).motor,             \
    .spring = (from).spring

/* The same for a joint's extras, but for the axes. */
#define COPY_EXTRAS(from) .friction = (from).friction, .ratio = (from).ratio, .drive = (from).drive

/* An initialiser that names only the first fields of a descriptor leaves zeros in the later ones.
 */
static joint_extras read_extras(const zoe_joint_desc *desc) {
    static const zoe_drive zeros;
    joint_extras extras = {COPY_EXTRAS(*desc)};
    memcpy(extras.axes, desc->axes, sizeof extras.axes);
    if (desc->type != ZOE_JOINT_GEAR && extras.ratio == 0)
        extras.ratio = zoe__no_extras.ratio;
    if (memcmp((const char *)&extras.drive, (const char *)&zeros, sizeof zeros) == 0)
        extras.drive = zoe__no_extras.drive;
    return extras;
}

static zoe_status read_world_frames(const zoe_joint_desc *desc, joint_placing *placing) {
    quat *frames = placing->whole.spec.frames;
    if (desc->type == ZOE_JOINT_GEAR) {
        TRY(check_direction("axis", desc->axis));
        TRY(check_direction("axis_b", desc->axis_b));
        frames[0] = zoe__frame_along(desc->axis);
        frames[1] = zoe__frame_along(desc->axis_b);
        return ZOE_OK;
    }
    placing->anchors[0] = desc->anchor;
    placing->anchors[1] =
        position_of_type(desc->type) == POSITION_LENGTH ? desc->anchor_b : desc->anchor;
    if (desc->type != ZOE_JOINT_SIX_AXIS) {
        placing->axis = desc->axis;
        return ZOE_OK;
    }
    frames[0] = frames[1] = desc->rotation;
    return zoe__check_rotation("rotation", &frames[0]);
}

static zoe_status read_placing(const zoe_joint_desc *desc, joint_placing *placing) {
    const dvec3 origin = {0};
    TRY(zoe__check_range("flags", desc->flags, 0, ZOE_JOINT_COLLIDE | ZOE_JOINT_LOCAL));
    *placing =
        (joint_placing){.whole = {.spec = {.bodies = {desc->a, desc->b},
                                           .type = desc->type,
                                           .tuning = {.collide = desc->flags & ZOE_JOINT_COLLIDE,
                                                      COPY_TUNING(*desc)},
                                           .frames = {quat_identity(), quat_identity()}},
                                  .extras = read_extras(desc)},
                        .axis = {1, 0, 0},
                        .local = (desc->flags & ZOE_JOINT_LOCAL) != 0};
    if (!placing->local)
        return read_world_frames(desc, placing);
    for (uint32_t side = 0; side < 2; side++) {
        const zoe_pose *frame = side ? &desc->frame_b : &desc->frame_a;
        placing->whole.spec.anchors[side] = dv3_sub(frame->position, origin);
        placing->whole.spec.frames[side] = frame->rotation;
    }
    return ZOE_OK;
}

zoe_status zoe_add_joint(zoe_edits *edits, const zoe_joint_desc *desc, zoe_joint_id *id) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(edits);
    zoe_joint_desc full = ZOE_JOINT_DESC_INIT;
    TRY(zoe__read_desc("zoe_joint_desc", desc, FIRST_DESC_SIZE, &full, sizeof full));
    edit_value value;
    TRY(read_placing(&full, &value.joint));
    zoe_joint_id settled = full.id;
    TRY(zoe__edits_settle_id(edits, &settled));
    TRY(zoe__edits_add(edits, EDIT_ADD_JOINT, settled, &value, NULL));
    edits->counter += full.id == ZOE_NO_ID;
    if (id)
        *id = settled;
    return ZOE_OK;
}

zoe_status zoe__describe_joint(const joint_record *record, zoe_joint_desc *desc) {
    const joint_spec *spec = &record->spec;
    const dvec3 origin = {0};
    const joint_extras *extras = extras_of(record);
    zoe_joint_desc full = {.type = spec->type,
                           .id = record->leaf.minor,
                           .a = spec->bodies[0],
                           .b = spec->bodies[1],
                           .frame_a = {dv3_add(origin, spec->anchors[0]), spec->frames[0]},
                           .frame_b = {dv3_add(origin, spec->anchors[1]), spec->frames[1]},
                           .axis = {1, 0, 0},
                           .flags = ZOE_JOINT_LOCAL | spec->tuning.collide,
                           COPY_TUNING(spec->tuning),
                           COPY_EXTRAS(*extras),
                           .axis_b = {1, 0, 0},
                           .rotation = quat_identity()};
    memcpy(full.axes, extras->axes, sizeof full.axes);
    return zoe__write_desc("zoe_joint_desc", &full, sizeof full, FIRST_DESC_SIZE, desc);
}

zoe_status zoe_remove_joint(zoe_edits *edits, zoe_joint_id id) {
    return zoe__edits_add(edits, EDIT_REMOVE_JOINT, id, NULL, NULL);
}

static zoe_status change_joint(zoe_edits *edits, zoe_joint_id id, joint_change change) {
    edit_value value; /* An initialiser would clear all of the union. */
    value.joint_change = change;
    return zoe__edits_add(edits, EDIT_CHANGE_JOINT, id, &value, NULL);
}

zoe_status zoe_set_joint_limits(zoe_edits *edits, zoe_joint_id id, float low, float high) {
    return change_joint(edits, id, (joint_change){JOINT_LIMITS, 0, {low, high}});
}

zoe_status zoe_set_joint_swing_limit(zoe_edits *edits, zoe_joint_id id, float swing_limit) {
    return change_joint(edits, id, (joint_change){JOINT_SWING_LIMIT, 0, {swing_limit}});
}

zoe_status zoe_set_joint_motor(zoe_edits *edits, zoe_joint_id id, zoe_motor motor) {
    return change_joint(
        edits, id,
        (joint_change){JOINT_MOTOR, motor.mode, {motor.speed, motor.position, motor.max_force}});
}

zoe_status zoe_set_joint_spring(zoe_edits *edits, zoe_joint_id id, zoe_spring spring) {
    return change_joint(
        edits, id,
        (joint_change){JOINT_SPRING, 0, {spring.hertz, spring.damping_ratio, spring.rest}});
}

zoe_status zoe_set_joint_breaking(zoe_edits *edits, zoe_joint_id id, float break_force,
                                  float break_torque) {
    return change_joint(edits, id, (joint_change){JOINT_BREAKING, 0, {break_force, break_torque}});
}

zoe_status zoe_set_joint_collide(zoe_edits *edits, zoe_joint_id id, bool collide) {
    return change_joint(edits, id, (joint_change){JOINT_COLLIDE, collide, {0}});
}

zoe_status zoe_add_joint_force(zoe_edits *edits, zoe_joint_id id, float force) {
    edit_value value;
    value.joint_number = force;
    return zoe__edits_add(edits, EDIT_ADD_JOINT_FORCE, id, &value, NULL);
}

/* ---- Bulk calls */

static zoe_status set_motor(zoe_edits *edits, uint64_t id, const void *motors, size_t index) {
    return zoe_set_joint_motor(edits, id, ((const zoe_motor *)motors)[index]);
}

zoe_status zoe_set_joint_motors(zoe_edits *edits, const zoe_joint_id *joints, size_t count,
                                const zoe_motor *motors) {
    REQUIRE_ARRAY(joints, count);
    REQUIRE_ARRAY(motors, count);
    return zoe__edits_add_each(edits, EDIT_CHANGE_JOINT, joints, count, set_motor, motors);
}

static zoe_status add_force(zoe_edits *edits, uint64_t id, const void *forces, size_t index) {
    return zoe_add_joint_force(edits, id, ((const float *)forces)[index]);
}

zoe_status zoe_add_joint_forces(zoe_edits *edits, const zoe_joint_id *joints, size_t count,
                                const float *forces) {
    REQUIRE_ARRAY(joints, count);
    REQUIRE_ARRAY(forces, count);
    return zoe__edits_add_each(edits, EDIT_ADD_JOINT_FORCE, joints, count, add_force, forces);
}
