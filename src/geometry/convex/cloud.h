/* The places where two shapes touch or soon may, and the choice of a few to stand for them all. */
#ifndef ZOE_GEOMETRY_CONVEX_CLOUD_H
#define ZOE_GEOMETRY_CONVEX_CLOUD_H

#include "base/invariant.h"
#include "geometry/manifold.h"

enum {
    CLOUD_POINTS = 72,
    THINNED_POINTS = 17
};

/* Candidates for a manifold's points. */
typedef struct cloud {
    uint32_t count;
    vec3 points[CLOUD_POINTS];
    float gaps[CLOUD_POINTS];
} cloud;

static inline void cloud_add(cloud *all, vec3 point, float gap) {
    ASSERT(all->count < CLOUD_POINTS);
    all->points[all->count] = point;
    all->gaps[all->count++] = gap;
}

static inline float least_gap_of(const cloud *all) {
    float least = FLT_MAX;
    for (uint32_t i = 0; i < all->count; i++)
        least = min_f(least, all->gaps[i]);
    return least;
}

/* Makes room, keeping at most THINNED_POINTS: the deepest, and those that would touch first under
 * slight and steep tilts each way. A corner outlasts any number of thinnings, in any order. */
void zoe__thin_cloud(cloud *all, vec3 normal);

/* Adds a point to a cloud that may be full. */
static inline void cloud_gather(cloud *all, vec3 normal, vec3 point, float gap) {
    if (all->count == CLOUD_POINTS)
        zoe__thin_cloud(all, normal);
    cloud_add(all, point, gap);
}

/* Leaves at most MANIFOLD_POINTS: the deepest, and those that span the most area with it. That is
 * right where two flat things meet, since the deepest is then a corner. */
void zoe__reduce_cloud(cloud *all, vec3 normal, float tolerance);

/* Between uneven things the deepest point may be a bump in the middle, and a body that had it in
 * place of a corner would rock for ever. So this leaves the corners, and then the bumps that stand
 * out from them, in at most two manifolds. Returns how many points make the first. */
uint32_t zoe__reduce_uneven_cloud(cloud *all, vec3 normal, float tolerance);

/* Passes on a reduced cloud, whose frame has its origin at `shift` from a's, as manifolds that are
 * otherwise like `made`. The points from `split` on, if there are any, make a second one. Every
 * manifold begins here, so here one is dropped if its arithmetic has overflowed. */
static inline void emit_cloud(const cloud *all, uint32_t split, vec3 shift, manifold *made,
                              manifold_fn emit, void *context) {
    for (uint32_t first = 0; first < all->count; first = split, split = all->count) {
        made->count = split - first;
        ASSERT(made->count >= 1 && made->count <= MANIFOLD_POINTS);
        quad sum = quad_all(made->time);
        for (uint32_t i = 0; i < made->count; i++) {
            made->points[i] = v3_add(all->points[first + i], shift);
            made->gaps[i] = all->gaps[first + i];
            sum += quad_of(made->points[i], made->gaps[i]);
        }
        if (fabsf(v3_dot(made->normal, made->normal) - 1) < 0.01F &&
            quad_bits(quad_abs(sum) <= FLT_MAX) == 15)
            emit(context, made);
    }
}

static inline manifold blank_manifold(vec3 normal, float time) {
    return (manifold){.normal = normal, .time = time, .surface_a = {-1, -1}, .surface_b = {-1, -1}};
}

#endif
