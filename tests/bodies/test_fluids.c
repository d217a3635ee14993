/* Buoyancy and drag, against Archimedes. Each fluid's surface is at y = 0. */
#include "../joints/rig.h"

#include "geometry/immersion.h"

static zoe_body_desc water_of(const zoe_shape *shape, double y) {
    zoe_body_desc desc = fixed_at(shape, 0, y, 0);
    desc.fluid_density = 1000;
    return desc;
}

static zoe_body_desc sea(lab *l) {
    return water_of(make_plane(l->f), 0);
}

static zoe_body_id put_dense(lab *l, zoe_body_desc desc, float density) {
    desc.density = density;
    return put(l, desc);
}

/* 3 m by 2 m, and 40 cm thick. */
static zoe_body_desc raft_at(lab *l, double y) {
    return body_at(make_box(l->f, 1.5F, 0.2F, 1), 0, y, 0);
}

static float tilt_of(const lab *l, zoe_body_id id) {
    return v3_length(v3_cross(quat_rotate(state_of(l, id).rotation, v3(0, 1, 0)), v3(0, 1, 0)));
}

static void a_raft_sleeps_at_its_draught(void **state) {
    lab *l = *state;
    zoe_shape_part halves[] = {part_at(make_box(l->f, 5, 2, 5), v3(-5, 0, 0)),
                               part_at(make_box(l->f, 5, 2, 5), v3(5, 0, 0))};
    const zoe_body_desc pools[] = {
        sea(l), water_of(make_box(l->f, 9, 2, 9), -2),
        water_of(make_rod(l->f, ZOE_SHAPE_CYLINDER, 9, 2), -2),
        water_of(make_block(l->f, ZOE_SHAPE_HULL, v3(9, 2, 9), 0.7F), -2),
        water_of(make_compound(l->f, halves, 2), -2)};
    for (size_t i = 0; i < COUNT_OF(pools); i++) {
        start(l, on_earth());
        put(l, pools[i]);
        float density = 100 + 180 * (float)i;
        zoe_body_desc desc = raft_at(l, 1);
        desc.rotation = turn_about(v3(0.6F, 0, 0.8F), 0.8F);
        zoe_body_id raft = put_dense(l, desc, density);
        run(l, 300);
        run_until_asleep(l);
        assert_close(0.2 - (double)place_of(l, raft).y, 0.4 * (double)density / 1000, 0.001);
        assert_between(tilt_of(l, raft), 0, 0.002);
        assert_true(l->seen[ZOE_EVENT_SENSOR_ENTER] > 0 && l->seen[ZOE_EVENT_CONTACT_BEGIN] == 0);
    }
}

static void a_load_sinks_a_raft_by_its_weight(void **state) {
    lab *l = *state;
    put(l, sea(l));
    zoe_body_id raft = put_dense(l, raft_at(l, 0.15), 100);
    put_dense(l, body_at(make_box(l->f, 0.5F, 0.1F, 0.5F), 0, 0.45, 0), 3000);
    run_until_asleep(l);
    assert_close(0.2 - (double)place_of(l, raft).y, 0.04 + 600.0 / (1000 * 6), 0.002);
}

static void ballast_rights_a_capsized_buoy(void **state) {
    lab *l = *state;
    put(l, sea(l));
    zoe_body_desc desc = body_at(make_rod(l->f, ZOE_SHAPE_CYLINDER, 0.3F, 0.6F), 0, 0, 0);
    desc.rotation = turn_about(v3(1, 0, 0), 3);
    desc.has_center_of_mass = 1;
    desc.center_of_mass.y = -0.4F;
    zoe_body_id buoy = put_dense(l, desc, 600);
    run(l, 300);
    run_until_asleep(l);
    assert_close(quat_rotate(state_of(l, buoy).rotation, v3(0, 1, 0)).y, 1, 1e-4);
    assert_close(place_of(l, buoy).y, 0.6 - 1.2 * 0.6, 0.002);
}

