/* A convex shape against a mesh or a height field.
 *
 * Most triangles are settled by their plane alone: the shape is clear of it, or rests on it with
 * the triangle's own normal. Only one whose plane cuts the shape needs a search for an edge or a
 * corner, and those wait until the faces are known, since a face usually hides them. */
#include "geometry/contact/mesh_contact.h"

#include "geometry/contact/fence.h"
#include "geometry/materials.h"
#include "geometry/pieces.h"

enum {
    MOST_WAITING = 32
};

/* A triangle about the shape's start. */
typedef struct near_triangle {
    vec3 corners[3];
    vec3 normal;
    float offset;
    uint32_t index;
    vec3 lowest; /* The point of the shape's core, at its start, that is lowest under the normal. */
    float gap;   /* Between the plane and the shape, where the leg begins. */
} near_triangle;

typedef struct mesh_search {
    const zoe_shape *mesh;
    dvec3 start; /* Of the shape, in the mesh's frame. */
    convex shape;
    vec3 center;
    aabb bounds;
    float margin, limit, slop;
    float rounding; /* Of a float in the mesh's frame, and then some. */
    bool fast;
    /* The leg of the path that is being searched. */
    vec3 from, travel;
    float from_time;
    fence shut; /* The latest that shut out a triangle. */
    skimmed_planes skimmed;
    patch_set found;
} mesh_search;

/* Moves a plane that touches the shape at its start out to where the leg cannot reach. If the
 * triangle is beyond it, the rest of the walk leaves out what else is. */
static inline bool shuts_out(mesh_search *s, fence plane, const near_triangle *t,
                             bvh_probe *probe) {
    float way = s->fast ? s->margin + max_f(v3_dot(s->travel, plane.normal), 0) : s->limit;
    plane.offset += v3_dot(s->from, plane.normal) + way + s->found.tolerance;
    if (!is_beyond(plane, t->corners))
        return false;
    s->shut = plane;
    probe->fenced = true;
    probe->side = plane.normal;
    probe->beyond = (float)d3_dot(s->start, d3(plane.normal)) + plane.offset + s->rounding;
    return true;
}

/* False if the shape is behind the triangle or out of its reach. The plane is found in double, so
 * that a triangle kilometres wide is as exact under the shape as a small one. */
static inline bool approach(mesh_search *s, const triangle *t, bvh_probe *probe,
                            near_triangle *near) {
    dvec3 corners[3];
    for (uint32_t k = 0; k < 3; k++) {
        corners[k] = d3_sub(d3(t->corners[k]), s->start);
        near->corners[k] = d3_round(corners[k]);
    }
    if (is_beyond(s->shut, near->corners))
        return false;
    dvec3 area = d3_area(corners[0], corners[1], corners[2]);
    double scale = 1 / sqrt(max_d(d3_dot(area, area), 1e-100));
    near->normal = d3_round(d3_scale(area, scale));
    near->offset = (float)(d3_dot(area, corners[0]) * scale);
    near->index = t->index;
    if (v3_dot(s->center, near->normal) < near->offset || v3_is_zero(near->normal))
        return false;
    near->lowest = core_support(&s->shape, v3_neg(near->normal));
    near->gap =
        v3_dot(v3_add(near->lowest, s->from), near->normal) - near->offset - s->shape.radius;
    if (near->gap > s->margin) {
        fence below = {v3_neg(near->normal), s->shape.radius - v3_dot(near->lowest, near->normal)};
        if (shuts_out(s, below, near, probe) || near->gap > s->limit)
            return false;
    }
    /* A triangle that is over a sunken corner must stay, to lift it. */
    fence beside = zoe__fence_towards(&s->shape, near->corners);
    return v3_dot(beside.normal, near->normal) > 0.2F || !shuts_out(s, beside, near, probe);
}

static inline bool lies_over(const near_triangle *t, vec3 point, float tolerance) {
    for (uint32_t k = 0; k < 3; k++) {
        vec3 outward = v3_cross(v3_sub(t->corners[(k + 1) % 3], t->corners[k]), t->normal);
        float out = v3_dot(v3_sub(point, t->corners[k]), outward);
        if (out > 0 && out * out > tolerance * tolerance * v3_dot(outward, outward))
            return false;
    }
    return true;
}

