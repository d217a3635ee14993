#include "tick/broad/pair_grid.h"

/* Sizes are counted in bins of an eighth of an octave, read off a float's bits, from 1/512 m up. */
enum {
    BIN_SHIFT = 20,
    FIRST_BIN = (127 - 9) * 8,
    SIZE_BINS = 52 * 8,
    OCTAVE = 8,
    NO_LEVEL = UINT16_MAX,
    MOST_LAPS = 8,
    FETCH_AHEAD = 16
};

/* What one worker has seen of the boxes. */
typedef struct tally {
    _Alignas(CACHE_LINE)
        quad_bounds common; /* Inside out along an axis that has no point in all. */
    quad least;             /* Of their low corners. The greatest is `common.low`. */
    uint32_t sizes[SIZE_BINS];
} tally;

typedef struct builder {
    const workspace *work;
    const bounds_set *bounds;
    pair_grid *grid;
    uint32_t axes[3]; /* The world's, for each of the grid's. */
    uint32_t *keys;   /* First a size bin, then a bucket. */
    tally *tallies;   /* For each worker. */
    uint16_t level_of[SIZE_BINS];
    const uint32_t *order;
} builder;

static uint32_t bin_of(quad_bounds box) {
    float size = quad_largest(box.high - box.low) * 1.00001F;
    uint32_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    return min_u(max_u(bits >> BIN_SHIFT, FIRST_BIN) - FIRST_BIN, SIZE_BINS - 1);
}

static float top_of(uint32_t bin) {
    uint32_t bits = (FIRST_BIN + bin + 1) << BIN_SHIFT;
    float size = 0;
    memcpy(&size, &bits, sizeof size);
    return size;
}

static quad_bounds common_part(quad_bounds a, quad_bounds b) {
    return (quad_bounds){quad_max(a.low, b.low), quad_min(a.high, b.high)};
}

static void measure_boxes(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    const builder *b = job;
    const quad_bounds *boxes = b->bounds->boxes;
    tally *own = &b->tallies[worker];
    quad_bounds common = own->common;
    quad least = own->least;
    for (uint32_t i = first; i < end; i++) {
        own->sizes[b->keys[i] = bin_of(boxes[i])]++;
        common = common_part(common, boxes[i]);
        least = quad_min(least, boxes[i].low);
    }
    own->common = common;
    own->least = least;
}

/* Leaves the sum in the first. */
static bool take_tallies(builder *b) {
    zoe_engine *engine = b->work->engine;
    uint32_t workers = workers_at_hand(&engine->team);
    tally *sum = b->tallies = ARENA_TAKE(&engine->passing, tally, workers);
    if (!sum)
        return false;
    for (uint32_t worker = 0; worker < workers; worker++)
        b->tallies[worker] =
            (tally){.common = {quad_all(-FLT_MAX), quad_all(FLT_MAX)}, .least = quad_all(FLT_MAX)};
    zoe__pmap(&engine->team, b->grid->count, LIGHT_GRAIN, measure_boxes, b);
    for (uint32_t worker = 1; worker < workers; worker++) {
        sum->common = common_part(sum->common, b->tallies[worker].common);
        sum->least = quad_min(sum->least, b->tallies[worker].least);
        for (uint32_t bin = 0; bin < SIZE_BINS; bin++)
            sum->sizes[bin] += b->tallies[worker].sizes[bin];
    }
    return true;
}

static void choose_axes(builder *b) {
    uint32_t flat = quad_bits(b->tallies->common.low <= b->tallies->common.high) & 7;
    if (flat == 0)
        return;
    b->grid->axis_count = 2;
    for (uint32_t axis = 0; axis < 3; axis++)
        b->axes[axis] = ((uint32_t)__builtin_ctz(flat) + 1 + axis) % 3;
}

/* The top bin of a level round the commonest size. A few outsized bodies are left to another
 * level, since widening the cell for them would slow the search for all. */