/* Each has the density that gives it a draught of half its radius of 0.5 m. */
static void round_things_float_at_their_draughts(void **state) {
    lab *l = *state;
    const double cap = 5.0 / 32;
    const double segment = 1.0 / 3 - sqrt(3) / (2 * TURN);
    const zoe_body_desc things[] = {body_at(l->ball, 0, 0, 0), particle_at(l->ball, 3, 0, 0),
                                    body_at(make_rod(l->f, ZOE_SHAPE_CYLINDER, 0.5F, 1), 6, 0, 0),
                                    body_at(make_rod(l->f, ZOE_SHAPE_CAPSULE, 0.5F, 1), 9, 0, 0)};
    const double shares[] = {cap, cap, segment, 0.75 * segment + 0.25 * cap};
    zoe_body_id first = put(l, sea(l)) + 1;
    for (size_t i = 0; i < COUNT_OF(things); i++) {
        zoe_body_desc desc = things[i];
        desc.rotation = turn_about(v3(1, 0, 0), 1.3F);
        put_dense(l, desc, (float)(1000 * shares[i]));
    }
    run_until_asleep(l);
    for (size_t i = 0; i < COUNT_OF(things); i++)
        assert_close(place_of(l, first + i).y, 0.25, 0.002);
}

/* The oracle counts the points of a grid that are in both. */
static void a_corner_of_a_tank_holds_what_a_count_of_points_says(void **state) {
    lab *l = *state;
    const placed_shape tank = place(make_box(l->f, 2, 2, 2), -1.9, -1.95, -1.85);
    const zoe_shape *shapes[] = {make_box(l->f, 0.5F, 0.3F, 0.4F),
                                 make_block(l->f, ZOE_SHAPE_HULL, v3(0.5F, 0.3F, 0.4F), 1)};
    for (uint32_t trial = 0; trial < 6; trial++) {
        const placed_shape solid = {shapes[trial % 2], {0, 0, 0}, any_rotation(l->f)};
        dvec3 sum = {0, 0, 0};
        double count = 0;
        for (uint32_t k = 0; k < 1 << 18; k++) {
            vec3 cell = v3((float)(k & 63), (float)(k >> 6 & 63), (float)(k >> 12));
            vec3 at =
                quat_rotate(solid.rotation, v3_mul(v3_step(v3_all(-63.0F / 64), cell, 1.0F / 32),
                                                   v3(0.5F, 0.3F, 0.4F)));
            if (at.x < 0.1F && at.y < 0.05F && at.z < 0.15F) {
                sum = dv3_add(sum, at);
                count++;
            }
        }
        const immersion found = zoe__immerse(&solid, &tank);
        assert_close(found.volume, 0.48 * count / (1 << 18), 5e-4);
        assert_same_vector(found.middle, d3_round(d3_scale(sum, 1 / count)), 1e-3);
    }
}

static void a_stone_sinks_at_its_terminal_speed_and_goes_with_the_current(void **state) {
    lab *l = *state;
    zoe_body_desc river = sea(l);
    river.fluid_drag = 5;
    river.fluid_flow = v3(2, 0, 0);
    put(l, river);
    for (uint32_t kind = 0; kind < SOLID_TYPES; kind++) {
        zoe_body_id stone = put_dense(l, body_at(any_solid(l->f, kind, 0.4F), 0, -2, 0), 2500);
        run(l, 30);
        /* The rate is the drag over the relative density, and a compound's parts have their own. */
        zoe_body_desc desc = desc_of(l, stone);
        float displaced = 0;
        for (uint32_t i = 0; i < max_u(desc.shape->desc.part_count, 1); i++)
            displaced +=
                (kind < CONVEX_TYPES ? desc.shape : desc.shape->desc.parts[i].shape)->volume;
        float rate = 5 * 1000 * displaced / info_of(l, stone).mass;
        vec3 terminal = v3(2, -9.81F * (1 - rate / 5) / rate, 0);
        assert_same_vector(velocity_of(l, stone), v3_scale(terminal, 1 - expf(-rate / 2)), 1e-3);
    }
}

