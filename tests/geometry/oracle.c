#include "oracle.h"

#include "geometry/cast.h"

static placed_shape placed_part(const placed_shape *whole, uint32_t i) {
    const zoe_shape_part *part = &whole->shape->desc.parts[i];
    return (placed_shape){part->shape,
                          dv3_add(whole->position, quat_rotate(whole->rotation, part->position)),
                          quat_mul(whole->rotation, part->rotation)};
}

double oracle_reach(const placed_shape *shape, dvec3 direction) {
    const zoe_shape_desc *desc = &shape->shape->desc;
    dvec3 d = d3_rotate(quat_inverse(shape->rotation), direction);
    double most = desc->points || desc->parts ? -DBL_MAX : 0;
    for (uint32_t i = 0; desc->parts && i < desc->part_count; i++) {
        placed_shape part = placed_part(shape, i);
        most = fmax(most, oracle_reach(&part, direction));
    }
    if (desc->parts)
        return most;
    for (uint32_t i = 0; desc->points && i < desc->point_count; i++)
        most = max_d(most, d3_dot(d3(desc->points[i]), d));
    double girth = desc->type == ZOE_SHAPE_CYLINDER ? sqrt(d.x * d.x + d.z * d.z) : 1;
    return d3_dot(shape->position, direction) + most + girth * (double)desc->radius +
           fabs(d.y) * (double)desc->half_height +
           d3_dot((dvec3){fabs(d.x), fabs(d.y), fabs(d.z)}, d3(desc->half_extents));
}

static double shadow_gap(const placed_shape *a, const placed_shape *b, dvec3 direction) {
    dvec3 unit = d3_scale(direction, 1 / sqrt(d3_dot(direction, direction)));
    return -oracle_reach(a, unit) - oracle_reach(b, d3_scale(unit, -1));
}

double oracle_gap_along(const placed_shape *a, const placed_shape *b, vec3 direction) {
    return shadow_gap(a, b, d3(direction));
}

/* Random steps, which grow after a success and shrink after a failure. */
static double convex_gap(fixture *f, const placed_shape *a, const placed_shape *b) {
    vec3 best = v3(0, 1, 0);
    double most = -DBL_MAX;
    float step = 0.5F;
    for (uint32_t i = 0; i < 1200 && step > 1e-6F; i++) {
        vec3 tried = i < 100 ? any_direction(f) : v3_unit_or(v3_add(best, in_cube(f, step)), best);
        double gap = oracle_gap_along(a, b, tried);
        step = i < 100 ? step : min_f(step * (gap > most ? 1.5F : 0.98F), 0.5F);
        best = gap > most ? tried : best;
        most = max_d(gap, most);
    }
    return most;
}

static double surface_gap(fixture *f, const placed_shape *a, const placed_shape *b, double range) {
    size_t count;
    assert_ok(zoe_shape_triangulate(a->shape, NULL, 0, &count));
    vec3 *corners = test_calloc(3 * count, sizeof(vec3));
    assert_ok(zoe_shape_triangulate(a->shape, corners, count, &count));
    vec3 near = quat_unrotate(a->rotation, dv3_sub(b->position, a->position));
    double least = DBL_MAX;
    for (const vec3 *t = corners; t < corners + 3 * count; t += 3) {
        aabb box =
            aabb_grow((aabb){v3_min(t[0], v3_min(t[1], t[2])), v3_max(t[0], v3_max(t[1], t[2]))},
                      (float)range);
        zoe_shape one = {.desc = {.type = ZOE_SHAPE_HULL, .points = t, .point_count = 3}};
        if (aabb_meets(&box, &(aabb){near, near}))
            least = min_d(least, convex_gap(f, &(placed_shape){&one, a->position, a->rotation}, b));
    }
    test_free(corners);
    return least;
}

double oracle_gap(fixture *f, const placed_shape *a, const placed_shape *b, double range) {
    const placed_shape *whole = a->shape->desc.parts ? a : b;
    double least = DBL_MAX;
    for (uint32_t i = 0; whole->shape->desc.parts && i < whole->shape->desc.part_count; i++) {
        placed_shape part = placed_part(whole, i);
        least = min_d(least, oracle_gap(f, whole == a ? &part : a, whole == a ? b : &part, range));
    }
    if (whole->shape->desc.parts)
        return least;
    if (a->shape->desc.type != ZOE_SHAPE_PLANE)
        return is_solid(a->shape) ? convex_gap(f, a, b) : surface_gap(f, a, b, range);
    dvec3 down = d3_rotate(a->rotation, (dvec3){0, -1, 0});
    return d3_dot(a->position, down) - oracle_reach(b, down);
}

double oracle_gap_near(fixture *f, const placed_shape *a, const placed_shape *b, double range,
                       float claim) {
    double most = -DBL_MAX;
    for (uint32_t i = 0; i < 30 && most < (double)claim - 1e-3; i++)
        most = max_d(most, oracle_gap(f, a, b, range));
    return most;
}

/* This only chooses a pose, so it may use the library. */
void bring_within(const placed_shape *a, placed_shape *b, vec3 direction, float gap) {
    b->position = dv3_add(b->position,
                          v3_scale(direction, 2 * b->shape->extent + min_f(a->shape->extent, 3)));
    shape_gap found;
    for (uint32_t i = 0; i < 12 && zoe__find_gap(a, b, FLT_MAX, &found); i++)
        b->position =
            dv3_add(b->position, v3_scale(i < 8 ? direction : found.normal, gap - found.distance));
}
