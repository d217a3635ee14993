/* The settings that say when a body sleeps, and when it bounces. */
#include "lab.h"

static int ticks_to_sleep(lab *l, zoe_settings settings, float speed) {
    start(l, settings);
    put_ground(l);
    zoe_body_desc desc = moving(body_at(l->cube, 0, 0.5, 0), v3(speed, 0, 0));
    desc.friction = 0;
    put(l, desc);
    run(l, 1);
    while (zoe_world_awake_count(l->world) > 0 && zoe_world_tick_count(l->world) < 300)
        run(l, 1);
    return (int)zoe_world_tick_count(l->world);
}

static void a_body_sleeps_after_the_set_time_under_the_set_speed(void **state) {
    lab *l = *state;
    zoe_settings settings = on_earth();
    const float times[] = {0.1F, 0.5F, 3};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        settings.sleep_time = times[i];
        assert_close(ticks_to_sleep(l, settings, 0), 60 * times[i], 1.5);
    }
    settings.sleep_speed = 2;
    assert_close(ticks_to_sleep(l, settings, 1.9F), 180, 1.5);
    assert_int_equal(ticks_to_sleep(l, settings, 2.1F), 300);
}

static void only_what_is_faster_than_the_set_speed_rebounds(void **state) {
    lab *l = *state;
    for (int faster = 0; faster < 2; faster++) {
        zoe_settings settings = in_space();
        settings.bounce_speed = 2;
        start(l, settings);
        put_ground(l);
        float speed = faster ? 2.1F : 1.9F;
        zoe_body_desc desc = moving(body_at(l->ball, 0, 1, 0), v3(0, -speed, 0));
        desc.restitution = 0.5F;
        zoe_body_id id = put(l, desc);
        run(l, 30);
        assert_close(velocity_of(l, id).y, faster ? speed / 2 : 0, 0.02);
    }
}

static void bad_thresholds_are_refused_and_an_older_program_gets_the_defaults(void **state) {
    lab *l = *state;
    zoe_settings odd[] = {on_earth(), on_earth(), on_earth()};
    odd[0].sleep_speed = odd[1].sleep_time = odd[2].bounce_speed = -1;
    static const char *const fields[] = {"sleep_speed", "sleep_time", "bounce_speed"};
    for (size_t i = 0; i < COUNT_OF(odd); i++) {
        assert_refused(zoe_set_settings(l->edits, &odd[i]), fields[i]);
        odd[i].struct_size = offsetof(zoe_settings, max_effort);
        assert_ok(zoe_set_settings(l->edits, &odd[i]));
    }
    uint64_t hash = zoe_world_hash(l->world);
    commit(l);
    assert_int_equal(zoe_world_hash(l->world), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_body_sleeps_after_the_set_time_under_the_set_speed),
        LAB_TEST(only_what_is_faster_than_the_set_speed_rebounds),
        LAB_TEST(bad_thresholds_are_refused_and_an_older_program_gets_the_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
