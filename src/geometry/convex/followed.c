/* The separation of two hulls whose normal in the last tick is known.
 *
 * That normal nearly fits a face of one, or an edge of each, and mostly the same features are still
 * the nearest. To check that costs a fraction of a search. Of an overlap it finds a way out that no
 * nearby one betters, which is nearly always the shortest. */
#include "geometry/convex/convex.h"

/* A hull about its furthest vertex in some direction. A misfit is the square of an angle. */
typedef struct summit {
    const convex *shape;
    uint32_t vertex, face, edge_end;
    float face_misfit, edge_misfit;
} summit;

/* Features that fit worse than this are seldom the nearest. */
static const float WORST_MISFIT = 0.1F;

typedef enum verdict {
    UNPROVEN,
    FOUND,
    TOO_FAR
} verdict;

ALWAYS_INLINE void find_level_edge(const hull *solid, vec3 direction, summit *s) {
    vec3 top = solid->vertices[s->vertex];
    quad best = quad_all(FLT_MAX);
    quad number = {0, 1, 2, 3};
    quad found = number;
    for (uint32_t i = 0; 4 * i < solid->vertex_count; i++, number += 4) {
        const quad3 *four = &solid->groups[i];
        quad3 to = {four->x - top.x, four->y - top.y, four->z - top.z};
        quad fall = quad3_dot(&to, direction);
        quad misfit = (fall * fall + 1e-30F) / (to.x * to.x + to.y * to.y + to.z * to.z + 1e-30F);
        found = quad_max(found, quad_where(misfit < best, number));
        best = quad_min(best, misfit);
    }
    quad least = -quad_peak(-best);
    uint32_t end = (uint32_t)quad_peak(quad_where(best == least, found))[0];
    s->edge_end = end < solid->vertex_count ? end : 0;
    s->edge_misfit = least[0];
}

ALWAYS_INLINE summit find_summit(const convex *shape, vec3 direction) {
    const hull *solid = shape->solid;
    vec3 d = mat3_unapply(&shape->axes, direction);
    summit s = {.shape = shape, .vertex = hull_furthest(solid, d)};
    find_level_edge(solid, d, &s);
    float most = -1;
    for (uint32_t i = solid->fan_first[s.vertex]; i < solid->fan_first[s.vertex + 1]; i++) {
        float along = v3_dot(solid->faces[solid->fans[i]].normal, d);
        s.face = pick_u(along > most, solid->fans[i], s.face);
        most = max_f(along, most);
    }
    s.face_misfit = 2 * (1 - most);
    return s;
}

static bool is_over_face(const hull *solid, const hull_face *face, vec3 point) {
    const uint8_t *corners = solid->corners + face->first;
    vec3 from = v3_sub(solid->vertices[corners[face->count - 1]], point);
    bool over = true;
    for (uint32_t i = 0; i < face->count; i++) {
        vec3 to = v3_sub(solid->vertices[corners[i]], point);
        over &= v3_dot(v3_cross(from, to), face->normal) >= 0;
        from = to;
    }
    return over;
}

static bool holds_point(const convex *shape, vec3 point, float tolerance) {
    const hull *solid = shape->solid;
    vec3 local = mat3_unapply(&shape->axes, v3_sub(point, shape->origin));
    quad out = quad_all(-FLT_MAX);
    for (uint32_t i = 0; 4 * i < solid->face_count; i++)
        out = quad_max(out, quad3_dot(&solid->planes[i].normal, local) - solid->planes[i].offset);
    return quad_peak(out)[0] <= tolerance;
}

/* Past a sharp edge, a point can be under a face and yet outside. */
static bool is_shallow_overlap(const convex *a, const convex *b, const separation *found) {
    float tolerance = 0.02F * pair_tolerance(a, b);
    return found->gap > -0.1F * min_f(a->thickness, b->thickness) &&
           holds_point(a, found->point, tolerance) && holds_point(b, found->point, tolerance);
}

/* `sign` is 1 if the face is a's, and -1 if it is b's. */
static verdict try_face(const summit *flat, const convex *other, float sign, float limit,
                        separation *found) {
    const convex *shape = flat->shape;
    const hull_face *face = &shape->solid->faces[flat->face];
    vec3 normal = mat3_apply(&shape->axes, face->normal);
    vec3 lowest = core_support(other, v3_neg(normal));
    vec3 local = mat3_unapply(&shape->axes, v3_sub(lowest, shape->origin));
    float gap = v3_dot(local, face->normal) - face->offset;
    *found = (separation){v3_scale(normal, sign), gap, v3_step(lowest, normal, -gap / 2), 0};
    return gap > limit ? TOO_FAR : is_over_face(shape->solid, face, local) ? FOUND : UNPROVEN;
}

static verdict try_edges(const summit *a, const summit *b, vec3 hint, float limit,
                         separation *found) {
    const vec3 *of_a = a->shape->solid->vertices;
    const vec3 *of_b = b->shape->solid->vertices;
    vec3 on_a = convex_point(a->shape, of_a[a->vertex]);
    vec3 on_b = convex_point(b->shape, of_b[b->vertex]);
    vec3 u = mat3_apply(&a->shape->axes, v3_sub(of_a[a->edge_end], of_a[a->vertex]));
    vec3 v = mat3_apply(&b->shape->axes, v3_sub(of_b[b->edge_end], of_b[b->vertex]));
    vec3 across = v3_cross(u, v);
    float square = v3_dot(across, across);
    if (!(square > 0.01F * v3_dot(u, u) * v3_dot(v, v)))
        return UNPROVEN;
    vec3 apart = v3_sub(on_b, on_a);
    float s = v3_dot(v3_cross(apart, v), across) / square;
    float t = v3_dot(v3_cross(apart, u), across) / square;
    if (!(min_f(s, t) >= 0 && max_f(s, t) <= 1))
        return UNPROVEN;
    vec3 normal = v3_scale(across, signed_like(1 / sqrtf(square), v3_dot(across, hint)));
    float gap = v3_dot(apart, normal);
    float parted = -convex_reach(a->shape, normal) - convex_reach(b->shape, v3_neg(normal));
    *found = (separation){normal, parted, v3_step(v3_step(on_a, u, s), normal, gap / 2), 0};
    return parted > limit                                                ? TOO_FAR
           : parted >= gap - 0.002F * pair_tolerance(a->shape, b->shape) ? FOUND
                                                                         : UNPROVEN;
}

bool zoe__follow_separation(const convex *a, const convex *b, vec3 hint, float limit, uint64_t tie,
                            separation *found) {
    const summit on_a = find_summit(a, hint);
    const summit on_b = find_summit(b, v3_neg(hint));
    float misfits[] = {on_a.edge_misfit + on_b.edge_misfit, on_a.face_misfit, on_b.face_misfit};
    verdict tried = UNPROVEN;
    while (tried == UNPROVEN) {
        uint32_t best = misfits[1] <= misfits[2] ? 1 : 2;
        best = misfits[0] < misfits[best] ? 0 : best;
        if (!(misfits[best] < WORST_MISFIT))
            break;
        misfits[best] = FLT_MAX;
        tried = best == 0   ? try_edges(&on_a, &on_b, hint, limit, found)
                : best == 1 ? try_face(&on_a, b, 1, limit, found)
                            : try_face(&on_b, a, -1, limit, found);
    }
    if (tried == TOO_FAR)
        return false;
    if (tried == FOUND && (found->gap >= 0 || is_shallow_overlap(a, b, found)))
        return true;
    return zoe__separate_from(a, b, hint, limit, tie, found);
}
