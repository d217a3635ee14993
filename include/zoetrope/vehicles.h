/* Vehicles: a dynamic body on wheels, with an engine, a gearbox and brakes.
 *
 * A vehicle has the id of its body, and goes when that goes. The body's mass is that of the whole,
 * wheels and all. Edits of vehicles follow the rules in edits.h. Any thread may read the vehicles
 * of a world that it has retained. Vectors in a description are in the body's own frame. */
#ifndef ZOETROPE_VEHICLES_H
#define ZOETROPE_VEHICLES_H

#include <zoetrope/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most wheels of one vehicle. The fewest is 2. */
#define ZOE_MAX_WHEELS 16
/** The most forward gears. */
#define ZOE_MAX_GEARS 12
/** In a description of a vehicle or a wheel: a value that follows from its mass and size. */
#define ZOE_FITTED (-3.40282347e38F)

/** A wheel: a thin disc that hangs on a spring. Members marked * start as ZOE_FITTED. */
typedef struct zoe_wheel_desc {
    uint32_t struct_size;
    zoe_vec3 position;   /**< Of its centre when the spring is fully compressed. */
    float radius;        /**< m. */
    float mass;          /**< * kg. It only sets how hard the wheel is to spin. */
    float friction;      /**< Combined with the ground's as any pair's is. */
    float length;        /**< * How far below `position` the unloaded spring puts the centre, m. */
    float hertz;         /**< * Of the body on all its springs, were they all like this one. */
    float damping_ratio; /**< 1 is critical. */
    float max_steer;     /**< * rad at a `steer` of 1; negative to turn the other way. */
    float drive;         /**< * Its part of the engine's torque, relative to other wheels'. */
    float brake_torque;  /**< * N m. */
    float handbrake_torque;   /**< * N m. */
    float tyre_stiffness;     /**< * Its force, as a multiple of its load, for a unit of slip. */
    float rolling_resistance; /**< The force that slows it, as a share of its load. */
} zoe_wheel_desc;

/** A car's wheel. It still needs its position. */
#define ZOE_WHEEL_DESC_INIT                                                                    \
    {                                                                                          \
        sizeof(zoe_wheel_desc), {0, 0, 0}, 0.35F, ZOE_FITTED, 1, ZOE_FITTED, ZOE_FITTED, 0.5F, \
            ZOE_FITTED, ZOE_FITTED, ZOE_FITTED, ZOE_FITTED, ZOE_FITTED, 0.012F                 \
    }

/** ZOE_WHEEL_DESC_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_wheel_desc_init(zoe_wheel_desc *desc, size_t size);

/** Aids to the driver. Combine them with `|`. */
typedef enum zoe_vehicle_flag {
    ZOE_VEHICLE_ANTI_LOCK = 1,         /**< The brake asks no more of a tyre than it can give. */
    ZOE_VEHICLE_TRACTION_CONTROL = 2,  /**< Nor does the engine. */
    ZOE_VEHICLE_STABILITY_CONTROL = 4, /**< The steered tyres let go first, so a slide ends. */
    ZOE_VEHICLE_ALL_AIDS = 7
} zoe_vehicle_flag;

/** How to make a vehicle of a body. */
typedef struct zoe_vehicle_desc {
    uint32_t struct_size;
    uint32_t wheel_count;
    const zoe_wheel_desc *wheels; /**< They lie the first one's `struct_size` apart. */
    zoe_vec3 forward, up;         /**< Of any length but zero, and not along each other. */
    float max_torque;             /**< Of the engine, N m; or ZOE_FITTED. */
    float max_speed;              /**< Of the engine, rad/s. */
    float torque_curve[4]; /**< Shares of that torque at 0, 1/3, 2/3 and all of that speed. */
    uint32_t gear_count;
    float gears[ZOE_MAX_GEARS]; /**< Falling ratios from engine to wheel. Reverse has the first. */
    float limited_slip; /**< The share of a wheel's torque that can go to a slower one across. */
    float anti_roll;    /**< The stiffness of the bar between those two, over that of a spring. */
    uint32_t flags;     /**< zoe_vehicle_flag bits. */
} zoe_vehicle_desc;

/** A car that faces along x. It still needs its wheels. */
#define ZOE_VEHICLE_DESC_INIT                                                          \
    {                                                                                  \
        sizeof(zoe_vehicle_desc), 0, NULL, {1, 0, 0}, {0, 1, 0}, ZOE_FITTED, 600,      \
            {0.8F, 1, 1, 0.85F}, 4, {12, 8, 5.5F, 4}, 0.3F, 0.5F, ZOE_VEHICLE_ALL_AIDS \
    }

/** ZOE_VEHICLE_DESC_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_vehicle_desc_init(zoe_vehicle_desc *desc, size_t size);

/** What the driver does. All zeros is coasting. */
typedef struct zoe_vehicle_input {
    float throttle;  /**< From -1, which is in reverse, to 1. */
    float brake;     /**< From 0 to 1. */
    float steer;     /**< From -1 to 1, right-handed about `up`. */
    float handbrake; /**< From 0 to 1. */
    uint32_t gear;   /**< The forward gear to hold, from 1; or 0 to shift automatically. */
} zoe_vehicle_input;

