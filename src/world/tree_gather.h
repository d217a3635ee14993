/* Listing the leaves of a tree that pass a test, in parallel if they are many. */
#ifndef ZOE_WORLD_TREE_GATHER_H
#define ZOE_WORLD_TREE_GATHER_H

#include "base/engine.h"
#include "world/tree.h"

/* A member that is NULL passes every leaf. */
typedef struct leaf_filter {
    const aabb *within;
    /* Whether to leave out a leaf, or all under a branch. It may be asked more than once. */
    bool (*skips)(const void *context, const tree_node *node);
    const void *context;
} leaf_filter;

typedef struct leaf_list {
    const tree_leaf **items;
    uint32_t count;
} leaf_list;

/* In key order, in the engine's scratch. Empty if that has failed. */
leaf_list zoe__tree_gather(zoe_engine *engine, const tree_node *root, leaf_filter filter);

#endif
