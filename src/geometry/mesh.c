/* Making meshes and height fields, and walking their triangles. */
#include "geometry/mesh.h"

#include "geometry/build.h"

#include <string.h>

bool zoe__is_degenerate(const triangle *t) {
    dvec3 area = d3_area(d3(t->corners[0]), d3(t->corners[1]), d3(t->corners[2]));
    aabb box = triangle_bounds(t);
    double size = (double)v3_largest(v3_sub(box.max, box.min));
    return sqrt(d3_dot(area, area)) <= max_d(1e-7 * size * size, 1e-14);
}

/* Gives the shape a tree over the items, and lets the items go; also the shape, if that fails. */
static zoe_status finish_level(pool *owner, zoe_shape *made, bvh_item *items, uint32_t count,
                               zoe_shape **shape) {
    bool mesh = made && made->type == ZOE_SHAPE_MESH;
    bvh *tree = made && items && count ? zoe__build_bvh(owner, items, count, mesh ? 4 : 1) : NULL;
    bool empty = made && items && count == 0;
    zoe__block_release(items);
    if (!tree) {
        zoe__block_release(made);
        return empty ? FAIL(ZOE_ERROR_ARGUMENT, "triangles are all degenerate") : FAIL_MEMORY();
    }
    made->tree = tree;
    made->bounds = tree->bounds;
    made->motions = mesh ? LEVEL_MOTIONS : STATIC_ONLY;
    made->thickness = FLT_MAX;
    made->extent = made->bounding_radius = made->sweep =
        float_above((double)v3_length(v3_max(v3_abs(tree->bounds.min), v3_abs(tree->bounds.max))));
    *shape = made;
    return ZOE_OK;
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
    return ZOE_OK;
}

zoe_status zoe__build_mesh(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    TRY(check_mesh(desc));
    size_t point_bytes = desc->point_count * sizeof(vec3);
    size_t index_bytes = 3 * sizeof(uint32_t) * desc->triangle_count;
    char *next;
    zoe_shape *made =
        zoe__blank_shape(owner, ZOE_SHAPE_MESH, padded(point_bytes) + padded(index_bytes), &next);
    bvh_item *items = zoe__block_allocate(owner, desc->triangle_count * sizeof(bvh_item));
    uint32_t count = 0;
    if (made && items) {
        vec3 *points = carve(&next, point_bytes);
        for (uint32_t i = 0; i < desc->point_count; i++)
            points[i] = v3_fold_zero(desc->points[i]);
        made->desc.points = points;
        made->desc.point_count = desc->point_count;
        made->desc.triangles = memcpy(next, desc->triangles, index_bytes);
        made->desc.triangle_count = desc->triangle_count;
        for (uint32_t i = 0; i < desc->triangle_count; i++) {
            triangle t = mesh_triangle(&made->desc, i);
            if (!zoe__is_degenerate(&t))
                items[count++] = (bvh_item){triangle_bounds(&t), i};
        }
    }
    return finish_level(owner, made, items, count, shape);
}

static zoe_status check_field(const zoe_shape_desc *desc) {
    /* Past this many samples a side, float cannot keep neighbours apart. */
    const uint32_t longest = 1U << 20;
    TRY(zoe__check_count("columns", desc->columns, 2, longest));
    TRY(zoe__check_count("rows", desc->rows, 2, longest));
    TRY(zoe__check_count("columns times rows", (uint64_t)desc->columns * desc->rows, 4,
                         ZOE_MAX_HEIGHTFIELD_SAMPLES));
    TRY(zoe__check_range("spacing_x", (double)desc->spacing_x, (double)ZOE_MIN_SIZE,
                         (double)ZOE_MAX_SIZE / (desc->columns - 1)));
    TRY(zoe__check_range("spacing_z", (double)desc->spacing_z, (double)ZOE_MIN_SIZE,
                         (double)ZOE_MAX_SIZE / (desc->rows - 1)));
    const float *heights = desc->heights;
    REQUIRE(heights);
    for (uint32_t i = 0; i < desc->columns * desc->rows; i++)
        if (!(fabsf(heights[i]) <= ZOE_MAX_SIZE))
            return FAIL(ZOE_ERROR_ARGUMENT, "heights[%u] must be finite and within %g, got %g", i,
                        (double)ZOE_MAX_SIZE, (double)heights[i]);
    return ZOE_OK;
}

