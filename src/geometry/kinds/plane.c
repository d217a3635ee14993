/* Planes: the half-space below y = 0. */
#include "geometry/kinds/kinds.h"

static zoe_status build_plane(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    (void)desc;
    TRY(zoe__plain_shape(owner, ZOE_SHAPE_PLANE, shape));
    zoe_shape *made = *shape;
    made->extent = made->bounding_radius = made->sweep = UNBOUNDED;
    made->thickness = FLT_MAX;
    made->bounds = (aabb){v3_all(-UNBOUNDED), v3(UNBOUNDED, 0, UNBOUNDED)};
    return ZOE_OK;
}

/* Only a plane that faces exactly along an axis is bounded on that side. */
static void plane_bounds(const zoe_shape *shape, const quat *rotation, quad_bounds *found) {
    (void)shape;
    vec3 up = quad_xyz(quad_matrix_of(quad_of_quat(rotation)).y);
    aabb all = {v3_all(-UNBOUNDED), v3_all(UNBOUNDED)};
    if (up.x == 0 && up.z == 0)
        *(up.y > 0 ? &all.max.y : &all.min.y) = 0;
    *found = bounds_of_aabb(&all);
}

static ray_span span_in_plane(const ray *r, const zoe_shape *shape) {
    (void)shape;
    ray_span span = WHOLE_LINE;
    trim_to_plane(r, (dvec3){0, 1, 0}, 0, &span);
    return span;
}

static void draw_plane(canvas *out, const zoe_shape *shape) {
    (void)shape;
    zoe__draw_box_face(out, v3(1000, 0, 1000), v3(0, 1, 0));
}

const shape_class zoe__plane_class = {
    .form = FORM_CONVEX,
    .core = CORE_BOX,
    .motions = STATIC_ONLY,
    .half_space = true,
    .build = build_plane,
    .bounds = plane_bounds,
    .span = span_in_plane,
    .draw = draw_plane,
};
