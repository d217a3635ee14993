/* Searching the spatial hash: one body's bounds against LANES entries at a time. */
#include "base/lanes.h"
#include "tick/broad/pair_grid.h"

enum {
    HIT_GROUPS = 32,
    HIT_ROOM = PAIR_BATCH + 64 + HIT_GROUPS * LANES
};

/* Those of LANES entries that one body meets. */
typedef struct hit_group {
    uint32_t tag, first, bits;
} hit_group;

typedef struct scanner {
    wide low[3], high[3];
    pair_grid *grid;
    uint32_t tag;
    uint32_t count;
    bool stopped;                                /* There are too many pairs. */
    uint32_t seekers[HIT_ROOM], found[HIT_ROOM]; /* Tags. */
    uint32_t group_count;
    hit_group groups[HIT_GROUPS + 1]; /* Not yet listed. */
} scanner;

/* Drops the pairs of which neither body is pushed or a sensor, and puts each owner first. */
static void sort_out_passive(scanner *s) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        uint32_t lower = s->seekers[i];
        uint32_t higher = s->found[i];
        bool sensed = (lower | higher) & TAG_SENSOR;
        bool swap = !sensed && lower & TAG_PASSIVE;
        s->seekers[count] = swap ? higher : lower;
        s->found[count] = swap ? lower : higher;
        count += sensed || !(lower & higher & TAG_PASSIVE);
    }
    s->count = count;
}

/* Decides who owns each pair, and hands the batch over. */
static void flush(scanner *s) {
    pair_grid *grid = s->grid;
    uint32_t tags = 0;
    for (size_t i = 0, count = s->count; i < count; i++) {
        uint32_t lower = min_u(s->seekers[i], s->found[i]);
        s->found[i] = max_u(s->seekers[i], s->found[i]);
        s->seekers[i] = lower;
        tags |= lower;
    }
    if (tags & TAG_PASSIVE)
        sort_out_passive(s);
    size_t count = s->count;
    s->count = 0;
    uint64_t first = atomic_fetch_add_explicit(&grid->found, count, memory_order_relaxed);
    s->stopped = first + count > grid->most_pairs;
    if (first + count > grid->room)
        return;
    uint32_t *restrict owners = grid->owners + first;
    uint32_t *restrict partners = grid->partners + first;
    for (size_t i = 0; i < count; i++) {
        owners[i] = s->seekers[i] >> TAG_SHIFT;
        partners[i] = s->found[i] >> TAG_SHIFT;
    }
}

/* Which of the LANES entries from `first` meet a box, of the first `count`. */
ALWAYS_INLINE uint32_t test_entries(const pair_grid *grid, const wide *low, const wide *high,
                                    uint32_t axes, size_t first, uint32_t count) {
    wide_mask meets = ~(wide_mask){0};
    UNROLL for (uint32_t axis = 0; axis < axes; axis++) {
        meets &= (high[axis] >= w_load(grid->low[axis] + first)) &
                 (low[axis] <= w_load(grid->high[axis] + first));
    }
    return w_bits(meets) & ((1U << count) - 1);
}

/* Lists the hits in one loop, so that no branch depends on how many each group has. */
static void list_hits(scanner *s) {
    const uint32_t *tags = s->grid->tags;
    const hit_group *group = s->groups;
    const hit_group *end = group + s->group_count;
    size_t count = s->count;
    s->groups[s->group_count].bits = 0;
    for (uint32_t bits = group->bits; group < end; count++) {
        s->seekers[count] = group->tag;
        s->found[count] = tags[group->first + (uint32_t)__builtin_ctz(bits)];
        bits &= bits - 1;
        const uint32_t next = group[1].bits;
        group += bits == 0;
        bits = pick_u(bits == 0, next, bits);
    }
    s->group_count = 0;
    s->count = (uint32_t)count;
    if (count >= PAIR_BATCH)
        flush(s);
}

ALWAYS_INLINE void scan_entries(scanner *s, uint32_t first, uint32_t end) {
    for (; first < end; first += LANES) {
        uint32_t bits = test_entries(s->grid, s->low, s->high, 3, first, min_u(end - first, LANES));
        s->groups[s->group_count] = (hit_group){s->tag, first, bits};
        s->group_count += bits != 0;
        if (s->group_count == HIT_GROUPS)
            list_hits(s);
    }
}

