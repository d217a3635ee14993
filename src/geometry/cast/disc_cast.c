#include "geometry/cast/disc_cast.h"

#include "geometry/materials.h"
#include "geometry/pieces.h"

/* A surface whose normal has less than this along `up` is a wall. That is about 72 degrees. */
#define LEAST_FACING 0.3F
/* How deep the disc may have sunk, and how round its rim is for a search; in radii. */
#define DEEPEST 0.9F
#define RIM 0.05F

enum {
    MOST_ADVANCES = 12
};

/* ---- Convex shapes, by conservative advancement from above */

static bool lower_on_convex(const disc *wheel, const placed_shape *ground, disc_hit *hit) {
    float rim = RIM * wheel->radius;
    convex tyre = {.kind = CORE_CYLINDER,
                   .radius = rim,
                   .thickness = wheel->radius,
                   .half = {wheel->radius - rim, 0, 0},
                   .axes = {wheel->up, v3_cross(wheel->ahead, wheel->up), wheel->ahead}};
    convex solid;
    zoe__place_convex(ground, wheel->center, 2 * wheel->radius + max_f(hit->drop, 0), &solid);
    float tolerance = 1e-4F * wheel->radius;
    float drop = -DEEPEST * wheel->radius;
    separation apart = {0};
    for (uint32_t step = 0; step < MOST_ADVANCES; step++) {
        tyre.origin = v3_scale(wheel->up, -drop);
        /* The shortcuts for round shapes would take the disc for a true cylinder. */
        if (!(solid.kind == CORE_BOX ? zoe__separate : zoe__separate_by_support)(
                &solid, &tyre, hit->drop - drop, 0, &apart))
            return false;
        float facing = v3_dot(apart.normal, wheel->up);
        if (!(facing >= LEAST_FACING) || (step == 0 && apart.gap < 0))
            return false;
        drop += apart.gap / facing;
        if (!(drop < hit->drop))
            return false;
        if (apart.gap < tolerance)
            break;
    }
    *hit = (disc_hit){drop, apart.normal, 0, 0, {-1, -1}};
    return true;
}

/* ---- Triangles. Each is cut by the disc's plane, which leaves a circle and a segment. */

/* The disc in a mesh's frame, and a point in the disc's: x is ahead, y up and z along the axle. */
typedef struct disc_frame {
    dvec3 center, x, y, z;
    double radius;
} disc_frame;

static dvec3 seen_from(const disc_frame *frame, vec3 point) {
    dvec3 out = d3_sub(d3(point), frame->center);
    return (dvec3){d3_dot(out, frame->x), d3_dot(out, frame->y), d3_dot(out, frame->z)};
}

/* Finds the ends of the segment, the rearmost first. False if the plane misses the triangle. */
static bool cut(const dvec3 corners[3], dvec3 ends[2]) {
    ends[0].x = DBL_MAX;
    ends[1].x = -DBL_MAX;
    for (uint32_t k = 0; k < 3; k++) {
        dvec3 from = corners[k];
        dvec3 to = corners[(k + 1) % 3];
        if (from.z != 0 && (to.z == 0 || (from.z < 0) == (to.z < 0)))
            continue;
        dvec3 at = from.z == 0 ? from : d3_step(from, d3_sub(to, from), from.z / (from.z - to.z));
        ends[0] = at.x < ends[0].x ? at : ends[0];
        ends[1] = at.x > ends[1].x ? at : ends[1];
    }
    return ends[0].x <= ends[1].x;
}

/* The normal that it gives is in the disc's frame. */
static bool lower_on_triangle(const disc_frame *frame, const triangle *t, disc_hit *hit) {
    const dvec3 corners[] = {seen_from(frame, t->corners[0]), seen_from(frame, t->corners[1]),
                             seen_from(frame, t->corners[2])};
    dvec3 ends[2] = {{0}};
    if (!cut(corners, ends))
        return false;
    dvec3 normal = d3_area(corners[0], corners[1], corners[2]);
    normal = d3_scale(normal, 1 / sqrt(max_d(d3_dot(normal, normal), 1e-100)));
    if (normal.y < (double)LEAST_FACING)
        return false;
    double radius = frame->radius;
    double in_plane = sqrt(normal.x * normal.x + normal.y * normal.y);
    double foot = -radius * normal.x / in_plane;
    double drop = -(d3_dot(normal, corners[0]) + radius * in_plane) / normal.y;
    if (foot < ends[0].x || foot > ends[1].x) {
        dvec3 end = ends[foot > ends[1].x];
        double rise = sqrt(max_d(radius * radius - end.x * end.x, 0));
        drop = -end.y - rise;
        normal = (dvec3){-end.x * in_plane / radius, rise * in_plane / radius, normal.z};
    }
    if (normal.y < (double)LEAST_FACING || !((float)drop < hit->drop) ||
        drop < -(double)DEEPEST * radius)
        return false;
    *hit = (disc_hit){(float)drop, d3_round(normal), t->index, 0, {-1, -1}};
    return true;
}

static bool lower_on_triangles(const disc_frame *frame, const placed_shape *ground,
                               triangle_walk *walk, disc_hit *hit) {
    bool found = false;
    while (zoe__next_triangles(walk))
        for (uint32_t i = 0; i < walk->count; i++)
            found |= lower_on_triangle(frame, &walk->batch[i], hit);
    if (!found)
        return false;
    const mat3 axes = {d3_round(frame->x), d3_round(frame->y), d3_round(frame->z)};
    hit->normal = quat_rotate(ground->rotation, mat3_apply(&axes, hit->normal));
    const part_material made_of = material_at(ground->shape, hit->part);
    hit->finish = made_of.surface;
    hit->material = made_of.number;
    return true;
}

static bool lower_on_parts(const disc *wheel, const placed_shape *ground, bvh_walk *walk,
                           disc_hit *hit) {
    bool found = false;
    for (const uint32_t *ids; bvh_next(walk, &ids);) {
        const piece part = compound_piece(ground, ids[0]);
        if (!lower_on_convex(wheel, &part.placed, hit))
            continue;
        hit->part = part.index;
        hit->finish = part.material;
        found = true;
    }
    return found;
}

static float half_width(float radius, float along_axle) {
    return radius * sqrtf(max_f(1 - along_axle * along_axle, 0)) + RIM * radius;
}

bool zoe__lower_disc(const disc *wheel, const placed_shape *ground, disc_hit *hit) {
    if (!ground->shape->tree)
        return lower_on_convex(wheel, ground, hit);
    vec3 ahead = quat_unrotate(ground->rotation, wheel->ahead);
    vec3 up = quat_unrotate(ground->rotation, wheel->up);
    vec3 axle = v3_cross(ahead, up);
    const disc_frame frame = {position_in(ground, wheel->center), d3(ahead), d3(up), d3(axle),
                              (double)wheel->radius};
    vec3 half = v3(half_width(wheel->radius, axle.x), half_width(wheel->radius, axle.y),
                   half_width(wheel->radius, axle.z));
    triangle_walk walk;
    start_triangles(&walk, ground->shape,
                    bvh_probe_for(ground->shape->tree,
                                  aabb_at(frame.center, (aabb){v3_neg(half), half}),
                                  v3_scale(up, -max_f(hit->drop, 0))));
    return is_compound(ground->shape) ? lower_on_parts(wheel, ground, &walk.boxes, hit)
                                      : lower_on_triangles(&frame, ground, &walk, hit);
}
