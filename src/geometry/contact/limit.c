/* A shape against the inside of the world's limit. The limit curves towards the shape, so only the
 * corners of a core can touch it, each with its own normal. Corners whose normals nearly agree
 * share a manifold. */
#include "geometry/pieces.h"

enum {
    MOST_NORMALS = 8
};

typedef struct limit_group {
    vec3 normal;
    cloud touching;
} limit_group;

typedef struct limit_search {
    dvec3 offset; /* Of the shape's origin from the limit's centre. */
    vec3 travel;  /* Of the shape. */
    double radius;
    float wanted;
    float tolerance;
    bool planar;
    uint32_t count;
    limit_group groups[MOST_NORMALS];
} limit_search;

static dvec3 from_center(const limit_search *search, vec3 point) {
    dvec3 at = dv3_add(search->offset, point);
    return (dvec3){at.x, at.y, search->planar ? 0 : at.z};
}

static limit_group *group_for(limit_search *search, vec3 normal) {
    bool full = search->count == MOST_NORMALS;
    limit_group *best = full ? search->groups : NULL;
    float most = full ? -FLT_MAX : 0.9995F;
    for (uint32_t i = 0; i < search->count; i++) {
        float facing = v3_dot(search->groups[i].normal, normal);
        best = facing > most ? &search->groups[i] : best;
        most = max_f(facing, most);
    }
    if (!best) {
        ASSERT(search->count < MOST_NORMALS);
        best = &search->groups[search->count++];
        best->normal = normal;
        best->touching.count = 0;
    }
    return best;
}

/* When a point that starts inside, at `at`, would leave a sphere of `radius`; 0 if it would not. */
static double leaving_time(dvec3 at, dvec3 travel, double radius) {
    double room = radius * radius - d3_dot(at, at);
    double along = d3_dot(at, travel);
    double square = d3_dot(travel, travel);
    if (room <= 0 || square + 2 * along <= room)
        return 0;
    return (sqrt(along * along + square * room) - along) / square;
}

static void add_corner(limit_search *search, vec3 corner, float radius) {
    dvec3 at = from_center(search, corner);
    double inner = search->radius - (double)radius;
    if (inner - sqrt(d3_dot(at, at)) > (double)search->wanted)
        return;
    dvec3 hit = d3_step(at, d3(search->travel), leaving_time(at, d3(search->travel), inner));
    double distance = sqrt(d3_dot(hit, hit));
    if (!(distance >= 1e-12))
        return;
    dvec3 outward = d3_scale(hit, 1 / distance);
    vec3 normal = d3_round(outward);
    float gap = (float)(inner - d3_dot(at, outward));
    limit_group *group = group_for(search, normal);
    cloud_gather(&group->touching, group->normal, v3_step(corner, normal, radius + gap / 2), gap);
}

static void add_rims(limit_search *search, const convex *cylinder) {
    vec3 outward = v3_unit_or(d3_round(from_center(search, cylinder->origin)), cylinder->axes.x);
    vec3 across = v3_step(outward, cylinder->axes.y, -v3_dot(outward, cylinder->axes.y));
    for (uint32_t end = 0; end < 2; end++) {
        feature cap;
        zoe__find_feature(cylinder, v3_step(v3_scale(cylinder->axes.y, end ? 1 : -1), across, 0.5F),
                          &cap);
        for (uint32_t i = 0; i < cap.count; i++)
            add_corner(search, cap.points[i], 0);
    }
}

static void add_corners(limit_search *search, const convex *shape) {
    if (shape->kind == CORE_CYLINDER) {
        add_rims(search, shape);
    } else if (shape->kind == CORE_HULL) {
        for (uint32_t i = 0; i < shape->solid->vertex_count; i++)
            add_corner(search, convex_point(shape, shape->solid->vertices[i]), 0);
    } else {
        uint32_t count = shape->kind == CORE_BOX ? 8 : shape->half.y > 0 ? 2 : 1;
        for (uint32_t i = 0; i < count; i++) {
            vec3 signs = v3(i & 2 ? 1 : -1, i & 1 ? 1 : -1, i & 4 ? 1 : -1);
            add_corner(search, convex_point(shape, v3_mul(shape->half, signs)), shape->radius);
        }
    }
}

/* A group of several takes the normal at its middle, so that it favours none of its corners. */
static void emit_group(const limit_search *search, limit_group *group, const piece *part,
                       manifold_fn emit, void *context) {
    cloud *all = &group->touching;
    if (all->count > MANIFOLD_POINTS)
        zoe__reduce_cloud(all, group->normal, search->tolerance);
    vec3 normal = group->normal;
    if (all->count > 1 && v3_length(search->travel) < 0.02F) {
        dvec3 sum = {0, 0, 0};
        for (uint32_t i = 0; i < all->count; i++)
            sum = d3_add(sum, from_center(search, all->points[i]));
        normal = v3_unit_or(d3_round(sum), normal);
    }
    manifold made = blank_manifold(normal, 0);
    made.part_a = part->index;
    made.surface_a = part->material;
    emit_cloud(all, all->count, v3_all(0), &made, emit, context);
}

static void touch_limit(limit_search *search, const piece *part, manifold_fn emit, void *context) {
    convex shape;
    zoe__make_convex(part->placed.shape, d3_round(part->placed.position), part->placed.rotation,
                     &shape);
    search->count = 0;
    search->tolerance = pair_tolerance(&shape, &shape);
    add_corners(search, &shape);
    for (uint32_t i = 0; i < search->count; i++)
        emit_group(search, &search->groups[i], part, emit, context);
}

void zoe__find_limit_manifolds(const shape_pair *pair, float radius, bool planar, manifold_fn emit,
                               void *context) {
    const zoe_shape *shape = pair->a.shape;
    limit_search search;
    search.offset = d3_sub(pair->a.position, pair->b.position);
    search.travel = v3(-pair->travel.x, -pair->travel.y, planar ? 0 : -pair->travel.z);
    search.radius = (double)radius;
    search.wanted = pair->margin + v3_length(pair->travel);
    search.planar = planar;
    dvec3 at = from_center(&search, v3_all(0));
    const placed_shape center = {NULL, pair->b.position, quat_identity()};
    if (!is_solid(shape) || !is_sound(&pair->a, &center, pair->travel, pair->margin) ||
        sqrt(d3_dot(at, at)) + (double)(shape->extent + search.wanted) < search.radius)
        return;
    placed_shape whole = {shape, {0, 0, 0}, pair->a.rotation};
    for (uint32_t i = 0; i < max_u(shape->desc.part_count, 1); i++) {
        piece part = shape->desc.parts ? compound_piece(&whole, i) : whole_piece(&whole);
        touch_limit(&search, &part, emit, context);
    }
}
