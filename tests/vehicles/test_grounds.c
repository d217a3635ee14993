/* What wheels stand on: every kind of shape, seams, kerbs, and bodies that move. */
#include "car.h"

#include "geometry/cast/disc_cast.h"

static zoe_body_id put_placed(lab *l, placed_shape ground) {
    zoe_body_desc desc = fixed_at(ground.shape, 0, 0, 0);
    desc.position = ground.position;
    desc.rotation = ground.rotation;
    return put(l, desc);
}

static void it_sits_alike_on_every_kind_of_floor(void **state) {
    lab *l = *state;
    placed_shape floors[LEVEL_FLOORS];
    make_floors(l->f, floors);
    for (uint32_t k = 0; k < LEVEL_FLOORS; k++) {
        start(l, on_earth());
        put_placed(l, floors[k]);
        zoe_body_id id = put_car(l, saloon_at(l, 0.2, 0.8));
        run_until_asleep(l);
        assert_close(place_of(l, id).y, RIDE_HEIGHT, 0.001);
        assert_close(place_of(l, id).x, 0.2, 0.001);
    }
}

/* The oracle lowers many points of the rim by rays. */
static void a_disc_drops_as_far_as_its_rim_can(void **state) {
    lab *l = *state;
    const placed_shape hills = make_ground(l->f, ZOE_SHAPE_MESH, 24, 0.3F, 0.08F);
    put_placed(l, hills);
    commit(l);
    for (int trial = 0; trial < 200; trial++) {
        quat turn = quat_mul(turn_about(v3(0, 1, 0), between(l->f, 0, 7)),
                             turn_about(any_direction(l->f), 0.2F));
        const disc wheel = {dv3_add((dvec3){0, 1, 0}, v3_mul(in_cube(l->f, 2), v3(1, 0, 1))),
                            quat_rotate(turn, v3(1, 0, 0)), quat_rotate(turn, v3(0, 1, 0)), 0.35F};
        double least = DBL_MAX;
        for (int k = -150; k <= 150; k++) {
            float angle = 0.008F * (float)k;
            vec3 out = v3_step(v3_scale(wheel.ahead, sinf(angle)), wheel.up, -cosf(angle));
            zoe_ray ray = {dv3_add(wheel.center, v3_scale(out, 0.35F)), v3_neg(wheel.up), 2};
            zoe_hit hit;
            assert_ok(zoe_world_cast_ray(l->world, &ray, NULL, &hit));
            least = lesser(least, hit.distance);
        }
        disc_hit found = {.drop = 2};
        assert_true(zoe__lower_disc(&wheel, &hills, &found));
        assert_close(found.drop, least, 0.001);
    }
}

static void it_crosses_seams_at_50_m_s_without_a_hop(void **state) {
    lab *l = *state;
    for (int k = 0; k < 4; k++) {
        start(l, on_earth());
        if (k < 3)
            put_placed(
                l, make_ground(l->f, k % 2 ? ZOE_SHAPE_HEIGHTFIELD : ZOE_SHAPE_MESH, 150, 0.8F, 0));
        const zoe_shape *tile = make_box(l->f, 0.5F, 0.5F, 3);
        for (int x = -60; k == 3 && x < 60; x++)
            put(l, fixed_at(tile, x, -0.5, 0));
        car c = saloon_at(l, -50, 0);
        c.body.rotation = turn_about(v3(0, 1, 0), k == 2 ? 0.3F : 0);
        c.body.velocity = quat_rotate(c.body.rotation, v3(50, 0, 0));
        zoe_body_id id = put_car(l, c);
        for (int tick = 0; tick < 110; tick++) {
            run(l, 1);
            assert_close(place_of(l, id).y, RIDE_HEIGHT, 0.001);
            assert_close(wheel_of(l, id, 0).load, CAR_MASS * G / 4, 100);
        }
        assert_between(speed_of(l, id), 49.7, 50);
    }
}

