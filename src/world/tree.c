#include "world/tree.h"

const tree_leaf *zoe__tree_find(const tree_node *root, tree_key key, uint64_t major,
                                uint64_t minor) {
    if (!root)
        return NULL;
    const tree_leaf *leaf = nearest_leaf(root, major, minor);
    return leaf->minor == minor && (key == KEY_MINOR || leaf->major == major) ? leaf : NULL;
}

const tree_node *zoe__tree_with_major(const tree_node *root, uint64_t major) {
    while (root && root->bit < 64)
        root = ((const tree_branch *)root)->child[side_of(major, 0, root->bit)];
    return root && nearest_leaf(root, major, 0)->major == major ? root : NULL;
}

void zoe__tree_release(const tree_node *node) {
    if (!zoe__block_drop(node))
        return;
    if (node->bit != LEAF_BIT) {
        zoe__tree_release(((const tree_branch *)node)->child[0]);
        zoe__tree_release(((const tree_branch *)node)->child[1]);
    } else if (((const tree_leaf *)node)->release_parts) {
        ((const tree_leaf *)node)->release_parts((const tree_leaf *)node);
    }
    zoe__block_recycle(node);
}

/* The branch in `*slot`, copied first if another tree has it too. */
static tree_branch *own_branch(pool *owner, const tree_node **slot) {
    tree_branch *branch = (tree_branch *)*slot;
    if (zoe__block_is_sole(branch))
        return branch;
    tree_branch *copy = zoe__block_take(owner, sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *branch;
    zoe__block_retain(copy->child[0]);
    zoe__block_retain(copy->child[1]);
    zoe__tree_release(&branch->node);
    *slot = &copy->node;
    return copy;
}

bool zoe__tree_insert(pool *owner, const tree_node **root, tree_key key, const tree_leaf *leaf) {
    if (!*root) {
        *root = zoe__block_retain(leaf);
        return true;
    }
    const tree_leaf *near = nearest_leaf(*root, leaf->major, leaf->minor);
    uint32_t bit = key == KEY_BOTH && near->major != leaf->major
                       ? (uint32_t)__builtin_clzll(near->major ^ leaf->major)
                       : 64 + (uint32_t)__builtin_clzll(near->minor ^ leaf->minor);
    const tree_node **slot = root;
    while ((*slot)->bit < bit) {
        tree_branch *branch = own_branch(owner, slot);
        if (!branch)
            return false;
        branch->node.bounds = aabb_union(branch->node.bounds, leaf->node.bounds);
        slot = &branch->child[side_of(leaf->major, leaf->minor, branch->node.bit)];
    }
    tree_branch *fork = zoe__block_take(owner, sizeof *fork);
    if (!fork)
        return false;
    uint32_t side = side_of(leaf->major, leaf->minor, bit);
    fork->node = (tree_node){aabb_union((*slot)->bounds, leaf->node.bounds), bit};
    fork->child[side] = zoe__block_retain(leaf);
    fork->child[1 - side] = *slot;
    *slot = &fork->node;
    return true;
}

bool zoe__tree_remove(pool *owner, const tree_node **root, const tree_leaf *leaf) {
    if ((*root)->bit == LEAF_BIT) {
        zoe__tree_release(*root);
        *root = NULL;
        return true;
    }
    tree_branch *branch = own_branch(owner, root);
    if (!branch)
        return false;
    uint32_t side = side_of(leaf->major, leaf->minor, branch->node.bit);
    if (!zoe__tree_remove(owner, &branch->child[side], leaf))
        return false;
    if (branch->child[side]) {
        branch->node.bounds = aabb_union(branch->child[0]->bounds, branch->child[1]->bounds);
    } else {
        *root = branch->child[1 - side];
        zoe__block_release(branch);
    }
    return true;
}

bool zoe__tree_replace(pool *owner, const tree_node **root, const tree_leaf *leaf) {
    while ((*root)->bit != LEAF_BIT) {
        tree_branch *branch = own_branch(owner, root);
        if (!branch)
            return false;
        root = &branch->child[side_of(leaf->major, leaf->minor, branch->node.bit)];
    }
    zoe__tree_release(*root);
    *root = zoe__block_retain(leaf);
    return true;
}

size_t zoe__tree_list(const tree_node *root, size_t most, uint64_t *minors, size_t capacity) {
    tree_walk walk;
    walk_start(&walk, root);
    size_t count = 0;
    for (const tree_leaf *leaf; count < most && (leaf = walk_next(&walk, NULL)); count++)
        if (count < capacity)
            minors[count] = leaf->minor;
    return count;
}

/* Negative, zero or positive, as the first key of `a` is below, at or above that of `b`. */
static int compare_firsts(const tree_node *a, const tree_node *b, tree_key key) {
    const tree_leaf *x = nearest_leaf(a, 0, 0);
    const tree_leaf *y = nearest_leaf(b, 0, 0);
    if (key == KEY_BOTH && x->major != y->major)
        return x->major < y->major ? -1 : 1;
    return (x->minor > y->minor) - (x->minor < y->minor);
}

void zoe__unshared_start(unshared_walk *walk, tree_key key, const tree_node *first,
                         const tree_node *second) {
    walk->key = key;
    walk_start(&walk->walks[0], first);
    walk_start(&walk->walks[1], second);
    zoe__unshared_step(walk);
}

void zoe__unshared_step(unshared_walk *walk) {
    tree_walk *a = &walk->walks[0];
    tree_walk *b = &walk->walks[1];
    walk->leaves[0] = walk->leaves[1] = NULL;
    while (a->depth > 0 && b->depth > 0) {
        const tree_node *top_a = a->stack[a->depth - 1];
        const tree_node *top_b = b->stack[b->depth - 1];
        if (top_a == top_b) {
            a->depth--;
            b->depth--;
            continue;
        }
        /* Open only the subtree that starts first, or the wider of two that start together: the
         * other may yet turn out to be shared. */
        int order = compare_firsts(top_a, top_b, walk->key);
        uint32_t side = order != 0 ? order > 0 : top_a->bit > top_b->bit;
        const tree_node *top = side ? top_b : top_a;
        walk->walks[side].depth--;
        if (top->bit != LEAF_BIT) {
            walk_open(&walk->walks[side], top);
            continue;
        }
        walk->leaves[side] = (const tree_leaf *)top;
        if (order == 0)
            walk->leaves[1] = (const tree_leaf *)b->stack[--b->depth];
        return;
    }
    walk->leaves[0] = walk_next(a, NULL);
    walk->leaves[1] = walk_next(b, NULL);
}