static uint32_t tiles_along(uint32_t samples) {
    return (samples - 2) / TILE_CELLS + 1;
}

/* The cells of a tile: its first, and one past its last. */
typedef struct tile {
    uint32_t column, row, end_column, end_row;
} tile;

static tile tile_at(const zoe_shape_desc *field, uint32_t id) {
    uint32_t column = id % tiles_along(field->columns) * TILE_CELLS;
    uint32_t row = id / tiles_along(field->columns) * TILE_CELLS;
    return (tile){column, row, min_u(column + TILE_CELLS, field->columns - 1),
                  min_u(row + TILE_CELLS, field->rows - 1)};
}

static aabb tile_bounds(const zoe_shape_desc *field, tile cells) {
    aabb box = aabb_empty();
    for (uint32_t row = cells.row; row <= cells.end_row; row++)
        for (uint32_t column = cells.column; column <= cells.end_column; column++) {
            vec3 sample = field_sample(field, column, row);
            box = aabb_union(box, (aabb){sample, sample});
        }
    return box;
}

zoe_status zoe__build_heightfield(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    TRY(check_field(desc));
    uint32_t samples = desc->columns * desc->rows;
    uint32_t tiles = tiles_along(desc->columns) * tiles_along(desc->rows);
    char *next;
    zoe_shape *made =
        zoe__blank_shape(owner, ZOE_SHAPE_HEIGHTFIELD, samples * sizeof(float), &next);
    bvh_item *items = zoe__block_allocate(owner, tiles * sizeof(bvh_item));
    if (made && items) {
        float *heights = (void *)next;
        for (uint32_t i = 0; i < samples; i++)
            heights[i] = fold_zero(desc->heights[i]);
        made->desc.heights = heights;
        made->desc.columns = desc->columns;
        made->desc.rows = desc->rows;
        made->desc.spacing_x = desc->spacing_x;
        made->desc.spacing_z = desc->spacing_z;
        for (uint32_t i = 0; i < tiles; i++)
            items[i] = (bvh_item){tile_bounds(&made->desc, tile_at(&made->desc, i)), i};
    }
    return finish_level(owner, made, items, tiles, shape);
}

static void batch_tile(triangle_walk *walk, uint32_t id) {
    const zoe_shape_desc *field = &walk->shape->desc;
    tile cells = tile_at(field, id);
    quad columns = (quad){0, 1, 2, 3} + (float)cells.column;
    uint32_t lanes = (1U << (cells.end_column - cells.column)) - 1;
    for (uint32_t row = cells.row; row < cells.end_row; row++) {
        float low[TILE_CELLS + 1];
        float high[TILE_CELLS + 1];
        for (uint32_t i = 0; i <= TILE_CELLS; i++) {
            const float *at =
                field->heights + row * field->columns + min_u(cells.column + i, cells.end_column);
            low[i] = min_f(at[0], at[field->columns]);
            high[i] = max_f(at[0], at[field->columns]);
        }
        quad_box boxes = {
            {columns * field->spacing_x, quad_min(load_quad(low, 0), load_quad(low + 1, 0)),
             quad_all((float)row * field->spacing_z)},
            {(columns + 1) * field->spacing_x, quad_max(load_quad(high, 0), load_quad(high + 1, 0)),
             quad_all((float)(row + 1) * field->spacing_z)}};
        quad keys;
        uint32_t bits = probe_boxes(&walk->boxes.probe, &boxes, &keys) & lanes;
        for (; bits; bits &= bits - 1, walk->count += 2)
            field_cell(field, cells.column + (uint32_t)__builtin_ctz(bits), row,
                       walk->batch + walk->count);
    }
}

static inline quad least_of(quad a, quad b, quad c) {
    return quad_min(a, quad_min(b, c));
}

static inline quad most_of(quad a, quad b, quad c) {
    return quad_max(a, quad_max(b, c));
}

static void batch_leaf(triangle_walk *walk, const uint32_t *ids, uint32_t count) {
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

bool zoe__next_triangles(triangle_walk *walk) {
    walk->count = 0;
    while (walk->count == 0) {
        const uint32_t *ids;
        uint32_t count = bvh_next(&walk->boxes, &ids);
        if (count == 0)
            return false;
        if (walk->shape->type == ZOE_SHAPE_MESH)
            batch_leaf(walk, ids, count);
        else
            batch_tile(walk, ids[0]);
    }
    return true;
}
