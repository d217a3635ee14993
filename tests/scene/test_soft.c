/* The `soft_bodies` section. */
#include "fixture.h"

#define FIRST ZOE_SCENE_FIRST_SOFT_ID
#define SOFT(keys) SCENE("'bodies': [{" BALL ", 'name': 'ball'}], 'soft_bodies': [{" keys "}]")
#define CORNERS "'vertices': [[0, 5, 0], [0, 5, 1], [1, 5, 0], [0, 6, 0]], "
#define CLOTH CORNERS "'triangles': [[0, 1, 2], [0, 3, 1]]"
#define SOLID CORNERS "'tetrahedra': [[0, 1, 2, 3]]"

static zoe_soft_desc soft_of(const fixture *f) {
    zoe_soft_desc soft = ZOE_SOFT_DESC_INIT;
    assert_ok(zoe_shape_describe_soft(desc_of(f, FIRST).shape, &soft));
    return soft;
}

static void assert_vertex_at(const fixture *f, uint32_t vertex, zoe_position expected) {
    zoe_position at;
    assert_ok(zoe_world_vertices(f->world, FIRST, vertex, 1, &at, NULL, NULL));
    assert_close(at.x, expected.x, 1e-6);
    assert_close(at.y, expected.y, 1e-6);
    assert_close(at.z, expected.z, 1e-6);
}

static void every_key_reaches_its_member(void **state) {
    fixture *f = *state;
    load_text(f, SOFT(CLOTH ", 'mass': 2, 'velocity': [3, 0, 0], 'friction': 4, 'drag': 5, "
                            "'category': 6, 'mask': 7, 'group': 8, 'gravity_scale': 9, "
                            "'thickness': 0.125, 'stretch_stiffness': 10, 'bend_stiffness': 11, "
                            "'damping': 12, 'self_collision': false"));
    const zoe_body_desc body = desc_of(f, FIRST);
    zoe_soft_desc soft = soft_of(f);
    assert_true(body.mass == 2 && body.friction == 4 && body.drag == 5 && body.category == 6);
    assert_true(body.mask == 7 && body.group == 8 && body.gravity_scale == 9);
    assert_true(soft.thickness == 0.125F && soft.stretch_stiffness == 10 && !soft.self_collision);
    assert_true(soft.bend_stiffness == 11 && soft.damping == 12 && soft.triangle_count == 2);
    zoe_vec3 velocity;
    assert_ok(zoe_world_vertices(f->world, FIRST, 3, 1, NULL, &velocity, NULL));
    assert_close(velocity.x, 3, 1e-6F);

    load_text(f, SOFT(SOLID ", 'youngs_modulus': 13, 'poisson_ratio': 0.25"));
    soft = soft_of(f);
    assert_true(soft.youngs_modulus == 13 && soft.poisson_ratio == 0.25F && soft.self_collision);
    load_text(f, SOFT("'ball': {'radius': 1, 'divisions': 7}, 'pressure': 14"));
    assert_true(soft_of(f).pressure == 14 && soft_of(f).vertex_count == 198);
}

static void vertices_keep_their_places_far_from_the_origin(void **state) {
    load_text(*state, SOFT("'vertices': [[1000000.001, 0, 0], [1000000, 0, 1], [1000001, 0, 0]], "
                           "'triangles': [[0, 1, 2]]"));
    assert_vertex_at(*state, 0, (zoe_position){1000000.001, 0, 0});
}

static void ready_meshes_are_placed_and_numbered_as_the_manual_says(void **state) {
    load_text(*state, SOFT("'sheet': {'width': 4, 'depth': 2, 'columns': 5, 'rows': 3}, "
                           "'position': [10, 0, 0], 'rotation': [1, 0, 0, 1]"));
    assert_vertex_at(*state, 2 * 5 + 1, (zoe_position){9, -1, 0});
    load_text(*state, SOFT("'block': {'half_extents': [1, 2, 3], 'columns': 2, 'layers': 3, "
                           "'rows': 4}"));
    assert_vertex_at(*state, (2 * 4 + 1) * 2 + 1, (zoe_position){1, 2, -1});
}

