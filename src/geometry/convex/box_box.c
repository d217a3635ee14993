/* Two boxes, by the fifteen separating axes of Gottschalk, Lin and Manocha (1996), three at a time.
 *
 * A face wins unless an edge pair is clearly better, and the larger box's face wins a near tie, so
 * a resting pair keeps one normal without any memory of the last tick. */
#include "geometry/convex/clip.h"
#include "geometry/convex/convex.h"

enum {
    FACES_OF_B = 3,
    EDGE_PAIRS = 6
};

/* b as a sees it. Lane j of rows[i] is a's axis i along b's axis j. */
typedef struct relative_box {
    quad rows[3], sizes[3];
    quad half_a, half_b;
    quad offset; /* In a's frame. */
} relative_box;

static inline quad3 transposed(const mat3 *m) {
    return quad3_of(m->x, m->y, m->z, v3_all(0));
}

static inline float best_of_three(quad values, uint32_t *lane) {
    float best = max_f(values[0], max_f(values[1], values[2]));
    *lane = (uint32_t)__builtin_ctz(quad_bits(values == best) | 4);
    return best;
}

/* The gaps along a's axis i crossed with each of b's, squared but keeping their sign. */
ALWAYS_INLINE quad edge_gaps(const relative_box *r, uint32_t i) {
    uint32_t j = (i + 1) % 3;
    uint32_t k = (i + 2) % 3;
    quad distance = quad_abs(r->offset[k] * r->rows[j] - r->offset[j] * r->rows[k]);
    quad span_a = r->half_a[j] * r->sizes[k] + r->half_a[k] * r->sizes[j];
    quad span_b = QUAD_SHUFFLE(r->half_b, 1, 2, 0, 3) * QUAD_SHUFFLE(r->sizes[i], 2, 0, 1, 3) +
                  QUAD_SHUFFLE(r->half_b, 2, 0, 1, 3) * QUAD_SHUFFLE(r->sizes[i], 1, 2, 0, 3);
    quad gap = distance - (span_a + span_b);
    quad square = r->rows[j] * r->rows[j] + r->rows[k] * r->rows[k];
    /* Edges that are nearly parallel give a noisy axis, and a face does as well. */
    quad least = quad_all(1e-5F);
    return quad_select(square > least, gap * quad_abs(gap) / quad_max(square, least),
                       quad_all(-FLT_MAX));
}

static inline void try_edges(const relative_box *r, float tolerance, separation *best) {
    quad gaps[3] = {edge_gaps(r, 0), edge_gaps(r, 1), edge_gaps(r, 2)};
    uint32_t j;
    float square = best_of_three(quad_max(gaps[0], quad_max(gaps[1], gaps[2])), &j);
    float gap = copysignf(sqrtf(fabsf(square)), square);
    if (gap > best->gap + tolerance) {
        uint32_t i = gaps[0][j] == square ? 0 : gaps[1][j] == square ? 1 : 2;
        best->gap = gap;
        best->axis = EDGE_PAIRS + 3 * i + j;
    }
}

static inline vec3 axis_direction(const convex *a, const convex *b, uint32_t axis) {
    if (axis < EDGE_PAIRS)
        return axis < FACES_OF_B ? mat3_column(&a->axes, axis)
                                 : mat3_column(&b->axes, axis - FACES_OF_B);
    uint32_t pair = axis - EDGE_PAIRS;
    vec3 across = v3_cross(mat3_column(&a->axes, pair / 3), mat3_column(&b->axes, pair % 3));
    return v3_scale(across, 1 / v3_length(across));
}

