#include "oracle.h"

#include "geometry/cast.h"

static const vec3 STILL = {0, 0, 0};
static const vec3 UP = {0, 1, 0};

static zoe_shape_type level_type(uint32_t i) {
    return i % 2 ? ZOE_SHAPE_MESH : ZOE_SHAPE_HEIGHTFIELD;
}

static placed_shape any_near_origin(fixture *f, uint32_t kind, float size) {
    placed_shape made = place(any_solid(f, kind, size), 0, 0, 0);
    made.position = d3(v3_mul(in_cube(f, 1.5F), v3(1, 0, 1)));
    made.rotation = any_rotation(f);
    return made;
}

static void every_solid_on_hills_agrees_with_the_oracle(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 12 * SOLID_TYPES; i++) {
        placed_shape ground =
            make_ground(f, level_type(i / SOLID_TYPES), 8, 1, between(f, 0.02F, 0.8F));
        placed_shape body = any_near_origin(f, i % SOLID_TYPES, 0.8F);
        bring_within(&ground, &body, UP, between(f, -0.01F, 0));
        float gap = manifolds_of(ground, body, STILL, true).least_gap;
        assert_close(gap, oracle_gap_near(f, &ground, &body, (double)body.shape->extent, gap),
                     2e-3);
    }
}

static void no_touch_on_hills_is_lost_or_invented(void **state) {
    fixture *f = *state;
    placed_shape grounds[8];
    for (uint32_t i = 0; i < COUNT_OF(grounds); i++)
        grounds[i] = make_ground(f, level_type(i), i < 4 ? 10 : 50, i < 4 ? 1 : 0.2F,
                                 between(f, 0.01F, i < 4 ? 0.8F : 0.1F));
    for (uint32_t i = 0; i < 1500; i++) {
        placed_shape ground = grounds[i % COUNT_OF(grounds)];
        placed_shape body = any_near_origin(f, i % CONVEX_TYPES, 0.8F);
        bring_within(&ground, &body, UP, between(f, -0.003F, 0));
        shape_gap nearest;
        assert_true(zoe__find_gap(&ground, &body, FLT_MAX, &nearest));
        manifold_list list = manifolds_of(body, ground, STILL, false);
        assert_close(list.least_gap, nearest.distance, 1.5e-3);
    }
}

static void a_flat_mesh_gives_one_upright_manifold(void **state) {
    fixture *f = *state;
    placed_shape grounds[] = {make_ground(f, ZOE_SHAPE_MESH, 40, 0.25F, 0),
                              make_ground(f, ZOE_SHAPE_HEIGHTFIELD, 100, 0.1F, 0),
                              make_ground(f, ZOE_SHAPE_MESH, 4, 3, 0)};
    for (uint32_t i = 0; i < 1500; i++) {
        placed_shape body = any_near_origin(f, i % CONVEX_TYPES, 1);
        if (i % 2)
            body.rotation = turn_about(UP, i % 4 == 1 ? 0 : between(f, 0, 3));
        float gap = between(f, i % 7 ? -0.001F : -0.03F, 0.01F);
        body.position.y = oracle_reach(&body, (dvec3){0, -1, 0}) + (double)gap;
        vec3 travel = v3_mul(in_cube(f, i % 11 < 4 ? 0.01F : 0.6F), v3(1, 0, 1));
        manifold_list list = manifolds_of(grounds[i % 3], body, travel, true);
        assert_one_plane(&list, body.shape, body.shape);
        assert_same_vector(list.all[0].normal, UP, 1e-6);
        assert_close(list.least_gap, gap, 2e-4);
    }
}

static void a_box_on_fine_triangles_rests_on_its_corners(void **state) {
    fixture *f = *state;
    placed_shape ground = make_ground(f, ZOE_SHAPE_MESH, 40, 0.1F, 0);
    manifold_list list =
        manifolds_of(place(make_box(f, 0.5F, 0.5F, 0.5F), 0.03, 0.5, 0.06), ground, STILL, false);
    assert_int_equal(list.all[0].count, 4);
    for (uint32_t i = 0; i < 4; i++)
        assert_same_vector(v3_abs(list.all[0].points[i]), v3_all(0.5F), 0.02);
}

/* Closed blocks in one mesh, with no vertex shared, each 2 m wide and with its top at `tops[i]`. */
static placed_shape make_blocks(fixture *f, const float *tops) {
    vec3 points[72];
    uint32_t triangles[72];
    size_t count;
    for (uint32_t i = 0; i < 72; i++) {
        if (i % 36 == 0)
            assert_ok(zoe_shape_triangulate(make_box(f, 1, 1, 1), points + i, 12, &count));
        points[i] = v3_add(points[i], v3(i < 36 ? -1 : 1, tops[i / 36] - 1, 0));
        triangles[i] = i;
    }
    return place(make_shape(f, (zoe_shape_desc){.type = ZOE_SHAPE_MESH,
                                                .points = points,
                                                .point_count = 72,
                                                .triangles = triangles,
                                                .triangle_count = 24}),
                 0, 0, 0);
}

