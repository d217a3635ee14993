/* Boxes. Their moments are worked in double and rounded once. */
#include "geometry/kinds/kinds.h"

static void fill_box(zoe_shape *shape, vec3 half) {
    dvec3 h = d3(half);
    dvec3 squares = {h.x * h.x, h.y * h.y, h.z * h.z};
    shape->desc.half_extents = shape->half_extents = half;
    shape->bounding_radius = shape->sweep = float_above(sqrt(d3_dot(h, h)));
    shape->thickness = min_f(half.x, min_f(half.y, half.z));
    shape->volume = (float)(8 * h.x * h.y * h.z);
    shape->inertia = d3_round((dvec3){(squares.y + squares.z) / 3, (squares.x + squares.z) / 3,
                                      (squares.x + squares.y) / 3});
    set_even_bounds(shape, half);
}

static zoe_status build_box(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    TRY(zoe__check_size("half_extents.x", desc->half_extents.x, ZOE_MIN_SIZE));
    TRY(zoe__check_size("half_extents.y", desc->half_extents.y, ZOE_MIN_SIZE));
    TRY(zoe__check_size("half_extents.z", desc->half_extents.z, ZOE_MIN_SIZE));
    TRY(zoe__plain_shape(owner, ZOE_SHAPE_BOX, shape));
    fill_box(*shape, desc->half_extents);
    return ZOE_OK;
}

static ray_span span_in_box(const ray *r, const zoe_shape *shape) {
    ray_span span = WHOLE_LINE;
    trim_to_slab(r, (dvec3){1, 0, 0}, shape->half_extents.x, &span);
    trim_to_slab(r, (dvec3){0, 1, 0}, shape->half_extents.y, &span);
    trim_to_slab(r, (dvec3){0, 0, 1}, shape->half_extents.z, &span);
    return span;
}

static void draw_box(canvas *out, const zoe_shape *shape) {
    mat3 axes = mat3_from_quat(quat_identity());
    for (uint32_t i = 0; i < 6; i++)
        zoe__draw_box_face(out, shape->half_extents,
                           v3_scale(mat3_column(&axes, i / 2), i & 1 ? 1 : -1));
}

const shape_class zoe__box_class = {
    .form = FORM_CONVEX,
    .core = CORE_BOX,
    .motions = SOLID_MOTIONS,
    .build = build_box,
    .bounds = zoe__rounded_box_bounds,
    .span = span_in_box,
    .draw = draw_box,
};
