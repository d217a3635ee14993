/* Vectors in double, for the few steps that float cannot bear, and four vectors side by side. Lanes
 * are never summed in an order that the compiler may choose, so the bits do not depend on it. */
#ifndef ZOE_GEOMETRY_WIDE_H
#define ZOE_GEOMETRY_WIDE_H

#include "base/invariant.h"
#include "base/quad.h"

static inline dvec3 d3(vec3 a) {
    return (dvec3){(double)a.x, (double)a.y, (double)a.z};
}
static inline vec3 d3_round(dvec3 a) {
    return v3((float)a.x, (float)a.y, (float)a.z);
}
static inline dvec3 d3_add(dvec3 a, dvec3 b) {
    return (dvec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline dvec3 d3_sub(dvec3 a, dvec3 b) {
    return (dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline dvec3 d3_scale(dvec3 a, double s) {
    return (dvec3){a.x * s, a.y * s, a.z * s};
}
static inline dvec3 d3_step(dvec3 a, dvec3 b, double s) {
    return d3_add(a, d3_scale(b, s));
}
static inline double d3_dot(dvec3 a, dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline dvec3 d3_cross(dvec3 a, dvec3 b) {
    return (dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/* Twice the area of a triangle, along its normal. */
static inline dvec3 d3_area(dvec3 a, dvec3 b, dvec3 c) {
    return d3_cross(d3_sub(b, a), d3_sub(c, a));
}
static inline double min_d(double a, double b) {
    return a < b ? a : b;
}
static inline double max_d(double a, double b) {
    return a > b ? a : b;
}

/* Divides out the rounding in the length of `q`, which would be a millimetre at 10 km. */
static inline dvec3 d3_rotate(quat q, dvec3 v) {
    dvec3 axis = d3(quat_vector(q));
    double w = (double)q.w;
    dvec3 twice = d3_scale(d3_cross(axis, v), 2 / (d3_dot(axis, axis) + w * w));
    return d3_add(d3_step(v, twice, w), d3_cross(axis, twice));
}

/* Four vectors. */
typedef struct quad3 {
    quad x, y, z;
} quad3;

static inline quad quad3_dot(const quad3 *a, vec3 b) {
    return a->x * b.x + a->y * b.y + a->z * b.z;
}

static inline quad3 quad3_all(vec3 a) {
    return (quad3){quad_all(a.x), quad_all(a.y), quad_all(a.z)};
}
static inline quad3 quad3_sub(quad3 a, quad3 b) {
    return (quad3){a.x - b.x, a.y - b.y, a.z - b.z};
}
/* a + b * s */
static inline quad3 quad3_step(quad3 a, quad3 b, quad s) {
    return (quad3){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
}
static inline quad quad3_dots(quad3 a, quad3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline quad3 quad3_cross(quad3 a, quad3 b) {
    return (quad3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The vectors of four quads, one in each lane. */
static inline quad3 quad3_across(const quad *four) {
    const quad low = __builtin_shufflevector(four[0], four[1], 0, 4, 1, 5);
    const quad high = __builtin_shufflevector(four[2], four[3], 0, 4, 1, 5);
    return (quad3){__builtin_shufflevector(low, high, 0, 1, 4, 5),
                   __builtin_shufflevector(low, high, 2, 3, 6, 7),
                   __builtin_shufflevector(__builtin_shufflevector(four[0], four[1], 2, 6, 3, 7),
                                           __builtin_shufflevector(four[2], four[3], 2, 6, 3, 7), 0,
                                           1, 4, 5)};
}

static inline quad3 quad3_of(vec3 a, vec3 b, vec3 c, vec3 d) {
    return (quad3){{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
}

#endif
