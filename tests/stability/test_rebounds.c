/* No bounce gives back more than it took. */
#include "props.h"
#include "trial.h"

static void expect_no_gain(lab *l, zoe_body_id first, uint32_t count, double share) {
    commit(l);
    double before = peaks_now(l, first, count).energy;
    expect_at_most("share of energy gained", peaks_over(l, 900, first, count).energy / before - 1,
                   share);
}

static void tumbling_elastic_bodies_gain_nothing(lab *l) {
    for (int i = 0; i < 64; i++) {
        bool is_box = i % 2;
        begin(l, on_earth(), "%s %d", is_box ? "box" : "cylinder", i / 2);
        put_floor(l);
        const zoe_shape *shape = is_box ? make_box(l->f, 0.2F, 0.2F, 0.2F)
                                        : make_rod(l->f, ZOE_SHAPE_CYLINDER, 0.2F, 0.2F);
        zoe_body_desc desc = body_at(shape, 0, 2, 0);
        desc.rotation = any_rotation(l->f);
        desc.restitution = i % 8 < 4 ? 1 : 0.9F;
        desc.friction = i % 4 < 2 ? 0 : 0.6F;
        expect_no_gain(l, put(l, desc), 1, 0.02);
    }
}

static void welded_balls_of_unequal_mass_gain_nothing(lab *l) {
    static const float masses[] = {0.1F, 3, 10, 30};
    for (size_t i = 0; i < COUNT_OF(masses); i++) {
        begin(l, on_earth(), "%g kg on 1 kg", masses[i]);
        put_floor(l);
        zoe_body_desc ball = weighing(ball_at(l, 0.25F, v3(0, 2.25F, 0)), 1);
        ball.restitution = 1;
        ball.friction = 0;
        zoe_body_id low = put(l, ball);
        ball.position.y += 0.5;
        join(l, joint_on(ZOE_JOINT_WELD, low, put(l, weighing(ball, masses[i])), v3(0, 2.5F, 0)));
        expect_no_gain(l, low, 2, 0.02);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(tumbling_elastic_bodies_gain_nothing),
        TRIAL(welded_balls_of_unequal_mass_gain_nothing),
    };
    return RUN_TRIALS(tests);
}
