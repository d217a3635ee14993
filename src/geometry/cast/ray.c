/* Reporting what a ray hits. */
#include "geometry/cast/ray.h"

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

void zoe__cast_ray_at_convex(ray_cast *cast, const placed_shape *solid, uint32_t part) {
    ray r = ray_in(solid, cast);
    ray_span span = solid->shape->kind->span(&r, solid->shape);
    /* A ray that starts on the surface and leaves at once has hit nothing. */
    if (span.enter <= span.leave && span.leave > 0 && span.enter <= cast->path.most)
        report_hit(cast, span.enter, solid->rotation, span.normal, part);
}

void zoe__cast_ray_at_triangle(ray_cast *cast, const ray *r, quat rotation, const triangle *t) {
    dvec3 area = d3_area(d3(t->corners[0]), d3(t->corners[1]), d3(t->corners[2]));
    double rate = d3_dot(area, r->travel);
    if (rate == 0 || (rate > 0 && !cast->path.back_faces))
        return;
    double fraction = d3_dot(area, d3_sub(d3(t->corners[0]), r->origin)) / rate;
    if (fraction >= 0 && fraction <= cast->path.most)
        report_hit(cast, fraction, rotation, d3_scale(area, -rate), t->index);
}

void zoe__cast_ray_at_triangles(ray_cast *cast, const placed_shape *target) {
    if (v3_is_zero(cast->path.travel))
        return;
    ray r = ray_in(target, cast);
    triangle_walk walk;
    double skipped = start_ray_walk(&r, cast->path.most, target->shape, &walk);
    ray_view view = view_along(&r);
    while (zoe__next_triangles(&walk)) {
        for (uint32_t i = 0; i < walk.count; i++)
            if (pierces(&view, &walk.batch[i]))
                zoe__cast_ray_at_triangle(cast, &r, target->rotation, &walk.batch[i]);
        walk.boxes.probe.most = float_above(cast->path.most - skipped);
    }
}

double zoe__cast_ray(const placed_shape *target, dvec3 origin, cast_path path, hit_fn report,
                     void *context) {
    path.back_faces |= target->shape->two_sided;
    ray_cast cast = {origin, path, report, context};
    if (target->shape->tree)
        target->shape->kind->cast_ray(&cast, target);
    else
        zoe__cast_ray_at_convex(&cast, target, 0);
    return cast.path.most;
}
