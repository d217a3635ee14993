/* A tree of boxes with four children a node, so that one vector test serves a node. One walk does
 * for rays, swept boxes and nearest searches: each gives a child a key, nearer children come first,
 * and the caller lowers `most` to prune. */
#ifndef ZOE_GEOMETRY_TREE_BVH_H
#define ZOE_GEOMETRY_TREE_BVH_H

#include "base/pool.h"
#include "geometry/wide.h"

enum {
    BVH_LEAF_BITS = 3, /* A child is its index shifted by this, plus a leaf's item count. */
    BVH_STACK = 128
};

typedef struct quad_box {
    quad3 min, max;
} quad_box;

typedef struct bvh_node {
    quad_box boxes;
    uint32_t children[4]; /* 0 for none. */
} bvh_node;

/* 0 if the child is a node. */
static inline uint32_t leaf_size_of(uint32_t child) {
    return child & ((1U << BVH_LEAF_BITS) - 1);
}

static inline quad_box quad_box_of(const quad_bounds *four) {
    return (quad_box){
        quad3_across((const quad[]){four[0].low, four[1].low, four[2].low, four[3].low}),
        quad3_across((const quad[]){four[0].high, four[1].high, four[2].high, four[3].high})};
}

/* A box about all four. */
static inline quad_bounds quad_box_bounds(const quad_box *boxes) {
    const quad3 *low = &boxes->min;
    const quad3 *high = &boxes->max;
    return (quad_bounds){
        -(quad){quad_peak(-low->x)[0], quad_peak(-low->y)[0], quad_peak(-low->z)[0], 0},
        {quad_peak(high->x)[0], quad_peak(high->y)[0], quad_peak(high->z)[0], 0}};
}

/* A pool block. Node 0 is the root. */
typedef struct bvh {
    const bvh_node *nodes;
    const uint32_t *items;
    aabb bounds;
} bvh;

typedef struct bvh_item {
    aabb box;
    uint32_t id;
} bvh_item;

/* Reorders `items`, of which there is at least one. `leaf_size` is 1 to 4. NULL without memory. */
bvh *zoe__build_bvh(pool *owner, bvh_item *items, uint32_t count, uint32_t leaf_size);

/* A box that moves, or whose distance from things is wanted. */
typedef struct bvh_probe {
    vec3 low, high;
    vec3 inverse; /* Of the travel. */
    bool by_distance;
    float most; /* The last fraction of the travel, or the largest squared distance, of interest. */
    /* A moving box may be known to stay behind a plane, with this normal and offset. */
    bool fenced;
    vec3 side;
    float beyond;
} bvh_probe;

typedef struct bvh_walk {
    const bvh *tree;
    bvh_probe probe;
    uint32_t depth;
    uint32_t waiting[BVH_STACK];
    float keys[BVH_STACK];
} bvh_walk;

static inline float finite_inverse(float x) {
    return fabsf(x) > 1e-30F ? 1 / x : 1e30F;
}

static inline bvh_probe bvh_probe_along(aabb box, vec3 travel) {
    vec3 inverse = v3(finite_inverse(travel.x), finite_inverse(travel.y), finite_inverse(travel.z));
    return (bvh_probe){.low = box.min, .high = box.max, .inverse = inverse, .most = 1};
}

/* The box grows by more than any rounding, so a walk never misses what an exact test would find. */
static inline bvh_probe bvh_probe_for(const bvh *tree, aabb box, vec3 travel) {
    float size = v3_largest(v3_max(v3_abs(box.min), v3_abs(box.max))) +
                 v3_largest(v3_max(v3_abs(tree->bounds.min), v3_abs(tree->bounds.max)));
    return bvh_probe_along(aabb_grow(box, 1e-6F * size), travel);
}

static inline void bvh_start(bvh_walk *walk, const bvh *tree, bvh_probe probe) {
    walk->tree = tree;
    walk->probe = probe;
    walk->depth = 1;
    walk->waiting[0] = 0;
    walk->keys[0] = 0;
}

