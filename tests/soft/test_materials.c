/* What soft bodies are made of, against closed forms. */
#include "softs.h"

static const double RATES[] = {30, 120};

static void start_at_rate(lab *l, double rate) {
    zoe_settings settings = on_earth();
    settings.tick_rate = rate;
    settings.sleep = 0;
    start(l, settings);
}

static void a_strip_lengthens_by_its_stiffness(void **state) {
    lab *l = *state;
    static const struct {
        uint32_t columns, rows;
        float stiffness;
    } cases[] = {{3, 9, 50}, {3, 41, 50}, {6, 21, 12}, {2, 31, 400}};
    for (size_t k = 0; k < 2 * COUNT_OF(cases); k++) {
        const uint32_t columns = cases[k / 2].columns;
        const uint32_t rows = cases[k / 2].rows;
        zoe_soft_desc material = cloth();
        material.stretch_stiffness = cases[k / 2].stiffness;
        material.damping = 10;
        start_at_rate(l, RATES[k % 2]);
        const zoe_body_id strip = put_soft(l, make_sheet(l, material, 0.2F, 1, columns, rows),
                                           upright_at(0, -0.5, 0), 0.04F);
        pin_run(l, strip, 0, columns, 1);
        run_for(l, 2);
        const double expected = 0.2 * G / (2 * (double)material.stretch_stiffness);
        assert_close((-height_of_run(l, strip, columns * (rows - 1), columns) - 1) / expected, 1,
                     0.12);
    }
}

static void a_block_shortens_by_its_modulus(void **state) {
    lab *l = *state;
    static const struct {
        uint32_t across, layers;
        float modulus, ratio;
    } cases[] = {{3, 5, 2e5F, 0.3F}, {5, 9, 2e5F, 0.3F}, {4, 5, 1e5F, 0}, {3, 5, 2e6F, 0.45F}};
    for (size_t k = 0; k < 2 * COUNT_OF(cases); k++) {
        const uint32_t layer = cases[k / 2].across * cases[k / 2].across;
        zoe_soft_desc material = jelly(cases[k / 2].modulus);
        material.poisson_ratio = cases[k / 2].ratio;
        material.damping = 20;
        start_at_rate(l, RATES[k % 2]);
        put_ground(l);
        zoe_body_desc desc = soft_at(0, 0.505, 0);
        desc.friction = 0;
        const zoe_body_id block = put_soft(
            l,
            make_jelly(l, material, v3(0.3F, 0.5F, 0.3F), cases[k / 2].across, cases[k / 2].layers),
            desc, 360);
        run_for(l, 2.5);
        const double height = height_of_run(l, block, layer * (cases[k / 2].layers - 1), layer) -
                              height_of_run(l, block, 0, layer);
        assert_close((1 - height) / (1000 * G / (2 * (double)material.youngs_modulus)), 1, 0.15);
    }
}

static void a_default_cloth_does_not_stretch(void **state) {
    lab *l = *state;
    for (size_t k = 0; k < 2 * COUNT_OF(RATES); k++) {
        start_at_rate(l, RATES[k % 2]);
        const zoe_body_id curtain =
            put_soft(l, make_sheet(l, cloth(), 0.3F, 1.2F, 16, 61), upright_at(0, -0.6, 0), 1);
        pin_run(l, curtain, 0, k < 2 ? 16 : 2, k < 2 ? 1 : 15);
        run_for(l, 1);
        assert_between(-vertices_of(l, curtain)->low.y / 1.2, 0.999, 1.01);
        assert_between(worst_stretch(l, curtain), 0, 0.03);
    }
}

static void a_heavy_load_does_not_stretch_it_either(void **state) {
    lab *l = *state;
    const zoe_body_id strip =
        put_soft(l, make_sheet(l, cloth(), 0.2F, 1, 4, 16), upright_at(0, -0.5, 0), 0.1F);
    zoe_body_desc desc = body_at(make_box(l->f, 0.1F, 0.05F, 0.05F), 0, -1.06, 0);
    desc.mass = 5;
    const zoe_body_id load = put(l, desc);
    pin_run(l, strip, 0, 4, 1);
    assert_ok(zoe_attach_vertices(l->edits, strip, (uint32_t[]){60, 61, 62, 63}, 4, load));
    run_for(l, 3);
    assert_close(place_of(l, load).y, -1.06, 0.01);
    assert_false(is_awake(l, load));
}

