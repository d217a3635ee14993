#include "oracle.h"

#include "geometry/convex/hull.h"

#include <libqhull_r/qhull_ra.h>

enum {
    MOST = 5000
};

static double qhull_volume(const vec3 *points, uint32_t count, uint32_t *vertices) {
    static dvec3 wide[MOST];
    for (uint32_t i = 0; i < count; i++)
        wide[i] = d3(points[i]);
    qhT qh;
    qh_zero(&qh, stderr);
    char options[] = "qhull Qt Pp FA";
    assert_int_equal(qh_new_qhull(&qh, 3, (int)count, &wide[0].x, False, options, NULL, stderr), 0);
    double volume = qh.totvol;
    *vertices = (uint32_t)qh.num_vertices;
    int blocks;
    int bytes;
    qh_freeqhull(&qh, !qh_ALL);
    qh_memfreeshort(&qh, &blocks, &bytes);
    return volume;
}

/* Faces are flat and wound outward, and the hull is made again from its vertices, bit for bit. */
static void check_hull(fixture *f, const zoe_shape *shape) {
    const hull *solid = shape->solid;
    assert_in_range(solid->vertex_count, 4, ZOE_MAX_HULL_VERTICES);
    for (const hull_face *face = solid->faces; face < solid->faces + solid->face_count; face++) {
        const uint8_t *corners = solid->corners + face->first;
        dvec3 area = {0, 0, 0};
        for (uint32_t i = 0; i < face->count; i++) {
            vec3 corner = solid->vertices[corners[i]];
            assert_close(v3_dot(corner, face->normal), face->offset,
                         2e-3F * shape->bounding_radius);
            area = d3_add(area, d3_area(d3(solid->vertices[corners[0]]), d3(corner),
                                        d3(solid->vertices[corners[(i + 1) % face->count]])));
        }
        assert_true(d3_dot(area, d3(face->normal)) > 0);
    }
    const zoe_shape *again = make_shape(f, shape->desc);
    assert_true(again->hash == shape->hash);
    assert_memory_equal(&again->inertia, &shape->inertia, sizeof(vec3));
    assert_memory_equal(&again->center, &shape->center, sizeof(vec3));
}

static void random_clouds_match_qhull(void **state) {
    fixture *f = *state;
    static vec3 points[MOST];
    for (uint32_t i = 0; i < 200; i++) {
        uint32_t count = (uint32_t)between(f, 6, i % 2 ? 100 : 1000);
        float size = i % 3 == 0 ? 0.02F : i % 3 == 1 ? 1 : 100;
        vec3 stretch = v3(size, size * between(f, 0.05F, 1), size * between(f, 0.2F, 1));
        vec3 offset = in_cube(f, 3 * size);
        quat rotation = any_rotation(f);
        for (uint32_t k = 0; k < count; k++) {
            vec3 unit = i % 2 ? any_direction(f) : in_cube(f, 1);
            points[k] = v3_add(quat_rotate(rotation, v3_mul(unit, stretch)), offset);
        }
        const zoe_shape *shape = make_hull(f, points, count);
        uint32_t vertices;
        assert_between((double)shape->volume / qhull_volume(points, count, &vertices), 0.998,
                       1.00001);
        assert_in_range(shape->desc.point_count, 3 * vertices / 4, vertices);
        check_hull(f, shape);
    }
}

static void thousands_of_corners_are_simplified(void **state) {
    fixture *f = *state;
    static vec3 points[MOST];
    for (uint32_t i = 0; i < MOST; i++)
        points[i] = any_direction(f);
    const zoe_shape *shape = make_hull(f, points, MOST);
    uint32_t vertices;
    assert_between((double)shape->volume / qhull_volume(points, MOST, &vertices), 0.93, 1);
    assert_in_range(shape->desc.point_count, 100, ZOE_MAX_HULL_VERTICES);
    check_hull(f, shape);
}

static void a_noisy_lattice_with_duplicates_becomes_a_box(void **state) {
    fixture *f = *state;
    static vec3 points[1000];
    for (uint32_t round = 0; round < 100; round++) {
        quat rotation = round % 2 ? any_rotation(f) : quat_identity();
        float noise = round % 3 == 0 ? 0 : round % 3 == 1 ? 1e-5F : 1e-3F;
        for (uint32_t i = 0; i < COUNT_OF(points); i++) {
            const uint32_t at[3] = {i % 5, i / 5 % 5, i / 25 % 5};
            vec3 cell = v3_sub(v3((float)at[0], (float)at[1], (float)at[2]), v3_all(2));
            points[i] = quat_rotate(
                rotation, v3_add(v3_mul(cell, v3(0.25F, 0.5F, 0.75F)), in_cube(f, noise)));
        }
        const zoe_shape *shape = make_hull(f, points, COUNT_OF(points));
        check_hull(f, shape);
        assert_close(shape->volume, 6, 1e-4F + 30 * noise);
        if (noise > 1e-4F)
            continue;
        assert_int_equal(shape->solid->vertex_count, 8);
        assert_int_equal(shape->solid->face_count, 6);
        /* The long axis is the one that is easiest to spin about. */
        vec3 axis = quat_unrotate(shape->axes, quat_rotate(rotation, v3(0, 0, 1)));
        assert_close(v3_dot(v3_mul(axis, axis), shape->inertia), (0.25 + 1) / 3, 1e-4);
    }
}

static void a_many_sided_prism_stands_on_four_points(void **state) {
    fixture *f = *state;
    vec3 points[120];
    for (uint32_t i = 0; i < COUNT_OF(points); i++)
        points[i] = quat_rotate(turn_about(v3(0, 1, 0), (float)(i % 60) * PI_F / 30),
                                v3(1, i < 60 ? -1 : 1, 0));
    const zoe_shape *prism = make_hull(f, points, COUNT_OF(points));
    check_hull(f, prism);
    assert_int_equal(prism->solid->face_count, 62);
    manifold_list list =
        manifolds_of(place(prism, 0, 0, 0), place(prism, 0.1, 2, 0), v3_all(0), false);
    assert_int_equal(list.all[0].count, 4);
    assert_same_vector(list.all[0].normal, v3(0, 1, 0), 1e-6);
}

static void points_without_volume_are_refused_by_name(void **state) {
    fixture *f = *state;
    static const char *const causes[] = {"one place", "collinear", "flat"};
    for (uint32_t dimensions = 0; dimensions < 3; dimensions++) {
        vec3 points[50];
        quat rotation = any_rotation(f);
        for (uint32_t i = 0; i < COUNT_OF(points); i++)
            points[i] = quat_rotate(rotation, v3_mul(in_cube(f, 5), v3(dimensions > 0 ? 1 : 0,
                                                                       dimensions > 1 ? 1 : 0, 0)));
        zoe_shape *shape = NULL;
        assert_int_equal(zoe_shape_create_hull(f->engine, points, COUNT_OF(points), &shape),
                         ZOE_ERROR_ARGUMENT);
        assert_non_null(strstr(zoe_last_error(), causes[dimensions]));
        assert_null(shape);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GEOMETRY_TEST(random_clouds_match_qhull),
        GEOMETRY_TEST(thousands_of_corners_are_simplified),
        GEOMETRY_TEST(a_noisy_lattice_with_duplicates_becomes_a_box),
        GEOMETRY_TEST(a_many_sided_prism_stands_on_four_points),
        GEOMETRY_TEST(points_without_volume_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
