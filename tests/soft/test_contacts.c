/* Soft bodies against rigid ones, each other and themselves. */
#include "softs.h"

#include "geometry/wide.h"

static zoe_body_id put_weighing(lab *l, zoe_body_desc desc, float mass) {
    desc.mass = mass;
    return put(l, desc);
}

static zoe_body_id put_hammock(lab *l, uint32_t side, float mass) {
    const zoe_body_id hammock =
        put_soft(l, make_sheet(l, cloth(), 2, 2, side, side), soft_at(0, 0, 0), mass);
    pin_corners(l, hammock, side);
    return hammock;
}

/* Returns the seconds that it took, or the limit. */
static double time_to_sleep(lab *l, zoe_body_id id, double limit) {
    int ticks = 0;
    do
        run(l, 1);
    while (is_awake(l, id) && ++ticks < 60 * limit);
    return ticks / 60.0;
}

static void a_hammock_bears_twenty_times_its_mass(void **state) {
    lab *l = *state;
    const zoe_shape *loads[] = {make_ball(l->f, 0.25F), make_box(l->f, 0.2F, 0.2F, 0.2F)};
    for (size_t k = 0; k < COUNT_OF(loads); k++) {
        start(l, on_earth());
        const zoe_body_id hammock = put_hammock(l, 21, 1);
        zoe_body_desc desc = body_at(loads[k], 0.03, 0.6, 0.02);
        desc.spin_drag = 1;
        const zoe_body_id load = put_weighing(l, desc, 20);
        assert_between(time_to_sleep(l, load, 20), 0.5, 15);
        assert_between(place_of(l, load).y, 0, 0.26);
        assert_between(worst_stretch(l, hammock), 0, 0.04);
        assert_false(is_awake(l, hammock));
    }
}

static void a_cloth_drapes_on_a_ball_and_sleeps(void **state) {
    lab *l = *state;
    put_ground(l);
    put(l, fixed_at(l->ball, 0, 0.5, 0));
    const zoe_body_id sheet =
        put_soft(l, make_sheet(l, cloth(), 2, 2, 31, 31), soft_at(0, 1.3, 0), 1);
    double nearest = 1;
    double lowest = 1;
    int ticks = 0;
    do {
        run(l, 1);
        const vertices *all = vertices_of(l, sheet);
        lowest = lesser(lowest, all->low.y);
        for (uint32_t i = 0; i < all->count; i++)
            nearest = lesser(nearest, v3_great_length(dv3_sub(all->at[i], (dvec3){0, 0.5, 0})));
    } while (is_awake(l, sheet) && ++ticks < 900);
    assert_between(ticks, 60, 600);
    assert_between(nearest, 0.504, 0.51);
    assert_between(lowest, 0.004, 0.3);
    assert_close(vertices_of(l, sheet)->high.y, 1.005, 0.005);
}

static void it_rests_on_every_kind_of_shape(void **state) {
    lab *l = *state;
    fixture *f = l->f;
    static const vec3 slab[] = {{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}, {0, -1, 0}};
    static const uint32_t faces[] = {0, 1, 2, 0, 2, 3};
    static const float heights[16] = {0};
    zoe_shape *made[4] = {0};
    const zoe_shape_part parts[] = {
        {make_box(f, 0.5F, 0.5F, 1), {-0.5F, -0.5F, 0}, {0, 0, 0, 1}, 1, -1, -1},
        {make_box(f, 0.5F, 0.5F, 1), {0.5F, -0.5F, 0}, {0, 0, 0, 1}, 1, -1, -1}};
    assert_ok(zoe_shape_create_hull(f->engine, slab, 5, &made[0]));
    assert_ok(zoe_shape_create_mesh(f->engine, slab, 4, faces, 2, &made[1]));
    assert_ok(zoe_shape_create_heightfield(f->engine, heights, 4, 4, 0.7F, 0.7F, &made[2]));
    assert_ok(zoe_shape_create_compound(f->engine, parts, 2, &made[3]));
    zoe_shape_properties field = ZOE_SHAPE_PROPERTIES_INIT;
    assert_ok(zoe_shape_get_properties(made[2], &field));
    const double middle = (double)(field.bounds_min.x + field.bounds_max.x) / 2;
    const zoe_body_desc grounds[] = {fixed_at(made[0], 0, 0, 0),
                                     fixed_at(made[1], 0, 0, 0),
                                     fixed_at(made[2], -middle, 0, -middle),
                                     fixed_at(made[3], 0, 0, 0),
                                     fixed_at(make_rod(f, ZOE_SHAPE_CYLINDER, 1, 0.5F), 0, -0.5, 0),
                                     body_at(make_box(f, 1, 0.5F, 1), 0, -0.5, 0)};
    for (size_t k = 0; k < 3 * COUNT_OF(grounds); k++) {
        start(l, on_earth());
        put(l, fixed_at(make_plane(f), 0, -1, 0));
        put(l, grounds[k / 3]);
        zoe_shape *shape = k % 3 == 0   ? make_sheet(l, cloth(), 0.5F, 0.5F, 6, 6)
                           : k % 3 == 1 ? make_skin(l, skin(300), 0.2F, 4)
                                        : make_jelly(l, jelly(2e4F), v3_all(0.15F), 3, 3);
        const zoe_body_id soft =
            put_soft(l, shape, moving(soft_at(0.01, 0.4, 0.02), v3(0, -3, 0)), k % 3 == 2 ? 20 : 1);
        assert_between(time_to_sleep(l, soft, 12), 0.5, 10);
        assert_close(vertices_of(l, soft)->low.y, 0.005, 0.002);
    }
    for (size_t k = 0; k < COUNT_OF(made); k++)
        zoe_shape_release(made[k]);
}

