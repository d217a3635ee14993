/* Changing many leaves of a tree at once, in parallel. */
#ifndef ZOE_WORLD_TREE_TOGGLE_H
#define ZOE_WORLD_TREE_TOGGLE_H

#include "base/engine.h"
#include "world/tree.h"

/* Fewer changes than this are cheaper one at a time. */
enum {
    LEAST_BULK = 512
};

/* Leaves with different keys, in any order: the first `count` of `items`, or those that `picks`
 * names if it is not NULL. */
typedef struct leaf_batch {
    const tree_leaf *const *items;
    const uint32_t *picks;
    uint32_t count;
} leaf_batch;

/* Removes each key that the tree has, and inserts and retains the other leaves. Returns false, with
 * the tree as it was, if memory ran out. */
bool zoe__tree_toggle(zoe_engine *engine, const tree_node **root, tree_key key, leaf_batch batch);

#endif
