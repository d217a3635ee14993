/* Joints. A type of joint is one row of `joint_types`, whose keys fill a zoe_joint_desc. */
#include "scene/loader.h"

static zoe_status read_motor(loader *load, const node *at, const char *strength, zoe_motor *motor) {
    typedef struct motor_keys {
        node speed, position;
        float strength;
    } motor_keys;
    const field fields[] = {
        OPTIONAL(motor_keys, speed, zoe__json_later),
        OPTIONAL(motor_keys, position, zoe__json_later),
        {strength, zoe__json_float, offsetof(motor_keys, strength), true},
        {0},
    };
    motor_keys keys = {0};
    TRY(zoe__json_object(load, at, fields, &keys));
    if (!keys.speed.json && !keys.position.json)
        return REFUSE(at, "a motor needs a \"speed\" or a \"position\"");
    motor->mode = keys.position.json ? ZOE_MOTOR_POSITION : ZOE_MOTOR_SPEED;
    motor->max_force = keys.strength;
    if (keys.speed.json)
        TRY(zoe__json_float(load, &keys.speed, &motor->speed));
    return keys.position.json ? zoe__json_float(load, &keys.position, &motor->position) : ZOE_OK;
}

static zoe_status read_turning_motor(loader *load, const node *at, void *out) {
    return read_motor(load, at, "max_torque", out);
}

static zoe_status read_pushing_motor(loader *load, const node *at, void *out) {
    return read_motor(load, at, "max_force", out);
}

static zoe_status read_spring(loader *load, const node *at, void *out) {
    static const field fields[] = {
        REQUIRED(zoe_spring, hertz, zoe__json_float),
        OPTIONAL(zoe_spring, damping_ratio, zoe__json_float),
        OPTIONAL(zoe_spring, rest, zoe__json_float),
        {0},
    };
    return zoe__json_object(load, at, fields, out);
}

#define KEY(key, member, read, required) \
    { key, read, offsetof(zoe_joint_desc, member), required }
#define ANCHOR REQUIRED(zoe_joint_desc, anchor, zoe__json_position)
#define AXIS(required) KEY("axis", axis, zoe__json_vec3, required)
#define POWERS(limits, read_motor)                                                        \
    KEY(limits, low, zoe__json_pair, false), OPTIONAL(zoe_joint_desc, motor, read_motor), \
        OPTIONAL(zoe_joint_desc, spring, read_spring)
/* "collide" can fill the flags, since ZOE_JOINT_COLLIDE is 1. */
#define KEYS(...)                                                             \
    ((const field[]){TAG("type"),                                             \
                     REQUIRED(zoe_joint_desc, a, zoe__scene_read_body_id),    \
                     REQUIRED(zoe_joint_desc, b, zoe__scene_read_body_id),    \
                     __VA_ARGS__,                                             \
                     KEY("collide", flags, zoe__json_switch, false),          \
                     OPTIONAL(zoe_joint_desc, break_force, zoe__json_float),  \
                     OPTIONAL(zoe_joint_desc, break_torque, zoe__json_float), \
                     {0}})

static const struct {
    const char *name;
    const field *fields;
} joint_types[] = {
    [ZOE_JOINT_BALL] = {"ball", KEYS(ANCHOR, AXIS(false),
                                     OPTIONAL(zoe_joint_desc, swing_limit, zoe__json_float),
                                     POWERS("twist_limits", read_turning_motor))},
    [ZOE_JOINT_HINGE] = {"hinge", KEYS(ANCHOR, AXIS(true), POWERS("limits", read_turning_motor))},
    [ZOE_JOINT_SLIDER] = {"slider", KEYS(ANCHOR, AXIS(true), POWERS("limits", read_pushing_motor))},
    [ZOE_JOINT_WELD] = {"weld", KEYS(ANCHOR)},
    [ZOE_JOINT_DISTANCE] = {"distance", KEYS(KEY("anchor_a", anchor, zoe__json_position, true),
                                             REQUIRED(zoe_joint_desc, anchor_b, zoe__json_position),
                                             POWERS("limits", read_pushing_motor))},
};

static zoe_status check_ball_has_axis(const node *at) {
    static const char *const keys[] = {"swing_limit", "twist_limits", "motor", "spring"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (json_object_get(at->json, keys[i]) && !json_object_get(at->json, "axis"))
            return REFUSE(at, "\"%s\" needs an \"axis\"", keys[i]);
    return ZOE_OK;
}

zoe_status zoe__scene_read_joint(loader *load, const node *at, UNUSED void *out) {
    node tag;
    size_t type = 0;
    zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
    TRY(zoe__json_tag(at, "type", &tag));
    TRY(READ_CHOICE(&tag, "joint type", joint_types, &type));
    TRY(zoe__json_object(load, at, joint_types[type].fields, &desc));
    if (type == ZOE_JOINT_BALL)
        TRY(check_ball_has_axis(at));
    desc.type = (uint32_t)type;
    desc.id = at->index;
    return relay(at, zoe_add_joint(load->edits, &desc, NULL));
}
