/* At the default settings, what flies or turns fast meets what is in its way. The twelve tries of a
 * scene meet at twelve moments of a tick. */
#include "props.h"

/* It turns about its middle, and the ball lies at 0.8 of its half length. */
typedef struct bat {
    const char *name;
    float half_length, half_thickness, ball_radius, rate;
} bat;

static void swing(lab *l, const bat *b, bool kinematic) {
    const vec3 axis = v3(0, 0, 1);
    const vec3 half = v3(b->half_length, b->half_thickness, 2 * b->half_thickness);
    float arm = 0.8F * b->half_length;
    /* The face meets the ball by this angle sooner than the middle would. */
    float early = asinf((b->half_thickness + b->ball_radius) / arm);
    int missed = 0;
    double error = 0;
    for (int i = 0; i < 12; i++) {
        begin(l, weightless(), "%s %s", kinematic ? "kinematic" : "dynamic", b->name);
        float angle = 0.6F + b->rate / 60 * (float)i / 12;
        vec3 out = v3(cosf(angle), sinf(angle), 0);
        zoe_body_desc desc = made_of(box_at(l, half, v3_all(0)), 0, 0);
        desc.motion = kinematic ? ZOE_MOTION_KINEMATIC : ZOE_MOTION_DYNAMIC;
        put(l, spinning(weighing(desc, kinematic ? 0 : 100), v3_scale(axis, b->rate)));
        desc = weighing(ball_at(l, b->ball_radius, v3_scale(out, arm)), 0.1F);
        desc.restitution = 0.5F;
        zoe_body_id ball = put(l, desc);
        play(l, 4);
        vec3 flight = velocity_of(l, ball);
        vec3 face = quat_rotate(turn_about(axis, angle - early), v3(0, 1, 0));
        if (v3_dot(flight, v3_cross(axis, out)) < 0.5F * b->rate * arm)
            missed++;
        else
            error = greater(error, degrees_between(flight, face));
    }
    expect_at_most("missed, of 12", missed, 0);
    expect_at_most("worst error of direction, degrees", error, 5);
}

static void a_bat_and_a_flipper_send_a_ball_off_square_to_their_face(lab *l) {
    static const bat bats[] = {{"bat", 1, 0.03F, 0.037F, 30},
                               {"flipper", 0.08F, 0.006F, 0.0135F, 40}};
    for (size_t i = 0; i < COUNT_OF(bats); i++) {
        swing(l, &bats[i], false);
        swing(l, &bats[i], true);
    }
}

static zoe_body_id put_bullet(lab *l, float x, float pace) {
    return put(l, moving(weighing(ball_at(l, 0.01F, v3(x, 0.1F, 0.2F)), 0.01F), v3(pace, 0, 0)));
}

typedef enum target {
    LOOSE_SHEET,
    HINGED_DOOR,
    OTHER_BULLET
} target;

static zoe_body_id put_target(lab *l, target kind, float pace) {
    if (kind == OTHER_BULLET)
        return put_bullet(l, 2, -pace);
    if (kind == LOOSE_SHEET)
        return put(l,
                   moving(weighing(box_at(l, v3(0.01F, 0.5F, 0.5F), v3_all(0)), 5), v3(-5, 0, 1)));
    zoe_body_id door = put_weight(l, make_box(l->f, 0.02F, 1, 0.45F), 20, 0, 0);
    join(l, about(joint_at(ZOE_JOINT_HINGE, put_hook(l), door, 0, 0, -0.45), v3(0, 1, 0)));
    return door;
}

static void bullets_stop_at_thin_moving_bodies(lab *l) {
    static const char *const names[] = {"a loose sheet", "a hinged door", "another bullet"};
    for (int pace = 100; pace <= 400; pace *= 4)
        for (target kind = LOOSE_SHEET; kind <= OTHER_BULLET; kind++) {
            int passed = 0;
            for (int i = 0; i < 12; i++) {
                begin(l, weightless(), "%d m/s at %s", pace, names[kind]);
                zoe_body_id shot = put_bullet(l, -2 - (float)(pace * i) / (60 * 12), (float)pace);
                zoe_body_id mark = put_target(l, kind, (float)pace);
                play(l, 6);
                passed += place_of(l, shot).x > place_of(l, mark).x + 0.1F;
            }
            expect_at_most("passed, of 12", passed, 0);
        }
}