/* Three cells along x, each 40 m when scaled: tarmac, ice and a hole. */
static void wheels_feel_materials_and_holes_of_a_scaled_field(void **state) {
    lab *l = *state;
    static const float heights[] = {0, 0, 0, ZOE_HOLE, 0, 0, 0, ZOE_HOLE};
    static const zoe_material materials[] = {{0.81F, 0}, {0.04F, 0}};
    static const uint8_t cells[] = {0, 1, 0};
    zoe_shape_desc desc = ZOE_SHAPE_DESC_INIT;
    desc.type = ZOE_SHAPE_HEIGHTFIELD;
    desc.columns = 4;
    desc.rows = 2;
    desc.spacing_x = desc.spacing_z = 10;
    desc.heights = heights;
    desc.materials = materials;
    desc.material_count = 2;
    desc.material_indices = cells;
    zoe_shape *field = NULL, *wide = NULL;
    assert_ok(zoe_shape_create(l->f->engine, &desc, &field));
    assert_ok(zoe_shape_create_scaled(l->f->engine, field, v3(4, 1, 2), &wide));
    zoe_shape_properties bounds = ZOE_SHAPE_PROPERTIES_INIT;
    assert_ok(zoe_shape_get_properties(wide, &bounds));
    for (uint32_t cell = 0; cell < 3; cell++) {
        start(l, on_earth());
        put(l, fixed_at(wide, (double)-bounds.bounds_min.x, 0, (double)-bounds.bounds_min.z));
        car c = saloon_at(l, 40.0 * cell + 5, 10);
        c.body.velocity.x = 15;
        zoe_body_id id = put_car(l, c);
        drive(l, id, (zoe_vehicle_input){.brake = 1}, 60);
        if (cell == 2) {
            assert_close(place_of(l, id).y, RIDE_HEIGHT - G / 2, 0.1);
            continue;
        }
        assert_int_equal(wheel_of(l, id, 0).material, cell);
        double grip = sqrt((double)materials[cell].friction) * G;
        assert_between(15 - (double)speed_of(l, id), 0.8 * grip, 1.05 * grip);
    }
    zoe_shape_release(wide);
    zoe_shape_release(field);
}

static void it_climbs_a_kerb_and_a_wall_stops_it(void **state) {
    lab *l = *state;
    for (int k = 0; k < 6; k++) {
        start(l, on_earth());
        put_road(l, 0, 1);
        const vec3 half = {30, 0.15F, 5};
        const zoe_shape *step =
            k % 3 == 0 ? make_box(l->f, half.x, half.y, half.z)
                       : make_block(l->f, k % 3 == 1 ? ZOE_SHAPE_MESH : ZOE_SHAPE_HULL, half, 1);
        put(l, fixed_at(step, 35, 0, 0));
        put(l, fixed_at(make_box(l->f, 1, 3, 5), 41, 0, 0));
        car c = saloon_at(l, 0, 0);
        c.body.velocity.x = k < 3 ? 0 : 15;
        zoe_body_id id = put_car(l, c);
        for (int tick = 0; tick < 600; tick++) {
            drive(l, id, (zoe_vehicle_input){.throttle = 0.3F}, 1);
            if (place_of(l, id).x < 37)
                assert_between((double)place_of(l, id).y - RIDE_HEIGHT, -0.02, 0.22);
        }
        assert_close(place_of(l, id).x, 38, 0.1);
        assert_close(place_of(l, id).y, RIDE_HEIGHT + 0.15, 0.02);
    }
}

static void a_fall_is_caught_by_springs_and_bump_stops(void **state) {
    lab *l = *state;
    for (int k = 1; k <= 3; k++) {
        start(l, on_earth());
        put_road(l, 0, 1);
        car c = saloon_at(l, 0, 0);
        c.body.shape = make_box(l->f, 2, 0.1F, 0.9F);
        c.body.position.y += k * k;
        zoe_body_id id = put_car(l, c);
        run(l, 1);
        double energy = energy_of(l, id);
        for (int tick = 0; tick < 200; tick++) {
            run(l, 1);
            assert_between(place_of(l, id).y, 0.1 + RADIUS - 0.04, 20);
            assert_between(energy_of(l, id), 0, 1.001 * energy);
        }
        run_until_asleep(l);
    }
}

static void it_pushes_back_on_what_it_stands_on(void **state) {
    lab *l = *state;
    for (int barge_first = 0; barge_first < 2; barge_first++) {
        start(l, on_earth());
        put_road(l, 0, 0);
        zoe_body_desc deck = body_at(make_box(l->f, 20, 0.2F, 3), 0, 0.2, 0);
        deck.mass = 3000;
        car c = saloon_at(l, 0, 0);
        c.body.position.y += 0.4;
        zoe_body_id barge = barge_first ? put(l, deck) : ZOE_NO_ID;
        zoe_body_id id = put_car(l, c);
        barge = barge_first ? barge : put(l, deck);
        run_until_asleep(l);
        assert_close(place_of(l, id).y, RIDE_HEIGHT + 0.4, 0.003);
        drive(l, id, (zoe_vehicle_input){.throttle = 0.5F}, 90);
        assert_between(velocity_of(l, id).x, 3, 5);
        assert_close(velocity_of(l, barge).x, -0.5F * velocity_of(l, id).x, 0.001);
    }
}

