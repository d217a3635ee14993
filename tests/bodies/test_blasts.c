/* The radial impulse. */
#include "lab.h"

static zoe_radial_impulse blast_of(float radius, float impulse) {
    zoe_radial_impulse blast = ZOE_RADIAL_IMPULSE_INIT;
    blast.radius = radius;
    blast.impulse = impulse;
    return blast;
}

static zoe_body_id put_mass(lab *l, zoe_body_desc desc, float mass) {
    desc.mass = mass;
    return put(l, desc);
}

static void it_fades_with_the_distance_to_each_surface(void **state) {
    lab *l = *state;
    zoe_body_desc asleep = body_at(l->ball, 0, -2.5, 0);
    asleep.asleep = 1;
    zoe_body_id sleeper = put_mass(l, asleep, 2);
    asleep.position.y = 4.6;
    zoe_body_id beyond = put_mass(l, asleep, 2);
    zoe_body_id moved = put_mass(l, particle_at(l->ball, 50, 0, 0), 4);
    zoe_body_id wall = put(l, kinematic_at(l->cube, 0, 0, 1));
    commit(l);
    assert_ok(zoe_set_position(l->edits, moved, (dvec3){1.5, 0, 0}));
    zoe_body_id fresh = put_mass(l, body_at(l->ball, 0, 0, 3.5), 1);
    zoe_body_desc masked = body_at(l->ball, -1, 0, 0);
    masked.category = 2;
    zoe_body_id spared = put(l, masked);
    zoe_radial_impulse blast = blast_of(4, 8);
    blast.mask = 1;
    assert_ok(zoe_add_radial_impulse(l->edits, &blast));
    zoe_body_id late = put(l, body_at(l->ball, 0, 1, 0));
    commit(l);
    assert_same_vector(velocity_of(l, sleeper), v3(0, -8 * 0.5F / 2, 0), 1e-5);
    assert_same_vector(velocity_of(l, moved), v3(8 * 0.75F / 4, 0, 0), 1e-5);
    assert_same_vector(velocity_of(l, fresh), v3(0, 0, 8 * 0.25F), 1e-5);
    assert_close(speed_of(l, wall) + speed_of(l, spared) + speed_of(l, late), 0, 0);
    assert_true(is_awake(l, sleeper) && !is_awake(l, beyond));
}

static void it_strikes_the_nearest_point_and_so_spins_a_box(void **state) {
    lab *l = *state;
    zoe_body_id box = put_mass(l, body_at(l->cube, 2, 0.25, 0), 6);
    zoe_radial_impulse blast = blast_of(4, 12);
    blast.falloff = 0;
    assert_ok(zoe_add_radial_impulse(l->edits, &blast));
    commit(l);
    assert_same_vector(velocity_of(l, box), v3(2, 0, 0), 1e-5);
    assert_same_vector(spin_of(l, box), v3(0, 0, 12 * 0.25F), 1e-4); /* Its moment is 1. */
}

static void a_speed_is_the_same_for_any_mass_and_from_inside(void **state) {
    lab *l = *state;
    zoe_body_id around = put_mass(l, body_at(l->cube, 0.3, 0, 0.4), 1e4F);
    zoe_body_id light = put_mass(l, body_at(l->ball, 0, 3, 0), 0.01F);
    zoe_radial_impulse blast = blast_of(4, 0);
    blast.speed = -5;
    blast.falloff = 0;
    assert_ok(zoe_add_radial_impulse(l->edits, &blast));
    commit(l);
    assert_same_vector(velocity_of(l, around), v3(-3, 0, -4), 1e-5);
    assert_same_vector(velocity_of(l, light), v3(0, -5, 0), 1e-5);
}

static void bad_values_are_refused_by_name(void **state) {
    lab *l = *state;
    zoe_radial_impulse odd[] = {blast_of(0, 1), blast_of(1, NAN), blast_of(1, 1), {0}};
    odd[2].falloff = 2;
    static const char *const fields[] = {"radius", "impulse", "falloff", "struct_size"};
    for (size_t i = 0; i < COUNT_OF(odd); i++)
        assert_refused(zoe_add_radial_impulse(l->edits, &odd[i]), fields[i]);
    assert_refused(zoe_add_radial_impulse(l->edits, NULL), "NULL");
    assert_int_equal(zoe_edits_count(l->edits), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(it_fades_with_the_distance_to_each_surface),
        LAB_TEST(it_strikes_the_nearest_point_and_so_spins_a_box),
        LAB_TEST(a_speed_is_the_same_for_any_mass_and_from_inside),
        LAB_TEST(bad_values_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
