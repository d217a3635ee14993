/* Making soft shapes, and refusing bad ones. */
#include "softs.h"

static const vec3 CORNERS[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}, {2, 0, 0}};

static zoe_soft_desc of_triangles(uint32_t vertices, const uint32_t *indices, uint32_t count) {
    zoe_soft_desc desc = cloth();
    desc.vertices = CORNERS;
    desc.vertex_count = vertices;
    desc.triangles = indices;
    desc.triangle_count = count;
    return desc;
}

static zoe_soft_desc of_tetrahedra(uint32_t vertices, const uint32_t *indices, uint32_t count) {
    zoe_soft_desc desc = of_triangles(vertices, NULL, 0);
    desc.tetrahedra = indices;
    desc.tetrahedron_count = count;
    return desc;
}

static zoe_status try_making(const lab *l, zoe_soft_desc desc) {
    zoe_shape *shape = NULL;
    const zoe_status status = zoe_shape_create_soft(l->f->engine, &desc, &shape);
    zoe_shape_release(shape);
    return status;
}

static zoe_soft_desc inflated(zoe_soft_desc desc) {
    desc.pressure = 100;
    return desc;
}

static void a_bad_mesh_is_refused_with_its_elements_number(void **state) {
    const lab *l = *state;
    assert_refused(try_making(l, of_triangles(4, (uint32_t[]){0, 1, 2, 1, 2, 9}, 2)),
                   "triangles[1] names vertex 9");
    assert_refused(try_making(l, of_triangles(6, (uint32_t[]){2, 3, 4, 0, 1, 5}, 2)),
                   "triangles[1] is flat");
    assert_refused(try_making(l, of_triangles(3, (uint32_t[]){0, 1, 1}, 1)),
                   "triangles[0] is flat");
    assert_refused(try_making(l, of_triangles(4, (uint32_t[]){0, 1, 3}, 1)),
                   "vertices[2] is in no triangle");
    assert_refused(try_making(l, of_tetrahedra(5, (uint32_t[]){0, 1, 2, 3, 0, 1, 2, 4}, 2)),
                   "tetrahedra[1] is flat");
    assert_refused(try_making(l, of_tetrahedra(4, (uint32_t[]){0, 1, 2, 4}, 1)),
                   "tetrahedra[0] names vertex 4");
    assert_refused(try_making(l, of_tetrahedra(4, (uint32_t[]){0, 1, 2, 3, 3, 2, 1, 0}, 2)),
                   "each is there twice");
    assert_refused(
        try_making(l, inflated(of_triangles(4, (uint32_t[]){0, 2, 1, 0, 1, 3, 0, 3, 2}, 3))),
        "triangles[0] has no neighbour");
    assert_refused(try_making(l, inflated(of_triangles(
                                     4, (uint32_t[]){0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 3, 2}, 4))),
                   "triangles[3] winds against");
    assert_refused(try_making(l, inflated(of_triangles(3, (uint32_t[]){0, 1, 2, 2, 1, 0}, 2))),
                   "holds some volume");
    assert_refused(try_making(l, inflated(of_tetrahedra(4, (uint32_t[]){0, 1, 2, 3}, 1))),
                   "not a solid");
    assert_refused(try_making(l, of_triangles(3, NULL, 0)), "triangles or tetrahedra");
    assert_refused(try_making(l, of_triangles(3, NULL, 1)), "triangles must not be NULL");
}

static void a_bad_number_is_refused_by_name(void **state) {
    const lab *l = *state;
    static const struct {
        size_t offset;
        const char *name;
    } fields[] = {{offsetof(zoe_soft_desc, thickness), "thickness"},
                  {offsetof(zoe_soft_desc, stretch_stiffness), "stretch_stiffness"},
                  {offsetof(zoe_soft_desc, bend_stiffness), "bend_stiffness"},
                  {offsetof(zoe_soft_desc, pressure), "pressure"},
                  {offsetof(zoe_soft_desc, youngs_modulus), "youngs_modulus"},
                  {offsetof(zoe_soft_desc, poisson_ratio), "poisson_ratio"},
                  {offsetof(zoe_soft_desc, damping), "damping"}};
    static const uint32_t indices[] = {0, 1, 2};
    for (size_t k = 0; k < 2 * COUNT_OF(fields); k++) {
        zoe_soft_desc desc = of_triangles(3, indices, 1);
        memcpy((char *)&desc + fields[k / 2].offset, &(float){k % 2 ? NAN : -1}, sizeof(float));
        assert_refused(try_making(l, desc), fields[k / 2].name);
    }
    zoe_shape *shape = NULL;
    assert_refused(zoe_shape_create_soft_sheet(l->f->engine, NULL, 1, 1, 1, 5, &shape), "columns");
    assert_fails(zoe_shape_create_soft_sheet(l->f->engine, NULL, 1, 1, 70000, 70000, &shape),
                 ZOE_ERROR_LIMIT, "at most");
    assert_refused(zoe_shape_create_soft_ball(l->f->engine, NULL, 0, 3, &shape), "radius");
}

static void either_winding_makes_the_same_solid_and_the_same_skin(void **state) {
    lab *l = *state;
    static const uint32_t orders[][12] = {{0, 1, 2, 3},
                                          {1, 0, 2, 3},
                                          {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3},
                                          {1, 2, 0, 3, 1, 0, 2, 3, 0, 3, 2, 1}};
    for (size_t k = 0; k < COUNT_OF(orders); k++) {
        const zoe_soft_desc desc =
            k < 2 ? of_tetrahedra(4, orders[k], 1) : inflated(of_triangles(4, orders[k], 4));
        zoe_shape *shape = NULL;
        assert_ok(zoe_shape_create_soft(l->f->engine, &desc, &shape));
        start(l, in_space());
        const zoe_body_id id = put_soft(l, shape, soft_at(0, 0, 0), 50);
        run(l, 30);
        assert_close(volume_of(l, id), 1.0 / 6, 0.005);
    }
}

