/* A joint's position is not stored: it is measured from the bodies. */
#ifndef ZOE_WORLD_JOINT_GEOMETRY_H
#define ZOE_WORLD_JOINT_GEOMETRY_H

#include "world/joint.h"

/* In the world's frame, but for `turn`. */
typedef struct joint_geometry {
    dvec3 anchors[2];
    double position;
    float speed;
    vec3 axis;      /* As in zoe_joint_info. */
    vec3 direction; /* Of a unit force or torque on b that raises the position; zero for a weld. */
    quat turn;      /* From a's frame to b's. */
} joint_geometry;

static inline vec3 velocity_at(const body *b, dvec3 point) {
    return v3_add(b->velocity, v3_cross(b->spin, dv3_sub(point, body_center(b))));
}

/* `angle`, in the whole turn that brings it nearest to `near`. */
static inline double nearest_turn(double angle, double near) {
    return angle + WHOLE_TURN * floor((near - angle) / WHOLE_TURN + 0.5);
}

/* Axis 0, 1 or 2 of the frame on one side, whose body is `b`. */
static inline vec3 frame_axis(const joint_spec *spec, const body *b, uint32_t side, uint32_t axis) {
    return quat_rotate(quat_mul(b->rotation, spec->frames[side]), v3_axis(axis));
}

/* A rotation that takes the x axis to `axis`. */
quat zoe__frame_along(vec3 axis);

/* A hinge's angle is the one nearest to `near`. */
joint_geometry zoe__joint_geometry(const joint_spec *spec, const body *a, const body *b,
                                   double near);

zoe_joint_state zoe__read_joint(const joint_spec *spec, const joint_state *state, const body *a,
                                const body *b);

#endif
