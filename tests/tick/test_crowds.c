/* Particles, bulk calls and the horde example. */
#include "horde.h"
#include "lab.h"

static void a_particle_takes_position_verlet_steps(void **state) {
    lab *l = *state;
    zoe_body_desc desc = moving(particle_at(l->ball, 0, 0, 0), v3(1, 5, 0));
    desc.mass = 2;
    desc.force.z = 6;
    zoe_body_id id = put(l, desc);
    dvec3 previous = {0};
    run(l, 1);
    for (int tick = 0; tick < 100; tick++) {
        dvec3 now = state_of(l, id).position;
        run(l, 1);
        dvec3 next = d3_step(d3_sub(d3_scale(now, 2), previous), (dvec3){0, -G, 3}, 1 / 3600.0);
        assert_between(v3_length(dv3_sub(state_of(l, id).position, next)), 0, 1e-6);
        previous = now;
    }
}

static void two_particles_part_along_their_line_in_shares_set_by_mass(void **state) {
    lab *l = *state;
    for (int heavier = 1; heavier <= 3; heavier += 2) {
        start(l, in_space());
        const vec3 line = {0.48F, 0.6F, 0.64F};
        zoe_body_desc desc = particle_at(l->ball, 0, 0, 0);
        desc.mass = 1;
        zoe_body_id first = put(l, desc);
        desc.position = d3(v3_scale(line, 0.9F));
        desc.mass = (float)heavier;
        zoe_body_id second = put(l, desc);
        run(l, 30);
        float moved = v3_length(place_of(l, first));
        assert_same_vector(place_of(l, first), v3_scale(line, -moved), 1e-4);
        assert_same_vector(place_of(l, second), v3_scale(line, 0.9F + moved / desc.mass), 1e-4);
        assert_between(least_distance(l, first, 2), 0.999, 0.9 + 3 * 0.5);
        assert_int_equal(l->seen[ZOE_EVENT_CONTACT_BEGIN], 0);
    }
}

static void particles_and_rigid_bodies_push_each_other_and_only_the_rigid_turn(void **state) {
    lab *l = *state;
    for (int trial = 0; trial < 4; trial++) {
        start(l, in_space());
        zoe_body_desc particle = particle_at(l->ball, 0, 0.4, 0);
        zoe_body_desc box = body_at(l->cube, 1.5, 0, 0);
        particle.mass = box.mass = 10;
        particle.id = trial % 2 ? 1 : 3;
        box.id = 2;
        particle.velocity.x = trial < 2 ? 2 : 0;
        box.velocity.x = particle.velocity.x - 2;
        put(l, particle);
        put(l, box);
        run(l, 40);
        vec3 change = v3_sub(velocity_of(l, 2), box.velocity);
        assert_between(change.x, 0.5, 1);
        assert_same_vector(velocity_of(l, particle.id), v3_sub(particle.velocity, change), 1e-5);
        assert_between(spin_of(l, 2).z, -5, -0.5);
        assert_true(v3_is_zero(spin_of(l, particle.id)));
    }
}

static void fast_particles_do_not_pass_through_each_other(void **state) {
    lab *l = *state;
    for (int trial = 0; trial < 20; trial++) {
        start(l, in_space());
        float speed = between(l->f, 5, 200);
        zoe_body_id first = put(l, moving(particle_at(l->ball, 0, 0, 0), v3(speed, 0, 0)));
        put(l, particle_at(l->ball, between(l->f, 1, 4), 0, 0));
        run(l, 60);
        assert_between(place_of(l, first + 1).x - place_of(l, first).x, 0.99, INFINITY);
        assert_close(velocity_of(l, first).x + velocity_of(l, first + 1).x, speed, 1e-4 * speed);
    }
}

static void a_row_squeezed_hard_keeps_its_order(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_id first = ZOE_FIRST_AUTOMATIC_ID;
    for (int i = 0; i < 40; i++) {
        zoe_body_desc desc = particle_at(l->ball, 1.2 * i, 0, 0);
        desc.mass = 1;
        desc.force.x = i < 20 ? 50 : -50;
        put(l, desc);
    }
    for (int tick = 0; tick < 300; tick++) {
        run(l, 1);
        for (uint32_t i = 1; i < 40; i++)
            assert_between(place_of(l, first + i).x - place_of(l, first + i - 1).x, 0.5, INFINITY);
    }
}

static void squeeze_and_let_go(lab *l, zoe_body_desc desc) {
    zoe_settings settings = in_space();
    settings.planar = 1;
    start(l, settings);
    zoe_body_id first = ZOE_FIRST_AUTOMATIC_ID;
    for (int i = 0; i < 200; i++) {
        desc.position = (dvec3){0.7 * sqrt(i) * cos(2.4 * i), 0.7 * sqrt(i) * sin(2.4 * i), 0};
        put(l, desc);
    }
    /* At the end the discs have only nine tenths of their own area to lie in. */
    for (int tick = 0; tick < 300; tick++) {
        settings.limit_radius = tick < 240 ? max_f(11 - 0.025F * (float)tick, 6.7F) : 0;
        assert_ok(zoe_set_settings(l->edits, &settings));
        run(l, 1);
        /* While the limit closes, its shock may converge on one body and speed it up. */
        if (settings.limit_radius == 0)
            assert_between(top_speed(l, first, 200), 0, 5);
        if (tick % 20 == 19)
            assert_between(least_distance(l, first, 200), 0.5, INFINITY);
    }
}

