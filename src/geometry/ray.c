/* Rays, in double and in the target's own frame. A convex solid trims the span of the ray that is
 * inside it. Triangles use the watertight test of Woop, Benthin and Wald (2013). */
#include "geometry/cast.h"
#include "geometry/pieces.h"
#include "geometry/sweep_walk.h"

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
static ray_span span_in_ball(dvec3 origin, dvec3 travel, float radius) {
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

static ray_span span_in_cylinder(const ray *r, const zoe_shape *shape) {
    ray_span span = span_in_ball((dvec3){r->origin.x, 0, r->origin.z},
                                 (dvec3){r->travel.x, 0, r->travel.z}, shape->radius);
    trim_to_slab(r, (dvec3){0, 1, 0}, shape->half_extents.y, &span);
    return span;
}

static ray_span span_in_capsule(const ray *r, const zoe_shape *shape) {
    ray_span span = span_in_cylinder(r, shape);
    if (span.enter > span.leave)
        span = (ray_span){DBL_MAX, -DBL_MAX, {0, 0, 0}};
    for (uint32_t end = 0; end < 2; end++) {
        vec3 to_end = v3(0, end ? shape->half_extents.y : -shape->half_extents.y, 0);
        ray_span cap = span_in_ball(dv3_add(r->origin, to_end), r->travel, shape->radius);
        span.normal = cap.enter <= span.enter ? cap.normal : span.normal;
        span.enter = min_d(span.enter, cap.enter);
        span.leave = max_d(span.leave, cap.leave);
    }
    return span;
}

static ray_span span_in_solid(const ray *r, const zoe_shape *shape) {
    ray_span span = WHOLE_LINE;
    switch (shape->type) {
    case ZOE_SHAPE_SPHERE:
        return span_in_ball(r->origin, r->travel, shape->radius);
    case ZOE_SHAPE_CAPSULE:
        return span_in_capsule(r, shape);
    case ZOE_SHAPE_CYLINDER:
        return span_in_cylinder(r, shape);
    case ZOE_SHAPE_BOX:
        trim_to_slab(r, (dvec3){1, 0, 0}, shape->half_extents.x, &span);
        trim_to_slab(r, (dvec3){0, 1, 0}, shape->half_extents.y, &span);
        trim_to_slab(r, (dvec3){0, 0, 1}, shape->half_extents.z, &span);
        return span;
    case ZOE_SHAPE_PLANE:
        trim_to_plane(r, (dvec3){0, 1, 0}, 0, &span);
        return span;
    default:
        for (uint32_t i = 0; i < shape->solid->face_count && span.enter <= span.leave; i++) {
            const hull_face *face = &shape->solid->faces[i];
            trim_to_plane(r, d3(face->normal), (double)face->offset, &span);
        }
        return span;
    }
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

static void report_hit(ray_cast *cast, double fraction, quat rotation, dvec3 normal,
                       uint32_t part) {
    shape_hit hit = {.fraction = max_d(fraction, 0), .part = part, .started_inside = fraction < 0};
    hit.point = d3_step(cast->origin, d3(cast->path.travel), hit.fraction);
    hit.normal =
        hit.started_inside
            ? v3_unit_or(v3_neg(cast->path.travel), v3(0, 1, 0))
            : quat_rotate(rotation, d3_round(d3_scale(normal, 1 / sqrt(d3_dot(normal, normal)))));
    cast->path.most = cast->report(cast->context, &hit);
}

static void cast_at_solid(ray_cast *cast, const placed_shape *solid, uint32_t part) {
    ray r = ray_in(solid, cast);
    ray_span span = span_in_solid(&r, solid->shape);
    /* A ray that starts on the surface and leaves at once has hit nothing. */
    if (span.enter <= span.leave && span.leave > 0 && span.enter <= cast->path.most)
        report_hit(cast, span.enter, solid->rotation, span.normal, part);
}

/* Two directions across a ray, to flatten triangles along it. */
typedef struct ray_view {
    dvec3 origin, right, up;
} ray_view;

static ray_view view_along(const ray *r) {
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

static void cast_at_triangle(ray_cast *cast, const ray *r, quat rotation, const triangle *t) {
    dvec3 area = d3_area(d3(t->corners[0]), d3(t->corners[1]), d3(t->corners[2]));
    double rate = d3_dot(area, r->travel);
    if (rate == 0 || (rate > 0 && !cast->path.back_faces))
        return;
    double fraction = d3_dot(area, d3_sub(d3(t->corners[0]), r->origin)) / rate;
    if (fraction >= 0 && fraction <= cast->path.most)
        report_hit(cast, fraction, rotation, d3_scale(area, -rate), t->index);
}

/* The tree is walked in float, so a ray from afar is first brought up to it. Returns how far. */
static double start_walk(const ray *r, const zoe_shape *shape, triangle_walk *walk) {
    double square = d3_dot(r->travel, r->travel);
    double extent = (double)shape->extent;
    double skipped = 0;
    if (d3_dot(r->origin, r->origin) > 16 * extent * extent && square > 0)
        skipped = max_d((-d3_dot(r->origin, r->travel) - 2 * extent * sqrt(square)) / square, 0);
    vec3 start = d3_round(d3_step(r->origin, r->travel, skipped));
    start_triangles(walk, shape,
                    bvh_probe_for(shape->tree, (aabb){start, start}, d3_round(r->travel)));
    return skipped;
}

/* A bit for each of four triangles that is not wholly to one side of the ray, seen along `across`.
 * `slack` covers the rounding of float. */
ALWAYS_INLINE uint32_t straddle(const quad3 *corners, dvec3 origin, dvec3 across, float slack) {
    vec3 direction = d3_round(across);
    float middle = (float)d3_dot(origin, across);
    quad a = quad3_dot(corners, direction);
    quad b = quad3_dot(corners + 1, direction);
    quad c = quad3_dot(corners + 2, direction);
    return quad_bits((quad_min(a, quad_min(b, c)) <= middle + slack) &
                     (quad_max(a, quad_max(b, c)) >= middle - slack));
}

ALWAYS_INLINE uint32_t near_ray(const ray_view *view, const zoe_shape *mesh, const uint32_t *ids,
                                uint32_t count) {
    const uint32_t *at[4];
    for (uint32_t i = 0; i < 4; i++)
        at[i] = mesh->desc.triangles + 3 * (size_t)ids[min_u(i, count - 1)];
    const vec3 *p = mesh->desc.points;
    quad3 corners[3];
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = quad3_of(p[at[0][k]], p[at[1][k]], p[at[2][k]], p[at[3][k]]);
    float slack = 4e-6F * mesh->extent;
    return straddle(corners, view->origin, view->right, slack) &
           straddle(corners, view->origin, view->up, slack) & ((1U << count) - 1);
}

static void cast_at_mesh(ray_cast *cast, const ray *r, const placed_shape *mesh,
                         const bvh_probe *probe, double skipped) {
    ray_view view = view_along(r);
    sweep_walk walk;
    sweep_start(&walk, mesh->shape->tree, probe);
    const uint32_t *ids;
    for (uint32_t count; (count = sweep_next(&walk, float_above(cast->path.most - skipped), &ids));)
        for (uint32_t bits = near_ray(&view, mesh->shape, ids, count); bits; bits &= bits - 1) {
            triangle t = mesh_triangle(&mesh->shape->desc, ids[__builtin_ctz(bits)]);
            if (pierces(&view, &t))
                cast_at_triangle(cast, r, mesh->rotation, &t);
        }
}

static void cast_at_tree(ray_cast *cast, const placed_shape *target) {
    ray r = ray_in(target, cast);
    triangle_walk walk;
    double skipped = start_walk(&r, target->shape, &walk);
    walk.boxes.probe.most = float_above(cast->path.most - skipped);
    if (target->shape->type == ZOE_SHAPE_COMPOUND) {
        for (const uint32_t *ids; bvh_next(&walk.boxes, &ids);) {
            piece part = compound_piece(target, ids[0]);
            cast_at_solid(cast, &part.placed, part.index);
            walk.boxes.probe.most = float_above(cast->path.most - skipped);
        }
    } else if (v3_is_zero(cast->path.travel)) {
        return;
    } else if (target->shape->type == ZOE_SHAPE_MESH) {
        cast_at_mesh(cast, &r, target, &walk.boxes.probe, skipped);
    } else {
        ray_view view = view_along(&r);
        while (zoe__next_triangles(&walk)) {
            for (uint32_t i = 0; i < walk.count; i++)
                if (pierces(&view, &walk.batch[i]))
                    cast_at_triangle(cast, &r, target->rotation, &walk.batch[i]);
            walk.boxes.probe.most = float_above(cast->path.most - skipped);
        }
    }
}

double zoe__cast_ray(const placed_shape *target, dvec3 origin, cast_path path, hit_fn report,
                     void *context) {
    ray_cast cast = {origin, path, report, context};
    if (target->shape->tree)
        cast_at_tree(&cast, target);
    else
        cast_at_solid(&cast, target, 0);
    return cast.path.most;
}