static inline patch_plane plane_at(const mesh_search *s, const near_triangle *t, float time) {
    return (patch_plane){.normal = t->normal,
                         .offset = t->offset,
                         .moved = v3_step(s->from, s->travel, time),
                         .time = s->from_time + time * (1 - s->from_time),
                         .triangle = t->index,
                         .on_face = true,
                         .deep = t->gap + s->shape.radius < -s->slop};
}

/* Adds what of the shape is over the face. Returns whether that includes its lowest point. */
static bool touch_face(mesh_search *s, const near_triangle *t, patch_plane plane, bool over) {
    float gap = t->gap + v3_dot(v3_sub(plane.moved, s->from), t->normal);

    cloud points;
    points.count = 0;
    if (s->shape.kind != CORE_POINT) {
        feature face;
        feature incident;
        face.count = 3;
        face.partial = false;
        face.normal = t->normal;
        for (uint32_t k = 0; k < 3; k++)
            face.points[k] = t->corners[k];
        face.offset = t->offset;
        s->shape.origin = plane.moved;
        zoe__find_feature(&s->shape, v3_neg(t->normal), &incident);
        if (incident.partial) {
            const convex ground = convex_triangle(t->corners);
            zoe__overlay(&ground, &face, &s->shape, &incident, t->normal, s->limit, &points);
            s->found.uneven = true;
        } else {
            zoe__clip_to_face(&face, &incident, t->normal, s->shape.radius,
                              0.1F * s->found.tolerance, s->limit, &points);
        }
        s->shape.origin = v3_all(0);
    }
    for (uint32_t i = 0; i < points.count; i++)
        plane.holds |= points.gaps[i] <= gap + 0.2F * s->found.tolerance;
    if (over && !plane.holds) {
        plane.holds = true;
        cloud_gather(&points, t->normal,
                     v3_step(v3_add(t->lowest, plane.moved), t->normal, -s->shape.radius - gap / 2),
                     gap);
    }
    zoe__add_patch(&s->found, plane, t->corners, &points);
    return plane.holds;
}

static void note_skimmed(mesh_search *s, const near_triangle *t) {
    skimmed_planes *planes = &s->skimmed;
    for (uint32_t i = 0; i < planes->count; i++)
        if (v3_dot(planes->all[i].normal, t->normal) > 0.99999F &&
            fabsf(planes->all[i].offset - t->offset) < s->found.tolerance)
            return;
    if (planes->count == COUNT_OF(planes->all))
        return;
    planes->all[planes->count].normal = t->normal;
    planes->all[planes->count++].offset = t->offset;
}

/* Whether the lowest point, on its way down through the plane, is over the triangle before it is
 * deeper than resting. One that has sagged into a floor crosses a ramp's plane just short of it. */
static inline bool runs_onto(const mesh_search *s, const near_triangle *t, float end) {
    if (t->gap < -s->slop || end >= min_f(t->gap, 0))
        return false;
    float time = min_f((t->gap + s->slop) / (t->gap - end), 1);
    return lies_over(t, v3_add(t->lowest, v3_step(s->from, s->travel, time)), 0);
}

/* Whether the face cuts into the very middle of the shape. A shorter way out, sideways, would let
 * its centre cross. */
static inline bool is_impaled(const mesh_search *s, const near_triangle *t) {
    vec3 center = v3_add(s->center, s->from);
    return t->gap < 0 && v3_dot(center, t->normal) - t->offset < 0.9F * s->shape.thickness &&
           lies_over(t, center, 0.01F * s->found.tolerance);
}

/* Returns whether the triangle still needs a search. Adds its face if `adding`. */
static inline bool try_face(mesh_search *s, const near_triangle *t, bool adding) {
    float end = t->gap + v3_dot(s->travel, t->normal);
    float time = s->fast && t->gap > 0 && end < 0 ? t->gap / (t->gap - end) : 0;
    patch_plane plane = plane_at(s, t, time);
    bool over = t->gap + s->shape.radius > -0.5F * s->shape.thickness &&
                lies_over(t, v3_add(t->lowest, plane.moved), 0.01F * s->found.tolerance);
    over = over || runs_onto(s, t, end) || is_impaled(s, t);
    if (adding && t->gap > -s->slop && min_f(t->gap, end) < s->slop)
        note_skimmed(s, t);
    bool close = !plane.deep && min_f(t->gap, end) < s->margin && s->shape.kind != CORE_POINT;
    if (adding && (over || close) && touch_face(s, t, plane, over))
        return false;
    return !over && min_f(t->gap, end) < s->found.tolerance;
}

