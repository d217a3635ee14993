/* Cylinders along y. Their moments are worked in double and rounded once. */
#include "geometry/kinds/kinds.h"

static void fill_cylinder(zoe_shape *shape, float radius, float half_height) {
    double r = (double)radius;
    double h = (double)half_height;
    double across = r * r / 4 + h * h / 3;
    shape->desc.radius = shape->radius = radius;
    shape->desc.half_height = half_height;
    shape->half_extents = v3(radius, half_height, radius);
    shape->bounding_radius = shape->sweep = float_above(sqrt(r * r + h * h));
    shape->thickness = min_f(radius, half_height);
    shape->volume = (float)(2 * PI_DOUBLE * r * r * h);
    shape->inertia = d3_round((dvec3){across, r * r / 2, across});
    set_even_bounds(shape, shape->half_extents);
}

static zoe_status build_cylinder(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    TRY(zoe__check_size("radius", desc->radius, ZOE_MIN_SIZE));
    TRY(zoe__check_size("half_height", desc->half_height, ZOE_MIN_SIZE));
    TRY(zoe__plain_shape(owner, ZOE_SHAPE_CYLINDER, shape));
    fill_cylinder(*shape, desc->radius, desc->half_height);
    return ZOE_OK;
}

static void cylinder_bounds(const zoe_shape *shape, const quat *rotation, quad_bounds *found) {
    const quad_matrix m = quad_matrix_of(quad_of_quat(rotation));
    quad rim = m.x * m.x + m.z * m.z;
    quad half = quad_abs(m.y) * shape->half_extents.y +
                (quad){sqrtf(rim[0]), sqrtf(rim[1]), sqrtf(rim[2]), 0} * shape->radius +
                5e-7F * shape->bounding_radius;
    *found = (quad_bounds){-half, half};
}

static void draw_cylinder(canvas *out, const zoe_shape *shape) {
    float r = shape->radius;
    float h = shape->half_extents.y;
    zoe__draw_band(out, v3(r, -h, 0), v3(r, h, 0));
    zoe__draw_band(out, v3(r, h, 0), v3(0, h, 0));
    zoe__draw_band(out, v3(0, -h, 0), v3(r, -h, 0));
}

const shape_class zoe__cylinder_class = {
    .form = FORM_CONVEX,
    .core = CORE_CYLINDER,
    .motions = SOLID_MOTIONS,
    .build = build_cylinder,
    .bounds = cylinder_bounds,
    .span = span_in_cylinder,
    .draw = draw_cylinder,
};
