/* What each kind of edit holds, and which values it refuses. */
#include "base/error.h"
#include "world/edits.h"
#include "world/world.h"

#include <inttypes.h>

typedef enum value_type {
    VALUE_NONE,
    VALUE_SETTINGS,
    VALUE_SPAWN,
    VALUE_POSITION,
    VALUE_ROTATION,
    VALUE_POSE,
    VALUE_STATE,
    VALUE_VECTOR,
    VALUE_AT,
    VALUE_WORD,
    VALUE_PROPERTY,
    VALUE_FILTER,
    VALUE_JOINT,
    VALUE_JOINT_CHANGE
} value_type;

static const uint16_t value_sizes[] = {
    [VALUE_SETTINGS] = sizeof(zoe_settings),
    [VALUE_SPAWN] = sizeof(spawn_value),
    [VALUE_POSITION] = sizeof(dvec3),
    [VALUE_ROTATION] = sizeof(quat),
    [VALUE_POSE] = sizeof(zoe_pose),
    [VALUE_STATE] = sizeof(zoe_body_state),
    [VALUE_VECTOR] = sizeof(vec3),
    [VALUE_AT] = sizeof(dvec3) + sizeof(vec3),
    [VALUE_WORD] = sizeof(uint32_t),
    [VALUE_PROPERTY] = sizeof(uint32_t) + sizeof(float),
    [VALUE_FILTER] = 2 * sizeof(uint32_t),
    [VALUE_JOINT] = sizeof(joint_placing),
    [VALUE_JOINT_CHANGE] = sizeof(joint_change),
};

static const struct {
    value_type type;
    float largest;
    const char *field;
} kinds[EDIT_KINDS] = {
    [EDIT_SETTINGS] = {.type = VALUE_SETTINGS},
    [EDIT_SPAWN] = {.type = VALUE_SPAWN},
    [EDIT_POSITION] = {.type = VALUE_POSITION},
    [EDIT_ROTATION] = {.type = VALUE_ROTATION},
    [EDIT_POSE] = {.type = VALUE_POSE},
    [EDIT_MOVE_TO] = {.type = VALUE_POSE},
    [EDIT_CORRECT] = {.type = VALUE_STATE},
    [EDIT_VELOCITY] = {VALUE_VECTOR, ZOE_MAX_SPEED, "velocity"},
    [EDIT_SPIN] = {VALUE_VECTOR, ZOE_MAX_SPEED, "spin"},
    [EDIT_FORCE] = {VALUE_VECTOR, MAX_FORCE, "force"},
    [EDIT_TORQUE] = {VALUE_VECTOR, MAX_FORCE, "torque"},
    [EDIT_ADD_FORCE] = {VALUE_VECTOR, MAX_FORCE, "force"},
    [EDIT_ADD_FORCE_AT] = {VALUE_AT, MAX_FORCE, "force"},
    [EDIT_ADD_TORQUE] = {VALUE_VECTOR, MAX_FORCE, "torque"},
    [EDIT_ADD_IMPULSE] = {VALUE_VECTOR, MAX_FORCE, "impulse"},
    [EDIT_ADD_IMPULSE_AT] = {VALUE_AT, MAX_FORCE, "impulse"},
    [EDIT_ADD_SPIN_IMPULSE] = {VALUE_VECTOR, MAX_FORCE, "impulse"},
    [EDIT_MOTION] = {VALUE_WORD, ZOE_MOTION_PARTICLE, "motion"},
    [EDIT_PROPERTY] = {.type = VALUE_PROPERTY},
    [EDIT_SURFACE_VELOCITY] = {VALUE_VECTOR, ZOE_MAX_SPEED, "surface_velocity"},
    [EDIT_FILTER] = {.type = VALUE_FILTER},
    [EDIT_LOCKS] = {VALUE_WORD, LINEAR_LOCKS | SPIN_LOCKS, "locks"},
    [EDIT_FLAGS] = {VALUE_WORD, ZOE_BODY_SENSOR | ZOE_BODY_NEVER_SLEEP, "flags"},
    [EDIT_ADD_JOINT] = {.type = VALUE_JOINT},
    [EDIT_CHANGE_JOINT] = {.type = VALUE_JOINT_CHANGE},
};

size_t zoe__edit_value_size(edit_kind kind) {
    return value_sizes[kinds[kind].type];
}

static zoe_status check_state(zoe_body_state *state) {
    TRY(zoe__check_position("position", state->position));
    TRY(zoe__check_rotation("rotation", &state->rotation));
    TRY(zoe__check_vec3("velocity", state->velocity, ZOE_MAX_SPEED));
    return zoe__check_vec3("spin", state->spin, ZOE_MAX_SPEED);
}

static zoe_status check_spawn(uint64_t id, spawn_value *spawn, const zoe_shape *shape) {
    if (id >= ZOE_LIMIT_ID)
        return FAIL(ZOE_ERROR_ARGUMENT, "id %" PRIu64 " is reserved", id);
    TRY(check_state(&spawn->state));
    TRY(zoe__check_vec3("force", spawn->force, MAX_FORCE));
    TRY(zoe__check_props(&spawn->props, shape));
    uint32_t motion = spawn->props.motion;
    if (motion == ZOE_MOTION_STATIC && !v3_is_zero(spawn->state.velocity))
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "velocity must be zero for a static body: make it kinematic");
    if ((motion == ZOE_MOTION_STATIC || motion == ZOE_MOTION_PARTICLE) &&
        !v3_is_zero(spawn->state.spin))
        return FAIL(ZOE_ERROR_ARGUMENT, "spin must be zero for a static body or a particle");
    return ZOE_OK;
}

zoe_status zoe__check_edit(edit_kind kind, uint64_t id, edit_value *value, const zoe_shape *shape) {
    if (edit_has_shape(kind))
        REQUIRE(shape);
    const char *field = kinds[kind].field;
    switch (kinds[kind].type) {
    case VALUE_SETTINGS:
        return zoe__check_settings(&value->settings);
    case VALUE_SPAWN:
        return check_spawn(id, &value->spawn, shape);
    case VALUE_POSITION:
        return zoe__check_position("position", value->position);
    case VALUE_ROTATION:
        return zoe__check_rotation("rotation", &value->rotation);
    case VALUE_POSE:
        TRY(zoe__check_position("position", value->pose.position));
        return zoe__check_rotation("rotation", &value->pose.rotation);
    case VALUE_STATE:
        return check_state(&value->state);
    case VALUE_VECTOR:
        return zoe__check_vec3(field, value->vector, kinds[kind].largest);
    case VALUE_AT:
        TRY(zoe__check_position("point", value->at.point));
        return zoe__check_vec3(field, value->at.vector, kinds[kind].largest);
    case VALUE_WORD:
        return zoe__check_range(field, value->word, 0, kinds[kind].largest);
    case VALUE_PROPERTY:
        if (value->property.which == ZOE_PROPERTY_MASS && value->property.value == 0)
            return FAIL(ZOE_ERROR_ARGUMENT, "mass must be positive: set the density to drop it");
        return zoe__check_property(value->property.which, value->property.value);
    case VALUE_JOINT:
        return zoe__check_joint_placing(id, &value->joint);
    case VALUE_JOINT_CHANGE:
        return zoe__check_joint_change(&value->joint_change);
    default:
        return ZOE_OK;
    }
}