static void the_helpers_make_what_they_say(void **state) {
    lab *l = *state;
    const zoe_body_id sheet = put_soft(l, make_sheet(l, cloth(), 2, 3, 3, 4), soft_at(0, 0, 0), 0);
    const zoe_body_id ball = put_soft(l, make_skin(l, skin(1), 1, 7), soft_at(9, 0, 0), 0);
    const zoe_body_id block =
        put_soft(l, make_jelly(l, cloth(), v3(1, 2, 3), 3, 4), soft_at(-9, 0, 0), 0);
    commit(l);
    assert_close(info_of(l, sheet).mass, 1000 * 6 * 0.01, 1e-3);
    assert_same_vector(d3_round(vertices_of(l, sheet)->at[5]), v3(1, 0, -0.5F), 1e-6);
    assert_int_equal(zoe_world_vertex_count(l->world, ball), 198);
    assert_close(volume_of(l, ball), 4 * PI_F / 3, 0.15);
    assert_close(info_of(l, block).mass, 48000, 0.1);
    assert_close(volume_of(l, block), 48, 1e-4);
    vec3 normals[36];
    assert_ok(zoe_world_vertices(l->world, sheet, 4, 2, NULL, NULL, normals));
    assert_same_vector(normals[1], v3(0, 1, 0), 1e-6);
    assert_ok(zoe_world_vertices(l->world, block, 0, 36, NULL, NULL, normals));
    assert_same_vector(normals[4], v3(0, -1, 0), 1e-6);
    assert_same_vector(normals[13], v3_all(0), 0);
}

static void a_description_makes_the_shape_again(void **state) {
    lab *l = *state;
    zoe_shape *shapes[] = {make_jelly(l, jelly(5), v3_all(1), 3, 3), NULL,
                           make_jelly(l, jelly(6), v3_all(1), 3, 3)};
    zoe_soft_desc desc = ZOE_SOFT_DESC_INIT;
    assert_ok(zoe_shape_describe_soft(shapes[0], &desc));
    assert_ok(zoe_shape_create_soft(l->f->engine, &desc, &shapes[1]));
    assert_int_equal(zoe_shape_hash(shapes[0]), zoe_shape_hash(shapes[1]));
    assert_int_not_equal(zoe_shape_hash(shapes[0]), zoe_shape_hash(shapes[2]));
    assert_refused(zoe_shape_describe_soft(l->cube, &desc), "must be soft");
    for (size_t k = 0; k < COUNT_OF(shapes); k++)
        zoe_shape_release(shapes[k]);
}

static void it_cannot_stand_in_for_a_rigid_shape(void **state) {
    lab *l = *state;
    zoe_shape *soft = make_sheet(l, cloth(), 1, 1, 2, 2);
    zoe_shape *made = NULL;
    zoe_shape_part part = ZOE_SHAPE_PART_INIT;
    part.shape = soft;
    assert_refused(zoe_shape_create_compound(l->f->engine, &part, 1, &made), "soft");
    assert_refused(zoe_shape_create_scaled(l->f->engine, soft, v3_all(2), &made), "soft");
    zoe_body_desc desc = fixed_at(soft, 0, 0, 0);
    assert_refused(zoe_spawn(l->edits, &desc, NULL), "motion must be dynamic for a soft body");
    desc = body_at(soft, 0, 0, 0);
    desc.flags = ZOE_BODY_SENSOR;
    assert_refused(zoe_spawn(l->edits, &desc, NULL), "sensor");
    zoe_shape_release(soft);
}

/* More colours than a mask has bits for. */
static void a_fan_of_many_triangles_holds_together(void **state) {
    lab *l = *state;
    vec3 points[101] = {{0, 0, 0}};
    uint32_t indices[300];
    for (uint32_t k = 0; k < 100; k++) {
        points[k + 1] = v3(sinf(PI_F * (float)k / 50), 0, cosf(PI_F * (float)k / 50));
        memcpy(indices + 3 * (size_t)k, (uint32_t[]){0, k + 1, (k + 1) % 100 + 1},
               3 * sizeof *indices);
    }
    zoe_soft_desc desc = of_triangles(101, indices, 100);
    desc.vertices = points;
    zoe_shape *shape = NULL;
    assert_ok(zoe_shape_create_soft(l->f->engine, &desc, &shape));
    start(l, in_space());
    const zoe_body_id fan = put_soft(l, shape, soft_at(0, 0, 0), 1);
    assert_ok(zoe_push_vertices(l->edits, fan, (uint32_t[]){7}, 1, &(vec3){0.01F, 0.01F, 0}));
    run(l, 30);
    assert_between(worst_stretch(l, fan), -0.01, 0.02);
    assert_same_vector(velocity_of(l, fan), v3(0.01F, 0.01F, 0), 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_bad_mesh_is_refused_with_its_elements_number),
        LAB_TEST(a_bad_number_is_refused_by_name),
        LAB_TEST(either_winding_makes_the_same_solid_and_the_same_skin),
        LAB_TEST(the_helpers_make_what_they_say),
        LAB_TEST(a_description_makes_the_shape_again),
        LAB_TEST(it_cannot_stand_in_for_a_rigid_shape),
        LAB_TEST(a_fan_of_many_triangles_holds_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
