/* At the default settings, light bodies and their joints bear loads of up to a thousand times their
 * own mass. */
#include "props.h"

static void a_heavy_cube_lands_dead_on_a_light_one(lab *l) {
    for (int ratio = 10; ratio <= 1000; ratio *= 10) {
        begin(l, on_earth(), "%d to 1", ratio);
        put_floor(l);
        put_weight(l, l->cube, 1, 0, 0.5);
        zoe_body_id heavy = put_weight(l, l->cube, (float)ratio, 0.1, 2.5);
        double deepest = 0, hop = 0;
        for (int tick = 1; tick <= 180; tick++) {
            play(l, 1);
            double height = state_of(l, heavy).position.y - 1.5;
            deepest = greater(deepest, -height);
            if (tick >= 29)
                hop = greater(hop, height);
        }
        expect_at_most("deepest, m", deepest, 0.03);
        expect_at_most("hop, m", hop, 0.04);
        expect_at_most("ends off by, m", distance_from(l, heavy, v3(0.1F, 1.5F, 0)), 0.03);
    }
}

/* Nine things in a pen. A 50 kg body is about to land on a corner of a tumbling 0.5 kg box, whose
 * opposite corner is on a mesh. */
static void a_wedged_box_is_not_thrown(lab *l) {
    begin(l, on_earth(), "a saved pile");
    zoe_world_release(l->world);
    assert_ok(zoe_world_load_file(l->f->engine, DATA "/wedge.snapshot", NULL, &l->world, NULL));
    double at_first = energy_of_all(l, 0, 9);
    for (int tick = 0; tick < 10; tick++) {
        assert_ok(zoe_advance(l->f->engine, &l->world, NULL));
        assert_between(energy_of_all(l, 0, 9), 0, at_first);
    }
}

static void a_small_heavy_cube_does_not_sink_into_a_light_one(lab *l) {
    static const float sides[] = {0.05F, 0.1F, 0.2F, 0.4F};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        float side = sides[i];
        begin(l, on_earth(), "%g m", side);
        put_floor(l);
        const zoe_shape *cube = make_box(l->f, side / 2, side / 2, side / 2);
        put_weight(l, cube, 1, 0, 0.5 * side);
        zoe_body_id heavy = put_weight(l, cube, 1000, 0.1 * side, 2.5 * side);
        double deepest = 0;
        for (int tick = 0; tick < 120; tick++) {
            play(l, 1);
            deepest = greater(deepest, 1.5 * side - state_of(l, heavy).position.y);
        }
        expect_at_most("deepest, m", deepest, 0.01);
    }
}

/* Of a chain of twenty links. */
static double stretch_of(const lab *l, zoe_body_id load) {
    return distance_from(l, load, v3_all(0)) / 5.25 - 1;
}

/* A tonne on twenty links of 1 kg, let go level. */
static void a_wrecking_ball_hardly_stretches_its_chain(lab *l) {
    begin(l, on_earth(), "1000 kg");
    zoe_body_id load = put_chain(l, (chain){20, 0.04F, 1, 1000, PI_F / 2}) + 20;
    double stretch = -1;
    for (int tick = 0; tick < 300; tick++) {
        play(l, 1);
        stretch = greater(stretch, stretch_of(l, load));
    }
    expect_between("share of stretch", stretch, -0.01, 0.02);
}

static void a_chain_swings_a_load_and_gains_nothing(lab *l) {
    begin(l, on_earth(), "200 kg");
    zoe_body_id first = put_chain(l, (chain){20, 0.03F, 1, 200, 1});
    commit(l);
    double before = energy_of_all(l, first, 21);
    double stretch = -1, gain = 0;
    for (int tick = 0; tick < 1800; tick++) {
        play(l, 1);
        stretch = greater(stretch, stretch_of(l, first + 20));
        gain = greater(gain, energy_of_all(l, first, 21) - before);
    }
    expect_between("share of stretch", stretch, 0, 0.05);
    expect_at_most("share of the swing's energy gained", gain / (210 * G * 5.25 * (1 - cos(1))),
                   0.05);
}

