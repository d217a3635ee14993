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

static void surfaces_take_materials_and_holes(void **state) {
    zoe_shape_desc got = load_shape(
        *state, MESH("[[0, 1, 2], [2, 1, 0]], 'triangle_materials': [1, 0], "
                     "'materials': [{'friction': 0.25}, {'friction': 1, 'restitution': 0.5}]"));
    assert_true(got.material_count == 2 && got.material_indices[0] == 1);
    assert_true(got.materials[0].friction == 0.25F && got.materials[0].restitution < 0);
    assert_true(got.materials[1].restitution == 0.5F);
    got = load_shape(*state, FIELD("[[null, 2, 3], [4, 5, 6], [7, 8, 9]], 'materials': [{}, {}], "
                                   "'cell_materials': [[0, 0], [1, 0]]"));
    assert_true(got.heights[0] == ZOE_HOLE && got.heights[1] == 2);
    assert_memory_equal(got.material_indices, ((uint8_t[]){0, 0, 1, 0}), 4);
}

static void any_shape_takes_a_scale(void **state) {
    assert_volume(*state, SHAPE("'type': 'box', 'half_extents': [1, 1, 1], 'scale': [1, 2, 3]"),
                  48);
    assert_volume(*state,
                  SHAPE("'type': 'compound', 'scale': 2, 'parts': [{'shape': {'type': 'box', "
                        "'half_extents': [1, 1, 1], 'scale': 0.25}}]"),
                  1);
    load_text(*state, SHAPE("'type': 'plane', 'scale': 2"));
    zoe_shape_desc got = load_shape(*state, MESH("[[0, 1, 2]], 'scale': [1, 2, 3]"));
    assert_true(got.type == ZOE_SHAPE_SCALED && got.scale.z == 3);
    got = load_shape(
        *state,
        SCENE("'shapes': {'hill': {'type': 'heightfield', 'spacing': [1, 1], 'heights': "
              "[[0, 0], [0, 1]]}}, 'bodies': [{'motion': 'static', 'shape': {'type': "
              "'scaled', 'shape': 'hill', 'scale': 2}}, {'motion': 'static', 'shape': 'hill'}]"));
    assert_ptr_equal(got.source, desc_of(*state, 1).shape);
}

static void bad_materials_holes_and_scales_are_refused(void **state) {
    static const char *const cases[][2] = {
        {MESH("[[0, 1, 2]], 'materials': [{}]"), "\"triangle_materials\" is missing"},
        {MESH("[[0, 1, 2]], 'triangle_materials': [0]"), "triangle_materials[0]: names material 0"},
        {MESH("[[0, 1, 2]], 'materials': [{}], 'triangle_materials': [256]"),
         "triangle_materials[0]: names material 256"},
        {MESH("[[0, 1, 2]], 'materials': [{}], 'triangle_materials': [0, 0]"),
         "triangle_materials: expected 1 numbers"},
        {MESH("[[0, 1, 2]], 'materials': [{'friction': -1}], 'triangle_materials': [0]"),
         "materials[0].friction: must be between 0 and 1e+06"},
        {MESH("[[0, 1, 2]], 'materials': [{'restitution': 2}], 'triangle_materials': [0]"),
         "materials[0].restitution: must be between 0 and 1,"},
        {FIELD("[[1, 2], [3, 4]], 'materials': [{}], 'cell_materials': [[0, 0], [0, 0]]"),
         "cell_materials: expected one row and one column fewer"},
        {FIELD("[[1, 2], [3, null]]"), "heights: heights have a hole in every cell"},
        {FIELD("[[1, 2, 3.4028234e38], [3, 4, 5]]"),
         "heights[0][2]: must be between -1e+06 and 1e+06"},
        {MESH("[[0, 1, 2]], 'scale': 0"), "scale: must be positive"},
        {MESH("[[0, 1, 2]], 'scale': [1, -1, 1]"), "scale[1]: must be positive"},
        {MESH("[[0, 1, 2]], 'scale': 'big'"), "scale: expected a number or a list of three"},
        {SHAPE("'type': 'sphere', 'radius': 1, 'scale': [1, 2, 1]"), "shape.scale: scale must be"},
        {SCENE("'shapes': {'a': {'type': 'scaled', 'shape': 'a', 'scale': 2}}"), "contains itself"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(*state, cases[i][0], cases[i][1]);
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
        SCENE_TEST(surfaces_take_materials_and_holes),
        SCENE_TEST(any_shape_takes_a_scale),
        SCENE_TEST(bad_materials_holes_and_scales_are_refused),
        SCENE_TEST(compounds_that_multiply_are_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
