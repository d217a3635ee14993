/* A sensor sees what crosses it within a tick, and nothing that turned back before it. The twelve
 * balls of a scene arrive at twelve moments of a tick. */
#include "../stability/props.h"

#define RADIUS 0.05F

enum {
    BALLS = 12
};

static const float PACES[] = {30, 300};

/* 10 cm thick, about x = 0. */
static zoe_body_id put_gate(lab *l) {
    return put_sensor(l, fixed_at(make_box(l->f, 0.05F, 20, 20), 0, 0, 0));
}

/* Side by side, two to three ticks' flight from x = 0. Their ids count up from the one returned. */
static zoe_body_id put_volley(lab *l, float pace, float restitution) {
    zoe_body_id last = ZOE_NO_ID;
    for (int i = 0; i < BALLS; i++) {
        vec3 at = v3(-pace / 60 * (2 + ((float)i + 0.5F) / BALLS), 0, (float)i);
        last = put(l, moving(made_of(ball_at(l, RADIUS, at), 0, restitution), v3(pace, 0, 0)));
    }
    return last + 1 - BALLS;
}

/* 2 cm thick, with its near face at that x. */
static void put_sheet(lab *l, float x) {
    put_wall(l, v3(0.01F, 20, 20), v3(x + 0.01F, 0, 0));
}

/* A ball enters in the tick that it reaches the sensor, and leaves in the first later one that it
 * ends clear of it. */
static void a_thin_sensor_sees_every_fast_ball_enter_and_then_leave(void **state) {
    const float reach = 0.05F + RADIUS;
    lab *l = *state;
    for (size_t k = 0; k < COUNT_OF(PACES); k++) {
        start(l, in_space());
        zoe_body_id gate = put_gate(l);
        zoe_body_id first = put_volley(l, PACES[k], 0);
        int entered[BALLS] = {0};
        for (int tick = 1; tick <= 6; tick++) {
            run(l, 1);
            for (uint32_t i = 0; i < BALLS; i++) {
                if (!entered[i] && place_of(l, first + i).x > -reach)
                    entered[i] = tick;
                assert_int_equal(find_event(l, ZOE_EVENT_SENSOR_ENTER, gate, first + i) != NULL,
                                 tick == entered[i]);
                assert_int_equal(find_event(l, ZOE_EVENT_SENSOR_LEAVE, gate, first + i) != NULL,
                                 entered[i] && tick == entered[i] + 1);
            }
        }
        assert_int_equal(l->seen[ZOE_EVENT_SENSOR_ENTER], BALLS);
        assert_int_equal(l->seen[ZOE_EVENT_SENSOR_LEAVE], BALLS);
    }
}

static void assert_all_came_back(const lab *l, zoe_body_id first, float pace, float restitution) {
    for (uint32_t i = 0; i < BALLS; i++)
        assert_close(velocity_of(l, first + i).x, -restitution * pace, 0.02 * pace);
}

/* The sensor begins 3 cm behind the wall. */
static void a_sensor_sees_no_ball_that_a_wall_before_it_stopped_or_sent_back(void **state) {
    lab *l = *state;
    for (size_t k = 0; k < COUNT_OF(PACES); k++)
        for (int halves = 0; halves <= 2; halves++) {
            float restitution = (float)halves / 2;
            start(l, in_space());
            put_gate(l);
            put_sheet(l, -0.1F);
            zoe_body_id first = put_volley(l, PACES[k], restitution);
            run(l, 6);
            assert_all_came_back(l, first, PACES[k], restitution);
            assert_int_equal(l->seen[ZOE_EVENT_SENSOR_ENTER], 0);
        }
}

/* Most begin and end that tick on the same side of the sensor. */
static void a_sensor_sees_every_ball_that_rebounds_from_a_wall_just_behind_it(void **state) {
    lab *l = *state;
    for (size_t k = 0; k < COUNT_OF(PACES); k++) {
        start(l, in_space());
        zoe_body_id gate = put_gate(l);
        put_sheet(l, 0.1F);
        zoe_body_id first = put_volley(l, PACES[k], 1);
        int entries[BALLS] = {0};
        for (int tick = 0; tick < 6; tick++) {
            run(l, 1);
            for (uint32_t i = 0; i < BALLS; i++)
                entries[i] += find_event(l, ZOE_EVENT_SENSOR_ENTER, gate, first + i) != NULL;
        }
        assert_all_came_back(l, first, PACES[k], 1);
        for (uint32_t i = 0; i < BALLS; i++)
            assert_int_equal(entries[i], 1);
        assert_int_equal(l->seen[ZOE_EVENT_SENSOR_LEAVE], BALLS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_thin_sensor_sees_every_fast_ball_enter_and_then_leave),
        LAB_TEST(a_sensor_sees_no_ball_that_a_wall_before_it_stopped_or_sent_back),
        LAB_TEST(a_sensor_sees_every_ball_that_rebounds_from_a_wall_just_behind_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
