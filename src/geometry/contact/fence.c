#include "geometry/contact/fence.h"

/* The face that the triangle is furthest out from. */
static fence hull_fence(const convex *shape, const vec3 corners[3]) {
    const hull *solid = shape->solid;
    vec3 local[3];
    UNROLL for (uint32_t k = 0; k < 3; k++) local[k] = mat3_unapply(&shape->axes, corners[k]);
    quad best = quad_all(-FLT_MAX);
    quad number = {0, 1, 2, 3};
    quad found = number;
    for (uint32_t i = 0; 4 * i < solid->face_count; i++, number += 4) {
        const quad3 *normals = &solid->planes[i].normal;
        quad out = quad_min(quad_min(quad3_dot(normals, local[0]), quad3_dot(normals, local[1])),
                            quad3_dot(normals, local[2])) -
                   solid->planes[i].offset;
        found = quad_max(found, quad_where(out > best, number));
        best = quad_max(best, out);
    }
    uint32_t at = (uint32_t)quad_peak(quad_where(best == quad_peak(best), found))[0];
    const hull_face *face = &solid->faces[at < solid->face_count ? at : 0];
    return (fence){mat3_apply(&shape->axes, face->normal), face->offset};
}

static fence box_fence(const convex *shape, const vec3 corners[3]) {
    vec3 low = mat3_unapply(&shape->axes, corners[0]);
    vec3 high = low;
    UNROLL for (uint32_t k = 1; k < 3; k++) {
        vec3 local = mat3_unapply(&shape->axes, corners[k]);
        low = v3_min(low, local);
        high = v3_max(high, local);
    }
    vec3 out = v3_sub(v3_max(low, v3_neg(high)), shape->half);
    uint32_t axis = largest_axis(out);
    return (fence){v3_scale(mat3_column(&shape->axes, axis), signed_like(1, v3_at(low, axis))),
                   v3_at(shape->half, axis)};
}

/* At the point of the core that is nearest to the triangle's middle. */
static fence round_fence(const convex *shape, const vec3 corners[3]) {
    vec3 middle = v3_scale(v3_add(v3_add(corners[0], corners[1]), corners[2]), 1.0F / 3);
    vec3 axis = shape->axes.y;
    float height = v3_dot(middle, axis);
    vec3 nearest = v3_scale(axis, clamp_f(height, -shape->half.y, shape->half.y));
    if (shape->kind == CORE_CYLINDER) {
        vec3 aside = v3_step(middle, axis, -height);
        nearest = v3_step(nearest, aside, shape->half.x / max_f(v3_length(aside), shape->half.x));
    }
    vec3 normal = v3_unit_or(v3_sub(middle, nearest), axis);
    return (fence){normal, convex_reach(shape, normal)};
}

fence zoe__fence_towards(const convex *shape, const vec3 corners[3]) {
    return shape->kind == CORE_HULL  ? hull_fence(shape, corners)
           : shape->kind == CORE_BOX ? box_fence(shape, corners)
                                     : round_fence(shape, corners);
}
