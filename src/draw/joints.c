/* Joints and their limits, about a's anchor and in the world's axes. A turn has a needle that moves
 * with b between its stops; for a travel, b's anchor does. */
#include "draw/pen.h"

#include "base/exact_math.h"
#include "world/joint_geometry.h"
#include "world/joint_types.h"
#include "world/six_axis.h"

static const vec3 ANCHOR = {0, 0, 0};

/* `needle` turned about `axis`, which is a unit vector across it. */
static vec3 turned_by(vec3 axis, vec3 needle, double angle) {
    return v3_step(v3_scale(needle, (float)zoe__cos(angle)), v3_cross(axis, needle),
                   (float)zoe__sin(angle));
}

static void draw_turn(pen *p, vec3 axis, vec3 needle, double position, float low, float high) {
    needle =
        v3_scale(v3_unit_or(v3_step(needle, axis, -v3_dot(needle, axis)), v3_perpendicular(axis)),
                 p->desc.size);
    take_up(p, ZOE_LINE_JOINT);
    zoe__draw_line(p, ANCHOR, needle);
    take_up(p, ZOE_LINE_LIMIT);
    if (high < ZOE_UNLIMITED)
        zoe__draw_line(p, ANCHOR, turned_by(axis, needle, (double)high - position));
    if (low <= -ZOE_UNLIMITED)
        return;
    const vec3 first = turned_by(axis, needle, (double)low - position);
    zoe__draw_line(p, ANCHOR, first);
    if (high < ZOE_UNLIMITED)
        zoe__draw_arc(p, ANCHOR, first, v3_cross(axis, first),
                      fmin((double)high - (double)low, WHOLE_TURN));
}

/* The position is 0 at `start`. A stop is a ring about the axis. */
static void draw_travel(pen *p, vec3 start, vec3 axis, float low, float high) {
    const vec3 across = v3_scale(v3_perpendicular(axis), p->desc.size / 4);
    const float stops[] = {low, high};
    take_up(p, ZOE_LINE_LIMIT);
    for (uint32_t i = 0; i < 2; i++)
        if (fabsf(stops[i]) < ZOE_UNLIMITED)
            zoe__draw_arc(p, v3_step(start, axis, stops[i]), across, v3_cross(axis, across),
                          WHOLE_TURN);
    if (low > -ZOE_UNLIMITED && high < ZOE_UNLIMITED)
        zoe__draw_line(p, v3_step(start, axis, low), v3_step(start, axis, high));
}

static void draw_cone(pen *p, vec3 axis, vec3 side, float angle) {
    const vec3 middle = v3_scale(axis, p->desc.size * (float)zoe__cos(angle));
    const vec3 first = v3_scale(side, p->desc.size * (float)zoe__sin(angle));
    const vec3 rims[] = {first, v3_cross(axis, first)};
    take_up(p, ZOE_LINE_LIMIT);
    zoe__draw_arc(p, middle, rims[0], rims[1], WHOLE_TURN);
    for (uint32_t i = 0; i < 4; i++)
        zoe__draw_line(p, ANCHOR, v3_step(middle, rims[i % 2], i < 2 ? 1.0F : -1.0F));
}

static void draw_six_axes(pen *p, const joint_record *record, const body *const ends[2],
                          double near, vec3 gap) {
    const joint_extras *extras = extras_of(record);
    const gimbal g = zoe__gimbal_of(extras);
    const axes_geometry m = zoe__measure_axes(&record->spec, extras, ends[0], ends[1], near);
    /* Each moves with its own turn, and is across that turn's line. */
    const vec3 needles[] = {m.lines[ZOE_AXIS_SPIN_X + g.order[MIDDLE_TURN]],
                            m.lines[ZOE_AXIS_SPIN_X + g.order[LAST_TURN]],
                            frame_axis(&record->spec, ends[1], 1, g.order[FIRST_TURN])};
    for (uint32_t turn = 0; turn < 3; turn++) {
        const uint32_t i = g.order[turn];
        const uint32_t k = ZOE_AXIS_SPIN_X + i;
        const zoe_joint_axis *travel = &extras->axes[i];
        const zoe_joint_axis spin = axis_in_gimbal(extras, &g, turn);
        if (travel->low < travel->high)
            draw_travel(p, v3_step(gap, m.lines[i], -(float)m.positions[i]), m.lines[i],
                        travel->low, travel->high);
        if (spin.low < spin.high)
            draw_turn(p, m.lines[k], needles[turn], m.positions[k], spin.low, spin.high);
    }
}

void zoe__draw_joint(pen *p, const zoe_world *world, const joint_record *record) {
    const joint_spec *spec = &record->spec;
    const joint_tuning *tuning = &spec->tuning;
    const body *const ends[] = {zoe__world_find(world, spec->bodies[0], NULL),
                                zoe__world_find(world, spec->bodies[1], NULL)};
    const double near = zoe__joint_state(&world->joints, record->leaf.minor)->angle;
    const joint_geometry m = zoe__joint_geometry(spec, ends[0], ends[1], near);
    const vec3 gap = dv3_sub(m.anchors[1], m.anchors[0]);
    p->origin = m.anchors[0];
    p->rotation = quat_identity();
    take_up(p, ZOE_LINE_JOINT);
    zoe__draw_line(p, ANCHOR, gap);
    for (uint32_t side = 0; side < 2; side++) {
        const vec3 at = side ? gap : ANCHOR;
        zoe__draw_cross(p, at, p->desc.size / 4);
        if (spec->type != ZOE_JOINT_DISTANCE)
            zoe__draw_line(p, at, v3_step(at, frame_axis(spec, ends[side], side, 0), p->desc.size));
    }
    if (spec->type == ZOE_JOINT_SIX_AXIS)
        draw_six_axes(p, record, ends, near, gap);
    else if (is_linear_type(spec->type))
        draw_travel(p, ANCHOR, m.axis, tuning->low, tuning->high);
    else if (position_of_type(spec->type) != POSITION_NONE)
        draw_turn(p, frame_axis(spec, ends[1], 1, 0), frame_axis(spec, ends[1], 1, 1), m.position,
                  tuning->low, tuning->high);
    if (tuning->swing_limit < PI_F)
        draw_cone(p, m.axis, frame_axis(spec, ends[0], 0, 1), tuning->swing_limit);
}
