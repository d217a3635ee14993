/* Quickhull (Barber, Dobkin and Huhdanpaa, 1996), always taking the furthest point of all next, so
 * that stopping at the vertex limit leaves a good approximation.
 *
 * Which side of a face a point is on is decided exactly, on a grid of 2^20 steps across the cloud.
 * So no input can tangle the topology, and no tolerance is needed to keep it whole. */
#include "geometry/make/quickhull.h"

static const uint32_t NONE = UINT32_MAX;

typedef struct grid_point {
    int32_t at[3];
    uint32_t next; /* Outside the same face. */
} grid_point;

typedef struct wrap_face {
    uint32_t corners[3];
    int64_t normal[3];
    double to_metres;
    uint32_t outside, furthest;
    double height; /* Of the furthest. */
} wrap_face;

typedef struct wrapper {
    grid_point *grid;
    dvec3 step;
    uint32_t count;
    wrap_face faces[HULL_TRIANGLES];
} wrapper;

/* Under 2^63: each factor of the three products is at most 2^20, and each normal is two of them. */
static int64_t side_of(const wrapper *w, const wrap_face *face, uint32_t point) {
    const int32_t *p = w->grid[point].at;
    const int32_t *base = w->grid[face->corners[0]].at;
    return face->normal[0] * (p[0] - base[0]) + face->normal[1] * (p[1] - base[1]) +
           face->normal[2] * (p[2] - base[2]);
}

static wrap_face make_face(const wrapper *w, uint32_t a, uint32_t b, uint32_t c) {
    wrap_face face = {.corners = {a, b, c}, .outside = NONE, .furthest = NONE};
    const int32_t *p = w->grid[a].at;
    const int32_t *q = w->grid[b].at;
    const int32_t *r = w->grid[c].at;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t j = (i + 1) % 3;
        uint32_t k = (i + 2) % 3;
        face.normal[i] =
            (int64_t)(q[j] - p[j]) * (r[k] - p[k]) - (int64_t)(q[k] - p[k]) * (r[j] - p[j]);
    }
    dvec3 slope = {(double)face.normal[0] / w->step.x, (double)face.normal[1] / w->step.y,
                   (double)face.normal[2] / w->step.z};
    face.to_metres = 1 / sqrt(max_d(d3_dot(slope, slope), 1e-100));
    return face;
}

/* Gives a point to the face from `first` on that it is furthest outside, if there is one. */
static void assign(wrapper *w, uint32_t first, uint32_t point) {
    wrap_face *best = NULL;
    double most = 0;
    for (uint32_t i = first; i < w->count; i++) {
        double height = (double)side_of(w, &w->faces[i], point) * w->faces[i].to_metres;
        best = height > most ? &w->faces[i] : best;
        most = max_d(height, most);
    }
    if (!best)
        return;
    w->grid[point].next = best->outside;
    best->outside = point;
    if (most > best->height) {
        best->height = most;
        best->furthest = point;
    }
}

static bool has_edge(const wrap_face *faces, uint32_t count, uint32_t from, uint32_t to) {
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < 3; k++)
            if (faces[i].corners[k] == from && faces[i].corners[(k + 1) % 3] == to)
                return true;
    return false;
}

/* Adds two faces at most, since it adds one vertex at most. */
static void add_vertex(wrapper *w, uint32_t apex) {
    wrap_face gone[HULL_TRIANGLES];
    uint32_t gone_count = 0;
    for (uint32_t i = w->count; i-- > 0;)
        if (side_of(w, &w->faces[i], apex) > 0) {
            gone[gone_count++] = w->faces[i];
            w->faces[i] = w->faces[--w->count];
        }
    uint32_t first = w->count;
    for (uint32_t i = 0; i < gone_count; i++)
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t from = gone[i].corners[k];
            uint32_t to = gone[i].corners[(k + 1) % 3];
            if (!has_edge(gone, gone_count, to, from)) {
                ASSERT(w->count < HULL_TRIANGLES);
                w->faces[w->count++] = make_face(w, from, to, apex);
            }
        }
    for (uint32_t i = 0; i < gone_count; i++)
        for (uint32_t point = gone[i].outside; point != NONE;) {
            uint32_t next = w->grid[point].next;
            assign(w, first, point);
            point = next;
        }
}

/* The point furthest from `base` once the directions in `spanned` are taken out. Its own direction
 * is added to them, and its distance returned. */