/* It starts with a lean of 14 degrees. */
/* It is at rest when the tick begins, so nothing warns the floor of it. */
static void a_ball_that_is_struck_towards_a_mesh_stays_above_it(lab *l) {
    static const float paces[] = {50, 400, 1000};
    for (size_t k = 0; k < COUNT_OF(paces); k++)
        for (int i = 0; i < 12; i++) {
            begin(l, weightless(), "%g m/s, try %d", paces[k], i);
            put(l, hilly_floor(l->f, (hills){.type = ZOE_SHAPE_MESH, .cells = 4, .cell = 5}));
            zoe_body_id struck = put(l, made_of(ball_at(l, 0.05F, v3(0.3F, 0.4F, 0.1F)), 0, 1));
            vec3 from = v3(0.3F, 1 + paces[k] / 60 * (float)i / 12, 0.1F);
            put(l, moving(made_of(ball_at(l, 0.05F, from), 0, 1), v3(0, -paces[k], 0)));
            float lowest = FLT_MAX;
            for (int tick = 0; tick < 6; tick++) {
                play(l, 1);
                lowest = min_f(lowest, place_of(l, struck).y);
            }
            expect_between("lowest centre, m", lowest, 0, DBL_MAX);
            float rise = velocity_of(l, struck).y + velocity_of(l, struck + 1).y;
            expect_between("share of momentum turned back", rise / paces[k], 0.95, 1.01);
        }
}

static void a_fast_top_stays_on_its_tip(lab *l) {
    const vec3 up = v3(0, 1, 0);
    const quat tilt = turn_about(v3(0, 0, 1), 0.25F);
    vec3 points[9] = {{0, 0, 0}};
    for (int i = 0; i < 8; i++)
        points[i + 1] = v3(2 * cosf(PI_F / 4 * (float)i), 2, 2 * sinf(PI_F / 4 * (float)i));
    const zoe_body_desc cone = turned(body_at(make_hull(l->f, points, 9), 0, 0, 0), tilt);
    for (int rate = 40; rate <= 75; rate += 35) {
        begin(l, on_earth(), "%d rad/s", rate);
        put_floor(l);
        zoe_body_id top = put(l, spinning(cone, v3_scale(quat_rotate(tilt, up), (float)rate)));
        double wander = 0, lean = 0;
        for (int tick = 0; tick < 480; tick++) {
            play(l, 1);
            wander = greater(wander, distance_from(l, top, v3_all(0)));
            lean = greater(lean, degrees_between(heading_of(l, top, up), up));
        }
        expect_at_most("tip wandered, m", wander, 1);
        expect_at_most("lean, degrees", lean, 20);
    }
}

/* It meets several walls in each tick. */
static void shoot_ball_in_pen(lab *l, vec3 launch) {
    begin(l, weightless(), "%.0f m/s", (double)v3_length(launch));
    for (int side = -1; side <= 1; side += 2)
        put_wall(l, v3(1.2F, 1, 0.1F), v3(0, 0, (float)side));
    for (int side = -1; side <= 1; side += 2)
        put_wall(l, v3(0.1F, 1, 1.2F), v3((float)side, 0, 0));
    zoe_body_id ball = put(l, moving(made_of(ball_at(l, 0.1F, v3_all(0)), 0, 1), launch));
    float change = 0, furthest = 0;
    for (int tick = 0; tick < 600; tick++) {
        play(l, 1);
        vec3 out = v3_abs(place_of(l, ball));
        change = max_f(change, fabsf(speed_of(l, ball) / v3_length(launch) - 1));
        furthest = max_f(furthest, max_f(out.x, out.z));
    }
    expect_at_most("share of speed gained or lost", change, 0.02);
    expect_at_most("furthest out, m", furthest, 0.9);
}

static void a_fast_elastic_ball_stays_in_its_pen_and_keeps_its_speed(lab *l) {
    shoot_ball_in_pen(l, v3(-230, 0, -110));
    shoot_ball_in_pen(l, v3(-153.6F, 0, 93.8F));
    shoot_ball_in_pen(l, v3(37, 0, 93));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(a_bat_and_a_flipper_send_a_ball_off_square_to_their_face),
        TRIAL(bullets_stop_at_thin_moving_bodies),
        TRIAL(a_ball_that_is_struck_towards_a_mesh_stays_above_it),
        TRIAL(a_fast_top_stays_on_its_tip),
        TRIAL(a_fast_elastic_ball_stays_in_its_pen_and_keeps_its_speed),
    };
    return RUN_TRIALS(tests);
}