/* Twenty planks of 10 kg, each 0.5 m long, hang in an arc under 500 kg. */
static void a_bridge_bears_a_load_and_hardly_stretches(lab *l) {
    begin(l, on_earth(), "500 kg");
    zoe_body_id hook = put_hook(l);
    vec3 knots[21] = {{0, 0, 0}};
    for (int i = 0; i < 20; i++) {
        float tilt = 0.03F * ((float)i - 9.5F);
        vec3 along = v3(cosf(tilt), sinf(tilt), 0);
        knots[i + 1] = v3_step(knots[i], along, 0.5F);
        zoe_body_desc plank = box_at(l, v3(0.24F, 0.03F, 0.75F), v3_step(knots[i], along, 0.25F));
        put(l, apart(weighing(turned(plank, turn_about(v3(0, 0, 1), tilt)), 10)));
    }
    put(l, weighing(box_at(l, v3_all(0.4F), v3_add(knots[10], v3(0, 0.46F, 0))), 500));
    for (uint32_t i = 0; i <= 20; i++)
        join(l, joint_on(ZOE_JOINT_HINGE, hook + i, hook + (i + 1) % 21, knots[i]));
    play(l, 600);
    float lowest = 0;
    for (uint32_t i = 1; i <= 21; i++)
        lowest = min_f(lowest, place_of(l, hook + i).y);
    float taut = sqrtf(25 - knots[20].x * knots[20].x / 4); /* Both halves drawn straight. */
    expect_at_most("sag beyond taut, m", -lowest - taut, 0.15);
}

typedef enum steering {
    NO_KNUCKLES,
    LOCKED_KNUCKLES,
    STEERED_FRONT
} steering;

/* The back two come first. */
static vec3 corner_at(uint32_t corner, float out) {
    return v3(corner < 2 ? -1.3F : 1.3F, 0.35F, corner % 2 ? out : -out);
}

/* 1,500 kg, rolling along x. The next ids are its four wheels of 20 kg, and then its knuckles of
 * 5 kg. */
static zoe_body_id put_car(lab *l, zoe_body_desc wheel, steering kind, float pace) {
    const vec3 ahead = v3(pace, 0, 0);
    zoe_body_desc body = weighing(box_at(l, v3(2, 0.25F, 0.7F), v3(0, 0.6F, 0)), 1500);
    zoe_body_id car = put(l, apart(moving(body, ahead)));
    wheel = apart(moving(spinning(weighing(wheel, 20), v3(0, 0, -pace / 0.35F)), ahead));
    for (uint32_t i = 0; i < 4; i++) {
        wheel.position = d3(corner_at(i, 0.9F));
        put(l, wheel);
    }
    for (uint32_t i = 0; i < 4 && kind != NO_KNUCKLES; i++)
        put(l, apart(moving(weighing(box_at(l, v3_all(0.08F), corner_at(i, 0.765F)), 5), ahead)));
    for (uint32_t i = 0; i < 4; i++)
        join(l, joint_on(ZOE_JOINT_HINGE, kind == NO_KNUCKLES ? car : car + 5 + i, car + 1 + i,
                         corner_at(i, 0.9F)));
    /* A tyre resists with about 220 N m. */
    const zoe_motor rack = {ZOE_MOTOR_POSITION, .speed = 1, .position = 0.15F, .max_force = 5000};
    for (uint32_t i = 0; i < 4 && kind != NO_KNUCKLES; i++) {
        zoe_joint_desc pin =
            about(joint_on(ZOE_JOINT_HINGE, car, car + 5 + i, corner_at(i, 0.765F)), v3(0, 1, 0));
        join(l, kind == STEERED_FRONT && i >= 2 ? driven(pin, rack) : limited(pin, -1e-3F, 1e-3F));
    }
    return car;
}

static void a_heavy_car_rolls_level_on_light_wheels(lab *l) {
    const vec3 axle = v3(0, 0, 1);
    for (steering kind = NO_KNUCKLES; kind <= LOCKED_KNUCKLES; kind++) {
        begin(l, on_earth(), "%s knuckles", kind == NO_KNUCKLES ? "no" : "locked");
        put_floor(l);
        zoe_body_id car = put_car(l, ball_at(l, 0.35F, v3_all(0)), kind, 5);
        play(l, 300);
        double camber = 0;
        for (zoe_body_id wheel = car + 1; wheel <= car + 4; wheel++)
            camber = greater(camber,
                             degrees_between(heading_of(l, wheel, axle), heading_of(l, car, axle)));
        expect_between("sag, m", 0.6F - place_of(l, car).y, -0.02, 0.02);
        expect_at_most("camber, degrees", camber, 2);
        expect_between("speed, m/s", speed_of(l, car), 4.75, 5.05);
    }
}

