/* A game asks questions of every new world, so the time to build counts as much as the time to
 * walk. Bodies are sorted along a Morton curve and split where their codes first differ (Lauterbach
 * et al., 2009). Bodies that share a code get new ones from a grid of their own, so a stray body
 * far from the rest does not blur the others together. */
#include "query/index.h"

#include "geometry/make/build.h"

#include <string.h>

enum {
    LEAST_INDEXED = 9,
    AXIS_BITS = 10,
    CELLS = 1 << AXIS_BITS,
    SHORT_SORT = 48,
    /* Below this, runs are just halved. That bounds the depth, and so a walk's stack. */
    CODED_LEVELS = 24
};

typedef struct coded {
    uint32_t code, body;
} coded;

typedef struct run {
    uint32_t first, count;
} run;

typedef struct index_builder {
    const aabb *boxes; /* By body. */
    coded *order, *spare;
    bvh_node *nodes;
    uint32_t node_count;
} index_builder;

static vec3 twice_middle(const aabb *box) {
    return v3_add(box->min, box->max);
}

static void assign_codes(const aabb *boxes, coded *items, uint32_t count) {
    aabb span = aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        vec3 at = twice_middle(&boxes[items[i].body]);
        span = aabb_union(span, (aabb){at, at});
    }
    float scale = CELLS / max_f(v3_largest(v3_sub(span.max, span.min)), 1e-20F);
    for (uint32_t i = 0; i < count; i++) {
        vec3 cell = v3_scale(v3_sub(twice_middle(&boxes[items[i].body]), span.min), scale);
        items[i].code = morton_code(v3_min(cell, v3_all(CELLS - 1)));
    }
}

static void sort_by_insertion(coded *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        coded moved = items[i];
        uint32_t at = i;
        for (; at > 0 && items[at - 1].code > moved.code; at--)
            items[at] = items[at - 1];
        items[at] = moved;
    }
}

static void sort_by_digit(const coded *from, uint32_t count, uint32_t shift, coded *to) {
    uint32_t next[CELLS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        next[(from[i].code >> shift) % CELLS + 1]++;
    for (uint32_t digit = 1; digit < CELLS; digit++)
        next[digit] += next[digit - 1];
    for (uint32_t i = 0; i < count; i++)
        to[next[(from[i].code >> shift) % CELLS]++] = from[i];
}

static void sort_along_curve(const index_builder *builder, coded *items, uint32_t count) {
    assign_codes(builder->boxes, items, count);
    if (count <= SHORT_SORT) {
        sort_by_insertion(items, count);
        return;
    }
    sort_by_digit(items, count, 0, builder->spare);
    sort_by_digit(builder->spare, count, AXIS_BITS, items);
    sort_by_digit(items, count, 2 * AXIS_BITS, builder->spare);
    memcpy(items, builder->spare, count * sizeof *items);
}

/* How many of a run of two or more go into its first half. */
static uint32_t first_half(const index_builder *builder, run whole) {
    coded *items = builder->order + whole.first;
    const coded *last = items + whole.count - 1;
    if (items->code == last->code)
        sort_along_curve(builder, items, whole.count);
    if (items->code == last->code)
        return whole.count / 2;
    uint32_t bit = 0x80000000U >> __builtin_clz(items->code ^ last->code);
    uint32_t before = 0;
    for (uint32_t left = whole.count; left > 1; left -= left / 2)
        before += items[before + left / 2].code & bit ? 0 : left / 2;
    return before + 1;
}

/* Cuts a run into four, or into single bodies if it has fewer. Returns how many parts it made. */
static uint32_t cut_run(const index_builder *builder, run whole, bool by_code, run *parts) {
    if (whole.count <= 4) {
        for (uint32_t i = 0; i < whole.count; i++)
            parts[i] = (run){whole.first + i, 1};
        return whole.count;
    }
    parts[0] = whole;
    for (uint32_t made = 1; made < 4; made++) {
        run *longest = parts;
        for (run *part = parts + 1; part < parts + made; part++)
            longest = part->count > longest->count ? part : longest;
        uint32_t half = by_code ? first_half(builder, *longest) : longest->count / 2;
        parts[made] = (run){longest->first + half, longest->count - half};
        longest->count = half;
    }
    return 4;
}

/* Returns the bounds of the run. */
static aabb build_node(index_builder *builder, run whole, uint32_t level) {
    bvh_node *node = memset(&builder->nodes[builder->node_count++], 0, sizeof *node);
    run parts[4];
    uint32_t count = cut_run(builder, whole, level < CODED_LEVELS, parts);
    aabb all = aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        bool leaf = parts[i].count == 1;
        node->children[i] =
            leaf ? parts[i].first << BVH_LEAF_BITS | 1 : builder->node_count << BVH_LEAF_BITS;
        aabb box = leaf ? builder->boxes[builder->order[parts[i].first].body]
                        : build_node(builder, parts[i], level + 1);
        quad_box_set(&node->boxes, i, box);
        all = aabb_union(all, box);
    }
    return all;
}

/* Only a node of leaves has fewer than four children, and it has at least two. */
static size_t most_nodes(uint32_t count) {
    return 2 * (size_t)count / 3 + 1;
}

static bvh *fill_index(const zoe_world *world, char *next, aabb *boxes) {
    uint32_t count = world->awake_count;
    bvh *tree = carve(&next, sizeof *tree);
    uint32_t *items = carve(&next, count * sizeof *items);
    coded *order = (coded *)(boxes + count);
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = awake_bounds(&world->awake[i]);
        order[i] = (coded){0, i};
    }
    index_builder builder = {boxes, order, order + count, (void *)next, 0};
    *tree = (bvh){builder.nodes, items, build_node(&builder, (run){0, count}, 0)};
    for (uint32_t i = 0; i < count; i++)
        items[i] = order[i].body;
    return tree;
}

static bvh *build_index(const zoe_world *world) {
    pool *owner = zoe__block_pool(world);
    uint32_t count = world->awake_count;
    size_t size = padded(sizeof(bvh)) + padded(count * sizeof(uint32_t)) +
                  most_nodes(count) * sizeof(bvh_node);
    aabb *scratch = zoe__block_take(owner, count * (sizeof(aabb) + 2 * sizeof(coded)));
    char *buffer = scratch ? zoe__buffer_take(owner, BUFFER_INDEX, size) : NULL;
    bvh *tree = buffer ? fill_index(world, buffer, scratch) : NULL;
    zoe__block_release(scratch);
    return tree;
}

const bvh *zoe__awake_index(const zoe_world *world) {
    if (world->awake_count < LEAST_INDEXED)
        return NULL;
    _Atomic(void *) *slot = &((zoe_world *)world)->query_index;
    void *published = atomic_load_explicit(slot, memory_order_acquire);
    if (published)
        return published;
    bvh *built = build_index(world);
    if (atomic_compare_exchange_strong_explicit(slot, &published, built, memory_order_acq_rel,
                                                memory_order_acquire))
        return built;
    zoe__block_release(built);
    return published;
}
