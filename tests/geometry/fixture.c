#include "fixture.h"

#include "base/hash.h"

#include <stdlib.h>

int set_up(void **state) {
    fixture *f = calloc(1, sizeof(fixture));
    *state = f;
    if (!f)
        return -1;
    const char *seed = getenv("ZOE_TEST_SEED");
    f->dice = seed ? mix_bits(strtoull(seed, NULL, 10)) : 0;
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 1;
    return (int)zoe_engine_create(&desc, &f->engine);
}

int tear_down(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < f->count; i++)
        zoe_shape_release(f->shapes[i]);
    zoe_engine_destroy(f->engine);
    free(f);
    return 0;
}

float between(fixture *f, float low, float high) {
    f->dice += UINT64_C(0x9E3779B97F4A7C15);
    return low + (high - low) * (float)(mix_bits(f->dice) >> 40) * 0x1p-24F;
}

vec3 in_cube(fixture *f, float half) {
    float x = between(f, -half, half);
    float y = between(f, -half, half);
    return v3(x, y, between(f, -half, half));
}

vec3 any_direction(fixture *f) {
    return v3_unit_or(in_cube(f, 1), v3(1, 0, 0));
}

quat any_rotation(fixture *f) {
    vec3 v = in_cube(f, 1);
    return quat_unit((quat){v.x, v.y, v.z, between(f, -1, 1)});
}

quat turn_about(vec3 axis, float angle) {
    vec3 v = v3_scale(axis, sinf(angle / 2));
    return (quat){v.x, v.y, v.z, cosf(angle / 2)};
}

const zoe_shape *make_shape(fixture *f, zoe_shape_desc desc) {
    desc.struct_size = sizeof(desc);
    assert_true(f->count < COUNT_OF(f->shapes));
    if (zoe_shape_create(f->engine, &desc, &f->shapes[f->count]) != ZOE_OK)
        fail_msg("%s", zoe_last_error());
    return f->shapes[f->count++];
}

zoe_world *reloaded_world(const fixture *f, const zoe_world *world) {
    zoe_bytes *bytes = NULL;
    zoe_world *copy = NULL;
    assert_ok(zoe_world_save(f->engine, world, NULL, &bytes));
    assert_ok(
        zoe_world_load(f->engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), NULL, &copy, NULL));
    zoe_bytes_destroy(bytes);
    return copy;
}

const zoe_shape *make_ball(fixture *f, float radius) {
    return make_rod(f, ZOE_SHAPE_SPHERE, radius, 0);
}

const zoe_shape *make_box(fixture *f, float x, float y, float z) {
    return make_shape(f, (zoe_shape_desc){.type = ZOE_SHAPE_BOX, .half_extents = {x, y, z}});
}

const zoe_shape *make_rod(fixture *f, zoe_shape_type type, float radius, float half_height) {
    return make_shape(f,
                      (zoe_shape_desc){.type = type, .radius = radius, .half_height = half_height});
}

const zoe_shape *make_plane(fixture *f) {
    return make_shape(f, (zoe_shape_desc){.type = ZOE_SHAPE_PLANE});
}

const zoe_shape *make_hull(fixture *f, const vec3 *points, uint32_t count) {
    return make_shape(
        f, (zoe_shape_desc){.type = ZOE_SHAPE_HULL, .points = points, .point_count = count});
}

const zoe_shape *make_compound(fixture *f, const zoe_shape_part *parts, uint32_t count) {
    return make_shape(
        f, (zoe_shape_desc){.type = ZOE_SHAPE_COMPOUND, .parts = parts, .part_count = count});
}

zoe_shape_part part_at(const zoe_shape *shape, vec3 position) {
    zoe_shape_part part = ZOE_SHAPE_PART_INIT;
    part.shape = shape;
    part.position = position;
    return part;
}

static vec3 corner_of(uint32_t i, vec3 half) {
    return v3_mul(half, v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
}

const zoe_shape *make_block(fixture *f, zoe_shape_type type, vec3 half, float taper) {
    static const uint32_t triangles[] = {2, 6, 3, 3, 6, 7, 0, 1, 4, 1, 5, 4, 0, 4, 2, 2, 4, 6,
                                         1, 3, 5, 3, 7, 5, 0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6};
    vec3 points[8];
    for (uint32_t i = 0; i < 8; i++)
        points[i] = v3_mul(corner_of(i, half), i & 2 ? v3_all(1) : v3(taper, 1, taper));
    return make_shape(f, (zoe_shape_desc){.type = type,
                                          .points = points,
                                          .point_count = 8,
                                          .triangles = triangles,
                                          .triangle_count = 12});
}

const zoe_shape *make_tiles(fixture *f, uint32_t across, vec3 half, float taper) {
    zoe_shape_part *parts = test_calloc(across * across, sizeof *parts);
    vec3 own = v3(half.x / (float)across, half.y, half.z / (float)across);
    const zoe_shape *tile =
        taper == 1 ? make_box(f, own.x, own.y, own.z) : make_block(f, ZOE_SHAPE_HULL, own, taper);
    for (uint32_t row = 0; row < across; row++)
        for (uint32_t i = 0; i < across; i++)
            parts[row * across + i] =
                part_at(tile, v3_mul(half, v3((float)(2 * i + 1) / (float)across - 1, 0,
                                              (float)(2 * row + 1) / (float)across - 1)));
    const zoe_shape *made = make_compound(f, parts, across * across);
    test_free(parts);
    return made;
}

placed_shape make_terrain(fixture *f, zoe_shape_type type, uint32_t cells, float cell,
                          height_fn *height, const void *context) {
    uint32_t side = cells + 1;
    vec3 *points = test_calloc(side * side, sizeof(vec3));
    float *heights = test_calloc(side * side, sizeof(float));
    uint32_t *triangles = test_calloc(6 * cells * cells, sizeof(uint32_t));
    uint32_t used = 0;
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++) {
            uint32_t i = row * side + column;
            heights[i] = height(context, column, row);
            points[i] = v3((float)column * cell, heights[i], (float)row * cell);
            const uint32_t both[6] = {i, i + side, i + 1, i + 1, i + side, i + side + 1};
            for (uint32_t k = 0; k < 6 && row < cells && column < cells; k++)
                triangles[used++] = both[k];
        }
    const zoe_shape *shape = make_shape(f, (zoe_shape_desc){.type = type,
                                                            .points = points,
                                                            .point_count = side * side,
                                                            .triangles = triangles,
                                                            .triangle_count = used / 3,
                                                            .heights = heights,
                                                            .columns = side,
                                                            .rows = side,
                                                            .spacing_x = cell,
                                                            .spacing_z = cell});
    test_free(points);
    test_free(heights);
    test_free(triangles);
    double half = cells * (double)cell / 2;
    return place(shape, -half, 0, -half);
}