/* The radius should be 2.6 m / tan 0.15, which is 17.2 m. */
static void a_heavy_car_steers_by_light_knuckles(lab *l) {
    begin(l, on_earth(), "0.15 rad");
    put_floor(l);
    zoe_body_desc disc = body_at(make_rod(l->f, ZOE_SHAPE_CYLINDER, 0.35F, 0.1F), 0, 0, 0);
    zoe_body_id car = put_car(l, turned(disc, turn_about(v3(1, 0, 0), PI_F / 2)), STEERED_FRONT, 7);
    play(l, 360);
    vec3 axle = quat_unrotate(state_of(l, car).rotation, heading_of(l, car + 7, v3(0, 0, 1)));
    expect_between("angle, rad", atan2f(axle.x, axle.z), 0.13, 0.17);
    expect_between("radius, m", speed_of(l, car) / spin_of(l, car).y, 15, 21);
}

/* Three level links of 1 m and 10 kg hold 20 kg. */
static void a_long_arm_holds_its_payload(lab *l) {
    const zoe_motor hold = {ZOE_MOTOR_POSITION, .speed = 1, .max_force = 1e5F};
    for (int motors = 0; motors <= 1; motors++) {
        begin(l, on_earth(), "by %s", motors ? "motors" : "limits");
        zoe_body_id hook = put_hook(l);
        for (int i = 0; i < 3; i++)
            put_weight(l, make_box(l->f, 0.5F, 0.05F, 0.05F), 10, 0.5 + i, 0);
        zoe_body_id payload = put_weight(l, make_ball(l->f, 0.1F), 20, 3.1, 0);
        for (uint32_t i = 0; i < 4; i++) {
            zoe_joint_desc hinge = joint_at(ZOE_JOINT_HINGE, hook + i, hook + i + 1, i, 0, 0);
            join(l, motors ? driven(hinge, hold) : limited(hinge, -1e-4F, 1e-4F));
        }
        play(l, 119);
        float lowest = FLT_MAX, highest = -FLT_MAX, last = 0;
        for (int tick = 120; tick <= 480; tick++) {
            play(l, 1);
            last = place_of(l, payload).y;
            lowest = min_f(lowest, last);
            highest = max_f(highest, last);
        }
        expect_between("droop, m", -last, -0.03, 0.03);
        expect_at_most("sway after 2 s, m", max_f(highest - last, last - lowest), 0.005);
    }
}

/* The top cube, of 1 kg like the rest, has just lost a load that had raised the stack's effort. */
static zoe_body_id put_relieved_stack(lab *l, int cubes, float load) {
    zoe_body_id top = put_floor(l);
    for (int i = 0; i < cubes; i++)
        top = put_weight(l, l->cube, 1, 0, 0.5 + i);
    zoe_body_id weight = put_weight(l, l->cube, load, 0, 0.5 + cubes);
    play(l, 180);
    expect_between("effort under the load", info_of(l, top).effort, 2, 256);
    assert_ok(zoe_despawn(l->edits, weight));
    return top;
}

/* It has a third of a second to give back its sag. Only a stack that is kept awake shows every drop
 * of the level. */
static void a_stack_does_not_breathe_as_its_effort_falls(lab *l) {
    static const int heights[] = {1, 3, 5, 10};
    zoe_settings settings = on_earth();
    for (size_t i = 0; i < 2 * COUNT_OF(heights); i++) {
        settings.sleep = i % 2;
        begin(l, settings, "%d cubes, sleep %u", heights[i / 2], settings.sleep);
        zoe_body_id top = put_relieved_stack(l, heights[i / 2], 300);
        uint32_t raised = info_of(l, top).effort;
        play(l, 20);
        vec3 rested = place_of(l, top);
        double moved = 0;
        for (int tick = 0; tick < 360; tick++) {
            play(l, 1);
            moved = greater(moved, distance_from(l, top, rested));
        }
        expect_at_most("top moved, m", moved, 0.001);
        if (settings.sleep)
            expect_at_most("bodies awake", zoe_world_awake_count(l->world), 0);
        else
            expect_at_most("share of effort left", info_of(l, top).effort / (double)raised, 0.5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(a_heavy_cube_lands_dead_on_a_light_one),
        TRIAL(a_wedged_box_is_not_thrown),
        TRIAL(a_small_heavy_cube_does_not_sink_into_a_light_one),
        TRIAL(a_wrecking_ball_hardly_stretches_its_chain),
        TRIAL(a_chain_swings_a_load_and_gains_nothing),
        TRIAL(a_bridge_bears_a_load_and_hardly_stretches),
        TRIAL(a_heavy_car_rolls_level_on_light_wheels),
        TRIAL(a_heavy_car_steers_by_light_knuckles),
        TRIAL(a_long_arm_holds_its_payload),
        TRIAL(a_stack_does_not_breathe_as_its_effort_falls),
    };
    return RUN_TRIALS(tests);
}
