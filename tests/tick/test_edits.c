/* Changing what a body is while it touches others. */
#include "lab.h"

static void a_body_can_change_between_any_two_kinds_of_motion(void **state) {
    lab *l = *state;
    for (uint32_t trial = 0; trial < 16; trial++) {
        start(l, on_earth());
        zoe_body_desc desc = body_at(l->ball, 0, 100, 0);
        desc.motion = trial / 4;
        desc.velocity.x = desc.motion == ZOE_MOTION_STATIC ? 0 : 2;
        zoe_body_id id = put(l, desc);
        run(l, 30);
        vec3 velocity = velocity_of(l, id);
        zoe_motion motion = (zoe_motion)(trial % 4);
        assert_ok(zoe_set_motion(l->edits, id, motion));
        run(l, 60);
        bool falls = motion == ZOE_MOTION_DYNAMIC || motion == ZOE_MOTION_PARTICLE;
        velocity.y -= falls ? (float)G : 0;
        assert_same_vector(velocity_of(l, id), motion == ZOE_MOTION_STATIC ? v3_all(0) : velocity,
                           1e-3);
        assert_int_equal(info_of(l, id).mass > 0, falls);
        assert_int_equal(zoe_world_awake_count(l->world), speed_of(l, id) > 0);
    }
}

static void a_box_frozen_in_a_column_holds_those_above_until_it_is_freed(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_id first = put_column(l, 0, 3);
    run_until_asleep(l);
    assert_ok(zoe_set_motion(l->edits, first + 1, ZOE_MOTION_STATIC));
    assert_ok(zoe_despawn(l->edits, first));
    run_until_asleep(l);
    assert_close(place_of(l, first + 2).y, 2.5, 0.005);
    assert_ok(zoe_set_motion(l->edits, first + 1, ZOE_MOTION_DYNAMIC));
    run_until_asleep(l);
    assert_close(place_of(l, first + 2).y, 1.5, 0.005);
}

static void a_new_shape_keeps_a_given_mass_or_else_the_density(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_body_id dense = put_column(l, 0, 1);
    zoe_body_id weighed = put_column(l, 5, 1);
    assert_ok(zoe_set_property(l->edits, weighed, ZOE_PROPERTY_MASS, 7));
    run_until_asleep(l);
    assert_ok(zoe_set_shape(l->edits, dense, make_box(l->f, 1, 1, 1)));
    assert_ok(zoe_set_shape(l->edits, weighed, make_ball(l->f, 0.25F)));
    run_until_asleep(l);
    assert_close(info_of(l, dense).mass, 8000, 0.01);
    assert_close(info_of(l, weighed).mass, 7, 0);
    assert_close(place_of(l, dense).y, 1, 0.002);
    assert_close(place_of(l, weighed).y, 0.25, 0.002);
    assert_ok(zoe_set_property(l->edits, weighed, ZOE_PROPERTY_DENSITY, 48));
    commit(l);
    assert_close(info_of(l, weighed).mass, PI_F, 1e-5);
}

static void a_resting_box_that_is_made_light_does_not_jump(void **state) {
    lab *l = *state;
    for (int top = 0; top < 2; top++) {
        start(l, on_earth());
        put_ground(l);
        zoe_body_id id = put_column(l, 0, 1 + top) + (zoe_body_id)top;
        run_until_asleep(l);
        assert_ok(zoe_set_property(l->edits, id, ZOE_PROPERTY_MASS, 1));
        for (int tick = 0; tick < 30; tick++) {
            run(l, 1);
            assert_close(place_of(l, id).y, 0.5 + top, 0.005);
        }
    }
}

