/* A valid world that blows up does not crash, harm a bystander or become a world that will not
 * load. What blows up may itself be despawned. */
#include "props.h"

static void assert_reloads(lab *l) {
    size_t count = 0;
    const zoe_event *events = zoe_world_events(l->world, &count);
    for (size_t i = 0; i < count; i++)
        assert_finite(SUM_OF_PARTS(events[i].point) + SUM_OF_PARTS(events[i].normal) +
                      (double)events[i].speed + (double)events[i].impulse);
    zoe_bytes *saved = NULL;
    zoe_world *loaded = NULL;
    assert_ok(zoe_world_save(l->f->engine, l->world, NULL, &saved));
    if (zoe_world_load(l->f->engine, zoe_bytes_data(saved), zoe_bytes_size(saved), NULL, &loaded,
                       NULL) != ZOE_OK)
        fail_msg("%s", zoe_last_error());
    assert_int_equal(zoe_world_hash(loaded), zoe_world_hash(l->world));
    assert_ok(zoe_advance(l->f->engine, &loaded, NULL));
    zoe_world_release(loaded);
    zoe_bytes_destroy(saved);
}

static void run_and_reload(lab *l, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        run(l, 1);
        assert_reloads(l);
    }
}

/* Copies pinned at their centres, under 10^12 to 10^16 N m. Only a narrow band of torques lies
 * between a body that is sound and one that is despawned. */
static void put_whirled(lab *l, const zoe_shape *shape) {
    zoe_body_id hook = put_hook(l);
    for (int i = 0; i < 400; i++) {
        zoe_body_desc desc = apart(weighing(body_at(shape, 1, 0, 0), 1));
        desc.torque.x = (float)pow(10, 12 + i / 100.0);
        join(l, joint_on(ZOE_JOINT_BALL, hook, put(l, desc), v3(1, 0, 0)));
    }
}

static void a_blow_up_at_the_limit_does_not_crash(lab *l) {
    zoe_settings settings = on_earth();
    settings.limit_radius = 1.5F;
    zoe_shape_part wheel = part_at(make_rod(l->f, ZOE_SHAPE_CYLINDER, 0.5F, 0.1F), v3_all(0));
    const zoe_shape *shapes[] = {make_compound(l->f, &wheel, 1), wheel.shape, l->cube};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        begin(l, settings, "shape %zu", i);
        put_whirled(l, shapes[i]);
        run_and_reload(l, 5);
    }
}

static void a_world_loads_after_an_enormous_spin(lab *l) {
    const zoe_shape *shapes[] = {l->cube, l->ball, make_box(l->f, 0.1F, 0.5F, 0.3F)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        begin(l, on_earth(), "shape %zu", i);
        put_whirled(l, shapes[i]);
        run_and_reload(l, 3);
    }
}

/* The event's impulse fits a float, though the square of its force does not. */
static void a_world_loads_after_an_enormous_break(lab *l) {
    static const float masses[] = {1e19F, 1e20F};
    for (size_t i = 0; i < COUNT_OF(masses); i++) {
        begin(l, on_earth(), "%g kg", masses[i]);
        zoe_body_id weight = put_weight(l, l->ball, masses[i], 0, -1);
        zoe_joint_desc joint = joint_on(ZOE_JOINT_BALL, put_hook(l), weight, v3_all(0));
        joint.break_force = 1e6F;
        join(l, joint);
        run_and_reload(l, 2);
        assert_int_equal(l->seen[ZOE_EVENT_JOINT_BROKEN], 1);
    }
}

/* A bar on a ball joint is whirled to its end, 10 cm from a crate, which it may strike. */
static void a_blow_up_spares_a_bystander(lab *l) {
    static const float torques[] = {1e14F, 1e12F, 1e20F};
    for (size_t i = 0; i < COUNT_OF(torques); i++) {
        begin(l, on_earth(), "%g N m", torques[i]);
        zoe_body_id floor = put_floor(l);
        zoe_body_desc desc = weighing(box_at(l, v3(0.3F, 0.05F, 0.1F), v3(1, 0.5F, 0)), 1);
        desc.spin = v3(0, 1000, 1000);
        desc.torque = v3(torques[i], torques[i], 0);
        zoe_body_id bar = put(l, desc);
        zoe_body_id crate = put(l, body_at(l->cube, 1.9, 0.5, 0));
        join(l, joint_on(ZOE_JOINT_BALL, floor, bar, v3(0, 0.5F, 0)));
        run_and_reload(l, 120);
        expect_at_most("crates despawned", !zoe_world_has_body(l->world, crate), 0);
    }
}

static void one_far_body_changes_nothing(lab *l) {
    const zoe_shape *ball = make_ball(l->f, 0.4F);
    static const dvec3 places[] = {{1e8, 1e8, 1e8}, {-9e8, 5, 9e8}};
    for (size_t k = 0; k < COUNT_OF(places); k++) {
        begin(l, in_space(), "one at x = %g", places[k].x);
        zoe_body_id last = ZOE_NO_ID;
        for (int i = 0; i < 5000; i++) {
            int row = i / 20 % 20, layer = i / 400;
            zoe_body_desc desc = body_at(ball, 2 * (i % 20), 2 * row, 2 * layer);
            desc.position = i == 2500 ? places[k] : desc.position;
            last = put(l, moving(desc, v3(1, 0, 0)));
        }
        play(l, 6);
        expect_between("travel, m", place_of(l, last - 4999).x, 0.0999, 0.1001);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(a_world_loads_after_an_enormous_spin),  TRIAL(a_world_loads_after_an_enormous_break),
        TRIAL(a_blow_up_spares_a_bystander),          TRIAL(one_far_body_changes_nothing),
        TRIAL(a_blow_up_at_the_limit_does_not_crash),
    };
    return RUN_TRIALS(tests);
}
