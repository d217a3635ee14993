/* The fluid is what lies behind some planes. Mostly none of them cuts the solid, or only one. */
#include "geometry/immersion.h"

#include "geometry/convex/hull.h"
#include "geometry/immersion/tetrahedra.h"
#include "geometry/pieces.h"

typedef struct shore {
    const zoe_shape *solid;
    dvec3 origin;  /* The solid's, in the fluid's frame. */
    quat to_solid; /* From that frame. */
    bool dry;
    uint32_t count;
    cutting_plane cuts[MOST_CUTS]; /* In the solid's frame, the deepest first. */
} shore;

/* How far behind a plane the solid's centre is. */
static float depth_behind(const zoe_shape *solid, cutting_plane plane) {
    return plane.offset - v3_dot(solid->center, plane.normal);
}

/* The plane is in the fluid's frame. */
static void add_plane(shore *s, dvec3 normal, double offset) {
    const cutting_plane plane = {quat_rotate(s->to_solid, d3_round(normal)),
                                 (float)(offset - d3_dot(normal, s->origin))};
    float depth = depth_behind(s->solid, plane);
    if (s->dry || depth >= s->solid->bounding_radius ||
        depth >= zoe__reach_along(s->solid, quat_identity(), plane.normal))
        return;
    s->dry = -depth >= zoe__reach_along(s->solid, quat_identity(), v3_neg(plane.normal));
    uint32_t at = s->count;
    s->count = min_u(at + 1, MOST_CUTS);
    for (; at > 0 && depth_behind(s->solid, s->cuts[at - 1]) > depth; at--)
        if (at < MOST_CUTS)
            s->cuts[at] = s->cuts[at - 1];
    if (at < MOST_CUTS)
        s->cuts[at] = plane;
}

static void add_slab(shore *s, dvec3 normal, float half) {
    add_plane(s, normal, (double)half);
    add_plane(s, d3_scale(normal, -1), (double)half);
}

/* The tangent nearest the solid's centre, of what is within `radius` of a segment along y. */
static void add_tangent(shore *s, float radius, float half_height) {
    dvec3 out = dv3_add(s->origin, quat_unrotate(s->to_solid, s->solid->center));
    double along = min_d(max_d(out.y, -(double)half_height), (double)half_height);
    out.y -= along;
    double length = sqrt(d3_dot(out, out));
    dvec3 normal = length > 1e-12 ? d3_scale(out, 1 / length) : (dvec3){1, 0, 0};
    add_plane(s, normal, normal.y * along + (double)radius);
}

static void add_surface(shore *s, const zoe_shape *fluid) {
    const vec3 half = fluid->half_extents;
    if (fluid->kind->half_space) {
        add_plane(s, (dvec3){0, 1, 0}, 0);
    } else if (fluid->kind->core == CORE_BOX) {
        add_slab(s, (dvec3){0, 1, 0}, half.y);
        add_slab(s, (dvec3){1, 0, 0}, half.x);
        add_slab(s, (dvec3){0, 0, 1}, half.z);
    } else if (fluid->kind->core == CORE_CYLINDER) {
        add_slab(s, (dvec3){0, 1, 0}, half.y);
        add_tangent(s, fluid->radius, FLT_MAX);
    } else if (fluid->kind->core == CORE_HULL) {
        const hull_face *faces = fluid->solid->faces;
        for (uint32_t i = 0; i < fluid->solid->face_count; i++)
            add_plane(s, d3(faces[i].normal), (double)faces[i].offset);
    } else {
        add_tangent(s, fluid->radius, half.y);
    }
}

/* Exact for one plane. Each further one takes its own share of what is left. */
static immersion cut_ball(const zoe_shape *ball, const cutting_plane *cuts, uint32_t count) {
    immersion found = {.volume = ball->volume};
    for (const cutting_plane *plane = cuts; plane < cuts + count; plane++) {
        float cap = clamp_f(1 + plane->offset / ball->radius, 0, 2); /* Its height, in radii. */
        found.volume *= cap * cap * (3 - cap) / 4;
        found.middle = v3_step(found.middle, plane->normal,
                               -0.75F * ball->radius * (2 - cap) * (2 - cap) / (3 - cap));
    }
    return found;
}

immersion zoe__immerse(const placed_shape *solid, const placed_shape *fluid) {
    const zoe_shape *shape = solid->shape;
    shore s = {.solid = shape,
               .origin = position_in(fluid, solid->position),
               .to_solid = quat_mul(quat_inverse(solid->rotation), fluid->rotation)};
    add_surface(&s, fluid->shape);
    if (s.dry)
        return (immersion){0};
    immersion found = s.count == 0       ? (immersion){shape->volume, shape->center}
                      : is_sphere(shape) ? cut_ball(shape, s.cuts, s.count)
                                         : zoe__cut_tetrahedra(shape, s.cuts, s.count);
    found.middle = quat_rotate(solid->rotation, found.middle);
    return found;
}