static void friction_holds_and_slows_as_it_should(void **state) {
    lab *l = *state;
    for (int slides = 0; slides < 2; slides++) {
        zoe_settings settings = on_earth();
        settings.gravity.x = (float)G * (slides ? 0.8F : 0.5F);
        start(l, settings);
        put_ground(l);
        const zoe_body_id sheet =
            put_soft(l, make_sheet(l, cloth(), 1, 1, 6, 6), soft_at(0, 0.005, 0), 1);
        run_for(l, 1);
        assert_close(place_of(l, sheet).x, slides ? 0.2 * G / 2 : 0, slides ? 0.03 : 1e-4);
    }
}

static void a_small_body_does_not_slip_between_vertices(void **state) {
    lab *l = *state;
    const zoe_shape *small[] = {make_ball(l->f, 0.02F), make_box(l->f, 0.02F, 0.02F, 0.02F),
                                make_rod(l->f, ZOE_SHAPE_CAPSULE, 0.01F, 0.03F)};
    for (size_t k = 0; k < 2 * COUNT_OF(small); k++) {
        start(l, on_earth());
        put_hammock(l, 5, 1);
        const zoe_body_id id = put_weighing(
            l, moving(body_at(small[k / 2], 0.13, 1, 0.31), v3(0, k % 2 ? -20 : 0, 0)), 0.03F);
        double lowest = 1;
        for (int tick = 0; tick < 90; tick++) {
            run(l, 1);
            lowest = lesser(lowest, (double)place_of(l, id).y);
        }
        assert_between(lowest, -0.2, 0.1);
    }
}

static void a_falling_cloth_does_not_pass_a_thin_body(void **state) {
    lab *l = *state;
    static const vec3 fin[] = {{0, 0, -2}, {0, 0, 2}, {0.005F, -1, 0}, {-0.005F, -1, 0}};
    static const uint32_t faces[] = {0, 1, 2, 1, 0, 3};
    zoe_shape *mesh = NULL;
    assert_ok(zoe_shape_create_mesh(l->f->engine, fin, 4, faces, 2, &mesh));
    zoe_body_desc thin[] = {fixed_at(make_rod(l->f, ZOE_SHAPE_CAPSULE, 0.003F, 2), 0.04, 0, 0),
                            fixed_at(make_box(l->f, 0.002F, 0.002F, 2), 0.04, 0, 0),
                            fixed_at(make_box(l->f, 0.5F, 0.001F, 2), 0.04, 0, 0),
                            fixed_at(mesh, 0.04, 0, 0)};
    thin[0].rotation = (quat){1, 0, 0, 1};
    for (size_t k = 0; k < 2 * COUNT_OF(thin); k++) {
        start(l, on_earth());
        put(l, thin[k / 2]);
        const zoe_body_id sheet = put_soft(l, make_sheet(l, cloth(), 1.5F, 1, 11, 8),
                                           moving(soft_at(0, 0.5, 0), v3(0, k % 2 ? -8 : 0, 0)), 1);
        run_for(l, 2);
        assert_between(vertices_of(l, sheet)->high.y, -0.01, 0.15);
    }
    zoe_shape_release(mesh);
}

static void a_fast_tilted_cloth_stays_above_a_thin_floor(void **state) {
    lab *l = *state;
    for (int speed = 20; speed <= 35; speed += 5) {
        start(l, on_earth());
        put(l, fixed_at(make_box(l->f, 5, 0.002F, 5), 0, 0, 0));
        zoe_body_desc desc = moving(soft_at(0, 1.1, 0), v3(0, (float)-speed, 0));
        desc.rotation = (quat){0.45F, 0, 0.2F, 1};
        const zoe_body_id sheet =
            put_soft(l, make_sheet(l, cloth(), 0.6F, 0.6F, 13, 13), desc, 0.2F);
        for (int tick = 0; tick < 20; tick++) {
            run(l, 1);
            assert_between(vertices_of(l, sheet)->low.y, 0, 1);
        }
    }
}