static void a_wall_buried_between_flush_blocks_is_not_felt(void **state) {
    fixture *f = *state;
    placed_shape blocks = make_blocks(f, (const float[]){0, 0});
    for (uint32_t i = 0; i < 600; i++) {
        placed_shape body =
            place(any_solid(f, i % CONVEX_TYPES, 0.5F), (double)between(f, -0.6F, 0.2F), 0, 0);
        body.position.y = oracle_reach(&body, (dvec3){0, -1, 0}) - (double)between(f, 0, 5e-4F);
        manifold_list list = manifolds_of(blocks, body, v3(between(f, 0, 0.2F), 0, 0), true);
        assert_one_plane(&list, body.shape, body.shape);
        assert_same_vector(list.all[0].normal, UP, 1e-6);
    }
}

static void a_box_against_a_step_is_not_lifted_onto_it(void **state) {
    fixture *f = *state;
    const zoe_shape *box = make_box(f, 0.5F, 0.5F, 0.5F);
    for (uint32_t i = 0; i < 100; i++) {
        placed_shape blocks = make_blocks(f, (const float[]){0, between(f, 0.03F, 1.5F)});
        float depth = between(f, 0, 0.01F);
        manifold_list list =
            manifolds_of(blocks, place(box, (double)depth - 0.5, 0.4999, 0.1), STILL, true);
        assert_int_equal(list.count, 2);
        assert_close(list.least_gap, -depth, 2e-4);
        assert_same_vector(v3_add(list.all[0].normal, list.all[1].normal), v3(-1, 1, 0), 1e-5);
    }
}

static void a_bullet_meets_the_triangle_on_its_path(void **state) {
    fixture *f = *state;
    placed_shape ground = make_ground(f, ZOE_SHAPE_MESH, 40, 0.5F, 0.3F);
    for (uint32_t i = 0; i < 300; i++) {
        placed_shape shot = any_near_origin(f, i % CONVEX_TYPES, 0.1F);
        shot.position.y = (double)between(f, 0.5F, 4.5F);
        vec3 travel = v3_add(in_cube(f, 1), v3(0, -6, 0));
        manifold_list list = manifolds_of(ground, shot, travel, true);
        float stop = 1;
        for (const manifold *m = list.all; m < list.all + list.count; m++)
            for (uint32_t k = 0; k < m->count; k++)
                if (v3_dot(travel, m->normal) < 0)
                    stop = min_f(stop, m->gaps[k] / -v3_dot(travel, m->normal));
        shot.position = dv3_add(shot.position, v3_scale(travel, stop));
        shape_gap left;
        assert_true(zoe__find_gap(&ground, &shot, FLT_MAX, &left));
        assert_between(left.distance, -1e-3, 0.03);
    }
}

static void degenerate_triangles_are_skipped_and_numbers_kept(void **state) {
    fixture *f = *state;
    const vec3 points[] = {{0, 0, 0}, {0, 0, 4}, {4, 0, 0}, {2, 0, 0}};
    const uint32_t triangles[] = {0, 0, 1, 0, 3, 2, 0, 1, 2};
    zoe_shape_desc desc = {.type = ZOE_SHAPE_MESH,
                           .points = points,
                           .point_count = 4,
                           .triangles = triangles,
                           .triangle_count = 3};
    placed_shape mesh = place(make_shape(f, desc), 0, 0, 0);
    const zoe_shape *ball = make_ball(f, 0.5F);
    manifold_list list = manifolds_of(mesh, place(ball, 1, 0.5, 1), STILL, true);
    assert_int_equal(list.count, 1);
    assert_int_equal(list.all[0].part_a, 2);
    assert_int_equal(manifolds_of(mesh, place(ball, 1, -0.4, 1), STILL, true).count, 0);
    zoe_shape *none = NULL;
    assert_int_equal(zoe_shape_create_mesh(f->engine, points, 4, triangles, 2, &none),
                     ZOE_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GEOMETRY_TEST(every_solid_on_hills_agrees_with_the_oracle),
        GEOMETRY_TEST(no_touch_on_hills_is_lost_or_invented),
        GEOMETRY_TEST(a_flat_mesh_gives_one_upright_manifold),
        GEOMETRY_TEST(a_box_on_fine_triangles_rests_on_its_corners),
        GEOMETRY_TEST(a_wall_buried_between_flush_blocks_is_not_felt),
        GEOMETRY_TEST(a_box_against_a_step_is_not_lifted_onto_it),
        GEOMETRY_TEST(a_bullet_meets_the_triangle_on_its_path),
        GEOMETRY_TEST(degenerate_triangles_are_skipped_and_numbers_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
