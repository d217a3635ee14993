/* From a separation to the points of a contact.
 *
 * The two features that face each other are overlaid as seen along the normal, and each corner of
 * the overlap gets the true distance between them there. That holds for any normal, so a contact
 * passes smoothly from face to edge as a body tips. */
#include "geometry/convex/convex.h"

/* The two ends of the stretch along which nearly parallel segments lie side by side. */
static void touch_segments(const convex *a, const convex *b, const vec3 *ends_a, const vec3 *ends_b,
                           vec3 normal, float limit, cloud *found) {
    vec3 u = v3_sub(ends_a[1], ends_a[0]);
    vec3 v = v3_sub(ends_b[1], ends_b[0]);
    float length = v3_length(u);
    vec3 axis = v3_unit_or(u, normal);
    float start = v3_dot(v3_sub(ends_b[0], ends_a[0]), axis);
    float run = v3_dot(v, axis);
    const float span[2] = {max_f(min_f(start, start + run), 0),
                           min_f(max_f(start, start + run), length)};
    if (span[1] - span[0] <= 10 * pair_tolerance(a, b) || run * run < 0.98F * v3_dot(v, v) ||
        fabsf(v3_dot(axis, normal)) > 0.2F)
        return;
    for (uint32_t i = 0; i < 2; i++) {
        vec3 on_a = v3_step(ends_a[0], axis, span[i]);
        vec3 apart = v3_sub(v3_step(ends_b[0], v, (span[i] - start) / run), on_a);
        float height = v3_dot(apart, normal);
        float gap = height - (a->radius + b->radius);
        float aside = v3_length(v3_step(apart, normal, -height));
        if (gap < limit && aside < 0.05F * min_f(a->thickness, b->thickness))
            cloud_add(found, v3_step(on_a, normal, a->radius + gap / 2), gap);
    }
}

/* Leaves of a face only its edge that is furthest along `direction`. */
static void keep_leading_edge(feature *face, vec3 direction) {
    uint32_t best = 0;
    float most = -FLT_MAX;
    for (uint32_t i = 0; i < face->count; i++) {
        float along =
            v3_dot(v3_add(face->points[i], face->points[(i + 1) % face->count]), direction);
        best = along > most ? i : best;
        most = max_f(along, most);
    }
    vec3 end = face->points[best + 1 < face->count ? best + 1 : 0];
    face->points[0] = face->points[best];
    face->points[1] = end;
    face->count = 2;
}

/* Whether a feature is a segment that stands on its end, so that no more of it is near. */
static bool is_steep_segment(const feature *f, vec3 normal) {
    if (f->count != 2)
        return false;
    vec3 run = v3_sub(f->points[1], f->points[0]);
    float rise = v3_dot(run, normal);
    return rise * rise > 0.04F * v3_dot(run, run);
}

/* Returns whether the points may be uneven. */
static bool touch_features(const convex *a, const convex *b, vec3 normal, float limit,
                           cloud *found) {
    feature on_a;
    feature on_b;
    zoe__find_feature(a, normal, &on_a);
    zoe__find_feature(b, v3_neg(normal), &on_b);
    float facing_a = v3_dot(on_a.normal, normal);
    float facing_b = -v3_dot(on_b.normal, normal);
    float tolerance = 0.1F * pair_tolerance(a, b);
    if (is_steep_segment(&on_a, normal) || is_steep_segment(&on_b, normal))
        return false;
    if (on_a.partial || on_b.partial) {
        zoe__overlay(a, &on_a, b, &on_b, normal, limit, found);
        return true;
    }
    /* A steep face meets a round side, or another steep face, only at its edge. */
    bool steep = max_f(facing_a, facing_b) < 0.5F;
    bool side_a = on_a.count == 2;
    bool side_b = on_b.count == 2;
    if (!side_a && (steep || (side_b && facing_a < 0.99F)))
        keep_leading_edge(&on_a, normal);
    if (!side_b && (steep || (side_a && facing_b < 0.99F)))
        keep_leading_edge(&on_b, v3_neg(normal));
    if (on_a.count == 2 && on_b.count == 2)
        touch_segments(a, b, on_a.points, on_b.points, normal, limit, found);
    else if (facing_a >= facing_b)
        zoe__clip_to_face(&on_a, &on_b, normal, b->radius, tolerance, limit, found);
    else
        zoe__clip_to_face(&on_b, &on_a, v3_neg(normal), a->radius, tolerance, limit, found);
    return false;
}

bool zoe__touch_convex(const convex *a, const convex *b, const separation *apart, float limit,
                       cloud *found) {
    bool uneven = a->kind != CORE_POINT && b->kind != CORE_POINT &&
                  touch_features(a, b, apart->normal, limit, found);
    float least = FLT_MAX;
    for (uint32_t i = 0; i < found->count; i++) {
        /* A point let in by the tolerance, under a steep face, could seem deeper than any is. */
        found->gaps[i] = max_f(found->gaps[i], apart->gap);
        least = min_f(least, found->gaps[i]);
    }
    if (least > apart->gap + 0.2F * pair_tolerance(a, b))
        cloud_gather(found, apart->normal, apart->point, apart->gap);
    return uneven;
}
