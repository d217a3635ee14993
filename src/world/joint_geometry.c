#include "world/joint_geometry.h"

#include "base/exact_math.h"
#include "world/joint_types.h"

quat zoe__frame_along(vec3 axis) {
    float size = v3_largest(v3_abs(axis));
    vec3 x = v3_unit_or(v3(axis.x / size, axis.y / size, axis.z / size), axis);
    /* The shortest turn is ill-conditioned near half a turn, so that case starts with one. */
    return quat_unit(x.x >= 0 ? (quat){0, -x.z, x.y, 1 + x.x} : (quat){x.y, 1 - x.x, 0, -x.z});
}

joint_geometry zoe__joint_geometry(const joint_spec *spec, const body *a, const body *b,
                                   double near) {
    const quat frame_a = quat_mul(a->rotation, spec->frames[0]);
    const quat frame_b = quat_mul(b->rotation, spec->frames[1]);
    joint_geometry m = {
        .anchors = {dv3_add(a->position, quat_rotate(a->rotation, spec->anchors[0])),
                    dv3_add(b->position, quat_rotate(b->rotation, spec->anchors[1]))},
        .axis = quat_rotate(frame_a, v3(1, 0, 0)),
        .turn = quat_mul(quat_inverse(frame_a), frame_b)};
    if (is_linear_type(spec->type)) {
        vec3 gap = dv3_sub(m.anchors[1], m.anchors[0]);
        if (position_of_type(spec->type) == POSITION_LENGTH)
            m.axis = v3_unit_or(gap, m.axis);
        m.direction = m.axis;
        m.position = v3_dot(gap, m.axis);
        m.speed =
            v3_dot(v3_sub(velocity_at(b, m.anchors[1]), velocity_at(a, m.anchors[1])), m.axis);
    } else if (position_of_type(spec->type) != POSITION_NONE) {
        double angle = 2 * zoe__atan2(m.turn.x, m.turn.w);
        /* Only a turn about the line between the two axes leaves the swing as it is. */
        vec3 both = v3_add(m.axis, quat_rotate(frame_b, v3(1, 0, 0)));
        m.direction = v3_unit_or(both, m.axis);
        m.position = nearest_turn(angle, near);
        m.speed = v3_dot(v3_sub(b->spin, a->spin), both) / max_f(v3_dot(both, m.axis), 1e-3F);
    }
    return m;
}

void zoe__measure_joint(const joint_spec *spec, const body *a, const body *b, double near,
                        zoe_joint_info *info) {
    const joint_geometry m = zoe__joint_geometry(spec, a, b, near);
    const quat q = m.turn;
    info->anchor_a = m.anchors[0];
    info->anchor_b = m.anchors[1];
    info->position = m.position;
    info->axis = m.axis;
    info->speed = m.speed;
    info->rotation = quat_mul(quat_mul(spec->frames[0], q), quat_inverse(spec->frames[0]));
    info->swing =
        (float)(2 * zoe__atan2(sqrtf(q.y * q.y + q.z * q.z), sqrtf(q.x * q.x + q.w * q.w)));
}

zoe_joint_state zoe__read_joint(const joint_spec *spec, const joint_state *state, const body *a,
                                const body *b) {
    const joint_geometry m = zoe__joint_geometry(spec, a, b, state->angle);
    const vec3 load = is_linear_type(spec->type) ? state->force : state->torque;
    return (zoe_joint_state){m.position, m.speed, v3_dot(load, m.direction), state->force,
                             state->torque};
}
