/* The overlap of two convex polygons, four edges at a time and with no branch on where they lie.
 *
 * Its corners are the ends of what is left of each edge of the one within the other, and the
 * other's own corners that are within the one. What is within a tolerance of a side counts as
 * inside, so that flush edges make no slivers. */
#ifndef ZOE_GEOMETRY_CONVEX_CLIP_H
#define ZOE_GEOMETRY_CONVEX_CLIP_H

#include "geometry/convex/cloud.h"
#include "geometry/wide.h"

/* An edge that is further than this outside a side is dropped, and a corner that is half as far
 * inside is kept. Rounding, in coordinates up to `size`, must not let both go. */
static inline float clip_tolerance(float wanted, float size) {
    return wanted + 2e-6F * size;
}

/* What is left of four edges, in shares of their lengths. */
typedef struct edge_spans {
    quad first, last;
    quad_mask start_cut, end_cut;
} edge_spans;

ALWAYS_INLINE edge_spans whole_edges(void) {
    return (edge_spans){.last = quad_all(1)};
}

/* Cuts them at a side, which their ends are this far outside, past the tolerance. */
ALWAYS_INLINE void cut_edges(edge_spans *s, quad start_out, quad end_out) {
    const quad crossing = start_out / (start_out - end_out);
    s->first = quad_max(s->first, quad_where(start_out > 0.0F, crossing));
    s->last = quad_min(s->last, quad_select(end_out > 0.0F, crossing, s->last));
    s->start_cut |= start_out > 0.0F;
    s->end_cut |= end_out > 0.0F;
}

/* A bit for each edge whose first point is a corner of the overlap, and then one for each whose
 * last is. An end that is not cut is the next edge's start, and stands for a cut just beside it. */
ALWAYS_INLINE uint32_t span_ends(const edge_spans *s, quad3 edges, float tolerance) {
    const quad share = s->last - s->first;
    const quad_mask whole = (s->start_cut & s->end_cut) |
                            (share * share * quad3_dots(edges, edges) > 4 * tolerance * tolerance);
    const quad_mask left = share >= 0.0F;
    return quad_bits(left & (~s->start_cut | whole)) | quad_bits(left & s->end_cut & whole) << 4;
}

enum {
    CANDIDATES = 12
};

/* Points in fours, of which some will be wanted. */
typedef struct cloud_offer {
    quad x[CANDIDATES / 4], y[CANDIDATES / 4], z[CANDIDATES / 4], gaps[CANDIDATES / 4];
} cloud_offer;

/* Returns a bit for each of them that is under `limit`. */
ALWAYS_INLINE uint32_t offer_points(cloud_offer *offer, uint32_t group, quad3 points, quad gaps,
                                    float limit) {
    offer->x[group] = points.x;
    offer->y[group] = points.y;
    offer->z[group] = points.z;
    offer->gaps[group] = gaps;
    return quad_bits(gaps < limit) << 4 * group;
}

ALWAYS_INLINE vec3 offered_point(const cloud_offer *offer, uint32_t i) {
    return v3(load_lane(offer->x, i), load_lane(offer->y, i), load_lane(offer->z, i));
}

#endif
