/* Bodies on meshes and height fields that have materials, holes or a scale. */
#include "lab.h"

enum {
    CELLS = 16,
    SIDE = CELLS + 1,
    FLOOR_KINDS = 4 /* A mesh, a height field, and each of those scaled. */
};

static const float ICE = 0.1F;
static const float GRIT = 0.5F;

/* Level ground of 1 m cells from the origin. The cells from x = 8 on have the second material. */
static const zoe_shape *make_floor(lab *l, uint32_t kind, zoe_material near, zoe_material far) {
    const vec3 scale = kind < 2 ? v3_all(1) : v3(4, 3, 0.5F);
    const zoe_material materials[] = {near, far};
    uint8_t indices[2 * CELLS * CELLS];
    const bool field = kind % 2;
    zoe_shape_desc desc = make_ground(l->f, ZOE_SHAPE_MESH + field, CELLS, 1, 0).shape->desc;
    vec3 points[SIDE * SIDE];
    for (uint32_t i = 0; i < desc.point_count; i++)
        points[i] = v3(desc.points[i].x / scale.x, 0, desc.points[i].z / scale.z);
    for (uint32_t i = 0; i < COUNT_OF(indices); i++)
        indices[i] = (field ? i : i / 2) % CELLS >= 8;
    desc.points = points;
    desc.spacing_x /= scale.x;
    desc.spacing_z /= scale.z;
    desc.materials = materials;
    desc.material_count = 2;
    desc.material_indices = indices;
    const zoe_shape *source = make_shape(l->f, desc);
    return make_shape(l->f,
                      (zoe_shape_desc){.type = ZOE_SHAPE_SCALED, .source = source, .scale = scale});
}

/* With a body whose friction is 1, the pairs have `near` and `far`. */
static zoe_body_id start_on_floor(lab *l, uint32_t kind, float near, float far) {
    start(l, on_earth());
    return put(l, fixed_at(make_floor(l, kind, (zoe_material){near * near, -1},
                                      (zoe_material){far * far, -1}),
                           0, 0, 0));
}

static zoe_body_id put_slider(lab *l, const zoe_shape *shape, double x, float speed) {
    zoe_body_desc desc = moving(body_at(shape, x, -shape->bounds.min.y, 4.3), v3(speed, 0, 0));
    desc.friction = 1;
    return put(l, desc);
}

static const zoe_shape *make_tile(lab *l, bool compound) {
    const vec3 half = {0.3F, 0.05F, 0.3F};
    return compound ? make_tiles(l->f, 2, half, 1) : make_box(l->f, half.x, half.y, half.z);
}

static void a_slide_ends_where_the_two_frictions_say(void **state) {
    lab *l = *state;
    for (uint32_t i = 0; i < 2 * FLOOR_KINDS; i++) {
        start_on_floor(l, i / 2, ICE, GRIT);
        zoe_body_id tile = put_slider(l, make_tile(l, i % 2), 2, 7);
        double highest = 0;
        for (int tick = 0; tick < 150; tick++) {
            run(l, 1);
            highest = greater(highest, fabsf(velocity_of(l, tile).y));
        }
        double left = 7 * 7 - 2 * ICE * G * 6;
        assert_close(place_of(l, tile).x, 8 + left / (2 * GRIT * G), 0.12);
        assert_close(place_of(l, tile).z, 4.3, 0.02);
        assert_between(highest, 0, 0.03);
        run_until_asleep(l);
    }
}

static void a_border_between_like_materials_is_no_bump(void **state) {
    lab *l = *state;
    const zoe_shape *shapes[] = {l->ball, l->cube, make_rod(l->f, ZOE_SHAPE_CYLINDER, 0.5F, 0.2F),
                                 make_rough_prism(l->f, 7, 0, 0), make_tile(l, true)};
    for (uint32_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        start_on_floor(l, i % FLOOR_KINDS, 0, 0);
        const float speed = i % 2 ? 40 : 2;
        zoe_body_id id = put_slider(l, shapes[i / 2], 7 - 0.15 * speed, speed);
        for (int tick = 0; tick < (i % 2 ? 20 : 80); tick++) {
            run(l, 1);
            assert_close(velocity_of(l, id).x, speed, 1e-3);
            assert_between(velocity_of(l, id).y, -0.1, 0.03);
        }
    }
}

