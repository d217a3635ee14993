/* The keys are sorted, and the tree and the keys are then split together, bit by bit. The top of
 * that recursion is run twice: to list the small parts, which the workers make, and to join them.
 */
#include "world/tree_toggle.h"

#include "base/carver.h"
#include "base/key_sort.h"
#include "base/list.h"

enum {
    PART_KEYS = 256,
    KEYS_AHEAD = 12
};

/* A subtree, which may be NULL, and the keys to toggle in it. */
typedef struct part {
    const tree_node *node;
    const tree_leaf *sample; /* Any leaf of the subtree, or NULL if none has been needed. */
    const sort_key *keys;
    uint32_t count;
} part;

typedef struct toggling {
    leaf_batch batch;
    tree_key key;
    list parts; /* Once made, each holds its new subtree. */
    uint32_t joined;
    carvers *blocks;
} toggling;

static const tree_leaf *leaf_at(const leaf_batch *batch, uint32_t index) {
    return batch->items[batch->picks ? batch->picks[index] : index];
}

static sort_key key_of_leaf(const toggling *t, const tree_leaf *leaf) {
    return (sort_key){.major = t->key == KEY_BOTH ? leaf->major : 0, .minor = leaf->minor};
}

static sort_key key_at(const void *job, uint32_t index) {
    const toggling *t = job;
    if (t->batch.count - index > KEYS_AHEAD)
        __builtin_prefetch(&leaf_at(&t->batch, index + KEYS_AHEAD)->minor);
    return key_of_leaf(t, leaf_at(&t->batch, index));
}

/* LEAF_BIT if they are equal. */
static uint32_t first_difference(const sort_key *a, const sort_key *b) {
    if (a->major != b->major)
        return (uint32_t)__builtin_clzll(a->major ^ b->major);
    return a->minor != b->minor ? 64 + (uint32_t)__builtin_clzll(a->minor ^ b->minor) : LEAF_BIT;
}

static uint32_t count_zeros(const part *whole, uint32_t bit) {
    uint32_t low = 0;
    for (uint32_t high = whole->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (side_of(whole->keys[middle].major, whole->keys[middle].minor, bit))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Returns the first bit in which a part's keys and leaves are not all alike, and its two sides by
 * that bit; or LEAF_BIT if it has one key, and no other leaf. */
static uint32_t split(const toggling *t, part whole, part *sides) {
    uint32_t bit = first_difference(whole.keys, &whole.keys[whole.count - 1]);
    if (whole.node) {
        if (!whole.sample)
            whole.sample = nearest_leaf(whole.node, whole.keys->major, whole.keys->minor);
        const sort_key sample = key_of_leaf(t, whole.sample);
        bit = min_u(min_u(bit, whole.node->bit), first_difference(whole.keys, &sample));
    }
    if (bit == LEAF_BIT)
        return bit;
    uint32_t zeros = count_zeros(&whole, bit);
    sides[0] = (part){.keys = whole.keys, .count = zeros};
    sides[1] = (part){.keys = whole.keys + zeros, .count = whole.count - zeros};
    if (!whole.node)
        return bit;
    part *sampled = &sides[side_of(whole.sample->major, whole.sample->minor, bit)];
    sampled->node = whole.node;
    sampled->sample = whole.sample;
    for (uint32_t side = 0; side < 2 && whole.node->bit == bit; side++)
        sides[side].node = ((const tree_branch *)whole.node)->child[side];
    return bit;
}

/* Takes over both references. */
static const tree_node *join(const toggling *t, uint32_t worker, uint32_t bit, const tree_node *low,
                             const tree_node *high) {
    if (!low || !high)
        return low ? low : high;
    tree_branch *branch = zoe__carve(t->blocks, worker, sizeof *branch);
    if (!branch) {
        zoe__tree_release(high);
        return low;
    }
    *branch = (tree_branch){{aabb_union(low->bounds, high->bounds), bit}, {low, high}};
    return &branch->node;
}

static const tree_node *make_part(const toggling *t, uint32_t worker, part whole) {
    if (whole.count == 0)
        return zoe__block_retain(whole.node);
    part sides[2];
    uint32_t bit = split(t, whole, sides);
    if (bit == LEAF_BIT)
        return whole.node ? NULL : zoe__block_retain(leaf_at(&t->batch, whole.keys->index));
    const tree_node *low = make_part(t, worker, sides[0]);
    return join(t, worker, bit, low, make_part(t, worker, sides[1]));
}

/* The recursion would wait for memory at every node. This asks for the leaves, and for as much of
 * the subtree as they could fill, a level at a time. */
static void prefetch_part(const toggling *t, const part *whole) {
    for (uint32_t i = 0; i < whole->count; i++)
        prefetch_block(leaf_at(&t->batch, whole->keys[i].index));
    if (!whole->node)
        return;
    const tree_node *queue[2 * PART_KEYS];
    queue[0] = whole->node;
    for (uint32_t at = 0, end = 1; at < end && end + 2 <= 2 * whole->count; at++) {
        for (uint32_t side = 0; side < 2 && queue[at]->bit != LEAF_BIT; side++) {
            queue[end] = ((const tree_branch *)queue[at])->child[side];
            prefetch_block(queue[end++]);
        }
    }
}

static void make_parts(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    const toggling *t = job;
    part *parts = t->parts.items;
    for (uint32_t i = first; i < end; i++) {
        prefetch_part(t, &parts[i]);
        parts[i].node = make_part(t, worker, parts[i]);
    }
}

static void list_parts(toggling *t, arena *scratch, part whole) {
    if (whole.count <= PART_KEYS) {
        list_add(scratch, &t->parts, &whole, sizeof whole);
        return;
    }
    part sides[2] = {0};
    split(t, whole, sides);
    list_parts(t, scratch, sides[0]);
    list_parts(t, scratch, sides[1]);
}

static const tree_node *join_parts(toggling *t, part whole) {
    if (whole.count <= PART_KEYS)
        return ((const part *)t->parts.items)[t->joined++].node;
    part sides[2] = {0};
    uint32_t bit = split(t, whole, sides);
    const tree_node *low = join_parts(t, sides[0]);
    return join(t, 0, bit, low, join_parts(t, sides[1]));
}

static bool toggle(zoe_engine *engine, const tree_node **root, toggling *t) {
    uint32_t count = t->batch.count;
    const part whole = {*root, NULL, zoe__sort_keys(engine, count, key_at, t), count};
    if (!whole.keys)
        return false;
    list_parts(t, &engine->scratch, whole);
    bool inserting = !zoe__tree_find(*root, t->key, whole.keys->major, whole.keys->minor);
    size_t expected = inserting ? count : 0;
    t->blocks = zoe__carvers_open(engine, expected, expected * sizeof(tree_branch));
    if (!t->blocks)
        return false;
    zoe__pmap(&engine->team, t->parts.count, 4, make_parts, t);
    const tree_node *made = join_parts(t, whole);
    bool complete = zoe__carvers_close(t->blocks);
    zoe__tree_release(complete ? *root : made);
    if (complete)
        *root = made;
    return complete;
}

bool zoe__tree_toggle(zoe_engine *engine, const tree_node **root, tree_key key, leaf_batch batch) {
    const arena mark = engine->passing;
    bool done = batch.count == 0 || toggle(engine, root, &(toggling){.batch = batch, .key = key});
    zoe__arena_rewind(&engine->passing, &mark);
    return done;
}