static float rolling_height(const void *hills, uint32_t column, uint32_t row) {
    return *(const float *)hills * sinf(0.9F * (float)column) * cosf(0.7F * (float)row);
}

placed_shape make_ground(fixture *f, zoe_shape_type type, uint32_t cells, float cell, float hills) {
    return make_terrain(f, type, cells, cell, rolling_height, &hills);
}

const zoe_shape *make_rough_prism(fixture *f, uint32_t sides, uint32_t inner, float noise) {
    vec3 points[128];
    for (uint32_t i = 0; i < 2 * (sides + inner); i++) {
        float angle = 2 * PI_F * (float)(i >> 1) / (float)sides;
        vec3 at = i < 2 * sides ? v3(0.6F * cosf(angle), 0, 0.6F * sinf(angle)) : in_cube(f, 0.2F);
        points[i] = v3_add(v3(at.x, i % 2 ? 0.3F : -0.3F, at.z), in_cube(f, noise));
    }
    return make_hull(f, points, 2 * (sides + inner));
}

void make_floors(fixture *f, placed_shape *floors) {
    vec3 half = v3(3, 0.5F, 3);
    floors[0] = place(make_plane(f), 0, 0, 0);
    floors[1] = place(make_box(f, half.x, half.y, half.z), 0, -0.5, 0);
    floors[2] = place(make_block(f, ZOE_SHAPE_HULL, half, 0.8F), 0, -0.5, 0);
    floors[3] = place(make_rod(f, ZOE_SHAPE_CYLINDER, 4.3F, 0.5F), 0, -0.5, 0);
    floors[4] = make_ground(f, ZOE_SHAPE_MESH, 2, 3, 0);
    floors[5] = make_ground(f, ZOE_SHAPE_MESH, 24, 0.25F, 0);
    floors[6] = make_ground(f, ZOE_SHAPE_HEIGHTFIELD, 12, 0.5F, 0);
    floors[7] = place(make_tiles(f, 12, half, 1), 0, -0.5, 0);
}

const zoe_shape *any_solid(fixture *f, uint32_t kind, float size) {
    static const zoe_shape_type types[SOLID_TYPES] = {ZOE_SHAPE_SPHERE, ZOE_SHAPE_CAPSULE,
                                                      ZOE_SHAPE_BOX,    ZOE_SHAPE_CYLINDER,
                                                      ZOE_SHAPE_HULL,   ZOE_SHAPE_COMPOUND};
    vec3 half = v3_scale(v3_add(in_cube(f, 0.2F), v3_all(0.5F)), size);
    vec3 points[24];
    zoe_shape_part parts[3];
    for (uint32_t i = 0; i < COUNT_OF(points); i++)
        points[i] = v3_mul(any_direction(f), v3_scale(half, 1.4F));
    for (uint32_t i = 0; i < COUNT_OF(parts) && kind == CONVEX_TYPES; i++) {
        parts[i] = part_at(any_solid(f, (uint32_t)between(f, 0, CONVEX_TYPES), size / 2),
                           v3_scale(points[i], 0.6F));
        parts[i].rotation = any_rotation(f);
    }
    return make_shape(f, (zoe_shape_desc){.type = types[kind],
                                          .radius = half.x,
                                          .half_height = half.y,
                                          .half_extents = half,
                                          .points = points,
                                          .point_count = COUNT_OF(points),
                                          .parts = parts,
                                          .part_count = COUNT_OF(parts)});
}

void collect_manifold(void *list, const manifold *found) {
    manifold_list *into = list;
    assert_true(into->count < COUNT_OF(into->all));
    assert_in_range(found->count, 1, MANIFOLD_POINTS);
    assert_close(v3_length(found->normal), 1, 1e-5);
    assert_between(found->time, 0, 1);
    for (uint32_t i = 0; i < found->count; i++) {
        assert_true(isfinite(found->gaps[i] + v3_length(found->points[i])));
        into->least_gap = min_f(into->least_gap, found->gaps[i]);
    }
    into->all[into->count++] = *found;
}

void assert_one_plane(const manifold_list *list, const zoe_shape *a, const zoe_shape *b) {
    assert_in_range(list->count, 1, a->solid || b->solid ? 2 : 1);
    assert_same_vector(list->all[list->count - 1].normal, list->all[0].normal, 0);
}

manifold_list manifolds_of(placed_shape a, placed_shape b, vec3 travel, bool fixed) {
    shape_pair pair = {
        .a = a, .b = b, .travel = travel, .margin = 0.02F, .tie = 7, .fixed_a = fixed};
    manifold_list list = {.least_gap = FLT_MAX};
    zoe__find_manifolds(&pair, collect_manifold, &list);
    return list;
}
