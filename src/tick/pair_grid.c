#include "tick/pair_grid.h"

/* Sizes are counted in bins of an eighth of an octave, read off a float's bits, from 1/512 m up. */
enum {
    BIN_SHIFT = 20,
    FIRST_BIN = (127 - 9) * 8,
    SIZE_BINS = 52 * 8,
    OCTAVE = 8,
    NO_LEVEL = UINT16_MAX
};

typedef struct builder {
    const tick *tick;
    pair_grid *grid;
    dvec3 origin;
    aabb *bounds;
    uint32_t *tags;
    uint32_t *keys;                 /* First a size bin, then a bucket. */
    uint32_t (*tallies)[SIZE_BINS]; /* For each worker. */
    uint16_t level_of[SIZE_BINS];
    const uint32_t *order;
} builder;

static uint32_t bin_of(aabb box) {
    float size = v3_largest(v3_sub(box.max, box.min)) * 1.00001F;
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

static void bound_bodies(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    const builder *b = job;
    const tick *t = b->tick;
    for (uint32_t i = first; i < end; i++) {
        aabb extent = t->reach[i].extent;
        vec3 at = dv3_sub(t->bodies[i].position, b->origin);
        /* Wider by more than rounding can cost either here or in extents_meet. */
        vec3 slack =
            v3_scale(v3_add(v3_abs(at), v3_max(v3_abs(extent.min), v3_abs(extent.max))), 0x1p-21F);
        b->bounds[i] =
            (aabb){v3_sub(v3_add(at, extent.min), slack), v3_add(v3_add(at, extent.max), slack)};
        const traits *kind = t->bodies[i].traits;
        b->tags[i] =
            i << TAG_SHIFT | (kind->pushed ? 0 : TAG_PASSIVE) | (kind->sensor ? TAG_SENSOR : 0);
        if (b->tallies) {
            b->keys[i] = bin_of(b->bounds[i]);
            b->tallies[worker][b->keys[i]]++;
        }
    }
}

/* The top bin of a level round the commonest size. A few outsized bodies are left to another
 * level, since widening the cell for them would slow the search for all. */
static uint32_t choose_top(const builder *b, const uint32_t *tally, uint32_t mode) {
    uint32_t end = mode;
    uint32_t above = 0;
    for (; end < min_u(mode + OCTAVE + OCTAVE / 2, SIZE_BINS) && b->level_of[end] == NO_LEVEL;
         end++)
        above += tally[end];
    uint32_t top = mode;
    for (uint32_t left = above - tally[mode]; left > above / 32;)
        left -= tally[++top];
    for (uint32_t bin = top; bin < min_u(top + 3, end); bin++)
        mode = tally[bin] > 0 ? bin : mode;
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

static void choose_levels(builder *b, grid_level *levels) {
    uint32_t *tally = b->tallies[0];
    for (uint32_t worker = 1; worker < b->tick->engine->team.count; worker++)
        for (uint32_t bin = 0; bin < SIZE_BINS; bin++)
            tally[bin] += b->tallies[worker][bin];
    memset(b->level_of, 0xFF, sizeof b->level_of);
    for (uint32_t left = b->grid->count; left > 0;) {
        uint32_t mode = 0;
        for (uint32_t bin = 1; bin < SIZE_BINS; bin++)
            mode = tally[bin] > tally[mode] ? bin : mode;
        uint32_t level = b->grid->level_count++;
        uint32_t top = choose_top(b, tally, mode);
        uint32_t count = 0;
        for (uint32_t bin = top + 1;
             bin-- > 0 && top - bin < 2 * OCTAVE && b->level_of[bin] == NO_LEVEL;) {
            b->level_of[bin] = (uint16_t)level;
            count += tally[bin];
            tally[bin] = 0;
        }
        levels[level] = make_level(top, count, level > 0 ? &levels[level - 1] : NULL);
        left -= count;
    }
}

static void find_buckets(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const builder *b = job;
    for (uint32_t i = first; i < end; i++) {
        const grid_level *level = &b->grid->levels[b->level_of[b->keys[i]]];
        vec3 corner = b->bounds[i].min;
        b->keys[i] =
            level->first_bucket + bucket_of(level, cell_of(level, corner.x),
                                            cell_of(level, corner.y), cell_of(level, corner.z));
    }
}

static void fill_entries(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const builder *b = job;
    const pair_grid *grid = b->grid;
    for (uint32_t entry = first; entry < end; entry++) {
        uint32_t i = b->order ? b->order[entry] : entry;
        aabb box = b->bounds[i];
        for (uint32_t axis = 0; axis < 3; axis++) {
            grid->low[axis][entry] = v3_at(box.min, axis);
            grid->high[axis][entry] = v3_at(box.max, axis);
        }
        grid->tags[entry] = b->tags[i];
        if (b->order)
            grid->buckets[entry] = b->keys[i];
    }
}

static bool sort_into_buckets(builder *b) {
    grid_level *levels = ARENA_TAKE(&b->tick->engine->scratch, grid_level, SIZE_BINS);
    if (!levels)
        return false;
    choose_levels(b, levels);
    b->grid->levels = levels;
    each_body(b->tick, find_buckets, b);
    const grid_level *last = &levels[b->grid->level_count - 1];
    groups sorted;
    if (!zoe__group_by(b->tick->engine, b->keys, b->grid->count,
                       last->first_bucket + last->bucket_mask + 1, &sorted))
        return false;
    b->grid->bucket_start = sorted.start;
    b->order = sorted.order;
    return true;
}

/* Bounds are floats, so they are tightest near a body that moves. */
static dvec3 choose_origin(const tick *t) {
    for (uint32_t i = t->count / 2; i < t->count; i++)
        if (t->bodies[i].traits->pushed)
            return t->bodies[i].position;
    return t->bodies[0].position;
}

bool zoe__build_pair_grid(const tick *t, bool hashed, pair_grid *grid) {
    arena *scratch = &t->engine->scratch;
    *grid = (pair_grid){.count = t->count};
    builder b = {.tick = t, .grid = grid, .origin = choose_origin(t)};
    for (uint32_t axis = 0; axis < 3; axis++) {
        grid->low[axis] = ARENA_TAKE(scratch, float, t->count + SCAN_PADDING);
        grid->high[axis] = ARENA_TAKE(scratch, float, t->count + SCAN_PADDING);
    }
    grid->tags = ARENA_TAKE(scratch, uint32_t, t->count);
    grid->buckets = ARENA_TAKE(scratch, uint32_t, t->count);
    b.bounds = ARENA_TAKE(scratch, aabb, t->count);
    b.keys = ARENA_TAKE(scratch, uint32_t, t->count);
    b.tags = ARENA_TAKE(scratch, uint32_t, t->count);
    if (hashed)
        b.tallies = zoe__arena_take(scratch, t->engine->team.count, sizeof *b.tallies);
    if (scratch->failed)
        return false;
    if (b.tallies)
        memset(b.tallies, 0, t->engine->team.count * sizeof *b.tallies);
    for (uint32_t axis = 0; axis < 3; axis++) {
        memset(grid->low[axis] + t->count, 0, SCAN_PADDING * sizeof(float));
        memset(grid->high[axis] + t->count, 0, SCAN_PADDING * sizeof(float));
    }
    each_body(t, bound_bodies, &b);
    if (hashed && !sort_into_buckets(&b))
        return false;
    each_body(t, fill_entries, &b);
    return true;
}