static void vertices_are_pinned_and_attached(void **state) {
    fixture *f = *state;
    load_text(f, SOFT(CLOTH ", 'pinned': [3, 3], 'attach': [{'vertex': 1, 'body': 'ball'}]"));
    zoe_hold holds[2];
    size_t count = 0;
    assert_ok(zoe_world_holds(f->world, FIRST, holds, 2, &count));
    assert_int_equal(count, 2);
    assert_true(holds[0].vertex == 1 && holds[0].body == 0);
    assert_true(holds[1].vertex == 3 && holds[1].body == ZOE_NO_ID);
}

static void the_script_names_them_and_its_spawns_keep_their_ids(void **state) {
    fixture *f = *state;
    load_text(f, SCENE("'soft_bodies': [{" CLOTH ", 'name': 'rag'}], 'script': [{'tick': 0, "
                       "'spawn': {" BALL ", 'name': 'ball'}}, {'tick': 0, 'despawn': 'rag'}]"));
    assert_string_equal(zoe_scene_body_name(f->scene, 0), "ball");
    assert_string_equal(zoe_scene_body_name(f->scene, FIRST), "rag");
    zoe_world *next = NULL;
    assert_ok(zoe_tick(f->engine, f->world, zoe_scene_edits(f->scene, 0), &next));
    assert_int_equal(zoe_world_vertex_count(f->world, FIRST), 4);
    assert_int_equal(zoe_world_vertex_count(next, FIRST), 0);
    zoe_world_release(next);
}

static void faults_are_named(void **state) {
    static const struct {
        const char *text, *message;
    } cases[] = {
        {SOFT(CORNERS "'mass': 1"), "soft_bodies[0]: a soft body has one of \"triangles\""},
        {SOFT(CLOTH ", 'tetrahedra': []"), "a soft body has one of"},
        {SOFT("'triangles': [[0, 1, 2]]"), "the key \"vertices\" is missing"},
        {SOFT(CORNERS "'tetrahedra': []"), "tetrahedra: must not be empty"},
        {SOFT(CORNERS "'triangles': [[0, 1, 2], [0, 3, 4]]"), "soft_bodies[0].triangles[1]: "},
        {SOFT(CORNERS "'triangles': [[0, 1, 2], [0, 3, 3]]"), "soft_bodies[0].triangles[1]: "},
        {SOFT(CORNERS "'triangles': [[0, 1, 2]]"), "soft_bodies[0].vertices[3]: "},
        {SOFT(CORNERS "'tetrahedra': [[0, 1, 2, 3], [0, 1, 2, 2]]"), "[0].tetrahedra[1]: "},
        {SOFT(CLOTH ", 'pressure': 1"), "soft_bodies[0].pressure: "},
        {SOFT(CLOTH ", 'youngs_modulus': 1"), "youngs_modulus: this would have no effect"},
        {SOFT(SOLID ", 'bend_stiffness': 1"), "bend_stiffness: this would have no effect"},
        {SOFT(CLOTH ", 'position': [0, 1, 0]"), "position: the vertices are in the world's"},
        {SOFT(CLOTH ", 'pinned': [0, 4]"), "pinned[1]: there is no vertex 4"},
        {SOFT(CLOTH ", 'attach': [{'vertex': 0, 'body': 1}]"), "attach[0].body: there is no body"},
        {SOFT(CLOTH ", 'pinned': [0], 'attach': [{'vertex': 0, 'body': 0}]"), "attached already"},
        {SOFT(CLOTH ", 'name': 'a', 'attach': [{'vertex': 0, 'body': 'a'}]"), "to a soft body"},
        {SOFT("'sheet': {'width': 1, 'depth': 1, 'columns': 1, 'rows': 2}"), "sheet.columns: "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(*state, cases[i].text, cases[i].message);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(every_key_reaches_its_member),
        SCENE_TEST(vertices_keep_their_places_far_from_the_origin),
        SCENE_TEST(ready_meshes_are_placed_and_numbered_as_the_manual_says),
        SCENE_TEST(vertices_are_pinned_and_attached),
        SCENE_TEST(the_script_names_them_and_its_spawns_keep_their_ids),
        SCENE_TEST(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
