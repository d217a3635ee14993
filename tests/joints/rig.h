/* Joints for the lab. */
#ifndef ZOE_TESTS_RIG_H
#define ZOE_TESTS_RIG_H

#include "lab.h"

#define TURN 6.283185307179586

/* About or along z, unless the caller says otherwise. */
static inline zoe_joint_desc joint_at(zoe_joint_type type, zoe_body_id a, zoe_body_id b, double x,
                                      double y, double z) {
    zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
    desc.type = type;
    desc.a = a;
    desc.b = b;
    desc.anchor = desc.anchor_b = (zoe_position){x, y, z};
    desc.axis = v3(0, 0, 1);
    return desc;
}

static inline zoe_joint_id join(lab *l, zoe_joint_desc desc) {
    zoe_joint_id id = ZOE_NO_ID;
    if (zoe_add_joint(l->edits, &desc, &id) != ZOE_OK)
        fail_msg("%s", zoe_last_error());
    return id;
}

static inline zoe_joint_info reading(const lab *l, zoe_joint_id id) {
    zoe_joint_info info = ZOE_JOINT_INFO_INIT;
    assert_ok(zoe_world_joint_info(l->world, id, &info));
    assert_finite(info.position + (double)info.speed + (double)info.swing);
    assert_finite(SUM_OF_PARTS(info.anchor_a) + SUM_OF_PARTS(info.anchor_b));
    assert_finite(SUM_OF_PARTS(info.force) + SUM_OF_PARTS(info.torque));
    return info;
}

static inline float gap_of(const lab *l, zoe_joint_id id) {
    zoe_joint_info info = reading(l, id);
    return v3_length(dv3_sub(info.anchor_b, info.anchor_a));
}

/* A static body, out of the way. */
static inline zoe_body_id put_post(lab *l) {
    return put(l, fixed_at(l->ball, 3, 50, -7));
}

static inline zoe_body_id put_weight(lab *l, const zoe_shape *shape, float mass, double x,
                                     double y) {
    zoe_body_desc desc = body_at(shape, x, y, 0);
    desc.mass = mass;
    return put(l, desc);
}

/* From the post to the weight's centre. */
static inline zoe_joint_desc hang(zoe_joint_type type, zoe_body_id post, zoe_body_id weight,
                                  double x, double y) {
    zoe_joint_desc desc = joint_at(type, post, weight, 0, 0, 0);
    desc.anchor_b = (zoe_position){x, y, 0};
    return desc;
}

/* The time between the rises of `of` through `middle`, over several swings. */
static inline double period_of_reading(lab *l, zoe_joint_id id,
                                       double (*of)(const zoe_joint_info *), double middle,
                                       int swings) {
    double first = 0;
    double before = 1;
    for (int tick = 0, rises = 0; tick < 6000; tick++) {
        run(l, 1);
        const zoe_joint_info info = reading(l, id);
        const double now = of(&info) - middle;
        if (before < 0 && now >= 0) {
            const double time = (tick - now / (now - before)) / 60;
            first = rises == 0 ? time : first;
            if (rises++ == swings)
                return (time - first) / swings;
        }
        before = now;
    }
    fail_msg("it does not swing");
    return 0;
}

/* In radians. */
static inline double angle_between(quat a, quat b) {
    const quat turn = quat_mul(a, quat_inverse(b));
    return 2 * atan2((double)v3_length(quat_vector(turn)), fabs((double)turn.w));
}

/* Adding the joint fails with those words. */
#define assert_joint_refused(l, desc, words) \
    assert_refused(zoe_add_joint((l)->edits, &(desc), NULL), words)

#endif
