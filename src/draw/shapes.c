/* Shapes as outlines: far fewer lines than the edges of their triangles. */
#include "draw/pen.h"

#include "geometry/convex/hull.h"
#include "geometry/triangles.h"

enum {
    GRID_REACH = 10 /* Of a plane's grid, in cells of a metre. */
};

/* A sphere, a capsule or a cylinder. */
static void draw_round(pen *p, float radius, float half_height, bool capped) {
    const vec3 sides[] = {{radius, 0, 0}, {0, 0, radius}};
    for (uint32_t end = 0; end < 2; end++) {
        const float way = end ? 1.0F : -1.0F;
        const vec3 middle = v3(0, way * half_height, 0);
        if (end || half_height > 0)
            zoe__draw_arc(p, middle, sides[0], sides[1], WHOLE_TURN);
        for (uint32_t i = 0; i < 2; i++) {
            if (capped)
                zoe__draw_arc(p, middle, sides[i], v3(0, way * radius, 0), WHOLE_TURN / 2);
            const vec3 side = v3_scale(sides[i], way);
            if (half_height > 0)
                zoe__draw_line(p, v3_sub(side, middle), v3_add(side, middle));
        }
    }
}

static vec3 corner_of(vec3 half, uint32_t bits) {
    return v3(bits & 1 ? half.x : -half.x, bits & 2 ? half.y : -half.y,
              bits & 4 ? half.z : -half.z);
}

static void draw_box(pen *p, vec3 half) {
    for (uint32_t corner = 0; corner < 8; corner++)
        for (uint32_t bit = 1; bit < 8; bit *= 2)
            if (!(corner & bit))
                zoe__draw_line(p, corner_of(half, corner), corner_of(half, corner | bit));
}

/* It follows the view by whole cells, so its lines seem to stay put. */
static void draw_plane(pen *p) {
    const vec3 view = view_center(p);
    const vec3 middle = v3(floorf(view.x + 0.5F), 0, floorf(view.z + 0.5F));
    for (int32_t i = -GRID_REACH; i <= GRID_REACH; i++) {
        zoe__draw_line(p, v3_add(middle, v3((float)i, 0, -GRID_REACH)),
                       v3_add(middle, v3((float)i, 0, GRID_REACH)));
        zoe__draw_line(p, v3_add(middle, v3(-GRID_REACH, 0, (float)i)),
                       v3_add(middle, v3(GRID_REACH, 0, (float)i)));
    }
}

/* The two faces of an edge pass along it in opposite ways. */
static void draw_hull(pen *p, const hull *solid) {
    for (const hull_face *face = solid->faces; face < solid->faces + solid->face_count; face++) {
        const uint8_t *corners = solid->corners + face->first;
        for (uint32_t k = 0, before = face->count - 1U; k < face->count; before = k++)
            if (corners[before] < corners[k])
                zoe__draw_line(p, solid->vertices[corners[before]], solid->vertices[corners[k]]);
    }
}

static void draw_triangles(pen *p, const zoe_shape *shape) {
    const vec3 view = view_center(p);
    const aabb seen = aabb_grow((aabb){view, view}, min_f(p->desc.radius, UNBOUNDED));
    triangle_walk walk;
    start_triangles(&walk, shape, bvh_probe_for(shape->tree, seen, v3_all(0)));
    while (zoe__next_triangles(&walk))
        for (const triangle *t = walk.batch; t < walk.batch + walk.count; t++)
            for (uint32_t k = 0; k < 3; k++)
                zoe__draw_line(p, t->corners[k], t->corners[(k + 1) % 3]);
}

static void draw_convex(pen *p, const zoe_shape *shape) {
    const core_kind core = shape->kind->core;
    if (shape->kind->half_space)
        draw_plane(p);
    else if (core == CORE_BOX)
        draw_box(p, shape->half_extents);
    else if (core == CORE_HULL)
        draw_hull(p, shape->solid);
    else
        draw_round(p, shape->radius, core == CORE_POINT ? 0 : shape->half_extents.y,
                   core != CORE_CYLINDER);
}

static void draw_parts(pen *p, const zoe_shape *shape) {
    const dvec3 origin = p->origin;
    const quat rotation = p->rotation;
    for (uint32_t i = 0; i < shape->desc.part_count; i++) {
        const zoe_shape_part *part = &shape->desc.parts[i];
        p->origin = dv3_add(origin, quat_rotate(rotation, part->position));
        p->rotation = quat_mul(rotation, part->rotation);
        draw_convex(p, part->shape);
    }
    p->origin = origin;
    p->rotation = rotation;
}

void zoe__draw_shape(pen *p, const zoe_shape *shape) {
    if (v3_length(view_center(p)) - shape->extent > p->desc.radius)
        return;
    if (is_compound(shape))
        draw_parts(p, shape);
    else if (is_made_of_triangles(shape))
        draw_triangles(p, shape);
    else
        draw_convex(p, shape);
}
