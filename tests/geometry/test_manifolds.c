#include "oracle.h"

#include "geometry/cast.h"
#include "geometry/convex/convex.h"

static const vec3 STILL = {0, 0, 0};
static const vec3 UP = {0, 1, 0};

static placed_shape any_placed(fixture *f, uint32_t kind, float size) {
    const zoe_shape *shape = any_solid(f, kind, size);
    return (placed_shape){shape, {0, 0, 0}, any_rotation(f)};
}

static void assert_on_surface(const placed_shape *shape, vec3 point, double slack) {
    shape_gap nearest;
    assert_true(zoe__find_closest_point(shape, d3(point), FLT_MAX, &nearest));
    assert_close(nearest.distance, 0, slack);
}

static void check_convex_pair(fixture *f, placed_shape a, placed_shape b, double slack) {
    manifold_list list = manifolds_of(a, b, STILL, false);
    assert_one_plane(&list, a.shape, b.shape);
    const manifold *m = list.all;
    double along = oracle_gap_along(&a, &b, m->normal);
    double best = oracle_gap(f, &a, &b, 0);
    /* Apart, two boxes may use a plane that is not the very best. */
    bool boxes = a.shape->desc.type == ZOE_SHAPE_BOX && b.shape->desc.type == ZOE_SHAPE_BOX;
    assert_between(along, (boxes ? fmin(best, 0) : best) - slack, DBL_MAX);
    assert_between(list.least_gap, along - slack,
                   (boxes ? fmax(along, best + slack) + (best > 0 ? 0.04 : 0) : along) + slack);
    for (; m < list.all + list.count; m++)
        for (uint32_t i = 0; i < m->count; i++) {
            double loose = 2 * slack + fabs((double)m->gaps[i]) / (boxes ? 1 : 4);
            /* A round side's points share one normal, though it may slope by 0.2 under them. */
            loose += 0.02 * (double)(a.shape->radius + b.shape->radius);
            assert_on_surface(&a, v3_step(m->points[i], m->normal, -m->gaps[i] / 2), loose);
            assert_on_surface(&b, v3_step(m->points[i], m->normal, m->gaps[i] / 2), loose);
        }
}

static void every_convex_pair_agrees_with_the_oracle(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 40 * CONVEX_TYPES * CONVEX_TYPES; i++) {
        float size = i % 3 == 0 ? 0.02F : i % 3 == 1 ? 1 : 2;
        placed_shape a = any_placed(f, i % CONVEX_TYPES, i % 2 ? size : 1);
        placed_shape b = any_placed(f, i / CONVEX_TYPES % CONVEX_TYPES, size);
        vec3 direction = any_direction(f);
        bring_within(&a, &b, direction, between(f, -0.03F, 0.009F) * size);
        check_convex_pair(f, a, b, 1e-3 * (double)size);
    }
}

/* Hulls of few points have sharp edges. */
static placed_shape any_hull(fixture *f, uint32_t count) {
    vec3 points[24];
    const vec3 half = v3_add(in_cube(f, 0.35F), v3_all(0.5F));
    for (uint32_t i = 0; i < count; i++)
        points[i] = v3_mul(any_direction(f), half);
    return (placed_shape){make_hull(f, points, count), {0, 0, 0}, any_rotation(f)};
}

static void hulls_are_parted_as_well_whatever_their_last_normal_was(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 1500; i++) {
        const placed_shape a = any_hull(f, 6 + i % 19);
        placed_shape b = any_hull(f, 6 + i % 7);
        bring_within(&a, &b, any_direction(f), between(f, -0.01F, 0.02F));
        convex cores[2];
        separation searched;
        zoe__place_pair(&a, &b, 1, &cores[0], &cores[1]);
        assert_true(zoe__separate_by_support(&cores[0], &cores[1], 1, 0, &searched));
        for (uint32_t k = 0; k < 8; k++) {
            const float off = 0.01F * (float)(1U << k);
            const vec3 last = v3_unit_or(v3_step(searched.normal, any_direction(f), off), UP);
            separation found;
            assert_true(zoe__follow_separation(&cores[0], &cores[1], last, 1, 0, &found));
            assert_close(found.gap, oracle_gap_along(&a, &b, found.normal), 1e-3);
            /* An overlap may have several ways out that no nearby one betters. */
            assert_between(found.gap, min_f(searched.gap, 2 * searched.gap) - 1e-4F,
                           searched.gap + 1e-4F);
            if (searched.gap > 1e-3F)
                assert_false(zoe__follow_separation(&cores[0], &cores[1], last, searched.gap / 2, 0,
                                                    &found));
        }
    }
}

