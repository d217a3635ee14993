/* The part of a body that ticks never change. It is immutable, and bodies that are alike share
 * one copy, which keeps the records that every tick rewrites small. */
#ifndef ZOE_WORLD_TRAITS_H
#define ZOE_WORLD_TRAITS_H

#include "base/pool.h"
#include "geometry/inertia.h"
#include "geometry/shape.h"
#include "world/fields.h"

#include <zoetrope/edits.h>

enum {
    LINEAR_LOCKS = ZOE_LOCK_X | ZOE_LOCK_Y | ZOE_LOCK_Z,
    SPIN_LOCKS = ZOE_LOCK_SPIN_X | ZOE_LOCK_SPIN_Y | ZOE_LOCK_SPIN_Z,
    PLANAR_LOCKS = ZOE_LOCK_Z | ZOE_LOCK_SPIN_X | ZOE_LOCK_SPIN_Y
};

/* The largest component of a force, a torque or an impulse. */
#define MAX_FORCE 1e24F

#define LEAST_MASS 1e-12
#define GREATEST_MASS 1e20

/* Of a given principal moment, for each kg. Those of shapes are well within these. */
#define LEAST_MOMENT 1e-10
#define GREATEST_MOMENT 1e14

/* The members of zoe_body_desc that only edits change. Each row is X(type, member, options), as in
 * fields.h. Add to LATER_PROPS, at its end. */
#define BODY_PROPS(X) FIRST_PROPS(X) LATER_PROPS(X)
#define FIRST_PROPS(X)                                                         \
    X(U32, motion, RANGE(0, ZOE_MOTION_PARTICLE))                              \
    X(VEC3, torque, WITHIN(MAX_FORCE))                                         \
    X(VEC3, surface_velocity, WITHIN(ZOE_MAX_SPEED))                           \
    X(FLOAT, density, RANGE(1e-6F, 1e12F), PROPERTY(DENSITY))                  \
    X(FLOAT, mass, RANGE(0, (float)GREATEST_MASS), PROPERTY(MASS))             \
    X(FLOAT, friction, RANGE(0, 1e6F), PROPERTY(FRICTION))                     \
    X(FLOAT, restitution, RANGE(0, 1), PROPERTY(RESTITUTION))                  \
    X(FLOAT, rolling_resistance, RANGE(0, 1e6F), PROPERTY(ROLLING_RESISTANCE)) \
    X(FLOAT, drag, RANGE(0, 1e6F), PROPERTY(DRAG))                             \
    X(FLOAT, quadratic_drag, RANGE(0, 1e6F), PROPERTY(QUADRATIC_DRAG))         \
    X(FLOAT, spin_drag, RANGE(0, 1e6F), PROPERTY(SPIN_DRAG))                   \
    X(FLOAT, gravity_scale, WITHIN(1e6F), PROPERTY(GRAVITY_SCALE))             \
    X(FLOAT, fall_multiplier, RANGE(0, 1e6F), PROPERTY(FALL_MULTIPLIER))       \
    X(U32, category, FINITE)                                                   \
    X(U32, mask, FINITE)                                                       \
    X(U32, locks, RANGE(0, LINEAR_LOCKS | SPIN_LOCKS))                         \
    X(U32, flags, RANGE(0, ZOE_BODY_SENSOR | ZOE_BODY_NEVER_SLEEP))
#define LATER_PROPS(X)                                  \
    X(U32, group, FINITE, RARE_FROM(body_props, group)) \
    X(FLOAT, max_speed, RANGE(0, ZOE_UNLIMITED))        \
    X(FLOAT, max_spin, RANGE(0, ZOE_UNLIMITED))         \
    X(U32, has_center_of_mass, RANGE(0, 1))             \
    X(VEC3, center_of_mass, WITHIN(ZOE_MAX_SIZE))       \
    X(VEC3, inertia, RANGE(0, 1e34F))                   \
    X(VEC3, inertia_products, WITHIN(1e34F))            \
    X(VEC3, one_way, WITHIN(1e6F))                      \
    X(VEC3, fluid_flow, WITHIN(ZOE_MAX_SPEED))          \
    X(FLOAT, fluid_density, RANGE(0, 1e12F))            \
    X(FLOAT, fluid_drag, RANGE(0, 1e6F))

