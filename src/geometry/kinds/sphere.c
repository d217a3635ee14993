/* Spheres: the only shape that a particle may have. */
#include "geometry/kinds/kinds.h"

static zoe_status build_sphere(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    return zoe__build_round(owner, desc, 0, shape);
}

static void sphere_bounds(const zoe_shape *shape, const quat *rotation, quad_bounds *found) {
    (void)rotation;
    *found = bounds_of_aabb(&shape->bounds);
}

static ray_span span_in_sphere(const ray *r, const zoe_shape *shape) {
    return span_in_ball(r->origin, r->travel, shape->radius);
}

const shape_class zoe__sphere_class = {
    .form = FORM_CONVEX,
    .core = CORE_POINT,
    .motions = SOLID_MOTIONS | 1 << ZOE_MOTION_PARTICLE,
    .build = build_sphere,
    .bounds = sphere_bounds,
    .span = span_in_sphere,
    .draw = zoe__draw_round,
};
