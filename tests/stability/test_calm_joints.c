/* Joints make no energy, stop what they should stop, and let what they hold come to rest. */
#include "props.h"
#include "random_parts.h"

static void a_small_bob_on_a_long_arm_keeps_its_swing_and_gains_none(lab *l) {
    static const struct { float radius, arm; } bobs[] = {{0.1F, 1}, {0.02F, 1}, {0.03F, 2.5F}};
    for (size_t i = 0; i < COUNT_OF(bobs); i++)
        for (zoe_joint_type type = ZOE_JOINT_BALL; type <= ZOE_JOINT_HINGE; type++) {
            begin(l, on_earth(), "%s, radius %g", JOINT_NAMES[type], bobs[i].radius);
            zoe_body_id bob = put(l, ball_at(l, bobs[i].radius, v3(bobs[i].arm, 0, 0)));
            join(l, joint_on(type, put_hook(l), bob, v3_all(0)));
            expect_between("greatest energy, m", peaks_over(l, 3600, bob, 1).energy, -1, 0.005);
            expect_between("last energy, m", peaks_now(l, bob, 1).energy, -0.1 * bobs[i].arm,
                           0.005);
        }
}

/* On a locked hinge, or resting on a limit. */
static void a_loaded_bracket_is_still(lab *l) {
    static const float loads[] = {2, 5, 10};
    for (size_t i = 0; i < COUNT_OF(loads); i++)
        for (int high = 0; high <= 1; high++) {
            begin(l, on_earth(), "%g kg, limits 0 to %d", loads[i], high);
            zoe_body_id hook = put_hook(l);
            vec3 tip = v3(0.2F, 0, 0);
            zoe_body_id bracket =
                put(l, weighing(box_at(l, v3(0.1F, 0.02F, 0.02F), v3(0.1F, 0, 0)), 0.5F));
            zoe_body_id load = put(l, weighing(ball_at(l, 0.05F, tip), loads[i]));
            join(l, limited(joint_on(ZOE_JOINT_HINGE, hook, bracket, v3_all(0)), 0, (float)high));
            join(l, joint_on(ZOE_JOINT_BALL, bracket, load, tip));
            expect_rest(l, 4);
        }
}

/* It may stretch. */
static void a_loaded_rope_gains_nothing(lab *l) {
    static const chain ropes[] = {
        {20, 0.03F, 0.25F, 70, 0.52F}, {20, 0.03F, 0.25F, 200, 0.52F}, {8, 0.03F, 0.25F, 40, 1}};
    for (const chain *rope = ropes; rope < ropes + COUNT_OF(ropes); rope++) {
        begin(l, on_earth(), "%u links, %g kg", rope->links, rope->load);
        zoe_body_id first = put_chain(l, *rope);
        commit(l);
        double before = peaks_now(l, first, rope->links + 1).energy;
        double gain = peaks_over(l, 1800, first, rope->links + 1).energy - before;
        double mass = rope->load + (float)rope->links * rope->link_mass;
        expect_at_most("energy gained, m of the load", gain * mass / rope->load, 0.01);
    }
}

/* Dropped from 2 m, one above the other, they rise to the square of their restitution of that. */
static void jointed_balls_bounce_as_one(lab *l) {
    static const struct {
        zoe_joint_type type;
        float top_density, restitution;
    } pairs[] = {{ZOE_JOINT_WELD, 1000, 1},     {ZOE_JOINT_WELD, 4000, 1},
                 {ZOE_JOINT_WELD, 250, 0.6F},   {ZOE_JOINT_BALL, 1000, 1},
                 {ZOE_JOINT_HINGE, 1000, 0.6F}, {ZOE_JOINT_DISTANCE, 1000, 1}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        float bounce = pairs[i].restitution;
        begin(l, on_earth(), "%s, top of %g kg/m^3, restitution %g", JOINT_NAMES[pairs[i].type],
              pairs[i].top_density, bounce);
        put_floor(l);
        zoe_body_desc ball = ball_at(l, 0.25F, v3(0, 2.25F, 0));
        ball.restitution = bounce;
        ball.friction = 0;
        zoe_body_id low = put(l, ball);
        ball.position.y += 0.5;
        ball.density = pairs[i].top_density;
        zoe_body_id top = put(l, ball);
        join(l, pairs[i].type == ZOE_JOINT_DISTANCE
                    ? rod_between(low, top, v3(0, 2.25F, 0), v3(0, 2.75F, 0))
                    : joint_on(pairs[i].type, low, top, v3(0, 2.5F, 0)));
        play(l, 49);
        float highest = 0;
        for (int tick = 50; tick <= 96; tick++) {
            play(l, 1);
            highest = max_f(highest, place_of(l, low).y - 0.25F);
        }
        expect_between("share of the right rebound", highest / (2 * bounce * bounce), 0.95,
                       bounce == 1 ? 1.01 : 1.02);
    }
}

