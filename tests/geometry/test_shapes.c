#include "oracle.h"

#include "geometry/cast.h"

#include <string.h>

static zoe_shape_properties properties_of(const zoe_shape *shape) {
    zoe_shape_properties properties = ZOE_SHAPE_PROPERTIES_INIT;
    assert_ok(zoe_shape_get_properties(shape, &properties));
    return properties;
}

static float moment_about(const zoe_shape_properties *properties, vec3 axis) {
    vec3 local = quat_unrotate(properties->inertia_axes, axis);
    return v3_dot(v3_mul(local, local), properties->inertia);
}

static double count_inside(void *context, const shape_hit *hit) {
    *(uint32_t *)context += hit->started_inside;
    return 1;
}

static void mass_properties_match_a_sum_over_samples(void **state) {
    fixture *f = *state;
    for (uint32_t kind = 0; kind < SOLID_TYPES; kind++) {
        placed_shape solid = place(any_solid(f, kind, 1), 0, 0, 0);
        zoe_shape_properties p = properties_of(solid.shape);
        vec3 size = v3_sub(p.bounds_max, p.bounds_min);
        vec3 axis = any_direction(f);
        double mass = 0;
        double moment = 0;
        dvec3 offset = {0, 0, 0};
        for (uint32_t i = 0; i < 200000; i++) {
            vec3 at = v3_add(p.bounds_min, v3_mul(size, v3_add(in_cube(f, 0.5F), v3_all(0.5F))));
            uint32_t parts = 0;
            zoe__cast_ray(&solid, d3(at), (cast_path){{0, 0, 0}, 1, false}, count_inside, &parts);
            vec3 arm = v3_sub(at, p.center_of_mass);
            vec3 across = v3_cross(arm, axis);
            mass += parts;
            offset = d3_step(offset, d3(arm), parts);
            moment += parts * (double)v3_dot(across, across);
        }
        assert_close(mass / 200000 * (double)(size.x * size.y * size.z / p.volume), 1, 0.02);
        assert_same_vector(d3_round(d3_scale(offset, 1 / mass)), v3_all(0), 0.01);
        assert_close(moment / mass / (double)moment_about(&p, axis), 1, 0.02);
    }
}

static void isotropic_shapes_have_equal_moments(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 50; i++) {
        float size = between(f, 0.01F, 50);
        const zoe_shape *cube = make_box(f, size, size, size);
        zoe_shape_part turned = part_at(cube, in_cube(f, size));
        turned.rotation = any_rotation(f);
        const zoe_shape *shapes[] = {cube, make_ball(f, size), make_compound(f, &turned, 1)};
        for (uint32_t k = 0; k < COUNT_OF(shapes); k++) {
            zoe_shape_properties p = properties_of(shapes[k]);
            assert_true(p.inertia.x == p.inertia.y && p.inertia.y == p.inertia.z);
            assert_true(p.inertia_axes.w == 1);
            assert_close(p.inertia.x / (size * size), k == 1 ? 0.4 : 2.0 / 3, 1e-6);
        }
    }
}

static void a_heavier_part_draws_the_centre(void **state) {
    const zoe_shape *ball = make_ball(*state, 1);
    zoe_shape_part parts[] = {part_at(ball, v3_all(0)), part_at(ball, v3(4, 4, 0))};
    parts[1].relative_density = 3;
    zoe_shape_properties p = properties_of(make_compound(*state, parts, 2));
    assert_same_vector(p.center_of_mass, v3(3, 3, 0), 1e-6);
    assert_close(p.volume, 4 * 4 * PI_F / 3, 1e-5);
    assert_close(moment_about(&p, v3(0, 0, 1)), 0.4 + (18 + 3 * 2) / 4.0, 1e-5);
    assert_close(moment_about(&p, v3(sqrtf(0.5F), sqrtf(0.5F), 0)), 0.4, 1e-5);
}

static void bounds_hold_the_turned_shape(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 30 * SOLID_TYPES; i++) {
        placed_shape solid = place(any_solid(f, i % SOLID_TYPES, 1), 0, 0, 0);
        solid.rotation = any_rotation(f);
        aabb box = zoe__shape_bounds(solid.shape, solid.rotation);
        double slack = solid.shape->desc.type == ZOE_SHAPE_COMPOUND ? 1.5 : 1e-5;
        for (uint32_t axis = 0; axis < 3; axis++) {
            dvec3 along = {axis == 0, axis == 1, axis == 2};
            assert_between((double)v3_at(box.max, axis) - oracle_reach(&solid, along), -1e-6,
                           slack);
            assert_between(-(double)v3_at(box.min, axis) -
                               oracle_reach(&solid, d3_scale(along, -1)),
                           -1e-6, slack);
        }
        vec3 direction = any_direction(f);
        double reach = oracle_reach(&solid, d3(direction));
        assert_between(reach, -1, solid.shape->extent * 1.00001F);
        assert_close(zoe__reach_along(solid.shape, solid.rotation, direction) +
                         v3_dot(quat_rotate(solid.rotation, solid.shape->center), direction),
                     reach, 2e-5);
    }
}

