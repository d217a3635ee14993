/* A scaled shape is held against the one that is made from scaled numbers. */
#include "fixture.h"

#include "geometry/cast.h"

#include <string.h>

enum {
    CELLS = 24,
    SIDE = CELLS + 1
};

static const zoe_shape *scaled(fixture *f, const zoe_shape *source, vec3 scale) {
    return make_shape(f,
                      (zoe_shape_desc){.type = ZOE_SHAPE_SCALED, .source = source, .scale = scale});
}

static void assert_same_shape(const zoe_shape *a, const zoe_shape *b) {
    assert_int_equal(zoe_shape_hash(a), zoe_shape_hash(b));
}

static void a_scaled_solid_is_the_solid_of_that_size(void **state) {
    fixture *f = *state;
    assert_same_shape(scaled(f, make_ball(f, 0.5F), v3_all(3)), make_ball(f, 1.5F));
    assert_same_shape(scaled(f, make_box(f, 1, 2, 3), v3(4, 0.5F, 2)), make_box(f, 4, 1, 6));
    assert_same_shape(scaled(f, make_rod(f, ZOE_SHAPE_CAPSULE, 1, 2), v3_all(2)),
                      make_rod(f, ZOE_SHAPE_CAPSULE, 2, 4));
    assert_same_shape(scaled(f, make_rod(f, ZOE_SHAPE_CYLINDER, 1, 2), v3(2, 5, 2)),
                      make_rod(f, ZOE_SHAPE_CYLINDER, 2, 10));
    assert_same_shape(scaled(f, make_plane(f), v3(2, 3, 4)), make_plane(f));
    assert_same_shape(scaled(f, make_block(f, ZOE_SHAPE_HULL, v3(1, 2, 3), 0.5F), v3(4, 0.5F, 2)),
                      make_block(f, ZOE_SHAPE_HULL, v3(4, 1, 6), 0.5F));
}

static void mass_grows_as_the_cube_and_moments_as_the_square(void **state) {
    fixture *f = *state;
    for (uint32_t kind = 0; kind < SOLID_TYPES; kind++) {
        const zoe_shape *small = any_solid(f, kind, 1);
        const zoe_shape *large = scaled(f, small, v3_all(3));
        assert_close(large->volume / small->volume, 27, 1e-3);
        assert_close(SUM_OF_PARTS(large->inertia) / SUM_OF_PARTS(small->inertia), 9, 1e-3);
        assert_same_vector(large->center, v3_scale(small->center, 3), 1e-5);
    }
}

static void a_compound_stretches_each_part_along_its_own_axes(void **state) {
    fixture *f = *state;
    const zoe_shape *brick = make_box(f, 1, 2, 3);
    zoe_shape_part parts[] = {part_at(brick, v3(1, 1, 1)), part_at(brick, v3(0, 9, 0)),
                              part_at(brick, v3(-5, 0, 0))};
    parts[1].rotation = turn_about(v3(0, 0, 1), 1.5707963F);
    parts[2].friction = 0.25F;
    const zoe_shape_part *got = scaled(f, make_compound(f, parts, 3), v3(2, 4, 8))->desc.parts;
    assert_same_shape(got[0].shape, make_box(f, 2, 8, 24));
    assert_same_shape(got[1].shape, make_box(f, 4, 4, 24));
    assert_ptr_equal(got[2].shape, got[0].shape);
    assert_same_vector(got[0].position, v3(2, 4, 8), 0);
    assert_true(got[2].friction == 0.25F);
    parts[1].rotation = turn_about(v3(0, 1, 0), 0.3F);
    got = scaled(f, make_compound(f, parts, 3), v3(2, 4, 2))->desc.parts;
    assert_same_shape(got[1].shape, make_box(f, 2, 8, 6));
}

/* Rough ground. As a height field it has holes. */
static const zoe_shape *rough_ground(fixture *f, bool field) {
    if (!field)
        return make_ground(f, ZOE_SHAPE_MESH, CELLS, 0.5F, 0.4F).shape;
    float heights[SIDE * SIDE];
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        heights[i] =
            i % 37 == 5 || (i % SIDE < 7 && i / SIDE > 14) ? ZOE_HOLE : between(f, 0, 0.4F);
    return make_shape(f, (zoe_shape_desc){.type = ZOE_SHAPE_HEIGHTFIELD,
                                          .heights = heights,
                                          .columns = SIDE,
                                          .rows = SIDE,
                                          .spacing_x = 0.5F,
                                          .spacing_z = 0.5F});
}