static void bobbing_has_its_period_and_never_grows(void **state) {
    lab *l = *state;
    zoe_body_desc water = sea(l);
    water.fluid_drag = 0;
    put(l, water);
    zoe_body_id raft = put_dense(l, raft_at(l, 0.1), 500);
    int crossings = 0;
    for (int tick = 0; tick < 600; tick++) {
        bool above = tick == 0 || place_of(l, raft).y > 0;
        run(l, 1);
        crossings += above != (place_of(l, raft).y > 0);
        assert_between(place_of(l, raft).y, -0.1, 0.1);
    }
    assert_close(crossings, 2 * 10 * sqrt(G / 0.2) / TURN, 0.6);
}

/* With the work that it took to displace the water. The body's shape is convex. */
static double energy_afloat(const lab *l, zoe_body_id id, const placed_shape *water) {
    const zoe_body_desc desc = desc_of(l, id);
    const immersion under =
        zoe__immerse(&(placed_shape){desc.shape, desc.position, desc.rotation}, water);
    return energy_of(l, id) -
           1000 * G * (double)under.volume * (desc.position.y + (double)under.middle.y);
}

static void what_tumbles_into_water_without_drag_gains_no_energy(void **state) {
    lab *l = *state;
    zoe_body_desc water = sea(l);
    water.fluid_drag = 0;
    const placed_shape surface = place(water.shape, 0, 0, 0);
    for (uint32_t trial = 0; trial < 4 * CONVEX_TYPES; trial++) {
        start(l, on_earth());
        put(l, water);
        zoe_body_desc desc = body_at(any_solid(l->f, trial % CONVEX_TYPES, 0.5F), 0, 1, 0);
        desc.rotation = any_rotation(l->f);
        desc.spin = in_cube(l->f, 3);
        zoe_body_id id = put_dense(l, desc, between(l->f, 100, 900));
        commit(l);
        double energy = energy_afloat(l, id, &surface);
        for (int tick = 0; tick < 1200; tick++) {
            run(l, 1);
            assert_between(energy_afloat(l, id, &surface), -energy, 1.02 * energy);
        }
    }
}

static void the_lightest_things_float_calmly(void **state) {
    lab *l = *state;
    const zoe_shape *shapes[] = {make_ball(l->f, 0.2F), make_box(l->f, 0.5F, 0.01F, 0.3F),
                                 make_box(l->f, 0.004F, 0.002F, 0.004F)};
    const float densities[] = {1, 20, 300};
    for (size_t i = 0; i < COUNT_OF(shapes) * COUNT_OF(densities); i++) {
        start(l, on_earth());
        put(l, sea(l));
        zoe_body_desc desc = body_at(shapes[i / 3], 0, 1, 0);
        desc.rotation = turn_about(v3(0.6F, 0, 0.8F), 0.3F);
        zoe_body_id id = put_dense(l, desc, densities[i % 3]);
        for (int tick = 0; tick < 300; tick++) {
            run(l, 1);
            assert_between(place_of(l, id).y, -5, 1);
        }
        run_until_asleep(l);
        assert_between(place_of(l, id).y, 0, shapes[i / 3]->thickness);
    }
}

static void a_moored_buoy_pulls_with_its_spare_buoyancy(void **state) {
    lab *l = *state;
    put(l, sea(l));
    zoe_body_id buoy = put_dense(l, body_at(l->cube, 0, -3, 0), 400);
    zoe_joint_id mooring = join(l, joint_at(ZOE_JOINT_BALL, put_post(l), buoy, 0, -5, 0));
    run_until_asleep(l);
    assert_close(v3_length(reading(l, mooring).force), 600 * G, 6);
}

static void a_raft_that_is_locked_along_a_current_sleeps(void **state) {
    lab *l = *state;
    zoe_body_desc river = sea(l);
    river.fluid_flow = v3(0, 0, 1);
    put(l, river);
    zoe_body_desc raft = raft_at(l, 0);
    raft.locks = ZOE_LOCK_Z;
    put_dense(l, raft, 500);
    run_until_asleep(l);
}

