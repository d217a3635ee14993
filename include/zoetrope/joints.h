/* Joints between two bodies.
 *
 * Each body holds a frame: an anchor, and a rotation whose x axis is the joint's axis. Limits, a
 * motor and a spring act on a position: an angle in radians, of b relative to a and right-handed
 * about the axis, or a distance in metres. Where it is an angle, "force" means a torque in N m and
 * "speed" is in rad/s. A weld and a gear have no position, and a six-axis joint has one for each of
 * its axes in place of its own.
 *
 * Edits of joints follow the rules in edits.h, and wake both bodies. A joint goes when either of
 * its bodies goes. Any thread may read the joints of a world that it has retained. */
#ifndef ZOETROPE_JOINTS_H
#define ZOETROPE_JOINTS_H

#include <zoetrope/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Names one joint in every world of a history. A body may have the same number. */
typedef uint64_t zoe_joint_id;

/** As a joint's `rest`: its position when it is created. */
#define ZOE_AS_PLACED (-ZOE_UNLIMITED)

/** What a joint leaves free, and what its position is. */
typedef enum zoe_joint_type {
    ZOE_JOINT_BALL = 0,     /**< Every turn. The position is the twist, within half a turn of 0. */
    ZOE_JOINT_HINGE = 1,    /**< The turn about the axis, counted in whole turns too. */
    ZOE_JOINT_SLIDER = 2,   /**< The travel of b's anchor along the axis. */
    ZOE_JOINT_WELD = 3,     /**< Nothing. */
    ZOE_JOINT_DISTANCE = 4, /**< The position is the distance between the anchors. With no limits,
                                 motor or spring it is a rod, of length `rest`. */
    ZOE_JOINT_SIX_AXIS = 5, /**< What each of its `axes` allows. */
    ZOE_JOINT_GEAR = 6      /**< All, but that b's spin about its axis is -`ratio` times a's. */
} zoe_joint_type;

/** Switches on a joint. Combine them with `|`. */
typedef enum zoe_joint_flag {
    ZOE_JOINT_COLLIDE = 1, /**< The two bodies still collide with each other. */
    ZOE_JOINT_LOCAL = 2    /**< `frame_a` and `frame_b` place it, not the anchors and the axis. */
} zoe_joint_flag;

/** What a motor aims at. */
typedef enum zoe_motor_mode {
    ZOE_MOTOR_OFF = 0,
    ZOE_MOTOR_SPEED = 1,   /**< `speed`. At 0 it is a brake, or friction in the joint. */
    ZOE_MOTOR_POSITION = 2 /**< `position`, at no more than `speed` unless that is 0. */
} zoe_motor_mode;

/** A motor. */
typedef struct zoe_motor {
    uint32_t mode;   /**< A zoe_motor_mode. */
    float speed;     /**< m/s or rad/s. */
    float position;  /**< m or rad. */
    float max_force; /**< N or N m. */
} zoe_motor;

/** A spring, given by how it would ring if nothing else acted on the two bodies. */
typedef struct zoe_spring {
    float hertz;         /**< Undamped; 0 for no spring. */
    float damping_ratio; /**< 1 is critical. */
    float rest;          /**< The position that it pulls towards, m or rad. */
} zoe_spring;

/** A spring that turns a ball joint to a rotation, by the shortest way. */
typedef struct zoe_drive {
    zoe_quat rotation;   /**< b's turn from where the two frames coincide, about a's own axes. */
    float hertz;         /**< As a spring's, for the turn that has most inertia; 0 for no drive. */
    float damping_ratio; /**< 1 is critical. */
    float max_torque;    /**< N m. */
} zoe_drive;

/** The axes of a six-axis joint: b's travel along those of a's frame, and its turns about them. */
typedef enum zoe_axis {
    ZOE_AXIS_X = 0,
    ZOE_AXIS_Y = 1,
    ZOE_AXIS_Z = 2,
    ZOE_AXIS_SPIN_X = 3,
    ZOE_AXIS_SPIN_Y = 4,
    ZOE_AXIS_SPIN_Z = 5
} zoe_axis;