/* Those that no descriptor has. They start at zero. */
#define OWN_PROPS(X)                                                                         \
    X(VEC3, wheels_low, WITHIN(2 * ZOE_MAX_SIZE)) /* A box that holds a vehicle's wheels. */ \
    X(VEC3, wheels_high, WITHIN(2 * ZOE_MAX_SIZE))

/* All of them, in the order of the file. */
#define STORED_PROPS(GIVEN, OWN) FIRST_PROPS(GIVEN) OWN_PROPS(OWN) LATER_PROPS(GIVEN)

/* As the caller gave them. */
typedef struct body_props {
    STORED_PROPS(DECLARE_FIELD, DECLARE_FIELD)
} body_props;

#define NUMBER_PROP(kind, member, ...) PROP_##member,
enum {
    STORED_PROPS(NUMBER_PROP, NUMBER_PROP) PROP_COUNT
};
extern const field zoe__props_fields[PROP_COUNT];

/* A pool block. All follows from `shape` and `props`. What each tick reads is in the middle. */
typedef struct traits {
    vec3 center;               /* Of mass, in the shape's frame. */
    principal_inertia inertia; /* Likewise. */
    const zoe_shape *shape;
    uint64_t hash;
    float mass, inverse_mass;  /* 0 unless contacts push the body. */
    vec3 inverse_inertia_root; /* 1 / sqrt of each principal moment; 0 if it cannot be turned. */
    float inertia_root;        /* For an isotropic body, the square root of its moment; else 0. */
    float gravity_factor;      /* Its gravity scale; 0 unless contacts push the body. */
    float margin;              /* Its half of the gap within which contacts are made. */
    float radius, thickness;   /* As its shape has them. */
    float extent;              /* Neither its shape nor a wheel is further from its origin. */
    float eccentricity;        /* How far `center` is from the shape's own. */
    bool pushed;               /* Dynamic, or a particle. */
    bool sensor;               /* Every fluid is one. */
    bool soft;
    bool aloof; /* It is a sensor or soft, so the rigid step gives it no contacts. */
    bool fluid;
    bool one_way;
    bool wheeled;
    bool capped;          /* It is pushed, and has a greatest speed or spin. */
    bool sphere;          /* Solid all round, with its centre of mass in the middle. */
    bool is_ball;         /* Such a sphere, isotropic and without locks of its own. */
    bool isotropic;       /* The three moments are equal. */
    bool off_center;      /* The centre of mass is not the shape's origin. */
    bool lopsided;        /* It is eccentric and has a curved side, on which it can rock. */
    bool in_medium;       /* It has quadratic drag or a fall multiplier. */
    bool dragged;         /* It has linear drag, of its velocity or its spin. */
    bool needs_full_rows; /* It has a surface velocity or rolling resistance. */
    body_props props;
} traits;

/* The field that a zoe_property names, or an error. */
zoe_status zoe__find_property(uint32_t property, const field **found);
/* Checks that the given centre of mass and inertia could be some body's. */
zoe_status zoe__check_mass_props(const body_props *props);
/* Checks that values which are in their ranges suit each other and the shape. */
zoe_status zoe__check_props_suit(const body_props *props, const zoe_shape *shape);

uint64_t zoe__traits_hash(const body_props *props, const zoe_shape *shape);
/* From checked values. NULL if memory ran out. */
const traits *zoe__traits_create(pool *owner, const body_props *props, const zoe_shape *shape);
void zoe__traits_release(const traits *released);

static inline bool filters_meet(const traits *a, const traits *b) {
    return (a->props.category & b->props.mask) && (b->props.category & a->props.mask) &&
           (a->props.group == 0 || a->props.group != b->props.group);
}

/* The most that any turn about the centre of mass brings the surface nearer to anything. */
static inline float sweep_of(const traits *kind) {
    return kind->shape->sweep + 2 * kind->eccentricity;
}

#endif
