/* A soft body as a part of the world: edits, sleep, events and queries. */
#include "softs.h"

#include "soft.inc"

static zoe_body_id put_rug(lab *l, double y) {
    return put_soft(l, make_sheet(l, cloth(), 1, 1, 5, 5), soft_at(0, y, 0), 1);
}

static size_t holds_of(const lab *l, zoe_body_id id) {
    size_t count = 0;
    assert_ok(zoe_world_holds(l->world, id, NULL, 0, &count));
    return count;
}

static void pins_stay_follow_and_let_go(void **state) {
    lab *l = *state;
    const zoe_body_id rug = put_soft(l, make_sheet(l, cloth(), 1, 1, 5, 5), soft_at(1e6, 2, 0), 1);
    pin_run(l, rug, 0, 2, 4);
    run(l, 120);
    assert_same_vector(dv3_sub(vertices_of(l, rug)->at[4], (dvec3){1e6 + 0.5, 2, -0.5}), v3_all(0),
                       1e-6);
    assert_same_vector(vertices_of(l, rug)->velocity[4], v3_all(0), 1e-4);
    assert_ok(zoe_move_vertices(l->edits, rug, (uint32_t[]){4}, 1, &(dvec3){1e6 + 0.4, 2.1, -0.5}));
    run(l, 1);
    assert_close(vertices_of(l, rug)->at[4].y, 2.1, 1e-6);
    assert_ok(zoe_release_vertices(l->edits, rug, (uint32_t[]){0, 4, 9}, 3));
    run(l, 60);
    assert_int_equal(holds_of(l, rug), 0);
    assert_between(vertices_of(l, rug)->high.y, -8, 0);
}

static void it_follows_its_holder_and_falls_when_that_goes(void **state) {
    lab *l = *state;
    const zoe_body_id pole = put(l, kinematic_at(l->ball, 0, 3, 0));
    zoe_body_desc desc = upright_at(0, 1, 0);
    desc.drag = 3;
    const zoe_body_id flag = put_soft(l, make_sheet(l, cloth(), 1, 1, 5, 5), desc, 1);
    assert_ok(zoe_attach_vertices(l->edits, flag, (uint32_t[]){0, 4}, 2, pole));
    run_until_asleep(l);
    assert_ok(zoe_set_velocity(l->edits, pole, v3(0, 0, 2)));
    assert_ok(zoe_set_spin(l->edits, pole, v3(0, PI_F, 0)));
    run(l, 60);
    assert_same_vector(d3_round(vertices_of(l, flag)->at[0]), v3(0.5F, 1.5F, 2), 1e-4);
    assert_ok(zoe_set_velocity(l->edits, pole, v3_all(0)));
    assert_ok(zoe_set_spin(l->edits, pole, v3_all(0)));
    run_until_asleep(l);
    assert_ok(zoe_despawn(l->edits, pole));
    run(l, 60);
    assert_int_equal(holds_of(l, flag), 0);
    assert_between(vertices_of(l, flag)->high.y, -5, 0);
}

static void edits_of_the_body_move_all_its_vertices(void **state) {
    lab *l = *state;
    start(l, in_space());
    const zoe_body_id rug = put_rug(l, 0);
    run(l, 1);
    assert_ok(zoe_set_pose(l->edits, rug, (zoe_pose){{0, 5, 0}, {1, 0, 0, 1}}));
    assert_ok(zoe_add_impulse(l->edits, rug, v3(2, 0, 0)));
    run(l, 30);
    assert_same_vector(d3_round(vertices_of(l, rug)->at[0]), v3(0.5F, 5.5F, 0), 1e-4);
    assert_ok(zoe_push_vertices(l->edits, rug, (uint32_t[]){12, 0}, 2,
                                (vec3[]){{0, 0, 0.1F}, {-1, 0, 0}}));
    commit(l);
    assert_same_vector(velocity_of(l, rug), v3(1, 0, 0.1F), 1e-5);
    assert_between(vertices_of(l, rug)->velocity[12].z, 1, 3);
}

