/* Shapes as triangles to draw. Spheres, capsules and cylinders are all outlines turned about y. */
#include "base/error.h"
#include "base/float_mode.h"
#include "geometry/pieces.h"

enum {
    TURN_STEPS = 24,
    QUARTER = TURN_STEPS / 4
};

typedef struct canvas {
    vec3 *corners;
    size_t capacity, count;
    vec3 position;
    quat rotation;
} canvas;

static void draw_triangle(canvas *out, vec3 a, vec3 b, vec3 c) {
    const vec3 corners[3] = {a, b, c};
    for (uint32_t k = 0; k < 3 && out->count < out->capacity; k++)
        out->corners[3 * (size_t)out->count + k] =
            v3_add(out->position, quat_rotate(out->rotation, corners[k]));
    out->count++;
}

static float step_sine(uint32_t step) {
    static const float sines[QUARTER + 1] = {0,          0.25881905F, 0.5F, 0.70710678F,
                                             0.8660254F, 0.96592583F, 1};
    uint32_t within = step % (2 * QUARTER);
    float size = sines[within <= QUARTER ? within : 2 * QUARTER - within];
    return step % TURN_STEPS < 2 * QUARTER ? size : -size;
}

/* `at` has a distance from the axis as its x. */
static vec3 turned(vec3 at, uint32_t step) {
    return v3(at.x * step_sine(step), at.y, at.x * step_sine(step + QUARTER));
}

static void draw_band(canvas *out, vec3 low, vec3 high) {
    for (uint32_t i = 0; i < TURN_STEPS; i++) {
        if (low.x > 0)
            draw_triangle(out, turned(low, i), turned(low, i + 1), turned(high, i));
        if (high.x > 0)
            draw_triangle(out, turned(low, i + 1), turned(high, i + 1), turned(high, i));
    }
}

static void draw_round(canvas *out, const zoe_shape *shape) {
    float r = shape->radius;
    float h = shape->half_extents.y;
    if (h > 0)
        draw_band(out, v3(r, -h, 0), v3(r, h, 0));
    uint32_t bands = shape->type == ZOE_SHAPE_CYLINDER ? 1 : QUARTER;
    vec3 from = v3(r, h, 0);
    for (uint32_t i = 1; i <= bands; i++) {
        vec3 to =
            bands == 1 ? v3(0, h, 0) : v3(r * step_sine(QUARTER - i), h + r * step_sine(i), 0);
        draw_band(out, from, to);
        draw_band(out, v3(to.x, -to.y, 0), v3(from.x, -from.y, 0));
        from = to;
    }
}

static void draw_box_face(canvas *out, vec3 half, vec3 normal) {
    convex box = {.kind = CORE_BOX, .half = half, .axes = mat3_from_quat(quat_identity())};
    feature face;
    zoe__find_feature(&box, normal, &face);
    draw_triangle(out, face.points[0], face.points[1], face.points[2]);
    draw_triangle(out, face.points[0], face.points[2], face.points[3]);
}

static void draw_hull(canvas *out, const hull *solid) {
    for (uint32_t i = 0; i < solid->face_count; i++) {
        const uint8_t *corners = solid->corners + solid->faces[i].first;
        for (uint32_t k = 2; k < solid->faces[i].count; k++)
            draw_triangle(out, solid->vertices[corners[0]], solid->vertices[corners[k - 1]],
                          solid->vertices[corners[k]]);
    }
}

static void draw_level(canvas *out, const zoe_shape_desc *desc) {
    for (uint32_t i = 0; i < desc->triangle_count; i++) {
        triangle t = mesh_triangle(desc, i);
        if (!zoe__is_degenerate(&t))
            draw_triangle(out, t.corners[0], t.corners[1], t.corners[2]);
    }
    for (uint32_t row = 0; row + 1 < desc->rows; row++)
        for (uint32_t column = 0; column + 1 < desc->columns; column++) {
            triangle pair[2];
            field_cell(desc, column, row, pair);
            for (uint32_t i = 0; i < 2; i++)
                draw_triangle(out, pair[i].corners[0], pair[i].corners[1], pair[i].corners[2]);
        }
}

static void draw(canvas *out, const zoe_shape *shape) {
    switch (shape->type) {
    case ZOE_SHAPE_BOX:
        for (uint32_t i = 0; i < 6; i++) {
            mat3 axes = mat3_from_quat(quat_identity());
            draw_box_face(out, shape->half_extents,
                          v3_scale(mat3_column(&axes, i / 2), i & 1 ? 1 : -1));
        }
        break;
    case ZOE_SHAPE_PLANE:
        draw_box_face(out, v3(1000, 0, 1000), v3(0, 1, 0));
        break;
    case ZOE_SHAPE_HULL:
        draw_hull(out, shape->solid);
        break;
    case ZOE_SHAPE_COMPOUND:
        for (uint32_t i = 0; i < shape->desc.part_count; i++) {
            out->position = shape->desc.parts[i].position;
            out->rotation = shape->desc.parts[i].rotation;
            draw(out, shape->desc.parts[i].shape);
        }
        break;
    case ZOE_SHAPE_MESH:
    case ZOE_SHAPE_HEIGHTFIELD:
        draw_level(out, &shape->desc);
        break;
    default:
        draw_round(out, shape);
        break;
    }
}

zoe_status zoe_shape_triangulate(const zoe_shape *shape, zoe_vec3 *corners, size_t capacity,
                                 size_t *count) {
    REQUIRE(shape);
    REQUIRE(count);
    if (capacity > 0)
        REQUIRE(corners);
    DEFAULT_FLOAT_MODE();
    canvas out = {.corners = corners, .capacity = capacity, .rotation = quat_identity()};
    draw(&out, shape);
    *count = out.count;
    return ZOE_OK;
}
