/* Rays, in double and in the target's own frame. A convex solid trims the span of the ray that is
 * inside it. Triangles use the watertight test of Woop, Benthin and Wald (2013). */
#ifndef ZOE_GEOMETRY_CAST_RAY_H
#define ZOE_GEOMETRY_CAST_RAY_H

#include "geometry/cast.h"
#include "geometry/pieces.h"

typedef struct ray {
    dvec3 origin, travel;
} ray;

typedef struct ray_span {
    double enter, leave;
    dvec3 normal; /* At `enter`, of any length. */
} ray_span;

static const ray_span WHOLE_LINE = {-DBL_MAX, DBL_MAX, {0, 0, 0}};

static inline void trim_to_plane(const ray *r, dvec3 normal, double offset, ray_span *span) {
    double height = d3_dot(r->origin, normal) - offset;
    double rate = d3_dot(r->travel, normal);
    if (rate == 0) {
        span->leave = height > 0 ? -DBL_MAX : span->leave;
        return;
    }
    double at = -height / rate;
    if (rate > 0) {
        span->leave = min_d(span->leave, at);
    } else if (at > span->enter) {
        span->enter = at;
        span->normal = normal;
    }
}

static inline void trim_to_slab(const ray *r, dvec3 axis, float half, ray_span *span) {
    trim_to_plane(r, axis, (double)half, span);
    trim_to_plane(r, d3_scale(axis, -1), (double)half, span);
}

/* Works from the closest approach, which loses nothing when the ray starts far away. */
static inline ray_span span_in_ball(dvec3 origin, dvec3 travel, float radius) {
    double square = d3_dot(travel, travel);
    double middle = square > 0 ? -d3_dot(origin, travel) / square : 0;
    dvec3 closest = d3_step(origin, travel, middle);
    double room = (double)radius * (double)radius - d3_dot(closest, closest);
    if (room < 0)
        return (ray_span){DBL_MAX, -DBL_MAX, {0, 0, 0}};
    if (square == 0)
        return WHOLE_LINE;
    double half = sqrt(room / square);
    return (ray_span){middle - half, middle + half, d3_step(closest, travel, -half)};
}

static inline ray_span span_in_cylinder(const ray *r, const zoe_shape *shape) {
    ray_span span = span_in_ball((dvec3){r->origin.x, 0, r->origin.z},
                                 (dvec3){r->travel.x, 0, r->travel.z}, shape->radius);
    trim_to_slab(r, (dvec3){0, 1, 0}, shape->half_extents.y, &span);
    return span;
}

typedef struct ray_cast {
    dvec3 origin;
    cast_path path;
    hit_fn report;
    void *context;
} ray_cast;

static inline ray ray_in(const placed_shape *frame, const ray_cast *cast) {
    if (v3_is_zero(quat_vector(frame->rotation)))
        return (ray){d3_sub(cast->origin, frame->position), d3(cast->path.travel)};
    return (ray){position_in(frame, cast->origin),
                 d3_rotate(quat_inverse(frame->rotation), d3(cast->path.travel))};
}

/* Reports a hit on a convex form, as the given part of the target. */
void zoe__cast_ray_at_convex(ray_cast *cast, const placed_shape *solid, uint32_t part);

/* Two directions across a ray, to flatten triangles along it. */
typedef struct ray_view {
    dvec3 origin, right, up;
} ray_view;

static inline ray_view view_along(const ray *r) {
    dvec3 d = r->travel;
    double most = max_d(fabs(d.x), max_d(fabs(d.y), fabs(d.z)));
    d = d3_scale(d, 1 / most);
    dvec3 right = fabs(d.x) > 0.5 ? (dvec3){d.y, -d.x, 0} : (dvec3){0, d.z, -d.y};
    return (ray_view){r->origin, right, d3_cross(d, right)};
}

/* A vertex flattens to the same floats in every triangle, and products of floats are exact in
 * double, so neighbours agree exactly on which side of their edge the ray is. */
static inline bool pierces(const ray_view *view, const triangle *t) {
    double x[3];
    double y[3];
    for (uint32_t k = 0; k < 3; k++) {
        dvec3 corner = d3_sub(d3(t->corners[k]), view->origin);
        x[k] = (double)(float)d3_dot(corner, view->right);
        y[k] = (double)(float)d3_dot(corner, view->up);
    }
    double u = x[1] * y[2] - x[2] * y[1];
    double v = x[2] * y[0] - x[0] * y[2];
    double w = x[0] * y[1] - x[1] * y[0];
    return (min_d(u, min_d(v, w)) >= 0) != (max_d(u, max_d(v, w)) <= 0);
}

/* Reports a hit on a triangle that the ray pierces. */
void zoe__cast_ray_at_triangle(ray_cast *cast, const ray *r, quat rotation, const triangle *t);

/* Reports the hits on any shape that is made of triangles. */
void zoe__cast_ray_at_triangles(ray_cast *cast, const placed_shape *target);

/* The tree is walked in float, so a ray from afar is first brought up to it. Returns how far. */
static inline double start_ray_walk(const ray *r, double most, const zoe_shape *shape,
                                    triangle_walk *walk) {
    double square = d3_dot(r->travel, r->travel);
    double extent = (double)shape->extent;
    double skipped = 0;
    if (d3_dot(r->origin, r->origin) > 16 * extent * extent && square > 0)
        skipped = max_d((-d3_dot(r->origin, r->travel) - 2 * extent * sqrt(square)) / square, 0);
    vec3 start = d3_round(d3_step(r->origin, r->travel, skipped));
    start_triangles(walk, shape,
                    bvh_probe_for(shape->tree, (aabb){start, start}, d3_round(r->travel)));
    walk->boxes.probe.most = float_above(most - skipped);
    return skipped;
}

#endif
