/* A compound against anything.
 *
 * Parts that lie flush have inner faces and edges, which something that sags a little would catch
 * on. So the contacts of nearby parts are judged together, by the rule for meshes: if one contact
 * keeps a part above some plane, that part cannot slide into another that is flush with it. */
#include "geometry/contact/merge.h"
#include "geometry/contact/seam.h"
#include "geometry/pieces.h"
#include "geometry/swing.h"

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
    piece a, b; /* The pair of parts at hand. */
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

static surface either_surface(surface a, surface b) {
    return (surface){max_f(a.friction, b.friction), max_f(a.restitution, b.restitution)};
}

/* Turns a manifold of two parts into one of their wholes. */
static void take_manifold(void *context, const manifold *found) {
    compound_search *s = context;
    if (s->count == MOST_WAITING)
        pass_on(s, true);
    part_contact *c = &s->waiting[s->count++];
    *c = (part_contact){*found,
                        least_gap_in(found),
                        s->a.placed,
                        s->b.placed,
                        is_round_part(s->a.placed.shape) || is_round_part(s->b.placed.shape),
                        false};
    for (uint32_t i = 0; i < found->count; i++)
        c->found.points[i] = v3_add(found->points[i], d3_round(s->a.placed.position));
    /* Only one of each is ever set: a triangle by the pair, or a part here. */
    c->found.part_a += s->a.index;
    c->found.part_b += s->b.index;
    c->found.surface_a = either_surface(found->surface_a, s->a.material);
    c->found.surface_b = either_surface(found->surface_b, s->b.material);
}

/* ---- Pairing the parts */

/* One of the two shapes. A mesh stays whole here, since its contacts are found together. */
typedef struct side {
    placed_shape whole;
    bool has_parts;
    vec3 turn;    /* In its own axes. */
    float margin; /* What the pair has for that turn. */
} side;

static side side_of(placed_shape whole, const compound_turn *swings, uint32_t which) {
    side made = {.whole = whole, .has_parts = is_compound(whole.shape)};
    if (swings && made.has_parts) {
        made.turn = quat_unrotate(whole.rotation, swings[which].turn);
        made.margin = swings[which].margin;
    }
    return made;
}

static vec3 center_of(const zoe_shape_part *part) {
    const quad center = LOAD_VECTOR(part->shape, center);
    return v3_add(part->position, quad_xyz(quad_rotate(quad_of_quat(&part->rotation), center)));
}

/* What a part does not need of the margin for the turning of its whole. */
static float spare_margin(const side *of, const zoe_shape_part *part, vec3 center) {
    vec3 arm = v3_sub(center, of->whole.shape->center);
    return of->margin > 0 ? max_f(of->margin - swing_of_part(part->shape, arm, of->turn), 0) : 0;
}

/* Meets one piece of a with b. `margin` is what that piece needs. */
static void meet_piece(compound_search *s, const shape_pair *pair, const piece *a, const side *b,
                       float margin) {
    /* One part's contacts are best judged in one batch. */
    if (s->count > MOST_WAITING / 2)
        pass_on(s, true);
    shape_pair leaves = *pair;
    leaves.a = a->placed;
    leaves.b = b->whole;
    leaves.margin = margin;
    leaves.swings = NULL;
    leaves.last_normal = NULL;
    s->a = *a;
    s->b = whole_piece(&b->whole);
    if (!b->has_parts) {
        zoe__find_manifolds(&leaves, take_manifold, s);
        return;
    }
    piece_walk parts;
    zoe__start_pieces(&parts, &b->whole, &a->placed, v3_all(0), margin + v3_length(pair->travel));
    while (zoe__next_piece(&parts, &s->b)) {
        const zoe_shape_part *part = &b->whole.shape->desc.parts[s->b.index];
        leaves.b = s->b.placed;
        leaves.margin = margin - spare_margin(b, part, center_of(part));
        zoe__find_manifolds(&leaves, take_manifold, s);
    }
}