static void start_entry(scanner *s, uint32_t entry) {
    s->tag = s->grid->tags[entry];
    UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
        s->low[axis] = w_all(s->grid->low[axis][entry]);
        s->high[axis] = w_all(s->grid->high[axis][entry]);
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

enum {
    MOST_ROWS = 5,
    ROW_HEAD = LANES < 12 ? LANES : 12
};

/* The same search as below, for a body whose rows are long or wrap round. */
static void scan_rows(scanner *s, const grid_level *level, const uint32_t *steps, uint32_t rows,
                      uint32_t entry) {
    const uint32_t *start = s->grid->bucket_start + level->first_bucket;
    uint32_t bucket = s->grid->buckets[entry] - level->first_bucket;
    start_entry(s, entry);
    scan_entries(s, entry + 1, start[bucket + 1]);
    scan_buckets(s, level, (bucket + 1) & level->bucket_mask, 1);
    for (uint32_t row = 1; row < rows; row++)
        scan_buckets(s, level, (bucket + steps[row]) & level->bucket_mask, 3);
}

/* Half of the cells around each body's own; the bodies in the other half will find it. The rows are
 * mostly short, and are then tested without a branch. */
ALWAYS_INLINE void scan_own_level(scanner *s, const grid_level *level, uint32_t axes,
                                  uint32_t entry, uint32_t end) {
    const pair_grid *grid = s->grid;
    const uint32_t *start = grid->bucket_start + level->first_bucket;
    const uint32_t mask = level->bucket_mask;
    const uint32_t y = level->stride_y;
    const uint32_t z = level->stride_z;
    const uint32_t steps[MOST_ROWS] = {0, y - 1, z - y - 1, z - 1, z + y - 1};
    const uint32_t rows = axes == 2 ? 2 : MOST_ROWS;
    for (; entry < end && !s->stopped; entry++) {
        uint32_t bucket = grid->buckets[entry] - level->first_bucket;
        uint32_t firsts[MOST_ROWS];
        uint32_t counts[MOST_ROWS];
        bool plain = true;
        UNROLL for (uint32_t row = 0; row < rows; row++) {
            size_t from = (bucket + steps[row]) & mask;
            plain = plain && from + 2 <= mask;
            firsts[row] = row == 0 ? entry + 1 : start[from];
            counts[row] = plain ? start[from + (row == 0 ? 2 : 3)] - firsts[row] : 0;
            plain = plain && counts[row] <= ROW_HEAD;
        }
        if (!plain) {
            scan_rows(s, level, steps, rows, entry);
            continue;
        }
        wide low[3];
        wide high[3];
        UNROLL for (uint32_t axis = 0; axis < axes; axis++) {
            low[axis] = w_all(grid->low[axis][entry]);
            high[axis] = w_all(grid->high[axis][entry]);
        }
        uint64_t hits = 0;
        UNROLL for (uint32_t row = 0; row < rows; row++) hits |=
            (uint64_t)test_entries(grid, low, high, axes, firsts[row], counts[row])
            << row * ROW_HEAD;
        size_t count = s->count;
        for (uint32_t tag = grid->tags[entry]; hits; hits &= hits - 1, count++) {
            uint32_t bit = (uint32_t)__builtin_ctzll(hits);
            s->seekers[count] = tag;
            s->found[count] = grid->tags[firsts[bit / ROW_HEAD] + bit % ROW_HEAD];
        }
        s->count = (uint32_t)count;
        if (count >= PAIR_BATCH)
            flush(s);
    }
}

/* About how many scans a box of some size takes to search a level. */
static float search_cost(const grid_level *level, float size) {
    float side = size / level->cell + 2;
    return min_f(side * (level->stride_z ? side : 1) * (1 + side / 8),
                 1 + (float)level->entry_count / 8);
}

static void scan_other_level(scanner *s, const grid_level *level) {
    int64_t low[3];
    int64_t high[3];
    double cells[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        bool used = axis < s->grid->axis_count;
        low[axis] = used ? cell_of(level, s->low[axis][0]) - 1 : 0;
        high[axis] = used ? cell_of(level, s->high[axis][0]) : 0;
        if (level->packed) {
            low[axis] = low[axis] > level->first_cell[axis] ? low[axis] : level->first_cell[axis];
            high[axis] = high[axis] < level->last_cell[axis] ? high[axis] : level->last_cell[axis];
        }
        if (low[axis] > high[axis])
            return;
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

static void scan_level(scanner *s, const grid_level *own, uint32_t first, uint32_t end) {
    if (s->grid->axis_count == 2)
        scan_own_level(s, own, 2, first, end);
    else
        scan_own_level(s, own, 3, first, end);
    for (uint32_t k = 0; first < end && k < s->grid->level_count; k++) {
        const grid_level *other = &s->grid->levels[k];
        if (other == own || !searches(own, other))
            continue;
        for (uint32_t entry = first; entry < end && !s->stopped; entry++) {
            start_entry(s, entry);
            scan_other_level(s, other);
        }
    }
}

void WIDE(zoe__scan_pairs)(void *grid, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    scanner s;
    s.grid = grid;
    s.count = s.group_count = 0;
    s.stopped = atomic_load_explicit(&s.grid->found, memory_order_relaxed) > s.grid->most_pairs;
    for (uint32_t k = 0; k < s.grid->level_count; k++) {
        const grid_level *level = &s.grid->levels[k];
        scan_level(&s, level, max_u(first, level->first_entry),
                   min_u(end, level->first_entry + level->entry_count));
    }
    for (uint32_t entry = first; s.grid->level_count == 0 && entry < end && !s.stopped; entry++) {
        start_entry(&s, entry);
        scan_entries(&s, entry + 1, s.grid->count);
    }
    list_hits(&s);
    flush(&s);
}