static uint32_t choose_top(const builder *b, const uint32_t *sizes, uint32_t mode) {
    uint32_t end = mode;
    uint32_t above = 0;
    for (; end < min_u(mode + OCTAVE + OCTAVE / 2, SIZE_BINS) && b->level_of[end] == NO_LEVEL;
         end++)
        above += sizes[end];
    uint32_t top = mode;
    for (uint32_t left = above - sizes[mode]; left > above / 32;)
        left -= sizes[++top];
    for (uint32_t bin = top; bin < min_u(top + 3, end); bin++)
        mode = sizes[bin] > 0 ? bin : mode;
    return max_u(top, mode);
}

static grid_level make_level(uint32_t top, uint32_t count, const grid_level *previous) {
    uint32_t buckets = 128;
    while (buckets < 2 * count)
        buckets *= 2;
    /* Powers of the plastic number spread the rows of any block of cells evenly over the table. */
    return (grid_level){
        .per_metre = 1 / (double)top_of(top),
        .cell = top_of(top),
        .first_bucket = previous ? previous->first_bucket + previous->bucket_mask + 1 : 0,
        .bucket_mask = buckets - 1,
        .stride_y = (uint32_t)(0.7548776662 * buckets) | 1,
        .stride_z = (uint32_t)(0.5698402910 * buckets) | 1,
        .first_entry = previous ? previous->first_entry + previous->entry_count : 0,
        .entry_count = count,
    };
}

/* A box is widened in proportion to its distance from the origin. So its cell is within 2^21 of the
 * origin's, and is not changed by more than that widening if it is found in floats. */
ALWAYS_INLINE quad_mask cell_at(const grid_level *level, quad corner) {
    quad place = quad_vector(corner) * (float)level->per_metre;
    quad_mask cell = __builtin_convertvector(place, quad_mask);
    return cell + (__builtin_convertvector(cell, quad) > place);
}

/* If the bodies lie in a block of cells that goes round the table only a few times, its rows are
 * laid end to end. Cells that are near each other in space are then near in memory too. */
static void pack_rows(const builder *b, grid_level *level) {
    quad sides = (b->tallies->common.low - b->tallies->least) / level->cell + 3.0F;
    bool flat = b->grid->axis_count == 2;
    float buckets = (float)level->bucket_mask;
    float row = sides[b->axes[0]];
    float layer = row * sides[b->axes[1]];
    if (!(layer * (flat ? 1 : sides[b->axes[2]]) < MOST_LAPS * buckets))
        return;
    if (4 * (flat ? row : layer) > buckets) /* Two of a cell's neighbours could share a bucket. */
        return;
    level->stride_y = (uint32_t)row;
    level->stride_z = flat ? 0 : level->stride_y * (uint32_t)sides[b->axes[1]];
    level->packed = true;
    /* An axis that is left out can be too long to count in cells. */
    for (uint32_t axis = 0; axis < b->grid->axis_count; axis++) {
        level->first_cell[axis] = cell_at(level, quad_all(b->tallies->least[b->axes[axis]]))[0];
        level->last_cell[axis] = cell_at(level, quad_all(b->tallies->common.low[b->axes[axis]]))[0];
    }
}

static void choose_levels(builder *b, grid_level *levels) {
    uint32_t *sizes = b->tallies->sizes;
    memset(b->level_of, 0xFF, sizeof b->level_of);
    for (uint32_t left = b->grid->count; left > 0;) {
        uint32_t mode = 0;
        for (uint32_t bin = 1; bin < SIZE_BINS; bin++)
            mode = sizes[bin] > sizes[mode] ? bin : mode;
        uint32_t level = b->grid->level_count++;
        uint32_t top = choose_top(b, sizes, mode);
        uint32_t count = 0;
        for (uint32_t bin = top + 1;
             bin-- > 0 && top - bin < 2 * OCTAVE && b->level_of[bin] == NO_LEVEL;) {
            b->level_of[bin] = (uint16_t)level;
            count += sizes[bin];
            sizes[bin] = 0;
        }
        levels[level] = make_level(top, count, level > 0 ? &levels[level - 1] : NULL);
        if (b->grid->axis_count == 2)
            levels[level].stride_z = 0;
        pack_rows(b, &levels[level]);
        left -= count;
    }
}