static void a_new_material_takes_effect_on_contacts_that_exist(void **state) {
    lab *l = *state;
    zoe_body_id ground = put_ground(l);
    zoe_body_desc desc = body_at(l->cube, 0, 0.5, 0);
    desc.force.x = 2000;
    zoe_body_id box = put(l, desc);
    run_until_asleep(l);
    assert_ok(zoe_set_property(l->edits, ground, ZOE_PROPERTY_FRICTION, 0));
    run(l, 60);
    assert_close(velocity_of(l, box).x, 2, 0.01);
    assert_ok(zoe_set_property(l->edits, ground, ZOE_PROPERTY_RESTITUTION, 0.5F));
    assert_ok(zoe_set_velocity(l->edits, box, v3(0, -8, 0)));
    run(l, 1);
    assert_close(velocity_of(l, box).y, 4, 0.25);
}

static void edits_take_effect_in_the_order_written(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_id id = put(l, body_at(l->cube, 0, 0, 0));
    assert_ok(zoe_add_impulse(l->edits, id, v3(0, 1000, 0)));
    assert_ok(zoe_set_velocity(l->edits, id, v3(1, 0, 0)));
    assert_ok(zoe_add_impulse(l->edits, id, v3(1000, 0, 0)));
    assert_ok(zoe_set_property(l->edits, id, ZOE_PROPERTY_MASS, 250));
    assert_ok(zoe_add_impulse(l->edits, id, v3(1000, 0, 0)));
    assert_ok(zoe_set_position(l->edits, id, (dvec3){0, 0, 9}));
    run(l, 60);
    assert_same_vector(place_of(l, id), v3(6, 0, 9), 1e-5);
}

enum {
    ROW = 200
};

/* Edit `number` of a fixed series, which comes back to the same few bodies again and again. */
static void edit_the_row(lab *l, uint32_t number) {
    zoe_body_id id = number * number % 23 * 8;
    float amount = (float)number;
    zoe_body_desc desc = body_at(l->ball, 3.0 * (double)id, amount, 0);
    desc.id = id;
    if (number % 5 == 1)
        assert_ok(zoe_despawn(l->edits, id));
    else if (number % 5 == 3)
        put(l, desc);
    else
        assert_ok(zoe_add_impulse(l->edits, id, v3(0, 0, amount)));
}

static void a_list_of_any_length_does_what_its_edits_do_one_at_a_time(void **state) {
    lab *l = *state;
    zoe_body_id ids[ROW];
    vec3 forces[ROW];
    for (uint32_t i = 0; i < ROW; i++) {
        ids[i] = i;
        forces[i] = in_cube(l->f, 5);
    }
    for (uint32_t length = 1; length < 40; length++) {
        uint64_t hashes[2];
        for (int singly = 0; singly < 2; singly++) {
            start(l, in_space());
            for (uint32_t i = 0; i < ROW; i++) {
                zoe_body_desc desc = body_at(l->ball, 3.0 * i, 0, 0);
                desc.id = i;
                put(l, desc);
            }
            run(l, 1);
            zoe_world *before = zoe_world_retain(l->world);
            uint64_t hash_before = zoe_world_hash(before);
            for (uint32_t number = 0; number < length; number++) {
                edit_the_row(l, number);
                if (length % 2 && number == length / 2)
                    assert_ok(zoe_set_forces(l->edits, ids, ROW, forces));
                if (singly)
                    commit(l);
            }
            run(l, 2);
            hashes[singly] = zoe_world_hash(l->world);
            assert_int_equal(zoe_world_hash(before), hash_before);
            zoe_world_release(before);
        }
        assert_int_equal(hashes[0], hashes[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_body_can_change_between_any_two_kinds_of_motion),
        LAB_TEST(a_box_frozen_in_a_column_holds_those_above_until_it_is_freed),
        LAB_TEST(a_new_shape_keeps_a_given_mass_or_else_the_density),
        LAB_TEST(a_resting_box_that_is_made_light_does_not_jump),
        LAB_TEST(a_new_material_takes_effect_on_contacts_that_exist),
        LAB_TEST(edits_take_effect_in_the_order_written),
        LAB_TEST(a_list_of_any_length_does_what_its_edits_do_one_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
