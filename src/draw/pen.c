#include "draw/pen.h"

#include "base/exact_math.h"

enum {
    TURN_STEPS = 24
};

static bool is_in_view(const pen *p, vec3 from, vec3 to) {
    if (p->desc.radius >= ZOE_UNLIMITED)
        return true;
    const vec3 along = v3_sub(to, from);
    const vec3 off = v3_sub(view_center(p), from);
    const float part = clamp_f(v3_dot(off, along) / max_f(v3_dot(along, along), FLT_MIN), 0, 1);
    return v3_length(v3_step(off, along, -part)) <= p->desc.radius;
}

void zoe__draw_line(pen *p, vec3 from, vec3 to) {
    if (!(p->desc.kinds & p->kind) || !is_in_view(p, from, to))
        return;
    if (p->count < p->capacity)
        p->lines[p->count] =
            (zoe_line){dv3_add(p->origin, quat_rotate(p->rotation, from)),
                       dv3_add(p->origin, quat_rotate(p->rotation, to)), p->id, p->kind, p->flags};
    p->count++;
}

void zoe__draw_arc(pen *p, vec3 middle, vec3 first, vec3 second, double angle) {
    const uint32_t steps = (uint32_t)ceil(angle / WHOLE_TURN * TURN_STEPS);
    const double step_cosine = zoe__cos(angle / max_u(steps, 1));
    const double step_sine = zoe__sin(angle / max_u(steps, 1));
    double cosine = 1;
    double sine = 0;
    vec3 from = v3_add(middle, first);
    for (uint32_t i = 0; i < steps; i++) {
        const double turned = cosine * step_cosine - sine * step_sine;
        sine = sine * step_cosine + cosine * step_sine;
        cosine = turned;
        const vec3 to = v3_step(v3_step(middle, first, (float)cosine), second, (float)sine);
        zoe__draw_line(p, from, to);
        from = to;
    }
}

void zoe__draw_cross(pen *p, vec3 middle, float length) {
    const vec3 halves[] = {{length / 2, 0, 0}, {0, length / 2, 0}, {0, 0, length / 2}};
    for (uint32_t i = 0; i < 3; i++)
        zoe__draw_line(p, v3_sub(middle, halves[i]), v3_add(middle, halves[i]));
}