static void cloth_stays_on_cloth(void **state) {
    lab *l = *state;
    const zoe_body_id lower = put_hammock(l, 15, 1);
    const zoe_body_id upper =
        put_soft(l, make_sheet(l, cloth(), 1, 1, 12, 12), soft_at(0.02, 1, 0.05), 1);
    assert_between(time_to_sleep(l, upper, 12), 0.5, 10);
    const double hammock = vertices_of(l, lower)->low.y;
    assert_between(vertices_of(l, upper)->low.y - hammock, 0.005, 0.05);
}

static void narrow_strips_cross_without_passing(void **state) {
    lab *l = *state;
    const zoe_body_id lower =
        put_soft(l, make_sheet(l, cloth(), 0.05F, 2, 2, 6), soft_at(0, 0, 0), 1);
    pin_run(l, lower, 0, 2, 1);
    pin_run(l, lower, 10, 2, 1);
    const zoe_body_id upper =
        put_soft(l, make_sheet(l, cloth(), 2, 0.05F, 6, 2), soft_at(0, 0.3, 0), 1);
    run_for(l, 2);
    assert_between(vertices_of(l, upper)->high.y, -0.1, 0.05);
}

static void a_cloth_folds_on_itself(void **state) {
    lab *l = *state;
    for (uint32_t collides = 0; collides < 2; collides++) {
        zoe_soft_desc material = cloth();
        material.self_collision = collides;
        material.thickness = 0.02F;
        start(l, on_earth());
        put_ground(l);
        const zoe_body_id sheet =
            put_soft(l, make_sheet(l, material, 0.4F, 2, 9, 41), soft_at(0, 0.01, 0), 1);
        commit(l);
        /* Its far half is lifted over its near one. */
        const vertices *all = vertices_of(l, sheet);
        for (uint32_t i = 0; i < all->count; i++) {
            const double past = all->at[i].z;
            const double angle = fmin(past / 0.1, 3.14159265);
            const dvec3 to = {all->at[i].x + 0.01, 0.11 - 0.1 * cos(angle),
                              0.1 * sin(angle) - (past - 0.1 * angle)};
            if (past > 0)
                assert_ok(zoe_move_vertices(l->edits, sheet, &i, 1, &to));
        }
        assert_between(time_to_sleep(l, sheet, 12), 0.5, 10);
        assert_close(height_of_run(l, sheet, 9 * 36, 45), collides ? 0.03 : 0.01, 0.003);
    }
}

static void soft_bodies_and_boxes_stack(void **state) {
    lab *l = *state;
    put_ground(l);
    const zoe_shape *crate = make_box(l->f, 0.25F, 0.1F, 0.25F);
    put_weighing(l, body_at(crate, 0, 0.1, 0), 10);
    put_soft(l, make_jelly(l, jelly(1e5F), v3(0.2F, 0.1F, 0.2F), 4, 3), soft_at(0, 0.31, 0), 30);
    put_soft(l, make_jelly(l, jelly(1e5F), v3(0.17F, 0.1F, 0.17F), 3, 3), soft_at(0, 0.53, 0), 20);
    put_weighing(l, body_at(crate, 0, 0.74, 0), 10);
    const zoe_body_id top = put_weighing(l, body_at(crate, 0, 0.94, 0), 10);
    assert_between(time_to_sleep(l, top, 12), 0.5, 8);
    assert_close(place_of(l, top).y, 0.915, 0.012);
    assert_close(place_of(l, top).x, 0, 0.01);
}

static void momentum_is_conserved(void **state) {
    lab *l = *state;
    for (int k = 0; k < 4; k++) {
        start(l, in_space());
        const zoe_body_id sheet =
            put_soft(l, make_sheet(l, cloth(), 1, 1, 9, 9), soft_at(0, 0, 0), 1);
        const zoe_body_desc coming =
            moving(body_at(make_box(l->f, 0.1F, 0.1F, 0.2F), 0.1, 0.4, 0.2), v3(0.3F, -2, 0));
        const zoe_body_id other =
            k < 2    ? put_weighing(l, coming, 2)
            : k == 2 ? put_soft(l, make_skin(l, skin(500), 0.2F, 4), coming, 2)
                     : put_soft(l, make_jelly(l, jelly(1e4F), v3_all(0.1F), 3, 3), coming, 2);
        if (k == 1)
            assert_ok(zoe_attach_vertices(l->edits, sheet, (uint32_t[]){0, 8}, 2, other));
        commit(l);
        const dvec3 turning = angular_momentum_of(l, other);
        run_for(l, 1);
        assert_between(velocity_of(l, sheet).y, -2, -0.3);
        const dvec3 sum = d3_add(momentum_of(l, sheet), momentum_of(l, other));
        assert_between(v3_length(dv3_sub(sum, (dvec3){0.6, -4, 0})), 0, 1e-3);
        const dvec3 turned = d3_add(angular_momentum_of(l, sheet), angular_momentum_of(l, other));
        assert_between(v3_length(dv3_sub(turned, turning)) / v3_length(d3_round(turning)), 0, 0.05);
    }
}

