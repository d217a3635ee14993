/* Joints as a world stores them.
 *
 * What ticks never change is a record in a persistent tree, whether the joint is awake or not, so
 * no tick counts references to it. What they do change is in a dense array while the joint is
 * awake, and in another tree while it rests. A joint is awake when its pushed bodies are. */
#ifndef ZOE_WORLD_JOINT_H
#define ZOE_WORLD_JOINT_H

#include "world/body.h"
#include "world/tree.h"

#include <zoetrope/joints.h>

#define WHOLE_TURN 6.283185307179586

/* What edits can change. No padding. */
typedef struct joint_tuning {
    uint32_t collide;
    float break_force, break_torque;
    float low, high, swing_limit;
    zoe_motor motor;
    zoe_spring spring;
} joint_tuning;

/* No padding. Side 0 is a and side 1 is b; anchors and frames are relative to that body. */
typedef struct joint_spec {
    zoe_body_id bodies[2];
    vec3 anchors[2];
    uint32_t type;
    joint_tuning tuning;
    quat frames[2];
} joint_spec;

/* What most joints leave at its defaults, and so have no room for. No padding. */
typedef struct joint_extras {
    float friction, ratio;
    zoe_drive drive;
    zoe_joint_axis axes[ZOE_AXIS_COUNT];
} joint_extras;

extern const joint_extras zoe__no_extras;

/* All of a joint's description, as edits and files have it. No padding. */
typedef struct whole_joint {
    joint_spec spec;
    joint_extras extras;
    uint32_t reserved;
} whole_joint;

/* A leaf whose minor is the id. */
typedef struct joint_record {
    tree_leaf leaf;
    bool bare;     /* It has no limit, and no motor or spring on its own position. */
    bool limited;  /* It has a limit that it could strike. */
    bool extended; /* Its extras are not the defaults, and follow it. */
    joint_spec spec;
    joint_extras extras[];
} joint_record;

static inline const joint_extras *extras_of(const joint_record *record) {
    return record->extended ? record->extras : &zoe__no_extras;
}

static inline whole_joint whole_of(const joint_record *record) {
    return (whole_joint){record->spec, *extras_of(record), 0};
}

/* No padding. Impulses are those of one substep, on b. The kernels load four floats at a time. */
typedef struct joint_state {
    vec3 linear_impulse; /* At the anchor, all told. */
    float limit_impulse;
    vec3 angular_impulse; /* About the anchor, all told. */
    float motor_impulse;
    vec3 force; /* The mean of the latest tick. */
    float spring_impulse;
    vec3 torque;
    float swing_impulse;
    /* Near enough to a hinge's, or to a six-axis joint's last turn, to count whole turns. For a
     * gear, how far its teeth have given. */
    double angle;
    float firmness;     /* Its stiffness over that at the base effort, or 0 for 1. */
    uint32_t springing; /* 1 if it was still mending as the latest tick ended. */
} joint_state;

typedef struct joint {
    zoe_joint_id id;
    const joint_record *record;
    uint32_t index_hints[2]; /* Where its bodies were among the awake. They are not state. */
    joint_state state;
} joint;

/* A leaf whose minor is the id. */
typedef struct resting_joint {
    tree_leaf leaf;
    joint_state state;
} resting_joint;

/* Each pointer is a pool block, or NULL, of which the world holds one reference. */
typedef struct joint_set {
    const tree_node *records; /* Of joint_record: every joint. */
    const tree_node *resting; /* Of resting_joint. */
    const tree_node *ends;    /* Derived: a bare leaf for each (body id, joint id). */
    const joint *awake;       /* By id. */
    uint32_t awake_count;
    size_t count;
    uint64_t shared_hash; /* A sum over `records` and `resting`. */
} joint_set;

static inline const joint_record *joint_record_of(const joint_set *set, zoe_joint_id id) {
    return (const joint_record *)zoe__tree_find(set->records, KEY_MINOR, 0, id);
}