static void a_body_astride_a_border_has_half_of_each_friction(void **state) {
    lab *l = *state;
    for (uint32_t kind = 0; kind < FLOOR_KINDS; kind++) {
        start_on_floor(l, kind, ICE, GRIT);
        zoe_body_desc desc = moving(body_at(make_tile(l, false), 8, 0.05, 2), v3(0, 0, 5));
        desc.friction = 1;
        desc.locks = ZOE_LOCK_SPIN_Y;
        zoe_body_id tile = put(l, desc);
        run(l, 60);
        assert_close(5 - velocity_of(l, tile).z, (ICE + GRIT) / 2 * G, 0.1);
        run_until_asleep(l);
    }
}

static void a_ball_bounces_by_the_material_under_it(void **state) {
    lab *l = *state;
    for (uint32_t kind = 0; kind < FLOOR_KINDS; kind++) {
        start(l, in_space());
        zoe_body_desc floor = fixed_at(
            make_floor(l, kind, (zoe_material){-1, -1}, (zoe_material){-1, 0.8F}), 0, 0, 0);
        floor.restitution = 0.3F;
        put(l, floor);
        zoe_body_id near = put(l, moving(body_at(l->ball, 7.9, 1, 3), v3(0, -5, 0)));
        zoe_body_id far = put(l, moving(particle_at(l->ball, 8.1, 1, 6), v3(0, -5, 0)));
        run(l, 20);
        assert_close(velocity_of(l, near).y, 5 * 0.3, 0.05);
        assert_close(velocity_of(l, far).y, 5 * 0.8, 0.05);
    }
}

static zoe_hit hit_below(const lab *l, double x, double z) {
    zoe_hit hit;
    assert_ok(zoe_world_cast_ray(l->world, &(zoe_ray){{x, 9, z}, {0, -1, 0}, 99}, NULL, &hit));
    return hit;
}

static void queries_report_the_material(void **state) {
    lab *l = *state;
    for (uint32_t i = 0; i < 8 * FLOOR_KINDS; i++) {
        zoe_body_id floor = start_on_floor(l, i % FLOOR_KINDS, ICE, GRIT);
        commit(l);
        const double x = i / FLOOR_KINDS % 2 ? between(l->f, 8.01F, 16) : between(l->f, 0, 7.99F);
        const zoe_position from = {x, 2, between(l->f, 0, CELLS)};
        const zoe_shape_cast cast = {{{l->ball}, {from, quat_identity()}}, {0, -1, 0}, 9};
        zoe_hit hits[3] = {hit_below(l, from.x, from.z)};
        assert_ok(zoe_world_cast_shape(l->world, &cast, NULL, &hits[1]));
        assert_ok(
            zoe_world_closest_point(l->world, &(zoe_point_query){from, 9, 0}, NULL, &hits[2]));
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t number = 9;
            zoe_material material;
            assert_int_equal(hits[k].body, floor);
            assert_int_equal(hits[k].material, x > 8);
            assert_ok(
                zoe_shape_get_material(desc_of(l, floor).shape, hits[k].part, &number, &material));
            assert_int_equal(number, x > 8);
            assert_true(material.friction == (x > 8 ? GRIT * GRIT : ICE * ICE));
            assert_true(material.restitution == -1);
        }
    }
}

