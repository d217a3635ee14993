/* Vehicles as a world stores them: a leaf for each, by its body's id, in one persistent tree. A
 * tick replaces the leaves of those that are awake. What only edits change is in a model, which a
 * vehicle's leaves share. */
#ifndef ZOE_WORLD_VEHICLES_VEHICLE_H
#define ZOE_WORLD_VEHICLES_VEHICLE_H

#include "world/body.h"
#include "world/tree.h"

#include <zoetrope/vehicles.h>

#define NO_MATE UINT32_MAX

/* Each row is X(type, member, options), as in fields.h, and names a member of zoe_wheel_desc.
 * zoe__check_wheel has the ranges of those that may be fitted. */
#define WHEEL_SPEC(X)                       \
    X(VEC3, position, WITHIN(ZOE_MAX_SIZE)) \
    X(FLOAT, radius, RANGE(1e-3F, 1e3F))    \
    X(FLOAT, mass, UNCHECKED)               \
    X(FLOAT, friction, RANGE(0, 1e6F))      \
    X(FLOAT, length, UNCHECKED)             \
    X(FLOAT, hertz, UNCHECKED)              \
    X(FLOAT, damping_ratio, RANGE(0, 100))  \
    X(FLOAT, max_steer, UNCHECKED)          \
    X(FLOAT, drive, UNCHECKED)              \
    X(FLOAT, brake_torque, UNCHECKED)       \
    X(FLOAT, handbrake_torque, UNCHECKED)   \
    X(FLOAT, tyre_stiffness, UNCHECKED)     \
    X(FLOAT, rolling_resistance, RANGE(0, 1))

typedef struct wheel_spec {
    WHEEL_SPEC(DECLARE_FIELD)
} wheel_spec;

/* As in zoe_vehicle_desc. No padding, and gears past the count are 0. */
typedef struct vehicle_spec {
    uint32_t wheel_count;
    vec3 forward, up;
    float max_torque, max_speed;
    float torque_curve[4];
    uint32_t gear_count;
    float gears[ZOE_MAX_GEARS];
    float limited_slip, anti_roll;
    uint32_t flags;
} vehicle_spec;

typedef struct model_wheel {
    wheel_spec given;
    /* With all filled in that does not depend on the body's mass. `drive` sums to 1, or to 0. */
    wheel_spec fitted;
    float skew;    /* How much further it turns on the inside of a bend: Ackermann's rule. */
    uint32_t mate; /* The wheel across from it, or NO_MATE. */
} model_wheel;

/* A pool block. */
typedef struct vehicle_model {
    uint64_t hash;
    vehicle_spec spec;
    vec3 forward, up, left; /* Unit, and square to each other. */
    float drive_radius;     /* The mean of the driven wheels'. */
    aabb reach;             /* Holds the wheels, wherever their springs have them. */
    model_wheel wheels[];
} vehicle_model;

/* No padding. */
typedef struct drive_state {
    zoe_vehicle_input input;
    uint32_t gear; /* From 0. */
    float engine_speed, engine_torque;
} drive_state;

/* No padding. In the air, all from `normal` on is zero. Forces are those of the last substep. */
typedef struct wheel_state {
    zoe_body_id ground;
    float length, spin, angle;
    vec3 normal;
    vec3 point; /* In the body's frame. */
    uint32_t part, material;
    float load, forward_force, side_force;
    float forward_slip, side_slip;
} wheel_state;

/* A leaf whose minor is the id. In a tree it holds a reference to its model; a copy holds none. */
typedef struct vehicle {
    tree_leaf leaf;
    uint64_t hash;
    const vehicle_model *model;
    drive_state drive;
    wheel_state wheels[];
} vehicle;

typedef union vehicle_room {
    vehicle value;
    char bytes[sizeof(vehicle) + ZOE_MAX_WHEELS * sizeof(wheel_state)];
} vehicle_room;

extern const record_layout zoe__vehicle_layout, zoe__wheel_layout, zoe__input_layout,
    zoe__drive_layout, zoe__wheel_state_layout;

static inline uint32_t wheel_count(const vehicle *of) {
    return of->model->spec.wheel_count;
}

static inline size_t vehicle_bytes(const vehicle *of) {
    return sizeof *of + wheel_count(of) * sizeof *of->wheels;
}

static inline const vehicle *vehicle_in(const tree_node *vehicles, zoe_body_id id) {
    return (const vehicle *)zoe__tree_find(vehicles, KEY_MINOR, 0, id);
}

/* For two leaves, either of which may be NULL. */
static inline bool vehicles_equal(const tree_leaf *a, const tree_leaf *b) {
    return a == b || (a && b && ((const vehicle *)a)->hash == ((const vehicle *)b)->hash);
}

/* A wheel that touches nothing. */
static inline wheel_state wheel_aloft(float length, float spin, float angle) {
    return (wheel_state){.ground = ZOE_NO_ID, .length = length, .spin = spin, .angle = angle};
}

/* model.c */

/* These refuse what the ranges of the fields let through. */
zoe_status zoe__check_vehicle(const vehicle_spec *spec);
zoe_status zoe__check_wheel(const wheel_spec *spec);

/* From checked values. NULL if memory ran out. */
const vehicle_model *zoe__make_model(pool *owner, const vehicle_spec *spec,
                                     const wheel_spec *wheels);

/* The way that a wheel points, in the body's frame. */
vec3 zoe__wheel_heading(const vehicle *of, uint32_t wheel);

/* garage.c. These return false if memory ran out. The world can then only be released. */

/* Stores a copy, in place of any with its id. */
bool zoe__world_put_vehicle(zoe_world *world, const vehicle *value);
/* Does nothing if there is none. */
bool zoe__world_drop_vehicle(zoe_world *world, zoe_body_id id);

#endif
