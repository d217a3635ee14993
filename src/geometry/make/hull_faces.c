/* Making a hull: wrap the points, merge triangles that share a plane, drop the vertices that this
 * shows to be no corners, and repeat until nothing is dropped. The result is then a function of its
 * own sorted vertices, so making it again from them gives the same bits. */
#include "geometry/convex/hull.h"

#include "geometry/make/quickhull.h"

#include <string.h>

typedef struct hull_draft {
    uint32_t vertex_count, face_count;
    vec3 vertices[ZOE_MAX_HULL_VERTICES];
    hull_skin skin;
    vertex_set members[HULL_TRIANGLES];
    dvec3 areas[HULL_TRIANGLES]; /* Of the merged faces. */
} hull_draft;

static bool comes_before(vec3 a, vec3 b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

static void insert_vertex(vec3 *sorted, uint32_t *count, vec3 vertex) {
    uint32_t at = 0;
    while (at < *count && comes_before(sorted[at], vertex))
        at++;
    if (at < *count && !comes_before(vertex, sorted[at]))
        return;
    ASSERT(*count < ZOE_MAX_HULL_VERTICES);
    memmove(sorted + at + 1, sorted + at, (*count - at) * sizeof(vec3));
    sorted[at] = vertex;
    ++*count;
}

static dvec3 skin_corner(const hull_draft *draft, uint32_t triangle, uint32_t k) {
    return d3(draft->vertices[draft->skin.corners[triangle][k]]);
}

static dvec3 skin_area(const hull_draft *draft, uint32_t i) {
    return d3_area(skin_corner(draft, i, 0), skin_corner(draft, i, 1), skin_corner(draft, i, 2));
}

/* Makes a face of every free triangle in the plane of `seed`. On a convex skin they adjoin. */
static void merge_around(hull_draft *draft, uint32_t seed, bool *taken) {
    dvec3 normal = skin_area(draft, seed);
    double slack = draft->skin.tolerance * sqrt(d3_dot(normal, normal));
    vertex_set members = {{0}};
    dvec3 area = {0, 0, 0};
    for (uint32_t i = 0; i < draft->skin.count; i++) {
        bool level = !taken[i];
        for (uint32_t k = 0; k < 3 && level && i != seed; k++)
            level = fabs(d3_dot(d3_sub(skin_corner(draft, i, k), skin_corner(draft, seed, 0)),
                                normal)) <= slack;
        if (!level)
            continue;
        taken[i] = true;
        area = d3_add(area, skin_area(draft, i));
        for (uint32_t k = 0; k < 3; k++)
            set_add(&members, draft->skin.corners[i][k]);
    }
    ASSERT(draft->face_count < HULL_TRIANGLES);
    draft->members[draft->face_count] = members;
    draft->areas[draft->face_count++] = area;
}

/* Large triangles go first, because their planes are the surest. */
static void merge_faces(hull_draft *draft) {
    bool taken[HULL_TRIANGLES] = {false};
    draft->face_count = 0;
    for (;;) {
        uint32_t seed = 0;
        double most = 0;
        for (uint32_t i = 0; i < draft->skin.count; i++) {
            dvec3 area = skin_area(draft, i);
            double size = taken[i] ? 0 : d3_dot(area, area);
            seed = size > most ? i : seed;
            most = max_d(size, most);
        }
        if (most == 0)
            return;
        merge_around(draft, seed, taken);
    }
}

/* Returns whether every vertex is a corner; else leaves only those that are. */
static bool keep_corners(hull_draft *draft) {
    uint32_t kept = 0;
    for (uint32_t vertex = 0; vertex < draft->vertex_count; vertex++) {
        uint32_t faces = 0;
        for (uint32_t i = 0; i < draft->face_count; i++)
            faces += set_holds(&draft->members[i], vertex);
        if (faces >= 3)
            draft->vertices[kept++] = draft->vertices[vertex];
    }
    bool all = kept == draft->vertex_count;
    draft->vertex_count = kept;
    return all;
}

static zoe_status settle(pool *owner, const zoe_shape_desc *desc, hull_draft *draft) {
    TRY(zoe__wrap_points(owner, desc->points, desc->point_count, &draft->skin));
    draft->vertex_count = 0;
    /* Few enough points all go on, since a wrap in another order might keep other ones. */
    bool few = desc->point_count <= ZOE_MAX_HULL_VERTICES;
    for (uint32_t i = 0; i < (few ? desc->point_count : 3 * draft->skin.count); i++)
        insert_vertex(draft->vertices, &draft->vertex_count,
                      v3_fold_zero(desc->points[few ? i : draft->skin.corners[i / 3][i % 3]]));
    do {
        if (draft->vertex_count < 4)
            return FAIL(ZOE_ERROR_ARGUMENT, "points are flat: a hull needs volume");
        TRY(zoe__wrap_points(owner, draft->vertices, draft->vertex_count, &draft->skin));
        merge_faces(draft);
    } while (!keep_corners(draft));
    return ZOE_OK;
}

/* A number that grows with the angle of (x, y), from -2 to 2. */
static double pseudo_angle(double x, double y) {
    return copysign(1 - x / max_d(fabs(x) + fabs(y), 1e-100), y);
}

/* Writes a face's vertices in order around their middle. */
static hull_face outline_face(const hull_draft *draft, uint32_t index, uint8_t *corners) {
    dvec3 area = draft->areas[index];
    dvec3 normal = d3_scale(area, 1 / sqrt(max_d(d3_dot(area, area), 1e-100)));
    hull_face face = {.normal = v3_unit_or(d3_round(normal), v3(0, 1, 0)), .offset = -FLT_MAX};
    dvec3 middle = {0, 0, 0};
    for (uint32_t i = 0; i < draft->vertex_count; i++) {
        face.offset = max_f(face.offset, (float)d3_dot(d3(face.normal), d3(draft->vertices[i])));
        if (set_holds(&draft->members[index], i)) {
            corners[face.count++] = (uint8_t)i;
            middle = dv3_add(middle, draft->vertices[i]);
        }
    }
    middle = d3_scale(middle, 1 / max_d(face.count, 1));
    dvec3 u = d3(v3_perpendicular(face.normal));
    dvec3 v = d3_cross(normal, u);
    double angles[ZOE_MAX_HULL_VERTICES];
    for (uint32_t i = 0; i < face.count; i++) {
        uint8_t vertex = corners[i];
        dvec3 out = d3_sub(d3(draft->vertices[vertex]), middle);
        double angle = pseudo_angle(d3_dot(out, u), d3_dot(out, v));
        uint32_t at = i;
        for (; at > 0 && angles[at - 1] > angle; at--) {
            angles[at] = angles[at - 1];
            corners[at] = corners[at - 1];
        }
        angles[at] = angle;
        corners[at] = vertex;
    }
    return face;
}

/* Sums the tetrahedra between each triangle and `apex`. Returns the volume. */
static double integrate(const hull_draft *draft, dvec3 apex, dvec3 *moment, spread *second) {
    double volume = 0;
    for (uint32_t i = 0; i < draft->skin.count; i++) {
        double piece = d3_dot(skin_area(draft, i), d3_sub(skin_corner(draft, i, 0), apex)) / 6;
        dvec3 sum = {0, 0, 0};
        for (uint32_t k = 0; k < 3; k++) {
            dvec3 corner = d3_sub(skin_corner(draft, i, k), apex);
            zoe__add_spread(second, corner, piece / 20);
            sum = d3_add(sum, corner);
        }
        zoe__add_spread(second, sum, piece / 20);
        *moment = d3_step(*moment, sum, piece / 4);
        volume += piece;
    }
    return volume;
}

static void weigh(const hull_draft *draft, zoe_shape *shape) {
    dvec3 apex = d3(draft->vertices[0]);
    dvec3 offset = {0, 0, 0};
    spread second = {0};
    double volume = integrate(draft, apex, &offset, &second);
    offset = d3_scale(offset, 1 / volume);
    for (uint32_t i = 0; i < 9; i++)
        second.at[i / 3][i % 3] /= volume;
    zoe__add_spread(&second, offset, -1);
    zoe__set_inertia(shape, second);
    shape->volume = (float)volume;
    shape->center = d3_round(d3_add(apex, offset));
    /* A symmetric hull about its origin should have its centre exactly there. */
    if (v3_length(shape->center) < 1e-9F * v3_length(draft->vertices[0]))
        shape->center = v3_all(0);
}

static void measure(const hull *solid, zoe_shape *shape) {
    shape->bounds = aabb_empty();
    for (uint32_t i = 0; i < solid->vertex_count; i++) {
        vec3 vertex = solid->vertices[i];
        shape->bounds = aabb_union(shape->bounds, (aabb){vertex, vertex});
        shape->bounding_radius =
            max_f(shape->bounding_radius, v3_length(v3_sub(vertex, shape->center)));
        shape->extent = max_f(shape->extent, v3_length(vertex));
    }
    shape->sweep = shape->bounding_radius = float_above((double)shape->bounding_radius);
    shape->extent = float_above((double)shape->extent);
    shape->thickness = FLT_MAX;
    for (uint32_t i = 0; i < solid->face_count; i++) {
        float depth = solid->faces[i].offset - v3_dot(solid->faces[i].normal, shape->center);
        shape->thickness = min_f(shape->thickness, max_f(depth, ZOE_MIN_SIZE / 4));
    }
}

static void lay_out_vertices(const hull_draft *draft, char **next, hull *solid) {
    uint32_t count = solid->vertex_count = draft->vertex_count;
    quad3 *groups = carve(next, (count + 3) / 4 * sizeof(quad3));
    for (uint32_t i = 0; i < count; i += 4) {
        const vec3 *v = draft->vertices;
        groups[i / 4] = quad3_of(v[i], v[i + 1 < count ? i + 1 : 0], v[i + 2 < count ? i + 2 : 0],
                                 v[i + 3 < count ? i + 3 : 0]);
    }
    solid->groups = groups;
    solid->vertices =
        memcpy(carve(next, count * sizeof(vec3)), draft->vertices, count * sizeof(vec3));
}

static void lay_out_faces(const hull_draft *draft, char **next, hull *solid) {
    hull_face *faces = carve(next, draft->face_count * sizeof(hull_face));
    vertex_set *members = carve(next, draft->face_count * sizeof(vertex_set));
    uint16_t *fan_first = carve(next, (draft->vertex_count + 1) * sizeof(uint16_t));
    uint8_t *corners = carve(next, 3 * draft->skin.count);
    uint8_t *fans = carve(next, 3 * draft->skin.count);
    uint16_t used = 0;
    for (uint32_t i = 0; i < draft->face_count; i++) {
        faces[i] = outline_face(draft, i, corners + used);
        faces[i].first = used;
        members[i] = draft->members[i];
        used += faces[i].count;
    }
    used = fan_first[0] = 0;
    for (uint32_t vertex = 0; vertex < draft->vertex_count; vertex++) {
        for (uint32_t i = 0; i < draft->face_count; i++)
            if (set_holds(&draft->members[i], vertex))
                fans[used++] = (uint8_t)i;
        fan_first[vertex + 1] = used;
    }
    ASSERT(used <= 3 * draft->skin.count);
    solid->face_count = draft->face_count;
    solid->faces = faces;
    solid->members = members;
    solid->corners = corners;
    solid->fan_first = fan_first;
    solid->fans = fans;
}

static void lay_out_planes(quad_plane *planes, hull *solid) {
    for (uint32_t i = 0; i < (solid->face_count + 3) / 4 * 4; i++) {
        const hull_face *face = &solid->faces[i < solid->face_count ? i : 0];
        quad_plane *four = &planes[i / 4];
        four->normal.x[i % 4] = face->normal.x;
        four->normal.y[i % 4] = face->normal.y;
        four->normal.z[i % 4] = face->normal.z;
        four->offset[i % 4] = face->offset;
    }
    solid->planes = planes;
}

static bool has_square_corner(const hull *solid) {
    for (uint32_t i = 0; i < solid->face_count; i++)
        for (uint32_t k = 0; k < i; k++)
            if (sets_meet(&solid->members[i], &solid->members[k]) &&
                fabsf(v3_dot(solid->faces[i].normal, solid->faces[k].normal)) < SQUARE)
                return true;
    return false;
}

zoe_status zoe__build_hull(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    TRY(zoe__check_points(desc, 4, ZOE_MAX_HULL_POINTS));
    hull_draft draft;
    TRY(settle(owner, desc, &draft));
    size_t room =
        padded(sizeof(hull)) + (draft.vertex_count + 3) / 4 * sizeof(quad3) +
        padded(draft.vertex_count * sizeof(vec3)) + padded(draft.face_count * sizeof(hull_face)) +
        padded(draft.face_count * sizeof(vertex_set)) +
        (draft.face_count + 3) / 4 * sizeof(quad_plane) +
        padded((draft.vertex_count + 1) * sizeof(uint16_t)) + 2 * padded(3 * draft.skin.count);
    char *next;
    zoe_shape *made = zoe__blank_shape(owner, ZOE_SHAPE_HULL, room, &next);
    if (!made)
        return FAIL_MEMORY();
    hull *solid = carve(&next, sizeof(hull));
    lay_out_vertices(&draft, &next, solid);
    lay_out_faces(&draft, &next, solid);
    lay_out_planes(carve(&next, (draft.face_count + 3) / 4 * sizeof(quad_plane)), solid);
    solid->has_square_corner = has_square_corner(solid);
    weigh(&draft, made);
    measure(solid, made);
    solid->middle = made->center;
    made->solid = solid;
    made->desc.points = solid->vertices;
    made->desc.point_count = solid->vertex_count;
    *shape = made;
    return ZOE_OK;
}