/* A bit for each material of the floor that it and the body both say that they meet in. */
static uint32_t materials_between(const lab *l, zoe_body_id floor, zoe_body_id id) {
    uint32_t found[2] = {0, 0};
    for (uint32_t side = 0; side < 2; side++) {
        zoe_contact contacts[8];
        zoe_contact_material materials[8];
        size_t count = 0;
        assert_ok(zoe_world_contacts(l->world, side ? floor : id, contacts, 8, &count));
        assert_in_range(count, 0, 8);
        assert_ok(
            zoe_world_contact_materials(l->world, side ? floor : id, contacts, count, materials));
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(side ? materials[i].other_material : materials[i].material, 0);
            found[side] |= 1U << (side ? materials[i].material : materials[i].other_material);
        }
    }
    assert_int_equal(found[0], found[1]);
    return found[0];
}

static void contacts_report_every_material_that_is_touched(void **state) {
    lab *l = *state;
    const double places[] = {7.5, 8.5, 8.1};
    for (uint32_t i = 0; i < 3 * 2 * FLOOR_KINDS; i++) {
        zoe_body_id floor = start_on_floor(l, i / 6, GRIT, GRIT);
        zoe_body_id tile = put_slider(l, make_tile(l, i / 3 % 2), places[i % 3], 0);
        run_until_asleep(l);
        assert_int_equal(materials_between(l, floor, tile), 1 + i % 3);
    }
}

static void a_contact_whose_part_is_gone_has_no_material(void **state) {
    lab *l = *state;
    zoe_body_id floor = start_on_floor(l, 0, ICE, GRIT);
    commit(l);
    const zoe_contact stale = {.other = ZOE_LIMIT_ID, .part = 2 * CELLS * CELLS + 17};
    zoe_contact_material found = {9, 9};
    assert_ok(zoe_world_contact_materials(l->world, floor, &stale, 1, &found));
    assert_true(found.material == 0 && found.other_material == 0);
    assert_fails(zoe_world_contact_materials(l->world, 77, &stale, 1, &found), ZOE_ERROR_NOT_FOUND,
                 "77");
    assert_refused(zoe_world_contact_materials(l->world, floor, &stale, 1, NULL), "materials");
}

/* A slab lies on more materials than a pair has patches, and slides into a wall of the same mesh.
 */
static void a_wall_is_not_lost_among_many_materials(void **state) {
    lab *l = *state;
    zoe_shape_desc desc = make_ground(l->f, ZOE_SHAPE_HEIGHTFIELD, CELLS, 1, 0).shape->desc;
    zoe_material materials[CELLS * CELLS];
    uint8_t indices[CELLS * CELLS];
    float heights[SIDE * SIDE];
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        heights[i] = i % SIDE == CELLS ? 200 : 0;
    for (uint32_t i = 0; i < CELLS * CELLS; i++) {
        materials[i] = (zoe_material){0, 0};
        indices[i] = (uint8_t)i;
    }
    desc.heights = heights;
    desc.materials = materials;
    desc.material_indices = indices;
    desc.material_count = ZOE_MAX_MATERIALS;
    put(l, fixed_at(make_shape(l->f, desc), 0, 0, 0));
    zoe_body_id slab = put(l, moving(body_at(make_box(l->f, 5, 0.5F, 5), 9, 0.5, 8), v3(2, 0, 0)));
    double furthest = 0;
    for (int tick = 0; tick < 60; tick++) {
        run(l, 1);
        furthest = greater(furthest, place_of(l, slab).x);
    }
    assert_close(furthest, 10, 0.005);
    assert_close(place_of(l, slab).y, 0.5, 0.01);
}

/* The samples from (4, 4) to (9, 5) are holes, so the cells from (3, 3) to (10, 6) are missing. */
static const zoe_shape *make_holed_floor(lab *l) {
    zoe_shape_desc desc = make_ground(l->f, ZOE_SHAPE_HEIGHTFIELD, CELLS, 1, 0).shape->desc;
    float heights[SIDE * SIDE];
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        heights[i] = i % SIDE >= 4 && i % SIDE <= 9 && i / SIDE / 2 == 2 ? ZOE_HOLE : 0;
    desc.heights = heights;
    return make_shape(l->f, desc);
}

