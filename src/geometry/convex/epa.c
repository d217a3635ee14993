/* The depth of an overlap, by growing a polytope inside the difference of two cores until its
 * nearest face is on the boundary: van den Bergen's expanding polytope algorithm, 2001. */
#include "geometry/convex/simplex.h"

enum {
    MOST_POINTS = 64,
    MOST_FACETS = 2 * MOST_POINTS
};

typedef struct facet {
    dvec3 normal;
    double distance;
    uint8_t corners[3];
} facet;

typedef struct polytope {
    uint32_t point_count, facet_count;
    support_point points[MOST_POINTS];
    facet facets[MOST_FACETS];
} polytope;

static inline bool add_facet(polytope *p, uint32_t i, uint32_t j, uint32_t k) {
    dvec3 normal = d3_area(p->points[i].at, p->points[j].at, p->points[k].at);
    double square = d3_dot(normal, normal);
    if (square < 1e-60 || p->facet_count == MOST_FACETS)
        return false;
    normal = d3_scale(normal, 1 / sqrt(square));
    p->facets[p->facet_count++] =
        (facet){normal, d3_dot(normal, p->points[i].at), {(uint8_t)i, (uint8_t)j, (uint8_t)k}};
    return true;
}

/* A unit vector at right angles to the span of the points so far. */
static vec3 unspanned(const polytope *p, vec3 lean) {
    vec3 unit = v3_unit_or(lean, v3(0, 1, 0));
    if (p->point_count == 1)
        return unit;
    if (p->point_count == 2)
        return v3_perpendicular(
            v3_unit_or(d3_round(d3_sub(p->points[1].at, p->points[0].at)), unit));
    vec3 normal =
        v3_unit_or(d3_round(d3_area(p->points[0].at, p->points[1].at, p->points[2].at)), unit);
    return v3_dot(normal, lean) < 0 ? v3_neg(normal) : normal;
}

/* Makes a tetrahedron of the simplex. Returns false, and the normal, if the difference is flat. */
static bool inflate(const convex *a, const convex *b, vec3 lean, polytope *p, vec3 *normal) {
    while (p->point_count < 4) {
        *normal = unspanned(p, lean);
        support_point up = difference_support(a, b, *normal);
        support_point down = difference_support(a, b, v3_neg(*normal));
        double rise = d3_dot(d3_sub(up.at, p->points[0].at), d3(*normal));
        double fall = d3_dot(d3_sub(p->points[0].at, down.at), d3(*normal));
        if (max_d(rise, fall) < (double)(0.01F * pair_tolerance(a, b)))
            return false;
        p->points[p->point_count++] = rise >= fall ? up : down;
    }
    dvec3 base = d3_area(p->points[0].at, p->points[1].at, p->points[2].at);
    uint32_t j = d3_dot(base, d3_sub(p->points[3].at, p->points[0].at)) > 0 ? 2 : 1;
    uint32_t k = 3 - j;
    return add_facet(p, 0, j, k) && add_facet(p, j, 0, 3) && add_facet(p, k, j, 3) &&
           add_facet(p, 0, k, 3);
}

/* Replaces the facets that see the point by a cone from their rim. */
static bool expand(polytope *p, support_point fresh) {
    /* Bit j of edges[i] is the edge from i to j of a facet that goes. */
    uint64_t edges[MOST_POINTS];
    uint8_t gone[MOST_FACETS][3];
    uint32_t gone_count = 0;
    for (uint32_t i = 0; i < p->point_count; i++)
        edges[i] = 0;
    for (uint32_t i = p->facet_count; i-- > 0;) {
        const facet *f = &p->facets[i];
        if (d3_dot(f->normal, fresh.at) - f->distance <= 1e-11)
            continue;
        for (uint32_t k = 0; k < 3; k++) {
            edges[f->corners[k]] |= UINT64_C(1) << f->corners[(k + 1) % 3];
            gone[gone_count][k] = f->corners[k];
        }
        gone_count++;
        p->facets[i] = p->facets[--p->facet_count];
    }
    ASSERT(p->point_count < MOST_POINTS);
    uint32_t apex = p->point_count++;
    p->points[apex] = fresh;
    for (uint32_t i = 0; i < gone_count; i++)
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t from = gone[i][k];
            uint32_t to = gone[i][(k + 1) % 3];
            if (!(edges[to] >> from & 1) && !add_facet(p, from, to, apex))
                return false;
        }
    return gone_count > 0 && p->facet_count > 0;
}

static facet nearest_facet(const polytope *p) {
    uint32_t best = 0;
    double least = DBL_MAX;
    for (uint32_t i = 0; i < p->facet_count; i++) {
        best = p->facets[i].distance < least ? i : best;
        least = min_d(p->facets[i].distance, least);
    }
    return p->facets[best];
}

/* The point of a's core under the facet's nearest point. Returns that point's squared distance. */
static double find_witness(const polytope *p, const facet *f, vec3 *on_a) {
    const support_point *c[3] = {&p->points[f->corners[0]], &p->points[f->corners[1]],
                                 &p->points[f->corners[2]]};
    nearest_point nearest = zoe__nearest_on_triangle(c[0]->at, c[1]->at, c[2]->at);
    dvec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < 3; i++)
        sum = d3_step(sum, d3(c[i]->on_a), nearest.weights[i]);
    *on_a = d3_round(sum);
    return d3_dot(nearest.at, nearest.at);
}

/* A flat face of the difference is several facets, and only one lies under the origin. */
static vec3 best_witness(const polytope *p, const facet *nearest, double tolerance) {
    vec3 best;
    double least = find_witness(p, nearest, &best);
    double level = fabs(nearest->distance) + tolerance;
    for (uint32_t i = 0; i < p->facet_count && least > level * level; i++) {
        if (d3_dot(p->facets[i].normal, nearest->normal) < 0.999)
            continue;
        vec3 on_a;
        double square = find_witness(p, &p->facets[i], &on_a);
        best = square < least ? on_a : best;
        least = min_d(square, least);
    }
    return best;
}

separation zoe__find_depth(const convex *a, const convex *b, const simplex *start, vec3 lean) {
    polytope p;
    p.point_count = start->count;
    p.facet_count = 0;
    for (uint32_t i = 0; i < 4; i++)
        p.points[i] = start->points[i];
    vec3 flat = v3(0, 1, 0);
    if (!inflate(a, b, lean, &p, &flat))
        return (separation){.normal = flat,
                            .point = a->kind == CORE_POINT   ? a->origin
                                     : b->kind == CORE_POINT ? b->origin
                                                             : p.points[0].on_a};
    double tolerance = (double)(0.02F * pair_tolerance(a, b));
    facet best = nearest_facet(&p);
    double least = DBL_MAX;
    for (;;) {
        facet nearest = nearest_facet(&p);
        support_point fresh = difference_support(a, b, d3_round(nearest.normal));
        double depth = d3_dot(fresh.at, nearest.normal);
        bool done = depth - nearest.distance <= tolerance;
        if (depth < least || done) {
            least = depth;
            best = nearest;
        }
        if (done || p.point_count == MOST_POINTS || !expand(&p, fresh))
            break;
    }
    return (separation){.normal = d3_round(best.normal),
                        .gap = (float)-least,
                        .point = best_witness(&p, &best, tolerance)};
}
