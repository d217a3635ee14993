/* The shapes that a few numbers define. Their moments are worked in double and rounded once. */
#include "geometry/build.h"

static const double PI = 3.14159265358979323846;

static zoe_status check_size(const char *field, float size, float least) {
    return zoe__check_range(field, (double)size, (double)least, (double)ZOE_MAX_SIZE);
}

static zoe_status check_primitive(const zoe_shape_desc *desc) {
    if (desc->type == ZOE_SHAPE_PLANE)
        return ZOE_OK;
    if (desc->type == ZOE_SHAPE_BOX) {
        TRY(check_size("half_extents.x", desc->half_extents.x, ZOE_MIN_SIZE));
        TRY(check_size("half_extents.y", desc->half_extents.y, ZOE_MIN_SIZE));
        return check_size("half_extents.z", desc->half_extents.z, ZOE_MIN_SIZE);
    }
    TRY(check_size("radius", desc->radius, ZOE_MIN_SIZE));
    if (desc->type == ZOE_SHAPE_SPHERE)
        return ZOE_OK;
    return check_size("half_height", desc->half_height,
                      desc->type == ZOE_SHAPE_CAPSULE ? 0 : ZOE_MIN_SIZE);
}

/* A sphere is a capsule of no height. */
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
    shape->volume = (float)(PI * r * r * (2 * h + 4 * r / 3));
    shape->inertia = d3_round((dvec3){across, along, across});
    shape->flat = half_height > 0;
    shape->bounds.max = v3(radius, shape->bounding_radius, radius);
}

static void fill_box(zoe_shape *shape, vec3 half) {
    dvec3 h = d3(half);
    dvec3 squares = {h.x * h.x, h.y * h.y, h.z * h.z};
    shape->desc.half_extents = shape->half_extents = shape->bounds.max = half;
    shape->bounding_radius = shape->sweep = float_above(sqrt(d3_dot(h, h)));
    shape->thickness = min_f(half.x, min_f(half.y, half.z));
    shape->volume = (float)(8 * h.x * h.y * h.z);
    shape->inertia = d3_round((dvec3){(squares.y + squares.z) / 3, (squares.x + squares.z) / 3,
                                      (squares.x + squares.y) / 3});
}

static void fill_cylinder(zoe_shape *shape, float radius, float half_height) {
    double r = (double)radius;
    double h = (double)half_height;
    double across = r * r / 4 + h * h / 3;
    shape->desc.radius = shape->radius = radius;
    shape->desc.half_height = half_height;
    shape->half_extents = shape->bounds.max = v3(radius, half_height, radius);
    shape->bounding_radius = shape->sweep = float_above(sqrt(r * r + h * h));
    shape->thickness = min_f(radius, half_height);
    shape->volume = (float)(2 * PI * r * r * h);
    shape->inertia = d3_round((dvec3){across, r * r / 2, across});
}

zoe_status zoe__build_primitive(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    TRY(check_primitive(desc));
    char *next;
    zoe_shape *made = zoe__blank_shape(owner, (zoe_shape_type)desc->type, 0, &next);
    if (!made)
        return FAIL_MEMORY();
    switch (desc->type) {
    case ZOE_SHAPE_SPHERE:
        fill_round(made, desc->radius, 0);
        made->motions |= 1 << ZOE_MOTION_PARTICLE;
        break;
    case ZOE_SHAPE_CAPSULE:
        fill_round(made, desc->radius, fold_zero(desc->half_height));
        break;
    case ZOE_SHAPE_BOX:
        fill_box(made, desc->half_extents);
        break;
    case ZOE_SHAPE_CYLINDER:
        fill_cylinder(made, desc->radius, desc->half_height);
        break;
    default:
        made->motions = STATIC_ONLY;
        made->bounding_radius = made->sweep = UNBOUNDED;
        made->thickness = FLT_MAX;
        made->bounds = (aabb){v3_all(-UNBOUNDED), v3(UNBOUNDED, 0, UNBOUNDED)};
        break;
    }
    if (desc->type != ZOE_SHAPE_PLANE)
        made->bounds.min = v3_neg(made->bounds.max);
    made->extent = made->bounding_radius;
    *shape = made;
    return ZOE_OK;
}