static void rays_and_drawings_miss_just_the_cells_about_a_hole(void **state) {
    lab *l = *state;
    const zoe_shape *shape = make_holed_floor(l);
    zoe_body_id floor = put(l, fixed_at(shape, 0, 0, 0));
    commit(l);
    for (uint32_t row = 0; row < CELLS; row++)
        for (uint32_t column = 0; column < CELLS; column++) {
            bool missing = column >= 3 && column < 10 && row >= 3 && row < 6;
            zoe_hit hit = hit_below(l, column + 0.2, row + 0.2);
            assert_int_equal(hit.body, missing ? ZOE_NO_ID : floor);
            assert_int_equal(hit.part, missing ? 0 : 2 * (row * CELLS + column));
        }
    size_t count = 0;
    assert_ok(zoe_shape_triangulate(shape, NULL, 0, &count));
    assert_int_equal(count, 2 * (CELLS * CELLS - 7 * 3));
    assert_same_vector(shape->bounds.max, v3(CELLS, 0, CELLS), 0);
}

static void what_fits_falls_through_a_hole_and_the_rest_lies_on_its_rim(void **state) {
    lab *l = *state;
    put(l, fixed_at(make_holed_floor(l), 0, 0, 0));
    zoe_body_id small = put(l, body_at(l->cube, 4, 1, 4.5));
    zoe_body_id plank = put(l, body_at(make_box(l->f, 0.3F, 0.1F, 2), 5.3, 0.1, 4.5));
    zoe_body_id large = put(l, body_at(make_ball(l->f, 1.7F), 8, 1, 4.5));
    run(l, 60);
    assert_close(place_of(l, small).y, 1 - G / 2, 1e-3);
    assert_close(place_of(l, plank).y, 0.1, 0.003);
    assert_close(place_of(l, large).y, sqrt(1.7 * 1.7 - 1.5 * 1.5), 0.01);
}

/* Doubling rounds nothing, so it leaves the tree as it is too. */
static void a_pile_on_a_doubled_level_has_the_bits_of_one_on_a_large_level(void **state) {
    lab *l = *state;
    const zoe_shape *solids[SOLID_TYPES];
    for (uint32_t kind = 0; kind < SOLID_TYPES; kind++)
        solids[kind] = any_solid(l->f, kind, 0.6F);
    zoe_shape_desc desc = make_ground(l->f, ZOE_SHAPE_MESH, CELLS, 0.5F, 0.2F).shape->desc;
    const zoe_shape *small = make_shape(l->f, desc);
    vec3 points[SIDE * SIDE];
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        points[i] = v3_scale(desc.points[i], 2);
    desc.points = points;
    const zoe_shape *floors[] = {
        make_shape(l->f, desc),
        make_shape(
            l->f, (zoe_shape_desc){.type = ZOE_SHAPE_SCALED, .source = small, .scale = {2, 2, 2}})};
    uint64_t sums[2] = {0, 0};
    for (uint32_t i = 0; i < 2; i++) {
        start(l, on_earth());
        zoe_body_id floor = put(l, fixed_at(floors[i], 0, 0, 0));
        for (uint32_t k = 0; k < 12; k++)
            put(l, moving(body_at(solids[k % SOLID_TYPES], 2 + k, 2, 4 + 3 * (k % 3)),
                          v3(0, k % 4 ? 0 : -60, 0)));
        run(l, 90);
        for (uint32_t k = 1; k <= 12; k++)
            sums[i] += bits_of(l, floor + k);
    }
    assert_int_equal(sums[0], sums[1]);
}

