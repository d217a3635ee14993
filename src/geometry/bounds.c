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

static aabb hull_bounds(const hull *solid, const mat3 *m) {
    const vec3 rows[3] = {
        {m->x.x, m->y.x, m->z.x}, {m->x.y, m->y.y, m->z.y}, {m->x.z, m->y.z, m->z.z}};
    float low[3];
    float high[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        quad least = quad_all(FLT_MAX);
        quad most = -least;
        for (uint32_t i = 0; 4 * i < solid->vertex_count; i++) {
            quad along = quad3_dot(&solid->groups[i], rows[axis]);
            least = quad_min(least, along);
            most = quad_max(most, along);
        }
        low[axis] = -quad_peak(-least)[0];
        high[axis] = quad_peak(most)[0];
    }
    return (aabb){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

aabb zoe__turn_bounds(aabb box, quat rotation) {
    mat3 m = mat3_from_quat(rotation);
    vec3 middle = mat3_apply(&m, v3_scale(v3_add(box.min, box.max), 0.5F));
    vec3 half = turned_half(&m, v3_scale(v3_sub(box.max, box.min), 0.5F));
    float rounding = 1e-6F * (v3_largest(v3_abs(middle)) + v3_largest(half));
    return aabb_grow((aabb){v3_sub(middle, half), v3_add(middle, half)}, rounding);
}

aabb zoe__shape_bounds(const zoe_shape *shape, quat rotation) {
    if (shape->type == ZOE_SHAPE_SPHERE)
        return shape->bounds;
    mat3 m = mat3_from_quat(rotation);
    vec3 half;
    switch (shape->type) {
    case ZOE_SHAPE_CAPSULE:
    case ZOE_SHAPE_BOX:
        half = v3_add(turned_half(&m, shape->half_extents), v3_all(shape->radius));
        break;
    case ZOE_SHAPE_CYLINDER: {
        vec3 rim = v3_add(v3_mul(m.x, m.x), v3_mul(m.z, m.z));
        half = v3_step(v3_scale(v3_abs(m.y), shape->half_extents.y),
                       v3(sqrtf(rim.x), sqrtf(rim.y), sqrtf(rim.z)), shape->radius);
        break;
    }
    case ZOE_SHAPE_PLANE:
        return plane_bounds(m.y);
    case ZOE_SHAPE_HULL:
        return hull_bounds(shape->solid, &m);
    default:
        return zoe__turn_bounds(shape->bounds, rotation);
    }
    half = v3_add(half, v3_all(5e-7F * shape->reach));
    return (aabb){v3_neg(half), half};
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