static void compounds_and_planes_agree_with_the_oracle(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 20 * SOLID_TYPES; i++) {
        placed_shape a = any_placed(f, CONVEX_TYPES, 1);
        placed_shape b = any_placed(f, i / 2 % SOLID_TYPES, 1);
        a.shape = i % 2 ? make_plane(f) : a.shape;
        bring_within(&a, &b, quat_rotate(a.rotation, UP), between(f, -0.02F, 0));
        float claim = manifolds_of(a, b, STILL, false).least_gap;
        double gap = oracle_gap_near(f, &a, &b, 0, claim);
        assert_close(claim, gap, 3e-3);
        assert_close(manifolds_of(b, a, STILL, false).least_gap, gap, 3e-3);
    }
}

static void shapes_beyond_the_margin_have_no_manifold(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 10 * SOLID_TYPES * SOLID_TYPES; i++) {
        placed_shape a = any_placed(f, i % SOLID_TYPES, 1);
        placed_shape b = any_placed(f, i / SOLID_TYPES % SOLID_TYPES, 1);
        bring_within(&a, &b, any_direction(f), 0.1F);
        if (oracle_gap(f, &a, &b, 0) < 0.08)
            continue;
        assert_int_equal(manifolds_of(a, b, STILL, false).count, 0);
        assert_false(zoe__shapes_overlap(&a, &b));
    }
}

static void deep_and_coincident_overlaps_give_a_way_out(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 24 * CONVEX_TYPES * CONVEX_TYPES; i++) {
        placed_shape a = any_placed(f, i % CONVEX_TYPES, 1);
        placed_shape b = i % 4 ? any_placed(f, i / CONVEX_TYPES % CONVEX_TYPES, 1) : a;
        b.position = d3(in_cube(f, i % 2 ? 0.1F : 0));
        if (i % 3 == 0)
            a.rotation = b.rotation = quat_identity();
        manifold_list list = manifolds_of(a, b, STILL, false);
        assert_one_plane(&list, a.shape, b.shape);
        double along = oracle_gap_along(&a, &b, list.all[0].normal);
        assert_between(along, 1.03 * oracle_gap(f, &a, &b, 0), 0);
        assert_between(list.least_gap, along - 1e-3, 0);
        assert_true(zoe__shapes_overlap(&a, &b));
    }
}

static void ties_part_in_many_directions_and_never_along_z(void **state) {
    (void)state;
    vec3 sum = STILL;
    for (uint64_t tie = 0; tie < 1000; tie++) {
        vec3 direction = zoe__tie_direction(tie);
        assert_close(v3_length(direction), 1, 1e-6);
        assert_close(direction.z, 0, 0.87);
        sum = v3_add(sum, direction);
    }
    assert_between(v3_length(sum), 0, 100);
}

static void assert_patch(manifold_list list, vec3 normal, uint32_t count, vec3 middle) {
    assert_int_equal(list.count, 1);
    assert_int_equal(list.all[0].count, count);
    assert_same_vector(list.all[0].normal, normal, 1e-6);
    vec3 sum = STILL;
    for (uint32_t i = 0; i < count; i++) {
        assert_close(list.all[0].gaps[i], 0, 1e-6);
        sum = v3_step(sum, list.all[0].points[i], 1 / (float)count);
    }
    assert_same_vector(sum, middle, 1e-5);
}

static void aligned_boxes_give_symmetric_patches(void **state) {
    const zoe_shape *cube = make_box(*state, 0.5F, 0.5F, 0.5F);
    placed_shape a = place(cube, 0, 0, 0);
    assert_patch(manifolds_of(a, place(cube, 0, 1, 0), STILL, false), UP, 4, v3(0, 0.5F, 0));
    assert_patch(manifolds_of(a, place(cube, 0.5, 1, 0), STILL, false), UP, 4, v3(0.25F, 0.5F, 0));
    assert_patch(manifolds_of(a, place(cube, 0, 0, -1), STILL, false), v3(0, 0, -1), 4,
                 v3(0, 0, -0.5F));
    /* Edge to edge, each is free to slide onto the other, but not to run through it. */
    assert_int_equal(manifolds_of(a, place(cube, 1, 1, 0), STILL, false).count, 0);
    assert_int_equal(manifolds_of(a, place(cube, 1, 1, 0), v3(-0.01F, -0.01F, 0), false).count, 1);
    placed_shape twisted = {cube, {0, 1, 0}, turn_about(UP, PI_F / 4)};
    assert_patch(manifolds_of(a, twisted, STILL, false), UP, 4, v3(0, 0.5F, 0));
}

