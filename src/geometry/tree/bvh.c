/* Builds a tree from the top down, splitting by the surface area heuristic over a few bins. */
#include "geometry/tree/bvh.h"

#include "geometry/make/build.h"

#include <string.h>

enum {
    BINS = 16,
    /* Below this, ranges are just halved. That bounds the depth, and so a walk's stack. */
    CAREFUL_LEVELS = 24
};

typedef struct item_range {
    uint32_t first, count;
    aabb box;
} item_range;

typedef struct tree_builder {
    pool *owner;
    bvh_item *items;
    uint32_t leaf_size;
    uint32_t node_count;
    void *nodes;
} tree_builder;

typedef struct binning {
    uint32_t axis;
    float start, scale;
} binning;

static item_range range_of(const bvh_item *items, uint32_t first, uint32_t count) {
    aabb box = aabb_empty();
    for (uint32_t i = first; i < first + count; i++)
        box = aabb_union(box, items[i].box);
    return (item_range){first, count, box};
}

static float half_area(aabb box) {
    vec3 size = v3_sub(box.max, box.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static uint32_t bin_of(const binning *bins, const aabb *box) {
    float at = v3_at(box->min, bins->axis) + v3_at(box->max, bins->axis);
    return (uint32_t)clamp_f((at - bins->start) * bins->scale, 0, BINS - 1);
}

static binning choose_bins(const bvh_item *items, uint32_t count) {
    aabb middles = aabb_empty();
    for (uint32_t i = 0; i < count; i++) {
        vec3 twice = v3_add(items[i].box.min, items[i].box.max);
        middles = aabb_union(middles, (aabb){twice, twice});
    }
    vec3 size = v3_sub(middles.max, middles.min);
    uint32_t axis = largest_axis(size);
    return (binning){axis, v3_at(middles.min, axis), BINS / max_f(v3_at(size, axis), 1e-20F)};
}

/* The first bin of the cheapest second half, with both halves; or 0 if one bin holds everything. */
static uint32_t cheapest_cut(const bvh_item *items, uint32_t count, const binning *bins,
                             item_range *halves) {
    item_range in_bin[BINS];
    item_range from_bin[BINS + 1];
    for (uint32_t i = 0; i < BINS; i++)
        in_bin[i] = (item_range){.box = aabb_empty()};
    item_range before = from_bin[BINS] = in_bin[0];
    for (uint32_t i = 0; i < count; i++) {
        item_range *bin = &in_bin[bin_of(bins, &items[i].box)];
        bin->count++;
        bin->box = aabb_union(bin->box, items[i].box);
    }
    for (uint32_t i = BINS; i-- > 0;)
        from_bin[i] = (item_range){0, from_bin[i + 1].count + in_bin[i].count,
                                   aabb_union(from_bin[i + 1].box, in_bin[i].box)};
    uint32_t best = 0;
    float least = FLT_MAX;
    for (uint32_t cut = 1; cut < BINS && from_bin[cut].count > 0; cut++) {
        before.count += in_bin[cut - 1].count;
        before.box = aabb_union(before.box, in_bin[cut - 1].box);
        if (before.count == 0)
            continue;
        float cost = half_area(before.box) * (float)before.count +
                     half_area(from_bin[cut].box) * (float)from_bin[cut].count;
        if (cost < least) {
            least = cost;
            best = cut;
            halves[0] = before;
            halves[1] = from_bin[cut];
        }
    }
    return best;
}

static void split(bvh_item *all, item_range whole, bool careful, item_range *halves) {
    bvh_item *items = all + whole.first;
    binning bins = choose_bins(items, whole.count);
    uint32_t cut = careful ? cheapest_cut(items, whole.count, &bins, halves) : 0;
    if (cut == 0) {
        halves[0] = range_of(all, whole.first, whole.count / 2);
        halves[1] = range_of(all, whole.first + whole.count / 2, whole.count - whole.count / 2);
        return;
    }
    uint32_t placed = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        if (bin_of(&bins, &items[i].box) >= cut)
            continue;
        bvh_item moved = items[i];
        items[i] = items[placed];
        items[placed++] = moved;
    }
    halves[0].first = whole.first;
    halves[1].first = whole.first + placed;
}

/* Splits the fullest range until there are four. Returns how many there are. */
static uint32_t quarter(tree_builder *builder, uint32_t level, item_range *ranges) {
    uint32_t count = 1;
    for (; count < 4; count++) {
        uint32_t fullest = 0;
        for (uint32_t i = 1; i < count; i++)
            fullest = ranges[i].count > ranges[fullest].count ? i : fullest;
        if (ranges[fullest].count <= builder->leaf_size)
            break;
        item_range halves[2];
        split(builder->items, ranges[fullest], level < CAREFUL_LEVELS, halves);
        ranges[fullest] = halves[0];
        ranges[count] = halves[1];
    }
    return count;
}

static bool add_node(tree_builder *builder, item_range whole, uint32_t level) {
    size_t used = builder->node_count * sizeof(bvh_node);
    if (!zoe__block_reserve(builder->owner, &builder->nodes, used, used + sizeof(bvh_node)))
        return false;
    uint32_t index = builder->node_count++;
    item_range ranges[4] = {whole};
    uint32_t count = quarter(builder, level, ranges);
    bvh_node node = {0};
    for (uint32_t i = 0; i < count; i++) {
        bool leaf = ranges[i].count <= builder->leaf_size;
        quad_box_set(&node.boxes, i, ranges[i].box);
        node.children[i] = leaf ? ranges[i].first << BVH_LEAF_BITS | ranges[i].count
                                : builder->node_count << BVH_LEAF_BITS;
        if (!leaf && !add_node(builder, ranges[i], level + 1))
            return false;
    }
    ((bvh_node *)builder->nodes)[index] = node;
    return true;
}

bvh *zoe__build_bvh(pool *owner, bvh_item *items, uint32_t count, uint32_t leaf_size) {
    tree_builder builder = {.owner = owner, .items = items, .leaf_size = leaf_size};
    item_range whole = range_of(items, 0, count);
    bool built = add_node(&builder, whole, 0);
    size_t node_bytes = builder.node_count * sizeof(bvh_node);
    size_t size = padded(sizeof(bvh)) + node_bytes + count * sizeof(uint32_t);
    char *next = built ? zoe__block_allocate(owner, size) : NULL;
    bvh *tree = NULL;
    if (next) {
        tree = carve(&next, sizeof(bvh));
        bvh_node *nodes = memcpy(carve(&next, node_bytes), builder.nodes, node_bytes);
        uint32_t *ids = (void *)next;
        for (uint32_t i = 0; i < count; i++)
            ids[i] = items[i].id;
        *tree = (bvh){nodes, ids, whole.box};
    }
    zoe__block_release(builder.nodes);
    return tree;
}
