/* Searching the spatial hash: one body's bounds against LANES entries at a time. */
#include "tick/kernels/wide_kernels.h"
#include "tick/pair_grid.h"

typedef struct scanner {
    wide low[3], high[3];
    pair_grid *grid;
    uint32_t entry;
    uint32_t count;
    uint32_t hits[PAIR_BATCH + 64][2]; /* Entries. */
} scanner;

/* Decides who owns each pair, and hands the batch over. */
static void flush(scanner *s) {
    pair_grid *grid = s->grid;
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        uint32_t x = grid->tags[s->hits[i][0]];
        uint32_t y = grid->tags[s->hits[i][1]];
        uint32_t lower = min_u(x, y);
        uint32_t higher = max_u(x, y);
        bool sensed = (x | y) & TAG_SENSOR;
        bool swap = !sensed && lower & TAG_PASSIVE;
        s->hits[count][0] = (swap ? higher : lower) >> TAG_SHIFT;
        s->hits[count][1] = (swap ? lower : higher) >> TAG_SHIFT;
        count += x != y && (sensed || !(x & y & TAG_PASSIVE));
    }
    s->count = 0;
    uint64_t first = atomic_fetch_add_explicit(&grid->found, count, memory_order_relaxed);
    for (uint32_t i = 0; first + count <= grid->room && i < count; i++) {
        grid->owners[first + i] = s->hits[i][0];
        grid->partners[first + i] = s->hits[i][1];
    }
}

/* Which of the LANES entries from `first`, and before `end`, meet the body. */
ALWAYS_INLINE uint32_t test_entries(const scanner *s, uint32_t first, uint32_t end) {
    wide_mask meets = ~(wide_mask){0};
    UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
        meets &= (w_load(s->grid->low[axis] + first) <= s->high[axis]) &
                 (s->low[axis] <= w_load(s->grid->high[axis] + first));
    }
    return w_bits(meets) & ((1U << min_u(end - first, LANES)) - 1);
}

ALWAYS_INLINE void add_hit(scanner *s, uint32_t entry) {
    s->hits[s->count][0] = s->entry;
    s->hits[s->count++][1] = entry;
}

static void scan_entries(scanner *s, uint32_t first, uint32_t end) {
    for (; first < end; first += LANES) {
        for (uint32_t bits = test_entries(s, first, end); bits; bits &= bits - 1)
            add_hit(s, first + (uint32_t)__builtin_ctz(bits));
        if (s->count >= PAIR_BATCH)
            flush(s);
    }
}

/* A run of buckets, which may wrap round the end of the level's table. */
static void scan_buckets(scanner *s, const grid_level *level, uint32_t bucket, uint32_t count) {
    const uint32_t *start = s->grid->bucket_start + level->first_bucket;
    uint32_t size = level->bucket_mask + 1;
    scan_entries(s, start[bucket], start[min_u(bucket + count, size)]);
    if (bucket + count > size)
        scan_entries(s, start[0], start[bucket + count - size]);
}

/* Half of the 27 cells around the body's own; the bodies in the other half will find it. The five
 * rows are mostly short, so the start of each is tested without a branch. */
static void scan_own_level(scanner *s, const grid_level *level) {
    enum {
        ROWS = 5,
        HEAD = LANES < 12 ? LANES : 12
    };
    const uint32_t *start = s->grid->bucket_start + level->first_bucket;
    uint32_t mask = level->bucket_mask;
    uint32_t bucket = s->grid->buckets[s->entry] - level->first_bucket;
    uint32_t y = level->stride_y;
    uint32_t z = level->stride_z;
    const uint32_t steps[ROWS] = {0, y, z - y, z, z + y};
    uint32_t firsts[ROWS];
    uint64_t hits = 0;
    UNROLL for (uint32_t row = 0; row < ROWS; row++) {
        uint32_t from = row == 0 ? bucket : (bucket + steps[row] - 1) & mask;
        uint32_t to = from + (row == 0 ? 2 : 3);
        uint32_t first = firsts[row] = row == 0 ? s->entry + 1 : start[from];
        uint32_t end = start[min_u(to, mask + 1)];
        hits |= (uint64_t)test_entries(s, first, min_u(end, first + HEAD)) << row * HEAD;
        if (end - first > HEAD)
            scan_entries(s, first + HEAD, end);
        if (to > mask + 1)
            scan_entries(s, start[0], start[to - (mask + 1)]);
    }
    for (; hits; hits &= hits - 1) {
        uint32_t bit = (uint32_t)__builtin_ctzll(hits);
        add_hit(s, firsts[bit / HEAD] + bit % HEAD);
    }
    if (s->count >= PAIR_BATCH)
        flush(s);
}

/* About how many scans a box of some size takes to search a level. */
static float search_cost(const grid_level *level, float size) {
    float side = size / level->cell + 2;
    return min_f(side * side * (1 + side / 8), 1 + (float)level->entry_count / 8);
}

static void scan_other_level(scanner *s, const grid_level *level) {
    int64_t low[3];
    int64_t high[3];
    double cells[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        low[axis] = cell_of(level, s->low[axis][0]) - 1;
        high[axis] = cell_of(level, s->high[axis][0]);
        cells[axis] = (double)(high[axis] - low[axis] + 1);
    }
    if (cells[1] * cells[2] * (8 + cells[0]) > level->entry_count) {
        scan_entries(s, level->first_entry, level->first_entry + level->entry_count);
        return;
    }
    for (int64_t z = low[2]; z <= high[2]; z++)
        for (int64_t y = low[1]; y <= high[1]; y++)
            scan_buckets(s, level, bucket_of(level, low[0], y, z), (uint32_t)cells[0]);
}

/* Of two levels, the one that has less to do searches the other. */
static bool searches(const grid_level *own, const grid_level *other) {
    float ours = (float)own->entry_count * search_cost(other, own->cell);
    float theirs = (float)other->entry_count * search_cost(own, other->cell);
    return ours != theirs ? ours < theirs : own < other;
}

static bool start_entry(scanner *s, uint32_t entry) {
    s->entry = entry;
    UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
        s->low[axis] = w_all(s->grid->low[axis][entry]);
        s->high[axis] = w_all(s->grid->high[axis][entry]);
    }
    return entry % 16 != 0 ||
           atomic_load_explicit(&s->grid->found, memory_order_relaxed) <= s->grid->limit;
}

static void scan_level(scanner *s, const grid_level *own, uint32_t first, uint32_t end) {
    for (uint32_t entry = first; entry < end && start_entry(s, entry); entry++)
        scan_own_level(s, own);
    for (uint32_t k = 0; first < end && k < s->grid->level_count; k++) {
        const grid_level *other = &s->grid->levels[k];
        if (other != own && searches(own, other))
            for (uint32_t entry = first; entry < end && start_entry(s, entry); entry++)
                scan_other_level(s, other);
    }
}

void WIDE(zoe__scan_pairs)(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    scanner s;
    s.grid = job;
    s.count = 0;
    for (uint32_t k = 0; k < s.grid->level_count; k++) {
        const grid_level *level = &s.grid->levels[k];
        scan_level(&s, level, max_u(first, level->first_entry),
                   min_u(end, level->first_entry + level->entry_count));
    }
    if (s.grid->level_count == 0)
        for (uint32_t entry = first; entry < end && start_entry(&s, entry); entry++)
            scan_entries(&s, entry + 1, s.grid->count);
    flush(&s);
}
