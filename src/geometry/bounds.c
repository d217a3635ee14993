/* Boxes around turned shapes. Tight ones are worth their cost: each false pair costs far more. */
#include "geometry/convex.h"

static vec3 turned_half(const mat3 *m, vec3 half) {
    mat3 sizes = {v3_abs(m->x), v3_abs(m->y), v3_abs(m->z)};
    return mat3_apply(&sizes, half);
}

/* Only a plane that faces exactly along an axis is bounded on that side. */
static aabb plane_bounds(vec3 up) {
    aabb all = {v3_all(-UNBOUNDED), v3_all(UNBOUNDED)};
    if (up.x == 0 && up.z == 0)
        *(up.y > 0 ? &all.max.y : &all.min.y) = 0;
    return all;
}

static quad_bounds hull_bounds(const hull *solid, const quad_matrix *m) {
    quad least[3] = {quad_all(FLT_MAX), quad_all(FLT_MAX), quad_all(FLT_MAX)};
    quad most[3] = {-least[0], -least[0], -least[0]};
    for (uint32_t i = 0; 4 * i < solid->vertex_count; i++) {
        UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
            quad along = quad3_dot(&solid->groups[i], v3(m->x[axis], m->y[axis], m->z[axis]));
            least[axis] = quad_min(least[axis], along);
            most[axis] = quad_max(most[axis], along);
        }
    }
    return (quad_bounds){
        -(quad){quad_peak(-least[0])[0], quad_peak(-least[1])[0], quad_peak(-least[2])[0], 0},
        {quad_peak(most[0])[0], quad_peak(most[1])[0], quad_peak(most[2])[0], 0}};
}

aabb zoe__turn_bounds(aabb box, quat rotation) {
    mat3 m = mat3_from_quat(rotation);
    vec3 middle = mat3_apply(&m, v3_scale(v3_add(box.min, box.max), 0.5F));
    vec3 half = turned_half(&m, v3_scale(v3_sub(box.max, box.min), 0.5F));
    float rounding = 1e-6F * (v3_largest(v3_abs(middle)) + v3_largest(half));
    return aabb_grow((aabb){v3_sub(middle, half), v3_add(middle, half)}, rounding);
}

static quad_bounds rare_bounds(const zoe_shape *shape, const quat *rotation, const quad_matrix *m) {
    if (shape->type == ZOE_SHAPE_CYLINDER) {
        quad rim = m->x * m->x + m->z * m->z;
        quad half = quad_abs(m->y) * shape->half_extents.y +
                    (quad){sqrtf(rim[0]), sqrtf(rim[1]), sqrtf(rim[2]), 0} * shape->radius +
                    5e-7F * shape->bounding_radius;
        return (quad_bounds){-half, half};
    }
    const aabb box = shape->type == ZOE_SHAPE_SPHERE  ? shape->bounds
                     : shape->type == ZOE_SHAPE_PLANE ? plane_bounds(quad_xyz(m->y))
                                                      : zoe__turn_bounds(shape->bounds, *rotation);
    return bounds_of_aabb(&box);
}

void zoe__find_shape_bounds(const zoe_shape *shape, const quat *rotation, quad_bounds *found) {
    const quad_matrix m = quad_matrix_of(quad_of_quat(rotation));
    if (shape->type == ZOE_SHAPE_BOX || shape->type == ZOE_SHAPE_CAPSULE) {
        const quad_matrix sizes = {quad_abs(m.x), quad_abs(m.y), quad_abs(m.z)};
        quad half = quad_apply(&sizes, LOAD_VECTOR(shape, half_extents)) + shape->radius +
                    5e-7F * shape->bounding_radius;
        *found = (quad_bounds){-half, half};
    } else {
        *found = shape->type == ZOE_SHAPE_HULL ? hull_bounds(shape->solid, &m)
                                               : rare_bounds(shape, rotation, &m);
    }
}

aabb zoe__shape_bounds(const zoe_shape *shape, quat rotation) {
    quad_bounds found;
    zoe__find_shape_bounds(shape, &rotation, &found);
    return aabb_of_bounds(found);
}

/* From the origin, and in the shape's own frame. */
static float own_reach_along(const zoe_shape *shape, vec3 direction) {
    if (shape->type != ZOE_SHAPE_COMPOUND) {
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