static void platforms_and_conveyors_carry_it(void **state) {
    lab *l = *state;
    for (int conveyor = 0; conveyor < 2; conveyor++) {
        start(l, on_earth());
        zoe_body_desc deck = kinematic_at(make_box(l->f, 20, 0.2F, 20), 0, -0.2, 0);
        zoe_body_id platform = put(l, deck);
        zoe_body_id id = put_car(l, saloon_at(l, 0, 0));
        drive(l, id, (zoe_vehicle_input){.brake = 1}, 1);
        run_until_asleep(l);
        const vec3 velocity = {1, conveyor ? 0 : 0.5F, 0.01F};
        assert_ok(
            (conveyor ? zoe_set_surface_velocity : zoe_set_velocity)(l->edits, platform, velocity));
        run(l, 240);
        assert_same_vector(velocity_of(l, id), velocity, 0.002);
    }
}

static void a_wheel_does_not_shoot_a_ball_away(void **state) {
    lab *l = *state;
    for (int k = 0; k < 3; k++) {
        start(l, on_earth());
        put_road(l, 0, 1);
        zoe_body_desc desc = body_at(make_ball(l->f, 0.11F), 2, 0.11, 0.8);
        desc.mass = 0.43F;
        zoe_body_id ball = put(l, desc);
        car c = saloon_at(l, 0, 0);
        c.body.velocity.x = (float)(1 << k);
        put_car(l, c);
        double top = 0;
        for (int tick = 0; tick < 60; tick++) {
            run(l, 1);
            top = greater(top, (double)speed_of(l, ball));
        }
        assert_between(top / (double)c.body.velocity.x, 0.5, 3);
    }
}

static void it_drives_over_a_light_sleeping_plank(void **state) {
    lab *l = *state;
    put_road(l, 0, 1);
    zoe_body_desc plank = body_at(make_box(l->f, 0.5F, 0.03F, 1.5F), 6, 0.03, 0);
    plank.mass = 5;
    zoe_body_id under = put(l, plank);
    zoe_body_id id = put_car(l, saloon_at(l, 0, 0));
    run_until_asleep(l);
    int ticks_on_it = 0;
    for (int tick = 0; tick < 300; tick++) {
        drive(l, id, (zoe_vehicle_input){.throttle = 0.2F}, 1);
        ticks_on_it += wheel_of(l, id, 0).ground == under;
        assert_between(speed_of(l, under), 0, 1);
    }
    assert_between(ticks_on_it, 15, 40);
    assert_between(place_of(l, id).x, 10, 20);
    assert_close(place_of(l, under).x, 6, 0.1);
}

static void it_starts_asleep_and_stands_only_on_the_solid_side_of_a_one_way_deck(void **state) {
    lab *l = *state;
    zoe_body_desc deck = fixed_at(make_box(l->f, 9, 0.1F, 9), 0, -0.1, 0);
    deck.one_way = v3(0, 1, 0);
    zoe_body_id under = put(l, deck);
    car parked = saloon_at(l, 0, 0);
    parked.body.asleep = 1;
    zoe_body_id id = put_car(l, parked);
    run(l, 1);
    save_and_load(l);
    assert_false(is_awake(l, id));
    assert_ok(zoe_wake(l->edits, under));
    run(l, 1);
    assert_true(is_awake(l, id));
    run_until_asleep(l);
    assert_close(place_of(l, id).y, RIDE_HEIGHT, 0.005);
    assert_ok(zoe_set_one_way(l->edits, under, v3(0, -1, 0)));
    run(l, 60);
    assert_close(velocity_of(l, id).y, -G, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(it_sits_alike_on_every_kind_of_floor),
        LAB_TEST(a_disc_drops_as_far_as_its_rim_can),
        LAB_TEST(it_crosses_seams_at_50_m_s_without_a_hop),
        LAB_TEST(wheels_feel_materials_and_holes_of_a_scaled_field),
        LAB_TEST(it_climbs_a_kerb_and_a_wall_stops_it),
        LAB_TEST(a_fall_is_caught_by_springs_and_bump_stops),
        LAB_TEST(it_pushes_back_on_what_it_stands_on),
        LAB_TEST(platforms_and_conveyors_carry_it),
        LAB_TEST(a_wheel_does_not_shoot_a_ball_away),
        LAB_TEST(it_drives_over_a_light_sleeping_plank),
        LAB_TEST(it_starts_asleep_and_stands_only_on_the_solid_side_of_a_one_way_deck),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
