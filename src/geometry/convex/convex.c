/* Placing convex shapes, and finding their faces.
 *
 * A plane or a large box is cut down, in double, to the piece near its partner. Everything after
 * that sees two shapes of like size, and needs no case for planes. */
#include "geometry/convex/convex.h"

void zoe__make_convex(const zoe_shape *shape, vec3 origin, quat rotation, convex *made) {
    ASSERT(shape->kind->form == FORM_CONVEX);
    made->kind = shape->kind->core;
    made->radius = made->kind <= CORE_SEGMENT ? shape->radius : 0;
    made->thickness = shape->thickness;
    made->half = shape->half_extents;
    made->origin = origin;
    made->axes = mat3_from_quat(rotation);
    made->solid = shape->solid;
}

/* Cuts [low, high] down to within `range` of its point nearest `at`. Returns the half width, and
 * the middle relative to `at`. */
static float crop_span(double low, double high, double at, double range, float *middle) {
    double nearest = min_d(max_d(at, low), high);
    double from = max_d(low, nearest - range);
    double to = min_d(high, nearest + range);
    *middle = (float)((from + to) / 2 - at);
    return (float)((to - from) / 2);
}

static void crop(const placed_shape *shape, dvec3 center, float range, convex *box) {
    bool plane = shape->shape->kind->half_space;
    dvec3 at = d3_rotate(quat_inverse(shape->rotation), d3_sub(center, shape->position));
    dvec3 half = d3(plane ? v3_all(UNBOUNDED) : box->half);
    double top = plane ? 0 : half.y;
    double depth =
        min_d(min_d(half.x - fabs(at.x), half.z - fabs(at.z)), min_d(top - at.y, at.y + half.y));
    /* The cuts must be further than the nearest true face, or they would be the way out. */
    double keep = 2 * ((double)range + max_d(depth, 0));
    vec3 middle;
    box->half.x = crop_span(-half.x, half.x, at.x, keep, &middle.x);
    box->half.y = crop_span(-half.y, top, at.y, keep, &middle.y);
    box->half.z = crop_span(-half.z, half.z, at.z, keep, &middle.z);
    box->origin = mat3_apply(&box->axes, middle);
}

void zoe__place_convex(const placed_shape *shape, dvec3 center, float range, convex *placed) {
    zoe__make_convex(shape->shape, dv3_sub(shape->position, center), shape->rotation, placed);
    if (placed->kind == CORE_BOX && shape->shape->bounding_radius > 8 * range)
        crop(shape, center, range, placed);
}

vec3 zoe__place_pair(const placed_shape *a, const placed_shape *b, float limit, convex *placed_a,
                     convex *placed_b) {
    if (a->shape->bounding_radius <= b->shape->bounding_radius) {
        zoe__make_convex(a->shape, v3_all(0), a->rotation, placed_a);
        zoe__place_convex(b, a->position, a->shape->extent + limit, placed_b);
        return v3_all(0);
    }
    zoe__make_convex(b->shape, v3_all(0), b->rotation, placed_b);
    zoe__place_convex(a, b->position, b->shape->extent + limit, placed_a);
    return dv3_sub(b->position, a->position);
}

static void set_segment(vec3 center, vec3 half, feature *found) {
    found->count = 2;
    found->points[0] = v3_sub(center, half);
    found->points[1] = v3_add(center, half);
}

static void find_box_face(const convex *box, vec3 d, feature *found) {
    uint32_t axis = largest_axis(v3_abs(d));
    uint32_t next = (axis + 1) % 3;
    uint32_t last = (axis + 2) % 3;
    float side = signed_like(1, v3_at(d, axis));
    found->normal = v3_scale(mat3_column(&box->axes, axis), side);
    vec3 center = v3_step(box->origin, found->normal, v3_at(box->half, axis));
    vec3 u = v3_scale(mat3_column(&box->axes, next), v3_at(box->half, next));
    vec3 v = v3_scale(mat3_column(&box->axes, last), side * v3_at(box->half, last));
    found->count = 4;
    found->points[0] = v3_add(center, v3_add(u, v));
    found->points[1] = v3_sub(center, v3_sub(u, v));
    found->points[2] = v3_sub(center, v3_add(u, v));
    found->points[3] = v3_add(center, v3_sub(u, v));
}

/* A line of the side, or a polygon in a cap. The polygon has a corner at the lowest point of a
 * tilted rim, and is fixed in the body when the cap is level, so that resting points stay put. */
