/* A rebound starts when two bodies meet, so a blow passes from ball to ball within a tick. The
 * eight tries of a shot meet at eight moments. */
#include "props.h"

#define POOL_RADIUS 0.028575F

static void put_table(lab *l) {
    put(l, made_of(slab_floor(l->f), 0, 0));
}

static zoe_body_id put_pool_ball(lab *l, float x, float z, float pace) {
    zoe_body_desc ball = weighing(ball_at(l, POOL_RADIUS, v3(x, POOL_RADIUS, z)), 0.17F);
    return put(l, moving(made_of(ball, 0, 0.95F), v3(pace, 0, 0)));
}

/* In (m/s)^2, which goes with the energy of like balls that do not spin. */
static double squared_speeds(const lab *l, zoe_body_id first, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += pow((double)speed_of(l, first + i), 2);
    return sum;
}

static void a_half_ball_cut_leaves_at_thirty_degrees(lab *l) {
    static const float paces[] = {0.5F, 2, 8};
    for (size_t k = 0; k < COUNT_OF(paces); k++)
        for (int i = 0; i < 8; i++) {
            begin(l, on_earth(), "%g m/s, try %d", paces[k], i);
            put_table(l);
            put_pool_ball(l, -0.3F - paces[k] / 60 * (float)i / 8, 0, paces[k]);
            zoe_body_id cut = put_pool_ball(l, 0, POOL_RADIUS, 0);
            play(l, 60);
            expect_between("degrees", degrees_between(velocity_of(l, cut), v3(1, 0, 0)), 29, 31);
        }
}

/* Each of the three blows should pass on 0.975 of the speed. */
static void a_blow_passes_down_a_row_of_pool_balls(lab *l) {
    static const float gaps[] = {0.001F, 0.01F};
    for (size_t k = 0; k < COUNT_OF(gaps); k++)
        for (int i = 0; i < 8; i++) {
            begin(l, on_earth(), "gaps of %g m, try %d", gaps[k], i);
            put_table(l);
            zoe_body_id last = put_pool_ball(l, -0.3F - 0.05F * (float)i / 8, 0, 3);
            for (int n = 0; n < 3; n++)
                last = put_pool_ball(l, (float)n * (2 * POOL_RADIUS + gaps[k]), 0, 0);
            play(l, 30);
            expect_between("far ball's share of speed", velocity_of(l, last).x / 3, 0.85, 1);
        }
}

static void a_break_keeps_most_of_its_energy_and_gains_none(lab *l) {
    const float half_pitch = POOL_RADIUS + 1e-4F;
    for (int i = 0; i < 8; i++) {
        begin(l, on_earth(), "try %d", i);
        put_table(l);
        zoe_body_id cue = put_pool_ball(l, -0.6F - (float)i / 48, 0.002F, 10);
        for (int row = 0; row < 5; row++)
            for (int k = 0; k <= row; k++)
                put_pool_ball(l, (float)row * half_pitch * sqrtf(3),
                              (float)(2 * k - row) * half_pitch, 0);
        play(l, 30);
        expect_between("share of energy", squared_speeds(l, cue, 16) / 100, 0.6, 1);
    }
}

static void a_slow_pool_ball_leaves_the_cushion(lab *l) {
    static const float paces[] = {0.5F, 0.2F};
    for (size_t i = 0; i < COUNT_OF(paces); i++) {
        begin(l, on_earth(), "%g m/s", paces[i]);
        put_table(l);
        put(l, made_of(fixed_at(make_box(l->f, 0.5F, 0.5F, 1), 0.5, 0.5, 0), 0, 0));
        zoe_body_id ball = put_pool_ball(l, -0.1F, 0, paces[i]);
        play(l, 60);
        expect_between("share of speed back", -velocity_of(l, ball).x / paces[i], 0.85, 1);
    }
}

static zoe_body_id put_cradle_ball(lab *l, double x, float pace) {
    return put(l, moving(made_of(body_at(l->ball, x, 0, 0), 0, 1), v3(pace, 0, 0)));
}

/* Five that touch, from x = 0 to 4, with ids that count up from the one returned. */
static zoe_body_id put_cradle(lab *l) {
    zoe_body_id first = put_cradle_ball(l, 0, 0);
    for (int i = 1; i < 5; i++)
        put_cradle_ball(l, i, 0);
    return first;
}

static void in_newtons_cradle_one_ball_in_is_one_ball_out(lab *l) {
    begin(l, weightless(), "5 m/s");
    zoe_body_id first = put_cradle(l);
    put_cradle_ball(l, -1.5, 5);
    play(l, 60);
    expect_between("far ball's share of speed", velocity_of(l, first + 4).x / 5, 0.95, 1.001);
}

static void in_newtons_cradle_two_balls_in_are_two_balls_out(lab *l) {
    for (int i = 0; i < 8; i++) {
        begin(l, weightless(), "try %d", i);
        zoe_body_id first = put_cradle(l);
        for (int k = 0; k < 2; k++)
            put_cradle_ball(l, -1.5 - k - 5.0 / 60 * i / 8, 5);
        play(l, 60);
        for (zoe_body_id out = first + 3; out <= first + 4; out++)
            expect_between("far ball's share of speed", velocity_of(l, out).x / 5, 0.95, 1.001);
        expect_at_most("share of speed left in another",
                       max_f(top_speed(l, first, 3), top_speed(l, first + 5, 2)) / 5, 0.05);
        expect_at_most("share of energy", squared_speeds(l, first, 7) / 50, 1.001);
    }
}

static void newtons_cradle_struck_from_both_ends_stays_symmetric(lab *l) {
    for (int i = 0; i < 8; i++) {
        begin(l, weightless(), "try %d", i);
        zoe_body_id first = put_cradle(l);
        double out = 3.5 + 5.0 / 60 * i / 8;
        zoe_body_id left = put_cradle_ball(l, 2 - out, 5);
        zoe_body_id right = put_cradle_ball(l, 2 + out, -5);
        const zoe_body_id row[] = {left, first, first + 1, first + 2, first + 3, first + 4, right};
        double lopsided = 0;
        for (int tick = 0; tick < 60; tick++) {
            play(l, 1);
            for (int k = 0; k <= 3; k++) {
                vec3 sum = v3_add(velocity_of(l, row[k]), velocity_of(l, row[6 - k]));
                lopsided = greater(lopsided, (double)v3_length(sum));
            }
        }
        expect_at_most("share of speed that is not mirrored", lopsided / 5, 0.001);
        expect_at_most("share of speed left in the row", top_speed(l, first, 5) / 5, 0.05);
        expect_between("share of energy", squared_speeds(l, first, 7) / 50, 0.99, 1.005);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(a_half_ball_cut_leaves_at_thirty_degrees),
        TRIAL(a_blow_passes_down_a_row_of_pool_balls),
        TRIAL(a_break_keeps_most_of_its_energy_and_gains_none),
        TRIAL(a_slow_pool_ball_leaves_the_cushion),
        TRIAL(in_newtons_cradle_one_ball_in_is_one_ball_out),
        TRIAL(in_newtons_cradle_two_balls_in_are_two_balls_out),
        TRIAL(newtons_cradle_struck_from_both_ends_stays_symmetric),
    };
    return RUN_TRIALS(tests);
}
