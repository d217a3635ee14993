/* The separation of two convex shapes. Closed forms come first: they are faster than a search, and
 * their normals are exact, which lets round things roll true. */
#include "base/hash.h"
#include "geometry/convex/simplex.h"

vec3 zoe__tie_direction(uint64_t tie) {
    for (;;) {
        tie = mix_bits(tie + UINT64_C(0x9E3779B97F4A7C15));
        vec3 in_cube =
            v3((float)(tie & 0xFFFF), (float)(tie >> 16 & 0xFFFF), (float)(tie >> 32 & 0xFFFF));
        vec3 d = v3_sub(v3_scale(in_cube, 0x1p-15F), v3_all(1));
        float square = v3_dot(d, d);
        if (square > 0.01F && square <= 1 && d.z * d.z < 0.75F * square)
            return v3_scale(d, 1 / sqrtf(square));
    }
}

void zoe__closest_on_segments(vec3 center_a, vec3 half_a, vec3 center_b, vec3 half_b, vec3 *on_a,
                              vec3 *on_b) {
    dvec3 u = d3(half_a);
    dvec3 v = d3(half_b);
    dvec3 apart = d3_sub(d3(center_b), d3(center_a));
    double uu = d3_dot(u, u);
    double vv = d3_dot(v, v);
    double uv = d3_dot(u, v);
    double along_u = d3_dot(apart, u);
    double along_v = d3_dot(apart, v);
    double skew = uu * vv - uv * uv;
    double s = skew > 1e-14 * uu * vv ? (along_u * vv - along_v * uv) / skew : 0;
    s = min_d(max_d(s, -1), 1);
    double t = vv > 0 ? min_d(max_d((s * uv - along_v) / vv, -1), 1) : 0;
    s = uu > 0 ? min_d(max_d((t * uv + along_u) / uu, -1), 1) : 0;
    *on_a = d3_round(d3_step(d3(center_a), u, s));
    *on_b = d3_round(d3_step(d3(center_b), v, t));
}

/* A way out for cores that meet: across both segments. */
static vec3 across_segments(vec3 half_a, vec3 half_b, uint64_t tie) {
    vec3 lean = zoe__tie_direction(tie);
    vec3 u = v3_unit_or(half_a, v3_all(0));
    vec3 v = v3_unit_or(half_b, v3_all(0));
    vec3 across = v3_cross(u, v);
    if (v3_dot(across, across) > 1e-8F)
        return v3_scale(across, signed_like(1 / v3_length(across), v3_dot(across, lean)));
    vec3 axis = v3_is_zero(u) ? v : u;
    across = v3_step(lean, axis, -v3_dot(lean, axis));
    return v3_dot(across, across) > 1e-4F ? v3_unit_or(across, lean) : v3_perpendicular(axis);
}

static separation separate_round(const convex *a, const convex *b, uint64_t tie) {
    vec3 half_a = v3_scale(a->axes.y, a->half.y);
    vec3 half_b = v3_scale(b->axes.y, b->half.y);
    vec3 on_a;
    vec3 on_b;
    zoe__closest_on_segments(a->origin, half_a, b->origin, half_b, &on_a, &on_b);
    vec3 apart = v3_sub(on_b, on_a);
    float distance = v3_length(apart);
    bool distinct = distance > 1e-12F + 1e-6F * (a->half.y + b->half.y);
    vec3 normal = distinct ? v3_scale(apart, 1 / distance) : across_segments(half_a, half_b, tie);
    float gap = distance - (a->radius + b->radius);
    return (separation){normal, gap, v3_step(on_a, normal, a->radius + gap / 2), 0};
}

static convex as_capsule(convex shape) {
    shape.radius = shape.kind == CORE_CYLINDER ? shape.half.x : shape.radius;
    return shape;
}

/* Whether `shape` is no cylinder, or one that is met on its side, well away from its caps. */
static bool is_met_on_side(const convex *shape, const convex *other, const separation *apart) {
    if (shape->kind != CORE_CYLINDER)
        return true;
    vec3 axis = shape->axes.y;
    axis = v3_scale(axis, signed_like(1, v3_dot(axis, v3_sub(other->origin, shape->origin))));
    vec3 lowest = v3_sub(core_support(other, v3_neg(axis)), shape->origin);
    float over_cap = v3_dot(lowest, axis) - other->radius - shape->half.y;
    return fabsf(v3_dot(apart->normal, axis)) < 1e-5F &&
           apart->gap > -0.1F * min_f(shape->thickness, other->thickness) &&
           over_cap < 16 * min_f(apart->gap, 0);
}

