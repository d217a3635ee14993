#include "random_parts.h"

#include "terrain.h"

bool with_odds(fixture *f, float odds) {
    return between(f, 0, 1) < odds;
}

uint32_t whole_between(fixture *f, uint32_t low, uint32_t high) {
    return min_u(high, low + (uint32_t)between(f, 0, (float)(high - low + 1)));
}

float spread_between(fixture *f, float low, float high) {
    return low * powf(high / low, between(f, 0, 1));
}

vec3 even_direction(fixture *f) {
    float y = between(f, -1, 1);
    float angle = between(f, 0, 2 * PI_F);
    float across = sqrtf(1 - y * y);
    return v3(across * cosf(angle), y, across * sinf(angle));
}

quat even_rotation(fixture *f) {
    for (;;) {
        vec3 v = in_cube(f, 1);
        quat q = {v.x, v.y, v.z, between(f, -1, 1)};
        if (quat_dot(q, q) > 0.01F && quat_dot(q, q) < 1)
            return quat_unit(q);
    }
}

vec3 any_vector(fixture *f, float longest) {
    float length = between(f, 0, longest);
    return v3_scale(even_direction(f), length);
}

typedef struct solid {
    const zoe_shape *shape;
    float reach;
} solid;

/* The six tips of the axes, a little off, and up to six more points of the same ellipsoid. */
static solid any_hull(fixture *f, vec3 half) {
    static const vec3 tips[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    vec3 points[12];
    uint32_t count = whole_between(f, 7, COUNT_OF(points));
    float reach = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec3 way = even_direction(f);
        points[i] = i < 6 ? v3_step(v3_mul(half, tips[i]), way, 0.004F) : v3_mul(half, way);
        reach = max_f(reach, v3_length(points[i]));
    }
    return (solid){make_hull(f, points, count), reach};
}

/* About `size` long, and at least 5 cm thick. */
static solid any_convex(fixture *f, float size) {
    vec3 half = v3_all(size / 2);
    half.x *= between(f, 0.2F, 1);
    half.z *= between(f, 0.2F, 1);
    half = v3_max(half, v3_all(0.025F));
    switch (whole_between(f, 1, CONVEX_TYPES)) {
    case 1:
        return (solid){make_ball(f, half.y), half.y};
    case 2:
        return (solid){make_box(f, half.x, half.y, half.z), v3_length(half)};
    case 3:
        return (solid){make_rod(f, ZOE_SHAPE_CAPSULE, half.x, half.y - half.x), half.y};
    case 4: {
        float half_height = with_odds(f, 0.5F) ? half.y : half.z;
        return (solid){make_rod(f, ZOE_SHAPE_CYLINDER, half.x, half_height),
                       hypotf(half.x, half_height)};
    }
    default:
        return any_hull(f, half);
    }
}

static solid any_compound(fixture *f, float size) {
    zoe_shape_part parts[4];
    uint32_t count = whole_between(f, 2, COUNT_OF(parts));
    float reach = 0;
    for (uint32_t i = 0; i < count; i++) {
        solid part = any_convex(f, 0.6F * size);
        parts[i] = part_at(part.shape, v3_scale(even_direction(f), 0.2F * size));
        parts[i].rotation = even_rotation(f);
        reach = max_f(reach, part.reach + 0.2F * size);
    }
    return (solid){make_compound(f, parts, count), reach};
}

thing any_thing(fixture *f, bool damped) {
    float size = spread_between(f, 0.05F, 1);
    solid made = with_odds(f, 1.0F / SOLID_TYPES) ? any_compound(f, size) : any_convex(f, size);
    zoe_shape_properties own = ZOE_SHAPE_PROPERTIES_INIT;
    assert_ok(zoe_shape_get_properties(made.shape, &own));
    zoe_body_desc desc = body_at(made.shape, 0, 0, 0);
    desc.mass = clamp_f(own.volume * spread_between(f, 200, 3000), 0.5F, 50);
    desc.rotation = even_rotation(f);
    desc.friction = between(f, 0.2F, 0.9F);
    if (damped) {
        desc.drag = desc.spin_drag = 0.6F;
        desc.rolling_resistance = 0.05F;
    }
    return (thing){desc, own.center_of_mass, made.reach};
}

static void limit_both_ways(fixture *f, float least, float most, zoe_joint_desc *joint) {
    joint->low = -between(f, least, most);
    joint->high = between(f, least, most);
}

