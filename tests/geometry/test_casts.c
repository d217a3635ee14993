#include "oracle.h"

#include "geometry/cast.h"

static double keep_closest(void *context, const shape_hit *hit) {
    *(shape_hit *)context = *hit;
    return hit->fraction;
}

static shape_hit closest_ray(const placed_shape *target, dvec3 origin, vec3 travel,
                             bool back_faces) {
    shape_hit hit = {.fraction = 2};
    zoe__cast_ray(target, origin, (cast_path){travel, 1, back_faces}, keep_closest, &hit);
    return hit;
}

/* Kinds past the solids are a plane, a mesh and a height field. */
static placed_shape any_target(fixture *f, uint32_t kind) {
    if (kind > SOLID_TYPES)
        return make_ground(f, kind % 2 ? ZOE_SHAPE_MESH : ZOE_SHAPE_HEIGHTFIELD, 5, 2, 0.5F);
    const zoe_shape *shape = kind < SOLID_TYPES ? any_solid(f, kind, 1) : make_plane(f);
    return (placed_shape){shape, {0, 0, 0}, kind < SOLID_TYPES ? any_rotation(f) : quat_identity()};
}

static void distances_agree_with_the_oracle_for_every_pairing(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 3 * 9 * SOLID_TYPES; i++) {
        placed_shape a = any_target(f, i % 9);
        placed_shape b = any_target(f, i / 9 % SOLID_TYPES);
        b.position = d3(v3_add(in_cube(f, 1), v3(0, 3, 0)));
        shape_gap found;
        shape_gap reverse;
        assert_true(zoe__find_gap(&a, &b, FLT_MAX, &found));
        assert_true(zoe__find_gap(&b, &a, 10, &reverse));
        double gap = oracle_gap_near(f, &a, &b, (double)found.distance + 1.5, found.distance);
        assert_between(found.distance, gap - 1e-4, gap + 3e-3);
        assert_close(reverse.distance, found.distance, 1e-4);
        assert_false(zoe__find_gap(&a, &b, found.distance - 0.01F, &reverse));
        assert_true(zoe__find_closest_point(&a, found.on_a, 1e-4F, &reverse));
        assert_true(zoe__find_closest_point(&b, found.on_b, 1e-4F, &reverse));
    }
}

/* Checks a hit by walking the path in steps that the distance shows to be safe. */
static void check_path(const placed_shape *target, placed_shape mover, vec3 travel,
                       const shape_hit *hit, float size) {
    dvec3 start = mover.position;
    shape_gap gap;
    double time = 0;
    for (uint32_t i = 0; i < 60 && time < fmin(hit->fraction, 1); i++) {
        mover.position = d3_step(start, d3(travel), time);
        assert_true(zoe__find_gap(target, &mover, FLT_MAX, &gap));
        assert_between(gap.distance + size, -2e-4, 100);
        time += (double)(max_f(gap.distance + size, 0.005F) / v3_length(travel));
    }
    if (hit->fraction > 1)
        return;
    mover.position = d3_step(start, d3(travel), hit->fraction);
    assert_true(zoe__find_gap(target, &mover, FLT_MAX, &gap));
    assert_close(gap.distance + size, 0, 2e-4);
    assert_between(v3_dot(hit->normal, travel), -100, 0);
    assert_true(zoe__find_closest_point(target, hit->point, 3e-4F, &gap));
    assert_true(zoe__find_closest_point(target, dv3_add(hit->point, v3_scale(hit->normal, 0.01F)),
                                        1, &gap));
    assert_between(gap.distance, target->shape->tree ? -0.01 : 0.009, 0.0103);
}

