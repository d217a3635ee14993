/* The points of a contact where several faces of a hull are nearly level, as when a flat side was
 * made from points that were a little off.
 *
 * Seen along the normal, the gap between two convex shapes bends only at a vertex of one, or where
 * an edge of one crosses an edge of the other. So those are all the places where they can rest. */
#include "geometry/convex/convex.h"

/* The nearly level vertices of a core, and the edges between them. Its points are in a frame whose
 * z is the normal. */
typedef struct sheet {
    const convex *shape;
    const feature *best;
    float side; /* 1 if the other shape is towards +z, else -1. */
    uint32_t point_count, edge_count;
    vec3 points[ZOE_MAX_HULL_VERTICES];
    uint8_t edges[3 * ZOE_MAX_HULL_VERTICES][2];
} sheet;

typedef struct overlay {
    mat3 frame;
    float tolerance, limit;
    float radius_a, radius_b;
    cloud *found;
} overlay;

static void add_edge(sheet *s, uint32_t from, uint32_t to) {
    if (s->edge_count == COUNT_OF(s->edges))
        return;
    s->edges[s->edge_count][0] = (uint8_t)from;
    s->edges[s->edge_count++][1] = (uint8_t)to;
}

/* Takes every face that has a level vertex and is nearly level itself, and every level edge. */
static void spread_hull(const overlay *o, sheet *s) {
    const hull *solid = s->shape->solid;
    vec3 d = mat3_unapply(&s->shape->axes, v3_scale(o->frame.z, s->side));
    const vertex_set level = hull_level_with(solid, hull_furthest(solid, d), d);
    vertex_set taken = level;
    for (uint32_t i = 0; i < solid->face_count; i++) {
        const uint64_t *bits = solid->members[i].bits;
        if (sets_meet(&solid->members[i], &level) && v3_dot(solid->faces[i].normal, d) > 0.99F)
            taken = (vertex_set){{taken.bits[0] | bits[0], taken.bits[1] | bits[1]}};
    }
    uint8_t numbers[ZOE_MAX_HULL_VERTICES];
    for (uint32_t i = 0; i < solid->vertex_count; i++) {
        numbers[i] = (uint8_t)s->point_count;
        if (set_holds(&taken, i))
            s->points[s->point_count++] =
                mat3_unapply(&o->frame, convex_point(s->shape, solid->vertices[i]));
    }
    for (uint32_t i = 0; i < solid->face_count; i++) {
        if (!sets_meet(&solid->members[i], &taken))
            continue;
        const hull_face *face = &solid->faces[i];
        const uint8_t *corners = solid->corners + face->first;
        for (uint32_t k = 0, from = corners[face->count - 1]; k < face->count; from = corners[k++])
            if (from < corners[k] && set_holds(&taken, from) && set_holds(&taken, corners[k]))
                add_edge(s, numbers[from], numbers[corners[k]]);
    }
}

static void spread(const overlay *o, const convex *shape, const feature *best, float side,
                   sheet *s) {
    s->shape = shape;
    s->best = best;
    s->side = side;
    s->point_count = s->edge_count = 0;
    if (best->partial) {
        spread_hull(o, s);
        return;
    }
    for (uint32_t i = 0; i < best->count; i++) {
        s->points[s->point_count++] = mat3_unapply(&o->frame, best->points[i]);
        if (i > 0 || best->count > 2)
            add_edge(s, i > 0 ? i - 1 : best->count - 1, i);
    }
}

/* `on_a` is on a's core, and b's core is `height` above it. */
static void add_place(overlay *o, vec3 on_a, float height) {
    float gap = height - (o->radius_a + o->radius_b);
    on_a.z += o->radius_a + gap / 2;
    if (gap < o->limit)
        cloud_gather(o->found, o->frame.z, mat3_apply(&o->frame, on_a), gap);
}

/* These give how far a point is out from a sheet along the normal, or FLT_MAX if it is beside it.
 */

