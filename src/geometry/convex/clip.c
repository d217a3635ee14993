/* The part of one feature that lies over another's face. */
#include "geometry/convex/clip.h"

#include "geometry/convex/convex.h"

/* Four edges of a polygon, and the sides that stand on them. Spare lanes repeat the last edge. */
typedef struct four_edges {
    quad3 from, to;
    quad3 outward;
    quad bound, length; /* Along `outward`; and its own. */
    uint32_t bits;
} four_edges;

/* The sides run along `up`, about which the polygon is counter-clockwise. Returns its largest
 * coordinates. */
ALWAYS_INLINE quad take_edges(const feature *f, vec3 up, four_edges *groups) {
    quad size = quad_all(0);
    const vec3 *p = f->points;
    const uint32_t last = f->count - 1;
    for (uint32_t i = 0; i <= last; i += 4) {
        four_edges *e = &groups[i / 4];
        e->from =
            quad3_of(p[i], p[min_u(i + 1, last)], p[min_u(i + 2, last)], p[min_u(i + 3, last)]);
        const quad_mask inner = (quad_mask){0, 1, 2, 3} < (int32_t)(last - i);
        const vec3 next = p[min_u(i + 4, last)];
        e->to = (quad3){quad_select(inner, quad_shifted(e->from.x, next.x), quad_all(p->x)),
                        quad_select(inner, quad_shifted(e->from.y, next.y), quad_all(p->y)),
                        quad_select(inner, quad_shifted(e->from.z, next.z), quad_all(p->z))};
        e->outward = quad3_cross(quad3_sub(e->to, e->from), quad3_all(up));
        e->bound = quad3_dots(e->outward, e->from);
        e->length = quad_sqrt(quad3_dots(e->outward, e->outward));
        e->bits = (1U << min_u(f->count - i, 4)) - 1;
        size = quad_max(quad_max(size, quad_abs(e->from.x)),
                        quad_max(quad_abs(e->from.y), quad_abs(e->from.z)));
    }
    return size;
}

ALWAYS_INLINE void grow_sides(const feature *f, float by, four_edges *groups) {
    for (uint32_t i = 0; i < f->count; i += 4)
        groups[i / 4].bound += by * groups[i / 4].length;
}

/* How far four points are outside side `i`, times its length. */
ALWAYS_INLINE quad outside(const four_edges *groups, uint32_t i, const quad3 *points) {
    const four_edges *e = &groups[i / 4];
    const vec3 outward = v3(load_lane(&e->outward.x, i % 4), load_lane(&e->outward.y, i % 4),
                            load_lane(&e->outward.z, i % 4));
    return quad3_dot(points, outward) - load_lane(&e->bound, i % 4);
}

/* A hull's face may be a little bent. This plane is behind all its corners, so that no point
 * between them seems deeper than they are. */
ALWAYS_INLINE float least_offset(const feature *f, const four_edges *groups) {
    quad least = quad_all(FLT_MAX);
    for (uint32_t i = 0; i < f->count; i += 4)
        least = quad_min(least, quad3_dot(&groups[i / 4].from, f->normal));
    return -quad_peak(-least)[0];
}

typedef struct clipper {
    vec3 normal;
    float radius, limit;
    cloud_offer offer;
} clipper;

/* `points` are on the incident core, and `heights` are theirs over the face along the normal. */
ALWAYS_INLINE uint32_t offer_midway(clipper *c, uint32_t group, quad3 points, quad heights) {
    const quad gaps = heights - c->radius;
    return offer_points(&c->offer, group,
                        quad3_step(points, quad3_all(c->normal), -c->radius - 0.5F * gaps), gaps,
                        c->limit);
}

ALWAYS_INLINE void take_offer(const clipper *c, uint32_t bits, cloud *found) {
    for (; bits; bits &= bits - 1) {
        const uint32_t i = (uint32_t)__builtin_ctz(bits);
        cloud_gather(found, c->normal, offered_point(&c->offer, i), load_lane(c->offer.gaps, i));
    }
}

void zoe__clip_to_face(const feature *face, const feature *incident, vec3 normal, float radius,
                       float tolerance, float limit, cloud *found) {
    four_edges sides[FEATURE_POINTS / 4];
    four_edges edges[FEATURE_POINTS / 4];
    const quad size = take_edges(face, normal, sides);
    tolerance = clip_tolerance(
        tolerance, quad_peak(quad_max(size, take_edges(incident, v3_neg(normal), edges)))[0]);
    grow_sides(face, tolerance, sides);
    grow_sides(incident, -tolerance / 2, edges);
    clipper c;
    c.normal = normal;
    c.radius = radius;
    c.limit = limit;
    const float slant = 1 / v3_dot(face->normal, normal);
    for (const four_edges *e = edges; 4 * (e - edges) < incident->count; e++) {
        edge_spans spans = whole_edges();
        for (uint32_t i = 0; i < face->count; i++)
            cut_edges(&spans, outside(sides, i, &e->from), outside(sides, i, &e->to));
        const quad3 run = quad3_sub(e->to, e->from);
        uint32_t bits = span_ends(&spans, run, tolerance) & e->bits * 0x11;
        /* A segment's way back has only its start to add. */
        if (incident->count == 2)
            bits &= 0x11 | (quad_bits(~spans.start_cut) & 2);
        uint32_t near = 0;
        UNROLL for (uint32_t end = 0; end < 2; end++) {
            const quad3 points = quad3_step(e->from, run, end ? spans.last : spans.first);
            near |= offer_midway(&c, end, points,
                                 (quad3_dot(&points, face->normal) - face->offset) * slant);
        }
        take_offer(&c, bits & near, found);
    }
    for (const four_edges *e = sides; incident->count > 2 && 4 * (e - sides) < face->count; e++) {
        quad out = quad_all(-FLT_MAX);
        for (uint32_t i = 0; i < incident->count; i++)
            out = quad_max(out, outside(edges, i, &e->from));
        const uint32_t bits = quad_bits(out < 0.0F) & e->bits;
        if (bits == 0)
            continue;
        const quad heights =
            (least_offset(incident, edges) - quad3_dot(&e->from, incident->normal)) /
            v3_dot(incident->normal, normal);
        take_offer(
            &c,
            bits & offer_midway(&c, 0, quad3_step(e->from, quad3_all(normal), heights), heights),
            found);
    }
}
