/* The shapes of a delta. For one that the base has, it names a body there that lends it.
 *
 * A world has no index of its shapes, which every tick would have to keep up. So the search takes
 * the bodies that the delta visits anyway, and then a sample of the resting that grows with what a
 * miss would cost to send. */
#include "store/delta.h"

enum {
    LEAST_SAMPLE = 1024,
    SAMPLE_PER_SHAPE = 16
};

typedef struct search {
    delta_writer *to;
    catalog wanted, compounds; /* The latter have been looked into. */
    uint32_t missing;
    uint64_t sample; /* How many resting bodies those that are missing are worth. */
} search;

static uint64_t worth_of(const zoe_shape *shape) {
    const zoe_shape_desc *desc = &shape->desc;
    return (uint64_t)desc->columns * desc->rows + desc->point_count + desc->triangle_count +
           desc->part_count + SAMPLE_PER_SHAPE;
}

static void want(search *s, const zoe_shape *shape) {
    if (catalog_find(&s->wanted, shape->hash))
        return;
    s->to->scratch.failed |= !zoe__catalog_add(&s->wanted, shape->hash, NULL);
    s->missing++;
    s->sample += worth_of(shape);
    for (uint32_t i = 0; i < shape->desc.part_count; i++)
        want(s, shape->desc.parts[i].shape);
    if (shape->desc.source)
        want(s, shape->desc.source);
}

/* Whether it, a part of it or its source was missing. */
static bool borrow(search *s, const zoe_shape *shape) {
    catalog *held = &s->to->packet.shapes.held;
    bool needed = catalog_find(&s->wanted, shape->hash) && !catalog_find(held, shape->hash);
    if (needed) {
        s->to->scratch.failed |= !zoe__catalog_add(held, shape->hash, NULL);
        s->missing--;
        s->sample -= worth_of(shape);
    }
    if (shape->desc.source)
        needed |= borrow(s, shape->desc.source);
    if (!is_compound(shape) || catalog_find(&s->compounds, shape->hash))
        return needed;
    s->to->scratch.failed |= !zoe__catalog_add(&s->compounds, shape->hash, NULL);
    for (uint32_t i = 0; i < shape->desc.part_count; i++)
        needed |= borrow(s, shape->desc.parts[i].shape);
    return needed;
}

static void ask(search *s, const body *b) {
    if (b && s->missing > 0 && borrow(s, b->traits->shape))
        list_add(&s->to->scratch, &s->to->lenders, &b->id, sizeof b->id);
}

/* Asks up to `most` bodies, shared out between the sides of each branch, and returns how many. A
 * tree by place splits by size first, so a size that few bodies have gets its turn. */
static uint64_t ask_some(search *s, const tree_node *node, uint64_t most) {
    if (!node || most == 0 || s->missing == 0)
        return 0;
    if (node->bit == LEAF_BIT) {
        ask(s, &resting_of((const tree_leaf *)node)->body);
        return 1;
    }
    const tree_branch *branch = (const tree_branch *)node;
    const uint64_t asked = ask_some(s, branch->child[0], most - most / 2);
    return asked + ask_some(s, branch->child[1], most - asked);
}

static void ask_all(search *s, const tree_node *root) {
    tree_walk walk;
    walk_start(&walk, root);
    for (const tree_leaf *leaf; s->missing > 0 && (leaf = walk_next(&walk, NULL));)
        ask(s, &resting_of(leaf)->body);
}

static void find_lenders(delta_writer *to) {
    const body_sides *listed = to->bodies.items;
    const zoe_world *base = to->base;
    const catalog empty = {.pool = to->scratch.pool};
    search s = {to, empty, empty, 0, LEAST_SAMPLE};
    for (uint32_t i = 0; i < to->bodies.count; i++)
        if (has_new_traits(&listed[i]))
            want(&s, listed[i].bodies[1]->traits->shape);
    for (uint32_t i = 0; i < to->bodies.count; i++)
        ask(&s, listed[i].bodies[0]);
    for (uint32_t i = 0; i < base->awake_count; i++)
        ask(&s, &base->awake[i]);
    if (base->resting_count <= s.sample)
        ask_all(&s, base->resting);
    else
        for (uint32_t kind = 0; kind < RESTING_KINDS; kind++)
            (void)ask_some(&s, base->places[kind], s.sample);
    zoe__tree_release(s.wanted.root);
    zoe__tree_release(s.compounds.root);
}

void zoe__put_delta_shapes(delta_writer *to) {
    find_lenders(to);
    const body_sides *listed = to->bodies.items;
    for (uint32_t i = 0; i < to->bodies.count; i++)
        if (has_new_traits(&listed[i]))
            zoe__put_shape(&to->packet.shapes, listed[i].bodies[1]->traits->shape);
    zoe__end_shapes(&to->packet);
}

void zoe__put_lenders(delta_writer *to) {
    const zoe_body_id *ids = to->lenders.items;
    put_small(&to->packet.bits, to->lenders.count);
    for (uint32_t i = 0; i < to->lenders.count; i++)
        put_id(&to->packet.bits, ids[i], i > 0 ? ids[i - 1] : 0);
}

/* `taken` keeps a list that repeats itself from costing more than the base's compounds hold. */
static zoe_status take_shape(const body *lender, catalog *taken, catalog *known) {
    if (!lender)
        return FAIL(ZOE_ERROR_ARGUMENT, "it takes a shape from a body that the base lacks");
    const zoe_shape *shape = lender->traits->shape;
    if (catalog_find(taken, shape->hash))
        return ZOE_OK;
    bool added =
        zoe__catalog_add(taken, shape->hash, NULL) && zoe__catalog_add(known, shape->hash, shape);
    for (uint32_t i = 0; added && i < shape->desc.part_count; i++)
        added =
            zoe__catalog_add(known, shape->desc.parts[i].shape->hash, shape->desc.parts[i].shape);
    if (added && shape->desc.source)
        added = zoe__catalog_add(known, shape->desc.source->hash, shape->desc.source);
    return added ? ZOE_OK : FAIL_MEMORY();
}

zoe_status zoe__get_delta_shapes(zoe_engine *engine, delta_reader *from, catalog *known) {
    bit_reader *bits = &from->packet.bits;
    catalog taken = {.pool = known->pool};
    zoe_status status = ZOE_OK;
    zoe_body_id id = 0;
    for (uint32_t left = get_small_count(bits, LEAST_ID_BITS); left > 0 && status == ZOE_OK;
         left--) {
        id = get_id(bits, id);
        status = take_shape(zoe__world_find(from->base, id, NULL), &taken, known);
    }
    zoe__tree_release(taken.root);
    return status == ZOE_OK ? zoe__get_packet_shapes(engine, &from->packet, known) : status;
}
