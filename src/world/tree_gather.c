#include "world/tree_gather.h"

#include <string.h>

enum {
    MOST_PIECES = 512,
    PIECE_GRAIN = 16,
    LOOKED_AT = 3 * CACHE_LINE /* Of a node, by the usual filter. */
};

typedef struct gathering {
    leaf_filter filter;
    uint32_t count;
    const tree_node *pieces[MOST_PIECES];
    uint32_t starts[MOST_PIECES + 1]; /* How many leaves each has, and then where they go. */
    const tree_leaf **out;            /* NULL while they are being counted. */
} gathering;

static bool passes(const leaf_filter *filter, const tree_node *node) {
    return (!filter->within || aabb_meets(&node->bounds, filter->within)) &&
           !(filter->skips && filter->skips(filter->context, node));
}

/* Opens the tree a level at a time. Returns false if that leaves nothing but leaves. */
static bool cut_into_pieces(gathering *g) {
    const tree_node *opened[MOST_PIECES];
    bool branches = true;
    while (branches && g->count <= MOST_PIECES / 2) {
        uint32_t count = 0;
        branches = false;
        for (uint32_t i = 0; i < g->count; i++) {
            const tree_node *node = g->pieces[i];
            if (node->bit == LEAF_BIT) {
                opened[count++] = node;
                continue;
            }
            if (!passes(&g->filter, node))
                continue;
            opened[count++] = ((const tree_branch *)node)->child[0];
            opened[count++] = ((const tree_branch *)node)->child[1];
            branches = true;
        }
        memcpy((void *)g->pieces, (const void *)opened, count * sizeof(tree_node *));
        g->count = count;
    }
    return branches;
}

/* A walk waits for memory at every node, so several take turns. */
static void walk_together(gathering *g, uint32_t first, uint32_t count) {
    tree_walk walks[PIECE_GRAIN];
    uint32_t found[PIECE_GRAIN] = {0};
    for (uint32_t k = 0; k < count; k++) {
        bool barren = g->out && g->starts[first + k] == g->starts[first + k + 1];
        walk_start(&walks[k], barren ? NULL : g->pieces[first + k]);
    }
    for (bool going = true; going;) {
        going = false;
        for (uint32_t k = 0; k < count; k++) {
            tree_walk *walk = &walks[k];
            if (walk->depth == 0)
                continue;
            going = true;
            const tree_node *node = walk->stack[--walk->depth];
            bool wanted = passes(&g->filter, node);
            if (wanted && node->bit != LEAF_BIT)
                walk_open(walk, node);
            else if (wanted && g->out)
                g->out[g->starts[first + k] + found[k]++] = (const tree_leaf *)node;
            else
                found[k] += wanted;
            if (walk->depth > 0)
                prefetch_bytes(walk->stack[walk->depth - 1], 0, LOOKED_AT);
        }
    }
    if (!g->out)
        memcpy(g->starts + first, found, count * sizeof *found);
}

static void walk_pieces(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    for (; first < end; first += PIECE_GRAIN)
        walk_together(job, first, min_u(end - first, PIECE_GRAIN));
}

leaf_list zoe__tree_gather(zoe_engine *engine, const tree_node *root, leaf_filter filter) {
    gathering g;
    g.filter = filter;
    g.pieces[0] = root;
    g.count = root != NULL;
    g.out = NULL;
    uint32_t grain = cut_into_pieces(&g) ? PIECE_GRAIN : MOST_PIECES;
    zoe__pmap(&engine->team, g.count, grain, walk_pieces, &g);
    uint32_t total = 0;
    for (uint32_t i = 0; i < g.count; i++) {
        uint32_t count = g.starts[i];
        g.starts[i] = total;
        total += count;
    }
    g.starts[g.count] = total;
    g.out = total > 0 ? ARENA_TAKE(&engine->scratch, const tree_leaf *, total) : NULL;
    if (!g.out)
        return (leaf_list){NULL, 0};
    zoe__pmap(&engine->team, g.count, grain, walk_pieces, &g);
    return (leaf_list){g.out, total};
}