static void a_cantilever_droops_by_its_bend_stiffness(void **state) {
    lab *l = *state;
    for (uint32_t rows = 11; rows <= 21; rows += 10) {
        zoe_soft_desc material = cloth();
        material.bend_stiffness = 0.1F;
        material.damping = 20;
        start_at_rate(l, 60);
        const zoe_body_id plate =
            put_soft(l, make_sheet(l, material, 0.1F, 0.5F, 3, rows), soft_at(0, 0, 0), 0.02F);
        pin_run(l, plate, 0, 6, 1);
        run_for(l, 3);
        /* It bends from halfway between the two rows that are pinned. */
        const double length = 0.5 - 0.25 / (rows - 1);
        assert_close(-height_of_run(l, plate, 3 * (rows - 1), 3) /
                         (0.4 * G * pow(length, 4) / (8 * 0.1)),
                     1, 0.25);
    }
}

static void a_balloon_swells_by_laplaces_law(void **state) {
    lab *l = *state;
    zoe_soft_desc material = skin(400);
    material.stretch_stiffness = 1000;
    material.damping = 20;
    start(l, in_space());
    const zoe_body_id balloon =
        put_soft(l, make_skin(l, material, 0.25F, 6), soft_at(0, 0, 0), 0.5F);
    commit(l);
    const double rest = volume_of(l, balloon);
    run_for(l, 1);
    const double size = cbrt(volume_of(l, balloon) / rest);
    assert_close((size - 1) / (400 / pow(size, 3) * 0.25 * size / 2 / 1000), 1, 0.15);
    assert_between(speed_of(l, balloon), 0, 1e-4);
}

static void a_ball_keeps_its_spin_and_its_shape(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_desc desc = moving(soft_at(0, 0, 0), v3(1, 0, 0));
    desc.spin = v3(1, 3, 0);
    const zoe_body_id bodies[] = {put_soft(l, make_skin(l, skin(2000), 0.25F, 5), desc, 1),
                                  put_soft(l, make_jelly(l, jelly(1e4F), v3_all(0.2F), 3, 3),
                                           (desc.position.x = 9, desc), 8)};
    run(l, 1);
    for (size_t k = 0; k < COUNT_OF(bodies); k++) {
        const float before = v3_length(spin_momentum_of(l, bodies[k]));
        run_for(l, 1);
        assert_close(v3_length(spin_momentum_of(l, bodies[k])) / before, 1, 0.03);
        assert_close(velocity_of(l, bodies[k]).x, 1, 1e-4);
    }
    assert_between(worst_stretch(l, bodies[0]), 0, 0.04);
}

static void a_solid_recovers_from_being_crushed_flat(void **state) {
    lab *l = *state;
    static const float ratios[] = {0, 0.3F, 0.49F};
    for (size_t k = 0; k < COUNT_OF(ratios); k++) {
        zoe_soft_desc material = jelly(3e4F);
        material.poisson_ratio = ratios[k];
        start(l, in_space());
        const zoe_body_id block =
            put_soft(l, make_jelly(l, material, v3_all(0.25F), 4, 4), soft_at(0, 0, 0), 100);
        commit(l);
        const vertices *all = vertices_of(l, block);
        for (uint32_t i = 0; i < all->count; i++)
            assert_ok(
                zoe_move_vertices(l->edits, block, &i, 1, &(dvec3){all->at[i].x, 0, all->at[i].z}));
        commit(l);
        assert_close(volume_of(l, block), 0, 1e-9);
        run_for(l, 4);
        assert_close(volume_of(l, block), 0.125, 0.002);
        assert_between(worst_stretch(l, block), -0.02, 0.02);
    }
}

static void a_solid_recovers_from_a_crash_with_self_collision_on(void **state) {
    lab *l = *state;
    zoe_soft_desc material = jelly(1e5F);
    material.damping = 10;
    put_ground(l);
    const zoe_body_id block = put_soft(l, make_jelly(l, material, v3_all(0.15F), 6, 6),
                                       moving(soft_at(0, 1, 0), v3(0, -20, 0)), 27);
    run_for(l, 1.5);
    assert_between(worst_stretch(l, block), -0.05, 0.1);
}

