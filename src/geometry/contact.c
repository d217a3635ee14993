/* The manifold of a convex pair.
 *
 * A manifold is a plane that the solver holds the pair to for a whole tick. The plane at the start
 * is right for a slow pair. For a fast one it may stand across a path that misses, so the pair is
 * first moved to where it hits, by conservative advancement (Mirtich, 1996). */
#include "geometry/convex.h"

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

/* A shape that may be passing over a face of a fixed one. */
typedef struct skim {
    const convex *mover;
    vec3 travel; /* Of the mover. */
    vec3 normal; /* Of the manifold, towards the mover. */
    float gap;   /* At the start of the tick. */
    float time;
    float slop;
    bool several; /* The manifold has more than one point. */
} skim;

/* Whether the mover stays on or above the face's plane all tick, while the manifold would stop or
 * lift it. Then it has met the edge between this face and a flush neighbour, or passes clear. */
static bool skims_face(const skim *s, vec3 face, float offset) {
    float facing = v3_dot(face, s->normal);
    if (facing < -0.1F || facing > (s->several ? 0.999F : 0.999999F))
        return false;
    float rise = v3_dot(s->travel, face);
    float height = v3_dot(core_support(s->mover, v3_neg(face)), face) - s->mover->radius - offset -
                   rise * s->time;
    if (min_f(height, height + rise) < -s->slop)
        return false;
    float approach = v3_dot(v3_step(s->travel, face, -rise), s->normal);
    return facing < 0.7F || (approach < -2e-5F && s->gap + approach < 0);
}

static bool skims(const convex *fixed, const skim *s) {
    if (fixed->kind == CORE_HULL) {
        for (uint32_t i = 0; i < fixed->solid->face_count; i++) {
            const hull_face *face = &fixed->solid->faces[i];
            vec3 normal = mat3_apply(&fixed->axes, face->normal);
            if (skims_face(s, normal, face->offset + v3_dot(normal, fixed->origin)))
                return true;
        }
        return false;
    }
    vec3 apart = v3_sub(s->mover->origin, fixed->origin);
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (fixed->kind != CORE_BOX && (fixed->kind != CORE_CYLINDER || axis != 1))
            continue;
        vec3 normal = mat3_column(&fixed->axes, axis);
        normal = v3_scale(normal, signed_like(1, v3_dot(normal, apart)));
        if (skims_face(s, normal, v3_at(fixed->half, axis) + v3_dot(normal, fixed->origin)))
            return true;
    }
    return false;
}

static bool is_ghost(const shape_pair *pair, const convex *a, const convex *b, float gap,
                     const manifold *found) {
    float sign = pair->fixed_a ? 1 : -1;
    skim s = {.mover = pair->fixed_a ? b : a,
              .travel = v3_scale(pair->travel, sign),
              .normal = v3_scale(found->normal, sign),
              .gap = gap,
              .time = found->time,
              .several = found->count > 1};
    s.slop = resting_slop(s.mover->thickness);
    return gap > -s.slop && skims(pair->fixed_a ? a : b, &s);
}

static inline bool spheres_are_apart(const shape_pair *pair, float limit) {
    vec3 apart = dv3_sub(pair->b.position, pair->a.position);
    float reach = pair->a.shape->extent + pair->b.shape->extent + limit;
    return v3_dot(apart, apart) > reach * reach;
}

bool zoe__convex_manifold(const shape_pair *pair, manifold *found) {
    float distance = v3_length(pair->travel);
    float limit = pair->margin + distance;
    if (spheres_are_apart(pair, limit))
        return false;
    convex a;
    convex b;
    vec3 shift = zoe__place_pair(&pair->a, &pair->b, limit, &a, &b);
    separation apart;
    if (!separate(&a, &b, limit, pair->tie, &apart))
        return false;
    float tolerance = pair_tolerance(&a, &b);
    float time = 0;
    if (is_fast(distance, min_f(a.thickness, b.thickness)) &&
        !zoe__follow_path(&a, &b, pair->travel, tolerance, &apart, &time))
        return false;
    float closed = -time * v3_dot(pair->travel, apart.normal);
    /* The further corners of a face cost the solver nothing, and catch it as it tips. */
    float wanted = max_f(limit - closed, apart.gap) + pair->margin + tolerance;
    cloud all;
    all.count = 0;
    if (are_boxes(&a, &b))
        zoe__touch_boxes(&a, &b, &apart, wanted, &all);
    else
        zoe__touch_convex(&a, &b, &apart, wanted, &all);
    /* Boxes that are apart corner to corner have no overlap to clip. */
    if (all.count == 0 && zoe__separate_by_support(&a, &b, limit, pair->tie, &apart)) {
        closed = -time * v3_dot(pair->travel, apart.normal);
        if (apart.gap + closed > 0 || time == 0)
            cloud_add(&all, apart.point, apart.gap);
    }
    if (all.count > MANIFOLD_POINTS)
        zoe__reduce_cloud(&all, apart.normal, tolerance);
    for (uint32_t i = 0; i < all.count; i++)
        all.gaps[i] += closed;
    fill_manifold(&all, apart.normal, shift, found);
    found->time = time;
    return all.count > 0 &&
           (pair->fixed_a == pair->fixed_b || !is_ghost(pair, &a, &b, apart.gap + closed, found));
}
