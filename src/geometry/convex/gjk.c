/* The distance between convex cores: Gilbert, Johnson and Keerthi, 1988. */
#include "geometry/convex/simplex.h"

enum {
    MOST_STEPS = 48
};

/* How far from p to q the nearest point is. */
static inline double nearest_share(dvec3 p, dvec3 q) {
    dvec3 edge = d3_sub(q, p);
    double along = -d3_dot(p, edge);
    double square = d3_dot(edge, edge);
    return along <= 0 ? 0 : along >= square ? 1 : along / square;
}

static inline void try_edge(const dvec3 *corners, uint32_t i, uint32_t j, double *least,
                            nearest_point *best) {
    double share = nearest_share(corners[i], corners[j]);
    dvec3 at = d3_step(corners[i], d3_sub(corners[j], corners[i]), share);
    double square = d3_dot(at, at);
    if (square < *least) {
        *least = square;
        *best = (nearest_point){.at = at};
        best->weights[i] = 1 - share;
        best->weights[j] = share;
    }
}

nearest_point zoe__nearest_on_triangle(dvec3 p, dvec3 q, dvec3 r) {
    dvec3 u = d3_sub(q, p);
    dvec3 v = d3_sub(r, p);
    dvec3 normal = d3_cross(u, v);
    dvec3 across = d3_cross(p, normal);
    double square = d3_dot(normal, normal);
    double at_q = d3_dot(across, v);
    double at_r = -d3_dot(across, u);
    double at_p = square - at_q - at_r;
    if (at_p > 0 && at_q > 0 && at_r > 0) {
        double scale = 1 / square;
        return (nearest_point){d3_scale(normal, d3_dot(normal, p) * scale),
                               {at_p * scale, at_q * scale, at_r * scale}};
    }
    const dvec3 corners[3] = {p, q, r};
    nearest_point best = {p, {1, 0, 0}};
    double least = DBL_MAX;
    if (at_r <= 0)
        try_edge(corners, 0, 1, &least, &best);
    if (at_q <= 0)
        try_edge(corners, 0, 2, &least, &best);
    if (at_p <= 0)
        try_edge(corners, 1, 2, &least, &best);
    return best;
}

/* Finds the nearest point on the faces that `fresh` makes with the triangle `old`, and the corner
 * that its face leaves out. Returns false if the four points hold the origin. */
static bool nearest_on_tetrahedron(const support_point *old, dvec3 fresh, nearest_point *best,
                                   uint32_t *left_out) {
    const dvec3 edges[3] = {d3_sub(old[0].at, fresh), d3_sub(old[1].at, fresh),
                            d3_sub(old[2].at, fresh)};
    double volume = d3_dot(d3_cross(edges[0], edges[1]), edges[2]);
    double least = DBL_MAX;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t j = (i + 1) % 3;
        if (d3_dot(d3_cross(edges[i], edges[j]), fresh) * volume < 0)
            continue;
        nearest_point found = zoe__nearest_on_triangle(old[i].at, old[j].at, fresh);
        double square = d3_dot(found.at, found.at);
        if (square < least) {
            least = square;
            *best = found;
            *left_out = (i + 2) % 3;
        }
    }
    return least < DBL_MAX;
}

typedef enum progress {
    NEARER,
    STALLED,
    ENCLOSED
} progress;

/* Adds a point, and keeps only those that the new nearest point needs. */
static inline progress grow(simplex *s, support_point fresh, nearest_point *nearest) {
    nearest_point next = {.at = fresh.at};
    uint32_t left_out = 2;
    if (s->count == 1) {
        double share = nearest_share(s->points[0].at, fresh.at);
        next = (nearest_point){d3_step(s->points[0].at, d3_sub(fresh.at, s->points[0].at), share),
                               {1 - share, 0, share}};
    } else if (s->count == 2) {
        next = zoe__nearest_on_triangle(s->points[0].at, s->points[1].at, fresh.at);
    } else if (!nearest_on_tetrahedron(s->points, fresh.at, &next, &left_out)) {
        ASSERT(s->count == 3);
        s->points[s->count++] = fresh;
        return ENCLOSED;
    }
    if (!(d3_dot(next.at, next.at) < d3_dot(nearest->at, nearest->at)))
        return STALLED;
    const support_point face[3] = {s->points[(left_out + 1) % 3], s->points[(left_out + 2) % 3],
                                   fresh};
    s->count = 0;
    nearest->at = next.at;
    for (uint32_t i = 0; i < 3; i++) {
        s->points[s->count] = face[i];
        nearest->weights[s->count] = next.weights[i];
        s->count += next.weights[i] > 0;
    }
    return NEARER;
}

static separation separation_of(const simplex *s, const nearest_point *nearest) {
    double distance = sqrt(d3_dot(nearest->at, nearest->at));
    dvec3 on_a = {0, 0, 0};
    for (uint32_t i = 0; i < s->count; i++)
        on_a = d3_step(on_a, d3(s->points[i].on_a), nearest->weights[i]);
    return (separation){.normal = d3_round(d3_scale(nearest->at, -1 / distance)),
                        .gap = (float)distance,
                        .point = d3_round(on_a)};
}

bool zoe__separate_from(const convex *a, const convex *b, vec3 direction, float limit, uint64_t tie,
                        separation *found) {
    double far = (double)max_f(limit + a->radius + b->radius, 0);
    /* Nearer than this, the direction between the cores is mostly rounding. */
    double touching = (double)(0.02F * pair_tolerance(a, b));
    simplex s = {.count = 1, .points = {difference_support(a, b, direction)}};
    nearest_point nearest = {s.points[0].at, {1, 0, 0}};
    double lead = -d3_dot(nearest.at, d3(direction));
    if (lead > 0 && lead * lead > far * far * (double)v3_dot(direction, direction))
        return false;
    progress state = NEARER;
    for (uint32_t step = 0; step < MOST_STEPS && state == NEARER; step++) {
        double square = d3_dot(nearest.at, nearest.at);
        if (square <= touching * touching)
            break;
        support_point fresh = difference_support(a, b, v3_neg(d3_round(nearest.at)));
        lead = d3_dot(fresh.at, nearest.at);
        if (lead > 0 && lead * lead > far * far * square)
            return false;
        state = square - lead <= 1e-7 * square ? STALLED : grow(&s, fresh, &nearest);
    }
    if (state == ENCLOSED || d3_dot(nearest.at, nearest.at) <= touching * touching)
        *found =
            zoe__find_depth(a, b, &s, v3_is_zero(direction) ? zoe__tie_direction(tie) : direction);
    else
        *found = separation_of(&s, &nearest);

    found->gap -= a->radius + b->radius;
    found->point = v3_step(found->point, found->normal, a->radius + found->gap / 2);
    return found->gap <= limit;
}

bool zoe__separate_by_support(const convex *a, const convex *b, float limit, uint64_t tie,
                              separation *found) {
    return zoe__separate_from(a, b, v3_sub(middle_of(b), middle_of(a)), limit, tie, found);
}