/* A face contact that keeps the shape away from the whole triangle, or NULL. A sharp ridge level
 * with the face may still bear weight, so it is not counted as covered. */
static const patch_plane *find_cover(const mesh_search *s, const near_triangle *t) {
    for (uint32_t i = 0; i < s->found.count; i++) {
        const patch_plane *cover = &s->found.all[i].plane;
        if (!cover->holds || !cover->on_face)
            continue;
        bool gentle = s->shape.kind == CORE_POINT || v3_dot(cover->normal, t->normal) > 0.95F;
        float top = cover->offset + (gentle ? 0.3F * s->found.tolerance : -s->margin);
        bool under = gentle || !cover->deep;
        for (uint32_t k = 0; k < 3 && under; k++)
            under = v3_dot(t->corners[k], cover->normal) <=
                    top + 1e-6F * v3_largest(v3_abs(t->corners[k]));
        if (under)
            return cover;
    }
    return NULL;
}

static void search_triangle(mesh_search *s, const near_triangle *t) {
    const patch_plane *cover = find_cover(s, t);
    if (cover) {
        if (cover->deep && v3_dot(cover->normal, t->normal) > 0.998F)
            touch_face(s, t, plane_at(s, t, 0), false);
        return;
    }
    convex face = convex_triangle(t->corners);
    convex mover = s->shape;
    mover.origin = s->from;
    separation apart;
    float time = 0;
    if (!zoe__separate(&face, &mover, s->limit, t->index, &apart) ||
        (s->fast && !zoe__follow_path(&face, &mover, s->travel, s->found.tolerance, &apart, &time)))
        return;
    patch_plane plane = plane_at(s, t, time);
    float closed = -v3_dot(plane.moved, apart.normal);
    bool turned_back = s->from_time > 0 && apart.gap + closed < 0;
    if (turned_back || v3_dot(apart.normal, t->normal) < -0.05F)
        return;
    plane.normal = apart.normal;
    plane.offset = v3_dot(apart.point, apart.normal) - apart.gap / 2;
    plane.on_face = false;
    plane.holds = true;
    plane.deep = apart.gap + mover.radius < -s->slop;
    cloud points;
    points.count = 0;
    s->found.uneven |=
        zoe__touch_convex(&face, &mover, &apart, max_f(apart.gap, 0) + s->margin, &points);
    zoe__add_patch(&s->found, plane, t->corners, &points);
}

static void start_leg(mesh_search *s, triangle_walk *walk) {
    s->shut = (fence){.offset = FLT_MAX};
    aabb box = aabb_at(dv3_add(s->start, s->from), s->bounds);
    start_triangles(walk, s->mesh, bvh_probe_for(s->mesh->tree, box, s->travel));
}

static void search_leg(mesh_search *s) {
    near_triangle waiting[MOST_WAITING + 1];
    uint32_t count = 0;
    triangle_walk walk;
    start_leg(s, &walk);
    while (zoe__next_triangles(&walk))
        for (uint32_t i = 0; i < walk.count; i++) {
            near_triangle *t = &waiting[min_u(count, MOST_WAITING)];
            count += approach(s, &walk.batch[i], &walk.boxes.probe, t) && try_face(s, t, true);
        }
    if (count <= MOST_WAITING) {
        for (uint32_t i = 0; i < count; i++)
            search_triangle(s, &waiting[i]);
        return;
    }
    /* Too many to remember: find them again. */
    start_leg(s, &walk);
    while (zoe__next_triangles(&walk))
        for (uint32_t i = 0; i < walk.count; i++)
            if (approach(s, &walk.batch[i], &walk.boxes.probe, waiting) &&
                try_face(s, waiting, false))
                search_triangle(s, waiting);
}

