/* Each vertex against the facets of the other leaf, and borders and creases against its edges.
 * Elsewhere the vertices keep edges from crossing by more than a little. */
#include "tick/soft/leaves.h"

#include "geometry/convex/convex.h"

/* A vertex over a ridge is over neither facet. So one that is this share of a facet outside it
 * counts, if the way to it leans from the normal by no more than that slope. */
#define RIDGE_SHARE 0.25F
#define RIDGE_SLOPE 0.8F
/* A vertex may be so many edges inside a closed surface, and still be put back outside. */
#define CLOSED_DEPTH 0.5F
/* A vertex of one has gone through a cloth if the cloth is behind it, within this cosine. */
#define POKED_COSINE 0.5F
/* Parts of one body keep at most this share of their distance at rest. */
#define REST_SHARE 0.6F
/* Edges meet only this far from their ends, and at a sine of at least that. */
#define EDGE_END 0.02F
#define CROSSING_SINE 0.1F

/* Four facets, one in each lane. */
typedef struct facet_lanes {
    quad3 corner, normal, way;
    quad3 duals[2]; /* Dotted with an offset from the corner, they give the other two weights. */
} facet_lanes;

ALWAYS_INLINE quad3 lanes_sub(quad3 a, quad3 b) {
    return (quad3){a.x - b.x, a.y - b.y, a.z - b.z};
}
ALWAYS_INLINE quad3 lanes_scale(quad3 a, quad s) {
    return (quad3){a.x * s, a.y * s, a.z * s};
}
ALWAYS_INLINE quad lanes_dot(quad3 a, quad3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
ALWAYS_INLINE quad3 lanes_cross(quad3 a, quad3 b) {
    return (quad3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
ALWAYS_INLINE quad3 lanes_all(quad v) {
    return (quad3){quad_all(v[0]), quad_all(v[1]), quad_all(v[2])};
}

static void load_facets(const group *g, leaf of, facet_lanes *out) {
    const quad *places = g->places + of.of->first;
    const quad *ways = g->ways + of.of->first;
    quad corners[3][4];
    quad mean[4];
    UNROLL for (uint32_t lane = 0; lane < 4; lane++) {
        const uint32_t *slots = of.facets[min_u(lane, of.count - 1)].slots;
        UNROLL for (uint32_t k = 0; k < 3; k++) corners[k][lane] = places[slots[k]];
        mean[lane] = (ways[slots[0]] + ways[slots[1]] + ways[slots[2]]) * (1.0F / 3);
    }
    out->corner = quad3_across(corners[0]);
    out->way = quad3_across(mean);
    const quad3 u = lanes_sub(quad3_across(corners[1]), out->corner);
    const quad3 v = lanes_sub(quad3_across(corners[2]), out->corner);
    const quad3 area = lanes_cross(u, v);
    const quad square = lanes_dot(area, area);
    quad per_area;
    UNROLL for (uint32_t lane = 0; lane < 4; lane++) per_area[lane] = sqrtf(square[lane]);
    per_area = 1.0F / per_area; /* A flat facet gives NaN below, which fails every test. */
    out->normal = lanes_scale(area, per_area);
    out->duals[0] = lanes_scale(lanes_cross(v, out->normal), per_area);
    out->duals[1] = lanes_scale(lanes_cross(out->normal, u), per_area);
}

static float kept_gap(const soft_search *s, const member *m, const touch *t) {
    if (!s->own)
        return s->thickness;
    vec3 apart = v3_all(0);
    for (uint32_t k = 0; k < 4; k++)
        apart = v3_step(apart, m->of->desc.vertices[m->of->vertex_in[t->slots[k] - m->first]],
                        t->weights[k]);
    return min_f(s->thickness, REST_SHARE * v3_length(apart));
}

static touch soft_touch(const soft_search *s, const member *a, const member *b) {
    return (touch){.friction = s->friction,
                   .proxy = NO_INDEX,
                   .members = {(uint32_t)(a - s->g->members), (uint32_t)(b - s->g->members)}};
}

static bool is_solid_to(const soft_search *s, const member *m) {
    return !s->own && m->has_inside;
}

static void touch_facet(soft_search *s, const member *m, uint32_t slot, const member *other,
                        const facet *f, quad normal, quad weights) {
    touch made = soft_touch(s, m, other);
    made.slots[0] = slot;
    for (uint32_t k = 0; k < 3; k++) {
        made.slots[k + 1] = other->first + f->slots[k];
        if (made.slots[k + 1] == slot)
            return;
    }
    const quad within = quad_max(weights, quad_all(0));
    const float sum = quad_sum(within);
    made.weights = QUAD_SHUFFLE(quad_with(within / -sum, 1), 3, 0, 1, 2);
    const quad apart = touch_sum(&made, s->g->places);
    const float height = quad_dot(apart, normal);
    made.normal = height < 0 && !is_solid_to(s, other) ? -normal : normal;
    if (height < 0 && s->own && m->of->desc.tetrahedra)
        return;
    const quad outward = s->g->outward[slot];
    if (is_solid_to(s, m) && quad_dot(made.normal, outward) > POKED_COSINE * quad_length(outward)) {
        if (other->of->closed || fabsf(height) > CLOSED_DEPTH * m->of->spacing)
            return;
        made.normal = -made.normal;
    }
    const float distance = quad_dot(apart, made.normal);
    const float outside =
        (sum - 1) /
        min_f(RIDGE_SLOPE * max_f(distance, 0) / other->of->spacing + FACET_TOLERANCE, RIDGE_SHARE);
    /* The gap that it keeps fades towards there, or the touch would come and go with a jerk. */
    if (outside < 1)
        zoe__add_touch(s->g, &made, distance - kept_gap(s, m, &made) * (1 - outside * outside),
                       s->scratch, &s->found);
}

static void touch_corner(soft_search *s, const member *m, uint32_t slot, leaf other,
                         const facet_lanes *f) {
    const quad3 offset = lanes_sub(lanes_all(s->g->places[slot]), f->corner);
    const quad3 way = lanes_sub(lanes_all(s->g->ways[slot]), f->way);
    const quad height = lanes_dot(offset, f->normal);
    const quad rise = lanes_dot(way, f->normal);
    const bool solid = is_solid_to(s, other.of);
    const quad gap = (solid ? height : quad_abs(height)) - s->thickness;
    const quad closing =
        quad_max(solid ? -rise : quad_select(height < 0, rise, -rise), quad_all(1e-20F));
    /* Where it will be over the facet when it gets there. */
    const quad time = quad_where(gap < closing, quad_max(gap, quad_all(0)) / closing);
    const quad u = lanes_dot(offset, f->duals[0]) + lanes_dot(way, f->duals[0]) * time;
    const quad v = lanes_dot(offset, f->duals[1]) + lanes_dot(way, f->duals[1]) * time;
    const quad w = 1.0F - u - v;
    const quad_mask near = (gap < closing + s->slack) &
                           (gap > -s->thickness - CLOSED_DEPTH * other.of->of->spacing) &
                           (u > -RIDGE_SHARE) & (v > -RIDGE_SHARE) & (w > -RIDGE_SHARE);
    for (uint32_t bits = quad_bits(near) & ((1U << other.count) - 1); bits; bits &= bits - 1) {
        const uint32_t k = (uint32_t)__builtin_ctz(bits);
        touch_facet(s, m, slot, other.of, &other.facets[k],
                    (quad){f->normal.x[k], f->normal.y[k], f->normal.z[k], 0},
                    (quad){w[k], u[k], v[k], 0});
    }
}

static void touch_corners(soft_search *s, leaf a, leaf b) {
    facet_lanes lanes;
    bool loaded = false;
    for (const facet *f = a.facets; f < a.facets + a.count; f++) {
        for (uint32_t bits = f->own_corners; bits; bits &= bits - 1) {
            if (!loaded)
                load_facets(s->g, b, &lanes);
            loaded = true;
            touch_corner(s, a.of, a.of->first + f->slots[__builtin_ctz(bits)], b, &lanes);
        }
    }
}

/* The first two slots are one edge's ends, and the last two the other's. */
static void touch_edge(soft_search *s, const member *m, touch *made) {
    const quad *places = s->g->places;
    const uint32_t *slots = made->slots;
    const quad u = places[slots[1]] - places[slots[0]];
    const quad v = places[slots[3]] - places[slots[2]];
    const quad across = quad_cross(u, v);
    const float square = quad_dot(across, across);
    if (square <= CROSSING_SINE * CROSSING_SINE * quad_dot(u, u) * quad_dot(v, v))
        return;
    const quad between = places[slots[2]] - places[slots[0]];
    const float a = quad_dot(quad_cross(between, v), across) / square;
    const float b = quad_dot(quad_cross(between, u), across) / square;
    if (!(min_f(a, b) > EDGE_END && max_f(a, b) < 1 - EDGE_END))
        return;
    const float height = -quad_dot(between, across) / sqrtf(square);
    made->weights = (quad){1 - a, a, b - 1, -b};
    made->normal = across * (signed_like(1, height) / sqrtf(square));
    const float gap = fabsf(height) - kept_gap(s, m, made);
    if (gap < max_f(-quad_dot(made->normal, touch_sum(made, s->g->ways)), 0) + s->slack)
        zoe__add_touch(s->g, made, gap, s->scratch, &s->found);
}

/* Between closed surfaces the normal must lead out of both, or it would keep one inside the other.
 */
static bool leads_out(const soft_search *s, const member *m, const facet *f, quad normal) {
    const quad *places = s->g->places + m->first;
    const quad first = places[f->slots[0]];
    return !is_solid_to(s, m) || quad_dot(normal, quad_cross(places[f->slots[1]] - first,
                                                             places[f->slots[2]] - first)) > 0;
}

static void touch_rim(soft_search *s, const member *m, const facet *own, uint32_t edge, leaf other,
                      bool rims_too) {
    for (const facet *f = other.facets; f < other.facets + other.count; f++) {
        for (uint32_t bits = f->own_edges & ~(rims_too ? 0U : f->rims); bits; bits &= bits - 1) {
            const uint32_t k = (uint32_t)__builtin_ctz(bits);
            const uint32_t count = s->found.count;
            touch made = soft_touch(s, m, other.of);
            made.slots[0] = m->first + own->slots[edge];
            made.slots[1] = m->first + own->slots[(edge + 1) % 3];
            made.slots[2] = other.of->first + f->slots[k];
            made.slots[3] = other.of->first + f->slots[(k + 1) % 3];
            touch_edge(s, m, &made);
            if (s->found.count > count &&
                !(leads_out(s, m, own, -made.normal) && leads_out(s, other.of, f, made.normal)))
                s->found.count = count;
        }
    }
}

static void touch_rims(soft_search *s, leaf a, leaf b, bool rims_too) {
    for (const facet *f = a.facets; f < a.facets + a.count; f++)
        for (uint32_t bits = f->rims; bits; bits &= bits - 1)
            touch_rim(s, a.of, f, (uint32_t)__builtin_ctz(bits), b, rims_too);
}

void zoe__touch_leaves(soft_search *s, leaf a, leaf b) {
    touch_corners(s, a, b);
    touch_corners(s, b, a);
    touch_rims(s, a, b, true);
    touch_rims(s, b, a, false);
}
