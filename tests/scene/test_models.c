/* Model files, which these tests write into the working folder. */
#include <stdio.h>
#include <string.h>

#include "fixture.h"

#define MODEL(type, name) SHAPE("'type': '" type "', 'file': '" name "'")

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

/* With ' for ". */
static void write_text(const char *path, const char *text) {
    char json[2000];
    const size_t size = strlen(text);
    assert_true(size <= sizeof json);
    for (size_t i = 0; i < size; i++)
        json[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    write_file(path, json, size);
}

#define CORNERS "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\n"

#ifdef WITH_MODELS

#define SQUARE                                                                         \
    SHAPE("'type': 'mesh', 'vertices': [[0, 0, 0], [0, 0, 1], [1, 0, 1], [1, 0, 0]], " \
          "'triangles': [[0, 1, 2], [0, 2, 3]]")
#define PLY_HEADER(format)                                                               \
    "ply\nformat " format " 1.0\nelement vertex 4\nproperty float x\nproperty float y\n" \
    "property float z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n"
#define PLY_CORNERS PLY_HEADER("ascii") "0 0 0\n0 0 1\n1 0 1\n1 0 0\n"
#define FACET(a, b, c)                                                                            \
    "facet normal 0 1 0\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet" \
    "\n"
#define FLOAT_0 "\0\0\0\0"
#define FLOAT_1 "\0\0\x80\x3F"
#define BINARY_PLY                                                                          \
    PLY_HEADER("binary_little_endian")                                                      \
    FLOAT_0 FLOAT_0 FLOAT_0 FLOAT_0 FLOAT_0 FLOAT_1 FLOAT_1 FLOAT_0 FLOAT_1 FLOAT_1 FLOAT_0 \
        FLOAT_0 "\4\0\1\2\3"

static uint64_t hash_of(fixture *f, const char *text) {
    load_text(f, text);
    return zoe_shape_hash(desc_of(f, 0).shape);
}

static void each_format_gives_the_mesh_with_equal_vertices_welded(void **state) {
    const uint64_t square = hash_of(*state, SQUARE);
    write_text("model.obj", CORNERS "f 1 2 3 4\nl 1 3\n");
    assert_int_equal(hash_of(*state, MODEL("mesh", "model.obj")), square);
    write_text("model.STL", "solid a\n" FACET("0 0 0", "0 0 1", "1 0 1")
                                FACET("-0 0 0", "1 0 1", "1 0 0") "endsolid a\n");
    assert_int_equal(hash_of(*state, MODEL("mesh", "model.STL")), square);
    write_text("model.ply", PLY_CORNERS "\n\n 4 0 1 2 3\n");
    assert_int_equal(hash_of(*state, MODEL("mesh", "model.ply")), square);
    write_file("model.ply", BINARY_PLY, sizeof BINARY_PLY - 1);
    assert_int_equal(hash_of(*state, MODEL("mesh", ".\\\\model.ply")), square);
}

static void obj_as_people_type_it_gives_the_same_mesh(void **state) {
    const uint64_t square = hash_of(*state, SQUARE);
    write_text("model.obj",
               "\xEF\xBB\xBFv 0 0 0\r\n  v 0 0 1 # caf\xE9\r\n\tv .1e1 .0 1\rv 1 0 \\\r\n0\n\n"
               "v 9 9 9\nmtllib absent.mtl\nusemtl stone\n f 1 2 3 4 # a floor");
    assert_int_equal(hash_of(*state, MODEL("mesh", "model.obj")), square);
    const char plain[] = CORNERS "f 1 2 3 4\n";
    char wide[2 * sizeof plain] = "\xFF\xFE";
    for (size_t i = 0; plain[i]; i++)
        wide[2 * i + 2] = plain[i];
    write_file("model.obj", wide, sizeof wide);
    assert_int_equal(hash_of(*state, MODEL("mesh", "model.obj")), square);
}

static void nodes_place_their_meshes_and_a_mirrored_one_still_faces_out(void **state) {
    const float corners[] = {0, 0, 0, 0, 0, 1, 1, 0, 0};
    write_file("model.bin", corners, sizeof corners);
    write_text(
        "model.gltf",
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': ["
        "{'translation': [0, 5, 0], 'scale': [2, 2, 2], 'children': [1, 2]}, {'mesh': 0},"
        "{'mesh': 0, 'translation': [0, 0, 1], 'scale': [-1, 1, 1]}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 36}],"
        "'buffers': [{'uri': 'model.bin', 'byteLength': 36}]}");
    const uint64_t placed =
        hash_of(*state, SHAPE("'type': 'mesh', 'triangles': [[0, 1, 2], [1, 3, 4]], 'vertices': "
                              "[[0, 5, 0], [0, 5, 2], [2, 5, 0], [-2, 5, 2], [0, 5, 4]]"));
    assert_int_equal(hash_of(*state, MODEL("mesh", "model.gltf")), placed);
    assert_int_equal(remove("model.bin"), 0);
    assert_refused(*state, MODEL("mesh", "model.gltf"), "model.bin");
}

static void a_hull_needs_no_faces(void **state) {
    write_text("model.obj", CORNERS "v 0 1 0\n");
    assert_int_equal(hash_of(*state, SHAPE("'type': 'hull', 'file': 'model.obj', 'scale': 2")),
                     hash_of(*state, SHAPE("'type': 'hull', 'scale': 2, 'points': [[0, 0, 0], "
                                           "[0, 0, 1], [1, 0, 1], [1, 0, 0], [0, 1, 0]]")));
    assert_refused(*state, MODEL("mesh", "model.obj"), "model.obj: it has no triangles");
}

static void a_model_is_looked_for_beside_its_scene(void **state) {
    fixture *f = *state;
    write_text("../model.json", MODEL("mesh", "model beside.obj"));
    write_text("../model beside.obj", CORNERS "f 1 2 3 4\n");
    assert_ok(zoe_scene_load_file(f->engine, "../model.json", &f->world, NULL));
    const uint64_t found = zoe_shape_hash(desc_of(f, 0).shape);
    assert_int_equal(found, hash_of(f, SQUARE));
}

static void a_bad_model_is_refused_with_its_cause(void **state) {
    static const struct {
        const char *text, *message;
    } cases[] = {
        {"", "the file is empty"},
        {"ply\nformat ascii 1.0\nelement vertex 4\n", "no \"end_header\""},
        {PLY_CORNERS, "less than its header lists"},
        {PLY_HEADER("binary_little_endian") "abcd", "less than its header lists"},
        {PLY_CORNERS "4 0 1 2 4\n", "face 0 names vertex 4, but there are only 4"},
        {PLY_HEADER("ascii") "0 0 0\n0 0 1\n1 0 2e6\n1 0 0\n3 0 1 2\n", "within 1e+06, got 2e+06"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("model.ply", cases[i].text);
        assert_refused(*state, MODEL("mesh", "model.ply"), cases[i].message);
    }
    write_text("model.obj", CORNERS "f 1 2 5\n");
    assert_refused(*state, MODEL("mesh", "model.obj"), "model.obj: assimp cannot read it: ");
    write_text("model.obj", "v 0 0 0\nv 1 0\n" CORNERS "f 1 2 3\n");
    assert_refused(*state, MODEL("mesh", "model.obj"), "vertex 2 has 2 numbers");
    write_text("model.gltf", "\xEF\xBB\xBF{}");
    assert_refused(*state, MODEL("mesh", "model.gltf"), "without a byte order mark");
    assert_refused(*state, MODEL("hull", "no/such.obj"), "shape.file: no/such.obj: cannot open it");
    assert_refused(*state, MODEL("mesh", "model.fbx"), "ends in .obj, .stl, .ply, .gltf or .glb");
    assert_refused(*state, MODEL("mesh", ""), "file: must not be empty");
}

#else

static void a_build_without_assimp_says_so(void **state) {
    write_text("absent.obj", CORNERS "f 1 2 3 4\n");
    assert_int_equal(try_text(*state, MODEL("mesh", "absent.obj")), ZOE_ERROR_UNSUPPORTED);
    assert_non_null(strstr(zoe_scene_last_error(), "file: absent.obj: model files need assimp"));
}

#endif

static void a_file_takes_the_place_of_the_points(void **state) {
    assert_refused(*state, SHAPE("'type': 'hull', 'file': 'a.obj', 'points': []"), "not both");
    assert_refused(*state, SHAPE("'type': 'mesh', 'file': 'a.obj', 'triangles': []"), "not both");
    assert_refused(*state, SHAPE("'type': 'mesh', 'flie': 'a.obj'"), "did you mean \"file\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
#ifdef WITH_MODELS
        SCENE_TEST(each_format_gives_the_mesh_with_equal_vertices_welded),
        SCENE_TEST(obj_as_people_type_it_gives_the_same_mesh),
        SCENE_TEST(nodes_place_their_meshes_and_a_mirrored_one_still_faces_out),
        SCENE_TEST(a_hull_needs_no_faces),
        SCENE_TEST(a_model_is_looked_for_beside_its_scene),
        SCENE_TEST(a_bad_model_is_refused_with_its_cause),
#else
        SCENE_TEST(a_build_without_assimp_says_so),
#endif
        SCENE_TEST(a_file_takes_the_place_of_the_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
