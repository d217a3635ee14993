/* Shapes as triangles to draw. Spheres, capsules and cylinders are all outlines turned about y. */
#include "geometry/triangulate.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "geometry/convex/convex.h"

enum {
    QUARTER = QUARTER_TURN_STEPS,
    TURN_STEPS = 4 * QUARTER
};

void zoe__draw_triangle(canvas *out, vec3 a, vec3 b, vec3 c) {
    const vec3 corners[3] = {a, b, c};
    for (uint32_t k = 0; k < 3 && out->corners && out->count < out->capacity; k++)
        out->corners[3 * (size_t)out->count + k] =
            v3_add(out->position, quat_rotate(out->rotation, v3_mul(corners[k], out->scale)));
    if (out->parts && out->count < out->capacity)
        out->parts[out->count] = out->part;
    out->count++;
}

float zoe__step_sine(uint32_t step) {
    static const float sines[QUARTER + 1] = {0,          0.25881905F, 0.5F, 0.70710678F,
                                             0.8660254F, 0.96592583F, 1};
    uint32_t within = step % (2 * QUARTER);
    float size = sines[within <= QUARTER ? within : 2 * QUARTER - within];
    return step % TURN_STEPS < 2 * QUARTER ? size : -size;
}

/* `at` has a distance from the axis as its x. */
static vec3 turned(vec3 at, uint32_t step) {
    return v3(at.x * zoe__step_sine(step), at.y, at.x * zoe__step_sine(step + QUARTER));
}

void zoe__draw_band(canvas *out, vec3 low, vec3 high) {
    for (uint32_t i = 0; i < TURN_STEPS; i++) {
        if (low.x > 0)
            zoe__draw_triangle(out, turned(low, i), turned(low, i + 1), turned(high, i));
        if (high.x > 0)
            zoe__draw_triangle(out, turned(low, i + 1), turned(high, i + 1), turned(high, i));
    }
}

void zoe__draw_box_face(canvas *out, vec3 half, vec3 normal) {
    convex box = {.kind = CORE_BOX, .half = half, .axes = mat3_from_quat(quat_identity())};
    feature face;
    zoe__find_feature(&box, normal, &face);
    zoe__draw_triangle(out, face.points[0], face.points[1], face.points[2]);
    zoe__draw_triangle(out, face.points[0], face.points[2], face.points[3]);
}

static zoe_status draw_whole(const zoe_shape *shape, canvas out, size_t *count) {
    REQUIRE(shape);
    REQUIRE(count);
    DEFAULT_FLOAT_MODE();
    out.rotation = quat_identity();
    out.scale = v3_all(1);
    shape->kind->draw(&out, shape);
    *count = out.count;
    return ZOE_OK;
}

zoe_status zoe_shape_triangulate(const zoe_shape *shape, zoe_vec3 *corners, size_t capacity,
                                 size_t *count) {
    REQUIRE_ARRAY(corners, capacity);
    return draw_whole(shape, (canvas){.corners = corners, .capacity = capacity}, count);
}

zoe_status zoe_shape_triangle_parts(const zoe_shape *shape, uint32_t *parts, size_t capacity,
                                    size_t *count) {
    REQUIRE_ARRAY(parts, capacity);
    return draw_whole(shape, (canvas){.parts = parts, .capacity = capacity}, count);
}