/** The number of values of zoe_axis. */
#define ZOE_AXIS_COUNT 6

/** What acts on one of them. */
typedef struct zoe_joint_axis {
    float low, high; /**< Limits on its position. Equal ones lock it. */
    zoe_motor motor;
    zoe_spring spring;
} zoe_joint_axis;

/** An axis that is held at 0. */
#define ZOE_AXIS_LOCKED \
    { 0, 0, {ZOE_MOTOR_OFF, 0, 0, 0}, {0, 0, 0}, }
/** An axis on which nothing acts. */
#define ZOE_AXIS_FREE \
    { -ZOE_UNLIMITED, ZOE_UNLIMITED, {ZOE_MOTOR_OFF, 0, 0, 0}, {0, 0, 0}, }

/** How to make a joint. Anchors and the axis are in the world's frame, at the poses that the
 * bodies have when the edit is applied; angles and travel are 0 there. */
typedef struct zoe_joint_desc {
    uint32_t struct_size;
    uint32_t type;         /**< A zoe_joint_type. */
    zoe_joint_id id;       /**< ZOE_NO_ID for an automatic id, or one that the caller chooses. */
    zoe_body_id a, b;      /**< Two bodies, of any motion. */
    zoe_position anchor;   /**< On both bodies; for a distance joint, on a. */
    zoe_position anchor_b; /**< For a distance joint, on b. */
    zoe_pose frame_a;      /**< With ZOE_JOINT_LOCAL: relative to a's origin and rotation. */
    zoe_pose frame_b;      /**< The same for b. */
    zoe_vec3 axis;         /**< Of any length but zero. */
    uint32_t flags;        /**< zoe_joint_flag bits. */
    float low, high;       /**< Limits on the position. */
    float swing_limit;     /**< Ball only: the widest angle between the two bodies' axes, rad. */
    zoe_motor motor;
    zoe_spring spring;
    float break_force;  /**< It breaks at the end of a tick in which its force passed this, N... */
    float break_torque; /**< ...or its torque this, N m. */
    float friction;    /**< The most that resists its motion, N or N m. Not for a weld or a gear. */
    float ratio;       /**< Gear only. */
    zoe_drive drive;   /**< Ball only. */
    zoe_vec3 axis_b;   /**< A gear's axis on b; `axis` is that on a. */
    zoe_quat rotation; /**< Of a six-axis joint's frame, in place of `axis`. */
    zoe_joint_axis axes[ZOE_AXIS_COUNT]; /**< Six-axis only: by zoe_axis. */
} zoe_joint_desc;

/** A free ball joint at the origin. It still needs its two bodies. */
#define ZOE_JOINT_DESC_INIT                                                                 \
    {                                                                                       \
        sizeof(zoe_joint_desc), ZOE_JOINT_BALL, ZOE_NO_ID, ZOE_NO_ID, ZOE_NO_ID, {0, 0, 0}, \
            {0, 0, 0}, {{0, 0, 0}, {0, 0, 0, 1}}, {{0, 0, 0}, {0, 0, 0, 1}}, {1, 0, 0}, 0,  \
            -ZOE_UNLIMITED, ZOE_UNLIMITED, ZOE_UNLIMITED, {ZOE_MOTOR_OFF, 0, 0, 0},         \
            {0, 0, ZOE_AS_PLACED}, ZOE_UNLIMITED, ZOE_UNLIMITED, 0, 1,                      \
            {{0, 0, 0, 1}, 0, 1, ZOE_UNLIMITED}, {1, 0, 0}, {0, 0, 0, 1},                   \
            {ZOE_AXIS_LOCKED, ZOE_AXIS_LOCKED, ZOE_AXIS_LOCKED,                             \
             ZOE_AXIS_LOCKED, ZOE_AXIS_LOCKED, ZOE_AXIS_LOCKED},                            \
    }