static void a_sleeping_raft_follows_a_tide_a_current_and_a_drain(void **state) {
    lab *l = *state;
    zoe_body_desc tank = water_of(make_box(l->f, 50, 5, 50), -5);
    tank.motion = ZOE_MOTION_KINEMATIC;
    zoe_body_id water = put(l, tank);
    zoe_body_id raft = put_dense(l, raft_at(l, 0), 500);
    run_until_asleep(l);
    assert_ok(zoe_set_velocity(l->edits, water, v3(0, 0.005F, 0)));
    run(l, 600);
    assert_close(place_of(l, raft).y, 0.05, 0.001);
    assert_ok(zoe_set_velocity(l->edits, water, v3_all(0)));
    run_until_asleep(l);
    assert_ok(zoe_set_fluid(l->edits, water, 1000, 2, v3(0, 0, 0.005F)));
    run(l, 300);
    assert_close(velocity_of(l, raft).z, 0.005, 1e-5);
    assert_ok(zoe_set_fluid(l->edits, water, 1000, 2, v3_all(0)));
    run_until_asleep(l);
    assert_ok(zoe_despawn(l->edits, water));
    run(l, 60);
    assert_close(velocity_of(l, raft).y, -G, 1e-3);
}

static void a_new_fluid_lifts_the_sleepers_that_its_filter_meets(void **state) {
    lab *l = *state;
    put(l, fixed_at(make_plane(l->f), 0, -2, 0));
    zoe_body_id lifted = put_dense(l, raft_at(l, -1.8), 500);
    zoe_body_desc proof = body_at(l->cube, 5, -1.5, 0);
    proof.category = 2;
    zoe_body_id left = put_dense(l, proof, 500);
    run_until_asleep(l);
    zoe_body_desc water = sea(l);
    water.mask = 1;
    put(l, water);
    run_until_asleep(l);
    assert_close(place_of(l, lifted).y, 0, 0.001);
    assert_close(place_of(l, left).y, -1.5, 0.001);
}

static void bad_fluids_are_refused_by_name(void **state) {
    lab *l = *state;
    assert_refused(zoe_set_fluid(l->edits, 0, -1, 1, v3_all(0)), "fluid_density");
    assert_refused(zoe_set_fluid(l->edits, 0, 1, NAN, v3_all(0)), "fluid_drag");
    assert_refused(zoe_set_fluid(l->edits, 0, 1, 1, v3(0, 0, 1e7F)), "fluid_flow.z");
    zoe_body_desc desc = water_of(make_block(l->f, ZOE_SHAPE_MESH, v3_all(1), 1), 0);
    assert_refused(zoe_spawn(l->edits, &desc, NULL), "shape");
    desc.shape = l->cube;
    desc.motion = ZOE_MOTION_DYNAMIC;
    assert_refused(zoe_spawn(l->edits, &desc, NULL), "motion");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_raft_sleeps_at_its_draught),
        LAB_TEST(a_load_sinks_a_raft_by_its_weight),
        LAB_TEST(ballast_rights_a_capsized_buoy),
        LAB_TEST(round_things_float_at_their_draughts),
        LAB_TEST(a_corner_of_a_tank_holds_what_a_count_of_points_says),
        LAB_TEST(a_stone_sinks_at_its_terminal_speed_and_goes_with_the_current),
        LAB_TEST(bobbing_has_its_period_and_never_grows),
        LAB_TEST(what_tumbles_into_water_without_drag_gains_no_energy),
        LAB_TEST(the_lightest_things_float_calmly),
        LAB_TEST(a_moored_buoy_pulls_with_its_spare_buoyancy),
        LAB_TEST(a_raft_that_is_locked_along_a_current_sleeps),
        LAB_TEST(a_sleeping_raft_follows_a_tide_a_current_and_a_drain),
        LAB_TEST(a_new_fluid_lifts_the_sleepers_that_its_filter_meets),
        LAB_TEST(bad_fluids_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
