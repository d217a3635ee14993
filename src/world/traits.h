/* The part of a body that ticks never change. It is immutable, and bodies that are alike share
 * one copy, which keeps the records that every tick rewrites small. */
#ifndef ZOE_WORLD_TRAITS_H
#define ZOE_WORLD_TRAITS_H

#include "base/pool.h"
#include "geometry/shape.h"

#include <zoetrope/edits.h>

enum {
    PROPERTY_COUNT = ZOE_PROPERTY_FALL_MULTIPLIER + 1,
    LINEAR_LOCKS = ZOE_LOCK_X | ZOE_LOCK_Y | ZOE_LOCK_Z,
    SPIN_LOCKS = ZOE_LOCK_SPIN_X | ZOE_LOCK_SPIN_Y | ZOE_LOCK_SPIN_Z,
    PLANAR_LOCKS = ZOE_LOCK_Z | ZOE_LOCK_SPIN_X | ZOE_LOCK_SPIN_Y
};

/* The largest component of a force, a torque or an impulse. */
#define MAX_FORCE 1e24F

/* As the caller gave them. No padding. */
typedef struct body_props {
    uint32_t motion;
    vec3 torque;
    vec3 surface_velocity;
    union {
        struct {
            float density, mass, friction, restitution, rolling_resistance;
            float drag, quadratic_drag, spin_drag, gravity_scale, fall_multiplier;
        };
        float property[PROPERTY_COUNT]; /* By zoe_property. */
    };
    uint32_t category, mask, locks, flags;
} body_props;

/* A pool block. All after `shape` follows from the first two. */
typedef struct traits {
    body_props props;
    const zoe_shape *shape;
    uint64_t hash;
    float mass, inverse_mass;  /* 0 unless contacts push the body. */
    vec3 inverse_inertia_root; /* 1 / sqrt of each principal moment; 0 if it cannot be turned. */
    float inertia_root;        /* For an isotropic body, the square root of its moment; else 0. */
    float gravity_factor;      /* Its gravity scale; 0 unless contacts push the body. */
    float margin;              /* Its half of the gap within which contacts are made. */
    float radius, thickness;   /* As its shape has them. */
    bool pushed;               /* Dynamic, or a particle. */
    bool sensor;
    bool sphere;
    bool is_ball;         /* A sphere without locks of its own. */
    bool isotropic;       /* The three moments are equal. */
    bool off_center;      /* The centre of mass is not the shape's origin. */
    bool in_medium;       /* It has quadratic drag or a fall multiplier. */
    bool dragged;         /* It has linear drag, of its velocity or its spin. */
    bool needs_full_rows; /* It has a surface velocity or rolling resistance. */
} traits;

zoe_status zoe__check_property(uint32_t property, float value);
/* Checks each value, and that they suit the shape. */
zoe_status zoe__check_props(const body_props *props, const zoe_shape *shape);

uint64_t zoe__traits_hash(const body_props *props, const zoe_shape *shape);
/* From checked values. NULL if memory ran out. */
const traits *zoe__traits_create(pool *owner, const body_props *props, const zoe_shape *shape);
void zoe__traits_release(const traits *released);

static inline bool filters_meet(const traits *a, const traits *b) {
    return (a->props.category & b->props.mask) && (b->props.category & a->props.mask);
}

#endif
