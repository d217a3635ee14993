/* Uneven hulls and compounds of many parts stay put, on contacts that stay the same. */
#include "lab.h"

#include "tick/narrow/claims.h"

static const vec3 UP = {0, 1, 0};

static void lay(lab *l, zoe_settings settings, placed_shape floor) {
    start(l, settings);
    put(l, fixed_at(floor.shape, floor.position.x, floor.position.y, floor.position.z));
}

/* Four, dropped from 5 mm. Returns the lowest. */
static zoe_body_id stack_rough_prisms(lab *l, uint32_t number, float noise) {
    static const uint32_t sides[] = {3, 4, 6, 9, 20, 48};
    zoe_body_id top = 0;
    for (uint32_t k = 0; k < 4; k++) {
        const zoe_shape *prism =
            make_rough_prism(l->f, sides[number % COUNT_OF(sides)], number % 5, noise);
        zoe_body_desc desc = body_at(prism, 0.13, 0.305 + 0.61 * k, 0.07);
        desc.rotation = turn_about(UP, number % 7 < 3 ? 0 : between(l->f, 0, 6));
        top = put(l, desc);
    }
    return top - 3;
}

static void stacks_of_nearly_flat_hulls_stay_put(void **state) {
    lab *l = *state;
    static const float noises[] = {2e-5F, 2e-4F, 2e-3F};
    placed_shape floors[LEVEL_FLOORS];
    make_floors(l->f, floors);
    for (uint32_t i = 0; i < 6 * COUNT_OF(noises) * LEVEL_FLOORS; i++) {
        lay(l, on_earth(), floors[i / 18]);
        zoe_body_id lowest = stack_rough_prisms(l, i, noises[i / 6 % 3]);
        run_until_asleep(l);
        assert_same_vector(place_of(l, lowest + 3), v3(0.13F, 2.1F, 0.07F), 0.04);
    }
}

static void contacts_at_rest_stay_the_same(void **state) {
    lab *l = *state;
    placed_shape floors[LEVEL_FLOORS];
    make_floors(l->f, floors);
    for (uint32_t i = 0; i < 12 * LEVEL_FLOORS; i++) {
        zoe_settings settings = in_space();
        settings.gravity = on_earth().gravity;
        lay(l, settings, floors[i / 12]);
        zoe_body_id lowest = stack_rough_prisms(l, i, i / 6 % 2 ? 2e-4F : 0);
        run(l, 120);
        zoe_contact first[4];
        size_t first_count;
        assert_ok(zoe_world_contacts(l->world, lowest, first, COUNT_OF(first), &first_count));
        assert_in_range(first_count, 2, COUNT_OF(first));
        for (uint32_t tick = 0; tick < 60; tick++) {
            run(l, 1);
            zoe_contact now[4];
            size_t count;
            assert_ok(zoe_world_contacts(l->world, lowest, now, COUNT_OF(now), &count));
            assert_int_equal(count, first_count);
            for (size_t k = 0; k < count; k++) {
                assert_int_equal(now[k].points, first[k].points);
                assert_between(v3_length(dv3_sub(now[k].point, first[k].point)), 0, 1e-3);
            }
        }
    }
}

/* Balls in a square, each with its own friction so that each has its own manifold. */
static const zoe_shape *make_raft(fixture *f, uint32_t across) {
    uint32_t count = across * across;
    zoe_shape_part *parts = test_calloc(count, sizeof *parts);
    const zoe_shape *ball = make_ball(f, 0.05F);
    for (uint32_t row = 0; row < across; row++)
        for (uint32_t column = 0; column < across; column++) {
            zoe_shape_part *part = &parts[row * across + column];
            *part = part_at(ball, v3(0.1F * (float)column, 0, 0.1F * (float)row));
            part->friction = 1e-4F + 1e-7F * (float)(row * across + column);
        }
    const zoe_shape *made = make_compound(f, parts, count);
    test_free(parts);
    return made;
}

/* It slides, so that its manifolds are made anew in each tick. */
static double sag_of_sliding_raft(lab *l, placed_shape floor, uint32_t across) {
    lay(l, on_earth(), floor);
    zoe_body_id raft = put(l, moving(body_at(make_raft(l->f, across), -4, 0.05, 0), v3(1, 0, 0)));
    run(l, 60);
    size_t count;
    assert_ok(zoe_world_contacts(l->world, raft, NULL, 0, &count));
    assert_int_equal(count, across * across);
    return 0.05 - state_of(l, raft).position.y;
}