/* The side of a cylinder is that of a capsule. */
static bool separate_sides(const convex *a, const convex *b, uint64_t tie, separation *found) {
    convex round_a = as_capsule(*a);
    convex round_b = as_capsule(*b);
    *found = separate_round(&round_a, &round_b, tie);
    return is_met_on_side(a, b, found) && is_met_on_side(b, a, found);
}

/* The outward normal, in the box's frame, of the face that `local` is furthest out from. */
static vec3 outermost_face(const convex *box, vec3 local, uint64_t tie) {
    vec3 axis = v3_axis(largest_axis(v3_sub(v3_abs(local), box->half)));
    float side = v3_dot(local, axis);
    return v3_scale(axis, signed_like(1, side != 0 ? side : v3_dot(zoe__tie_direction(tie), axis)));
}

static separation separate_box_and_ball(const convex *box, const convex *ball, uint64_t tie) {
    vec3 local = mat3_unapply(&box->axes, v3_sub(ball->origin, box->origin));
    vec3 outside = v3_sub(local, v3_min(v3_max(local, v3_neg(box->half)), box->half));
    float distance = v3_length(outside);
    vec3 normal;
    if (distance > 1e-12F) {
        normal = v3(outside.x / distance, outside.y / distance, outside.z / distance);
    } else {
        normal = outermost_face(box, local, tie);
        distance = v3_largest(v3_sub(v3_abs(local), box->half));
    }
    normal = mat3_apply(&box->axes, normal);
    float gap = distance - ball->radius;
    return (separation){normal, gap, v3_step(ball->origin, normal, -ball->radius - gap / 2), 0};
}

static separation separate_triangle_and_ball(const convex *face, const convex *ball) {
    dvec3 offset = d3_sub(d3(face->origin), d3(ball->origin));
    const mat3 *p = &face->axes;
    dvec3 at = zoe__nearest_on_triangle(dv3_add(offset, p->x), dv3_add(offset, p->y),
                                        dv3_add(offset, p->z))
                   .at;
    float distance = (float)sqrt(d3_dot(at, at));
    dvec3 away = distance > 1e-9F ? d3_scale(at, -1) : d3_area(d3(p->x), d3(p->y), d3(p->z));
    vec3 normal = v3_unit_or(d3_round(away), v3(0, 1, 0));
    float gap = distance - ball->radius;
    return (separation){normal, gap, v3_step(ball->origin, normal, -ball->radius - gap / 2), 0};
}

/* Most things near a box are over one face of it. Returns false if that cannot be shown. */
static bool separate_over_face(const convex *box, const convex *other, float limit, uint64_t tie,
                               separation *found) {
    vec3 face =
        outermost_face(box, mat3_unapply(&box->axes, v3_sub(other->origin, box->origin)), tie);
    vec3 normal = mat3_apply(&box->axes, face);
    vec3 lowest = core_support(other, v3_neg(normal));
    vec3 local = mat3_unapply(&box->axes, v3_sub(lowest, box->origin));
    float height = v3_dot(local, face) - v3_dot(box->half, v3_abs(face));
    float gap = height - other->radius;
    *found = (separation){normal, gap, v3_step(lowest, normal, -other->radius - gap / 2), 0};
    if (gap > limit)
        return true;
    /* In overlap the face is surely the shortest way out only well inside its edges. */
    vec3 inset = v3_step(v3_sub(box->half, v3_abs(local)), v3_abs(face), UNBOUNDED);
    return height > -0.1F * min_f(box->thickness, other->thickness) &&
           -v3_largest(v3_neg(inset)) >= max_f(-16 * height, 0);
}

static inline bool try_shortcut(const convex *a, const convex *b, float limit, uint64_t tie,
                                separation *found) {
    if (b->kind != CORE_POINT)
        return a->kind == CORE_BOX && b->kind != CORE_TRIANGLE &&
               separate_over_face(a, b, limit, tie, found);
    if (a->kind == CORE_BOX)
        *found = separate_box_and_ball(a, b, tie);
    else if (a->kind == CORE_TRIANGLE)
        *found = separate_triangle_and_ball(a, b);
    return a->kind == CORE_BOX || a->kind == CORE_TRIANGLE;
}

bool zoe__separate(const convex *a, const convex *b, float limit, uint64_t tie, separation *found) {
    if (a->kind <= CORE_SEGMENT && b->kind <= CORE_SEGMENT) {
        *found = separate_round(a, b, tie);
    } else if (is_round(a->kind) && is_round(b->kind)) {
        if (!separate_sides(a, b, tie, found))
            return zoe__separate_by_support(a, b, limit, tie, found);
    } else if (!try_shortcut(a, b, limit, tie, found)) {
        if (!try_shortcut(b, a, limit, tie, found))
            return zoe__separate_by_support(a, b, limit, tie, found);
        found->normal = v3_neg(found->normal);
    }
    return found->gap <= limit;
}
