/* Height fields. A leaf of the tree is a square tile of cells, so that the tree stays smaller than
 * the heights themselves. A hole is a sample that is higher than any other can be, so a cell is
 * missing if the top of its box is that high. */
#include "geometry/kinds/kinds.h"

enum {
    TILE_CELLS = 4
};
_Static_assert(2 * TILE_CELLS * TILE_CELLS <= BATCH_TRIANGLES, "a tile is one batch");

static const shape_class holed_class;

static inline vec3 field_sample(const zoe_shape_desc *field, uint32_t column, uint32_t row) {
    ASSERT(column < field->columns && row < field->rows);
    return v3((float)column * field->spacing_x, field->heights[row * field->columns + column],
              (float)row * field->spacing_z);
}

/* The two triangles of a cell. */
static inline void field_cell(const zoe_shape_desc *field, uint32_t column, uint32_t row,
                              triangle *pair) {
    uint32_t index = 2 * (row * (field->columns - 1) + column);
    vec3 along_x = field_sample(field, column + 1, row);
    vec3 along_z = field_sample(field, column, row + 1);
    pair[0] = (triangle){{field_sample(field, column, row), along_z, along_x}, index};
    pair[1] = (triangle){{along_x, along_z, field_sample(field, column + 1, row + 1)}, index + 1};
}

static aabb cell_bounds(const triangle *pair) {
    return aabb_union(triangle_bounds(&pair[0]), triangle_bounds(&pair[1]));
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
        if (!(fabsf(heights[i]) <= ZOE_MAX_SIZE) && heights[i] != ZOE_HOLE)
            return FAIL(ZOE_ERROR_ARGUMENT, "heights[%u] must be finite and within %g, got %g", i,
                        (double)ZOE_MAX_SIZE, (double)heights[i]);
    return zoe__check_materials(desc);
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

/* Around those of a tile's cells that are not missing. It is empty if all are. */
static aabb holed_tile_bounds(const zoe_shape_desc *field, tile cells) {
    aabb box = aabb_empty();
    for (uint32_t row = cells.row; row < cells.end_row; row++)
        for (uint32_t column = cells.column; column < cells.end_column; column++) {
            triangle pair[2];
            field_cell(field, column, row, pair);
            aabb cell = cell_bounds(pair);
            box = cell.max.y == ZOE_HOLE ? box : aabb_union(box, cell);
        }
    return box;
}

/* Lists the tiles that have a cell, and returns how many. A field with holes gets their class. */
static uint32_t list_tiles(zoe_shape *shape, uint32_t tiles, bvh_item *items) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < tiles; i++) {
        tile cells = tile_at(&shape->desc, i);
        aabb box = tile_bounds(&shape->desc, cells);
        if (box.max.y == ZOE_HOLE) {
            shape->kind = &holed_class;
            box = holed_tile_bounds(&shape->desc, cells);
        }
        if (box.min.x <= box.max.x)
            items[count++] = (bvh_item){box, i};
    }
    return count;
}

static zoe_status build_heightfield(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    TRY(check_field(desc));
    uint32_t samples = desc->columns * desc->rows;
    uint32_t tiles = tiles_along(desc->columns) * tiles_along(desc->rows);
    size_t room = padded(samples * sizeof(float)) + zoe__material_room(desc);
    char *next;
    zoe_shape *made = zoe__blank_shape(owner, ZOE_SHAPE_HEIGHTFIELD, room, &next);
    bvh_item *items = zoe__block_allocate(owner, tiles * sizeof(bvh_item));
    if (made && items) {
        float *heights = carve(&next, samples * sizeof(float));
        for (uint32_t i = 0; i < samples; i++)
            heights[i] = fold_zero(desc->heights[i]);
        made->desc.heights = heights;
        made->desc.columns = desc->columns;
        made->desc.rows = desc->rows;
        made->desc.spacing_x = desc->spacing_x;
        made->desc.spacing_z = desc->spacing_z;
        zoe__keep_materials(desc, &next, made);
        tiles = list_tiles(made, tiles, items);
    }
    return zoe__finish_level(owner, made, items, tiles, 1, "heights have a hole in every cell",
                             shape);
}

ALWAYS_INLINE void batch_cells(triangle_walk *walk, uint32_t id, bool holed) {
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
        if (holed)
            bits &= quad_bits(boxes.max.y < ZOE_HOLE);
        for (; bits; bits &= bits - 1, walk->count += 2)
            field_cell(field, cells.column + (uint32_t)__builtin_ctz(bits), row,
                       walk->batch + walk->count);
    }
}

static void batch_tile(triangle_walk *walk, const uint32_t *ids, uint32_t count) {
    ASSERT(count == 1);
    batch_cells(walk, ids[0], false);
}

static void batch_holed_tile(triangle_walk *walk, const uint32_t *ids, uint32_t count) {
    ASSERT(count == 1);
    batch_cells(walk, ids[0], true);
}

static void draw_heightfield(canvas *out, const zoe_shape *shape) {
    for (uint32_t row = 0; row + 1 < shape->desc.rows; row++)
        for (uint32_t column = 0; column + 1 < shape->desc.columns; column++) {
            triangle pair[2];
            field_cell(&shape->desc, column, row, pair);
            if (cell_bounds(pair).max.y == ZOE_HOLE)
                continue;
            for (uint32_t i = 0; i < 2; i++) {
                out->part = pair[i].index;
                zoe__draw_triangle(out, pair[i].corners[0], pair[i].corners[1], pair[i].corners[2]);
            }
        }
}

#define FIELD_CLASS(batch)                                                                         \
    {                                                                                              \
        .form = FORM_TRIANGLES, .motions = STATIC_ONLY, .build = build_heightfield,                \
        .bounds = zoe__loose_bounds, .cast_ray = zoe__cast_ray_at_triangles, .open_leaf = (batch), \
        .draw = draw_heightfield                                                                   \
    }

const shape_class zoe__heightfield_class = FIELD_CLASS(batch_tile);
static const shape_class holed_class = FIELD_CLASS(batch_holed_tile);
