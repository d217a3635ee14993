/* A persistent crit-bit tree (Morrison's PATRICIA), for everything that snapshots share.
 *
 * A change copies only the path to one leaf, and not even that where the path already belongs to
 * the world being made. A tree's shape depends on its keys alone, never on their history. Every
 * node also bounds the leaves below it, so with Morton codes for keys it is a bounding hierarchy.
 */
#ifndef ZOE_WORLD_TREE_H
#define ZOE_WORLD_TREE_H

#include "base/pool.h"
#include "base/vec.h"

enum {
    LEAF_BIT = 128,
    TREE_STACK = LEAF_BIT + 2
};

/* The start of a branch or of a leaf. Both are pool blocks. */
typedef struct tree_node {
    aabb bounds;
    uint32_t bit; /* The key bit that a branch splits on, from the highest; or LEAF_BIT. */
} tree_node;

typedef struct tree_branch {
    tree_node node;
    const tree_node *child[2];
} tree_branch;

/* The start of a stored record. */
typedef struct tree_leaf {
    tree_node node;
    uint64_t major, minor;
    void (*release_parts)(const struct tree_leaf *leaf); /* May be NULL. */
} tree_leaf;

/* A tree is keyed by major then minor, or by minor alone. One leaf can be in one of each. */
typedef enum tree_key {
    KEY_BOTH,
    KEY_MINOR
} tree_key;

static inline uint32_t side_of(uint64_t major, uint64_t minor, uint32_t bit) {
    return (uint32_t)((bit < 64 ? major : minor) >> (63 - bit % 64)) & 1;
}

/* Where a search for the key ends. It has the key if any leaf does. */
static inline const tree_leaf *nearest_leaf(const tree_node *node, uint64_t major, uint64_t minor) {
    while (node->bit != LEAF_BIT)
        node = ((const tree_branch *)node)->child[side_of(major, minor, node->bit)];
    return (const tree_leaf *)node;
}

const tree_leaf *zoe__tree_find(const tree_node *root, tree_key key, uint64_t major,
                                uint64_t minor);

/* Both return false if memory ran out; the tree can then still be released. */

/* Retains the leaf, whose key must be new to the tree. */
bool zoe__tree_insert(pool *owner, const tree_node **root, tree_key key, const tree_leaf *leaf);
/* Releases the leaf, which must be in the tree. */
bool zoe__tree_remove(pool *owner, const tree_node **root, const tree_leaf *leaf);

/* Puts the leaf in place of the one with its key, whose bounds it has too. */
bool zoe__tree_replace(pool *owner, const tree_node **root, const tree_leaf *leaf);

/* Lists the minors of the first `capacity` leaves, and counts them up to `most`. */
size_t zoe__tree_list(const tree_node *root, size_t most, uint64_t *minors, size_t capacity);

/* Releases a tree, or a leaf. NULL is ignored. */
void zoe__tree_release(const tree_node *node);

/* The subtree of a KEY_BOTH tree whose leaves have this major, or NULL. */
const tree_node *zoe__tree_with_major(const tree_node *root, uint64_t major);

/* A walk over leaves in key order. */
typedef struct tree_walk {
    uint32_t depth;
    const tree_node *stack[TREE_STACK];
} tree_walk;

static inline void walk_start(tree_walk *walk, const tree_node *root) {
    walk->stack[0] = root;
    walk->depth = root != NULL;
}

static inline void walk_open(tree_walk *walk, const tree_node *branch) {
    walk->stack[walk->depth++] = ((const tree_branch *)branch)->child[1];
    walk->stack[walk->depth++] = ((const tree_branch *)branch)->child[0];
}

/* The next leaf that meets `within`, or any if that is NULL; NULL at the end. */
static inline const tree_leaf *walk_next(tree_walk *walk, const aabb *within) {
    while (walk->depth > 0) {
        const tree_node *node = walk->stack[--walk->depth];
        if (within && !aabb_meets(&node->bounds, within))
            continue;
        if (node->bit == LEAF_BIT)
            return (const tree_leaf *)node;
        walk_open(walk, node);
    }
    return NULL;
}

/* A walk over the keys whose leaves two trees do not share, in order. It passes over shared
 * subtrees unvisited. */
typedef struct unshared_walk {
    const tree_leaf *leaves[2]; /* At the present key; NULL in a tree that lacks it. */
    tree_key key;
    tree_walk walks[2];
} unshared_walk;

void zoe__unshared_start(unshared_walk *walk, tree_key key, const tree_node *first,
                         const tree_node *second);
void zoe__unshared_step(unshared_walk *walk);

/* A leaf with the present key; NULL at the end. */
static inline const tree_leaf *unshared_leaf(const unshared_walk *walk) {
    return walk->leaves[0] ? walk->leaves[0] : walk->leaves[1];
}

#endif
