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

/* A hinge's angle is the one nearest to `near`. */
joint_geometry zoe__joint_geometry(const joint_spec *spec, const body *a, const body *b,
                                   double near);

zoe_joint_state zoe__read_joint(const joint_spec *spec, const joint_state *state, const body *a,
                                const body *b);

#endif