/* Each ball bears one ball's weight. One that began each tick with no impulse would sink more. */
static void a_raft_of_thousands_of_parts_sags_like_a_small_one(void **state) {
    lab *l = *state;
    const placed_shape floors[] = {place(make_plane(l->f), 0, 0, 0),
                                   make_ground(l->f, ZOE_SHAPE_MESH, 8, 3, 0)};
    for (uint32_t i = 0; i < COUNT_OF(floors); i++) {
        double sag = sag_of_sliding_raft(l, floors[i], 8);
        assert_between(sag_of_sliding_raft(l, floors[i], 20), 0, 1.1 * sag);
        assert_between(sag_of_sliding_raft(l, floors[i], 45), 0, 1.1 * sag);
    }
}

/* Old manifolds that all face one way, of which a run has ended and the rest change places. */
static void each_manifold_claims_its_own_old_contact_once(void **state) {
    lab *l = *state;
    const uint32_t count = 5000;
    contact *old = test_calloc(count, sizeof *old);
    uint32_t *order = test_calloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        old[i] = (contact){.part = i, .normal = UP, .flags = CONTACT_TOUCHING};
        uint32_t other = i - (uint32_t)between(l->f, 0, (float)(i % 200));
        order[i] = order[other];
        order[other] = i;
    }
    uint64_t ring[CLAIM_WINDOW / 64];
    claims made = open_claims(old, count, ring);
    for (uint32_t i = 200; i < count; i++)
        assert_ptr_equal(claim_old(&made, old, count, quad_of(UP, 0), order[i], 0), &old[order[i]]);
    assert_int_equal(made.touching, 200);
    assert_null(claim_old(&made, old, count, quad_of(UP, 0), count - 1, 0));
    test_free(old);
    test_free(order);
}

/* The triangle that names a patch of a mesh changes as a body slides. */
static void a_manifold_of_other_parts_is_claimed_only_if_it_faces_the_same_way(void **state) {
    (void)state;
    const contact old = {.part = 1, .partner_part = 2, .normal = UP};
    uint64_t ring[CLAIM_WINDOW / 64];
    claims made = open_claims(&old, 1, ring);
    assert_null(claim_old(&made, &old, 1, quad_of(v3(0.8F, 0.6F, 0), 0), 1, 3));
    assert_ptr_equal(claim_old(&made, &old, 1, quad_of(v3(0.28F, 0.96F, 0), 0), 1, 3), &old);
}

/* It is slow enough to keep its manifolds for several ticks at a time. */
static void a_ball_that_creeps_down_a_mesh_gains_speed_as_on_a_plane(void **state) {
    lab *l = *state;
    const float slope = 0.004F;
    for (uint32_t i = 0; i < 3; i++) {
        start(l, on_earth());
        placed_shape floors[LEVEL_FLOORS];
        make_floors(l->f, floors);
        const placed_shape *floor = &floors[5 + i];
        zoe_body_desc ground = fixed_at(floor->shape, 0, 0, 0);
        ground.rotation = turn_about(v3(0, 0, 1), -slope);
        ground.position = d3_rotate(ground.rotation, floor->position);
        put(l, ground);
        const zoe_body_id ball = put(l, body_at(l->ball, 0, 0.5, 0.1));
        float highest = 0;
        for (int tick = 0; tick < 480; tick++) {
            run(l, 1);
            const vec3 at = place_of(l, ball);
            highest = max_f(highest, fabsf(at.y + slope * at.x - 0.5F));
        }
        assert_close(speed_of(l, ball), 5.0 / 7 * G * (double)slope * 8, 0.002);
        assert_between(highest, 0, 5e-4);
    }
}

static void a_ball_that_creeps_to_the_rim_of_a_mesh_rolls_off_with_its_energy(void **state) {
    lab *l = *state;
    lay(l, on_earth(), make_ground(l->f, ZOE_SHAPE_MESH, 4, 0.5F, 0));
    zoe_body_desc desc = moving(body_at(l->ball, 0.9, 0.5, 0.1), v3(0.05F, 0, 0));
    desc.spin = v3(0, 0, -0.1F);
    const zoe_body_id ball = put(l, desc);
    commit(l);
    const double energy = energy_of(l, ball);
    for (int tick = 0; tick < 300 && place_of(l, ball).y > 0.4F; tick++) {
        run(l, 1);
        assert_close(energy_of(l, ball) / energy, 0.995, 0.0055);
    }
    assert_between(place_of(l, ball).y, 0.3, 0.4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(stacks_of_nearly_flat_hulls_stay_put),
        LAB_TEST(contacts_at_rest_stay_the_same),
        LAB_TEST(a_ball_that_creeps_down_a_mesh_gains_speed_as_on_a_plane),
        LAB_TEST(a_ball_that_creeps_to_the_rim_of_a_mesh_rolls_off_with_its_energy),
        LAB_TEST(a_raft_of_thousands_of_parts_sags_like_a_small_one),
        LAB_TEST(each_manifold_claims_its_own_old_contact_once),
        LAB_TEST(a_manifold_of_other_parts_is_claimed_only_if_it_faces_the_same_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
