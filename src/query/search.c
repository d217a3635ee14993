#include "query/search.h"

#include "base/error.h"
#include "geometry/tree/sweep_walk.h"

enum {
    FIRST_FILTER_SIZE = 32,
    PUSHED_MOTIONS = ZOE_QUERY_DYNAMIC | ZOE_QUERY_PARTICLE
};

void zoe_query_filter_init(zoe_query_filter *filter, size_t size) {
    const zoe_query_filter defaults = ZOE_QUERY_FILTER_INIT;
    zoe__init_desc(&defaults, sizeof defaults, filter, size);
}

static zoe_status read_filter(const zoe_query_filter *given, zoe_query_filter *filter) {
    TRY(zoe__read_desc("zoe_query_filter", given, FIRST_FILTER_SIZE, filter, sizeof *filter));
    TRY(zoe__check_range("motions", filter->motions, 0, ZOE_QUERY_EVERY_MOTION));
    TRY(zoe__check_range("flags", filter->flags, 0, ZOE_QUERY_SENSORS | ZOE_QUERY_BACK_FACES));
    REQUIRE_ARRAY(filter->ignored, filter->ignored_count);
    return ZOE_OK;
}

/* A question about the level alone needs no index. */
static bool sees_awake(const scope *in) {
    return in->filter.motions != ZOE_QUERY_STATIC || in->world->awake_statics > 0;
}

zoe_status zoe__open_scope(const zoe_world *world, const zoe_query_filter *filter, scope *opened) {
    REQUIRE(world);
    *opened = (scope){world, NULL, ZOE_QUERY_FILTER_INIT};
    if (filter)
        TRY(read_filter(filter, &opened->filter));
    if (sees_awake(opened))
        opened->awake = zoe__awake_index(world);
    return ZOE_OK;
}

static inline bool admits(const zoe_query_filter *filter, const body *b) {
    const body_props *props = &b->traits->props;
    if (!(props->category & filter->mask) || !(filter->motions >> props->motion & 1) ||
        (filter->category && !(filter->category & props->mask)) ||
        (b->traits->sensor && !(filter->flags & ZOE_QUERY_SENSORS)))
        return false;
    for (uint32_t i = 0; i < filter->ignored_count; i++)
        if (filter->ignored[i] == b->id)
            return false;
    return true;
}

typedef struct search {
    const zoe_query_filter *filter;
    visit_fn visit;
    void *context;
    bvh_probe probe;
} search;

static inline void offer(search *s, const body *b) {
    if (admits(s->filter, b))
        s->probe.most = s->visit(s->context, b);
}

/* Tries up to four nodes of a resting tree at once, and goes into the nearest first. */
static void search_nodes(search *s, const tree_node *const *nodes, uint32_t count);

static void search_branch(search *s, const tree_branch *branch) {
    const tree_node *below[4];
    uint32_t count = 0;
    for (uint32_t side = 0; side < 2; side++) {
        const tree_node *child = branch->child[side];
        if (child->bit == LEAF_BIT) {
            below[count++] = child;
        } else {
            below[count++] = ((const tree_branch *)child)->child[0];
            below[count++] = ((const tree_branch *)child)->child[1];
        }
    }
    search_nodes(s, below, count);
}

static void search_nodes(search *s, const tree_node *const *nodes, uint32_t count) {
    const aabb *box[4];
    for (uint32_t i = 0; i < 4; i++)
        box[i] = &nodes[i < count ? i : 0]->bounds;
    quad_box boxes = {quad3_of(box[0]->min, box[1]->min, box[2]->min, box[3]->min),
                      quad3_of(box[0]->max, box[1]->max, box[2]->max, box[3]->max)};
    quad keys;
    uint32_t bits = probe_boxes(&s->probe, &boxes, &keys) & ((1U << count) - 1);
    while (bits) {
        uint32_t nearest = (uint32_t)__builtin_ctz(bits);
        for (uint32_t rest = bits & (bits - 1); rest; rest &= rest - 1)
            if (keys[__builtin_ctz(rest)] < keys[nearest])
                nearest = (uint32_t)__builtin_ctz(rest);
        if (keys[nearest] > s->probe.most)
            return;
        bits &= ~(1U << nearest);
        if (nodes[nearest]->bit == LEAF_BIT)
            offer(s, &resting_of((const tree_leaf *)nodes[nearest])->body);
        else
            search_branch(s, (const tree_branch *)nodes[nearest]);
    }
}

static void search_resting(search *s, const tree_node *root) {
    if (root && s->probe.most >= 0)
        search_nodes(s, &root, 1);
}

static void walk_awake(search *s, const scope *in) {
    bvh_walk walk;
    bvh_start(&walk, in->awake, s->probe);
    for (const uint32_t *index; bvh_next(&walk, &index); walk.probe.most = s->probe.most)
        offer(s, &in->world->awake[*index]);
}

static void sweep_awake(search *s, const scope *in) {
    sweep_walk walk;
    sweep_start(&walk, in->awake, &s->probe);
    for (const uint32_t *index; sweep_next(&walk, s->probe.most, &index);)
        offer(s, &in->world->awake[*index]);
}

static void scan_awake(search *s, const zoe_world *world) {
    for (uint32_t i = 0; i < world->awake_count && s->probe.most >= 0; i++) {
        if (!admits(s->filter, &world->awake[i]))
            continue;
        quad_box boxes = {0};
        quad keys;
        quad_box_set(&boxes, 0, awake_bounds(&world->awake[i]));
        if (probe_boxes(&s->probe, &boxes, &keys) & 1)
            offer(s, &world->awake[i]);
    }
}

void zoe__search(const scope *in, const bvh_probe *probe, visit_fn visit, void *context) {
    const zoe_world *world = in->world;
    search s = {&in->filter, visit, context, *probe};
    if (in->awake && probe->by_distance)
        walk_awake(&s, in);
    else if (in->awake)
        sweep_awake(&s, in);
    else if (sees_awake(in))
        scan_awake(&s, world);
    if (in->filter.motions & PUSHED_MOTIONS)
        search_resting(&s, world->places[RESTING_SLEEPER]);
    if (in->filter.motions & ~(uint32_t)PUSHED_MOTIONS)
        search_resting(&s, world->places[RESTING_SOLID]);
    if (in->filter.flags & ZOE_QUERY_SENSORS)
        search_resting(&s, world->places[RESTING_SENSOR]);
}
