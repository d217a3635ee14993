#include "world/six_axis.h"

#include "base/exact_math.h"
#include "world/joint_geometry.h"

static float reach_of(const zoe_joint_axis *axis) {
    return max_f(fabsf(axis->low), fabsf(axis->high));
}

static bool is_narrower(const zoe_joint_axis *axis, const zoe_joint_axis *other) {
    return reach_of(axis) < reach_of(other) ||
           (reach_of(axis) == reach_of(other) && !is_powered_axis(axis) && is_powered_axis(other));
}

static bool has_limit(const zoe_joint_axis *axis) {
    return axis->low > -ZOE_UNLIMITED || axis->high < ZOE_UNLIMITED;
}

/* The middle of its limits; or where it is sent, if they are a whole turn apart. */
static float home_of(const zoe_joint_axis *axis) {
    if ((double)axis->high - (double)axis->low < WHOLE_TURN)
        return 0.5F * (axis->low + axis->high);
    float aim = axis->motor.mode == ZOE_MOTOR_POSITION ? axis->motor.position
                : axis->spring.hertz > 0 && axis->spring.rest != ZOE_AS_PLACED ? axis->spring.rest
                                                                               : 0;
    return clamp_f(aim, axis->low, axis->high);
}

gimbal zoe__gimbal_of(const joint_extras *extras) {
    const zoe_joint_axis *turns = extras->axes + ZOE_AXIS_SPIN_X;
    uint32_t middle = 2;
    bool loose = true;
    for (uint32_t i = 0; i < 3; i++) {
        middle = is_narrower(&turns[i], &turns[middle]) ? i : middle;
        loose = loose && !has_limit(&turns[i]) && !is_powered_axis(&turns[i]);
    }
    /* Of equals, y is first, as a steered wheel has it, and x last, as a limb's twist. */
    uint32_t first = middle == 1 ? 2 : 1;
    if (reach_of(&turns[first]) > reach_of(&turns[3 - middle - first]))
        first = 3 - middle - first;
    return (gimbal){{first, middle, 3 - middle - first},
                    (first + 1) % 3 == middle ? 1.0F : -1.0F,
                    home_of(&turns[first]),
                    loose};
}

bool zoe__axes_have_stops(const joint_extras *extras) {
    const gimbal turns = zoe__gimbal_of(extras);
    const uint32_t middle = ZOE_AXIS_SPIN_X + turns.order[MIDDLE_TURN];
    for (uint32_t i = 0; i < ZOE_AXIS_COUNT; i++) {
        const zoe_joint_axis *axis = &extras->axes[i];
        if (axis->low < axis->high && (has_limit(axis) || (i == middle && !turns.loose)))
            return true;
    }
    return false;
}

static void measure_turns(const gimbal *g, const vec3 on_a[3], const vec3 on_b[3], double near,
                          axes_geometry *m) {
    const vec3 first = on_a[FIRST_TURN];
    const vec3 last = on_b[LAST_TURN];
    const vec3 across = v3_scale(v3_cross(last, first), g->handedness);
    const float sine = v3_dot(first, last);
    const float wider = 1 / max_f(v3_dot(across, across), LEAST_GIMBAL_SQUARE);
    const float sines[] = {-v3_dot(last, on_a[MIDDLE_TURN]), sine,
                           -v3_dot(first, on_b[MIDDLE_TURN])};
    const float cosines[] = {v3_dot(last, on_a[LAST_TURN]), v3_length(across),
                             v3_dot(first, on_b[FIRST_TURN])};
    const double nears[] = {(double)g->first_near, 0, near};
    const vec3 lines[] = {first, v3_unit_or(across, on_a[MIDDLE_TURN]), last};
    for (uint32_t turn = 0; turn < 3; turn++) {
        const uint32_t i = ZOE_AXIS_SPIN_X + g->order[turn];
        m->positions[i] =
            nearest_turn(zoe__atan2(g->handedness * sines[turn], cosines[turn]), nears[turn]);
        m->lines[i] = lines[turn];
        m->gradients[i] = turn == MIDDLE_TURN
                              ? lines[turn]
                              : v3_scale(v3_step(lines[turn], lines[2 - turn], -sine), wider);
    }
}

axes_geometry zoe__measure_axes(const joint_spec *spec, const joint_extras *extras, const body *a,
                                const body *b, double near) {
    const gimbal g = zoe__gimbal_of(extras);
    const joint_geometry ends = zoe__joint_geometry(spec, a, b, 0);
    const vec3 gap = dv3_sub(ends.anchors[1], ends.anchors[0]);
    const vec3 velocity = v3_sub(velocity_at(b, ends.anchors[1]), velocity_at(a, ends.anchors[1]));
    axes_geometry m = {0};
    vec3 on_a[3];
    vec3 on_b[3];
    for (uint32_t turn = 0; turn < 3; turn++) {
        const uint32_t i = g.order[turn];
        on_a[turn] = m.lines[i] = m.gradients[i] = frame_axis(spec, a, 0, i);
        on_b[turn] = frame_axis(spec, b, 1, i);
        m.positions[i] = v3_dot(gap, on_a[turn]);
    }
    measure_turns(&g, on_a, on_b, near, &m);
    for (uint32_t i = 0; i < ZOE_AXIS_COUNT; i++)
        m.speeds[i] =
            v3_dot(m.gradients[i], i < ZOE_AXIS_SPIN_X ? velocity : v3_sub(b->spin, a->spin));
    return m;
}