static void a_clump_squeezed_by_the_limit_does_not_explode_when_it_is_let_go(void **state) {
    lab *l = *state;
    squeeze_and_let_go(l, particle_at(l->ball, 0, 0, 0));
    zoe_body_desc rigid = body_at(l->ball, 0, 0, 0);
    rigid.friction = 0;
    squeeze_and_let_go(l, rigid);
}

static void a_heap_of_particles_comes_to_rest_and_sleeps(void **state) {
    lab *l = *state;
    zoe_settings settings = on_earth();
    settings.limit_radius = 4;
    settings.planar = 1;
    start(l, settings);
    for (int i = 0; i < 25; i++) {
        zoe_body_desc desc =
            particle_at(l->ball, 0.65 * sqrt(i) * cos(2.4 * i), 0.65 * sqrt(i) * sin(2.4 * i), 0);
        desc.drag = 2;
        put(l, desc);
    }
    run(l, 600);
    run_until_asleep(l);
    assert_between(least_distance(l, ZOE_FIRST_AUTOMATIC_ID, 25), 0.99, 1.001);
}

static void a_planar_crowd_moves_as_one_that_is_locked_to_the_plane(void **state) {
    lab *l = *state;
    enum {
        UNITS = 203
    };
    zoe_body_desc units[UNITS];
    for (int i = 0; i < UNITS; i++) {
        vec3 at = in_cube(l->f, 7);
        units[i] = particle_at(l->ball, at.x, at.y, at.z / 50);
        units[i].mass = between(l->f, 1, 3);
        units[i].drag = between(l->f, 0, 2);
        units[i].force = v3(-at.x, -at.y, 0);
        units[i].locks = ZOE_LOCK_Z;
    }
    vec3 places[UNITS];
    for (uint32_t planar = 0; planar < 2; planar++) {
        zoe_settings settings = in_space();
        settings.planar = planar;
        start(l, settings);
        for (int i = 0; i < UNITS; i++)
            put(l, units[i]);
        run(l, 60);
        assert_between(least_distance(l, ZOE_FIRST_AUTOMATIC_ID, UNITS), 0.9, 1);
        for (uint32_t i = 0; i < UNITS; i++) {
            vec3 place = place_of(l, ZOE_FIRST_AUTOMATIC_ID + i);
            places[i] = planar ? places[i] : place;
            assert_same_vector(place, places[i], 0);
        }
    }
}

/* Ids in rising order are edited in parallel, where the edits are all of one kind. */
static void a_bulk_call_in_id_order_does_the_same_to_bodies_of_every_kind(void **state) {
    lab *l = *state;
    enum {
        COUNT = 3000
    };
    static zoe_body_id ids[COUNT];
    static vec3 vectors[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        ids[i] = ZOE_FIRST_AUTOMATIC_ID + i;
        vectors[i] = in_cube(l->f, 5);
    }
    uint64_t hashes[2];
    size_t skipped[2];
    for (int bulk = 0; bulk < 2; bulk++) {
        start(l, on_earth());
        for (int i = 0; i < COUNT - 10; i++) {
            zoe_body_desc desc = body_at(l->ball, 2 * i, 0, 0);
            desc.motion = (uint32_t)i % 4;
            desc.gravity_scale = i % 3 ? 1 : 0;
            put(l, desc);
        }
        run(l, 40);
        put(l, body_at(l->cube, 0, 9, 0));
        for (uint32_t i = 0; i < COUNT; i += 7)
            assert_ok(i % 2
                          ? zoe_despawn(l->edits, ids[i])
                          : zoe_move_to(l->edits, ids[i], (zoe_pose){{2 * i, 1, 0}, {0, 0, 0, 1}}));
        if (bulk) {
            assert_ok(zoe_set_velocities(l->edits, ids, COUNT, vectors));
            assert_ok(zoe_set_forces(l->edits, ids, COUNT, vectors));
        }
        for (int i = 0; !bulk && i < COUNT; i++) {
            assert_ok(zoe_set_velocity(l->edits, ids[i], vectors[i]));
            assert_ok(zoe_set_force(l->edits, ids[i], vectors[i]));
        }
        run(l, 3);
        hashes[bulk] = zoe_world_hash(l->world);
        skipped[bulk] = l->seen[ZOE_EVENT_EDIT_SKIPPED];
    }
    assert_int_equal(hashes[0], hashes[1]);
    assert_int_equal(skipped[0], skipped[1]);
    assert_between(skipped[0], 0.25 * COUNT, INFINITY);
}

