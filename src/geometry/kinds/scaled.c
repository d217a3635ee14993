/* A mesh or a height field at another scale. It holds only its source and the factors. The boxes of
 * the source's tree and its triangles are scaled as a walk meets them, so all that follows sees a
 * plain mesh. Rounding keeps the order of numbers, so a scaled box still holds its triangles. */
#include "geometry/kinds/kinds.h"

static const shape_class scaled_field_class;

/* `source` is a mesh or a height field, and `scale` is in its range. */
static zoe_status build_scaled(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    const zoe_shape *source = desc->source;
    const vec3 scale = desc->scale;
    const aabb box = {v3_mul(source->bounds.min, scale), v3_mul(source->bounds.max, scale)};
    TRY(zoe__check_vec3("bounds_min", box.min, ZOE_MAX_SIZE));
    TRY(zoe__check_vec3("bounds_max", box.max, ZOE_MAX_SIZE));
    bool field = source->desc.type == ZOE_SHAPE_HEIGHTFIELD;
    if (field) {
        TRY(zoe__check_size("spacing_x", source->desc.spacing_x * scale.x, ZOE_MIN_SIZE));
        TRY(zoe__check_size("spacing_z", source->desc.spacing_z * scale.z, ZOE_MIN_SIZE));
    }
    char *next;
    zoe_shape *made = zoe__blank_shape(owner, ZOE_SHAPE_SCALED, sizeof(bvh), &next);
    if (!made)
        return FAIL_MEMORY();
    bvh *tree = (void *)next;
    *tree = (bvh){source->tree->nodes, source->tree->items, box};
    zoe__set_level_tree(made, tree);
    made->kind = field ? &scaled_field_class : &zoe__scaled_class;
    made->has_materials = source->has_materials;
    made->desc.source = zoe_shape_retain(source);
    made->desc.scale = scale;
    *shape = made;
    return ZOE_OK;
}

static vec3 divided(vec3 v, vec3 by) {
    return v3(v.x / by.x, v.y / by.y, v.z / by.z);
}

/* Reaches, in the source's frame, all that the probe does. Its own slack covers the rounding. */
static bvh_probe in_source(bvh_probe probe, vec3 scale) {
    float least = min_f(scale.x, min_f(scale.y, scale.z));
    probe.low = divided(probe.low, scale);
    probe.high = divided(probe.high, scale);
    probe.inverse = v3_mul(probe.inverse, scale);
    probe.side = v3_mul(probe.side, scale);
    if (probe.by_distance)
        probe.most *= 1.00001F / (least * least);
    return probe;
}

/* A triangle that the scale has made too thin is left out, as a mesh would leave it out. */
static void batch_scaled_leaf(triangle_walk *walk, const uint32_t *ids, uint32_t count) {
    const zoe_shape *shape = walk->shape;
    const zoe_shape *source = shape->desc.source;
    const bvh_probe probe = walk->boxes.probe;
    walk->shape = source;
    walk->boxes.probe = in_source(probe, shape->desc.scale);
    source->kind->open_leaf(walk, ids, count);
    walk->shape = shape;
    walk->boxes.probe = probe;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < walk->count; i++) {
        triangle t = walk->batch[i];
        for (uint32_t k = 0; k < 3; k++)
            t.corners[k] = v3_mul(t.corners[k], shape->desc.scale);
        if (source->desc.type == ZOE_SHAPE_HEIGHTFIELD || !zoe__is_degenerate(&t))
            walk->batch[kept++] = t;
    }
    walk->count = kept;
}

static void draw_scaled(canvas *out, const zoe_shape *shape) {
    out->scale = shape->desc.scale;
    shape->desc.source->kind->draw(out, shape->desc.source);
}

#define SCALED_CLASS(allowed)                                                \
    {                                                                        \
        .form = FORM_TRIANGLES, .motions = (allowed), .build = build_scaled, \
        .bounds = zoe__loose_bounds, .cast_ray = zoe__cast_ray_at_triangles, \
        .open_leaf = batch_scaled_leaf, .draw = draw_scaled                  \
    }

const shape_class zoe__scaled_class = SCALED_CLASS(LEVEL_MOTIONS);
static const shape_class scaled_field_class = SCALED_CLASS(STATIC_ONLY);