static inline const resting_joint *resting_joint_of(const joint_set *set, zoe_joint_id id) {
    return (const resting_joint *)zoe__tree_find(set->resting, KEY_MINOR, 0, id);
}

/* The first awake joint whose id is `id` or more. */
uint32_t zoe__joint_lower_bound(const joint_set *set, zoe_joint_id id);
/* Of a joint that the set has, awake or not. */
const joint_state *zoe__joint_state(const joint_set *set, zoe_joint_id id);

joint_set zoe__joints_share(const joint_set *set);
void zoe__joints_release(const joint_set *set);
/* 0 for an empty set. */
uint64_t zoe__joints_hash(const joint_set *set);

/* These leave the array alone, and return false if memory ran out. The set can then only be
 * released. */

/* Adds a record; or replaces one, which has the same bodies. */
bool zoe__joints_put(pool *owner, joint_set *set, zoe_joint_id id, const joint_spec *spec,
                     const joint_extras *extras);
bool zoe__joints_remove(pool *owner, joint_set *set, zoe_joint_id id);
bool zoe__joints_rest(pool *owner, joint_set *set, zoe_joint_id id, const joint_state *state);
bool zoe__joints_unrest(pool *owner, joint_set *set, const resting_joint *resting);

/* Checks every value, and that they suit the type. Rotations are normalised, and infinities become
 * ZOE_UNLIMITED. */
zoe_status zoe__check_joint(joint_spec *spec);
zoe_status zoe__check_extras(uint32_t type, joint_extras *extras);
/* The same for parts, whatever the type. */
zoe_status zoe__check_tuning(joint_tuning *tuning);
zoe_status zoe__check_drive(zoe_drive *drive);
zoe_status zoe__check_axis(uint32_t which, zoe_joint_axis *axis);

#define MOST_GEAR_RATIO 1e4F

/* An edit that adds a joint. No padding. */
typedef struct joint_placing {
    /* Unless `local` is 1, its anchors and frames are yet to be found from the rest. The frames of
     * a six-axis joint or a gear are then here already, but in the world's frame. */
    whole_joint whole;
    dvec3 anchors[2];
    vec3 axis;
    uint32_t local;
} joint_placing;

/* Files store these numbers: add at the end only. */
typedef enum joint_setting {
    JOINT_LIMITS,
    JOINT_SWING_LIMIT,
    JOINT_MOTOR,
    JOINT_SPRING,
    JOINT_BREAKING,
    JOINT_COLLIDE,
    JOINT_SETTINGS
} joint_setting;

/* An edit that replaces part of a joint's tuning. No padding. */
typedef struct joint_change {
    uint32_t setting;
    uint32_t word;
    float values[3];
} joint_change;

/* The fields of a zoe_joint_axis, as a list of X(context, member, type). */
#define AXIS_FIELDS(X, of)                                                                       \
    X(of, low, FLOAT), X(of, high, FLOAT), X(of, motor.mode, U32), X(of, motor.speed, FLOAT),    \
        X(of, motor.position, FLOAT), X(of, motor.max_force, FLOAT), X(of, spring.hertz, FLOAT), \
        X(of, spring.damping_ratio, FLOAT), X(of, spring.rest, FLOAT)

/* An edit that replaces an axis of a six-axis joint. No padding. */
typedef struct axis_change {
    uint32_t which;
    zoe_joint_axis axis;
} axis_change;

zoe_status zoe__check_joint_placing(zoe_joint_id id, joint_placing *placing);
zoe_status zoe__check_joint_change(const joint_change *change);
void zoe__change_tuning(joint_tuning *tuning, const joint_change *change);

/* The reverse of zoe_add_joint. */
zoe_status zoe__describe_joint(const joint_record *record, zoe_joint_desc *desc);

/* Sets what follows from the bodies. A hinge's angle is the one nearest to `near`. */
void zoe__measure_joint(const joint_spec *spec, const body *a, const body *b, double near,
                        zoe_joint_info *info);

#endif