/* A plain mesh of the source's triangles times the scale, with the same numbers. */
static const zoe_shape *as_plain_mesh(fixture *f, const zoe_shape *source, vec3 scale) {
    enum {
        MOST = 2 * CELLS * CELLS
    };
    static vec3 corners[3 * MOST];
    static uint32_t parts[MOST];
    static uint32_t triangles[3 * MOST];
    size_t count = 0;
    assert_ok(zoe_shape_triangulate(source, corners, MOST, &count));
    assert_ok(zoe_shape_triangle_parts(source, parts, MOST, &count));
    memset(triangles, 0, sizeof triangles);
    for (uint32_t i = 0; i < 3 * count; i++) {
        corners[i] = v3_mul(corners[i], scale);
        triangles[3 * parts[i / 3] + i % 3] = i;
    }
    return make_shape(f, (zoe_shape_desc){.type = ZOE_SHAPE_MESH,
                                          .points = corners,
                                          .point_count = 3 * (uint32_t)count,
                                          .triangles = triangles,
                                          .triangle_count = MOST});
}

/* Sums up every hit, in a way that their order cannot change. */
static double sum_hit(void *context, const shape_hit *hit) {
    *(uint64_t *)context += (hit->part + UINT64_C(1)) * (uint64_t)(1e9 * hit->fraction + 1);
    return 1;
}

/* Returns how many of the two casts hit. */
static uint32_t compare_queries(fixture *f, const placed_shape both[2], const zoe_shape *solid) {
    const aabb box = both[0].shape->bounds;
    vec3 half = v3_scale(v3_sub(box.max, box.min), 0.5F);
    vec3 local = v3_add(v3_add(box.min, half), v3_mul(in_cube(f, 1.1F), half));
    local.y += between(f, 0, 2);
    const placed_shape mover = {
        solid, dv3_add(both[0].position, quat_rotate(both[0].rotation, local)), any_rotation(f)};
    const cast_path path = {quat_rotate(both[0].rotation, v3_add(in_cube(f, 3), v3(0, -4, 0))), 1,
                            false};
    uint64_t sums[2][2] = {{0}};
    shape_gap gaps[2];
    for (uint32_t i = 0; i < 2; i++) {
        zoe__cast_ray(&both[i], mover.position, path, sum_hit, &sums[i][0]);
        zoe__cast_shape(&both[i], &mover, path, sum_hit, &sums[i][1]);
        assert_true(zoe__find_closest_point(&both[i], mover.position, FLT_MAX, &gaps[i]));
    }
    assert_memory_equal(sums[0], sums[1], sizeof sums[0]);
    assert_close(gaps[0].distance, gaps[1].distance, 0);
    assert_int_equal(gaps[0].part_a, gaps[1].part_a);
    assert_int_equal(zoe__shapes_overlap(&both[0], &mover), zoe__shapes_overlap(&both[1], &mover));
    /* Just short of the nearest point, both must give a ball the same contact. */
    float radius = gaps[0].distance - 0.005F;
    if (radius > 0.05F && radius < 1) {
        const placed_shape ball = {make_ball(f, radius), mover.position, quat_identity()};
        manifold_list lists[] = {manifolds_of(both[0], ball, v3_all(0), true),
                                 manifolds_of(both[1], ball, v3_all(0), true)};
        assert_int_equal(lists[0].count > 0, lists[1].count > 0);
        if (lists[0].count > 0)
            assert_close(lists[0].least_gap, lists[1].least_gap, 1e-3);
    }
    return (uint32_t)(sums[0][0] != 0) + (sums[0][1] != 0);
}

static void scaled_and_holed_levels_answer_as_plain_meshes_do(void **state) {
    fixture *f = *state;
    const vec3 scales[] = {{1, 1, 1}, {1.7F, 1.7F, 1.7F}, {9, 0.3F, 0.7F}, {0.3F, 2.5F, 40}};
    const zoe_shape *solids[] = {any_solid(f, 0, 0.3F), any_solid(f, 2, 0.3F)};
    uint32_t hits = 0;
    for (uint32_t i = 0; i < 2 * COUNT_OF(scales); i++) {
        const zoe_shape *source = rough_ground(f, i % 2);
        placed_shape both[2] = {{scaled(f, source, scales[i / 2]), {5, -7, 100}, any_rotation(f)}};
        both[1] = both[0];
        both[1].shape = as_plain_mesh(f, source, scales[i / 2]);
        assert_memory_equal(&both[0].shape->bounds, &both[1].shape->bounds, sizeof(aabb));
        for (uint32_t k = 0; k < 150; k++)
            hits += compare_queries(f, both, solids[k % 2]);
    }
    assert_true(hits > 800);
}

