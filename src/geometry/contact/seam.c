/* Telling a seam from a step. */
#include "geometry/contact/seam.h"

/* Within this of a face, a normal is the face's but for sag. */
static const float NEARLY_LEVEL = 0.999F;
/* Further than this from a face, a normal is that of a wall, and bears nothing that the face does.
 */
static const float STEEP = 0.7F;

static void give_verdict(skim *s, seam_verdict verdict, vec3 face, float offset, float height) {
    if (verdict < s->verdict)
        return;
    s->verdict = verdict;
    s->face = face;
    s->offset = offset;
    s->height = height;
}

/* How much of the gap the mover's travel along the face would close. */
static float closing_along(const skim *s, vec3 face) {
    return -v3_dot(v3_step(s->travel, face, -v3_dot(s->travel, face)), s->normal);
}

/* Whether a mover that will pass under a face's plane is still on it when it reaches the rim, as at
 * the foot of a ramp. */
static bool arrives_on_face(const skim *s, float height, float rise) {
    float closing = -v3_dot(s->travel, s->normal);
    if (closing <= max_f(s->gap, 0) || (closing < -rise && s->mover->radius == 0))
        return false;
    return fabsf(height + rise * max_f(s->gap, 0) / closing) < s->slop;
}

/* From the points, as they are at `time`, to the mover's surface along the normal. */
static float half_gap(const skim *s, uint32_t i) {
    return (s->points->gaps[i] + s->time * v3_dot(s->travel, s->normal)) / 2;
}

/* Whether the nearest points are all at the top of the ground, as seen along `face`. */
static inline bool is_on_rim(const skim *s, vec3 face, float offset) {
    float facing = v3_dot(face, s->normal);
    for (uint32_t i = 0; i < s->points->count; i++)
        if (s->points->gaps[i] < s->gap + 0.1F * s->slop &&
            v3_dot(s->points->points[i], face) - facing * half_gap(s, i) < offset - s->slop)
            return false;
    return true;
}

/* A sharp edge or tip that rests on the very seam has its own sides as the way out of both
 * neighbours. They would hold it as a groove does; or both would let it go, and nothing bear it. */
static bool may_be_in_seam(const skim *s, float facing) {
    return facing > SQUARE && facing <= NEARLY_LEVEL && s->gap < 0.1F * s->slop &&
           !is_round(s->mover->kind);
}

void zoe__try_plane(skim *s, vec3 face, float offset) {
    float facing = v3_dot(face, s->normal);
    if (s->verdict == SEAM_DROP || (s->broad && facing > NEARLY_LEVEL))
        return;
    /* A normal that looks away from the face can only be that of an overhang under its rim. */
    if (facing < -0.1F && (facing < OPPOSITE || !is_on_rim(s, face, offset)))
        return;
    float rise = v3_dot(s->travel, face);
    bool runs_into =
        closing_along(s, face) > least_closing(s->gap, s->slop, s->wary ? 1e-4F : 2e-5F);
    bool opposes = runs_into || facing <= STEEP;
    /* Running along a seam, a ball sags enough to brush the edge beside it. */
    bool brushes = !s->wary && facing > NEARLY_LEVEL && !v3_is_zero(v3_sub(face, s->normal));
    bool in_seam = may_be_in_seam(s, facing) && (!s->wary || facing <= STEEP);
    if (!opposes && !brushes && !in_seam)
        return;
    float height = -convex_reach(s->mover, v3_neg(face)) - offset - rise * s->time;
    seam_verdict verdict = SEAM_NONE;
    if (brushes && !opposes)
        verdict = height > s->gap - 0.1F * s->slop ? SEAM_FACE : SEAM_NONE;
    else if (min_f(height, height + rise) <= -s->slop)
        verdict = runs_into && arrives_on_face(s, height, rise) ? SEAM_FACE : SEAM_NONE;
    else if (in_seam && height < 0.1F * s->slop)
        verdict = SEAM_FACE;
    else if (facing <= STEEP || (runs_into && !s->wary && s->gap > 0))
        verdict = SEAM_DROP;
    else if (runs_into)
        verdict = facing > NEARLY_LEVEL && s->gap <= 0 ? SEAM_FACE : SEAM_EASE;
    give_verdict(s, verdict, face, offset, height);
}

/* A bit for each of four faces that a wary pair should be judged by: one that stands square to the
 * normal, or that the mover slides along into the contact. */
ALWAYS_INLINE uint32_t may_skim(const skim *s, quad facing, quad rise) {
    float least = 0.01F * v3_dot(s->travel, s->travel);
    quad closing = rise * facing - v3_dot(s->travel, s->normal);
    quad_mask slides = (rise * rise < least) & (closing > least_closing(s->gap, s->slop, 1e-4F)) &
                       ((facing > STEEP) | (closing * closing > least));
    return quad_bits(slides | (quad_abs(facing) < SQUARE));
}

static void try_rim(skim *s, vec3 face, float offset) {
    if (is_on_rim(s, face, offset) && -convex_reach(s->mover, v3_neg(face)) < offset + s->slop)
        zoe__try_plane(s, face, offset);
}

/* The nearest point on the ground, in the ground's frame. */
static inline vec3 find_foot(const skim *s, const convex *ground) {
    uint32_t i = 0;
    while (i + 1 < s->points->count && s->points->gaps[i] > s->gap)
        i++;
    vec3 foot = v3_step(s->points->points[i], s->normal, -half_gap(s, i));
    return mat3_unapply(&ground->axes, v3_sub(foot, ground->origin));
}