static void a_bulk_call_does_what_single_calls_do_in_any_order(void **state) {
    lab *l = *state;
    zoe_body_id ids[301];
    vec3 vectors[301];
    uint64_t hashes[2];
    for (int i = 0; i <= 300; i++) {
        ids[i] = ZOE_FIRST_AUTOMATIC_ID + (uint64_t)(i * 100 % 301);
        vectors[i] = in_cube(l->f, 5);
    }
    for (int bulk = 0; bulk < 2; bulk++) {
        start(l, on_earth());
        put_ground(l);
        for (int i = 0; i < 299; i++)
            put(l, particle_at(l->ball, 1.1 * i, 0.5, 0));
        run_until_asleep(l);
        if (bulk) {
            assert_ok(zoe_set_velocities(l->edits, ids, 200, vectors));
            assert_ok(zoe_set_forces(l->edits, ids + 100, 201, vectors));
        }
        for (int i = 0; !bulk && i < 200; i++)
            assert_ok(zoe_set_velocity(l->edits, ids[i], vectors[i]));
        for (int i = 0; !bulk && i < 201; i++)
            assert_ok(zoe_set_force(l->edits, ids[100 + i], vectors[i]));
        run(l, 10);
        assert_int_equal(l->seen[ZOE_EVENT_EDIT_SKIPPED], 2); /* The ground, and an absent id. */
        assert_same_vector(desc_of(l, ids[150]).force, vectors[50], 0);
        hashes[bulk] = zoe_world_hash(l->world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

/* A body is pressed against another, which is removed; a new one may then take over its id. */
static void a_removed_body_leaves_no_force_or_impulse_behind(void **state) {
    lab *l = *state;
    for (int trial = 0; trial < 16; trial++) {
        start(l, in_space());
        zoe_body_desc desc = (trial & 1 ? particle_at : body_at)(l->ball, 0, 0, 0);
        for (desc.id = 0; desc.id < 2; desc.id++) {
            desc.position.x = (double)desc.id;
            desc.force.x = desc.id ? -5000 : 5000;
            put(l, desc);
        }
        run(l, 30);
        desc.id = trial & 2 ? 0 : 1;
        zoe_body_id left = 1 - desc.id;
        assert_ok(zoe_add_force(l->edits, desc.id, v3(0, 1000, 0)));
        assert_ok(zoe_despawn(l->edits, desc.id));
        assert_ok(zoe_set_force(l->edits, left, v3_all(0)));
        assert_ok(zoe_set_velocity(l->edits, left, v3_all(0)));
        desc.position.x = desc.id ? 1.005 : -0.005;
        desc.force.x = 0;
        if (trial & 4)
            put(l, desc);
        if (trial & 8)
            commit(l);
        run(l, 5);
        assert_close(speed_of(l, left), 0, 0);
        assert_true(!(trial & 4) || speed_of(l, desc.id) == 0);
    }
}

static void the_horde_appears_out_of_view_closes_in_and_stays_in_the_arena(void **state) {
    lab *l = *state;
    for (int rigid = 0; rigid < 2; rigid++) {
        horde_rules rules = {200, 2, 15, rigid ? ZOE_MOTION_DYNAMIC : ZOE_MOTION_PARTICLE};
        horde game;
        assert_ok(horde_open(&game, l->f->engine, rules, NULL, 0));
        for (uint64_t tick = 1; tick <= 600; tick++) {
            uint64_t spawned = game.spawned;
            dvec3 player = horde_stroll(tick);
            assert_ok(horde_step(&game, player));
            for (uint32_t i = 0; i < game.count; i++) {
                dvec3 at = game.poses[i].position;
                assert_between(hypot(at.x, at.y), 0, horde_arena_radius(rules) - 0.49);
                if (game.count - i <= game.spawned - spawned)
                    assert_close(v3_length(dv3_sub(at, player)), rules.view, 0.06);
            }
        }
        uint32_t near = 0;
        for (uint32_t i = 0; i < game.count; i++)
            near += v3_length(dv3_sub(game.poses[i].position, horde_stroll(600))) < 10;
        assert_true(game.struck > 20 && near > 140);
        assert_int_equal(zoe_world_body_count(game.world), 201);
        horde_close(&game);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_particle_takes_position_verlet_steps),
        LAB_TEST(two_particles_part_along_their_line_in_shares_set_by_mass),
        LAB_TEST(particles_and_rigid_bodies_push_each_other_and_only_the_rigid_turn),
        LAB_TEST(fast_particles_do_not_pass_through_each_other),
        LAB_TEST(a_row_squeezed_hard_keeps_its_order),
        LAB_TEST(a_clump_squeezed_by_the_limit_does_not_explode_when_it_is_let_go),
        LAB_TEST(a_heap_of_particles_comes_to_rest_and_sleeps),
        LAB_TEST(a_planar_crowd_moves_as_one_that_is_locked_to_the_plane),
        LAB_TEST(a_bulk_call_in_id_order_does_the_same_to_bodies_of_every_kind),
        LAB_TEST(a_bulk_call_does_what_single_calls_do_in_any_order),
        LAB_TEST(a_removed_body_leaves_no_force_or_impulse_behind),
        LAB_TEST(the_horde_appears_out_of_view_closes_in_and_stays_in_the_arena),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
