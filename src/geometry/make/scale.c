/* Scaling a shape. A solid is a few numbers, or a hull of bounded size, and contacts want it as it
 * is, so it is made again from scaled numbers. Triangles are shared: see kinds/scaled.c. */
#include "base/sort.h"
#include "geometry/make/build.h"

/* A part's axis may lean this far towards an axis that has another factor, rad. */
static const float LEAN = 1e-4F;

static bool same_scale(vec3 a, vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static zoe_status check_scale(vec3 scale) {
    static const char *const names[] = {"scale.x", "scale.y", "scale.z"};
    for (uint32_t axis = 0; axis < 3; axis++)
        TRY(zoe__check_range(names[axis], (double)v3_at(scale, axis), (double)ZOE_MIN_SCALE,
                             (double)ZOE_MAX_SCALE));
    return ZOE_OK;
}

static zoe_status make_result(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    zoe_status status = zoe__make_shape(owner, desc, shape);
    return status == ZOE_ERROR_ARGUMENT
               ? FAIL(status, "scale does not suit the shape: %s", zoe_last_error())
               : status;
}

static zoe_status scale_convex(pool *owner, zoe_shape_desc desc, vec3 scale, zoe_shape **shape) {
    bool rounded = desc.type == ZOE_SHAPE_SPHERE || desc.type == ZOE_SHAPE_CAPSULE;
    if (rounded && !same_scale(scale, v3_all(scale.x)))
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "scale must be the same along each axis of a sphere or a capsule");
    if (desc.type == ZOE_SHAPE_CYLINDER && scale.x != scale.z)
        return FAIL(ZOE_ERROR_ARGUMENT, "scale must be the same along x and z of a cylinder");
    vec3 points[ZOE_MAX_HULL_VERTICES];
    for (uint32_t i = 0; i < desc.point_count; i++)
        points[i] = v3_mul(desc.points[i], scale);
    desc.points = points;
    desc.radius *= scale.x;
    desc.half_height *= scale.y;
    desc.half_extents = v3_mul(desc.half_extents, scale);
    return make_result(owner, &desc, shape);
}

/* ---- Compounds */

/* A part's shape, and the factors along its own axes. */
typedef struct stretch {
    const zoe_shape *shape;
    vec3 scale;
    uint32_t part;
} stretch;

/* The factor along a unit direction, or 0 if scaling would turn that direction. */
static float factor_along(vec3 direction, vec3 scale) {
    float factor = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (fabsf(v3_at(direction, axis)) <= LEAN)
            continue;
        if (factor != 0 && factor != v3_at(scale, axis))
            return 0;
        factor = v3_at(scale, axis);
    }
    return factor;
}

static zoe_status list_stretches(const zoe_shape_desc *whole, vec3 scale, stretch *all) {
    for (uint32_t i = 0; i < whole->part_count; i++) {
        mat3 axes = mat3_from_quat(whole->parts[i].rotation);
        vec3 own = v3(factor_along(axes.x, scale), factor_along(axes.y, scale),
                      factor_along(axes.z, scale));
        if (own.x == 0 || own.y == 0 || own.z == 0)
            return FAIL(ZOE_ERROR_ARGUMENT, "scale would shear part %u, which is turned", i);
        all[i] = (stretch){whole->parts[i].shape, own, i};
    }
    return ZOE_OK;
}

static bool comes_before(const void *first, const void *second) {
    const stretch *a = first;
    const stretch *b = second;
    if (a->shape->hash != b->shape->hash)
        return a->shape->hash < b->shape->hash;
    if (a->scale.x != b->scale.x)
        return a->scale.x < b->scale.x;
    return a->scale.y != b->scale.y ? a->scale.y < b->scale.y : a->scale.z < b->scale.z;
}

/* Parts that shared a shape still do. Each of `parts` that is reached gets a reference. */
static zoe_status scale_parts(pool *owner, const stretch *sorted, uint32_t count,
                              zoe_shape_part *parts) {
    zoe_shape *made = NULL;
    for (const stretch *s = sorted; s < sorted + count; s++) {
        zoe_status status = ZOE_OK;
        if (s == sorted || comes_before(s - 1, s))
            status = zoe__scale_shape(owner, s->shape, s->scale, &made);
        else
            zoe_shape_retain(made);
        if (status != ZOE_OK)
            return FAIL(status, "%s (part %u)", zoe_last_error(), s->part);
        parts[s->part].shape = made;
    }
    return ZOE_OK;
}

static zoe_status scale_compound(pool *owner, zoe_shape_desc desc, vec3 scale, zoe_shape **shape) {
    const uint32_t count = desc.part_count;
    stretch *all =
        zoe__block_allocate(owner, count * (2 * sizeof(stretch) + sizeof(zoe_shape_part)));
    if (!all)
        return FAIL_MEMORY();
    zoe_shape_part *parts = (void *)(all + 2 * count);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = desc.parts[i];
        parts[i].shape = NULL;
        parts[i].position = v3_mul(parts[i].position, scale);
    }
    zoe_status status = list_stretches(&desc, scale, all);
    if (status == ZOE_OK) {
        zoe__sort(all, all + count, count, sizeof(stretch), comes_before);
        status = scale_parts(owner, all, count, parts);
    }
    desc.parts = parts;
    if (status == ZOE_OK)
        status = make_result(owner, &desc, shape);
    for (uint32_t i = 0; i < count; i++)
        zoe_shape_release((zoe_shape *)parts[i].shape);
    zoe__block_release(all);
    return status;
}

zoe_status zoe__scale_shape(pool *owner, const zoe_shape *source, vec3 scale, zoe_shape **shape) {
    REQUIRE(source);
    TRY(check_scale(scale));
    if (is_soft(source))
        return FAIL(ZOE_ERROR_ARGUMENT, "source must not be a soft shape");
    if (source->desc.source)
        return zoe__scale_shape(owner, source->desc.source, v3_mul(source->desc.scale, scale),
                                shape);
    if (same_scale(scale, v3_all(1))) {
        *shape = zoe_shape_retain(source);
        return ZOE_OK;
    }
    if (!is_made_of_triangles(source))
        return (is_compound(source) ? scale_compound : scale_convex)(owner, source->desc, scale,
                                                                     shape);
    const zoe_shape_desc view = {.type = ZOE_SHAPE_SCALED, .source = source, .scale = scale};
    return make_result(owner, &view, shape);
}
