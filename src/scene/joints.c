/* Joints. A type of joint is one row of `joint_types`, whose keys fill a zoe_joint_desc. */
#include "scene/loader.h"
#include "scene/spelling.h"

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

static zoe_status read_drive(loader *load, const node *at, void *out) {
    static const field fields[] = {
        OPTIONAL(zoe_drive, rotation, zoe__json_quat),
        REQUIRED(zoe_drive, hertz, zoe__json_float),
        OPTIONAL(zoe_drive, damping_ratio, zoe__json_float),
        OPTIONAL(zoe_drive, max_torque, zoe__json_float),
        {0},
    };
    return zoe__json_object(load, at, fields, out);
}

static zoe_status read_axis(loader *load, const node *at, reader *motor, zoe_joint_axis *axis) {
    static const struct {
        const char *name;
        zoe_joint_axis axis;
    } words[] = {{"locked", ZOE_AXIS_LOCKED}, {"free", ZOE_AXIS_FREE}};
    const field fields[] = {
        {"limits", zoe__json_pair, offsetof(zoe_joint_axis, low), false},
        OPTIONAL(zoe_joint_axis, motor, motor),
        OPTIONAL(zoe_joint_axis, spring, read_spring),
        {0},
    };
    if (json_is_object(at->json)) {
        *axis = (zoe_joint_axis)ZOE_AXIS_FREE;
        return zoe__json_object(load, at, fields, axis);
    }
    if (!json_is_string(at->json))
        return REFUSE_KIND(at, "\"locked\", \"free\" or an object");
    size_t word = 0;
    TRY(READ_CHOICE(at, "kind of axis", words, &word));
    *axis = words[word].axis;
    return ZOE_OK;
}

static zoe_status read_travel(loader *load, const node *at, void *out) {
    return read_axis(load, at, read_pushing_motor, out);
}

static zoe_status read_turn(loader *load, const node *at, void *out) {
    return read_axis(load, at, read_turning_motor, out);
}

#define KEY(key, member, read, required) \
    { key, read, offsetof(zoe_joint_desc, member), required }
#define ANCHOR REQUIRED(zoe_joint_desc, anchor, zoe__json_position)
#define AXIS(required) KEY("axis", axis, zoe__json_vec3, required)
#define FRICTION OPTIONAL(zoe_joint_desc, friction, zoe__json_float)
#define ONE_OF_SIX(key, which, read) KEY(key, axes[ZOE_AXIS_##which], read, false)
#define POWERS(limits, read_motor)                                                        \
    KEY(limits, low, zoe__json_pair, false), OPTIONAL(zoe_joint_desc, motor, read_motor), \
        OPTIONAL(zoe_joint_desc, spring, read_spring), FRICTION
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
                                     POWERS("twist_limits", read_turning_motor),
                                     OPTIONAL(zoe_joint_desc, drive, read_drive))},
    [ZOE_JOINT_HINGE] = {"hinge", KEYS(ANCHOR, AXIS(true), POWERS("limits", read_turning_motor))},
    [ZOE_JOINT_SLIDER] = {"slider", KEYS(ANCHOR, AXIS(true), POWERS("limits", read_pushing_motor))},
    [ZOE_JOINT_WELD] = {"weld", KEYS(ANCHOR)},
    [ZOE_JOINT_DISTANCE] = {"distance", KEYS(KEY("anchor_a", anchor, zoe__json_position, true),
                                             REQUIRED(zoe_joint_desc, anchor_b, zoe__json_position),
                                             POWERS("limits", read_pushing_motor))},
    [ZOE_JOINT_SIX_AXIS] = {"six_axis",
                            KEYS(ANCHOR, OPTIONAL(zoe_joint_desc, rotation, zoe__json_quat),
                                 ONE_OF_SIX("x", X, read_travel), ONE_OF_SIX("y", Y, read_travel),
                                 ONE_OF_SIX("z", Z, read_travel),
                                 ONE_OF_SIX("spin_x", SPIN_X, read_turn),
                                 ONE_OF_SIX("spin_y", SPIN_Y, read_turn),
                                 ONE_OF_SIX("spin_z", SPIN_Z, read_turn), FRICTION)},
    [ZOE_JOINT_GEAR] = {"gear", KEYS(KEY("axis_a", axis, zoe__json_vec3, true),
                                     REQUIRED(zoe_joint_desc, axis_b, zoe__json_vec3),
                                     REQUIRED(zoe_joint_desc, ratio, zoe__json_float))},
};

static zoe_status check_ball_has_axis(const node *at) {
    static const char *const keys[] = {"swing_limit", "twist_limits", "motor", "spring"};
    node found;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (zoe__scene_find_member(at, keys[i], &found) &&
            !zoe__scene_find_member(at, "axis", &found))
            return REFUSE(at, "\"%s\" needs an \"axis\"", keys[i]);
    return ZOE_OK;
}

/* A turn about the world's axes, as one about those of a body that has the rotation `q`. */
static zoe_quat seen_from(zoe_quat q, zoe_quat turn) {
    const double u[] = {q.x, q.y, q.z};
    const double v[] = {turn.x, turn.y, turn.z};
    const double w = q.w;
    const double square = u[0] * u[0] + u[1] * u[1] + u[2] * u[2];
    const double along = u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
    double seen[3];
    for (size_t i = 0; i < 3; i++) {
        const double across = u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3];
        seen[i] = ((w * w - square) * v[i] + 2 * (along * u[i] - w * across)) / (w * w + square);
    }
    return (zoe_quat){(float)(seen[0] + 0.0), (float)(seen[1] + 0.0), (float)(seen[2] + 0.0),
                      turn.w};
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
    desc.drive.rotation = seen_from(record_of(load, desc.a)->rotation, desc.drive.rotation);
    desc.type = (uint32_t)type;
    desc.id = at->index;
    return relay(at, zoe_add_joint(load->edits, &desc, NULL));
}
