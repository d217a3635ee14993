/* Usage: test_soft_random [FIRST_SEED [COUNT]]
 * Random soft worlds gain no energy. */
#include "softs.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    TICKS = 420
};

static unsigned long first_seed = 1, seed_count = 12;

static float any_scale(fixture *f, float low, float high) {
    return low * powf(high / low, between(f, 0, 1));
}

static zoe_body_id put_anything(lab *l, double height, float *gas) {
    fixture *f = l->f;
    zoe_body_desc desc =
        moving(soft_at(between(f, -0.2F, 0.2F), height, between(f, -0.2F, 0.2F)), in_cube(f, 1));
    desc.rotation = any_rotation(f);
    desc.friction = between(f, 0.3F, 1);
    zoe_soft_desc material = jelly(any_scale(f, 1e4F, 3e5F));
    material.poisson_ratio = between(f, 0, 0.45F);
    material.thickness = any_scale(f, 0.004F, 0.03F);
    material.bend_stiffness = between(f, 0, 1) < 0.3F ? any_scale(f, 1e-4F, 0.05F) : 0;
    material.stretch_stiffness = between(f, 0, 1) < 0.3F ? any_scale(f, 200, 3000) : ZOE_UNLIMITED;
    const float mass = any_scale(f, 0.3F, 3);
    const float kind = between(f, 0, 1);
    if (kind < 0.4F) {
        const uint32_t side = (uint32_t)between(f, 4, 13);
        const zoe_body_id id =
            put_soft(l, make_sheet(l, material, 0.8F, 0.8F, side, side), desc, mass);
        if (kind < 0.1F)
            pin_corners(l, id, side);
        return id;
    }
    if (kind < 0.55F) {
        material.pressure = any_scale(f, 50, 500);
        const float size = material.pressure * 0.2F / (2 * material.stretch_stiffness);
        /* What its gas gives up as the skin first stretches. */
        *gas += material.pressure * 0.034F * 3 * max_f(size, 0.02F);
        return put_soft(l, make_skin(l, material, 0.2F, (uint32_t)between(f, 2, 6)), desc, mass);
    }
    if (kind < 0.75F)
        return put_soft(
            l, make_jelly(l, material, v3(0.2F, 0.12F, 0.15F), 3, (uint32_t)between(f, 2, 5)), desc,
            8 * mass);
    desc.shape = kind < 0.9F ? make_box(f, between(f, 0.03F, 0.2F), 0.1F, 0.15F)
                             : make_rod(f, ZOE_SHAPE_CAPSULE, between(f, 0.03F, 0.15F), 0.1F);
    desc.mass = any_scale(f, 0.1F, 20);
    desc.rolling_resistance = 0.05F;
    return put(l, desc);
}

static double energy_in(const lab *l, zoe_body_id first, uint32_t count) {
    double sum = 0;
    for (uint32_t k = 0; k < count; k++)
        sum += plain_energy_of(l, first + k);
    return sum;
}

/* Strain can only hold what height and motion have given it, so the rest never passes its start. */
static bool plays_out(lab *l, unsigned long seed) {
    fixture *f = l->f;
    f->dice = seed * 7919;
    start(l, on_earth());
    put_ground(l);
    zoe_body_desc prop =
        fixed_at(seed % 2 ? make_ball(f, 0.2F) : make_box(f, 0.2F, 0.15F, 0.1F), 0.1, 0.1, 0);
    prop.rotation = any_rotation(f);
    put(l, prop);
    const uint32_t count = (uint32_t)between(f, 2, 6);
    float gas = 0;
    const zoe_body_id first = put_anything(l, 1, &gas);
    for (uint32_t k = 1; k < count; k++)
        put_anything(l, 1 + 1.2 * k, &gas);
    commit(l);
    const double at_start = energy_in(l, first, count);
    double most = 0;
    double late[2] = {0, 0};
    for (int tick = 0; tick < TICKS; tick++) {
        run(l, 1);
        const double now = energy_in(l, first, count);
        most = greater(most, now);
        if (tick >= TICKS - 120)
            late[tick >= TICKS - 60] = greater(late[tick >= TICKS - 60], now);
    }
    if (!(most <= 1.002 * at_start + (double)gas && late[1] <= late[0] + 0.002 * at_start))
        printf("seed %lu: %g J at the start, %g at most, and %g and %g in the last two seconds\n",
               seed, at_start, most, late[0], late[1]);
    else
        return true;
    return false;
}

static void random_soft_worlds_gain_no_energy(void **state) {
    uint32_t failures = 0;
    for (unsigned long seed = first_seed; seed < first_seed + seed_count; seed++)
        failures += !plays_out(*state, seed);
    assert_int_equal(failures, 0);
}

int main(int argc, char **argv) {
    first_seed = argc > 1 ? strtoul(argv[1], NULL, 10) : first_seed;
    seed_count = argc > 2 ? strtoul(argv[2], NULL, 10) : seed_count;
    const struct CMUnitTest tests[] = {LAB_TEST(random_soft_worlds_gain_no_energy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