static void rays_and_casts_stop_at_the_first_touch(void **state) {
    fixture *f = *state;
    const zoe_shape *speck = make_ball(f, 0.001F);
    uint32_t hits = 0;
    for (uint32_t i = 0; i < 8 * 9 * SOLID_TYPES; i++) {
        placed_shape target = any_target(f, i % 9);
        placed_shape mover = place(any_solid(f, i / 9 % SOLID_TYPES, 0.4F), 0, 0, 0);
        mover.rotation = any_rotation(f);
        mover.position = d3(v3_add(in_cube(f, 2), v3(0, 4, 0)));
        vec3 travel = v3_scale(v3_sub(in_cube(f, 0.8F), d3_round(mover.position)), 1.5F);
        shape_hit hit = {.fraction = 2};
        zoe__cast_shape(&target, &mover, (cast_path){travel, 1, true}, keep_closest, &hit);
        check_path(&target, mover, travel, &hit, 0);
        hit = closest_ray(&target, mover.position, travel, true);
        mover.shape = speck;
        check_path(&target, mover, travel, &hit, 0.001F);
        hits += hit.fraction <= 1;
    }
    assert_in_range(hits, 200, 400);
}

static void rays_through_edges_and_vertices_always_hit(void **state) {
    fixture *f = *state;
    for (uint32_t kind = 0; kind < 2; kind++) {
        placed_shape ground =
            make_ground(f, kind ? ZOE_SHAPE_MESH : ZOE_SHAPE_HEIGHTFIELD, 30, 0.3F, 0.05F);
        ground.position = (dvec3){0, 0, 0};
        for (uint32_t i = 0; i < 20000; i++) {
            float column = floorf(between(f, 1, 29));
            float row = floorf(between(f, 1, 29));
            float height = 0.05F * sinf(0.9F * column) * cosf(0.7F * row);
            dvec3 aim = d3(v3(0.3F * column + (i % 4 == 0 ? 0.1F : 0), height, 0.3F * row));
            vec3 travel =
                v3_scale(v3_add(in_cube(f, i % 2 ? 1 : 0), v3(0, -2, 0)), i % 3 ? 1 : 1e5F);
            assert_between(
                closest_ray(&ground, d3_step(aim, d3(travel), -0.5), travel, false).fraction, 0.45,
                0.55);
        }
    }
}

static void a_ray_from_inside_says_so_and_one_from_behind_may_pass(void **state) {
    fixture *f = *state;
    for (uint32_t kind = 0; kind < CONVEX_TYPES; kind++) {
        placed_shape solid = any_target(f, kind);
        shape_hit hit = closest_ray(&solid, d3(quat_rotate(solid.rotation, solid.shape->center)),
                                    v3(3, 0, 0), false);
        assert_true(hit.started_inside && hit.fraction == 0);
    }
    placed_shape ground = make_ground(f, ZOE_SHAPE_MESH, 2, 1, 0);
    assert_true(closest_ray(&ground, (dvec3){0.1, -1, 0.2}, v3(0, 4, 0), false).fraction > 1);
    shape_hit hit = closest_ray(&ground, (dvec3){0.1, -1, 0.2}, v3(0, 4, 0), true);
    assert_close(hit.fraction, 0.25, 0);
    assert_same_vector(hit.normal, v3(0, -1, 0), 0);
}

static void a_long_cast_is_exact_and_a_slide_is_free(void **state) {
    fixture *f = *state;
    placed_shape floor = place(make_box(f, 5000, 1, 5000), 0, -1, 0);
    placed_shape box = place(make_box(f, 0.01F, 0.01F, 0.01F), 4000, 9000.01, 0);
    shape_hit hit = {.fraction = 2};
    zoe__cast_shape(&floor, &box, (cast_path){{0, -10000, 0}, 1, false}, keep_closest, &hit);
    assert_close(hit.fraction * 10000, 9000, 1e-4);
    box.position.y = 0.01;
    assert_true(
        zoe__cast_shape(&floor, &box, (cast_path){{5, 0, 0}, 1, false}, keep_closest, &hit) == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GEOMETRY_TEST(distances_agree_with_the_oracle_for_every_pairing),
        GEOMETRY_TEST(rays_and_casts_stop_at_the_first_touch),
        GEOMETRY_TEST(rays_through_edges_and_vertices_always_hit),
        GEOMETRY_TEST(a_ray_from_inside_says_so_and_one_from_behind_may_pass),
        GEOMETRY_TEST(a_long_cast_is_exact_and_a_slide_is_free),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