static void find_cylinder_feature(const convex *cylinder, vec3 d, feature *found) {
    static const float cosines[16] = {
        1,  0.92387953F,  0.70710678F,  0.38268343F,  0, -0.38268343F, -0.70710678F, -0.92387953F,
        -1, -0.92387953F, -0.70710678F, -0.38268343F, 0, 0.38268343F,  0.70710678F,  0.92387953F};
    bool level = d.x * d.x + d.z * d.z < 2.5e-5F;
    vec3 outward = level ? v3(1, 0, 0) : v3_unit_or(v3(d.x, 0, d.z), v3(1, 0, 0));
    vec3 u = mat3_apply(&cylinder->axes, v3_scale(outward, cylinder->half.x));
    if (fabsf(d.y) < 0.7F) {
        set_segment(v3_add(cylinder->origin, u), v3_scale(cylinder->axes.y, cylinder->half.y),
                    found);
        return;
    }
    found->normal = v3_scale(cylinder->axes.y, signed_like(1, d.y));
    vec3 center = v3_step(cylinder->origin, found->normal, cylinder->half.y);
    vec3 v = v3_cross(found->normal, u);
    found->count = COUNT_OF(cosines);
    for (uint32_t i = 0; i < found->count; i++)
        found->points[i] = v3_step(v3_step(center, u, cosines[i]), v, cosines[(i + 12) % 16]);
}

/* The face that looks most along `d`, of those that hold all the level vertices if any does. So an
 * edge that lies on something gets a face beside it, not one at its end. */
static void find_hull_face(const convex *shape, vec3 d, feature *found) {
    const hull *solid = shape->solid;
    uint32_t vertex = hull_furthest(solid, d);
    vertex_set level = hull_level_with(solid, vertex, d);
    uint32_t best = 0;
    float most = -FLT_MAX;
    for (uint32_t i = solid->fan_first[vertex]; i < solid->fan_first[vertex + 1]; i++) {
        float along = v3_dot(solid->faces[solid->fans[i]].normal, d);
        along += (float)(2 * set_covers(&solid->members[solid->fans[i]], &level));
        best = pick_u(along > most, solid->fans[i], best);
        most = max_f(along, most);
    }
    const hull_face *face = &solid->faces[best];
    const uint8_t *corners = solid->corners + face->first;
    found->normal = mat3_apply(&shape->axes, face->normal);
    found->count = min_u(face->count, FEATURE_POINTS);
    /* A long face gives only some of its corners, which will do if it lies flat. */
    found->partial = !set_covers(&solid->members[best], &level) ||
                     (face->count > FEATURE_POINTS && !set_covers(&level, &solid->members[best]));
    for (uint32_t i = 0; i < found->count; i++) {
        uint32_t corner = face->count > FEATURE_POINTS ? i * face->count / FEATURE_POINTS : i;
        found->points[i] = convex_point(shape, solid->vertices[corners[corner]]);
    }
}

static void find_triangle_face(const convex *triangle, vec3 direction, feature *found) {
    const mat3 *p = &triangle->axes;
    vec3 normal = v3_unit_or(d3_round(d3_area(d3(p->x), d3(p->y), d3(p->z))), direction);
    bool back = v3_dot(normal, direction) < 0;
    found->count = 3;
    found->normal = back ? v3_neg(normal) : normal;
    found->points[0] = v3_add(triangle->origin, p->x);
    found->points[1] = v3_add(triangle->origin, back ? p->z : p->y);
    found->points[2] = v3_add(triangle->origin, back ? p->y : p->z);
}

void zoe__find_feature(const convex *shape, vec3 direction, feature *found) {
    vec3 local = mat3_unapply(&shape->axes, direction);
    found->normal = v3_all(0);
    found->partial = false;
    switch (shape->kind) {
    case CORE_POINT:
        found->count = 1;
        found->points[0] = shape->origin;
        break;
    case CORE_SEGMENT:
        set_segment(shape->origin, v3_scale(shape->axes.y, shape->half.y), found);
        break;
    case CORE_BOX:
        find_box_face(shape, local, found);
        break;
    case CORE_CYLINDER:
        find_cylinder_feature(shape, local, found);
        break;
    case CORE_HULL:
        find_hull_face(shape, local, found);
        break;
    default:
        find_triangle_face(shape, direction, found);
        break;
    }
    found->offset = v3_dot(found->normal, found->points[0]);
}