/** Makes a vehicle of a dynamic body, or refits one. That is one edit, and one for each wheel. */
ZOE_API zoe_status zoe_set_vehicle(zoe_edits *edits, zoe_body_id id, const zoe_vehicle_desc *desc);

/** Replaces one of a vehicle's wheels, counting from 0. */
ZOE_API zoe_status zoe_set_wheel(zoe_edits *edits, zoe_body_id id, uint32_t wheel,
                                 const zoe_wheel_desc *desc);

/** Takes a vehicle's wheels off, and leaves its body. */
ZOE_API zoe_status zoe_remove_vehicle(zoe_edits *edits, zoe_body_id id);

/** Sets the input, which holds until it is set again. If it is the same, the body sleeps on. */
ZOE_API zoe_status zoe_set_vehicle_input(zoe_edits *edits, zoe_body_id id, zoe_vehicle_input input);

/** zoe_set_vehicle_input for `count` vehicles. */
ZOE_API zoe_status zoe_set_vehicle_inputs(zoe_edits *edits, const zoe_body_id *bodies, size_t count,
                                          const zoe_vehicle_input *inputs);

/** What a vehicle is doing. */
typedef struct zoe_vehicle_info {
    uint32_t struct_size;
    uint32_t wheel_count;
    zoe_vehicle_input input;
    int32_t gear;        /**< From 1; or -1 in reverse. */
    float engine_speed;  /**< rad/s. */
    float engine_torque; /**< N m, before traction control. */
    float speed;         /**< Of the body along `forward`, m/s. */
} zoe_vehicle_info;

/** Facts for zoe_world_vehicle_info to fill. */
#define ZOE_VEHICLE_INFO_INIT \
    { sizeof(zoe_vehicle_info), 0, {0, 0, 0, 0, 0}, 0, 0, 0, 0 }

/** ZOE_VEHICLE_INFO_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_vehicle_info_init(zoe_vehicle_info *info, size_t size);

/** Where a wheel is, and what it stands on. Vectors are in the world's frame. From `point` on,
 * all is zero for a wheel in the air. */
typedef struct zoe_wheel_info {
    uint32_t struct_size;
    float length;       /**< How far its centre is below its `position`, m. */
    zoe_pose pose;      /**< Of its centre. The rotation is the body's, steered and spun. */
    float steer;        /**< rad. */
    float angle;        /**< Of its rolling, from -pi to pi. */
    float spin;         /**< rad/s; positive when it rolls forward. */
    float load;         /**< On the ground, along the normal, N. */
    zoe_body_id ground; /**< ZOE_NO_ID in the air. */
    zoe_position point; /**< Where it touches. */
    zoe_vec3 normal;    /**< Of the ground there. */
    uint32_t part;      /**< The ground's triangle or compound part; else 0. */
    uint32_t material;  /**< The number of that triangle's material; else 0. */
    float forward_force, side_force; /**< Of the ground on the tyre, N; sideways is to the left. */
    float forward_slip, side_slip;   /**< How fast the tyre slides over the ground, m/s. */
    uint32_t reserved;
} zoe_wheel_info;

/** Facts for zoe_world_wheel_info to fill. */
#define ZOE_WHEEL_INFO_INIT                                                                     \
    {                                                                                           \
        sizeof(zoe_wheel_info), 0, {{0, 0, 0}, {0, 0, 0, 1}}, 0, 0, 0, 0, ZOE_NO_ID, {0, 0, 0}, \
            {0, 0, 0}, 0, 0, 0, 0, 0, 0, 0                                                      \
    }

/** ZOE_WHEEL_INFO_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_wheel_info_init(zoe_wheel_info *info, size_t size);

/** Whether the body is a vehicle in this world. */
ZOE_API bool zoe_world_has_vehicle(const zoe_world *world, zoe_body_id id);

/** Lists every vehicle in id order: the first `capacity`, with the total in `*count`. */
ZOE_API zoe_status zoe_world_vehicles(const zoe_world *world, zoe_body_id *bodies, size_t capacity,
                                      size_t *count);

/** Fills `desc`, whose `struct_size` the caller has set, as it was given; but `wheels` is NULL. */
ZOE_API zoe_status zoe_world_vehicle_desc(const zoe_world *world, zoe_body_id id,
                                          zoe_vehicle_desc *desc);

/** The same for one of its wheels. */
ZOE_API zoe_status zoe_world_wheel_desc(const zoe_world *world, zoe_body_id id, uint32_t wheel,
                                        zoe_wheel_desc *desc);

/** Fills `info`, whose `struct_size` the caller has set. */
ZOE_API zoe_status zoe_world_vehicle_info(const zoe_world *world, zoe_body_id id,
                                          zoe_vehicle_info *info);

/** The same for one of its wheels. */
ZOE_API zoe_status zoe_world_wheel_info(const zoe_world *world, zoe_body_id id, uint32_t wheel,
                                        zoe_wheel_info *info);

#ifdef __cplusplus
}
#endif
#endif