/* Returns a bit for each box that the probe reaches, and gives their keys. */
ALWAYS_INLINE uint32_t probe_boxes(const bvh_probe *probe, const quad_box *boxes, quad *keys) {
    const quad zero = quad_all(0);
    quad3 from = {boxes->min.x - probe->high.x, boxes->min.y - probe->high.y,
                  boxes->min.z - probe->high.z};
    quad3 to = {boxes->max.x - probe->low.x, boxes->max.y - probe->low.y,
                boxes->max.z - probe->low.z};
    if (probe->by_distance) {
        quad x = quad_max(quad_max(from.x, -to.x), zero);
        quad y = quad_max(quad_max(from.y, -to.y), zero);
        quad z = quad_max(quad_max(from.z, -to.z), zero);
        *keys = x * x + y * y + z * z;
        return quad_bits(*keys <= probe->most);
    }
    from = (quad3){from.x * probe->inverse.x, from.y * probe->inverse.y, from.z * probe->inverse.z};
    to = (quad3){to.x * probe->inverse.x, to.y * probe->inverse.y, to.z * probe->inverse.z};
    *keys = quad_max(quad_max(quad_min(from.x, to.x), quad_min(from.y, to.y)),
                     quad_max(quad_min(from.z, to.z), zero));
    quad leave = quad_min(quad_min(quad_max(from.x, to.x), quad_max(from.y, to.y)),
                          quad_min(quad_max(from.z, to.z), quad_all(probe->most)));
    *keys *= 0.999999F; /* Covers the rounding of both ends, however far off the box is. */
    uint32_t bits = quad_bits(*keys <= leave);
    if (!probe->fenced)
        return bits;
    vec3 side = probe->side;
    quad nearest = quad_min(boxes->min.x * side.x, boxes->max.x * side.x) +
                   quad_min(boxes->min.y * side.y, boxes->max.y * side.y) +
                   quad_min(boxes->min.z * side.z, boxes->max.z * side.z);
    return bits & quad_bits(nearest <= probe->beyond);
}

/* The same for the boxes times `scale`, unless that is NULL. */
ALWAYS_INLINE uint32_t probe_scaled(const bvh_probe *probe, const quad_box *boxes,
                                    const vec3 *scale, quad *keys) {
    if (!scale)
        return probe_boxes(probe, boxes, keys);
    const quad_box scaled = {
        {boxes->min.x * scale->x, boxes->min.y * scale->y, boxes->min.z * scale->z},
        {boxes->max.x * scale->x, boxes->max.y * scale->y, boxes->max.z * scale->z}};
    return probe_boxes(probe, &scaled, keys);
}

/* The ids of the next leaf, in a tree whose nodes are taken times `scale` unless that is NULL.
 * Returns their count, or 0 at the end. */
ALWAYS_INLINE uint32_t bvh_next_scaled(bvh_walk *walk, const vec3 *scale, const uint32_t **ids) {
    uint32_t depth = walk->depth;
    while (depth > 0) {
        uint32_t child = walk->waiting[--depth];
        if (walk->keys[depth] > walk->probe.most)
            continue;
        uint32_t count = leaf_size_of(child);
        if (count > 0) {
            *ids = walk->tree->items + (child >> BVH_LEAF_BITS);
            walk->depth = depth;
            return count;
        }
        const bvh_node *node = &walk->tree->nodes[child >> BVH_LEAF_BITS];
        quad keys;
        uint32_t base = depth;
        for (uint32_t bits = probe_scaled(&walk->probe, &node->boxes, scale, &keys); bits;
             bits &= bits - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(bits);
            if (node->children[lane] == 0)
                break;
            ASSERT(depth < BVH_STACK);
            uint32_t at = depth++;
            for (; at > base && walk->keys[at - 1] < keys[lane]; at--) {
                walk->keys[at] = walk->keys[at - 1];
                walk->waiting[at] = walk->waiting[at - 1];
            }
            walk->keys[at] = keys[lane];
            walk->waiting[at] = node->children[lane];
        }
    }
    walk->depth = 0;
    return 0;
}

ALWAYS_INLINE uint32_t bvh_next(bvh_walk *walk, const uint32_t **ids) {
    return bvh_next_scaled(walk, NULL, ids);
}

static inline void quad_box_set(quad_box *boxes, uint32_t lane, aabb box) {
    boxes->min.x[lane] = box.min.x;
    boxes->min.y[lane] = box.min.y;
    boxes->min.z[lane] = box.min.z;
    boxes->max.x[lane] = box.max.x;
    boxes->max.y[lane] = box.max.y;
    boxes->max.z[lane] = box.max.z;
}

#endif
