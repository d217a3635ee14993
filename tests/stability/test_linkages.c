/* At the default settings, bodies on many joints hold together when they are thrown or driven. */
#include "props.h"
#include "random_parts.h"

enum {
    BONES = 11
};

/* A capsule, upright or along x. */
static zoe_body_id put_bone(lab *l, float radius, float half, float x, float y, bool upright) {
    zoe_body_desc bone = body_at(make_rod(l->f, ZOE_SHAPE_CAPSULE, radius, half), x, y, 0);
    return put(l, turned(bone, turn_about(v3(0, 0, 1), upright ? 0 : PI_F / 2)));
}

static void join_socket(lab *l, zoe_body_id a, zoe_body_id b, vec3 at, vec3 axis, float swing,
                        float twist) {
    zoe_joint_desc socket = limited(about(joint_on(ZOE_JOINT_BALL, a, b, at), axis), -twist, twist);
    socket.swing_limit = swing;
    join(l, socket);
}

/* An elbow or a knee, between a bone and the next. */
static void join_elbow(lab *l, zoe_body_id upper, vec3 at, vec3 axis) {
    join(l, limited(about(joint_on(ZOE_JOINT_HINGE, upper, upper + 1, at), axis), 0, 2.3F));
}

/* It stands on y = 0 with its arms out. The ids of its bones count up from the one returned. */
static zoe_body_id put_ragdoll(lab *l) {
    const vec3 up = v3(0, 1, 0);
    zoe_body_id pelvis = put_bone(l, 0.1F, 0.07F, 0, 0.99F, false);
    zoe_body_id chest = put_bone(l, 0.13F, 0.08F, 0, 1.3F, true);
    zoe_body_id head = put_bone(l, 0.1F, 0.02F, 0, 1.65F, true);
    for (int i = 0; i < 2; i++) {
        float side = i ? 1 : -1;
        put_bone(l, 0.05F, 0.1F, 0.3F * side, 1.42F, false);
        put_bone(l, 0.045F, 0.12F, 0.62F * side, 1.42F, false);
        put_bone(l, 0.07F, 0.13F, 0.1F * side, 0.68F, true);
        put_bone(l, 0.055F, 0.18F, 0.1F * side, 0.235F, true);
    }
    join_socket(l, pelvis, chest, v3(0, 1.09F, 0), up, 0.5F, 0.5F);
    join_socket(l, chest, head, v3(0, 1.52F, 0), up, 0.7F, 1);
    for (uint32_t i = 0; i < 2; i++) {
        float side = i ? 1 : -1;
        zoe_body_id arm = head + 1 + 4 * i;
        join_socket(l, chest, arm, v3(0.15F * side, 1.42F, 0), v3(side, 0, 0), 1.5F, 0.9F);
        join_elbow(l, arm, v3(0.45F * side, 1.42F, 0), v3(0, -side, 0));
        join_socket(l, pelvis, arm + 2, v3(0.1F * side, 0.88F, 0), up, 1.2F, 0.4F);
        join_elbow(l, arm + 2, v3(0.1F * side, 0.475F, 0), v3(1, 0, 0));
    }
    return pelvis;
}

/* The wall is 2 cm thick. It stands on any side of the doll, so any limb may strike first. */
static void a_ragdoll_thrown_at_a_thin_wall_stays_whole_and_in_front_of_it(lab *l) {
    const zoe_shape *sheet = make_box(l->f, 0.01F, 100, 100);
    for (int i = 0; i < 30; i++) {
        int pace = 10 + 10 * (i % 5);
        begin(l, on_earth(), "%d m/s, way %d", pace, i / 5);
        quat facing = even_rotation(l->f);
        vec3 ahead = quat_rotate(facing, v3(1, 0, 0));
        vec3 wall = v3_step(v3(0, 1, 0), ahead, between(l->f, 1.5F, 2.5F));
        put(l, turned(fixed_at(sheet, wall.x, wall.y, wall.z), facing));
        zoe_body_id doll = put_ragdoll(l);
        for (uint32_t k = 0; k < BONES; k++)
            assert_ok(zoe_set_velocity(l->edits, doll + k, v3_scale(ahead, (float)pace)));
        double gap = 0, nearest = DBL_MAX;
        for (int tick = 0; tick < 45; tick++) {
            gap = greater(gap, peaks_over(l, 1, doll, BONES).gap);
            for (uint32_t k = 0; k < BONES; k++)
                nearest = lesser(nearest, v3_dot(v3_sub(wall, place_of(l, doll + k)), ahead));
        }
        expect_at_most("widest gap, m", gap, 0.03);
        expect_between("nearest centre to the wall's, m", nearest, 0.01, 0.3);
    }
}

