/* Meshes. A leaf of the tree holds up to four triangles. */
#include "geometry/kinds/kinds.h"
#include "geometry/tree/sweep_walk.h"

#include <string.h>

static inline triangle mesh_triangle(const zoe_shape_desc *mesh, uint32_t index) {
    ASSERT(index < mesh->triangle_count);
    const uint32_t *at = mesh->triangles + 3 * (size_t)index;
    return (triangle){{mesh->points[at[0]], mesh->points[at[1]], mesh->points[at[2]]}, index};
}

static zoe_status check_mesh(const zoe_shape_desc *desc) {
    TRY(zoe__check_count("triangle_count", desc->triangle_count, 1, ZOE_MAX_MESH_SIZE));
    TRY(zoe__check_points(desc, 3, ZOE_MAX_MESH_SIZE));
    const uint32_t *triangles = desc->triangles;
    REQUIRE(triangles);
    for (uint32_t i = 0; i < 3 * desc->triangle_count; i++)
        if (triangles[i] >= desc->point_count)
            return FAIL(ZOE_ERROR_ARGUMENT, "triangles[%u] names vertex %u, but there are only %u",
                        i / 3, triangles[i], desc->point_count);
    return zoe__check_materials(desc);
}

static zoe_status build_mesh(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    TRY(check_mesh(desc));
    size_t point_bytes = desc->point_count * sizeof(vec3);
    size_t index_bytes = 3 * sizeof(uint32_t) * desc->triangle_count;
    size_t room = padded(point_bytes) + padded(index_bytes) + zoe__material_room(desc);
    char *next;
    zoe_shape *made = zoe__blank_shape(owner, ZOE_SHAPE_MESH, room, &next);
    bvh_item *items = zoe__block_allocate(owner, desc->triangle_count * sizeof(bvh_item));
    uint32_t count = 0;
    if (made && items) {
        vec3 *points = carve(&next, point_bytes);
        for (uint32_t i = 0; i < desc->point_count; i++)
            points[i] = v3_fold_zero(desc->points[i]);
        made->desc.points = points;
        made->desc.point_count = desc->point_count;
        made->desc.triangles = memcpy(carve(&next, index_bytes), desc->triangles, index_bytes);
        made->desc.triangle_count = desc->triangle_count;
        zoe__keep_materials(desc, &next, made);
        for (uint32_t i = 0; i < desc->triangle_count; i++) {
            triangle t = mesh_triangle(&made->desc, i);
            if (!zoe__is_degenerate(&t))
                items[count++] = (bvh_item){triangle_bounds(&t), i};
        }
    }
    return zoe__finish_level(owner, made, items, count, 4, "triangles are all degenerate", shape);
}

static inline quad least_of(quad a, quad b, quad c) {
    return quad_min(a, quad_min(b, c));
}

static inline quad most_of(quad a, quad b, quad c) {
    return quad_max(a, quad_max(b, c));
}

void zoe__batch_mesh_leaf(triangle_walk *walk, const uint32_t *ids, uint32_t count) {
    triangle t[4];
    for (uint32_t i = 0; i < 4; i++)
        t[i] = mesh_triangle(&walk->shape->desc, ids[min_u(i, count - 1)]);
    quad3 p[3];
    for (uint32_t k = 0; k < 3; k++)
        p[k] = quad3_of(t[0].corners[k], t[1].corners[k], t[2].corners[k], t[3].corners[k]);
    quad_box boxes = {{least_of(p[0].x, p[1].x, p[2].x), least_of(p[0].y, p[1].y, p[2].y),
                       least_of(p[0].z, p[1].z, p[2].z)},
                      {most_of(p[0].x, p[1].x, p[2].x), most_of(p[0].y, p[1].y, p[2].y),
                       most_of(p[0].z, p[1].z, p[2].z)}};
    quad keys;
    uint32_t bits = probe_boxes(&walk->boxes.probe, &boxes, &keys) & ((1U << count) - 1);
    for (; bits; bits &= bits - 1)
        walk->batch[walk->count++] = t[__builtin_ctz(bits)];
}

/* A bit for each of four triangles that is not wholly to one side of the ray, seen along `across`.
 * `slack` covers the rounding of float. */
ALWAYS_INLINE uint32_t straddle(const quad3 *corners, dvec3 origin, dvec3 across, float slack) {
    vec3 direction = d3_round(across);
    float middle = (float)d3_dot(origin, across);
    quad a = quad3_dot(corners, direction);
    quad b = quad3_dot(corners + 1, direction);
    quad c = quad3_dot(corners + 2, direction);
    return quad_bits((quad_min(a, quad_min(b, c)) <= middle + slack) &
                     (quad_max(a, quad_max(b, c)) >= middle - slack));
}

ALWAYS_INLINE uint32_t near_ray(const ray_view *view, const zoe_shape *mesh, const uint32_t *ids,
                                uint32_t count) {
    const uint32_t *at[4];
    for (uint32_t i = 0; i < 4; i++)
        at[i] = mesh->desc.triangles + 3 * (size_t)ids[min_u(i, count - 1)];
    const vec3 *p = mesh->desc.points;
    quad3 corners[3];
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = quad3_of(p[at[0][k]], p[at[1][k]], p[at[2][k]], p[at[3][k]]);
    float slack = 4e-6F * mesh->extent;
    return straddle(corners, view->origin, view->right, slack) &
           straddle(corners, view->origin, view->up, slack) & ((1U << count) - 1);
}

void zoe__cast_at_mesh(ray_cast *cast, const placed_shape *target) {
    if (v3_is_zero(cast->path.travel))
        return;
    ray r = ray_in(target, cast);
    triangle_walk walk;
    double skipped = start_ray_walk(&r, cast->path.most, target->shape, &walk);
    ray_view view = view_along(&r);
    sweep_walk sweep;
    sweep_start(&sweep, target->shape->tree, &walk.boxes.probe);
    const uint32_t *ids;
    for (uint32_t count;
         (count = sweep_next(&sweep, float_above(cast->path.most - skipped), &ids));)
        for (uint32_t bits = near_ray(&view, target->shape, ids, count); bits; bits &= bits - 1) {
            triangle t = mesh_triangle(&target->shape->desc, ids[__builtin_ctz(bits)]);
            if (pierces(&view, &t))
                zoe__cast_ray_at_triangle(cast, &r, target->rotation, &t);
        }
}

void zoe__draw_mesh(canvas *out, const zoe_shape *shape) {
    for (uint32_t i = 0; i < shape->desc.triangle_count; i++) {
        triangle t = mesh_triangle(&shape->desc, i);
        out->part = i;
        if (!zoe__is_degenerate(&t))
            zoe__draw_triangle(out, t.corners[0], t.corners[1], t.corners[2]);
    }
}

const shape_class zoe__mesh_class = {
    .form = FORM_TRIANGLES,
    .motions = LEVEL_MOTIONS,
    .build = build_mesh,
    .bounds = zoe__loose_bounds,
    .cast_ray = zoe__cast_at_mesh,
    .open_leaf = zoe__batch_mesh_leaf,
    .draw = zoe__draw_mesh,
};
