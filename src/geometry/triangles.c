/* What meshes and height fields share. */
#include "geometry/triangles.h"

#include "geometry/kinds/kinds.h"

bool zoe__is_degenerate(const triangle *t) {
    dvec3 area = d3_area(d3(t->corners[0]), d3(t->corners[1]), d3(t->corners[2]));
    aabb box = triangle_bounds(t);
    double size = (double)v3_largest(v3_sub(box.max, box.min));
    return sqrt(d3_dot(area, area)) <= max_d(1e-7 * size * size, 1e-14);
}

zoe_status zoe__finish_level(pool *owner, zoe_shape *made, bvh_item *items, uint32_t count,
                             uint32_t leaf_size, zoe_shape **shape) {
    bvh *tree = made && items && count ? zoe__build_bvh(owner, items, count, leaf_size) : NULL;
    bool empty = made && items && count == 0;
    zoe__block_release(items);
    if (!tree) {
        zoe__block_release(made);
        return empty ? FAIL(ZOE_ERROR_ARGUMENT, "triangles are all degenerate") : FAIL_MEMORY();
    }
    made->tree = tree;
    made->bounds = tree->bounds;
    made->thickness = FLT_MAX;
    made->extent = made->bounding_radius = made->sweep =
        float_above((double)v3_length(v3_max(v3_abs(tree->bounds.min), v3_abs(tree->bounds.max))));
    *shape = made;
    return ZOE_OK;
}

bool zoe__next_triangles(triangle_walk *walk) {
    walk->count = 0;
    while (walk->count == 0) {
        const uint32_t *ids;
        uint32_t count = bvh_next(&walk->boxes, &ids);
        if (count == 0)
            return false;
        walk->shape->kind->open_leaf(walk, ids, count);
        ASSERT(walk->count <= BATCH_TRIANGLES);
    }
    return true;
}
