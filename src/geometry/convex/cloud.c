/* Choosing a manifold's points. */
#include "geometry/convex/cloud.h"

/* Not along any edge or diagonal that a scene is likely to have, so one point is furthest. */
static const vec3 SKEW = {0.83F, 0.47F, 0.29F};
/* Tipped so far, a patch's own depths hardly count. */
static const float STEEP_TILT = 10;

/* The first of the best, where a later score must be clearly higher: rounding then cannot make the
 * choice among the corners of a symmetric patch flicker. Returns `count` if none is over `floor`.
 */
static uint32_t clear_best(const float *scores, uint32_t count, float floor) {
    uint32_t best = count;
    for (uint32_t i = 0; i < count; i++) {
        best = scores[i] > floor ? i : best;
        floor = scores[i] > floor ? 1.01F * scores[i] : floor;
    }
    return best;
}

/* Scores each point by how far it is to the right of the line from `from` to `to`. */
static void score_outside(const cloud *all, const float *weights, vec3 normal, uint32_t from,
                          uint32_t to, float *scores) {
    vec3 outward = v3_cross(v3_sub(all->points[to], all->points[from]), normal);
    for (uint32_t i = 0; i < all->count; i++) {
        float area = v3_dot(v3_sub(all->points[i], all->points[from]), outward);
        scores[i] = max_f(scores[i], area * weights[i]);
    }
}

/* Chooses up to four corners in counter-clockwise order, starting from `chosen[0]`. */
static uint32_t choose_corners(const cloud *all, const float *weights, vec3 normal, float tolerance,
                               uint32_t *chosen) {
    float scores[CLOUD_POINTS];
    for (uint32_t i = 0; i < all->count; i++) {
        vec3 offset = v3_sub(all->points[i], all->points[chosen[0]]);
        scores[i] = v3_dot(offset, offset) * weights[i];
    }
    chosen[1] = clear_best(scores, all->count, tolerance * tolerance);
    if (chosen[1] == all->count)
        return 1;
    float sliver = tolerance * v3_length(v3_sub(all->points[chosen[1]], all->points[chosen[0]]));
    uint32_t count = 2;
    for (; count < MANIFOLD_POINTS; count++) {
        for (uint32_t i = 0; i < all->count; i++)
            scores[i] = 0;
        for (uint32_t i = 0; i < count; i++)
            score_outside(all, weights, normal, chosen[i], chosen[(i + 1) % count], scores);
        chosen[count] = clear_best(scores, all->count, sliver);
        if (chosen[count] == all->count)
            break;
        vec3 origin = all->points[chosen[0]];
        vec3 turn = v3_cross(v3_sub(all->points[chosen[1]], origin),
                             v3_sub(all->points[chosen[2]], origin));
        if (v3_dot(turn, normal) < 0) {
            uint32_t second = chosen[1];
            chosen[1] = chosen[2];
            chosen[2] = second;
        }
    }
    return count;
}

static void keep_chosen(cloud *all, const uint32_t *chosen, uint32_t count) {
    vec3 points[THINNED_POINTS];
    float gaps[THINNED_POINTS];
    ASSERT(count <= THINNED_POINTS);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = all->points[chosen[i]];
        gaps[i] = all->gaps[chosen[i]];
    }
    all->count = 0;
    for (uint32_t i = 0; i < count; i++)
        cloud_add(all, points[i], gaps[i]);
}

/* The point that would be deepest if each gap shrank by `tilt` times its place. */
static uint32_t deepest_under(const cloud *all, vec3 tilt) {
    uint32_t best = 0;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < all->count; i++) {
        float gap = all->gaps[i] - v3_dot(all->points[i], tilt);
        best = pick_u(gap < least, i, best);
        least = min_f(gap, least);
    }
    return best;
}

static float least_gap_among(const cloud *all, const uint32_t *chosen, uint32_t count) {
    float least = FLT_MAX;
    for (uint32_t i = 0; i < count; i++)
        least = min_f(least, all->gaps[chosen[i]]);
    return least;
}

void zoe__reduce_cloud(cloud *all, vec3 normal, float tolerance) {
    float least = least_gap_of(all);
    /* Points that touch count for more than those that only may. */
    float weights[CLOUD_POINTS];
    float span = tolerance;
    float most = least;
    for (uint32_t i = 0; i < all->count; i++) {
        weights[i] =
            1 / (1 + max_f(all->gaps[i] - max_f(least, 0) - tolerance, 0) / (10 * tolerance));
        most = max_f(most, all->gaps[i]);
        span = max_f(span, fabsf(v3_dot(v3_sub(all->points[i], all->points[0]), SKEW)));
    }
    /* The deepest under any tilt is a corner. A slight one breaks ties; and in a level patch, or
     * one that is pressed all over, a steep one keeps the choice from following every tremor. */
    bool level = most - least < 0.5F * tolerance || most < 0.25F * least;
    float tilt = level ? STEEP_TILT : 0.1F * tolerance / span;
    uint32_t chosen[MANIFOLD_POINTS] = {deepest_under(all, v3_scale(SKEW, tilt))};
    uint32_t count = choose_corners(all, weights, normal, tolerance, chosen);
    /* The deepest may be between the corners, and is kept too if there is room. */
    if (level && count < MANIFOLD_POINTS && least_gap_among(all, chosen, count) > least + tolerance)
        chosen[count++] = deepest_under(all, v3_all(0));
    keep_chosen(all, chosen, count);
}