zoe_joint_desc any_joint(fixture *f, zoe_body_id a, zoe_body_id b, vec3 p, vec3 q) {
    static const zoe_joint_type types[] = {ZOE_JOINT_BALL,    ZOE_JOINT_BALL,   ZOE_JOINT_HINGE,
                                           ZOE_JOINT_HINGE,   ZOE_JOINT_SLIDER, ZOE_JOINT_WELD,
                                           ZOE_JOINT_DISTANCE};
    zoe_joint_desc joint = ZOE_JOINT_DESC_INIT;
    joint.type = types[whole_between(f, 0, COUNT_OF(types) - 1)];
    joint.a = a;
    joint.b = b;
    joint.anchor = d3(v3_scale(v3_add(p, q), 0.5F));
    if (joint.type == ZOE_JOINT_WELD)
        return joint;
    joint.axis = even_direction(f);
    bool limited = with_odds(f, 0.4F);
    bool sprung = with_odds(f, 0.2F);
    if (sprung) {
        joint.spring.hertz = spread_between(f, 0.5F, 8);
        joint.spring.damping_ratio = between(f, 0.05F, 1);
    }
    if (joint.type == ZOE_JOINT_DISTANCE) {
        float length = max_f(0.05F, v3_length(v3_sub(p, q)));
        joint.anchor = d3(v3_step(q, v3_unit_or(v3_sub(p, q), v3(0, 1, 0)), length));
        joint.anchor_b = d3(q);
        if (limited) {
            joint.low = with_odds(f, 0.5F) ? 0 : length / 2;
            joint.high = length * between(f, 1.01F, 2);
        }
    } else if (joint.type == ZOE_JOINT_SLIDER) {
        /* Without ends, it could still be creeping after 30 s. */
        limit_both_ways(f, 0, 0.4F, &joint);
    } else if (limited || (sprung && joint.type == ZOE_JOINT_BALL)) {
        limit_both_ways(f, 0.1F, 1.5F, &joint);
        if (joint.type == ZOE_JOINT_BALL)
            joint.swing_limit = between(f, 0.3F, 1.5F);
    }
    return joint;
}

/* A travel always has ends, as a slider has. */
static zoe_joint_axis any_axis(fixture *f, bool turns) {
    zoe_joint_axis axis = ZOE_AXIS_LOCKED;
    if (with_odds(f, turns ? 0.35F : 0.65F))
        return axis;
    const bool endless = turns && with_odds(f, 0.4F);
    axis.low = endless ? -ZOE_UNLIMITED : -between(f, 0.05F, turns ? 1.5F : 0.3F);
    axis.high = endless ? ZOE_UNLIMITED : between(f, 0.05F, turns ? 1.5F : 0.3F);
    if (with_odds(f, 0.3F)) {
        axis.spring.hertz = spread_between(f, 0.5F, 8);
        axis.spring.damping_ratio = between(f, 0.05F, 1);
    }
    return axis;
}

zoe_joint_desc any_rich_joint(fixture *f, zoe_body_id a, zoe_body_id b, vec3 p, vec3 q) {
    zoe_joint_desc joint = any_joint(f, a, b, p, q);
    if (joint.type == ZOE_JOINT_WELD || with_odds(f, 0.4F)) {
        joint = (zoe_joint_desc)ZOE_JOINT_DESC_INIT;
        joint.type = ZOE_JOINT_SIX_AXIS;
        joint.a = a;
        joint.b = b;
        joint.anchor = d3(v3_scale(v3_add(p, q), 0.5F));
        joint.rotation = even_rotation(f);
        for (uint32_t i = 0; i < ZOE_AXIS_COUNT; i++)
            joint.axes[i] = any_axis(f, i >= ZOE_AXIS_SPIN_X);
    } else if (joint.type == ZOE_JOINT_BALL && with_odds(f, 0.7F)) {
        joint.drive.hertz = spread_between(f, 0.5F, 40);
        joint.drive.damping_ratio = between(f, 0.05F, 1);
        joint.drive.max_torque = spread_between(f, 1, 1000);
    }
    joint.friction = with_odds(f, 0.5F) ? spread_between(f, 0.05F, 50) : 0;
    return joint;
}

zoe_body_desc any_floor(fixture *f, float half_width) {
    static const float bumps[] = {0, 0.05F, 0.15F};
    static const float cells[] = {0.25F, 0.5F, 1};
    uint32_t kind = whole_between(f, 0, 3);
    if (kind == 0)
        return slab_floor(f);
    if (kind == 1)
        return fixed_at(make_plane(f), 0, 0, 0);
    hills land = {.type = kind == 2 ? ZOE_SHAPE_MESH : ZOE_SHAPE_HEIGHTFIELD};
    land.level = land.height = bumps[whole_between(f, 0, 2)];
    land.pitch_x = between(f, 0.5F, 2);
    land.pitch_z = between(f, 0.5F, 2);
    land.cell = cells[whole_between(f, 0, 2)];
    land.cells = 2 * (uint32_t)ceilf(half_width / land.cell) + 2;
    return hilly_floor(f, land);
}