static void rods_lie_on_two_points_and_cylinders_stand_on_four(void **state) {
    fixture *f = *state;
    quat level = turn_about(v3(0, 0, 1), PI_F / 2);
    placed_shape floor = place(make_plane(f), 0, 0, 0);
    const zoe_shape *rods[] = {make_rod(f, ZOE_SHAPE_CAPSULE, 0.25F, 1),
                               make_rod(f, ZOE_SHAPE_CYLINDER, 0.25F, 1)};
    for (uint32_t i = 0; i < 2; i++) {
        placed_shape lying = {rods[i], {0, 0.25, 0}, level};
        placed_shape upper = {rods[i], {1, 0.75, 0}, level};
        assert_patch(manifolds_of(floor, lying, STILL, false), UP, 2, STILL);
        manifold_list stacked = manifolds_of(lying, upper, STILL, false);
        assert_int_equal(stacked.all[0].count, 2);
        assert_same_vector(stacked.all[0].normal, UP, 1e-3);
    }
    assert_patch(manifolds_of(floor, place(rods[1], 0, 1, 0), STILL, false), UP, 4, STILL);
    assert_patch(manifolds_of(place(rods[1], 0, 0, 0), place(rods[1], 0, 2, 0), STILL, false), UP,
                 4, UP);
}

static void a_tiny_box_far_out_on_a_tilted_floor_is_exact(void **state) {
    fixture *f = *state;
    placed_shape floors[] = {place(make_box(f, 5000, 2, 5000), 0, 0, 0),
                             place(make_plane(f), 0, 0, 0),
                             make_ground(f, ZOE_SHAPE_MESH, 1, 10000, 0)};
    const zoe_shape *tiny = make_box(f, 0.005F, 0.005F, 0.005F);
    for (uint32_t i = 0; i < 60; i++) {
        placed_shape floor = {floors[i % 3].shape, {1e6, -3e5, 7}, any_rotation(f)};
        dvec3 local = {4000 + (double)between(f, 0, 9), (i % 3 ? 0 : 2) + 0.0049, 3000};
        placed_shape box = {tiny, d3_add(floor.position, d3_rotate(floor.rotation, local)),
                            floor.rotation};
        manifold_list list = manifolds_of(box, floor, STILL, false);
        assert_int_equal(list.count, 1);
        assert_int_equal(list.all[0].count, 4);
        assert_same_vector(list.all[0].normal, quat_rotate(floor.rotation, v3_neg(UP)), 1e-5);
        for (uint32_t k = 0; k < 4; k++)
            assert_close(list.all[0].gaps[k], -1e-4, 1e-6);
    }
}

/* How far past the planes of its manifolds a pair's travel would take it. */
static float worst_violation(const manifold_list *list, vec3 travel) {
    float worst = 0;
    for (const manifold *m = list->all; m < list->all + list->count; m++)
        for (uint32_t i = 0; i < m->count; i++)
            worst = max_f(worst, -m->gaps[i] - v3_dot(travel, m->normal));
    return worst;
}

static double keep_fraction(void *context, const shape_hit *hit) {
    *(shape_hit *)context = *hit;
    return hit->fraction;
}

static void fast_pairs_are_stopped_by_a_hit_and_not_by_a_miss(void **state) {
    fixture *f = *state;
    uint32_t hits = 0;
    uint32_t misses = 0;
    for (uint32_t i = 0; i < 40 * CONVEX_TYPES * CONVEX_TYPES; i++) {
        placed_shape a = any_placed(f, i % CONVEX_TYPES, 1);
        placed_shape b = any_placed(f, i / CONVEX_TYPES % CONVEX_TYPES, 0.2F);
        vec3 travel = v3_scale(any_direction(f), 10);
        b.position = d3(v3_step(in_cube(f, 0.9F), travel, -0.5F));
        manifold_list list = manifolds_of(a, b, travel, false);
        shape_hit hit = {.fraction = 2};
        zoe__cast_shape(&a, &b, (cast_path){travel, 1, false}, keep_fraction, &hit);
        if (hit.fraction > 1) {
            misses++;
            assert_true(worst_violation(&list, travel) == 0 || list.all[0].time > 0);
            float rate = list.count ? v3_dot(travel, list.all[0].normal) : 0;
            /* A brush within the tolerance may count as a hit. */
            if (worst_violation(&list, travel) > 1e-3F)
                assert_close(list.least_gap + rate * list.all[0].time, 0, 2e-4);
        } else if (v3_dot(hit.normal, travel) < -1) {
            hits++;
            assert_one_plane(&list, a.shape, b.shape);
            assert_close(list.all[0].time, hit.fraction, 1e-3);
            assert_close(list.least_gap / -v3_dot(travel, list.all[0].normal), hit.fraction, 1e-3);
        }
    }
    assert_true(hits > 200 && misses > 200);
}