/* The lengths of a crank and rocker, m. The crank turns about the origin, and the rocker about a
 * pivot on the x axis. */
#define CRANK 0.3F
#define COUPLER 1.0F
#define ROCKER 0.7F
#define FRAME 0.9F

static vec3 crank_tip(double angle) {
    return v3(CRANK * (float)cos(angle), CRANK * (float)sin(angle), 0);
}

/* Where the circles of the coupler and the rocker cross, on the upper side. */
static vec3 rocker_tip(double angle) {
    vec3 across = v3_sub(v3(FRAME, 0, 0), crank_tip(angle));
    float span = v3_length(across);
    float along = (COUPLER * COUPLER - ROCKER * ROCKER + span * span) / (2 * span);
    float aside = sqrtf(COUPLER * COUPLER - along * along);
    vec3 foot = v3_step(crank_tip(angle), across, along / span);
    return v3_step(foot, v3(-across.y, across.x, 0), aside / span);
}

static zoe_body_id put_bar(lab *l, vec3 from, vec3 to, float mass) {
    vec3 along = v3_sub(to, from);
    zoe_body_desc bar =
        box_at(l, v3(v3_length(along) / 2, 0.02F, 0.02F), v3_step(from, along, 0.5F));
    bar.rotation = turn_about(v3(0, 0, 1), atan2f(along.y, along.x));
    return put(l, apart(weighing(bar, mass)));
}

static void drive_four_bar(lab *l, float rate, float rocker_mass) {
    begin(l, on_earth(), "%g rad/s, a rocker of %g kg", rate, rocker_mass);
    const vec3 pins[] = {v3_all(0), crank_tip(0), rocker_tip(0), v3(FRAME, 0, 0)};
    zoe_body_id frame = put_hook(l);
    for (int i = 0; i < 3; i++)
        put_bar(l, pins[i], pins[i + 1], i == 2 ? rocker_mass : 1);
    zoe_joint_id hinges[4];
    for (uint32_t i = 0; i < 4; i++)
        hinges[i] = join(l, joint_on(ZOE_JOINT_HINGE, frame + i, frame + (i + 1) % 4, pins[i]));
    double gap = 0, error = 0, run_up = 0;
    for (int tick = 1; tick <= 300; tick++) {
        /* It takes a second to come up to speed. */
        const zoe_motor motor = {ZOE_MOTOR_SPEED, rate * (float)tick / 60, .max_force = 1e4F};
        if (tick <= 60)
            assert_ok(zoe_set_joint_motor(l->edits, hinges[0], motor));
        gap = greater(gap, peaks_over(l, 1, frame + 1, 3).gap);
        double angle = reading(l, hinges[0]).position;
        vec3 tip = d3_round(reading(l, hinges[2]).anchor_b);
        error = greater(error, (double)v3_length(v3_sub(tip, rocker_tip(angle))));
        if (tick == 60)
            run_up = angle;
    }
    expect_at_most("widest gap, m", gap, 0.005);
    expect_at_most("rocker's tip is off by, m", error, 0.01);
    expect_between("share of the motor's turns",
                   (reading(l, hinges[0]).position - run_up) / (4 * rate), 0.99, 1.01);
}

static void a_driven_four_bar_linkage_stays_closed_and_follows_its_closed_form(lab *l) {
    drive_four_bar(l, 2, 1);
    drive_four_bar(l, 2, 20);
    drive_four_bar(l, 10, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(a_ragdoll_thrown_at_a_thin_wall_stays_whole_and_in_front_of_it),
        TRIAL(a_driven_four_bar_linkage_stays_closed_and_follows_its_closed_form),
    };
    return RUN_TRIALS(tests);
}
