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

#define GLTF(more, nodes, primitive, uri)                                                        \
    "{'asset': {'version': '2.0'}, " more "'scenes': [{'nodes': [0]}], 'nodes': [" nodes "],"    \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}" primitive "}]}], 'accessors': [" \
    "{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"                      \
    "{'bufferView': 0, 'componentType': 5125, 'count': 6, 'type': 'SCALAR'}],"                   \
    "'bufferViews': [{'buffer': 0, 'byteLength': 36}],"                                          \
    "'buffers': [{'uri': '" uri "', 'byteLength': 36}]}"
#define PLAIN_GLTF(more) GLTF(more, "{'mesh': 0}", "", "model.bin")

static const float gltf_corners[] = {0, 0, 0, 0, 0, 1, 1, 0, 0};

static void nodes_place_their_meshes_and_a_mirrored_one_still_faces_out(void **state) {
    write_file("model.bin", gltf_corners, sizeof gltf_corners);
    write_text(
        "model.gltf",
        GLTF("",
             "{'translation': [0, 5, 0], 'scale': [2, 2, 2], 'children': [1, 2]}, {'mesh': 0},"
             "{'mesh': 0, 'translation': [0, 0, 1], 'scale': [-1, 1, 1]}",
             "", "model.bin"));
    const uint64_t placed =
        hash_of(*state, SHAPE("'type': 'mesh', 'triangles': [[0, 1, 2], [1, 3, 4]], 'vertices': "
                              "[[0, 5, 0], [0, 5, 2], [2, 5, 0], [-2, 5, 2], [0, 5, 4]]"));
    assert_int_equal(hash_of(*state, MODEL("mesh", "model.gltf")), placed);
    assert_int_equal(remove("model.bin"), 0);
    assert_refused(*state, MODEL("mesh", "model.gltf"), "model.bin");
}

static void gltf_names_its_buffers_by_uri_and_the_scene_lists_them(void **state) {
    fixture *f = *state;
    write_file("model 1.bin", gltf_corners, sizeof gltf_corners);
    write_text("model.gltf", "\xEF\xBB\xBF" GLTF("'extensionsRequired': ['KHR_materials_unlit'], ",
                                                 "{'mesh': 0}", "", "model%201.bin"));
    load_text(f, MODEL("mesh", "model.gltf"));
    assert_string_equal(zoe_scene_model_file(f->scene, 0), "model.gltf");
    assert_string_equal(zoe_scene_model_file(f->scene, 1), "model 1.bin");
    assert_null(zoe_scene_model_file(f->scene, 2));
    assert_null(zoe_scene_model_file(NULL, 0));
}

static void what_no_shape_needs_may_be_written_in_any_way(void **state) {
    const uint64_t square = hash_of(*state, SQUARE);
    write_text("model.obj", "v 0 0 0 1 1 1 1\nv 0 0 1,0\nv 1, 0, 1\nv 1 0 0#x\nvt 0.5\n"
                            "vn -1.#IND00 -nan(ind) 0\nf 1 2\nf 1/1/1 2//1 3/9 -1\n");
    assert_int_equal(hash_of(*state, MODEL("mesh", "model.obj")), square);
    write_text("model.stl", "\nSOLID my facet\nFACET NORMAL -nan(ind) 1.#IND 0 OUTER LOOP\n"
                            "VERTEX 0 0 0\nVERTEX 0 0 1\nVERTEX 1E0 0 1\nENDLOOP\nENDFACET\n"
                            "ENDSOLID\nsolid\n" FACET("0 0 0", "1 0 1", "1 0 0") "endsolid");
    assert_int_equal(hash_of(*state, MODEL("mesh", "model.stl")), square);
    write_text("model.ply",
               "ply\nformat ascii 1.0\nelement camera 1\nproperty float x\n"
               "element vertex 4\nproperty float quality\nproperty float x\nproperty float y\n"
               "property float z\nelement face 1\nproperty list uchar int vertex_index\n"
               "end_header\n7\nnan 0 0 0\n1 0 0 1\n1 1 0 1\n1 1 0 0\n4 0 1 2 3");
    assert_int_equal(hash_of(*state, MODEL("mesh", "model.ply")), square);
}

static void binary_data_may_look_like_text(void **state) {
    char ply[] = BINARY_PLY;
    const size_t first = sizeof PLY_HEADER("binary_little_endian") - 1;
    memcpy(ply + first, (char[]){'\n', 0, 0, 0x3F}, 4);
    write_file("model.ply", ply, sizeof ply - 1);
    assert_int_equal(
        hash_of(*state, MODEL("mesh", "model.ply")),
        hash_of(*state,
                SHAPE("'type': 'mesh', 'triangles': [[0, 1, 2], [0, 2, 3]], "
                      "'vertices': [[0.500000596, 0, 0], [0, 0, 1], [1, 0, 1], [1, 0, 0]]")));
    char stl[84 + 50 + 2] = "solid, but binary and padded";
    stl[80] = 1;
    memcpy(stl + 96, gltf_corners, sizeof gltf_corners);
    write_file("model.stl", stl, sizeof stl);
    load_text(*state, MODEL("mesh", "model.stl"));
    write_file("model.stl", stl, sizeof stl - 3);
    assert_refused(*state, MODEL("mesh", "model.stl"), "as binary STL it has the wrong length");
}

