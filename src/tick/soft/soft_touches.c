/* Contacts among soft bodies, and of each with itself, by walking their trees in pairs.
 *
 * Two boxes that are apart on one axis both before and after their ways never meet, so parts that
 * move together cost nothing for their speed. Nor can a connected stretch of surface meet itself
 * while all its normals lean one way (Volino and Magnenat-Thalmann, 1994). */
#include "tick/soft/leaves.h"

/* The least that all those normals must have along some unit direction. */
#define LEAN 0.3F

static const quad_bounds NOTHING = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

typedef struct surveyed {
    quad_bounds start, end, normals;
} surveyed;

static surveyed survey_leaf(const group *g, const member *m, uint32_t child) {
    const quad *places = g->places + m->first;
    const quad *ways = g->ways + m->first;
    surveyed all = {NOTHING, NOTHING, NOTHING};
    const facet *f = m->of->facets + (child >> BVH_LEAF_BITS);
    for (const facet *end = f + leaf_size_of(child); f < end; f++) {
        quad at[3];
        UNROLL for (uint32_t k = 0; k < 3; k++) {
            at[k] = places[f->slots[k]];
            const quad later = at[k] + ways[f->slots[k]];
            all.start = bounds_around(all.start, (quad_bounds){at[k], at[k]});
            all.end = bounds_around(all.end, (quad_bounds){later, later});
        }
        const quad area = quad_cross(at[1] - at[0], at[2] - at[0]);
        const quad normal = area / sqrtf(max_f(quad_dot(area, area), 1e-36F));
        UNROLL for (uint32_t k = 0; k < 3; k++) g->outward[m->first + f->slots[k]] += area;
        all.normals = bounds_around(all.normals, (quad_bounds){normal, normal});
    }
    return all;
}

static bool is_crushed(const group *g, const member *m) {
    const quad *places = g->places + m->first;
    float volume = 0;
    for (uint32_t slot = 0; slot < m->of->desc.vertex_count; slot++)
        volume += quad_dot(places[slot] - *places, g->outward[m->first + slot]);
    return volume < 18 * CRUSHED_VOLUME * m->of->enclosed;
}

static void survey_member(const group *g, member *m) {
    memset(g->outward + m->first, 0, slot_count(m->of) * sizeof *g->outward);
    for (uint32_t i = m->of->node_count; i-- > 0;) {
        const uint32_t *children = m->of->tree->nodes[i].children;
        quad_bounds boxes[3][4];
        for (uint32_t k = 0; k < 4; k++) {
            const uint32_t child = children[children[k] ? k : 0];
            const survey_node *below =
                leaf_size_of(child) ? NULL : &m->survey[child >> BVH_LEAF_BITS];
            const surveyed one =
                below ? (surveyed){quad_box_bounds(&below->start), quad_box_bounds(&below->end),
                                   quad_box_bounds(&below->normals)}
                      : survey_leaf(g, m, child);
            boxes[0][k] = one.start;
            boxes[1][k] = one.end;
            boxes[2][k] = one.normals;
        }
        m->survey[i] =
            (survey_node){quad_box_of(boxes[0]), quad_box_of(boxes[1]), quad_box_of(boxes[2])};
    }
    m->has_inside = m->of->closed && !is_crushed(g, m);
}

static void survey_members(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const group *g = job;
    for (member *m = g->members + first; m < g->members + end; m++)
        survey_member(g, m);
}

/* A child of a node of a member's tree. */
typedef struct branch {
    const member *of;
    uint32_t node, lane;
} branch;

static uint32_t child_of(branch b) {
    return b.of->of->tree->nodes[b.node].children[b.lane];
}

/* Four copies of one lane's box, grown. */
ALWAYS_INLINE quad_box lane_box(const quad_box *boxes, uint32_t k, float by) {
    return (quad_box){{quad_all(boxes->min.x[k] - by), quad_all(boxes->min.y[k] - by),
                       quad_all(boxes->min.z[k] - by)},
                      {quad_all(boxes->max.x[k] + by), quad_all(boxes->max.y[k] + by),
                       quad_all(boxes->max.z[k] + by)}};
}

ALWAYS_INLINE quad_mask stays_above(const quad3 *low, const quad3 *high, const quad3 *end_low,
                                    const quad3 *end_high) {
    return ((low->x > high->x) & (end_low->x > end_high->x)) |
           ((low->y > high->y) & (end_low->y > end_high->y)) |
           ((low->z > high->z) & (end_low->z > end_high->z));
}

ALWAYS_INLINE quad_mask stays_apart(const quad_box *a, const quad_box *a_end, const quad_box *b,
                                    const quad_box *b_end) {
    return stays_above(&a->min, &b->max, &a_end->min, &b_end->max) |
           stays_above(&b->min, &a->max, &b_end->min, &a_end->max);
}

/* For the box that holds both boxes of normals. */
ALWAYS_INLINE quad_mask leans_one_way(const quad_box *a, const quad_box *b) {
    const quad lows[] = {quad_min(a->min.x, b->min.x), quad_min(a->min.y, b->min.y),
                         quad_min(a->min.z, b->min.z)};
    const quad highs[] = {quad_max(a->max.x, b->max.x), quad_max(a->max.y, b->max.y),
                          quad_max(a->max.z, b->max.z)};
    quad square = quad_all(0);
    UNROLL for (uint32_t axis = 0; axis < 3; axis++) {
        /* The nearest point of the box to no normal at all is the best direction. */
        const quad nearest = quad_max(lows[axis], quad_all(0)) + quad_min(highs[axis], quad_all(0));
        square += nearest * nearest;
    }
    return square > LEAN * LEAN;
}

