/* The manifold of a convex pair.
 *
 * A manifold is a plane that the solver holds the pair to for a whole tick. The plane at the start
 * is right for a slow pair. For a fast one it may stand across a path that misses, so the pair is
 * first moved to where it hits, by conservative advancement (Mirtich, 1996). */
#include "geometry/contact/ball_on_face.h"
#include "geometry/contact/seam.h"

enum {
    MOST_ADVANCES = 24
};

static inline bool are_boxes(const convex *a, const convex *b) {
    return a->kind == CORE_BOX && b->kind == CORE_BOX;
}

static inline bool separate(const convex *a, const convex *b, float limit, uint64_t tie,
                            separation *found) {
    return are_boxes(a, b) ? zoe__separate_boxes(a, b, limit, tie, found)
                           : zoe__separate(a, b, limit, tie, found);
}

/* The gap is a convex function of time, and each separation gives a line that lies under it. */
typedef struct gap_line {
    float start, rate;
} gap_line;

bool zoe__follow_path(const convex *a, convex *b, vec3 travel, float tolerance, separation *apart,
                      float *time) {
    vec3 origin = b->origin;
    gap_line closing = {0, 0};
    gap_line opening = {0, 0};
    *time = 0;
    for (uint32_t step = 0; step < MOST_ADVANCES; step++) {
        float rate = v3_dot(travel, apart->normal);
        gap_line line = {apart->gap - rate * *time, rate};
        if (min_f(line.start, line.start + rate) >= 0)
            return true;
        if (apart->gap <= tolerance)
            return step == 0 || line.start >= -tolerance;
        *(rate < 0 ? &closing : &opening) = line;
        /* Once past the closest approach, look for it where the two lines cross. */
        float next = (closing.start - opening.start) / (opening.rate - closing.rate);
        if (next == *time)
            break;
        *time = clamp_f(next, 0, 1);
        b->origin = v3_step(origin, travel, *time);
        separate(a, b, FLT_MAX, 0, apart);
    }
    return opening.rate == 0;
}

static inline bool spheres_are_apart(const shape_pair *pair, float limit) {
    vec3 apart = dv3_sub(pair->b.position, pair->a.position);
    float reach = pair->a.shape->extent + pair->b.shape->extent + limit;
    return v3_dot(apart, apart) > reach * reach;
}

/* A search only nears the normal on a curved surface, and a wheel would feel the error as bumps. So
 * a face that does as well is used instead. `sign` turns the normal to leave `flat`. */
static void snap_to_face(const convex *flat, const convex *other, float sign, separation *found) {
    feature face;
    zoe__find_feature(flat, v3_scale(found->normal, sign), &face);
    if (sign * v3_dot(face.normal, found->normal) < 0.9995F)
        return;
    float gap =
        v3_dot(core_support(other, v3_neg(face.normal)), face.normal) - face.offset - other->radius;
    if (gap > found->gap - 0.1F * pair_tolerance(flat, other))
        found->normal = v3_scale(face.normal, sign);
}

/* Returns whether they may be uneven. */
static inline bool find_points(const convex *a, const convex *b, float wanted, bool may_turn,
                               separation *apart, cloud *all) {
    if (are_boxes(a, b)) {
        zoe__touch_boxes(a, b, apart, wanted, all);
        return false;
    }
    if (may_turn && (a->kind == CORE_CYLINDER || b->kind == CORE_CYLINDER)) {
        snap_to_face(a, b, 1, apart);
        snap_to_face(b, a, -1, apart);
    }
    return zoe__touch_convex(a, b, apart, wanted, all);
}

void zoe__find_convex_manifolds(const shape_pair *pair, manifold_fn emit, void *context) {
    float distance = v3_length(pair->travel);
    float limit = pair->margin + distance;
    if (spheres_are_apart(pair, limit))
        return;
    const core_kind cores[] = {pair->a.shape->kind->core, pair->b.shape->kind->core};
    if (min_u(cores[0], cores[1]) == CORE_POINT && max_u(cores[0], cores[1]) == CORE_BOX &&
        zoe__meet_ball_on_face(pair, cores[0] == CORE_POINT, emit, context))
        return;
    convex a;
    convex b;
    vec3 shift = zoe__place_pair(&pair->a, &pair->b, limit, &a, &b);
    separation apart;
    bool followed = pair->last_normal && a.kind == CORE_HULL && b.kind == CORE_HULL;
    if (followed ? !zoe__follow_separation(&a, &b, *pair->last_normal, limit, pair->tie, &apart)
                 : !separate(&a, &b, limit, pair->tie, &apart))
        return;
    float tolerance = pair_tolerance(&a, &b);
    float time = 0;
    bool fast = is_fast(distance, min_f(a.thickness, b.thickness));
    if (fast && !zoe__follow_path(&a, &b, pair->travel, tolerance, &apart, &time))
        return;
    /* Any other plane than the one found for a fast miss might cut its path. */
    bool may_turn = !fast || apart.gap <= tolerance;
    cloud all;
    all.count = 0;
    bool uneven = find_points(&a, &b, limit + tolerance, may_turn, &apart, &all);
    /* Boxes that are apart corner to corner have no overlap to clip. */
    if (all.count == 0 && may_turn && apart.gap < pair->margin &&
        zoe__separate_by_support(&a, &b, limit, pair->tie, &apart))
        cloud_add(&all, apart.point, apart.gap);
    if (all.count == 0)
        return;
    uint32_t split = all.count;
    if (uneven) {
        split = zoe__reduce_uneven_cloud(&all, apart.normal, tolerance);
    } else if (all.count > MANIFOLD_POINTS) {
        zoe__reduce_cloud(&all, apart.normal, tolerance);
        split = all.count;
    }
    float closed = -time * v3_dot(pair->travel, apart.normal);
    for (uint32_t i = 0; i < all.count; i++)
        all.gaps[i] += closed;
    zoe__mend_seam(pair, &a, &b, time, &apart.normal, &all);
    manifold made = blank_manifold(apart.normal, time);
    emit_cloud(&all, split, shift, &made, emit, context);
}