/** ZOE_JOINT_DESC_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_joint_desc_init(zoe_joint_desc *desc, size_t size);

/** Adds a joint. Its id is settled now, from the same counter as bodies' ids, and stored in `*id`
 * unless that is NULL. If a body is absent at tick time, the skipped edit names that body. */
ZOE_API zoe_status zoe_add_joint(zoe_edits *edits, const zoe_joint_desc *desc, zoe_joint_id *id);

/** Removes a joint. */
ZOE_API zoe_status zoe_remove_joint(zoe_edits *edits, zoe_joint_id id);

/** Replaces the limits on a joint's position, m or rad. */
ZOE_API zoe_status zoe_set_joint_limits(zoe_edits *edits, zoe_joint_id id, float low, float high);

/** Replaces a ball joint's swing limit, rad. */
ZOE_API zoe_status zoe_set_joint_swing_limit(zoe_edits *edits, zoe_joint_id id, float swing_limit);

/** Replaces a joint's motor. */
ZOE_API zoe_status zoe_set_joint_motor(zoe_edits *edits, zoe_joint_id id, zoe_motor motor);

/** zoe_set_joint_motor for `count` joints. */
ZOE_API zoe_status zoe_set_joint_motors(zoe_edits *edits, const zoe_joint_id *joints, size_t count,
                                        const zoe_motor *motors);

/** Replaces a joint's spring, or a rod's length. A `rest` of ZOE_AS_PLACED keeps the old one. */
ZOE_API zoe_status zoe_set_joint_spring(zoe_edits *edits, zoe_joint_id id, zoe_spring spring);

/** Replaces the force or torque that resists a joint's motion, N or N m. */
ZOE_API zoe_status zoe_set_joint_friction(zoe_edits *edits, zoe_joint_id id, float friction);

/** Replaces a ball joint's drive. */
ZOE_API zoe_status zoe_set_joint_drive(zoe_edits *edits, zoe_joint_id id, zoe_drive drive);

/** zoe_set_joint_drive for `count` joints: a pose of a ragdoll. */
ZOE_API zoe_status zoe_set_joint_drives(zoe_edits *edits, const zoe_joint_id *joints, size_t count,
                                        const zoe_drive *drives);

/** Replaces one axis of a six-axis joint. A `rest` of ZOE_AS_PLACED keeps the old one. */
ZOE_API zoe_status zoe_set_joint_axis(zoe_edits *edits, zoe_joint_id id, zoe_axis which,
                                      zoe_joint_axis axis);

/** Replaces a gear's ratio. */
ZOE_API zoe_status zoe_set_joint_ratio(zoe_edits *edits, zoe_joint_id id, float ratio);

/** Replaces the force, N, and the torque, N m, beyond which a joint breaks. */
ZOE_API zoe_status zoe_set_joint_breaking(zoe_edits *edits, zoe_joint_id id, float break_force,
                                          float break_torque);

/** Sets whether a joint lets its two bodies collide with each other. */
ZOE_API zoe_status zoe_set_joint_collide(zoe_edits *edits, zoe_joint_id id, bool collide);

/** Adds a force, N or N m, that raises a joint's position, for the next tick only: on b, and its
 * opposite on a. It is no part of the joint's load. It does not suit a weld, a six-axis joint, a
 * gear, or a joint that holds no dynamic body or particle. */
ZOE_API zoe_status zoe_add_joint_force(zoe_edits *edits, zoe_joint_id id, float force);

/** zoe_add_joint_force for `count` joints. */
ZOE_API zoe_status zoe_add_joint_forces(zoe_edits *edits, const zoe_joint_id *joints, size_t count,
                                        const float *forces);