static void a_described_shape_comes_back_the_same(void **state) {
    fixture *f = *state;
    zoe_shape_part nested[] = {part_at(any_solid(f, CONVEX_TYPES, 1), v3(1, 2, 3)),
                               part_at(make_ball(f, 1), v3_all(-0.0F))};
    nested[0].rotation = (quat){1, 2, 3, 4};
    nested[0].friction = 0.5F;
    const zoe_shape *outer = make_compound(f, nested, 2);
    assert_int_equal(outer->desc.part_count, 4);
    assert_true(outer->desc.parts[2].friction == 0.5F && outer->desc.parts[3].friction < 0);
    for (uint32_t kind = 0; kind < SOLID_TYPES; kind++)
        any_solid(f, kind, 1);
    make_plane(f);
    make_ground(f, ZOE_SHAPE_MESH, 5, 1, 1);
    make_ground(f, ZOE_SHAPE_HEIGHTFIELD, 5, 1, 1);
    for (uint32_t i = f->count; i-- > 0;) {
        zoe_shape_desc desc = ZOE_SHAPE_DESC_INIT;
        assert_ok(zoe_shape_describe(f->shapes[i], &desc));
        const zoe_shape *again = make_shape(f, desc);
        zoe_shape_properties both[] = {properties_of(f->shapes[i]), properties_of(again)};
        assert_memory_equal(&both[0], &both[1], sizeof(both[0]));
        assert_true(zoe_shape_hash(again) == zoe_shape_hash(f->shapes[i]));
        for (uint32_t k = 0; k < i; k++)
            assert_true(zoe_shape_hash(again) != zoe_shape_hash(f->shapes[k]));
    }
}

static void the_hash_ignores_unused_fields_and_the_sign_of_zero(void **state) {
    fixture *f = *state;
    assert_true(make_rod(f, ZOE_SHAPE_SPHERE, 1, 9)->hash == make_ball(f, 1)->hash);
    assert_true(make_rod(f, ZOE_SHAPE_CAPSULE, 1, -0.0F)->hash ==
                make_rod(f, ZOE_SHAPE_CAPSULE, 1, 0)->hash);
    assert_true(make_ground(f, ZOE_SHAPE_MESH, 3, 1, -0.0F).shape->hash ==
                make_ground(f, ZOE_SHAPE_MESH, 3, 1, 0).shape->hash);
}

static void assert_refused(fixture *f, zoe_shape_desc desc, zoe_status status, const char *word) {
    zoe_shape *shape = NULL;
    uint64_t memory = zoe_engine_memory(f->engine);
    desc.struct_size = sizeof(desc);
    assert_int_equal(zoe_shape_create(f->engine, &desc, &shape), status);
    if (!strstr(zoe_last_error(), word))
        fail_msg("\"%s\" lacks \"%s\"", zoe_last_error(), word);
    assert_null(shape);
    assert_true(zoe_engine_memory(f->engine) == memory);
}

static void bad_numbers_are_refused_by_name(void **state) {
    fixture *f = *state;
    const vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, NAN}};
    const uint32_t triangles[] = {0, 1, 3};
    const float heights[] = {0, 0, INFINITY, 0};
    zoe_shape_part parts[] = {part_at(make_plane(f), points[0]), part_at(NULL, points[0]),
                              part_at(make_ball(f, 1), points[3])};
    const struct {
        const char *word;
        zoe_shape_desc desc;
    } cases[] = {
        {"type", {.type = 99}},
        {"radius", {.type = ZOE_SHAPE_SPHERE, .radius = NAN}},
        {"half_height", {.type = ZOE_SHAPE_CAPSULE, .radius = 1, .half_height = -1}},
        {"half_height", {.type = ZOE_SHAPE_CYLINDER, .radius = 1}},
        {"half_extents.z", {.type = ZOE_SHAPE_BOX, .half_extents = {1, 1, 2e6F}}},
        {"points[3]", {.type = ZOE_SHAPE_HULL, .points = points, .point_count = 4}},
        {"points", {.type = ZOE_SHAPE_HULL, .point_count = 4}},
        {"triangles[0]",
         {.type = ZOE_SHAPE_MESH,
          .points = points,
          .point_count = 3,
          .triangles = triangles,
          .triangle_count = 1}},
        {"heights[2]",
         {.type = ZOE_SHAPE_HEIGHTFIELD,
          .heights = heights,
          .columns = 2,
          .rows = 2,
          .spacing_x = 1,
          .spacing_z = 1}},
        {"spacing_x", {.type = ZOE_SHAPE_HEIGHTFIELD, .columns = 2, .rows = 2}},
        {"part_count", {.type = ZOE_SHAPE_COMPOUND}},
        {"plane", {.type = ZOE_SHAPE_COMPOUND, .parts = parts, .part_count = 1}},
        {"parts[0]: shape", {.type = ZOE_SHAPE_COMPOUND, .parts = parts + 1, .part_count = 1}},
        {"position", {.type = ZOE_SHAPE_COMPOUND, .parts = parts + 2, .part_count = 1}}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(f, cases[i].desc, ZOE_ERROR_ARGUMENT, cases[i].word);
    assert_refused(f,
                   (zoe_shape_desc){.type = ZOE_SHAPE_HEIGHTFIELD, .columns = 65536, .rows = 65536},
                   ZOE_ERROR_LIMIT, "rows");
}