/* Nothing here has any restitution. A free partner takes up its share of the momentum. */
static void a_limit_stops_a_slider_dead(lab *l) {
    for (int i = 0; i < 24; i++) {
        bool is_free = i % 2;
        float pace = spread_between(l->f, 1, 30);
        float end = between(l->f, 0.2F, 0.5F);
        float mass = spread_between(l->f, 0.5F, 50);
        begin(l, in_space(), "%.3g kg at %.3g m/s, on a %s rail", mass, pace,
              is_free ? "free" : "fixed");
        zoe_body_id rail = is_free ? put_weight(l, l->cube, 6, 0, 0) : put_hook(l);
        zoe_body_desc car = weighing(box_at(l, v3_all(0.1F), v3_all(0)), mass);
        zoe_body_id id = put(l, moving(car, v3(0, 0, pace)));
        zoe_joint_id slider =
            join(l, limited(joint_on(ZOE_JOINT_SLIDER, rail, id, v3_all(0)), -5, end));
        double furthest = 0;
        for (int tick = 0; tick < 60; tick++) {
            play(l, 1);
            furthest = greater(furthest, reading(l, slider).position);
        }
        double share = is_free ? mass / (mass + 6) : 0;
        expect_between("past the end by, m", furthest - end, -0.01, 0.02);
        expect_between("share of speed left", velocity_of(l, id).z / pace, share - 0.001,
                       share + 0.001);
    }
}

/* A weight falls 1 m down a rail or to the end of a rope, and a flap 1 m long falls 1 rad. */
static void a_fall_onto_a_limit_does_not_hop(lab *l) {
    for (int i = 0; i < 3; i++) {
        static const zoe_joint_type types[] = {ZOE_JOINT_SLIDER, ZOE_JOINT_DISTANCE,
                                               ZOE_JOINT_HINGE};
        begin(l, on_earth(), "%s", JOINT_NAMES[types[i]]);
        zoe_body_id hook = put_hook(l);
        vec3 at = types[i] == ZOE_JOINT_HINGE ? v3(0.5F, 0, 0) : v3(0, -0.5F, 0);
        zoe_body_id id = put(l, box_at(l, v3(0.5F, 0.05F, 0.3F), at));
        const zoe_joint_desc joints[] = {
            limited(about(joint_on(ZOE_JOINT_SLIDER, hook, id, at), v3(0, 1, 0)), -1, 1),
            limited(rod_between(hook, id, v3_all(0), at), 0, 1.5F),
            limited(joint_on(ZOE_JOINT_HINGE, hook, id, v3_all(0)), -1, 1)};
        join(l, joints[i]);
        float lowest = FLT_MAX, hop = 0;
        for (int tick = 0; tick < 90; tick++) {
            play(l, 1);
            lowest = min_f(lowest, place_of(l, id).y);
            hop = max_f(hop, place_of(l, id).y - lowest);
        }
        expect_at_most("hop, m", hop, 0.01);
        expect_rest(l, 1);
    }
}

static void a_motor_that_holds_a_load_short_of_its_target_sleeps(lab *l) {
    for (int i = 0; i < 8; i++) {
        float target = 0.4F * (float)i - 1.3F;
        begin(l, on_earth(), "target %g", target);
        zoe_body_id hook = put_hook(l);
        zoe_body_id arm = put(l, weighing(box_at(l, v3(0.25F, 0.03F, 0.03F), v3(0.25F, 0, 0)), 2));
        zoe_joint_desc desc = about(joint_on(ZOE_JOINT_HINGE, hook, arm, v3_all(0)), v3(0, 0, 1));
        desc.motor.mode = ZOE_MOTOR_POSITION;
        desc.motor.position = target;
        desc.motor.speed = 2;
        desc.motor.max_force = 500;
        zoe_joint_id hinge = join(l, desc);
        expect_rest(l, 3);
        expect_between("angle", reading(l, hinge).position, target - 0.002, target + 0.002);
    }
}

static void a_light_body_between_two_taut_rods_comes_to_rest(lab *l) {
    for (int i = 0; i < 6; i++) {
        begin(l, on_earth(), "way %d", i);
        zoe_body_id hook = put_hook(l);
        vec3 at = v3(0, -0.12F, 0);
        zoe_body_id light =
            put(l, apart(damped(weighing(box_at(l, v3(0.025F, 0.03F, 0.06F), at), 0.6F))));
        zoe_body_id heavy = put(l, apart(damped(weighing(ball_at(l, 0.2F, v3(0, -0.6F, 0)), 50))));
        join(l, rod_between(hook, light, v3_all(0), v3_step(at, any_direction(l->f), 0.07F)));
        join(l,
             rod_between(light, heavy, v3_step(at, any_direction(l->f), 0.07F), v3(0, -0.27F, 0)));
        expect_rest(l, 30);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(a_small_bob_on_a_long_arm_keeps_its_swing_and_gains_none),
        TRIAL(a_loaded_bracket_is_still),
        TRIAL(a_loaded_rope_gains_nothing),
        TRIAL(jointed_balls_bounce_as_one),
        TRIAL(a_limit_stops_a_slider_dead),
        TRIAL(a_fall_onto_a_limit_does_not_hop),
        TRIAL(a_motor_that_holds_a_load_short_of_its_target_sleeps),
        TRIAL(a_light_body_between_two_taut_rods_comes_to_rest),
    };
    return RUN_TRIALS(tests);
}