static void a_flush_neighbour_never_opposes_a_slide(void **state) {
    fixture *f = *state;
    placed_shape next = place(make_box(f, 1, 1, 1), 1, -1, 0);
    for (uint32_t i = 0; i < 2000; i++) {
        placed_shape mover = place(any_solid(f, i % 4, 1), (double)between(f, -1, 0.2F), 0, 0);
        mover.rotation = turn_about(UP, i % 3 ? between(f, 0, 3) : 0);
        mover.position.y = oracle_reach(&mover, (dvec3){0, -1, 0}) - (double)between(f, 0, 5e-4F);
        vec3 travel = v3(between(f, 0.002F, i % 5 ? 0.05F : 1), 0, 0);
        manifold_list list = manifolds_of(next, mover, travel, true);
        assert_between(worst_violation(&list, travel), 0, 5.5e-4);
        if (list.count > 0 && list.least_gap < 0)
            assert_between(v3_dot(list.all[0].normal, travel), -3e-5, 1);
    }
}

static void a_real_step_stops_a_slide(void **state) {
    placed_shape step = place(make_box(*state, 1, 1, 1), 1, -0.98, 0);
    placed_shape box = place(make_box(*state, 0.5F, 0.5F, 0.5F), -0.51, 0.5, 0);
    manifold_list list = manifolds_of(step, box, v3(0.1F, 0, 0), true);
    assert_int_equal(list.count, 1);
    assert_same_vector(list.all[0].normal, v3(-1, 0, 0), 0);
    assert_close(list.least_gap, 0.01, 1e-6);
}

static void the_limit_touches_the_furthest_point(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 20 * SOLID_TYPES; i++) {
        bool planar = i / SOLID_TYPES % 2;
        shape_pair pair = {.a = any_placed(f, i % SOLID_TYPES, 1), .margin = 0.02F};
        vec3 outward = v3_unit_or(v3_mul(any_direction(f), v3(1, 1, planar ? 0 : 1)), UP);
        pair.a.position = d3_scale(d3(outward), 1000.01 - oracle_reach(&pair.a, d3(outward)));
        pair.a.position.z += planar ? 500 : 0;
        manifold_list list = {.least_gap = FLT_MAX};
        zoe__find_limit_manifolds(&pair, 1000, planar, collect_manifold, &list);
        assert_close(list.least_gap, -0.01, 1.5e-3);
        assert_same_vector(list.all[0].normal, outward, 2e-3);
        list.count = 0;
        zoe__find_limit_manifolds(&pair, 1000.1F, planar, collect_manifold, &list);
        assert_int_equal(list.count, 0);
    }
}

static void a_part_brings_its_number_and_its_material(void **state) {
    fixture *f = *state;
    const zoe_shape *ball = make_ball(f, 0.5F);
    zoe_shape_part parts[] = {part_at(ball, UP), part_at(ball, v3(2, 0, 0))};
    parts[1].friction = 0.25F;
    manifold_list list = manifolds_of(place(make_compound(f, parts, 2), 0, 0.5, 0),
                                      place(make_plane(f), 0, 0, 0), STILL, false);
    assert_patch(list, v3_neg(UP), 1, v3(2, -0.5F, 0));
    assert_int_equal(list.all[0].part_a, 1);
    assert_true(list.all[0].surface_a.friction == 0.25F && list.all[0].surface_a.restitution < 0);
    assert_true(list.all[0].surface_b.friction < 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GEOMETRY_TEST(every_convex_pair_agrees_with_the_oracle),
        GEOMETRY_TEST(hulls_are_parted_as_well_whatever_their_last_normal_was),
        GEOMETRY_TEST(compounds_and_planes_agree_with_the_oracle),
        GEOMETRY_TEST(shapes_beyond_the_margin_have_no_manifold),
        GEOMETRY_TEST(deep_and_coincident_overlaps_give_a_way_out),
        GEOMETRY_TEST(ties_part_in_many_directions_and_never_along_z),
        GEOMETRY_TEST(aligned_boxes_give_symmetric_patches),
        GEOMETRY_TEST(rods_lie_on_two_points_and_cylinders_stand_on_four),
        GEOMETRY_TEST(a_tiny_box_far_out_on_a_tilted_floor_is_exact),
        GEOMETRY_TEST(fast_pairs_are_stopped_by_a_hit_and_not_by_a_miss),
        GEOMETRY_TEST(a_flush_neighbour_never_opposes_a_slide),
        GEOMETRY_TEST(a_real_step_stops_a_slide),
        GEOMETRY_TEST(the_limit_touches_the_furthest_point),
        GEOMETRY_TEST(a_part_brings_its_number_and_its_material),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
