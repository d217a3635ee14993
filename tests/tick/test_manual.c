/* The code in docs/motion.md does what the page says. */
#include "lab.h"

#include "motion.inc"

static void the_jump_peaks_at_two_metres(void **state) {
    lab *l = *state;
    zoe_body_id hero = put(l, body_at(l->ball, 0, 0, 0));
    assert_ok(jump(l->edits, hero, 5));
    run(l, 24);
    assert_same_vector(place_of(l, hero), v3(2, 2, 0), 0.02);
}

static void a_chaser_settles_at_its_speed_and_stops_at_the_rim(void **state) {
    lab *l = *state;
    zoe_world_release(l->world);
    assert_ok(make_arena(l->f->engine, &l->world));
    zoe_body_desc unit = particle_at(l->ball, 0, 0, 0);
    unit.mass = 70;
    unit.drag = 4;
    unit.force = chase(v3(0.6F, 0.8F, 0), 5, &unit);
    zoe_body_id id = put(l, unit);
    run(l, 180);
    assert_same_vector(velocity_of(l, id), v3(3, 4, 0), 0.001);
    run(l, 180);
    assert_close(v3_length(place_of(l, id)), 19.5, 0.005);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(the_jump_peaks_at_two_metres),
        LAB_TEST(a_chaser_settles_at_its_speed_and_stops_at_the_rim),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
