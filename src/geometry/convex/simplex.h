/* What the distance and depth searches share: points of the difference a - b of two cores. Support
 * points are floats, but all that is derived from them is double, so thin simplices do no harm. */
#ifndef ZOE_GEOMETRY_CONVEX_SIMPLEX_H
#define ZOE_GEOMETRY_CONVEX_SIMPLEX_H

#include "geometry/convex/convex.h"

typedef struct support_point {
    dvec3 at;
    vec3 on_a;
} support_point;

typedef struct simplex {
    uint32_t count;
    support_point points[4];
} simplex;

/* The point of a triangle, or of part of it, nearest the origin. */
typedef struct nearest_point {
    dvec3 at;
    double weights[3]; /* Exactly 0 for a corner that is not needed. */
} nearest_point;

ALWAYS_INLINE support_point difference_support(const convex *a, const convex *b, vec3 direction) {
    vec3 on_a = core_support(a, direction);
    vec3 on_b = core_support(b, v3_neg(direction));
    return (support_point){d3_sub(d3(on_a), d3(on_b)), on_a};
}

nearest_point zoe__nearest_on_triangle(dvec3 p, dvec3 q, dvec3 r);

/* The separation of cores that overlap or touch, from a simplex that holds the origin. Its point is
 * on a's core. `lean` settles ties. */
separation zoe__find_depth(const convex *a, const convex *b, const simplex *start, vec3 lean);

#endif