bool zoe__separate_boxes(const convex *a, const convex *b, float limit, uint64_t tie,
                         separation *found) {
    vec3 apart = v3_sub(b->origin, a->origin);
    quad3 axes_a = transposed(&a->axes);
    quad3 axes_b = transposed(&b->axes);
    relative_box r = {.rows = {quad3_dot(&axes_b, a->axes.x), quad3_dot(&axes_b, a->axes.y),
                               quad3_dot(&axes_b, a->axes.z)},
                      .half_a = quad_of(a->half, 0),
                      .half_b = quad_of(b->half, 0),
                      .offset = quad3_dot(&axes_a, apart)};
    for (uint32_t i = 0; i < 3; i++)
        r.sizes[i] = quad_abs(r.rows[i]);
    quad3 a_on_b = {r.sizes[0], r.sizes[1], r.sizes[2]};
    quad3 b_on_a = {quad_abs(quad3_dot(&axes_a, b->axes.x)),
                    quad_abs(quad3_dot(&axes_a, b->axes.y)),
                    quad_abs(quad3_dot(&axes_a, b->axes.z))};
    uint32_t face_a;
    uint32_t face_b;
    float gap_a =
        best_of_three(quad_abs(r.offset) - (r.half_a + quad3_dot(&b_on_a, b->half)), &face_a);
    float gap_b = best_of_three(
        quad_abs(quad3_dot(&axes_b, apart)) - (r.half_b + quad3_dot(&a_on_b, a->half)), &face_b);
    if (max_f(gap_a, gap_b) > limit)
        return false;
    float tolerance = pair_tolerance(a, b);
    bool b_is_larger = v3_dot(b->half, b->half) > v3_dot(a->half, a->half);
    bool use_b = gap_b > gap_a + (b_is_larger ? -tolerance : tolerance) / 2;
    found->gap = use_b ? gap_b : gap_a;
    found->axis = use_b ? FACES_OF_B + face_b : face_a;
    try_edges(&r, tolerance, found);
    if (found->gap > limit)
        return false;
    vec3 direction = axis_direction(a, b, found->axis);
    float side = v3_dot(direction, apart);
    if (side == 0)
        side = v3_dot(direction, zoe__tie_direction(tie));
    found->normal = v3_scale(direction, copysignf(1, side));
    return true;
}

/* A parallelogram, in the frame of the rectangle that it is clipped to. */
typedef struct slanted_face {
    quad middle, u, v;
} slanted_face;

ALWAYS_INLINE quad3 within(quad half, quad3 p) {
    return (quad3){quad_min(quad_max(p.x, quad_all(-half[0])), quad_all(half[0])),
                   quad_min(quad_max(p.y, quad_all(-half[1])), quad_all(half[1])), p.z};
}

/* Offers the ends of what is left of its edges, as groups 0 and 1. */
ALWAYS_INLINE uint32_t clip_edges(slanted_face f, quad half, float tolerance, float limit,
                                  cloud_offer *offer) {
    const quad3 u = quad3_all(quad_xyz(f.u));
    const quad3 v = quad3_all(quad_xyz(f.v));
    const quad3 from =
        quad3_step(quad3_step(quad3_all(quad_xyz(f.middle)), u, (quad){1, -1, -1, 1}), v,
                   (quad){1, 1, -1, -1});
    const quad3 to = {QUAD_SHUFFLE(from.x, 1, 2, 3, 0), QUAD_SHUFFLE(from.y, 1, 2, 3, 0),
                      QUAD_SHUFFLE(from.z, 1, 2, 3, 0)};
    const quad bound = half + tolerance;
    edge_spans spans = whole_edges();
    cut_edges(&spans, from.x - bound[0], to.x - bound[0]);
    cut_edges(&spans, -bound[0] - from.x, -bound[0] - to.x);
    cut_edges(&spans, from.y - bound[1], to.y - bound[1]);
    cut_edges(&spans, -bound[1] - from.y, -bound[1] - to.y);
    const quad3 run = quad3_sub(to, from);
    const quad3 firsts = within(half, quad3_step(from, run, spans.first));
    const quad3 lasts = within(half, quad3_step(from, run, spans.last));
    return span_ends(&spans, run, tolerance) & (offer_points(offer, 0, firsts, firsts.z, limit) |
                                                offer_points(offer, 1, lasts, lasts.z, limit));
}

/* Offers the rectangle's corners that are under it, as group 2. */
ALWAYS_INLINE uint32_t clip_corners(slanted_face f, quad half, float tolerance, float limit,
                                    cloud_offer *offer) {
    const quad x = half[0] * (quad){1, -1, -1, 1};
    const quad y = half[1] * (quad){1, 1, -1, -1};
    const float per_area = 1 / (f.u[0] * f.v[1] - f.u[1] * f.v[0]);
    const quad along_u = ((x - f.middle[0]) * f.v[1] - (y - f.middle[1]) * f.v[0]) * per_area;
    const quad along_v = ((y - f.middle[1]) * f.u[0] - (x - f.middle[0]) * f.u[1]) * per_area;
    const quad flat = quad_pairs(f.u, f.v) * quad_pairs(f.u, f.v);
    const quad most =
        1.0F - quad_sqrt(flat + QUAD_SHUFFLE(flat, 1, 0, 3, 2)) * (tolerance * fabsf(per_area));
    const quad z = f.middle[2] + along_u * f.u[2] + along_v * f.v[2];
    return quad_bits((quad_abs(along_u) < most[2]) & (quad_abs(along_v) < most[0])) << 8 &
           offer_points(offer, 2, (quad3){x, y, z}, z, limit);
}