static double furthest_from(const vec3 *points, uint32_t count, vec3 base, dvec3 *spanned,
                            uint32_t dimensions, uint32_t *found) {
    double most = -1;
    for (uint32_t i = 0; i < count; i++) {
        dvec3 rest = d3_sub(d3(points[i]), d3(base));
        for (uint32_t k = 0; k < dimensions; k++)
            rest = d3_step(rest, spanned[k], -d3_dot(rest, spanned[k]));
        if (d3_dot(rest, rest) > most) {
            most = d3_dot(rest, rest);
            spanned[dimensions] = rest;
            *found = i;
        }
    }
    spanned[dimensions] = d3_scale(spanned[dimensions], 1 / sqrt(max_d(most, 1e-100)));
    return sqrt(most);
}

/* Four points far apart, and the tolerance that suits the cloud. */
static zoe_status find_seed(const vec3 *points, uint32_t count, aabb box, uint32_t *seed,
                            double *tolerance) {
    static const char *const faults[3] = {"all in one place", "collinear", "flat"};
    double size = (double)v3_largest(v3_sub(box.max, box.min));
    double rounding =
        2e-6 * size + 2e-7 * (double)v3_largest(v3_max(v3_abs(box.min), v3_abs(box.max)));
    dvec3 spanned[3] = {{0, 0, 0}};
    double width = furthest_from(points, count, box.min, spanned, 0, &seed[0]);
    for (uint32_t k = 0; k < 3; k++) {
        width = furthest_from(points, count, points[seed[0]], spanned, k, &seed[k + 1]);
        if (width < max_d((double)ZOE_MIN_SIZE, 8 * rounding))
            return FAIL(ZOE_ERROR_ARGUMENT, "points are %s: a hull needs volume", faults[k]);
    }
    *tolerance = max_d(min_d(min_d(1e-4 * size, 0.01 * width), 1e-3), rounding);
    return ZOE_OK;
}

static void start_wrapping(wrapper *w, const vec3 *points, uint32_t count, aabb box,
                           const uint32_t *seed) {
    w->step = d3_scale(d3_sub(d3(box.max), d3(box.min)), 0x1p-20);
    for (uint32_t i = 0; i < count; i++) {
        dvec3 p = d3_sub(d3(points[i]), d3(box.min));
        w->grid[i] =
            (grid_point){{(int32_t)(p.x / w->step.x + 0.5), (int32_t)(p.y / w->step.y + 0.5),
                          (int32_t)(p.z / w->step.z + 0.5)},
                         NONE};
    }
    wrap_face base = make_face(w, seed[0], seed[1], seed[2]);
    uint32_t j = side_of(w, &base, seed[3]) > 0 ? 2 : 1;
    w->count = 4;
    w->faces[0] = make_face(w, seed[0], seed[j], seed[3 - j]);
    for (uint32_t k = 0; k < 3; k++)
        w->faces[k + 1] =
            make_face(w, w->faces[0].corners[(k + 1) % 3], w->faces[0].corners[k], seed[3]);
    for (uint32_t i = 0; i < count; i++)
        assign(w, 0, i);
}

zoe_status zoe__wrap_points(pool *owner, const vec3 *points, uint32_t count, hull_skin *skin) {
    aabb box = aabb_empty();
    for (uint32_t i = 0; i < count; i++)
        box = aabb_union(box, (aabb){points[i], points[i]});
    uint32_t seed[4] = {0};
    TRY(find_seed(points, count, box, seed, &skin->tolerance));
    wrapper *w = zoe__block_allocate(owner, padded(sizeof(wrapper)) + count * sizeof(grid_point));
    if (!w)
        return FAIL_MEMORY();
    w->grid = (void *)((char *)w + padded(sizeof(wrapper)));
    start_wrapping(w, points, count, box, seed);
    for (uint32_t step = 0; step < 8 * ZOE_MAX_HULL_VERTICES && w->count < HULL_TRIANGLES; step++) {
        const wrap_face *highest = &w->faces[0];
        for (uint32_t i = 1; i < w->count; i++)
            highest = w->faces[i].height > highest->height ? &w->faces[i] : highest;
        if (highest->height <= skin->tolerance)
            break;
        add_vertex(w, highest->furthest);
    }
    skin->count = w->count;
    for (uint32_t i = 0; i < w->count; i++)
        for (uint32_t k = 0; k < 3; k++)
            skin->corners[i][k] = w->faces[i].corners[k];
    zoe__block_release(w);
    return ZOE_OK;
}
