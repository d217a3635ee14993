/* Capsules along y. Their moments are worked in double and rounded once. */
#include "geometry/kinds/kinds.h"

static void fill_round(zoe_shape *shape, float radius, float half_height) {
    double r = (double)radius;
    double h = (double)half_height;
    double tube = 2 * h / (2 * h + 4 * r / 3);
    double caps = 1 - tube;
    double along = tube * r * r / 2 + caps * (0.4 * r * r);
    double across = tube * (r * r / 4 + h * h / 3) + caps * (0.4 * r * r + h * h + 0.75 * h * r);
    shape->desc.radius = shape->radius = shape->thickness = radius;
    shape->desc.half_height = shape->half_extents.y = shape->sweep = half_height;
    shape->bounding_radius = radius + half_height;
    shape->volume = (float)(PI_DOUBLE * r * r * (2 * h + 4 * r / 3));
    shape->inertia = d3_round((dvec3){across, along, across});
    shape->flat = half_height > 0;
    set_even_bounds(shape, v3(radius, shape->bounding_radius, radius));
}

zoe_status zoe__build_round(pool *owner, const zoe_shape_desc *desc, float half_height,
                            zoe_shape **shape) {
    TRY(zoe__check_size("radius", desc->radius, ZOE_MIN_SIZE));
    TRY(zoe__check_size("half_height", half_height, 0));
    TRY(zoe__plain_shape(owner, (zoe_shape_type)desc->type, shape));
    fill_round(*shape, desc->radius, fold_zero(half_height));
    return ZOE_OK;
}

static zoe_status build_capsule(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    return zoe__build_round(owner, desc, desc->half_height, shape);
}

zoe_shape zoe__bare_capsule(float radius, float half_height, float reach) {
    zoe_shape shape = {.kind = &zoe__capsule_class,
                       .half_extents = {0, half_height, 0},
                       .radius = radius,
                       .thickness = radius,
                       .bounding_radius = reach};
    set_even_bounds(&shape, v3(radius, reach, radius));
    return shape;
}

static ray_span span_in_capsule(const ray *r, const zoe_shape *shape) {
    ray_span span = span_in_cylinder(r, shape);
    if (span.enter > span.leave)
        span = (ray_span){DBL_MAX, -DBL_MAX, {0, 0, 0}};
    for (uint32_t end = 0; end < 2; end++) {
        vec3 to_end = v3(0, end ? shape->half_extents.y : -shape->half_extents.y, 0);
        ray_span cap = span_in_ball(dv3_add(r->origin, to_end), r->travel, shape->radius);
        span.normal = cap.enter <= span.enter ? cap.normal : span.normal;
        span.enter = min_d(span.enter, cap.enter);
        span.leave = max_d(span.leave, cap.leave);
    }
    return span;
}

void zoe__draw_round(canvas *out, const zoe_shape *shape) {
    float r = shape->radius;
    float h = shape->half_extents.y;
    if (h > 0)
        zoe__draw_band(out, v3(r, -h, 0), v3(r, h, 0));
    vec3 from = v3(r, h, 0);
    for (uint32_t i = 1; i <= QUARTER_TURN_STEPS; i++) {
        vec3 to = v3(r * zoe__step_sine(QUARTER_TURN_STEPS - i), h + r * zoe__step_sine(i), 0);
        zoe__draw_band(out, from, to);
        zoe__draw_band(out, v3(to.x, -to.y, 0), v3(from.x, -from.y, 0));
        from = to;
    }
}

const shape_class zoe__capsule_class = {
    .form = FORM_CONVEX,
    .core = CORE_SEGMENT,
    .motions = SOLID_MOTIONS,
    .build = build_capsule,
    .bounds = zoe__rounded_box_bounds,
    .span = span_in_capsule,
    .draw = zoe__draw_round,
};
