/* Each type of shape is read whole, and shapes that feed on each other are stopped. */
#include <stdio.h>
#include <string.h>

#include "fixture.h"

#define MESH(triangles)                                                     \
    SHAPE("'type': 'mesh', 'vertices': [[0, 0, 0], [0, 0, 1], [1, 0, 0]], " \
          "'triangles': " triangles)
#define FIELD(heights) SHAPE("'type': 'heightfield', 'spacing': [7, 8], 'heights': " heights)

static zoe_shape_desc load_shape(fixture *f, const char *text) {
    load_text(f, text);
    zoe_shape_desc desc = ZOE_SHAPE_DESC_INIT;
    assert_int_equal(zoe_shape_describe(desc_of(f, 0).shape, &desc), ZOE_OK);
    return desc;
}

static void assert_volume(fixture *f, const char *text, float volume) {
    load_text(f, text);
    zoe_shape_properties properties = ZOE_SHAPE_PROPERTIES_INIT;
    assert_int_equal(zoe_shape_get_properties(desc_of(f, 0).shape, &properties), ZOE_OK);
    assert_close(properties.volume, volume, 1e-4F);
}

static void solids_have_the_volume_of_their_numbers(void **state) {
    const float pi = 3.14159265F;
    assert_volume(*state, SHAPE("'type': 'cylinder', 'radius': 1, 'half_height': 2"), 4 * pi);
    assert_volume(*state, SHAPE("'type': 'capsule', 'radius': 1, 'half_height': 2"), 16 * pi / 3);
    assert_volume(*state, SHAPE("'type': 'hull', 'points': [[0,0,0], [1,0,0], [0,2,0], [0,0,3]]"),
                  1);
}

static void surfaces_keep_their_layout(void **state) {
    zoe_shape_desc got = load_shape(*state, MESH("[[0, 1.0, 2]]"));
    assert_true(got.point_count == 3 && got.triangle_count == 1);
    got = load_shape(*state, FIELD("[[1, 2, 3], [4, 5, 6]]"));
    assert_true(got.columns == 3 && got.rows == 2 && got.heights[3] == 4);
    assert_true(got.spacing_x == 7 && got.spacing_z == 8);
}

static void a_compound_may_name_a_shape_that_comes_later(void **state) {
    zoe_shape_desc got = load_shape(
        *state, SCENE("'shapes': {'bar': {'type': 'compound', 'parts': [{'shape': 'end', "
                      "'position': [2, 0, 0], 'friction': 0.25}]}, "
                      "'end': {'type': 'sphere', 'radius': 1}}, 'bodies': [{'shape': 'bar'}]"));
    assert_true(got.part_count == 1 && got.parts[0].position.x == 2);
    assert_true(got.parts[0].friction == 0.25F && got.parts[0].restitution < 0);
}

static void malformed_shapes_are_refused(void **state) {
    assert_refused(*state, MESH("[[0, 1, 3]]"), "bodies[0].shape.triangles");
    assert_refused(*state, FIELD("[[1, 2], [3]]"), "heights[1]: expected 2 heights");
    assert_refused(*state,
                   SCENE("'shapes': {'a': {'type': 'compound', 'parts': [{'shape': 'a'}]}}"),
                   "shapes.a.parts[0].shape: the shape \"a\" contains itself");
}

static void compounds_that_multiply_are_stopped(void **state) {
    char text[8192] = "{'zoetrope_scene': 1, 'shapes': {'s0': {'type': 'sphere', 'radius': 1}";
    for (int level = 1; level <= 40; level++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 ", 's%d': {'type': 'compound', 'parts': [{'shape': 's%d'}, {'shape': 's%d'}]}%s",
                 level, level - 1, level - 1, level == 40 ? "}}" : "");
    assert_int_equal(try_text(*state, text), ZOE_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(solids_have_the_volume_of_their_numbers),
        SCENE_TEST(surfaces_keep_their_layout),
        SCENE_TEST(a_compound_may_name_a_shape_that_comes_later),
        SCENE_TEST(malformed_shapes_are_refused),
        SCENE_TEST(compounds_that_multiply_are_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
