/* Seams between fixed bodies that lie flush. A pair knows nothing of its neighbours, so it asks
 * only whether the mover stays on or above the plane of one of the fixed shape's faces for the
 * whole tick. If so, it needs no stopping by an edge or a side of that face, whatever lies beside
 * it. */
#include "geometry/convex/convex.h"

typedef struct skim {
    const convex *mover;
    vec3 travel; /* Of the mover. */
    vec3 normal; /* Of the manifold, towards the mover. */
    float gap;   /* At the start of the tick. */
    float time;
    float slop;
    bool broad; /* The manifold is a face, not a point or a line. */
    bool ghost;
    /* The face that is skimmed, or zero, and the mover's height over it at the start. */
    vec3 face;
    float height;
} skim;

/* Within this of a face, a normal is bent to it rather than dropped: it may be bearing weight. */
static const float NEARLY_LEVEL = 0.999F;

/* Notes a face whose plane the mover stays over, if the manifold would stop, lift or steer it. */
static void try_face(skim *s, vec3 face, float offset) {
    float facing = v3_dot(face, s->normal);
    if (s->ghost || facing < -0.1F || (s->broad && facing > NEARLY_LEVEL))
        return;
    float rise = v3_dot(s->travel, face);
    float approach = v3_dot(v3_step(s->travel, face, -rise), s->normal);
    bool opposes = facing <= 0.7F || (approach < -2e-5F && s->gap + approach < 0);
    /* Running along a seam, a ball sags enough to brush the edge beside it. */
    bool brushes = facing > NEARLY_LEVEL && !v3_is_zero(v3_sub(face, s->normal));
    if (!opposes && !brushes)
        return;
    float height = v3_dot(core_support(s->mover, v3_neg(face)), face) - s->mover->radius - offset -
                   rise * s->time;
    if (opposes ? min_f(height, height + rise) <= -s->slop : height <= s->gap - 0.1F * s->slop)
        return;
    s->ghost = facing <= NEARLY_LEVEL || (opposes && s->gap > 0);
    s->face = face;
    s->height = height;
}

static void try_faces(const convex *fixed, skim *s) {
    for (uint32_t i = 0; fixed->kind == CORE_HULL && i < fixed->solid->face_count; i++) {
        const hull_face *face = &fixed->solid->faces[i];
        vec3 normal = mat3_apply(&fixed->axes, face->normal);
        try_face(s, normal, face->offset + v3_dot(normal, fixed->origin));
    }
    vec3 apart = v3_sub(s->mover->origin, fixed->origin);
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (fixed->kind != CORE_BOX && (fixed->kind != CORE_CYLINDER || axis != 1))
            continue;
        vec3 normal = mat3_column(&fixed->axes, axis);
        normal = v3_scale(normal, signed_like(1, v3_dot(normal, apart)));
        try_face(s, normal, v3_at(fixed->half, axis) + v3_dot(normal, fixed->origin));
    }
}

bool zoe__mend_seam(const shape_pair *pair, const convex *a, const convex *b, manifold *found) {
    float sign = pair->fixed_a ? 1 : -1;
    skim s = {.mover = pair->fixed_a ? b : a,
              .travel = v3_scale(pair->travel, sign),
              .normal = v3_scale(found->normal, sign),
              .gap = FLT_MAX,
              .time = found->time,
              .broad = found->count > 2};
    s.slop = resting_slop(s.mover->thickness);
    for (uint32_t i = 0; i < found->count; i++)
        s.gap = min_f(s.gap, found->gaps[i]);
    if (s.gap >= -s.slop)
        try_faces(pair->fixed_a ? a : b, &s);
    if (s.ghost || v3_is_zero(s.face))
        return !s.ghost;
    found->normal = v3_scale(s.face, sign);
    /* The points slide round a curved surface with the normal, or its spin would lift it. */
    float curve = s.mover->kind == CORE_CYLINDER ? s.mover->half.x : s.mover->radius;
    for (uint32_t i = 0; i < found->count; i++) {
        float before = found->gaps[i] + s.time * v3_dot(s.travel, s.normal);
        found->gaps[i] += s.height - s.gap;
        float after = found->gaps[i] + s.time * v3_dot(s.travel, s.face);
        vec3 core = v3_step(found->points[i], s.normal, curve + before / 2);
        found->points[i] = v3_step(core, s.face, -curve - after / 2);
    }
    return true;
}
