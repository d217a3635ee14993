/* What meshes and height fields share. */
#include "geometry/triangles.h"

#include "geometry/kinds/kinds.h"

bool zoe__is_degenerate(const triangle *t) {
    dvec3 area = d3_area(d3(t->corners[0]), d3(t->corners[1]), d3(t->corners[2]));
    aabb box = triangle_bounds(t);
    double size = (double)v3_largest(v3_sub(box.max, box.min));
    return sqrt(d3_dot(area, area)) <= max_d(1e-7 * size * size, 1e-14);
}

void zoe__set_level_tree(zoe_shape *shape, const bvh *tree) {
    shape->tree = tree;
    shape->bounds = tree->bounds;
    shape->thickness = FLT_MAX;
    shape->extent = shape->bounding_radius = shape->sweep =
        float_above((double)v3_length(v3_max(v3_abs(tree->bounds.min), v3_abs(tree->bounds.max))));
}

zoe_status zoe__finish_level(pool *owner, zoe_shape *made, bvh_item *items, uint32_t count,
                             uint32_t leaf_size, const char *if_empty, zoe_shape **shape) {
    bvh *tree = made && items && count ? zoe__build_bvh(owner, items, count, leaf_size) : NULL;
    bool empty = made && items && count == 0;
    zoe__block_release(items);
    if (!tree) {
        zoe__block_release(made);
        return empty ? FAIL(ZOE_ERROR_ARGUMENT, "%s", if_empty) : FAIL_MEMORY();
    }
    zoe__set_level_tree(made, tree);
    *shape = made;
    return ZOE_OK;
}

ALWAYS_INLINE bool next_batch(triangle_walk *walk, const vec3 *scale) {
    walk->count = 0;
    while (walk->count == 0) {
        const uint32_t *ids;
        uint32_t count = bvh_next_scaled(&walk->boxes, scale, &ids);
        if (count == 0)
            return false;
        walk->shape->kind->open_leaf(walk, ids, count);
        ASSERT(walk->count <= BATCH_TRIANGLES);
    }
    return true;
}

bool zoe__next_triangles(triangle_walk *walk) {
    if (walk->shape->desc.type != ZOE_SHAPE_SCALED)
        return next_batch(walk, NULL);
    return next_batch(walk, &walk->shape->desc.scale);
}