/* A bit for each child of a node of `other` that a branch may touch. */
static uint32_t may_meet(const soft_search *s, branch a, const member *other, uint32_t node) {
    const survey_node *own = &a.of->survey[a.node];
    const survey_node *far = &other->survey[node];
    const quad_box start = lane_box(&own->start, a.lane, s->thickness + s->slack);
    const quad_box end = lane_box(&own->end, a.lane, s->thickness + s->slack);
    quad_mask culled = stays_apart(&start, &end, &far->start, &far->end);
    if (s->own && other->of->connected) {
        const bvh_node *rest = other->of->tree->nodes;
        const quad_box place = lane_box(&rest[a.node].boxes, a.lane, other->of->spacing / 2);
        const quad_box normals = lane_box(&own->normals, a.lane, 0);
        culled |= leans_one_way(&normals, &far->normals) &
                  ~stays_apart(&place, &place, &rest[node].boxes, &rest[node].boxes);
    }
    quad_mask absent;
    memcpy(&absent, other->of->tree->nodes[node].children, sizeof absent);
    return ~quad_bits(culled | (absent == 0)) & 15;
}

static leaf leaf_of(branch b) {
    return (leaf){b.of, b.of->of->facets + (child_of(b) >> BVH_LEAF_BITS),
                  leaf_size_of(child_of(b))};
}

/* Of the children of a node, those that `wanted` has bits for. The two sides are opened in turn. */
static void meet_node(soft_search *s, branch a, const member *other, uint32_t node,
                      uint32_t wanted) {
    for (uint32_t bits = may_meet(s, a, other, node) & wanted; bits; bits &= bits - 1) {
        const branch b = {other, node, (uint32_t)__builtin_ctz(bits)};
        if (!leaf_size_of(child_of(a)))
            meet_node(s, b, a.of, child_of(a) >> BVH_LEAF_BITS, 15);
        else if (!leaf_size_of(child_of(b)))
            meet_node(s, a, other, child_of(b) >> BVH_LEAF_BITS, 15);
        else
            zoe__touch_leaves(s, leaf_of(a), leaf_of(b));
    }
}

static void meet_itself(soft_search *s, const member *m, uint32_t node) {
    const quad_box *normals = &m->survey[node].normals;
    const uint32_t smooth = m->of->connected ? quad_bits(leans_one_way(normals, normals)) : 0;
    for (branch a = {m, node, 0}; a.lane < 4 && child_of(a); a.lane++) {
        if (!leaf_size_of(child_of(a)) && !(smooth >> a.lane & 1))
            meet_itself(s, m, child_of(a) >> BVH_LEAF_BITS);
        meet_node(s, a, m, node, 14U << a.lane);
    }
}

static const member *member_at(const group *g, uint32_t index) {
    uint32_t low = 0;
    for (uint32_t high = g->member_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (g->members[middle].index < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < g->member_count && g->members[low].index == index ? &g->members[low] : NULL;
}

static void search_pair(soft_search *s, const member *a, const member *b) {
    s->own = a == b;
    s->thickness = a->radius + b->radius;
    s->friction = sqrtf(a->old->traits->props.friction * b->old->traits->props.friction);
    /* What gets into a closed surface is put back, so only a cloth must be ready for any blow. */
    float jolt = max_f(a->jolt, b->jolt);
    if (s->g->member_count > 1)
        jolt = max_f(jolt, round_travel(s->g) / 2);
    jolt = a->has_inside && b->has_inside ? (s->own ? a->jolt : 0) : jolt;
    s->slack = SOFT_SLACK * min_f(a->of->spacing, b->of->spacing) / 2 + jolt;
    /* The sides of one that springs back may have passed each other, and must be let back. */
    const bool springs = a->of->desc.tetrahedra || a->of->desc.pressure > 0;
    if (s->own && a->of->desc.self_collision && (a->has_inside || !springs) && !a->inverted)
        meet_itself(s, a, 0);
    for (branch top = {a, 0, 0}; !s->own && top.lane < 4 && child_of(top); top.lane++)
        meet_node(s, top, b, 0, 15);
}

/* An item is a member, and after those a link. */
static void search_pairs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    const group *g = job;
    for (uint32_t k = first; k < end; k++) {
        const soft_link *link = k < g->member_count ? NULL : &g->links[k - g->member_count];
        const member *a = link ? member_at(g, link->soft) : &g->members[k];
        const member *b = link ? member_at(g, link->other) : a;
        soft_search s = {.g = g, .scratch = g->arenas[worker]};
        if (b)
            search_pair(&s, a, b);
        g->touches[g->touch_lists + k] = s.found;
    }
}

void zoe__find_soft_touches(group *g) {
    if (!g->members->meets_soft)
        return;
    zoe__pmap(g->team, g->member_count, 1, survey_members, g);
    zoe__pmap(g->team, g->member_count + g->link_count, 4, search_pairs, g);
    g->touch_lists += g->member_count + g->link_count;
}