static void find_buckets(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const builder *b = job;
    const quad_bounds *boxes = b->bounds->boxes;
    const uint32_t axes[3] = {b->axes[0], b->axes[1], b->axes[2]};
    for (uint32_t i = first; i < end; i++) {
        const grid_level *level = &b->grid->levels[b->level_of[b->keys[i]]];
        quad_mask cell = cell_at(level, boxes[i].low);
        b->keys[i] =
            level->first_bucket + bucket_of(level, cell[axes[0]], cell[axes[1]], cell[axes[2]]);
    }
}

static void fill_entries(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const builder *b = job;
    const pair_grid *grid = b->grid;
    const quad_bounds *boxes = b->bounds->boxes;
    const uint32_t axes[3] = {b->axes[0], b->axes[1], b->axes[2]};
    for (uint32_t entry = first; entry < end; entry++) {
        uint32_t i = b->order ? b->order[entry] : entry;
        if (b->order && entry + FETCH_AHEAD < end) {
            uint32_t later = b->order[entry + FETCH_AHEAD];
            __builtin_prefetch(&boxes[later]);
            __builtin_prefetch(&b->bounds->tags[later]);
            __builtin_prefetch(&b->keys[later]);
        }
        UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
            grid->low[axis][entry] = boxes[i].low[axes[axis]];
            grid->high[axis][entry] = boxes[i].high[axes[axis]];
        }
        grid->tags[entry] = b->bounds->tags[i];
        if (b->order)
            grid->buckets[entry] = b->keys[i];
    }
}

static bool sort_into_buckets(builder *b) {
    zoe_engine *engine = b->work->engine;
    grid_level *levels = ARENA_TAKE(&engine->passing, grid_level, SIZE_BINS);
    if (!take_tallies(b))
        return false;
    choose_axes(b);
    choose_levels(b, levels);
    b->grid->levels = levels;
    zoe__pmap(&engine->team, b->grid->count, LIGHT_GRAIN, find_buckets, b);
    const grid_level *last = &levels[b->grid->level_count - 1];
    groups sorted;
    if (!zoe__group_by(engine, &engine->passing, b->keys, b->grid->count,
                       last->first_bucket + last->bucket_mask + 1, &sorted))
        return false;
    b->grid->bucket_start = sorted.start;
    b->order = sorted.order;
    return true;
}

bool zoe__build_pair_grid(const workspace *work, const bounds_set *bounds, bool hashed,
                          pair_grid *grid) {
    arena *scratch = work->passing;
    *grid = (pair_grid){.count = bounds->count, .axis_count = 3};
    builder b = {.work = work, .bounds = bounds, .grid = grid, .axes = {0, 1, 2}};
    for (uint32_t axis = 0; axis < 3; axis++) {
        grid->low[axis] = ARENA_TAKE(scratch, float, bounds->count + SCAN_PADDING);
        grid->high[axis] = ARENA_TAKE(scratch, float, bounds->count + SCAN_PADDING);
    }
    grid->tags = ARENA_TAKE(scratch, uint32_t, bounds->count);
    grid->buckets = ARENA_TAKE(scratch, uint32_t, bounds->count);
    b.keys = ARENA_TAKE(scratch, uint32_t, bounds->count);
    if (scratch->failed)
        return false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        memset(grid->low[axis] + bounds->count, 0, SCAN_PADDING * sizeof(float));
        memset(grid->high[axis] + bounds->count, 0, SCAN_PADDING * sizeof(float));
    }
    if (hashed && !sort_into_buckets(&b))
        return false;
    zoe__pmap(work->team, bounds->count, LIGHT_GRAIN, fill_entries, &b);
    return true;
}
