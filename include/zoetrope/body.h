/* What a body is made of. These are plain values: edits.h makes bodies, and world.h reads them. */
#ifndef ZOETROPE_BODY_H
#define ZOETROPE_BODY_H

#include <zoetrope/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What moves a body. */
typedef enum zoe_motion {
    ZOE_MOTION_DYNAMIC = 0,   /**< Forces and contacts. */
    ZOE_MOTION_STATIC = 1,    /**< Nothing. */
    ZOE_MOTION_KINEMATIC = 2, /**< Its own velocity; it pushes and is never pushed. */
    ZOE_MOTION_PARTICLE = 3   /**< As dynamic, for a sphere that never turns: a unit of a crowd. */
} zoe_motion;

/** World axes that a body may not move along or turn about. Combine them with `|`. */
typedef enum zoe_lock {
    ZOE_LOCK_X = 1,
    ZOE_LOCK_Y = 2,
    ZOE_LOCK_Z = 4,
    ZOE_LOCK_SPIN_X = 8,
    ZOE_LOCK_SPIN_Y = 16,
    ZOE_LOCK_SPIN_Z = 32
} zoe_lock;

/** Switches on a body. Combine them with `|`. */
typedef enum zoe_body_flag {
    ZOE_BODY_SENSOR = 1,     /**< It reports overlaps and pushes nothing. */
    ZOE_BODY_NEVER_SLEEP = 2 /**< It keeps its island awake. */
} zoe_body_flag;

/** How to make a body. Vectors are in the world's frame unless they say otherwise. */
typedef struct zoe_body_desc {
    uint32_t struct_size;
    uint32_t motion; /**< A zoe_motion. */
    zoe_body_id id;  /**< ZOE_NO_ID for an automatic id, or one that the caller chooses. */
    union {
        const zoe_shape *shape; /**< The edit list retains it. */
        uint64_t shape_bits;    /**< Gives the struct one layout on 32-bit and 64-bit machines. */
    };
    zoe_position position;       /**< Of the shape's origin, m. */
    zoe_quat rotation;           /**< About that origin. */
    zoe_vec3 velocity;           /**< Of the centre of mass, m/s. */
    zoe_vec3 spin;               /**< rad/s. */
    zoe_vec3 force;              /**< Constant, N. */
    zoe_vec3 torque;             /**< Constant, N m. */
    zoe_vec3 surface_velocity;   /**< Of a conveyor's skin, in the body's frame, m/s. */
    float density;               /**< kg/m^3; used when `mass` is 0. */
    float mass;                  /**< kg, or 0. */
    float friction;              /**< A pair uses the geometric mean. */
    float restitution;           /**< 0 to 1. A pair uses the larger. */
    float rolling_resistance;    /**< Resisting torque / (normal force x radius). The larger. */
    float drag;                  /**< k in exp(-k t), 1/s, on the velocity relative to the wind. */
    float quadratic_drag;        /**< k in a = -k v |v|, 1/m. */
    float spin_drag;             /**< k in exp(-k t), 1/s. */
    float gravity_scale;         /**< Multiplies the world's gravity. */
    float fall_multiplier;       /**< Multiplies gravity while the body moves along gravity. */
    uint32_t category;           /**< Two bodies collide when each one's category meets... */
    uint32_t mask;               /**< ...the other's mask. */
    uint32_t locks;              /**< zoe_lock bits. */
    uint32_t flags;              /**< zoe_body_flag bits. */
    uint32_t reserved;           /**< 0. */
    uint32_t asleep;             /**< 1: it starts asleep. zoe_world_body_desc always gives 0. */
    uint32_t group;              /**< Bodies that share a group other than 0 never collide. */
    float max_speed;             /**< The most that a tick or an edit leaves it with, m/s. */
    float max_spin;              /**< The same for its spin, rad/s. */
    uint32_t has_center_of_mass; /**< 1: `center_of_mass` replaces the shape's. */
    zoe_vec3 center_of_mass;     /**< In the body's frame, m. */
    /** The tensor's xx, yy and zz, about the centre of mass and in the body's frame, kg m^2. Zeros
     * leave the inertia to the shape. */
    zoe_vec3 inertia;
    zoe_vec3 inertia_products; /**< The tensor's xy, xz and yz. */
    zoe_vec3 one_way;    /**< In the body's frame: it is solid only from this side. Or zeros. */
    zoe_vec3 fluid_flow; /**< A fluid's current, m/s. */
    float fluid_density; /**< kg/m^3. Above 0 the body is a fluid: a sensor that buoys and drags. */
    float fluid_drag;    /**< The force for each kg displaced and each m/s through it, 1/s. */
} zoe_body_desc;

/** A dynamic body at rest at the origin, as dense as water. It still needs a shape. */
#define ZOE_BODY_DESC_INIT                                                                       \
    {                                                                                            \
        sizeof(zoe_body_desc), ZOE_MOTION_DYNAMIC, ZOE_NO_ID, {NULL}, {0, 0, 0}, {0, 0, 0, 1},   \
            {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, 1000, 0, 0.6F, 0, 0, 0, 0, 0, \
            1, 1, 1, UINT32_MAX, 0, 0, 0, 0, 0, ZOE_UNLIMITED, ZOE_UNLIMITED, 0, {0, 0, 0},      \
            {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, 0, 2                                     \
    }

/** ZOE_BODY_DESC_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_body_desc_init(zoe_body_desc *desc, size_t size);

/** The part of a body that a tick changes. */
typedef struct zoe_body_state {
    zoe_position position; /**< Of the shape's origin, m. */
    zoe_quat rotation;     /**< About that origin. */
    zoe_vec3 velocity;     /**< Of the centre of mass, m/s. */
    zoe_vec3 spin;         /**< About the world's axes, rad/s. */
} zoe_body_state;

/** What follows from a body's description and its history. */
typedef struct zoe_body_info {
    uint32_t struct_size;
    uint32_t awake;              /**< 1 or 0. A static body is never awake. */
    zoe_position center_of_mass; /**< In the world. */
    float mass;                  /**< kg; 0 for a static or kinematic body. */
    zoe_vec3 inertia;            /**< Principal moments, kg m^2. */
    zoe_quat inertia_axes;       /**< Turns the principal axes into the world's frame. */
    /** How many times the world's substeps its island took in its latest tick: 1, 2, 4 and so on.
     * With inner ticks, each counts as the last one did. */
    uint32_t effort;
    uint32_t inner_ticks; /**< The part of that factor which was ticks, each with new contacts. */
} zoe_body_info;

/** Facts for zoe_world_body_info to fill. */
#define ZOE_BODY_INFO_INIT \
    { sizeof(zoe_body_info), 0, {0, 0, 0}, 0, {0, 0, 0}, {0, 0, 0, 1}, 0, 0 }

/** ZOE_BODY_INFO_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_body_info_init(zoe_body_info *info, size_t size);

#ifdef __cplusplus
}
#endif
#endif