/* A fast shape that hits at a slant slides on within the tick, perhaps into a wall that was not on
 * its path. Sets up that leg, if it is long enough to matter. */
static bool deflect(mesh_search *s) {
    const patch_plane *first = NULL;
    for (uint32_t i = 0; i < s->found.count; i++) {
        const patch_plane *plane = &s->found.all[i].plane;
        bool hit = plane->holds && plane->gap + v3_dot(s->travel, plane->normal) < 0;
        first = hit && (!first || plane->time < first->time) ? plane : first;
    }
    if (!first)
        return false;
    vec3 rest = v3_scale(s->travel, 1 - first->time);
    float into = v3_dot(rest, first->normal);
    s->from = first->moved;
    s->from_time = max_f(first->time, FLT_MIN);
    s->travel = v3_step(rest, first->normal, -into);
    return min_f(-into, v3_length(s->travel)) > 0.5F * s->shape.thickness;
}

static void emit_patches(const shape_pair *pair, bool mesh_is_a, patch_set *found, manifold_fn emit,
                         void *context) {
    quat rotation = mesh_is_a ? pair->a.rotation : pair->b.rotation;
    const zoe_shape *mesh = mesh_is_a ? pair->a.shape : pair->b.shape;
    patch_plane plane;
    cloud points;
    for (uint32_t split; (split = zoe__take_patches(found, &plane, &points));) {
        vec3 normal = quat_rotate(rotation, plane.normal);
        vec3 shift = v3_step(dv3_sub(pair->b.position, pair->a.position), pair->travel, plane.time);
        for (uint32_t i = 0; i < points.count; i++)
            points.points[i] = quat_rotate(rotation, points.points[i]);
        manifold made = blank_manifold(mesh_is_a ? normal : v3_neg(normal), plane.time);
        *(mesh_is_a ? &made.part_a : &made.part_b) = plane.triangle;
        if (mesh->has_materials) {
            part_material own = material_at(mesh, plane.triangle);
            *(mesh_is_a ? &made.surface_a : &made.surface_b) = own.surface;
            made.material = own.number;
        }
        emit_cloud(&points, split, mesh_is_a ? shift : v3_all(0), &made, emit, context);
    }
}

void zoe__find_mesh_manifolds(const shape_pair *pair, manifold_fn emit, void *context) {
    bool mesh_is_a = is_made_of_triangles(pair->a.shape);
    const placed_shape *mesh = mesh_is_a ? &pair->a : &pair->b;
    const placed_shape *other = mesh_is_a ? &pair->b : &pair->a;
    quat rotation = quat_mul(quat_inverse(mesh->rotation), other->rotation);
    float distance = v3_length(pair->travel);
    mesh_search s;
    s.mesh = mesh->shape;
    s.start = position_in(mesh, other->position);
    zoe__make_convex(other->shape, v3_all(0), rotation, &s.shape);
    s.center = convex_point(&s.shape, other->shape->center);
    s.bounds = aabb_grow(zoe__shape_bounds(other->shape, rotation), pair->margin);
    s.margin = pair->margin;
    s.limit = pair->margin + distance;
    s.rounding = 4e-6F * (mesh->shape->extent + other->shape->extent + s.limit);
    s.slop = resting_slop(s.shape.thickness);
    s.fast = is_fast(distance, s.shape.thickness);
    s.from = v3_all(0);
    s.from_time = 0;
    s.travel = quat_unrotate(mesh->rotation, mesh_is_a ? pair->travel : v3_neg(pair->travel));
    /* A ball touches a plane at one point, and so in one material. */
    s.found.mixed = s.mesh->has_materials && s.shape.kind != CORE_POINT ? s.mesh : NULL;
    s.found.kind = s.shape.kind;
    s.found.tolerance = pair_tolerance(&s.shape, &s.shape);
    s.found.count = 0;
    s.found.uneven = false;
    s.skimmed.count = 0;
    search_leg(&s);
    zoe__mend_mesh_seams(&s.found, &s.skimmed, &s.shape, s.travel);
    if (s.fast && deflect(&s))
        search_leg(&s);
    zoe__drop_ghosts(&s.found);
    emit_patches(pair, mesh_is_a, &s.found, emit, context);
}
