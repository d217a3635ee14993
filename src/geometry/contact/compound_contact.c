/* A compound against anything.
 *
 * Parts that lie flush have inner faces and edges, which something that sags a little would catch
 * on. So the contacts of nearby parts are judged together, by the rule for meshes: if one contact
 * keeps a part above some plane, that part cannot slide into another that is flush with it. */
#include "geometry/contact/merge.h"
#include "geometry/contact/seam.h"
#include "geometry/pieces.h"

enum {
    MOST_WAITING = 32
};

typedef struct part_contact {
    manifold found;
    float gap;
    placed_shape a, b;
    bool round, dropped;
} part_contact;

typedef struct compound_search {
    const piece *a, *b; /* The pair of parts at hand. */
    uint32_t count;
    part_contact waiting[MOST_WAITING];
    manifold_merger merger;
} compound_search;

/* The gap between two convex parts' shadows on a line. */
static float gap_along(const part_contact *c, vec3 direction, float limit) {
    convex a;
    convex b;
    zoe__place_pair(&c->a, &c->b, limit, &a, &b);
    return -convex_reach(&a, direction) - convex_reach(&b, v3_neg(direction));
}

static bool hides(const compound_search *s, const part_contact *cover, const part_contact *c) {
    float facing = v3_dot(cover->found.normal, c->found.normal);
    if (cover->dropped || facing > sharing_cosine(c->round || cover->round) || facing < OPPOSITE ||
        (cover->found.part_a != c->found.part_a && cover->found.part_b != c->found.part_b))
        return false;
    /* A normal near the cover's may bear weight, so there the parts must be truly flush. */
    float thickness = min_f(c->a.shape->thickness, c->b.shape->thickness);
    float slack = facing > 0.7F ? 3e-4F * min_f(thickness, 1) : resting_slop(thickness);
    float depth = gap_along(c, cover->found.normal, s->merger.limit) - cover->gap;
    /* One that is lower than flush keeps its contact, since the pair may pivot about the cover. */
    return depth >= -slack && depth <= resting_slop(thickness);
}

static void judge(compound_search *s, part_contact *c) {
    for (const part_contact *cover = s->waiting; cover < s->waiting + s->count; cover++) {
        /* Of two that hide each other, the nearer is the true contact; but in overlap, the shorter
         * way out. */
        if (!hides(s, cover, c) || (fabsf(c->gap) < fabsf(cover->gap) && hides(s, c, cover)))
            continue;
        /* The raised side of a tipped box still needs its points, against the plane under it. */
        c->dropped =
            c->round || c->found.time > 0 || v3_dot(cover->found.normal, c->found.normal) < 0.95F;
        c->found.normal = cover->found.normal;
        return;
    }
}

/* The nearest go first, so that a ghost is gone before it can hide a true contact further off. */
static void judge_all(compound_search *s) {
    uint8_t order[MOST_WAITING];
    for (uint32_t i = 0; i < s->count; i++) {
        uint32_t at = i;
        for (; at > 0 && fabsf(s->waiting[order[at - 1]].gap) > fabsf(s->waiting[i].gap); at--)
            order[at] = order[at - 1];
        order[at] = (uint8_t)i;
    }
    for (uint32_t i = 0; i < s->count; i++)
        judge(s, &s->waiting[order[i]]);
}

/* Judges and passes on what waits. With `more`, the nearest stays to cover those that follow. */
static void pass_on(compound_search *s, bool more) {
    if (s->count > 1 && !s->waiting->a.shape->tree && !s->waiting->b.shape->tree)
        judge_all(s);
    const part_contact *nearest = NULL;
    for (const part_contact *c = s->waiting; more && c < s->waiting + s->count; c++)
        nearest = !c->dropped && (!nearest || c->gap <= nearest->gap) ? c : nearest;
    for (const part_contact *c = s->waiting; c < s->waiting + s->count; c++)
        if (!c->dropped && c != nearest)
            zoe__merge_manifold(&s->merger, &c->found, c->round);
    if (nearest)
        s->waiting[0] = *nearest;
    s->count = nearest != NULL;
}

static bool is_round_part(const zoe_shape *shape) {
    return !shape->tree && is_round(shape->kind->core);
}

/* Turns a manifold of two parts into one of their wholes. */
static void take_manifold(void *context, const manifold *found) {
    compound_search *s = context;
    if (s->count == MOST_WAITING)
        pass_on(s, true);
    part_contact *c = &s->waiting[s->count++];
    *c = (part_contact){*found,
                        least_gap_in(found),
                        s->a->placed,
                        s->b->placed,
                        is_round_part(s->a->placed.shape) || is_round_part(s->b->placed.shape),
                        false};
    for (uint32_t i = 0; i < found->count; i++)
        c->found.points[i] = v3_add(found->points[i], d3_round(s->a->placed.position));
    /* Only one of each is ever set: a triangle by the pair, or a part here. */
    c->found.part_a += s->a->index;
    c->found.part_b += s->b->index;
    c->found.surface_a = s->a->material;
    c->found.surface_b = s->b->material;
}

/* A mesh stays whole here, since its contacts are found together. */
static bool next_part(piece_walk *walk, piece *found) {
    if (is_compound(walk->whole.shape))
        return zoe__next_piece(walk, found);
    *found = whole_piece(&walk->whole);
    return walk->taken++ == 0;
}

void zoe__find_compound_manifolds(const shape_pair *pair, manifold_fn emit, void *context) {
    /* With a at the origin, placing the parts rounds the same wherever the pair is. */
    placed_shape whole_a = {pair->a.shape, {0, 0, 0}, pair->a.rotation};
    placed_shape whole_b = {pair->b.shape, d3_sub(pair->b.position, pair->a.position),
                            pair->b.rotation};
    piece_walk parts_a;
    piece_walk parts_b;
    piece a;
    piece b;
    compound_search s;
    s.a = &a;
    s.b = &b;
    s.count = 0;
    zoe__start_merging(&s.merger, pair, emit, context);
    zoe__start_pieces(&parts_a, &whole_a, &whole_b, v3_all(0), s.merger.limit);
    while (next_part(&parts_a, &a)) {
        /* One part's contacts are best judged in one batch. */
        if (s.count > MOST_WAITING / 2)
            pass_on(&s, true);
        zoe__start_pieces(&parts_b, &whole_b, &a.placed, v3_all(0), s.merger.limit);
        while (next_part(&parts_b, &b)) {
            shape_pair leaves = *pair;
            leaves.a = a.placed;
            leaves.b = b.placed;
            zoe__find_manifolds(&leaves, take_manifold, &s);
        }
    }
    pass_on(&s, false);
    zoe__finish_merging(&s.merger);
}
