#include "../support/checks.h"
#include "hostile_mode.h"

#include <string.h>
#include <zoetrope/motion.h>

/* An independent oracle: flight in steps so short that the method does not matter. */
typedef struct flight {
    double height, speed, highest;
} flight;

static flight fly(flight f, double rising_pull, double falling_pull, double duration) {
    const int steps = 200000;
    for (int i = 0; i < steps; i++) {
        f.speed -= (f.speed > 0 ? rising_pull : falling_pull) * duration / steps;
        f.height += f.speed * duration / steps;
        f.highest = greater(f.highest, f.height);
    }
    return f;
}

static void a_designed_jump_peaks_where_and_when_it_was_asked_to(void **state) {
    (void)state;
    zoe_jump jump = zoe_jump_design(3, 0.4F);
    flight apex = fly((flight){.speed = jump.speed}, jump.gravity, jump.gravity, 0.4);
    assert_close(apex.height, 3, 1e-4);
    assert_close(apex.speed, 0, 1e-4);
    assert_close(zoe_jump_apex_height(jump.speed, jump.gravity), 3, 1e-6);
    assert_close(zoe_jump_apex_time(jump.speed, jump.gravity), 0.4, 1e-6);
    assert_close(zoe_jump_height_at(jump.speed, jump.gravity, 0.2F), 2.25, 1e-6);
    assert_close(zoe_jump_speed_for_height(3, jump.gravity), jump.speed, 1e-5);
    assert_close(zoe_jump_time_for_height(3, jump.gravity), 0.4, 1e-6);
}

static void a_fall_multiplier_shortens_only_the_way_down(void **state) {
    (void)state;
    zoe_air_time air = zoe_jump_air_time(0.5F, 4);
    assert_close(air.up, 0.5, 0);
    assert_close(air.down, 0.25, 0);
    assert_close(zoe_jump_height_with_fall(5, 10, 4, air.total), 0, 1e-6);
    for (int speed = -5; speed <= 5; speed += 5)
        for (int tenths = 1; tenths < 12; tenths += 3)
            assert_close(zoe_jump_height_with_fall((float)speed, 10, 4, (float)tenths / 10),
                         fly((flight){.speed = speed}, 10, 40, tenths / 10.0).height, 1e-3);
}

static void a_steady_push_lifts_less_than_a_kick(void **state) {
    (void)state;
    assert_close(zoe_impulse_speed(20, 2), 10, 0);
    assert_close(zoe_force_speed(80, 2, 0.25F), 10, 0);
    assert_close(zoe_impulse_rise(20, 2, 10), 5, 0);
    flight pushed = fly(fly((flight){0}, 10 - 40, 10 - 40, 0.25), 10, 10, 1);
    assert_close(zoe_thrust_rise(20, 2, 10, 0.25F), pushed.highest, 1e-3);
    assert_close(zoe_thrust_rise(20, 2, 10, 2), 0, 0);
}

static void what_nothing_stops_is_infinite(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        float none = (float)-i;
        const float endless[] = {
            zoe_jump_apex_time(1, none),           zoe_jump_apex_height(1, none),
            zoe_jump_time_for_height(1, none),     zoe_impulse_rise(1, 1, none),
            zoe_jump_air_time(1, none).total,      zoe_terminal_speed(10, none),
            zoe_quadratic_terminal_speed(10, none)};
        for (size_t k = 0; k < sizeof endless / sizeof *endless; k++)
            assert_true(endless[k] == INFINITY);
    }
    assert_close(zoe_jump_apex_height(-3, 10), 0, 0);
    assert_close(zoe_jump_apex_time(-3, 10), 0, 0);
}

static void drag_does_not_depend_on_the_step(void **state) {
    (void)state;
    for (int rate = 30; rate <= 240; rate *= 2) {
        zoe_vec3 linear = {3, 0, -4};
        zoe_vec3 quadratic = linear;
        for (int i = 0; i < rate; i++) {
            linear = zoe_drag_step(linear, 2, 1 / (float)rate);
            quadratic = zoe_quadratic_drag_step(quadratic, 0.2F, 1 / (float)rate);
        }
        assert_close(linear.z, -4 * exp(-2), 1e-5);
        assert_close(quadratic.x, 1.5, 1e-5);
    }
    assert_close(zoe_decay_factor(2, 0.5F), 1 - exp(-1), 1e-7);
    assert_close(zoe_decay_factor(1e-10F, 1e-10F), 1e-20, 1e-26);
}

static void a_projectile_approaches_its_terminal_speed(void **state) {
    (void)state;
    zoe_projectile shot = {.velocity = {8, 0, 0}};
    for (int i = 0; i < 10000; i++)
        shot = zoe_projectile_step(shot, (zoe_vec3){0, -ZOE_EARTH_GRAVITY, 0}, 1, 0.001F);
    assert_close(-shot.velocity.y, zoe_terminal_speed(ZOE_EARTH_GRAVITY, 1), 0.01);
    assert_close(shot.position.x, 8, 0.01);
    assert_close(shot.position.y, -9.81 * 9, 0.1);
    assert_close(zoe_quadratic_terminal_speed(10, 0.1F), 10, 1e-6);
}

static void a_projectile_step_is_drag_then_gravity_then_position(void **state) {
    (void)state;
    zoe_projectile shot = {.position = {0, 1, 0}, .velocity = {0, 8, 0}};
    shot = zoe_projectile_step(shot, (zoe_vec3){0, -1, 0}, logf(2), 2);
    assert_close(shot.velocity.y, 8 / 4.0 - 2, 1e-6);
    assert_close(shot.position.y, 1, 1e-5);
}

static void the_callers_mode_changes_nothing(void **state) {
    (void)state;
    for (int i = 1; i < 100; i++) {
        volatile float x = (float)i * (i % 2 ? 0.37F : 1e-42F);
        float results[2][6];
        for (int hostile = 0; hostile < 2; hostile++) {
            set_hostile_mode(hostile);
            zoe_vec3 v = {x, 1, 2};
            float found[] = {
                zoe_jump_gravity(x, 3),
                zoe_jump_height_with_fall(7, 3, 2, x),
                zoe_thrust_rise(x, 3, 7, 0),
                zoe_decay_factor(x, 0.125F),
                zoe_quadratic_drag_step(v, 3, 1).x,
                zoe_projectile_step((zoe_projectile){.velocity = v}, v, 1, 3).velocity.x};
            memcpy(results[hostile], found, sizeof found);
        }
        set_hostile_mode(false);
        assert_memory_equal(results[0], results[1], sizeof results[0]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_designed_jump_peaks_where_and_when_it_was_asked_to),
        cmocka_unit_test(a_fall_multiplier_shortens_only_the_way_down),
        cmocka_unit_test(a_steady_push_lifts_less_than_a_kick),
        cmocka_unit_test(what_nothing_stops_is_infinite),
        cmocka_unit_test(drag_does_not_depend_on_the_step),
        cmocka_unit_test(a_projectile_approaches_its_terminal_speed),
        cmocka_unit_test(a_projectile_step_is_drag_then_gravity_then_position),
        cmocka_unit_test(the_callers_mode_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
