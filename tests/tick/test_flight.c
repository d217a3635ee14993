/* Jumps, drag and forces against their closed forms, at 30, 60 and 240 ticks a second, for rigid
 * bodies and particles. */
#include "lab.h"

enum {
    TRIALS = 6
};

static int rate_of(int trial) {
    return trial % 3 == 0 ? 30 : trial % 3 == 1 ? 60 : 240;
}

/* Starts the trial's world, and describes its ball. */
static zoe_body_desc begin(lab *l, int trial, zoe_settings settings) {
    settings.tick_rate = rate_of(trial);
    start(l, settings);
    return (trial < 3 ? body_at : particle_at)(l->ball, 0, 0.5, 0);
}

static void check_jump(lab *l, int trial, float height, float apex_time, float multiplier) {
    zoe_jump jump = zoe_jump_design(height, apex_time);
    zoe_body_desc desc = begin(l, trial, on_earth());
    desc.gravity_scale = jump.gravity / ZOE_EARTH_GRAVITY;
    desc.fall_multiplier = multiplier;
    zoe_body_id ground = put_ground(l);
    zoe_body_id id = put(l, desc);
    run_until_asleep(l);
    assert_ok(zoe_set_velocity(l->edits, id, v3(0, jump.speed, 0)));
    float peak = 0;
    int ticks = 0;
    do {
        run(l, 1);
        peak = max_f(peak, place_of(l, id).y - 0.5F);
    } while (++ticks < 1000 && !find_event(l, ZOE_EVENT_HIT, ground, id));
    assert_close(peak, height, 0.01 * height);
    assert_close(ticks, zoe_jump_air_time(apex_time, multiplier).total * (float)rate_of(trial),
                 1.001);
}

static void a_designed_jump_reaches_its_height_and_lands_on_time(void **state) {
    for (int trial = 0; trial < TRIALS; trial++) {
        check_jump(*state, trial, 2, 0.4F, 1);
        check_jump(*state, trial, 3.5F, 0.47F, 2.5F);
        check_jump(*state, trial, 0.5F, 0.3F, 1.7F);
        check_jump(*state, trial, 1.2F, 0.61F, 0.6F);
    }
}

static void free_flight_follows_the_designers_curve(void **state) {
    lab *l = *state;
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        zoe_body_desc desc = moving(begin(l, trial / 2, on_earth()), v3(1, 8, 0));
        desc.fall_multiplier = trial % 2 ? 1 : 2;
        zoe_body_id id = put(l, desc);
        for (int tenths = 1; tenths <= 15; tenths++) {
            run(l, rate_of(trial / 2) / 10);
            float time = (float)tenths / 10;
            float height = zoe_jump_height_with_fall(8, G, desc.fall_multiplier, time);
            assert_same_vector(place_of(l, id), v3(time, 0.5F + height, 0),
                               trial % 2 ? 1e-4 : 0.02);
        }
    }
}

static void speed_under_drag_decays_towards_the_wind(void **state) {
    lab *l = *state;
    for (int trial = 0; trial < TRIALS; trial++) {
        zoe_settings settings = in_space();
        settings.wind = v3(0, 0, 3);
        zoe_body_desc desc = moving(begin(l, trial, settings), v3(12, 0, -2));
        zoe_body_id untouched = put(l, desc);
        desc.mask = 0;
        desc.drag = 2.5F;
        zoe_body_id linear = put(l, desc);
        desc.drag = 0;
        desc.quadratic_drag = 0.4F;
        zoe_body_id quadratic = put(l, desc);
        run(l, rate_of(trial));
        vec3 air = v3(12, 0, -5);
        assert_same_vector(velocity_of(l, untouched), desc.velocity, 0);
        assert_same_vector(velocity_of(l, linear), v3_step(settings.wind, air, expf(-2.5F)),
                           0.005 * 13 * exp(-2.5));
        assert_same_vector(velocity_of(l, quadratic), v3_step(settings.wind, air, 1 / 6.2F),
                           0.005 * 13 / 6.2);
        assert_close(place_of(l, linear).x, 12 * zoe_decay_factor(2.5F, 1) / 2.5, 0.005);
    }
}

static void a_fall_ends_at_either_terminal_speed_alone_or_along_a_wall(void **state) {
    lab *l = *state;
    for (int trial = 0; trial < 4 * TRIALS; trial++) {
        zoe_body_desc desc = begin(l, trial / 4, on_earth());
        float k = trial / 4 % 2 ? 1.5F : 20;
        *(trial % 2 ? &desc.drag : &desc.quadratic_drag) = k;
        if (trial & 2) {
            zoe_body_desc wall = fixed_at(make_plane(l->f), -0.5, 0, 0);
            wall.rotation = turn_about(v3(0, 0, 1), -PI_F / 2);
            wall.friction = 0;
            put(l, wall);
            desc.force.x = -1000;
        }
        zoe_body_id id = put(l, desc);
        run(l, 6 * rate_of(trial / 4));
        float speed = trial % 2 ? zoe_terminal_speed(G, k) : zoe_quadratic_terminal_speed(G, k);
        assert_close(velocity_of(l, id).y, -speed, 0.005 * speed);
    }
}