/* From each of its corners and in both directions, the triangles must all face its way, and add up
 * to its area. */
static void assert_cut_rightly(fixture *f, const int *xz, size_t count, float area) {
    for (size_t start = 0; start < 2 * count; start++) {
        FILE *file = fopen("model.obj", "wb");
        assert_non_null(file);
        for (size_t i = 0; i < count; i++)
            (void)fprintf(file, "v %d 0 %d\n", xz[2 * i], xz[2 * i + 1]);
        (void)fputs("f", file);
        for (size_t i = 0; i < count; i++)
            (void)fprintf(file, " %d", 1 + (int)((start < count ? start + i : start - i) % count));
        assert_int_equal(fclose(file), 0);
        load_text(f, MODEL("mesh", "model.obj"));
        zoe_shape_desc mesh = ZOE_SHAPE_DESC_INIT;
        assert_ok(zoe_shape_describe(desc_of(f, 0).shape, &mesh));
        assert_int_equal(mesh.triangle_count, count - 2);
        float sum = 0;
        for (size_t t = 0; t < mesh.triangle_count; t++) {
            const zoe_vec3 a = mesh.points[mesh.triangles[3 * t]];
            const zoe_vec3 b = mesh.points[mesh.triangles[3 * t + 1]];
            const zoe_vec3 c = mesh.points[mesh.triangles[3 * t + 2]];
            const float twice = (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
            assert_true(start < count ? twice >= 0 : twice <= 0);
            sum += (start < count ? twice : -twice) / 2;
        }
        assert_true(sum == area);
    }
}

static void a_concave_polygon_is_cut_within_its_outline(void **state) {
    const int corner[] = {0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2};
    const int stairs[] = {0, 0, 2, 0, 4, 0, 4, 4, 3, 4, 3, 3, 2, 3, 2, 2, 1, 2, 1, 1, 1, 1, 0, 1};
    const int holed[] = {0, 0, 3, 0, 3, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1};
    assert_cut_rightly(*state, corner, 6, 3);
    assert_cut_rightly(*state, stairs, 12, 10);
    assert_cut_rightly(*state, holed, 10, 8);
}

static void what_would_give_a_wrong_shape_is_refused(void **state) {
    static const struct {
        const char *name, *text, *message;
    } cases[] = {
        {"model.obj", CORNERS "v 0 0 1.#INF\n", "vertex 5 has \"1.#inf\" where a number"},
        {"model.obj", CORNERS "v 0 0 5D-1\n", "vertex 5 has \"5d-1\" where a number"},
        {"model.obj", CORNERS "f 1 2 3\nf 1 3", "face 2 has 2 vertices"},
        {"model.obj", CORNERS "f 1 2 3\nsurf 0 1 0 1 1 2 3 4\n", "curved surfaces"},
        {"model.obj", CORNERS "v 2 0 0\nf 1 2 4 3 5\nv 3 0 2\nf 1 3 6 4 2\n",
         "crosses or touches itself"},
        {"model.stl", "solid\n" FACET("0 0 0", "0 0 1", "1 0 1"), "no \"endsolid\""},
        {"model.stl", "solid\n" FACET("0 0 0", "0 0", "1 0 1") "endsolid",
         "facet 1 has \"vertex\""},
        {"model.stl", "solid\n" FACET("0 0 0", "0 0 1", "1 0 1 vertex 1 0 0") "endsolid",
         "4 vertices"},
        {"model.ply", PLY_CORNERS "4 0 1 2", "face 0 holds less than its header lists"},
        {"model.ply", PLY_HEADER("ascii") "0 0 0\n0 1\n1 0 1\n1 0 0\n3 0 1 2\n",
         "vertex 1 holds less"},
        {"model.ply", PLY_CORNERS "3 0 1 2\n3 0 2 3\n", "more than its header lists"},
        {"model.ply", "ply\nformat ascii 1.0\nelement tristrips 1\n", "triangle strips"},
        {"model.gltf", PLAIN_GLTF("'extensionsRequired': ['KHR_mesh_quantization'], "),
         "needs the extension KHR_mesh_quantization"},
        {"model.gltf", PLAIN_GLTF("'extensionsUsed': ['EXT_mesh_gpu_instancing'], "),
         "needs the extension EXT_mesh_gpu_instancing"},
        {"model.gltf", GLTF("", "{'mesh': 0}", ", 'indices': 1", "model.bin"),
         "names a vertex that is not there"},
    };
    write_file("model.bin", gltf_corners, sizeof gltf_corners);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char scene[200];
        (void)snprintf(scene, sizeof scene, MODEL("mesh", "%s"), cases[i].name);
        write_text(cases[i].name, cases[i].text);
        assert_refused(*state, scene, cases[i].message);
    }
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
    write_file("model.glb", (char[20]){"glTF\1"}, 20);
    assert_refused(*state, MODEL("mesh", "model.glb"), "GLB of version 1");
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
        SCENE_TEST(gltf_names_its_buffers_by_uri_and_the_scene_lists_them),
        SCENE_TEST(what_no_shape_needs_may_be_written_in_any_way),
        SCENE_TEST(binary_data_may_look_like_text),
        SCENE_TEST(a_concave_polygon_is_cut_within_its_outline),
        SCENE_TEST(what_would_give_a_wrong_shape_is_refused),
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
