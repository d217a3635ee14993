/* A walk of a tree of boxes for a probe that moves, for callers that take leaves in any order.
 *
 * It finds what bvh_next finds, sooner over the long paths of rays: the side of a box that the
 * probe meets first is chosen once for each axis, and the nearest child never goes on the stack. */
#ifndef ZOE_GEOMETRY_TREE_SWEEP_WALK_H
#define ZOE_GEOMETRY_TREE_SWEEP_WALK_H

#include "geometry/tree/bvh.h"

#include <string.h>

typedef struct sweep_axis {
    quad front, back;               /* Of the probe. */
    quad early, late;               /* The inverse of its travel; `early` less its rounding. */
    uint32_t first_side, last_side; /* Offsets into a quad_box. */
} sweep_axis;

typedef struct waiting_child {
    uint32_t child;
    float key;
} waiting_child;

typedef struct sweep_walk {
    const bvh *tree;
    sweep_axis axes[3];
    uint32_t depth;
    waiting_child waiting[BVH_STACK];
} sweep_walk;

ALWAYS_INLINE sweep_axis sweep_along(const bvh_probe *probe, uint32_t axis) {
    float inverse = v3_at(probe->inverse, axis);
    uint32_t backward = inverse < 0;
    const float ends[2] = {v3_at(probe->high, axis), v3_at(probe->low, axis)};
    return (sweep_axis){quad_all(ends[backward]),
                        quad_all(ends[!backward]),
                        quad_all(0.999999F * inverse),
                        quad_all(inverse),
                        (uint32_t)sizeof(quad) * (axis + 3 * backward),
                        (uint32_t)sizeof(quad) * (axis + 3 * (1 - backward))};
}

ALWAYS_INLINE void sweep_start(sweep_walk *walk, const bvh *tree, const bvh_probe *probe) {
    walk->tree = tree;
    walk->axes[0] = sweep_along(probe, 0);
    walk->axes[1] = sweep_along(probe, 1);
    walk->axes[2] = sweep_along(probe, 2);
    walk->depth = 1;
    walk->waiting[0] = (waiting_child){0, 0};
}

ALWAYS_INLINE quad time_in(const sweep_axis *axis, const bvh_node *node) {
    return (*(const quad *)((const char *)node + axis->first_side) - axis->front) * axis->early;
}

ALWAYS_INLINE quad time_out(const sweep_axis *axis, const bvh_node *node) {
    return (*(const quad *)((const char *)node + axis->last_side) - axis->back) * axis->late;
}

/* Returns the nearest child that the probe reaches, or 0, and leaves the others waiting. */
ALWAYS_INLINE uint32_t sweep_node(sweep_walk *walk, const bvh_node *node, float most) {
    const sweep_axis *a = walk->axes;
    quad keys = quad_max(quad_max(time_in(a, node), time_in(a + 1, node)),
                         quad_max(time_in(a + 2, node), quad_all(0)));
    quad leave = quad_min(quad_min(time_out(a, node), time_out(a + 1, node)),
                          quad_min(time_out(a + 2, node), quad_all(most)));
    quad_mask children;
    memcpy(&children, node->children, sizeof children);
    quad_mask reached = (keys <= leave) & (children != 0);
    uint32_t bits = quad_bits(reached);
    if (bits == 0)
        return 0;
    uint32_t nearest = (uint32_t)__builtin_ctz(bits);
    if (bits & (bits - 1)) {
        quad nearness = quad_select(reached, -keys, quad_all(-INFINITY));
        nearest = (uint32_t)__builtin_ctz(quad_bits(nearness == quad_peak(nearness)) & bits);
        for (bits ^= 1U << nearest; bits; bits &= bits - 1) {
            uint32_t lane = (uint32_t)__builtin_ctz(bits);
            ASSERT(walk->depth < BVH_STACK);
            walk->waiting[walk->depth++] = (waiting_child){node->children[lane], keys[lane]};
        }
    }
    return node->children[nearest];
}

/* The ids of the next leaf within `most` of the travel. Returns their count, or 0 at the end. */
ALWAYS_INLINE uint32_t sweep_next(sweep_walk *walk, float most, const uint32_t **ids) {
    const bvh_node *nodes = walk->tree->nodes;
    while (walk->depth > 0) {
        waiting_child next = walk->waiting[--walk->depth];
        if (next.key > most)
            continue;
        uint32_t child = next.child;
        do {
            uint32_t count = child & ((1U << BVH_LEAF_BITS) - 1);
            if (count > 0) {
                *ids = walk->tree->items + (child >> BVH_LEAF_BITS);
                return count;
            }
            child = sweep_node(walk, &nodes[child >> BVH_LEAF_BITS], most);
        } while (child != 0);
    }
    return 0;
}

#endif