/* `normal` leaves the face of `box` that lies across its `axis`. */
static void touch_face(const convex *box, uint32_t axis, vec3 normal, const convex *other,
                       float limit, cloud *found) {
    uint32_t next = (axis + 1) % 3;
    uint32_t last = (axis + 2) % 3;
    mat3 frame = {mat3_column(&box->axes, next), mat3_column(&box->axes, last), normal};
    quad3 into = transposed(&frame);
    vec3 center = v3_step(box->origin, normal, v3_at(box->half, axis));
    const quad axes[3] = {quad3_dot(&into, other->axes.x), quad3_dot(&into, other->axes.y),
                          quad3_dot(&into, other->axes.z)};
    quad half = quad_of(other->half, 0);
    uint32_t facing;
    best_of_three(quad_abs((quad){axes[0][2], axes[1][2], axes[2][2], 0}), &facing);
    quad middle = quad3_dot(&into, v3_sub(other->origin, center)) -
                  axes[facing] * copysignf(half[facing], axes[facing][2]);
    const slanted_face slanted = {middle, axes[(facing + 1) % 3] * half[(facing + 1) % 3],
                                  axes[(facing + 2) % 3] * half[(facing + 2) % 3]};
    const quad rectangle = {v3_at(box->half, next), v3_at(box->half, last), 0, 0};
    const float tolerance =
        clip_tolerance(0.1F * pair_tolerance(box, other),
                       quad_largest(quad_abs(middle) + quad_abs(slanted.u) + quad_abs(slanted.v)));
    cloud_offer offer;
    for (uint32_t bits = clip_edges(slanted, rectangle, tolerance, limit, &offer) |
                         clip_corners(slanted, rectangle, tolerance / 2, limit, &offer);
         bits; bits &= bits - 1) {
        const vec3 p = offered_point(&offer, (uint32_t)__builtin_ctz(bits));
        cloud_add(found, v3_add(center, mat3_apply(&frame, v3(p.x, p.y, p.z / 2))), p.z);
    }
}

/* The middle of the edge along `axis` that is furthest in `direction`, and how squarely the better
 * of the two faces beside it looks that way. */
static inline vec3 find_edge(const convex *box, uint32_t axis, vec3 direction, float *facing) {
    vec3 d = mat3_unapply(&box->axes, direction);
    *facing = v3_largest(v3_abs(d));
    return convex_point(box, v3(axis == 0 ? 0 : copysignf(box->half.x, d.x),
                                axis == 1 ? 0 : copysignf(box->half.y, d.y),
                                axis == 2 ? 0 : copysignf(box->half.z, d.z)));
}

static void touch_edges(const convex *a, const convex *b, separation apart, float limit,
                        cloud *found) {
    uint32_t i = (apart.axis - EDGE_PAIRS) / 3;
    uint32_t j = (apart.axis - EDGE_PAIRS) % 3;
    float facing_a;
    float facing_b;
    vec3 on_a = find_edge(a, i, apart.normal, &facing_a);
    vec3 on_b = find_edge(b, j, v3_neg(apart.normal), &facing_b);
    zoe__closest_on_segments(on_a, v3_scale(mat3_column(&a->axes, i), v3_at(a->half, i)), on_b,
                             v3_scale(mat3_column(&b->axes, j), v3_at(b->half, j)), &on_a, &on_b);
    apart.point = v3_scale(v3_add(on_a, on_b), 0.5F);
    /* Within a few degrees of a face, more of it is about to touch. */
    if (max_f(facing_a, facing_b) > 0.998F)
        zoe__touch_convex(a, b, &apart, limit, found);
    else
        cloud_add(found, apart.point, apart.gap);
}

void zoe__touch_boxes(const convex *a, const convex *b, const separation *apart, float limit,
                      cloud *found) {
    if (apart->axis >= EDGE_PAIRS) {
        touch_edges(a, b, *apart, limit, found);
        return;
    }
    if (apart->axis < FACES_OF_B)
        touch_face(a, apart->axis, apart->normal, b, limit, found);
    else
        touch_face(b, apart->axis - FACES_OF_B, v3_neg(apart->normal), a, limit, found);
}
