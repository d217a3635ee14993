/* The rim of a mesh, where it may meet another body. Inside a mesh, the face that the shape rests
 * on hides the edges ahead; at the rim that face is another body's, so the rules for seams are
 * used. */
#include "geometry/contact/mesh_contact.h"
#include "geometry/contact/seam.h"

/* The plane through an edge and along the travel, which a mover that only grazes the edge skims. */
static void try_edges(skim *s, const patch *p) {
    for (uint32_t k = 0; k < 3; k++) {
        vec3 face = v3_unit_or(v3_cross(v3_sub(p->corners[(k + 1) % 3], p->corners[k]), s->travel),
                               v3_all(0));
        float offset = v3_dot(face, p->corners[k]);
        float above = -convex_reach(s->mover, v3_neg(face)) - offset;
        if (fabsf(above) >= s->slop) {
            face = v3_neg(face);
            offset = -offset;
            above = -convex_reach(s->mover, v3_neg(face)) - offset;
        }
        if (!v3_is_zero(face) && fabsf(above) < s->slop &&
            lies_under(p, face, offset, 0.1F * s->slop))
            zoe__try_plane(s, face, offset);
    }
}

static bool points_lie_under(const skim *s, vec3 face, float offset) {
    float closed = s->time * v3_dot(s->travel, s->normal);
    for (uint32_t i = 0; i < s->points->count; i++)
        if (v3_dot(v3_step(s->points->points[i], s->normal, -(s->points->gaps[i] + closed) / 2),
                   face) > offset + s->slop)
            return false;
    return true;
}

static bool may_hide(const patch *p, vec3 face) {
    float facing = v3_dot(face, p->plane.normal);
    return facing > OPPOSITE && (!p->plane.on_face || facing <= 0.7F);
}

/* Returns false for a ghost. */
static bool mend_patch(patch *p, const skimmed_planes *planes, const convex *shape, vec3 travel) {
    patch_plane *plane = &p->plane;
    float slop = resting_slop(shape->thickness);
    float closing = -v3_dot(travel, plane->normal);
    /* Sliding into an edge, rather than landing on it or resting there. */
    bool slides_in = closing > least_closing(plane->gap, slop, 5e-4F) && !plane->on_face;
    bool suspect = slides_in;
    for (uint32_t i = 0; i < planes->count; i++)
        suspect |= may_hide(p, planes->all[i].normal);
    if (!suspect || plane->gap < -slop)
        return true;
    convex mover = *shape;
    mover.origin = plane->moved;
    cloud points;
    points.count = 0;
    for (uint32_t i = 0; i < p->count; i++)
        cloud_add(&points, v3_add(p->points[i], plane->moved), p->gaps[i]);
    skim s = {.mover = &mover,
              .points = &points,
              .travel = travel,
              .normal = plane->normal,
              .gap = plane->gap,
              .time = plane->time,
              .slop = slop,
              .broad = plane->on_face,
              .wary = true};
    for (uint32_t i = 0; i < planes->count; i++) {
        vec3 face = planes->all[i].normal;
        float offset = planes->all[i].offset;
        if (may_hide(p, face) && lies_under(p, face, offset, 0.1F * slop) &&
            points_lie_under(&s, face, offset))
            zoe__try_plane(&s, face, offset);
    }
    if (s.verdict == SEAM_NONE && slides_in) {
        const convex ground = convex_triangle(p->corners);
        skim under = reversed_skim(&s, &ground);
        zoe__try_rims(&under, &mover);
        if (under.verdict == SEAM_DROP)
            return false;
        try_edges(&s, p);
    }
    if (s.verdict == SEAM_NONE || s.verdict == SEAM_DROP)
        return s.verdict == SEAM_NONE;
    zoe__mend_skim(&s);
    for (uint32_t i = 0; i < p->count; i++) {
        p->points[i] = v3_sub(points.points[i], plane->moved);
        p->gaps[i] = points.gaps[i];
    }
    plane->normal = s.face;
    plane->offset = s.offset;
    plane->gap = s.gap;
    plane->holds = false;
    return true;
}

void zoe__mend_mesh_seams(patch_set *set, const skimmed_planes *planes, const convex *shape,
                          vec3 travel) {
    for (uint32_t i = set->count; i-- > 0;)
        if (!mend_patch(&set->all[i], planes, shape, travel))
            remove_patch(set, i);
}
