/* The impulses that held a body before an edit do not fire it afterwards. */
#include "props.h"

/* That of a hop of 2 mm. */
static const double STIR = 0.2;

static zoe_settings wakeful(void) {
    zoe_settings settings = on_earth();
    settings.sleep = 0;
    return settings;
}

/* They may swing after that, but ever less. */
static void a_teleported_link_is_drawn_back(lab *l) {
    static const vec3 places[] = {{2, 1, 2}, {-0.5F, -6, 1}};
    for (int i = 0; i < 4; i++) {
        uint32_t count = i % 2 ? 6 : 1;
        vec3 to = places[i / 2];
        begin(l, on_earth(), "%s, to y = %g", i % 2 ? "chain" : "bob", to.y);
        zoe_body_id first = i % 2 ? put_chain(l, (chain){5, 0.04F, 1, 2, 0})
                                  : put(l, weighing(ball_at(l, 0.1F, v3(0, -1, 0)), 1));
        if (count == 1)
            join(l, joint_on(ZOE_JOINT_BALL, put_hook(l), first, v3_all(0)));
        play(l, 10);
        assert_ok(zoe_set_position(l->edits, first + count - 1, d3(to)));
        play(l, 109);
        peaks early = peaks_over(l, 180, first, count);
        peaks late = peaks_over(l, 301, first, count);
        expect_at_most("energy gained late, m", late.energy - early.energy, 0.1);
        expect_at_most("gap after 2 s, m", greater(early.gap, late.gap), 0.02);
    }
}

/* A tonne that has come to rest on the floor, or on a joint to its top. */
static zoe_body_id put_held_cube(lab *l, bool hung, const char *edit) {
    begin(l, wakeful(), "%s, %s", hung ? "hung" : "on the floor", edit);
    zoe_body_id id = put(l, body_at(l->cube, 0, hung ? -0.5 : 0.5, 0));
    if (hung)
        join(l, joint_on(ZOE_JOINT_BALL, put_hook(l), id, v3_all(0)));
    else
        put_floor(l);
    play(l, 60);
    return id;
}

static void a_body_made_lighter_stays_where_it_is(lab *l) {
    for (int hung = 0; hung <= 1; hung++) {
        zoe_body_id id = put_held_cube(l, hung, "given a mass of 1 kg");
        assert_ok(zoe_set_property(l->edits, id, ZOE_PROPERTY_MASS, 1));
        expect_at_most("top speed", peaks_over(l, 30, id, 1).speed, STIR);

        id = put_held_cube(l, hung, "given a density of 0.01");
        assert_ok(zoe_set_property(l->edits, id, ZOE_PROPERTY_DENSITY, 0.01F));
        expect_at_most("top speed", peaks_over(l, 30, id, 1).speed, STIR);

        id = put_held_cube(l, hung, "made a thin post");
        assert_ok(zoe_set_shape(l->edits, id, make_box(l->f, 0.05F, 0.5F, 0.05F)));
        expect_at_most("top speed", peaks_over(l, 30, id, 1).speed, STIR);
    }
}

/* A bar that a locked hinge held level is freed, and set hanging straight down. */
static void a_turned_body_is_not_fired_by_the_torque_that_held_it(lab *l) {
    begin(l, wakeful(), "bar on a locked hinge");
    zoe_body_id hook = put_hook(l);
    zoe_body_id bar = put(l, box_at(l, v3(0.5F, 0.05F, 0.05F), v3(0.5F, 0, 0)));
    zoe_joint_id hinge = join(l, limited(joint_on(ZOE_JOINT_HINGE, hook, bar, v3_all(0)), 0, 0));
    play(l, 60);
    assert_ok(zoe_set_joint_limits(l->edits, hinge, -ZOE_UNLIMITED, ZOE_UNLIMITED));
    zoe_pose hanging = {{0, -0.5, 0}, turn_about(v3(0, 0, 1), -PI_F / 2)};
    assert_ok(zoe_set_pose(l->edits, bar, hanging));
    expect_at_most("top speed", peaks_over(l, 30, bar, 1).speed, STIR);
}

/* It bore 20 times its own weight. */
static void a_body_that_loses_its_load_does_not_leap(lab *l) {
    for (int hung = 0; hung <= 1; hung++) {
        begin(l, wakeful(), "%s", hung ? "hung" : "on the floor");
        float side = hung ? -1 : 1;
        zoe_body_id base = hung ? put_hook(l) : put_floor(l);
        zoe_body_id bearer = put_weight(l, l->cube, 1, 0, side * 0.5);
        zoe_body_id load = put_weight(l, l->cube, 20, 0, side * 1.5);
        if (hung) {
            join(l, joint_on(ZOE_JOINT_BALL, base, bearer, v3_all(0)));
            join(l, joint_on(ZOE_JOINT_BALL, bearer, load, v3(0, -1, 0)));
        }
        play(l, 120);
        assert_ok(zoe_despawn(l->edits, load));
        expect_at_most("top speed", peaks_over(l, 30, bearer, 1).speed, STIR);
    }
}

/* Its joint bore 50 kg, and so did those above it, which no edit names. */
static void a_chain_whose_load_is_made_light_does_not_leap(lab *l) {
    begin(l, wakeful(), "four links of 5 kg");
    zoe_body_id first = put_chain(l, (chain){4, 0.04F, 5, 50, 0});
    play(l, 120);
    assert_ok(zoe_set_property(l->edits, first + 4, ZOE_PROPERTY_MASS, 0.05F));
    /* Five joints give back their stretch. */
    expect_at_most("top speed", peaks_over(l, 30, first, 5).speed, 5 * STIR);
}

static void a_small_chain_teleported_far_comes_back_gently(lab *l) {
    begin(l, on_earth(), "chain");
    zoe_body_id first = put_chain(l, (chain){4, 0.008F, 0.05F, 0.1F, 0});
    play(l, 10);
    assert_ok(zoe_set_position(l->edits, first + 4, (dvec3){8, 4, 8}));
    expect_at_most("speed, m/s", peaks_over(l, 600, first, 5).speed, 10);
    expect_at_most("gap, m", peaks_over(l, 60, first, 5).gap, 0.01);
}

static void a_limit_moved_past_a_slider_does_not_launch_it(lab *l) {
    static const float shifts[] = {0.005F, 0.027F, 0.24F};
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        begin(l, in_space(), "by %g m", shifts[i]);
        zoe_body_id rail = put_hook(l);
        zoe_body_id car = put(l, box_at(l, v3_all(0.1F), v3_all(0)));
        zoe_joint_id slider =
            join(l, limited(joint_on(ZOE_JOINT_SLIDER, rail, car, v3_all(0)), -5, 5));
        play(l, 10);
        assert_ok(zoe_set_joint_limits(l->edits, slider, shifts[i], 5));
        play(l, 60);
        expect_between("past the limit by, m", reading(l, slider).position - shifts[i], -0.002,
                       0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(a_teleported_link_is_drawn_back),
        TRIAL(a_body_made_lighter_stays_where_it_is),
        TRIAL(a_turned_body_is_not_fired_by_the_torque_that_held_it),
        TRIAL(a_body_that_loses_its_load_does_not_leap),
        TRIAL(a_chain_whose_load_is_made_light_does_not_leap),
        TRIAL(a_small_chain_teleported_far_comes_back_gently),
        TRIAL(a_limit_moved_past_a_slider_does_not_launch_it),
    };
    return RUN_TRIALS(tests);
}