static void bad_materials_and_holes_are_refused_by_name(void **state) {
    lab *l = *state;
    zoe_material materials[] = {{0.5F, 0.5F}, {NAN, 0}};
    const uint8_t index = 1;
    float heights[4] = {0};
    zoe_shape *shape = NULL;
    zoe_shape_desc desc = {.struct_size = sizeof desc,
                           .type = ZOE_SHAPE_HEIGHTFIELD,
                           .columns = 2,
                           .rows = 2,
                           .spacing_x = 1,
                           .spacing_z = 1,
                           .heights = heights,
                           .material_count = 1};
    zoe_engine *engine = l->f->engine;
    assert_refused(zoe_shape_create(engine, &desc, &shape), "materials must not be NULL");
    desc.materials = materials;
    assert_refused(zoe_shape_create(engine, &desc, &shape), "material_indices must not be NULL");
    desc.material_indices = &index;
    assert_refused(zoe_shape_create(engine, &desc, &shape), "material_indices[0] names material 1");
    desc.material_count = 0;
    assert_refused(zoe_shape_create(engine, &desc, &shape), "material_count");
    desc.material_count = ZOE_MAX_MATERIALS + 1;
    assert_fails(zoe_shape_create(engine, &desc, &shape), ZOE_ERROR_LIMIT, "material_count");
    desc.material_count = 2;
    assert_refused(zoe_shape_create(engine, &desc, &shape), "materials[1]: friction");
    materials[1] = (zoe_material){0, 1.5F};
    assert_refused(zoe_shape_create(engine, &desc, &shape), "materials[1]: restitution");
    materials[1].restitution = 1;
    assert_refused(zoe_shape_get_material(make_shape(l->f, desc), 2, NULL, NULL), "part");
    heights[3] = ZOE_HOLE;
    assert_refused(zoe_shape_create(engine, &desc, &shape), "heights have a hole in every cell");
    assert_null(shape);
}

static void materials_count_in_the_hash_unless_the_descriptor_is_too_old_for_them(void **state) {
    lab *l = *state;
    const zoe_shape *floor = make_floor(l, 1, (zoe_material){0, -1}, (zoe_material){1, 0});
    assert_int_equal(floor->hash,
                     make_floor(l, 1, (zoe_material){-0.0F, -7}, (zoe_material){1, 0})->hash);
    assert_int_not_equal(floor->hash,
                         make_floor(l, 1, (zoe_material){0, -1}, (zoe_material){1, 1})->hash);
    zoe_shape_desc desc = floor->desc;
    assert_int_equal(make_shape(l->f, desc)->hash, floor->hash);
    const uint8_t zeros[CELLS * CELLS] = {0};
    desc.material_indices = zeros;
    assert_int_not_equal(make_shape(l->f, desc)->hash, floor->hash);
    zoe_shape *plain = NULL;
    desc.struct_size = offsetof(zoe_shape_desc, materials);
    assert_ok(zoe_shape_create(l->f->engine, &desc, &plain));
    assert_int_equal(plain->hash,
                     make_ground(l->f, ZOE_SHAPE_HEIGHTFIELD, CELLS, 1, 0).shape->hash);
    zoe_shape_release(plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_slide_ends_where_the_two_frictions_say),
        LAB_TEST(a_border_between_like_materials_is_no_bump),
        LAB_TEST(a_body_astride_a_border_has_half_of_each_friction),
        LAB_TEST(a_ball_bounces_by_the_material_under_it),
        LAB_TEST(queries_report_the_material),
        LAB_TEST(contacts_report_every_material_that_is_touched),
        LAB_TEST(a_contact_whose_part_is_gone_has_no_material),
        LAB_TEST(a_wall_is_not_lost_among_many_materials),
        LAB_TEST(rays_and_drawings_miss_just_the_cells_about_a_hole),
        LAB_TEST(what_fits_falls_through_a_hole_and_the_rest_lies_on_its_rim),
        LAB_TEST(a_pile_on_a_doubled_level_has_the_bits_of_one_on_a_large_level),
        LAB_TEST(bad_materials_and_holes_are_refused_by_name),
        LAB_TEST(materials_count_in_the_hash_unless_the_descriptor_is_too_old_for_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