static void spin_drag_is_exponential_and_balances_a_torque(void **state) {
    lab *l = *state;
    for (int trial = 0; trial < 3; trial++) {
        zoe_body_desc desc = begin(l, trial, in_space());
        desc.mass = 10; /* Its moment of inertia is 1. */
        desc.spin = v3(0, 20, 0);
        desc.torque = v3(6, 0, 0);
        desc.spin_drag = 2;
        zoe_body_id id = put(l, desc);
        run(l, rate_of(trial));
        assert_same_vector(spin_of(l, id), v3(3 * (1 - expf(-2)), 20 * expf(-2), 0), 0.005);
    }
}

static void a_force_acts_for_one_tick_or_until_it_is_set_again(void **state) {
    lab *l = *state;
    for (int trial = 0; trial < TRIALS; trial++) {
        zoe_body_desc desc = begin(l, trial, in_space());
        desc.mass = 4;
        zoe_body_id id = put(l, desc);
        assert_ok(zoe_set_force(l->edits, id, v3(8, 0, 0)));
        assert_ok(zoe_add_force(l->edits, id, v3(0, 100, 0)));
        commit(l);
        assert_ok(zoe_add_force(l->edits, id, v3(0, 20, 0)));
        assert_ok(zoe_add_impulse(l->edits, id, v3(0, 0, 6)));
        run(l, rate_of(trial));
        assert_close(place_of(l, id).x, 1, 1e-4);
        assert_ok(zoe_set_force(l->edits, id, v3_all(0)));
        run(l, 10);
        float nudge = zoe_force_speed(120, 4, 1 / (float)rate_of(trial));
        assert_same_vector(velocity_of(l, id), v3(2, nudge, zoe_impulse_speed(6, 4)), 1e-4);
    }
}

static void pushes_off_centre_turn_a_body_by_their_moment_about_its_centre_of_mass(void **state) {
    lab *l = *state;
    zoe_shape_part part = part_at(make_box(l->f, 1, 2, 3), v3(5, 0, 0));
    const zoe_shape *lopsided = make_compound(l->f, &part, 1);
    for (int way = 0; way < 5; way++) {
        start(l, in_space());
        zoe_body_desc desc = body_at(lopsided, 100, 0, 0);
        desc.rotation = any_rotation(l->f);
        desc.mass = 50;
        zoe_body_id id = put(l, desc);
        commit(l);
        dvec3 center = info_of(l, id).center_of_mass;
        dvec3 point = dv3_add(center, v3(0, 2, 0));
        const vec3 moment = {0, 0, -6};
        assert_ok(way == 0   ? zoe_add_impulse_at(l->edits, id, v3(3, 0, 0), point)
                  : way == 1 ? zoe_add_force_at(l->edits, id, v3(180, 0, 0), point)
                  : way == 2 ? zoe_add_spin_impulse(l->edits, id, moment)
                  : way == 3 ? zoe_add_torque(l->edits, id, v3_scale(moment, 60))
                             : zoe_set_torque(l->edits, id, moment));
        run(l, 60);
        assert_same_vector(spin_momentum_of(l, id), moment, 0.006);
        vec3 velocity = v3(way < 2 ? 0.06F : 0, 0, 0);
        assert_same_vector(velocity_of(l, id), velocity, 1e-6);
        assert_same_vector(dv3_sub(info_of(l, id).center_of_mass, center), velocity, 0.001);
    }
}

/* A torque c m g r slows a solid ball at 5/7 c g. */
static void rolling_resistance_stops_a_ball_where_its_torque_says(void **state) {
    lab *l = *state;
    for (int trial = 0; trial < 6; trial++) {
        zoe_body_desc desc = moving(begin(l, trial / 2, on_earth()), v3(1.8F, 0, 2.4F));
        desc.spin = v3(4.8F, 0, -3.6F);
        zoe_body_desc ground = fixed_at(make_plane(l->f), 0, 0, 0);
        desc.rolling_resistance = trial % 2 ? 0.1F : 0.05F;
        ground.rolling_resistance = trial % 2 ? 0 : 0.1F;
        put(l, ground);
        zoe_body_id id = put(l, desc);
        run(l, 6 * rate_of(trial / 2));
        float distance = 9 / (2 * 5.0F / 7 * 0.1F * (float)G);
        assert_same_vector(place_of(l, id), v3(0.6F * distance, 0.5F, 0.8F * distance),
                           0.02 * distance);
        assert_false(is_awake(l, id));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_designed_jump_reaches_its_height_and_lands_on_time),
        LAB_TEST(free_flight_follows_the_designers_curve),
        LAB_TEST(speed_under_drag_decays_towards_the_wind),
        LAB_TEST(a_fall_ends_at_either_terminal_speed_alone_or_along_a_wall),
        LAB_TEST(spin_drag_is_exponential_and_balances_a_torque),
        LAB_TEST(a_force_acts_for_one_tick_or_until_it_is_set_again),
        LAB_TEST(pushes_off_centre_turn_a_body_by_their_moment_about_its_centre_of_mass),
        LAB_TEST(rolling_resistance_stops_a_ball_where_its_torque_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