static float height_over_hull(const overlay *o, const sheet *s, vec3 point) {
    const hull *solid = s->shape->solid;
    vec3 d = mat3_unapply(&s->shape->axes, v3_scale(o->frame.z, s->side));
    vec3 p = mat3_unapply(&s->shape->axes, v3_sub(mat3_apply(&o->frame, point), s->shape->origin));
    const quad none = quad_all(-FLT_MAX);
    quad entering = none;
    quad leaving = none; /* Negated. */
    for (uint32_t i = 0; 4 * i < solid->face_count; i++) {
        /* The steeper a face, the more it gives way, so that flush sides do not hide a corner. */
        const quad_plane *four = &solid->planes[i];
        quad facing = quad3_dot(&four->normal, d);
        quad out = quad3_dot(&four->normal, p) - four->offset - o->tolerance * (1 - facing);
        quad height = out / quad_max(quad_abs(facing), quad_all(1e-6F));
        entering = quad_max(entering, quad_select(facing > 1e-6F, height, none));
        leaving = quad_max(leaving, quad_select(facing > 1e-6F, none, height));
    }
    float enter = quad_peak(entering)[0];
    return enter <= -quad_peak(leaving)[0] ? enter : FLT_MAX;
}

static float height_over_face(const overlay *o, const sheet *s, vec3 point) {
    float facing = s->side * v3_dot(s->best->normal, o->frame.z);
    if (facing < 0.2F)
        return FLT_MAX;
    vec3 from = s->points[s->point_count - 1];
    for (uint32_t i = 0; i < s->point_count; from = s->points[i++]) {
        vec3 run = v3_sub(s->points[i], from);
        float out = s->side * ((point.x - from.x) * run.y - (point.y - from.y) * run.x);
        if (out > 0 && out * out > o->tolerance * o->tolerance * v3_dot(run, run))
            return FLT_MAX;
    }
    return (v3_dot(mat3_apply(&o->frame, point), s->best->normal) - s->best->offset) / facing;
}

static void add_vertices(overlay *o, const sheet *own, const sheet *other) {
    for (uint32_t i = 0; i < own->point_count; i++) {
        vec3 p = own->points[i];
        float height =
            other->best->partial ? height_over_hull(o, other, p) : height_over_face(o, other, p);
        if (height < FLT_MAX)
            add_place(o, v3(p.x, p.y, own->side > 0 ? p.z : p.z - height), height);
    }
}

/* Ends within the tolerance of the other edge are left to add_vertices, unless that edge is all
 * that there is of its sheet. */
static void add_crossings(overlay *o, const sheet *a, const sheet *b) {
    float give = a->point_count > 2 && b->point_count > 2 ? -0.5F * o->tolerance : o->tolerance;
    for (uint32_t i = 0; i < a->edge_count; i++) {
        vec3 p = a->points[a->edges[i][0]];
        vec3 run = v3_sub(a->points[a->edges[i][1]], p);
        float slack = give * v3_length(run);
        float aside[ZOE_MAX_HULL_VERTICES];
        for (uint32_t k = 0; k < b->point_count; k++)
            aside[k] = (b->points[k].x - p.x) * run.y - (b->points[k].y - p.y) * run.x;
        for (uint32_t k = 0; k < b->edge_count; k++) {
            uint32_t from = b->edges[k][0];
            uint32_t to = b->edges[k][1];
            if (min_f(aside[from], aside[to]) >= slack || max_f(aside[from], aside[to]) <= -slack ||
                aside[from] == aside[to])
                continue;
            float share = clamp_f(aside[from] / (aside[from] - aside[to]), 0, 1);
            vec3 on_b = v3_step(b->points[from], v3_sub(b->points[to], b->points[from]), share);
            float along = (on_b.x - p.x) * run.x + (on_b.y - p.y) * run.y;
            float square = run.x * run.x + run.y * run.y;
            if (along < -fabsf(slack) || along > square + fabsf(slack) || square == 0)
                continue;
            vec3 on_a = v3_step(p, run, clamp_f(along / square, 0, 1));
            add_place(o, on_a, on_b.z - on_a.z);
        }
    }
}

void zoe__overlay(const convex *a, const feature *on_a, const convex *b, const feature *on_b,
                  vec3 normal, float limit, cloud *found) {
    vec3 across = v3_perpendicular(normal);
    overlay o = {.frame = {across, v3_cross(normal, across), normal},
                 .tolerance = 0.1F * pair_tolerance(a, b),
                 .limit = limit,
                 .radius_a = a->radius,
                 .radius_b = b->radius,
                 .found = found};
    sheet sheet_a;
    sheet sheet_b;
    spread(&o, a, on_a, 1, &sheet_a);
    spread(&o, b, on_b, -1, &sheet_b);
    add_vertices(&o, &sheet_a, &sheet_b);
    add_vertices(&o, &sheet_b, &sheet_a);
    add_crossings(&o, &sheet_a, &sheet_b);
}
