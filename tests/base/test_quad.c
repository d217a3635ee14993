/* Four floats side by side do what the plain vector functions do. */
#include "base/rotation.h"
#include "lab.h"

enum {
    TRIALS = 500
};

static void vector_operations_ignore_the_fourth_element(void **state) {
    fixture *f = *state;
    for (int trial = 0; trial < TRIALS; trial++) {
        vec3 a = in_cube(f, 2);
        vec3 b = in_cube(f, 2);
        quad x = quad_of(a, 1e9F);
        quad y = quad_of(b, NAN);
        assert_close(quad_dot(x, y), v3_dot(a, b), 0);
        assert_close(quad_largest(x), v3_largest(a), 0);
        assert_same_vector(quad_xyz(quad_cross(x, y)), v3_cross(a, b), 0);
        assert_close(quad_length(quad_at_most(x, 1)), min_f(v3_length(a), 1), 2e-6);
        assert_true(quad_is_zero(quad_with(x, 5) - x) && quad_with(x, 5)[3] == 5);
    }
}

static void rotations_and_their_matrices_turn_vectors_alike(void **state) {
    fixture *f = *state;
    for (int trial = 0; trial < TRIALS; trial++) {
        vec3 axis = any_direction(f);
        float angle = exp2f(between(f, -6, 2));
        const quat first = any_rotation(f);
        quad both = quad_turn(quad_from_turn(quad_of(axis, 0) * angle), quad_of_quat(&first));
        both = quad_mended(both * 1.0001F);
        quad_matrix matrix = quad_matrix_of(both);
        vec3 v = in_cube(f, 1);
        vec3 turned = quat_rotate(turn_about(axis, angle), quat_rotate(first, v));
        assert_same_vector(quad_xyz(quad_rotate(both, quad_of(v, 0))), turned, 1e-5);
        assert_same_vector(quad_xyz(quad_apply(&matrix, quad_of(v, 0))), turned, 1e-5);
        assert_same_vector(quad_xyz(quad_unapply(&matrix, quad_of(turned, 0))), v, 1e-5);
        assert_same_vector(quad_xyz(quad_rotate(quad_inverse(both), quad_of(turned, 0))), v, 1e-5);
    }
}

static void a_moved_box_holds_the_exact_one(void **state) {
    fixture *f = *state;
    for (int trial = 0; trial < TRIALS; trial++) {
        const dvec3 origin = {0.1, 0, 0};
        const dvec3 at = {exp2((double)between(f, -4, 30)), 0, 0};
        float half = exp2f(between(f, -10, 10));
        quad_bounds moved = bounds_moved((quad_bounds){quad_all(-half), quad_all(half)},
                                         quad_between(&at, &origin));
        assert_true(moved.low[0] <= at.x - origin.x - half);
        assert_true(moved.high[0] >= at.x - origin.x + half);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GEOMETRY_TEST(vector_operations_ignore_the_fourth_element),
        GEOMETRY_TEST(rotations_and_their_matrices_turn_vectors_alike),
        GEOMETRY_TEST(a_moved_box_holds_the_exact_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