/* The walk has b's box in a's axes, which is loose for a long body at a slant. So each part is
 * first tried, as a ball, against b's box in b's own axes. */
static void meet_parts(compound_search *s, const shape_pair *pair, const side *a, const side *b) {
    const zoe_shape *other = b->whole.shape;
    const mat3 to_b = mat3_from_quat(quat_mul(quat_inverse(b->whole.rotation), a->whole.rotation));
    const bool level = is_made_of_triangles(other);
    const aabb *bounds = &other->bounds;
    vec3 middle = level ? v3_scale(v3_add(bounds->min, bounds->max), 0.5F) : other->center;
    vec3 half = level ? v3_scale(v3_sub(bounds->max, bounds->min), 0.5F) : other->half_span;
    vec3 origin = v3_sub(d3_round(position_in(&b->whole, a->whole.position)), middle);
    float distance = v3_length(pair->travel) + 1e-5F * (a->whole.shape->extent + other->extent);
    piece_walk parts;
    zoe__start_pieces(&parts, &a->whole, &b->whole, v3_all(0), s->merger.limit);
    for (const uint32_t *ids; bvh_next(&parts.inner.boxes, &ids);) {
        const zoe_shape_part *part = &a->whole.shape->desc.parts[ids[0]];
        vec3 center = center_of(part);
        float margin = pair->margin - spare_margin(a, part, center);
        vec3 out = v3_sub(v3_abs(v3_add(origin, mat3_apply(&to_b, center))), half);
        if ((level || is_solid(other)) &&
            v3_length(v3_max(out, v3_all(0))) > part->shape->bounding_radius + margin + distance)
            continue;
        const piece near = compound_piece(&a->whole, ids[0]);
        meet_piece(s, pair, &near, b, margin);
    }
}

static convex box_around(const placed_shape *solid) {
    const zoe_shape *shape = solid->shape;
    convex box = {.kind = CORE_BOX,
                  .thickness = shape->thickness,
                  .half = shape->half_span,
                  .origin = d3_round(solid->position),
                  .axes = mat3_from_quat(solid->rotation)};
    box.origin = convex_point(&box, shape->center);
    return box;
}

/* Long bodies at a slant have bounds that meet far more often than they do. */
static bool boxes_are_apart(const shape_pair *pair, const side *a, const side *b) {
    if (!is_solid(pair->a.shape) || !is_solid(pair->b.shape) ||
        !(pair->a.shape->slender || pair->b.shape->slender))
        return false;
    const convex boxes[] = {box_around(&a->whole), box_around(&b->whole)};
    /* Boxes that are apart corner to corner may still get contacts, and rounding counts. */
    float limit = 2 * (pair->margin + v3_length(pair->travel)) +
                  1e-3F * (pair->a.shape->extent + pair->b.shape->extent);
    return !zoe__separate_boxes(&boxes[0], &boxes[1], limit, pair->tie, &(separation){0});
}

void zoe__find_compound_manifolds(const shape_pair *pair, manifold_fn emit, void *context) {
    /* With a at the origin, placing the parts rounds the same wherever the pair is. */
    const side a =
        side_of((placed_shape){pair->a.shape, {0, 0, 0}, pair->a.rotation}, pair->swings, 0);
    const side b = side_of(
        (placed_shape){pair->b.shape, d3_sub(pair->b.position, pair->a.position), pair->b.rotation},
        pair->swings, 1);
    if (boxes_are_apart(pair, &a, &b))
        return;
    const piece whole = whole_piece(&a.whole);
    compound_search s;
    s.count = 0;
    zoe__start_merging(&s.merger, pair, emit, context);
    if (a.has_parts)
        meet_parts(&s, pair, &a, &b);
    else
        meet_piece(&s, pair, &whole, &b, pair->margin);
    pass_on(&s, false);
    zoe__finish_merging(&s.merger);
}
