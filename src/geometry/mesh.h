/* The triangles of a mesh or a height field. A mesh's tree holds triangles; a height field's holds
 * square tiles of cells, so that it stays smaller than the heights themselves. Neither knows which
 * triangles are neighbours: contacts do not need it, so unwelded meshes work as well as any. */
#ifndef ZOE_GEOMETRY_MESH_H
#define ZOE_GEOMETRY_MESH_H

#include "geometry/bvh.h"
#include "geometry/shape.h"

enum {
    TILE_CELLS = 4
};

typedef struct triangle {
    vec3 corners[3];
    uint32_t index;
} triangle;

typedef struct triangle_walk {
    const zoe_shape *shape;
    uint32_t count; /* In `batch`. */
    triangle batch[2 * TILE_CELLS * TILE_CELLS];
    bvh_walk boxes;
} triangle_walk;

static inline bool is_made_of_triangles(const zoe_shape *shape) {
    return shape->type == ZOE_SHAPE_MESH || shape->type == ZOE_SHAPE_HEIGHTFIELD;
}

static inline triangle mesh_triangle(const zoe_shape_desc *mesh, uint32_t index) {
    const uint32_t *at = mesh->triangles + 3 * (size_t)index;
    return (triangle){{mesh->points[at[0]], mesh->points[at[1]], mesh->points[at[2]]}, index};
}

static inline vec3 field_sample(const zoe_shape_desc *field, uint32_t column, uint32_t row) {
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

static inline aabb triangle_bounds(const triangle *t) {
    return (aabb){v3_min(t->corners[0], v3_min(t->corners[1], t->corners[2])),
                  v3_max(t->corners[0], v3_max(t->corners[1], t->corners[2]))};
}

/* Whether a triangle is too thin to have a normal. */
bool zoe__is_degenerate(const triangle *t);

static inline void start_triangles(triangle_walk *walk, const zoe_shape *shape, bvh_probe probe) {
    walk->shape = shape;
    walk->count = 0;
    bvh_start(&walk->boxes, shape->tree, probe);
}

/* Fills `batch` with the next few triangles whose boxes the probe reaches. False at the end. */
bool zoe__next_triangles(triangle_walk *walk);

#endif