/* Its lightest corners, or all of it, are stiffer than its substeps can bear. */
static void what_is_too_stiff_for_its_substeps_is_softer_and_stays_calm(void **state) {
    lab *l = *state;
    zoe_soft_desc plate = cloth();
    plate.bend_stiffness = 1e4F;
    for (int k = 0; k < 4; k++) {
        start(l, on_earth());
        put_ground(l);
        zoe_shape *shape = k == 0   ? make_jelly(l, jelly(1e5F), v3_all(0.15F), 6, 6)
                           : k == 1 ? make_jelly(l, jelly(1e9F), v3_all(0.15F), 4, 4)
                           : k == 2 ? make_jelly(l, jelly(2e11F), v3_all(0.15F), 3, 3)
                                    : make_sheet(l, plate, 0.5F, 0.5F, 9, 9);
        zoe_body_desc desc = soft_at(0, 0.22, 0);
        desc.rotation = (quat){0.1F, 0, 0.05F, 1};
        const zoe_body_id id = put_soft(l, shape, desc, k < 3 ? 27 : 0.1F);
        run_until_asleep(l);
        assert_close(place_of(l, id).y, k < 3 ? 0.155 : 0.005, 0.005);
        assert_between(v3_length(place_of(l, id)), 0, 0.3);
        assert_between(worst_stretch(l, id), -0.02, 0.02);
    }
}

static void a_balloon_swells_to_twice_its_width_at_most(void **state) {
    lab *l = *state;
    zoe_soft_desc material = skin(1e6F);
    material.stretch_stiffness = 1000;
    material.damping = 20;
    const zoe_body_id balloon =
        put_soft(l, make_skin(l, material, 0.2F, 4), soft_at(0, 0, 0), 0.1F);
    commit(l);
    const double rest = volume_of(l, balloon);
    run_for(l, 1);
    assert_close(cbrt(volume_of(l, balloon) / rest), 2, 0.1);
    assert_close(velocity_of(l, balloon).y, -G, 0.05);
}

static void drag_and_wind_act_as_on_any_body(void **state) {
    lab *l = *state;
    zoe_settings settings = on_earth();
    settings.wind = v3(3, 0, 0);
    start(l, settings);
    zoe_body_desc desc = soft_at(0, 0, 0);
    desc.drag = 4;
    const zoe_body_id dragged = put_soft(l, make_sheet(l, cloth(), 1, 1, 5, 5), desc, 1);
    desc = soft_at(0, 0, 9);
    desc.quadratic_drag = 2;
    const zoe_body_id sail = put_soft(l, make_sheet(l, cloth(), 1, 1, 5, 5), desc, 1);
    run_for(l, 2);
    assert_close(velocity_of(l, dragged).x, 3, 0.01);
    assert_close(velocity_of(l, dragged).y, -G / 4, 0.02);
    /* Air slips along a cloth's face. */
    assert_close(velocity_of(l, sail).x, 0, 0.01);
    assert_close(velocity_of(l, sail).y, -sqrt(G / 2), 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_strip_lengthens_by_its_stiffness),
        LAB_TEST(a_block_shortens_by_its_modulus),
        LAB_TEST(a_default_cloth_does_not_stretch),
        LAB_TEST(a_heavy_load_does_not_stretch_it_either),
        LAB_TEST(a_cantilever_droops_by_its_bend_stiffness),
        LAB_TEST(a_balloon_swells_by_laplaces_law),
        LAB_TEST(a_ball_keeps_its_spin_and_its_shape),
        LAB_TEST(a_solid_recovers_from_being_crushed_flat),
        LAB_TEST(a_solid_recovers_from_a_crash_with_self_collision_on),
        LAB_TEST(what_is_too_stiff_for_its_substeps_is_softer_and_stays_calm),
        LAB_TEST(a_balloon_swells_to_twice_its_width_at_most),
        LAB_TEST(drag_and_wind_act_as_on_any_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