static void a_light_cloth_does_not_shove_a_crate(void **state) {
    lab *l = *state;
    put_ground(l);
    const zoe_body_id crate = put(l, body_at(l->cube, 0, 0.5, 0));
    zoe_body_desc desc = moving(upright_at(0, 0.7, -1), v3(0, 0, 6));
    put_soft(l, make_sheet(l, cloth(), 1, 1, 9, 9), desc, 0.5F);
    assert_between(time_to_sleep(l, crate, 12), 0.5, 8);
    assert_between(v3_length(v3_sub(place_of(l, crate), v3(0, 0.5F, 0))), 0, 1e-3);
}

static void a_door_swings_on_its_hinge_when_a_jelly_hits_it(void **state) {
    lab *l = *state;
    start(l, in_space());
    const zoe_body_id post = put(l, fixed_at(l->ball, -5, 0, 0));
    const zoe_body_id door =
        put_weighing(l, body_at(make_box(l->f, 0.5F, 0.5F, 0.03F), 0.5, 0, 0), 5);
    zoe_joint_desc hinge = ZOE_JOINT_DESC_INIT;
    hinge.type = ZOE_JOINT_HINGE;
    hinge.a = post;
    hinge.b = door;
    hinge.axis = v3(0, 1, 0);
    assert_ok(zoe_add_joint(l->edits, &hinge, NULL));
    put_soft(l, make_jelly(l, jelly(5e4F), v3_all(0.12F), 3, 3),
             moving(soft_at(0.4, 0.3, -0.4), v3(0, 0, 2)), 15);
    for (int tick = 0; tick < 25; tick++) {
        run(l, 1);
        const zoe_body_state now = state_of(l, door);
        assert_between(
            v3_length(v3_add(place_of(l, door), quat_rotate(now.rotation, v3(-0.5F, 0, 0)))), 0,
            0.005);
    }
    assert_between(-spin_of(l, door).y, 2, 7);
}

static void a_moving_platform_and_a_conveyor_carry_it(void **state) {
    lab *l = *state;
    for (int k = 0; k < 2; k++) {
        start(l, on_earth());
        zoe_body_desc floor = kinematic_at(make_box(l->f, 5, 0.5F, 5), 0, -0.5, 0);
        *(k ? &floor.velocity : &floor.surface_velocity) = v3(1, 0, 0);
        put(l, floor);
        const zoe_body_id sheet =
            put_soft(l, make_sheet(l, cloth(), 1, 1, 5, 5), soft_at(0, 0.01, 0), 1);
        run_for(l, 2);
        assert_close(velocity_of(l, sheet).x, 1, 1e-3);
    }
}

static void the_boundary_holds_it(void **state) {
    lab *l = *state;
    zoe_settings settings = on_earth();
    settings.limit_radius = 2;
    start(l, settings);
    const zoe_body_id sheet = put_soft(l, make_sheet(l, cloth(), 1, 1, 7, 7), soft_at(0, 0, 0), 1);
    run_for(l, 2);
    assert_between(vertices_of(l, sheet)->low.y, -1.996, -1.9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_hammock_bears_twenty_times_its_mass),
        LAB_TEST(a_cloth_drapes_on_a_ball_and_sleeps),
        LAB_TEST(it_rests_on_every_kind_of_shape),
        LAB_TEST(friction_holds_and_slows_as_it_should),
        LAB_TEST(a_small_body_does_not_slip_between_vertices),
        LAB_TEST(a_falling_cloth_does_not_pass_a_thin_body),
        LAB_TEST(a_fast_tilted_cloth_stays_above_a_thin_floor),
        LAB_TEST(cloth_stays_on_cloth),
        LAB_TEST(narrow_strips_cross_without_passing),
        LAB_TEST(a_cloth_folds_on_itself),
        LAB_TEST(soft_bodies_and_boxes_stack),
        LAB_TEST(momentum_is_conserved),
        LAB_TEST(a_light_cloth_does_not_shove_a_crate),
        LAB_TEST(a_door_swings_on_its_hinge_when_a_jelly_hits_it),
        LAB_TEST(a_moving_platform_and_a_conveyor_carry_it),
        LAB_TEST(the_boundary_holds_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