/* SKEW, or failing that any direction, at right angles to the normal. */
static vec3 skew_across(vec3 normal) {
    vec3 across = v3_step(SKEW, normal, -v3_dot(SKEW, normal));
    return v3_dot(across, across) > 0.01F ? v3_unit_or(across, SKEW) : v3_perpendicular(normal);
}

void zoe__thin_cloud(cloud *all, vec3 normal) {
    static const float cosines[8] = {1, 0.7071F, 0, -0.7071F, -1, -0.7071F, 0, 0.7071F};
    vec3 u = skew_across(normal);
    vec3 v = v3_cross(normal, u);
    bool kept[CLOUD_POINTS] = {false};
    for (uint32_t k = 0; k < THINNED_POINTS; k++) {
        vec3 way = v3_step(v3_scale(u, cosines[k % 8]), v, cosines[(k + 6) % 8]);
        kept[deepest_under(all, v3_scale(way, k < 8 ? STEEP_TILT : k < 16 ? 0.003F : 0))] = true;
    }
    uint32_t count = all->count;
    all->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (kept[i])
            cloud_add(all, all->points[i], all->gaps[i]);
}

/* A gap that varies evenly from place to place. */
typedef struct gap_plane {
    vec3 origin, slope;
    float gap;
} gap_plane;

static float gap_at(const gap_plane *plane, vec3 point) {
    return plane->gap + v3_dot(v3_sub(point, plane->origin), plane->slope);
}

/* Through points i, j and k; or if they are in line, through the first two. */
static gap_plane plane_through(const cloud *all, vec3 normal, uint32_t i, uint32_t j, uint32_t k) {
    vec3 to_j = v3_sub(all->points[j], all->points[i]);
    vec3 to_k = v3_sub(all->points[k], all->points[i]);
    float rise_j = all->gaps[j] - all->gaps[i];
    float rise_k = all->gaps[k] - all->gaps[i];
    float area = v3_dot(v3_cross(to_j, to_k), normal);
    float square = v3_dot(to_j, to_j);
    vec3 slope =
        fabsf(area) > 1e-6F * square
            ? v3_scale(v3_cross(v3_step(v3_scale(to_k, rise_j), to_j, -rise_k), normal), 1 / area)
            : v3_scale(to_j, rise_j / max_f(square, FLT_MIN));
    return (gap_plane){all->points[i], slope, all->gaps[i]};
}

/* The two planes that a flat thing can lie in when it rests on these corners. */
static void span_corners(const cloud *all, vec3 normal, const uint32_t *c, uint32_t count,
                         gap_plane *planes) {
    planes[0] = planes[1] =
        plane_through(all, normal, c[0], c[min_u(1, count - 1)], c[min_u(2, count - 1)]);
    if (count < MANIFOLD_POINTS)
        return;
    /* The first three run counter-clockwise, and the last is outside one of their sides. */
    uint32_t side = 0;
    float most = -FLT_MAX;
    for (uint32_t i = 0; i < 3; i++) {
        vec3 from = all->points[c[i]];
        float out = v3_dot(v3_sub(all->points[c[3]], from),
                           v3_cross(v3_sub(all->points[c[(i + 1) % 3]], from), normal));
        side = out > most ? i : side;
        most = max_f(out, most);
    }
    uint32_t from = c[side];
    uint32_t to = c[(side + 1) % 3];
    uint32_t opposite = c[(side + 2) % 3];
    if (gap_at(planes, all->points[c[3]]) <= all->gaps[c[3]]) {
        planes[1] = plane_through(all, normal, from, to, c[3]);
    } else {
        planes[0] = plane_through(all, normal, opposite, c[3], from);
        planes[1] = plane_through(all, normal, opposite, c[3], to);
    }
}

uint32_t zoe__reduce_uneven_cloud(cloud *all, vec3 normal, float tolerance) {
    if (all->count <= MANIFOLD_POINTS) {
        zoe__reduce_cloud(all, normal, tolerance);
        return all->count;
    }
    /* The corners take no account of depth, so they stay the same while the body rocks. */
    float weights[CLOUD_POINTS];
    for (uint32_t i = 0; i < all->count; i++)
        weights[i] = 1;
    uint32_t corners[MANIFOLD_POINTS] = {
        deepest_under(all, v3_scale(skew_across(normal), STEEP_TILT))};
    uint32_t count = choose_corners(all, weights, normal, tolerance, corners);
    gap_plane planes[2];
    span_corners(all, normal, corners, count, planes);
    const float shown = least_gap_among(all, corners, count);
    cloud bumps;
    bumps.count = 0;
    bool even = true;
    for (uint32_t i = 0; i < all->count; i++) {
        float gap = all->gaps[i] + 0.2F * tolerance;
        bool stands_out =
            gap < max_f(gap_at(planes, all->points[i]), gap_at(planes + 1, all->points[i]));
        even &= !stands_out;
        if (stands_out || gap < shown)
            cloud_add(&bumps, all->points[i], all->gaps[i]);
    }
    if (even && bumps.count > 0) {
        zoe__reduce_cloud(all, normal, tolerance);
        return all->count;
    }
    keep_chosen(all, corners, count);
    if (bumps.count > 1)
        zoe__reduce_cloud(&bumps, normal, tolerance);
    for (uint32_t i = 0; i < bumps.count; i++)
        cloud_add(all, bumps.points[i], bumps.gaps[i]);
    return all->count <= MANIFOLD_POINTS ? all->count : count;
}
