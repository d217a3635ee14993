/* A tree of boxes over a world's awake bodies.
 *
 * A tick does not make one, so a world that is never asked anything pays nothing. The first query
 * builds it and publishes it by compare-and-swap: threads that race each build their own, and the
 * losers let theirs go, so none waits for another. */
#ifndef ZOE_QUERY_INDEX_H
#define ZOE_QUERY_INDEX_H

#include "geometry/tree/bvh.h"
#include "world/world.h"

static inline uint32_t every_third_bit(float cell) {
    uint32_t x = (uint32_t)cell;
    x = (x | x << 16) & 0x030000FFU;
    x = (x | x << 8) & 0x0300F00FU;
    x = (x | x << 4) & 0x030C30C3U;
    return (x | x << 2) & 0x09249249U;
}

/* Where a cell, 0 to 1023 on each axis, is along a Morton curve. */
static inline uint32_t morton_code(vec3 cell) {
    return every_third_bit(cell.x) << 2 | every_third_bit(cell.z) << 1 | every_third_bit(cell.y);
}

/* A box around every point at which a query could find an awake body. */
static inline aabb awake_bounds(const body *b) {
    /* A hull's faces may meet a little beyond its vertices. */
    return body_bounds(b,
                       is_solid(b->traits->shape) ? 1e-3F * b->traits->shape->bounding_radius : 0);
}

/* Its items are indices into `world->awake`, one to a leaf. NULL if the awake bodies are too few to
 * be worth a tree, or if there is no memory for one. */
const bvh *zoe__awake_index(const zoe_world *world);

#endif
