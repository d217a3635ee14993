/* Questions about one placed shape, for the query layer. These functions are pure, allocate nothing
 * and expect the default float mode.
 *
 * Convex shapes, planes and the parts of a compound are solid. Meshes and height fields are
 * surfaces with no inside. */
#ifndef ZOE_GEOMETRY_CAST_H
#define ZOE_GEOMETRY_CAST_H

#include "geometry/manifold.h"

typedef struct shape_hit {
    double fraction; /* Of the travel. */
    dvec3 point;     /* On the target, in the world. */
    vec3 normal;     /* Unit, out of the target; for a triangle, on the side that was hit. */
    uint32_t part;   /* The target's compound part or triangle; else 0. */
    /* The cast began inside a solid, or overlapping. Then the fraction is 0. A ray's point is its
     * origin and its normal is against its travel; a shape's are those of the shortest way out. */
    bool started_inside;
} shape_hit;

/* Takes a hit, and returns the largest fraction that is still wanted: the hit's own to find the
 * closest, the same as before to find all, or a negative one to stop. Hits come one for each part
 * or triangle, roughly but not strictly nearest first. Those at exactly that fraction still come,
 * so that the caller can break ties by `part`. */
typedef double (*hit_fn)(void *context, const shape_hit *hit);

typedef struct cast_path {
    vec3 travel;
    double most;     /* The largest fraction of the travel that is wanted, 0 to 1. */
    bool back_faces; /* Whether triangles are also hit from behind. */
} cast_path;

/* A ray that passes exactly between triangles hits at least one of them. Both casts return the last
 * value of `report`, or `path.most` if there was no hit. */
double zoe__cast_ray(const placed_shape *target, dvec3 origin, cast_path path, hit_fn report,
                     void *context);

/* `mover` is convex or a compound, and does not turn. It stops within a thousandth of its thickness
 * of the target, and at most 0.1 mm from it. What it starts out touching, but moves along or away
 * from, is not hit. A compound mover may hit one part of the target once with each of its own. */
double zoe__cast_shape(const placed_shape *target, const placed_shape *mover, cast_path path,
                       hit_fn report, void *context);

typedef struct shape_gap {
    float distance;   /* Negative in overlap: the depth of the deepest pair of pieces. */
    vec3 normal;      /* Unit, from a to b. */
    dvec3 on_a, on_b; /* In the world. */
    uint32_t part_a, part_b;
} shape_gap;

/* Where two shapes are closest, preferring the lowest parts in a tie. False if that is over
 * `limit`, which may be FLT_MAX, or if neither is convex or a compound. */
bool zoe__find_gap(const placed_shape *a, const placed_shape *b, float limit, shape_gap *found);

/* The same with a point as b. From inside a solid, `on_a` is the nearest point of its surface. */
bool zoe__find_closest_point(const placed_shape *a, dvec3 point, float limit, shape_gap *found);

#endif
