/* What lies over a face: another face, a segment or a ball. */
#include "fixture.h"

#include "geometry/convex/convex.h"

static const vec3 UP = {0, 1, 0};

/* On an ellipse about (x, 0), at `height` there and rising by `slope` along x. Counter-clockwise
 * about its normal, which is up if `side` is 1 and down if -1. */
static feature any_polygon(fixture *f, uint32_t count, float x, float height, float slope,
                           float side) {
    feature made = {.count = count, .normal = v3_scale(v3_unit_or(v3(-slope, 1, 0), UP), side)};
    const float first = between(f, 0, 6);
    const float width = between(f, 0.3F, 1);
    for (uint32_t i = 0; i < count; i++) {
        float angle = first - side * 2 * PI_F * ((float)i + between(f, 0, 0.5F)) / (float)count;
        float along = width * cosf(angle);
        made.points[i] = v3(x + along, height + slope * along, sinf(angle));
    }
    made.offset = v3_dot(made.normal, made.points[0]);
    return made;
}

static double left_of(vec3 from, vec3 to, dvec3 point) {
    dvec3 run = d3_sub(d3(to), d3(from));
    return (run.z * (point.x - (double)from.x) - run.x * (point.z - (double)from.z)) /
           hypot(run.x, run.z);
}

/* Seen from above, how far a point is inside a polygon that faces `side`. */
static double depth_in(const feature *p, double side, dvec3 point) {
    double least = DBL_MAX;
    for (uint32_t i = 0; i < p->count; i++)
        least = fmin(least, side * left_of(p->points[i], p->points[(i + 1) % p->count], point));
    return least;
}

/* The overlap's reach, by trying every corner and every crossing. -DBL_MAX if it is empty. */
static double overlap_reach(const feature *face, const feature *over, dvec3 direction) {
    double most = -DBL_MAX;
    for (uint32_t i = 0; i < face->count; i++)
        for (uint32_t k = 0; k < over->count; k++) {
            const vec3 from = face->points[i];
            const vec3 to = face->points[(i + 1) % face->count];
            const dvec3 start = d3(over->points[k]);
            const dvec3 end = d3(over->points[(k + 1) % over->count]);
            const double share =
                left_of(from, to, start) / (left_of(from, to, start) - left_of(from, to, end));
            const dvec3 tried[] = {d3(from), start, d3_step(start, d3_sub(end, start), share)};
            for (uint32_t n = 0; n < COUNT_OF(tried); n++)
                if (depth_in(face, 1, tried[n]) > -1e-9 && depth_in(over, -1, tried[n]) > -1e-9)
                    most = fmax(most, d3_dot(tried[n], direction));
        }
    return most;
}

static void the_overlap_of_two_faces_has_all_its_corners_and_no_more(void **state) {
    fixture *f = *state;
    uint32_t overlapping = 0;
    for (uint32_t i = 0; i < 2000; i++) {
        const float x = between(f, -1.5F, 1.5F);
        const float slope = between(f, -0.5F, 0.5F);
        const feature face = any_polygon(f, 3 + i % 30, 0, 0, 0, 1);
        const feature over = any_polygon(f, 3 + i % 11, x, 0.1F, slope, -1);
        cloud found = {0};
        zoe__clip_to_face(&face, &over, UP, 0, 1e-6F, 1, &found);
        overlapping += found.count > 0;
        for (uint32_t k = 0; k < found.count; k++) {
            assert_close(found.gaps[k], 0.1F + slope * (found.points[k].x - x), 1e-5);
            assert_between(depth_in(&face, 1, d3(found.points[k])), -1e-5, 1);
            assert_between(depth_in(&over, -1, d3(found.points[k])), -1e-5, 1);
            assert_close(found.points[k].y, found.gaps[k] / 2, 1e-5);
        }
        for (uint32_t turn = 0; turn < 12; turn++) {
            const dvec3 direction = {cos(0.52 * turn), 0, sin(0.52 * turn)};
            double most = -DBL_MAX;
            for (uint32_t k = 0; k < found.count; k++)
                most = fmax(most, d3_dot(d3(found.points[k]), direction));
            assert_between(most, overlap_reach(&face, &over, direction) - 1e-4, DBL_MAX);
        }
    }
    assert_in_range(overlapping, 1000, 1900);
}

static void flush_faces_give_each_corner_once(void **state) {
    fixture *f = *state;
    for (uint32_t count = 3; count <= FEATURE_POINTS; count++) {
        const feature face = any_polygon(f, count, 0, 0, 0, 1);
        feature over = {.count = count, .normal = v3_neg(UP)};
        for (uint32_t i = 0; i < count; i++)
            over.points[i] = v3_add(face.points[count - 1 - i], in_cube(f, 1e-5F));
        cloud found = {0};
        zoe__clip_to_face(&face, &over, UP, 0, 1e-4F, 1, &found);
        assert_int_equal(found.count, count);
    }
}