static void a_new_shape_keeps_its_vertices(void **state) {
    lab *l = *state;
    put_ground(l);
    const zoe_body_id ball = put_soft(l, make_skin(l, skin(0), 0.3F, 4), soft_at(0, 0.4, 0), 1);
    run(l, 90);
    const double flat = volume_of(l, ball);
    zoe_shape *pumped = make_skin(l, skin(400), 0.3F, 4);
    assert_ok(zoe_set_shape(l->edits, ball, pumped));
    zoe_shape_release(pumped);
    commit(l);
    assert_close(volume_of(l, ball), flat, 1e-7);
    assert_between(flat, 0, 0.08);
    run(l, 120);
    assert_between(volume_of(l, ball), 0.09, 0.115);
}

static void edits_that_do_not_suit_are_skipped(void **state) {
    lab *l = *state;
    const zoe_body_id cube = put(l, body_at(l->cube, 5, 0, 0));
    const zoe_body_id rug = put_rug(l, 0);
    const zoe_body_id other = put_rug(l, 3);
    zoe_joint_desc joint = ZOE_JOINT_DESC_INIT;
    joint.a = cube;
    joint.b = rug;
    assert_ok(zoe_pin_vertices(l->edits, rug, (uint32_t[]){3, 25}, 2));
    assert_ok(zoe_pin_vertices(l->edits, cube, (uint32_t[]){0}, 1));
    assert_ok(zoe_attach_vertices(l->edits, rug, (uint32_t[]){0}, 1, other));
    assert_ok(zoe_attach_vertices(l->edits, rug, (uint32_t[]){0}, 1, 77));
    assert_ok(zoe_add_joint(l->edits, &joint, NULL));
    assert_ok(zoe_set_shape(l->edits, rug, l->cube));
    assert_ok(zoe_set_motion(l->edits, rug, ZOE_MOTION_STATIC));
    commit(l);
    assert_int_equal(l->seen[ZOE_EVENT_EDIT_SKIPPED], 7);
    assert_int_equal(holds_of(l, rug), 1);
    assert_refused(zoe_world_vertices(l->world, rug, 20, 6, NULL, NULL, NULL), "has 25 vertices");
    assert_refused(zoe_world_vertices(l->world, cube, 0, 0, NULL, NULL, NULL), "is not soft");
    assert_refused(zoe_push_vertices(l->edits, rug, (uint32_t[]){0}, 1, &(vec3){NAN, 0, 0}),
                   "impulse");
}

static void it_sleeps_for_nothing_and_wakes_when_it_should(void **state) {
    lab *l = *state;
    const zoe_body_id table = put(l, fixed_at(make_box(l->f, 2, 0.5F, 2), 0, -0.5, 0));
    const zoe_body_id rug = put_rug(l, 0.1);
    run_until_asleep(l);
    run(l, 1);
    assert_int_equal(stats_of(l).bodies, 0);
    put(l, body_at(make_box(l->f, 0.1F, 0.1F, 0.1F), 0, 1, 0));
    run(l, 15);
    assert_false(is_awake(l, rug));
    run(l, 15);
    assert_true(is_awake(l, rug));
    run_until_asleep(l);
    assert_ok(zoe_despawn(l->edits, table));
    run(l, 30);
    assert_between(place_of(l, rug).y, -2, -1);
}

static void it_wakes_what_it_falls_on(void **state) {
    lab *l = *state;
    put_ground(l);
    const zoe_body_id cube = put_column(l, 0, 1);
    run_until_asleep(l);
    const zoe_body_id rug = put_rug(l, 1.5);
    run(l, 25);
    assert_true(is_awake(l, cube));
    run_until_asleep(l);
    assert_close(vertices_of(l, rug)->at[12].y, 1.005, 1e-3);
}

