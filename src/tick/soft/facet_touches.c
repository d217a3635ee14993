/* Contacts of whole facets with rigid pieces: with those that are small, thin or sharp enough to
 * pass between its corners. */
#include "geometry/convex/simplex.h"
#include "tick/soft/patch.h"

/* A contact that leans less than this from a facet's normal takes that normal if it can, so that
 * what slides over a cloth does not trip on the edges of its triangles. */
#define FACE_COSINE 0.7F
/* A contact with more than this weight on one corner is that corner's own. */
#define CORNER_WEIGHT 0.98F

/* Whether the planes of its corners all but agree, and the piece is behind each. */
static bool is_covered(const patch_search *s, const convex *shape, const facet *f) {
    const quad *nearest = s->g->nearest + s->m->first;
    const float tolerance = max_f(FACET_TOLERANCE * s->m->of->spacing, s->m->radius / 2);
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t next = f->slots[(k + 1) % 3];
        const quad plane = nearest[f->slots[k]];
        const quad edge = s->places[next] - s->places[f->slots[k]];
        const quad bend = nearest[next] - plane;
        if (quad_is_zero(plane) ||
            quad_dot(bend, bend) * quad_dot(edge, edge) > 36 * tolerance * tolerance ||
            convex_reach(shape, quad_xyz(plane)) >
                plane[3] - quad_dot(plane, s->middle) + tolerance)
            return false;
    }
    return true;
}

static void add_point(patch_search *s, const near_piece *piece, const facet *f, vec3 normal,
                      vec3 middle, float distance) {
    const vec3 on_facet = v3_step(middle, normal, distance / 2);
    dvec3 corners[3];
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = d3(v3_sub(corner_in_tuft(s, f->slots[k]), on_facet));
    const nearest_point at = zoe__nearest_on_triangle(corners[0], corners[1], corners[2]);
    const quad weights = {(float)at.weights[0], (float)at.weights[1], (float)at.weights[2], 0};
    /* On a large piece it may sink as far as a covered one, or it would come and go with a jerk. */
    const float gap =
        distance - s->m->radius * (piece->shape.thickness > s->m->of->spacing ? 0.4F : 1);
    touch made;
    if (!(quad_largest(weights) < CORNER_WEIGHT) ||
        !zoe__touch_piece(s, piece, quad_of(normal, 0), v3_step(middle, normal, -distance / 2), gap,
                          &made))
        return;
    made.weights = weights;
    for (uint32_t k = 0; k < 4; k++)
        made.slots[k] = s->m->first + f->slots[k % 3];
    zoe__add_touch(s->g, &made, gap, s->scratch, s->found);
    s->jolt = max_f(s->jolt, made.closing - max_f(gap, 0));
}

void zoe__touch_facet(patch_search *s, const near_piece *piece, const facet *f) {
    const convex *shape = &piece->shape;
    vec3 corners[3];
    for (uint32_t k = 0; k < 3; k++) {
        if (s->g->holders[s->m->first + f->slots[k]] == piece->proxy)
            return;
        corners[k] = corner_in_tuft(s, f->slots[k]);
    }
    vec3 face = v3_unit_or(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])),
                           v3_all(0));
    if (v3_is_zero(face) || is_covered(s, shape, f))
        return;
    convex triangle = convex_triangle(corners);
    triangle.thickness = s->m->of->spacing;
    const float limit = s->reach + s->m->radius;
    separation apart;
    if (!zoe__separate(shape, &triangle, limit, 0, &apart) ||
        (shape->kind == CORE_TRIANGLE &&
         (apart.gap <= 0 || v3_dot(apart.normal, quad_xyz(piece->plane)) < -FACE_COSINE)))
        return;
    face = v3_scale(face, signed_like(1, v3_dot(face, apart.normal)));
    const float clearance = v3_dot(face, corners[0]) - convex_reach(shape, face);
    if (v3_dot(face, apart.normal) > FACE_COSINE &&
        clearance > min_f(s->m->radius / 2, apart.gap - FACET_TOLERANCE * s->m->of->spacing) &&
        shape->kind == CORE_POINT) {
        const vec3 on_facet = v3_step(apart.point, apart.normal, apart.gap / 2);
        add_point(s, piece, f, face, v3_step(on_facet, face, -clearance / 2), clearance);
        return;
    }
    cloud points;
    points.count = 0;
    (void)zoe__touch_convex(shape, &triangle, &apart, limit, &points);
    zoe__reduce_cloud(&points, apart.normal, pair_tolerance(shape, &triangle));
    for (uint32_t k = 0; k < points.count; k++)
        add_point(s, piece, f, apart.normal, points.points[k], points.gaps[k]);
}