static void try_hull(skim *s, const convex *ground, bool only_rims) {
    const hull *solid = ground->solid;
    vec3 foot = find_foot(s, ground);
    vec3 normal = mat3_unapply(&ground->axes, s->normal);
    vec3 travel = mat3_unapply(&ground->axes, s->travel);
    for (uint32_t first = 0; first < solid->face_count; first += 4) {
        const quad_plane *four = &solid->planes[first / 4];
        uint32_t bits =
            only_rims ? quad_bits(quad3_dot(&four->normal, foot) >= four->offset - s->slop) : 15;
        if (bits && only_rims)
            bits &= may_skim(s, quad3_dot(&four->normal, normal), quad3_dot(&four->normal, travel));
        for (; bits; bits &= bits - 1) {
            uint32_t i = first + (uint32_t)__builtin_ctz(bits);
            if (i >= solid->face_count)
                return;
            vec3 face = mat3_apply(&ground->axes, solid->faces[i].normal);
            (only_rims ? try_rim : zoe__try_plane)(
                s, face, solid->faces[i].offset + v3_dot(face, ground->origin));
        }
    }
}

/* A box's three faces on the mover's side, or a cylinder's cap. */
ALWAYS_INLINE void try_box(skim *s, const convex *ground, bool only_rims) {
    const quad3 axes = quad3_of(ground->axes.x, ground->axes.y, ground->axes.z, v3_all(0));
    quad apart = quad3_dot(&axes, v3_sub(middle_of(s->mover), ground->origin));
    quad sides = quad_select(apart < 0, quad_all(-1), quad_all(1));
    uint32_t bits = quad_bits(quad_abs(apart) > quad_of(ground->half, FLT_MAX) - s->slop);
    if (ground->kind == CORE_CYLINDER)
        bits &= 2;
    if (only_rims)
        bits &=
            may_skim(s, sides * quad3_dot(&axes, s->normal), sides * quad3_dot(&axes, s->travel));
    for (; bits; bits &= bits - 1) {
        uint32_t axis = (uint32_t)__builtin_ctz(bits);
        vec3 face = v3_scale(mat3_column(&ground->axes, axis), sides[axis]);
        (only_rims ? try_rim : zoe__try_plane)(
            s, face, v3_at(ground->half, axis) + v3_dot(face, ground->origin));
    }
}

ALWAYS_INLINE void try_faces(skim *s, const convex *ground, bool only_rims) {
    if (ground->kind == CORE_HULL)
        try_hull(s, ground, only_rims);
    else if (ground->kind == CORE_BOX || ground->kind == CORE_CYLINDER)
        try_box(s, ground, only_rims);
}

void zoe__try_rims(skim *s, const convex *ground) {
    try_faces(s, ground, true);
}

void zoe__mend_skim(skim *s) {
    cloud *all = s->points;
    if (s->verdict == SEAM_DROP)
        all->count = 0;
    if (s->verdict == SEAM_DROP || s->verdict == SEAM_NONE)
        return;
    /* The points slide round a curved surface with the normal, or its spin would lift it. */
    const convex *mover = s->mover;
    bool rolls = mover->kind == CORE_CYLINDER && fabsf(v3_dot(mover->axes.y, s->face)) < 0.1F;
    float curve = rolls ? mover->half.x : mover->radius;
    float moved = s->time * v3_dot(s->travel, s->face);
    float lift = s->verdict == SEAM_EASE ? max_f(s->gap - s->height, 0) : 0;
    for (uint32_t i = 0; i < all->count; i++) {
        vec3 core = v3_step(all->points[i], s->normal, curve + half_gap(s, i));
        float height = max_f(v3_dot(core, s->face) - curve - s->offset, s->height + moved);
        all->points[i] = v3_step(core, s->face, -curve - height / 2);
        all->gaps[i] = height - moved + lift;
    }
    s->normal = s->face;
    s->gap = least_gap_of(all);
}

/* Whether a face of this shape could pass may_skim. Most pairs in a heap are not running into
 * anything, and then only a square corner counts. */
static inline bool may_have_rim(const convex *shape, bool closing) {
    return shape->kind == CORE_HULL ? closing || shape->solid->has_square_corner
                                    : shape->kind > CORE_SEGMENT;
}

void zoe__mend_seam(const shape_pair *pair, const convex *a, const convex *b, float time,
                    vec3 *normal, cloud *points) {
    bool b_is_ground = pair->fixed_b && !pair->fixed_a;
    const convex *ground = b_is_ground ? b : a;
    float sign = b_is_ground ? -1 : 1;
    skim s = {.mover = b_is_ground ? a : b,
              .points = points,
              .travel = v3_scale(pair->travel, sign),
              .normal = v3_scale(*normal, sign),
              .gap = least_gap_of(points),
              .time = time,
              .broad = points->count > 2,
              .wary = pair->fixed_a == pair->fixed_b};
    float thinner_slop = resting_slop(min_f(a->thickness, b->thickness));
    s.slop = s.wary ? thinner_slop : resting_slop(s.mover->thickness);
    if (s.gap < -s.slop)
        return;
    bool closing = 0.1F * v3_length(s.travel) - v3_dot(s.travel, s.normal) >
                   least_closing(s.gap, thinner_slop, 1e-4F);
    if (!s.wary)
        try_faces(&s, ground, false);
    else if (may_have_rim(ground, closing))
        zoe__try_rims(&s, ground);
    /* Over the brow of a hill, it is the ground that skims the mover's underside. */
    if (s.verdict == SEAM_NONE && may_have_rim(s.mover, closing)) {
        const convex *mover = s.mover;
        s = reversed_skim(&s, ground);
        s.slop = thinner_slop;
        sign = -sign;
        zoe__try_rims(&s, mover);
    }
    if (s.verdict == SEAM_NONE)
        return;
    zoe__mend_skim(&s);
    *normal = v3_scale(s.normal, sign);
}
