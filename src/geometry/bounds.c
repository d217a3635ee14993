/* Boxes around turned shapes, and how far they reach. */
#include "geometry/kinds/kinds.h"

static vec3 turned_half(const mat3 *m, vec3 half) {
    mat3 sizes = {v3_abs(m->x), v3_abs(m->y), v3_abs(m->z)};
    return mat3_apply(&sizes, half);
}

aabb zoe__turn_bounds(aabb box, quat rotation) {
    mat3 m = mat3_from_quat(rotation);
    vec3 middle = mat3_apply(&m, v3_scale(v3_add(box.min, box.max), 0.5F));
    vec3 half = turned_half(&m, v3_scale(v3_sub(box.max, box.min), 0.5F));
    float rounding = 1e-6F * (v3_largest(v3_abs(middle)) + v3_largest(half));
    return aabb_grow((aabb){v3_sub(middle, half), v3_add(middle, half)}, rounding);
}

void zoe__rounded_box_bounds(const zoe_shape *shape, const quat *rotation, quad_bounds *found) {
    const quad_matrix m = quad_matrix_of(quad_of_quat(rotation));
    const quad_matrix sizes = {quad_abs(m.x), quad_abs(m.y), quad_abs(m.z)};
    quad half = quad_apply(&sizes, LOAD_VECTOR(shape, half_extents)) + shape->radius +
                5e-7F * shape->bounding_radius;
    *found = (quad_bounds){-half, half};
}

void zoe__loose_bounds(const zoe_shape *shape, const quat *rotation, quad_bounds *found) {
    const aabb box = zoe__turn_bounds(shape->bounds, *rotation);
    *found = bounds_of_aabb(&box);
}

aabb zoe__shape_bounds(const zoe_shape *shape, quat rotation) {
    quad_bounds found;
    zoe__find_shape_bounds(shape, &rotation, &found);
    return aabb_of_bounds(found);
}

/* From the origin, and in the shape's own frame. */
static float own_reach_along(const zoe_shape *shape, vec3 direction) {
    if (!is_compound(shape)) {
        convex core;
        zoe__make_convex(shape, v3_all(0), quat_identity(), &core);
        return v3_dot(core_support(&core, direction), direction) + core.radius;
    }
    float most = -FLT_MAX;
    for (uint32_t i = 0; i < shape->desc.part_count; i++) {
        const zoe_shape_part *part = &shape->desc.parts[i];
        most =
            max_f(most, v3_dot(part->position, direction) +
                            own_reach_along(part->shape, quat_unrotate(part->rotation, direction)));
    }
    return most;
}

float zoe__reach_along(const zoe_shape *shape, quat rotation, vec3 direction) {
    vec3 local = quat_unrotate(rotation, direction);
    return own_reach_along(shape, local) - v3_dot(shape->center, local);
}