static void a_sleeper_that_it_is_knocked_into_is_no_wall(void **state) {
    lab *l = *state;
    zoe_settings settings = in_space();
    settings.sleep = 1;
    start(l, settings);
    const zoe_shape *box = make_box(l->f, 0.2F, 0.2F, 0.2F);
    zoe_body_desc descs[] = {body_at(box, 0.5, 0, 0),
                             moving(body_at(box, -0.42, 0, 0), v3(15, 0, 0))};
    descs[0].asleep = 1;
    descs[0].mass = 1;
    descs[1].mass = 20;
    const zoe_body_id ids[] = {
        put(l, descs[0]), put(l, descs[1]),
        put_soft(l, make_jelly(l, jelly(1e6F), v3_all(0.2F), 3, 3), soft_at(0, 0, 0), 5)};
    run(l, 5);
    assert_close(momentum_of(l, ids[0]).x + momentum_of(l, ids[1]).x + momentum_of(l, ids[2]).x,
                 300, 0.3);
    assert_between(velocity_of(l, ids[0]).x, 10, 40);
}

static void what_starts_asleep_on_it_or_hangs_from_it_wakes_with_it(void **state) {
    lab *l = *state;
    for (int hangs = 0; hangs < 2; hangs++) {
        start(l, on_earth());
        put_ground(l);
        zoe_body_desc descs[] = {soft_at(0, 0.205, 0), soft_at(0, 0.615, 0),
                                 body_at(l->ball, 0, 3, 0)};
        for (size_t k = 0; k < COUNT_OF(descs); k++)
            descs[k].asleep = 1;
        const zoe_body_id support =
            put_soft(l, make_jelly(l, jelly(1e5F), v3_all(0.2F), 3, 3), descs[0], 8);
        const zoe_body_id borne =
            hangs ? put(l, descs[2])
                  : put_soft(l, make_jelly(l, jelly(1e5F), v3_all(0.2F), 3, 3), descs[1], 8);
        if (hangs)
            assert_ok(zoe_attach_vertices(l->edits, support, (uint32_t[]){26}, 1, borne));
        run(l, 2);
        assert_int_equal(zoe_world_awake_count(l->world), 0);
        assert_ok(zoe_despawn(l->edits, support));
        run(l, 12);
        assert_close(velocity_of(l, borne).y, -G / 5, 0.2);
    }
}

static void contacts_raise_events_and_are_listed_from_both_sides(void **state) {
    lab *l = *state;
    put_ground(l);
    const zoe_body_id cube = put_column(l, 0, 1);
    const zoe_body_id rug =
        put_soft(l, make_sheet(l, cloth(), 0.5F, 0.5F, 4, 4), soft_at(0, 2.005, 0), 2);
    while (!find_event(l, ZOE_EVENT_CONTACT_BEGIN, cube, rug) &&
           zoe_world_tick_count(l->world) < 60)
        run(l, 1);
    const zoe_event *blow = find_event(l, ZOE_EVENT_HIT, cube, rug);
    assert_non_null(blow);
    assert_close(blow->speed, sqrt(2 * G), 0.2);
    assert_close(blow->impulse, 2 * sqrt(2 * G), 0.4);
    assert_same_vector(blow->normal, v3(0, 1, 0), 1e-3);
    assert_same_vector(d3_round(blow->point), v3(0, 1, 0), 0.02);
    run(l, 10);
    zoe_contact found[2];
    size_t count = 0;
    assert_ok(zoe_world_contacts(l->world, cube, found, 2, &count));
    assert_true(count == 2 && found[1].other == rug);
    assert_ok(zoe_world_contacts(l->world, rug, found, 2, &count));
    assert_true(count == 1 && found[0].other == cube);
    assert_close(found[0].impulse, 2 * G / 60, 0.01);
    assert_ok(zoe_set_position(l->edits, rug, (dvec3){0, 5, 0}));
    run(l, 1);
    assert_non_null(find_event(l, ZOE_EVENT_CONTACT_END, cube, rug));
}

static void filters_and_groups_let_it_pass(void **state) {
    lab *l = *state;
    zoe_body_desc desc = fixed_at(l->cube, 0, -0.5, 0);
    desc.category = 2;
    put(l, desc);
    desc = soft_at(0, 0.2, 0);
    desc.mask = 1;
    const zoe_body_id rug = put_soft(l, make_sheet(l, cloth(), 1, 1, 3, 3), desc, 1);
    run(l, 60);
    assert_close(place_of(l, rug).y, 0.2 - G / 2, 0.02);
}

