#include "tick/publish/enclosure.h"

#include "geometry/convex/hull.h"

/* Deep means this many metres, and this share of the two shapes' sizes: some thousand times the
 * rounding of either test. */
#define LEAST_DEPTH 1e-3F
#define DEPTH_SHARE 2e-4F

/* Whether a convex shape holds a ball, which is given in its frame. */
static bool holds_ball(const zoe_shape *shape, vec3 at, float radius) {
    vec3 half = shape->half_extents;
    switch (shape->kind->core) {
    case CORE_POINT:
        return v3_length(at) + radius < shape->radius;
    case CORE_SEGMENT:
        at.y -= clamp_f(at.y, -half.y, half.y);
        return v3_length(at) + radius < shape->radius;
    case CORE_BOX:
        return fabsf(at.x) + radius < half.x && fabsf(at.y) + radius < half.y &&
               fabsf(at.z) + radius < half.z;
    case CORE_CYLINDER:
        return fabsf(at.y) + radius < half.y && v3_length(v3(at.x, 0, at.z)) + radius < half.x;
    case CORE_HULL:
        /* Its faces may meet a little beyond its vertices. */
        radius += 1e-2F * shape->bounding_radius;
        for (uint32_t i = 0; i < shape->solid->face_count; i++) {
            const hull_face *face = &shape->solid->faces[i];
            if (!(v3_dot(face->normal, at) + radius < face->offset))
                return false;
        }
        return true;
    default:
        return false;
    }
}

bool zoe__surely_overlap(const placed_shape *outer, const placed_shape *inner) {
    const zoe_shape *big = outer->shape;
    const zoe_shape *small = inner->shape;
    if (big->kind->form != FORM_CONVEX || !is_solid(big) || !is_solid(small))
        return false;
    vec3 at = dv3_sub(inner->position, outer->position);
    float radius = LEAST_DEPTH + DEPTH_SHARE * (big->extent + small->extent);
    /* A convex shape holds its centre of mass. A compound may not, and must be inside whole. */
    if (is_compound(small))
        radius += small->extent;
    else if (!v3_is_zero(small->center))
        at = v3_add(at, quat_rotate(inner->rotation, small->center));
    return holds_ball(big, quat_unrotate(outer->rotation, at), radius);
}

bool zoe__surely_encloses(const placed_shape *outer, const aabb *box) {
    const zoe_shape *big = outer->shape;
    if (big->kind->form != FORM_CONVEX || !is_solid(big))
        return false;
    /* What is inside it is no larger. */
    float radius = LEAST_DEPTH + DEPTH_SHARE * 3 * big->extent;
    for (uint32_t k = 0; k < 8; k++) {
        vec3 corner = v3(k & 1 ? box->max.x : box->min.x, k & 2 ? box->max.y : box->min.y,
                         k & 4 ? box->max.z : box->min.z);
        vec3 at = dv3_sub(d3(corner), outer->position);
        if (!holds_ball(big, quat_unrotate(outer->rotation, at), radius))
            return false;
    }
    return true;
}
