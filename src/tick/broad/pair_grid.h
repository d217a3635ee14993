/* The spatial hash, which a tick builds anew over its awake bodies.
 *
 * Bodies of like size share a level, whose cell is as wide as the largest of them, so each has
 * one cell, that of its lowest corner, and meets only bodies in the cells next to it. A bucket's
 * number is linear in the cell's coordinates. So cells that are neighbours along x are one run of
 * entries, and a pass over the entries reads five streams in order.
 *
 * Where all the bodies overlap along some axis, as in a planar world or on a floor, the grid leaves
 * that axis out, and the streams are two. */
#ifndef ZOE_TICK_BROAD_PAIR_GRID_H
#define ZOE_TICK_BROAD_PAIR_GRID_H

#include "tick/broad/swept_bounds.h"

enum {

    SCAN_PADDING = 16,
    PAIR_BATCH = 2048
};

typedef struct grid_level {
    double per_metre; /* Cells. */
    float cell;
    uint32_t first_bucket, bucket_mask;
    uint32_t stride_y, stride_z;
    uint32_t first_entry, entry_count;
    /* If its rows lie end to end, a search must keep within these cells, or it would run on into
     * the next row and find the same bodies again. */
    bool packed;
    int32_t first_cell[3], last_cell[3];
} grid_level;

typedef struct pair_grid {
    uint32_t count;
    uint32_t axis_count; /* 2 or 3. The grid's x, y and z are the world's in some order. */
    /* By entry, with SCAN_PADDING more at the end. Bounds are relative to one of the bodies. */
    float *low[3], *high[3];
    uint32_t *tags;
    uint32_t *buckets;
    const uint32_t *bucket_start;
    const grid_level *levels;
    uint32_t level_count; /* 0: try every pair. */

    /* The pairs found. `found` runs on past `room`, so that a second try can be exact. */
    uint32_t *owners, *partners;
    uint32_t room, most_pairs;
    _Alignas(CACHE_LINE) _Atomic uint64_t found;
} pair_grid;

static inline int64_t cell_of(const grid_level *level, float x) {
    double cells = (double)x * level->per_metre;
    int64_t whole = (int64_t)cells;
    return whole - ((double)whole > cells);
}

static inline uint32_t bucket_of(const grid_level *level, int64_t x, int64_t y, int64_t z) {
    return ((uint32_t)x + (uint32_t)y * level->stride_y + (uint32_t)z * level->stride_z) &
           level->bucket_mask;
}

/* Without `hashed` there are no levels, and the entries are in the bodies' order. */
bool zoe__build_pair_grid(const workspace *work, const bounds_set *bounds, bool hashed,
                          pair_grid *grid);

/* The kernel that searches a grid, as a job over its entries. */
typedef void pair_scan(void *grid, uint32_t first, uint32_t end, uint32_t worker);
pair_scan AT_EACH_WIDTH(zoe__scan_pairs);

#endif