/** Where a joint is, and what it bears. Vectors are in the world's frame. */
typedef struct zoe_joint_info {
    uint32_t struct_size;
    uint32_t awake;        /**< 1 or 0. */
    zoe_position anchor_a; /**< On a. */
    zoe_position anchor_b; /**< On b. */
    double position;       /**< m or rad; 0 if it has none. */
    zoe_vec3 axis;         /**< On a; for a distance joint, towards b's anchor. */
    float speed;           /**< How fast the position is changing, m/s or rad/s. */
    float swing;           /**< The angle between the two bodies' axes, rad. */
    zoe_vec3 force;        /**< On b, N: the mean over the latest tick in which it was awake. */
    zoe_vec3 torque;       /**< The same about b's anchor, N m. Both count motor and spring. */
    uint32_t reserved;
    zoe_quat rotation;                /**< b's turn, as a zoe_drive gives it. */
    double positions[ZOE_AXIS_COUNT]; /**< Of a six-axis joint, by zoe_axis, m or rad; else 0. */
    float speeds[ZOE_AXIS_COUNT];     /**< How fast each of those is changing. */
} zoe_joint_info;

/** Facts for zoe_world_joint_info to fill. */
#define ZOE_JOINT_INFO_INIT                                                                        \
    {                                                                                              \
        sizeof(zoe_joint_info), 0, {0, 0, 0}, {0, 0, 0}, 0, {0, 0, 0}, 0, 0, {0, 0, 0}, {0, 0, 0}, \
            0, {0, 0, 0, 1}, {0, 0, 0, 0, 0, 0}, {0, 0, 0, 0, 0, 0},                               \
    }

/** ZOE_JOINT_INFO_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_joint_info_init(zoe_joint_info *info, size_t size);

/** A joint's position, speed and load, as in zoe_joint_info. */
typedef struct zoe_joint_state {
    double position;   /**< m or rad; 0 if it has none. */
    float speed;       /**< m/s or rad/s. */
    float axial_force; /**< The part of the load that raises the position: that of its limits, motor
                            and spring, or a rod's, N or N m, with friction. */
    zoe_vec3 force;    /**< On b, N. */
    zoe_vec3 torque;   /**< On b, about its anchor, N m. */
} zoe_joint_state;

/** The number of joints. */
ZOE_API size_t zoe_world_joint_count(const zoe_world *world);

/** Whether the joint is in this world. */
ZOE_API bool zoe_world_has_joint(const zoe_world *world, zoe_joint_id id);

/** Lists every joint in id order: the first `capacity`, with the total in `*count`. */
ZOE_API zoe_status zoe_world_joints(const zoe_world *world, zoe_joint_id *joints, size_t capacity,
                                    size_t *count);

/** The same for the joints of one body. */
ZOE_API zoe_status zoe_world_body_joints(const zoe_world *world, zoe_body_id id,
                                         zoe_joint_id *joints, size_t capacity, size_t *count);

/** Lists in the same way the joints that were added, removed or changed in description or in their
 * zoe_joint_state between `since` and `world`. What the two worlds share is not visited. */
ZOE_API zoe_status zoe_world_changed_joints(const zoe_world *world, const zoe_world *since,
                                            zoe_joint_id *joints, size_t capacity, size_t *count);

/** Fills `desc`, whose `struct_size` the caller has set, with what would make the joint again. It
 * is always in local frames. */
ZOE_API zoe_status zoe_world_joint_desc(const zoe_world *world, zoe_joint_id id,
                                        zoe_joint_desc *desc);

/** Fills `info`, whose `struct_size` the caller has set. */
ZOE_API zoe_status zoe_world_joint_info(const zoe_world *world, zoe_joint_id id,
                                        zoe_joint_info *info);

/** Reads the states of `count` joints; fastest with the ids in rising order. An absent id fails the
 * call, which may have written the items before it. */
ZOE_API zoe_status zoe_world_joint_states(const zoe_world *world, const zoe_joint_id *joints,
                                          size_t count, zoe_joint_state *states);

#ifdef __cplusplus
}
#endif
#endif
