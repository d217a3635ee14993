/* Particles heed joints and the world's limit as other bodies do. */
#include "props.h"

static zoe_body_id put_particle(lab *l, float radius, vec3 at) {
    return put(l, particle_at(make_ball(l->f, radius), at.x, at.y, at.z));
}

static void a_towed_rope_of_particles_keeps_its_length(lab *l) {
    for (int pace = 3; pace <= 10; pace += 7) {
        begin(l, in_space(), "%d m/s", pace);
        zoe_body_desc tug = moving(kinematic_at(l->ball, 0, 0, 0), v3((float)pace, 0, 0));
        tug.mask = 0;
        zoe_body_id head = put(l, tug);
        for (int i = 1; i <= 10; i++)
            put_particle(l, 0.1F, v3((float)-i, 0, 0));
        for (uint32_t i = 0; i < 10; i++)
            join(l,
                 rod_between(head + i, head + i + 1, v3(-(float)i, 0, 0), v3(-1 - (float)i, 0, 0)));
        play(l, 240);
        expect_between("length, m", place_of(l, head).x - place_of(l, head + 10).x, 9.9, 10.1);
    }
}

/* Two balls 1 m across, 0.6 m apart, on a rod or on a slack rope. */
static void joined_particles_collide_only_if_their_joint_says_so(lab *l) {
    static const char *const ties[] = {"rod", "rope", "rope that lets them collide"};
    for (int i = 0; i < 6; i++) {
        int tie = i % 3;
        begin(l, in_space(), "a %s to a %s", ties[tie], i < 3 ? "particle" : "dynamic body");
        vec3 at = v3(-0.6F, 0, 0);
        zoe_body_id a = put_particle(l, 0.5F, v3_all(0));
        zoe_body_id b = i < 3 ? put_particle(l, 0.5F, at) : put(l, ball_at(l, 0.5F, at));
        zoe_joint_desc joint = rod_between(a, b, v3_all(0), at);
        joint.flags = tie == 2 ? ZOE_JOINT_COLLIDE : 0;
        join(l, tie == 0 ? joint : limited(joint, 0, 1.2F));
        play(l, 60);
        double distance = distance_from(l, a, place_of(l, b));
        expect_between("distance, m", distance, tie == 2 ? 0.99 : 0.599, tie == 2 ? 1.21 : 0.601);
    }
}

/* Let go from level, it passes the bottom at sqrt(2 g L). */
static void a_particle_swings_as_a_point_pendulum(lab *l) {
    begin(l, on_earth(), "2 m rod");
    zoe_body_id bob = put_particle(l, 0.1F, v3(2, 0, 0));
    zoe_joint_id rod = join(l, rod_between(put_hook(l), bob, v3_all(0), v3(2, 0, 0)));
    peaks most = peaks_over(l, 600, bob, 1);
    expect_between("share of the right top speed", most.speed / sqrt(4 * G), 0.99, 1.005);
    expect_at_most("greatest energy, m", most.energy, 0.01);
    expect_between("length, m", reading(l, rod).position, 1.99, 2.01);
}

static void a_particle_and_the_body_that_it_tows_keep_their_momentum(lab *l) {
    begin(l, in_space(), "1 kg tows 3");
    zoe_body_id tug = put(l, moving(weighing(particle_at(l->ball, 0, 0, 0), 1), v3(8, 0, 0)));
    zoe_body_id barge = put_weight(l, l->cube, 3, -2, 0);
    join(l, rod_between(tug, barge, v3_all(0), v3(-2, 0, 0)));
    play(l, 60);
    expect_between("speed of the particle", velocity_of(l, tug).x, 1.98, 2.02);
    expect_between("speed of the body", velocity_of(l, barge).x, 1.98, 2.02);
}

/* How far any of some particles of radius 0.2 m is outside a limit about the origin. */
static double furthest_out(const lab *l, zoe_body_id first, uint32_t count, double limit) {
    double furthest = 0;
    for (uint32_t i = 0; i < count; i++)
        furthest = greater(furthest, distance_from(l, first + i, v3_all(0)));
    return furthest + 0.2 - limit;
}

/* They settle in it as in a bowl. */
static void pressed_particles_stay_in_their_circle_or_sphere(lab *l) {
    static const struct {
        uint32_t count, across, up;
        float limit;
    } crowds[] = {{1500, 40, 40, 13}, {512, 8, 8, 3.4F}};
    const zoe_shape *unit = make_ball(l->f, 0.2F);
    for (int i = 0; i < 2; i++) {
        zoe_settings settings = on_earth();
        settings.planar = i == 0;
        settings.limit_radius = crowds[i].limit;
        begin(l, settings, "%u in a %s", crowds[i].count, i == 0 ? "circle" : "sphere");
        uint32_t across = crowds[i].across, up = crowds[i].up;
        zoe_body_id last = ZOE_NO_ID;
        for (uint32_t k = 0; k < crowds[i].count; k++) {
            uint32_t row = k / across % up, layer = k / (across * up);
            last = put(l, particle_at(unit, 0.44 * (k % across - across / 2.0),
                                      0.44 * (row - up / 2.0), i == 0 ? 0 : 0.44 * (layer - 4.0)));
        }
        play(l, 600);
        expect_at_most(
            "outside by, m",
            furthest_out(l, last + 1 - crowds[i].count, crowds[i].count, crowds[i].limit), 0.001);
    }
}

/* One is thrown at the limit, or held against it by a hundred times its weight. */
static void no_speed_or_force_takes_a_particle_out_of_the_limit(lab *l) {
    for (int i = 0; i < 6; i++) {
        zoe_settings settings = on_earth();
        settings.limit_radius = 3;
        begin(l, settings, "%s, way %d", i % 2 ? "pushed" : "thrown", i / 2);
        zoe_body_desc desc = weighing(particle_at(make_ball(l->f, 0.2F), 1, 0.5, -0.5), 1);
        vec3 way = any_direction(l->f);
        desc.force = v3_scale(way, i % 2 ? 981 : 0);
        zoe_body_id id = put(l, moving(desc, v3_scale(way, i % 2 ? 0 : 50)));
        double furthest = -1;
        for (int tick = 0; tick < 120; tick++) {
            play(l, 1);
            furthest = greater(furthest, furthest_out(l, id, 1, 3));
        }
        expect_at_most("outside by, m", furthest, 0.001);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(a_towed_rope_of_particles_keeps_its_length),
        TRIAL(joined_particles_collide_only_if_their_joint_says_so),
        TRIAL(a_particle_swings_as_a_point_pendulum),
        TRIAL(a_particle_and_the_body_that_it_tows_keep_their_momentum),
        TRIAL(pressed_particles_stay_in_their_circle_or_sphere),
        TRIAL(no_speed_or_force_takes_a_particle_out_of_the_limit),
    };
    return RUN_TRIALS(tests);
}