static void sensors_sense_its_surface(void **state) {
    lab *l = *state;
    const zoe_body_id sensors[] = {put_sensor(l, fixed_at(make_ball(l->f, 0.03F), 0.1, -2, 0.1)),
                                   put_sensor(l, fixed_at(l->cube, 0, -1, 0)),
                                   put_sensor(l, fixed_at(make_plane(l->f), 0, -3, 0)),
                                   put_sensor(l, fixed_at(l->cube, 2, -1, 0))};
    const zoe_body_id rug = put_rug(l, 0);
    uint32_t entered = 0;
    for (int tick = 0; tick < 60; tick++) {
        run(l, 1);
        for (uint32_t k = 0; k < COUNT_OF(sensors); k++)
            entered |= (uint32_t)(find_event(l, ZOE_EVENT_SENSOR_ENTER, sensors[k], rug) != NULL)
                       << k;
    }
    assert_int_equal(entered, 7);
    assert_int_equal(l->seen[ZOE_EVENT_SENSOR_LEAVE], 2);
}

static void rays_hit_it_where_it_now_is_from_either_side(void **state) {
    lab *l = *state;
    zoe_body_desc desc = soft_at(0, 0, 0.5);
    desc.drag = 5;
    const zoe_body_id rug = put_soft(l, make_sheet(l, cloth(), 1, 1, 9, 9), desc, 1);
    pin_run(l, rug, 0, 9, 1);
    run_until_asleep(l);
    for (int side = -1; side <= 1; side += 2) {
        zoe_hit hit;
        assert_ok(zoe_world_cast_ray(
            l->world, &(zoe_ray){{0.1, -0.7, 2.0 * side}, {0, 0, (float)-side}, 9}, NULL, &hit));
        assert_int_equal(hit.body, rug);
        assert_close(hit.distance, 2, 0.02);
        assert_close(hit.normal.z, side, 0.01);
        assert_ok(
            zoe_world_cast_ray(l->world, &(zoe_ray){{0.1, 2, 0.5}, {0, -1, 0}, 9}, NULL, &hit));
        assert_int_equal(hit.body, ZOE_NO_ID);
    }
}

static void a_far_body_changes_none_of_its_bits(void **state) {
    lab *l = *state;
    uint64_t bits[2];
    for (int k = 0; k < 2; k++) {
        start(l, on_earth());
        put_ground(l);
        put_column(l, 0, 1);
        const zoe_body_id rug = put_rug(l, 1.4);
        if (k)
            put_soft(l, make_jelly(l, jelly(1e7F), v3_all(0.2F), 3, 3), soft_at(9, 1, 0), 10);
        run(l, 40);
        bits[k] = bits_of(l, rug);
    }
    assert_int_equal(bits[0], bits[1]);
}

static void the_manuals_curtain_hangs(void **state) {
    lab *l = *state;
    assert_ok(hang_curtain(l->f->engine, l->edits, 5));
    run_until_asleep(l);
    assert_close(vertices_of(l, 5)->low.y, -1, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(pins_stay_follow_and_let_go),
        LAB_TEST(it_follows_its_holder_and_falls_when_that_goes),
        LAB_TEST(edits_of_the_body_move_all_its_vertices),
        LAB_TEST(a_new_shape_keeps_its_vertices),
        LAB_TEST(edits_that_do_not_suit_are_skipped),
        LAB_TEST(it_sleeps_for_nothing_and_wakes_when_it_should),
        LAB_TEST(it_wakes_what_it_falls_on),
        LAB_TEST(a_sleeper_that_it_is_knocked_into_is_no_wall),
        LAB_TEST(what_starts_asleep_on_it_or_hangs_from_it_wakes_with_it),
        LAB_TEST(contacts_raise_events_and_are_listed_from_both_sides),
        LAB_TEST(filters_and_groups_let_it_pass),
        LAB_TEST(sensors_sense_its_surface),
        LAB_TEST(rays_hit_it_where_it_now_is_from_either_side),
        LAB_TEST(a_far_body_changes_none_of_its_bits),
        LAB_TEST(the_manuals_curtain_hangs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
