/* What the trials are built from. */
#ifndef ZOE_TESTS_PROPS_H
#define ZOE_TESTS_PROPS_H

#include "trial.h"

static const char *const JOINT_NAMES[] = {"ball", "hinge", "slider", "weld", "distance"};

static inline zoe_body_desc ball_at(lab *l, float radius, vec3 at) {
    return body_at(make_ball(l->f, radius), at.x, at.y, at.z);
}

static inline zoe_body_desc box_at(lab *l, vec3 half, vec3 at) {
    return body_at(make_box(l->f, half.x, half.y, half.z), at.x, at.y, at.z);
}

static inline zoe_body_desc weighing(zoe_body_desc desc, float mass) {
    desc.mass = mass;
    return desc;
}

static inline zoe_body_desc made_of(zoe_body_desc desc, float friction, float restitution) {
    desc.friction = friction;
    desc.restitution = restitution;
    return desc;
}

static inline zoe_body_desc spinning(zoe_body_desc desc, vec3 spin) {
    desc.spin = spin;
    return desc;
}

static inline zoe_body_desc turned(zoe_body_desc desc, quat rotation) {
    desc.rotation = rotation;
    return desc;
}

/* It passes through others of its kind, as the parts of one machine may. */
static inline zoe_body_desc apart(zoe_body_desc desc) {
    desc.category = 2;
    desc.mask = 1;
    return desc;
}

static inline zoe_body_desc locked(zoe_body_desc desc, uint32_t locks) {
    desc.locks = locks;
    return desc;
}

/* In 20 s, any swing shrinks 20,000-fold. */
static inline zoe_body_desc damped(zoe_body_desc desc) {
    desc.drag = desc.spin_drag = 1;
    return desc;
}

static inline zoe_body_id put_floor(lab *l) {
    return put(l, slab_floor(l->f));
}

static inline zoe_body_id put_wall(lab *l, vec3 half, vec3 at) {
    return put(l, fixed_at(make_box(l->f, half.x, half.y, half.z), at.x, at.y, at.z));
}

/* A static body at the origin, which nothing meets. */
static inline zoe_body_id put_hook(lab *l) {
    zoe_body_desc desc = fixed_at(l->ball, 0, 0, 0);
    desc.mask = 0;
    return put(l, desc);
}

/* About or along z. */
static inline zoe_joint_desc joint_on(zoe_joint_type type, zoe_body_id a, zoe_body_id b, vec3 at) {
    return joint_at(type, a, b, at.x, at.y, at.z);
}

static inline zoe_joint_desc rod_between(zoe_body_id a, zoe_body_id b, vec3 on_a, vec3 on_b) {
    zoe_joint_desc desc = joint_on(ZOE_JOINT_DISTANCE, a, b, on_a);
    desc.anchor_b = d3(on_b);
    return desc;
}

static inline zoe_joint_desc about(zoe_joint_desc desc, vec3 axis) {
    desc.axis = axis;
    return desc;
}

static inline zoe_joint_desc limited(zoe_joint_desc desc, float low, float high) {
    desc.low = low;
    desc.high = high;
    return desc;
}

static inline zoe_joint_desc driven(zoe_joint_desc desc, zoe_motor motor) {
    desc.motor = motor;
    return desc;
}

/* Capsules 0.25 m long and then a ball, on ball joints from the origin, `angle` from hanging. */
typedef struct chain {
    uint32_t links;
    float radius, link_mass, load, angle;
} chain;

/* The ids count up from the one returned. */
static inline zoe_body_id put_chain(lab *l, chain c) {
    vec3 step = v3_scale(v3(sinf(c.angle), -cosf(c.angle), 0), 0.25F);
    zoe_body_id hook = put_hook(l);
    const zoe_shape *capsule = make_rod(l->f, ZOE_SHAPE_CAPSULE, c.radius, 0.125F);
    for (uint32_t i = 0; i < c.links; i++) {
        vec3 at = v3_scale(step, (float)i + 0.5F);
        zoe_body_desc link = body_at(capsule, at.x, at.y, at.z);
        link.rotation = turn_about(v3(0, 0, 1), c.angle);
        put(l, apart(weighing(link, c.link_mass)));
    }
    put(l, apart(weighing(ball_at(l, 0.25F, v3_scale(step, (float)c.links + 1)), c.load)));
    for (uint32_t i = 0; i <= c.links; i++)
        join(l, joint_on(ZOE_JOINT_BALL, hook + i, hook + i + 1, v3_scale(step, (float)i)));
    return hook + 1;
}

#endif
