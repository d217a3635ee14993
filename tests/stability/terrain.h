/* Static floors. */
#ifndef ZOE_TESTS_TERRAIN_H
#define ZOE_TESTS_TERRAIN_H

#include "lab.h"

/* A box 200 m square, whose top is at y = 0. */
static inline zoe_body_desc slab_floor(fixture *f) {
    return fixed_at(make_box(f, 100, 1, 100), 0, -1, 0);
}

/* A square about the origin, at y = level + height sin(pitch_x x) sin(pitch_z z). */
typedef struct hills {
    zoe_shape_type type; /* A mesh or a height field. */
    uint32_t cells;      /* Along each side. */
    float cell, level, height, pitch_x, pitch_z;
} hills;

static inline float height_of_hills(const void *context, uint32_t column, uint32_t row) {
    const hills *land = context;
    float middle = (float)land->cells / 2;
    float x = ((float)column - middle) * land->cell;
    float z = ((float)row - middle) * land->cell;
    return land->level + land->height * sinf(land->pitch_x * x) * sinf(land->pitch_z * z);
}

static inline zoe_body_desc hilly_floor(fixture *f, hills land) {
    placed_shape made = make_terrain(f, land.type, land.cells, land.cell, height_of_hills, &land);
    return fixed_at(made.shape, made.position.x, 0, made.position.z);
}

#endif