static void compounds_that_multiply_meet_the_limit(void **state) {
    fixture *f = *state;
    const zoe_shape *shape = make_ball(f, 1);
    zoe_shape_part parts[16];
    for (uint32_t level = 0; level < 5; level++) {
        for (uint32_t i = 0; i < COUNT_OF(parts); i++)
            parts[i] = part_at(shape, v3_all(0));
        shape = level < 4 ? make_compound(f, parts, COUNT_OF(parts)) : shape;
    }
    assert_int_equal(shape->desc.part_count, ZOE_MAX_COMPOUND_PARTS);
    assert_refused(f,
                   (zoe_shape_desc){.type = ZOE_SHAPE_COMPOUND, .parts = parts, .part_count = 16},
                   ZOE_ERROR_LIMIT, "nested");
}

static void any_memory_limit_gives_a_shape_or_a_clean_refusal(void **state) {
    fixture *f = *state;
    const zoe_shape *models[] = {any_solid(f, 4, 1), any_solid(f, 5, 1),
                                 make_ground(f, ZOE_SHAPE_MESH, 9, 1, 1).shape,
                                 make_ground(f, ZOE_SHAPE_HEIGHTFIELD, 9, 1, 1).shape};
    for (uint32_t i = 0; i < COUNT_OF(models); i++) {
        zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
        desc.threads = 1;
        zoe_shape *shape = NULL;
        for (desc.memory_limit = 64; !shape; desc.memory_limit += 64) {
            zoe_engine *engine;
            if (zoe_engine_create(&desc, &engine) != ZOE_OK)
                continue;
            uint64_t memory = zoe_engine_memory(engine);
            zoe_status status = zoe_shape_create(engine, &models[i]->desc, &shape);
            assert_int_equal(status, shape ? ZOE_OK : ZOE_ERROR_MEMORY);
            zoe_shape_release(shape);
            assert_true(zoe_engine_memory(engine) == memory);
            zoe_engine_destroy(engine);
        }
    }
}

static void drawn_triangles_enclose_the_volume(void **state) {
    fixture *f = *state;
    static vec3 corners[3 * 2000];
    for (uint32_t kind = 0; kind < SOLID_TYPES; kind++) {
        const zoe_shape *shape = any_solid(f, kind, 1);
        size_t count;
        assert_ok(zoe_shape_triangulate(shape, corners, 2000, &count));
        assert_in_range(count, 4, 2000);
        float volume = 0;
        for (const vec3 *t = corners; t < corners + 3 * count; t += 3)
            volume += v3_dot(t[0], v3_cross(t[1], t[2])) / 6;
        assert_between(volume / shape->volume, 0.96, 1.0001);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GEOMETRY_TEST(mass_properties_match_a_sum_over_samples),
        GEOMETRY_TEST(isotropic_shapes_have_equal_moments),
        GEOMETRY_TEST(a_heavier_part_draws_the_centre),
        GEOMETRY_TEST(bounds_hold_the_turned_shape),
        GEOMETRY_TEST(a_described_shape_comes_back_the_same),
        GEOMETRY_TEST(the_hash_ignores_unused_fields_and_the_sign_of_zero),
        GEOMETRY_TEST(bad_numbers_are_refused_by_name),
        GEOMETRY_TEST(compounds_that_multiply_meet_the_limit),
        GEOMETRY_TEST(any_memory_limit_gives_a_shape_or_a_clean_refusal),
        GEOMETRY_TEST(drawn_triangles_enclose_the_volume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