/* At some shift an edge stops counting as flush, and the corners under it must count by then. */
static void a_slab_that_is_nearly_flush_rests_on_four_corners_at_every_shift(void **state) {
    fixture *f = *state;
    const vec3 halves[][2] = {{{2, 10, 2}, {2, 1, 4}}, {{10, 12, 0.5F}, {10, 0.01F, 1}}};
    for (uint32_t i = 0; i < 2 * COUNT_OF(halves); i++) {
        const vec3 *half = halves[i / 2];
        const zoe_shape *column = make_box(f, half[0].x, half[0].y, half[0].z);
        const zoe_shape *slab = i % 2 ? make_block(f, ZOE_SHAPE_HULL, half[1], 1)
                                      : make_box(f, half[1].x, half[1].y, half[1].z);
        for (uint32_t step = 0; step < 4000; step++) {
            const manifold_list list =
                manifolds_of(place(column, 0, -half[0].y, 0),
                             place(slab, 4e-8 * step, half[1].y, 0), v3_all(0), false);
            uint32_t corners = 0;
            for (uint32_t k = 0; k < list.all[0].count; k++) {
                const vec3 at = list.all[0].points[k];
                if (fabsf(at.x) > 0.99F * half[0].x && fabsf(at.z) > 0.99F * half[0].z)
                    corners |= 1U << (2 * (at.x > 0) + (at.z > 0));
            }
            assert_int_equal(corners, 15);
        }
    }
}

static void a_segment_over_a_face_gives_its_two_ends_there(void **state) {
    const feature face = {
        .count = 4, .normal = UP, .points = {{1, 0, 1}, {1, 0, -1}, {-1, 0, -1}, {-1, 0, 1}}};
    for (uint32_t i = 0; i < 100; i++) {
        const float ends[] = {between(*state, -2, -0.1F), between(*state, 0.1F, 2)};
        const feature rod = {.count = 2,
                             .points = {{ends[i % 2], 0.3F, 0}, {ends[!(i % 2)], 0.3F, 0}}};
        cloud found = {0};
        zoe__clip_to_face(&face, &rod, UP, 0.25F, 1e-6F, 1, &found);
        assert_int_equal(found.count, 2);
        assert_close(min_f(found.points[0].x, found.points[1].x), max_f(ends[0], -1), 1e-5);
        assert_close(max_f(found.points[0].x, found.points[1].x), min_f(ends[1], 1), 1e-5);
        assert_close(found.gaps[1], 0.05, 1e-6);
    }
}

static void a_pressed_ridge_keeps_its_deepest_point(void **state) {
    (void)state;
    cloud ridge = {3, {{-1, 0, 0}, {0.1F, 0, 0}, {1, 0, 0}}, {-0.02F, -0.05F, -0.03F}};
    zoe__reduce_cloud(&ridge, UP, 1e-3F);
    assert_int_equal(ridge.count, 3);
    assert_close(least_gap_of(&ridge), -0.05F, 0);
}

/* The hull takes the general search. */
static void a_ball_meets_a_box_as_it_meets_the_same_hull(void **state) {
    fixture *f = *state;
    const vec3 half = {3, 0.5F, 2};
    const zoe_shape *blocks[] = {make_box(f, half.x, half.y, half.z),
                                 make_block(f, ZOE_SHAPE_HULL, half, 1)};
    const zoe_shape *shape = make_ball(f, 0.2F);
    uint32_t swept = 0;
    for (uint32_t i = 0; i < 1000; i++) {
        const quat rotation = any_rotation(f);
        const vec3 travel = v3_scale(any_direction(f), i % 3 ? 0.3F : 0.01F);
        const vec3 over =
            v3(between(f, -2.5F, 2.5F), between(f, 0.69F, 0.9F), between(f, -1.5F, 1.5F));
        const placed_shape ball = {shape, d3(quat_rotate(rotation, i % 5 ? over : v3_neg(over))),
                                   any_rotation(f)};
        manifold_list lists[2];
        for (uint32_t k = 0; k < 2; k++) {
            const placed_shape block = {blocks[k], {0, 0, 0}, rotation};
            lists[k] = manifolds_of(i % 2 ? block : ball, i % 2 ? ball : block, travel, false);
        }
        assert_int_equal(lists[0].count, lists[1].count);
        if (lists[0].count == 0)
            continue;
        assert_same_vector(lists[0].all->normal, lists[1].all->normal, 1e-4);
        assert_same_vector(lists[0].all->points[0], lists[1].all->points[0], 1e-4);
        assert_close(lists[0].all->gaps[0], lists[1].all->gaps[0], 1e-5);
        assert_close(lists[0].all->time, lists[1].all->time, 1e-3);
        swept += lists[0].all->time > 0;
    }
    assert_true(swept > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GEOMETRY_TEST(the_overlap_of_two_faces_has_all_its_corners_and_no_more),
        GEOMETRY_TEST(flush_faces_give_each_corner_once),
        GEOMETRY_TEST(a_slab_that_is_nearly_flush_rests_on_four_corners_at_every_shift),
        GEOMETRY_TEST(a_segment_over_a_face_gives_its_two_ends_there),
        GEOMETRY_TEST(a_pressed_ridge_keeps_its_deepest_point),
        GEOMETRY_TEST(a_ball_meets_a_box_as_it_meets_the_same_hull),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