static void copies_of_a_level_share_its_data(void **state) {
    fixture *f = *state;
    for (uint32_t type = ZOE_SHAPE_MESH; type <= ZOE_SHAPE_HEIGHTFIELD; type++) {
        const zoe_shape *source = make_ground(f, type, 100, 1, 1).shape;
        const uint64_t before = zoe_engine_memory(f->engine);
        for (uint32_t i = 0; i < 100; i++)
            assert_ptr_equal(scaled(f, source, v3_all(2 + (float)i))->desc.source, source);
        assert_in_range(zoe_engine_memory(f->engine) - before, 1, 100 * 600);
    }
}

static void a_copy_outlives_its_source_and_scales_multiply(void **state) {
    fixture *f = *state;
    const zoe_shape *source = rough_ground(f, true);
    const uint64_t hash = zoe_shape_hash(source);
    zoe_shape *twice = NULL;
    assert_ok(zoe_shape_create_scaled(f->engine, source, v3(2, 4, 8), &twice));
    zoe_shape_release(f->shapes[--f->count]);
    zoe_shape_desc desc = ZOE_SHAPE_DESC_INIT;
    assert_ok(zoe_shape_describe(scaled(f, twice, v3(3, 1, 0.5F)), &desc));
    assert_int_equal(desc.type, ZOE_SHAPE_SCALED);
    assert_int_equal(zoe_shape_hash(desc.source), hash);
    assert_same_vector(desc.scale, v3(6, 4, 4), 0);
    assert_same_shape(make_shape(f, desc), scaled(f, desc.source, v3(6, 4, 4)));
    assert_int_not_equal(zoe_shape_hash(make_shape(f, desc)), zoe_shape_hash(twice));
    assert_int_equal(zoe_shape_hash(scaled(f, twice, v3(0.5F, 0.25F, 0.125F))), hash);
    assert_false(allows_motion(twice, ZOE_MOTION_KINEMATIC));
    assert_true(allows_motion(scaled(f, rough_ground(f, false), desc.scale), ZOE_MOTION_KINEMATIC));
    zoe_shape_release(twice);
}

static void a_scale_that_does_not_suit_is_refused_by_name(void **state) {
    fixture *f = *state;
    const zoe_shape *box = make_box(f, 1, 1, 1);
    const zoe_shape *field = rough_ground(f, true);
    zoe_shape_part parts[] = {part_at(box, v3_all(0)), part_at(make_ball(f, 1), v3(3, 0, 0))};
    const zoe_shape *with_ball = make_compound(f, parts, 2);
    parts[1] = (zoe_shape_part){box, {3, 0, 0}, turn_about(v3(0, 0, 1), 0.5F), 1, -1, -1};
    const struct {
        const zoe_shape *source;
        vec3 scale;
        const char *words;
    } cases[] = {
        {NULL, {1, 1, 1}, "source"},
        {box, {0, 1, 1}, "scale.x"},
        {box, {1, -1, 1}, "scale.y"},
        {field, {1, 1, NAN}, "scale.z"},
        {box, {1e-5F, 1, 1}, "scale does not suit the shape: half_extents.x"},
        {field, {1e6F, 1, 1}, "scale does not suit the shape: bounds_max.x"},
        {field, {1, 1, 1e-5F}, "scale does not suit the shape: spacing_z"},
        {make_rod(f, ZOE_SHAPE_CAPSULE, 1, 1), {1, 2, 1}, "scale must be the same along each"},
        {make_rod(f, ZOE_SHAPE_CYLINDER, 1, 1), {1, 1, 2}, "scale must be the same along x and z"},
        {with_ball, {2, 1, 1}, "a sphere or a capsule (part 1)"},
        {make_compound(f, parts, 2), {2, 1, 1}, "scale would shear part 1"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        zoe_shape *shape = NULL;
        const uint64_t memory = zoe_engine_memory(f->engine);
        assert_int_equal(
            zoe_shape_create_scaled(f->engine, cases[i].source, cases[i].scale, &shape),
            ZOE_ERROR_ARGUMENT);
        if (!strstr(zoe_last_error(), cases[i].words))
            fail_msg("\"%s\" lacks \"%s\"", zoe_last_error(), cases[i].words);
        assert_null(shape);
        assert_int_equal(zoe_engine_memory(f->engine), memory);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GEOMETRY_TEST(a_scaled_solid_is_the_solid_of_that_size),
        GEOMETRY_TEST(mass_grows_as_the_cube_and_moments_as_the_square),
        GEOMETRY_TEST(a_compound_stretches_each_part_along_its_own_axes),
        GEOMETRY_TEST(scaled_and_holed_levels_answer_as_plain_meshes_do),
        GEOMETRY_TEST(copies_of_a_level_share_its_data),
        GEOMETRY_TEST(a_copy_outlives_its_source_and_scales_multiply),
        GEOMETRY_TEST(a_scale_that_does_not_suit_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
