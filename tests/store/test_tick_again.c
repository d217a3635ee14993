/* The whole tick is the oracle. ZOE_TEST_WORLDS and ZOE_TEST_SEED choose the random towns. */
#include "specials.h"
#include "stored.h"
#include "town.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    KEPT = 8
};

/* A game's own ring: `edits[k]` lead from `worlds[k]`. */
typedef struct ring {
    playground *p;
    zoe_world *worlds[KEPT + 1];
    zoe_edits *edits[KEPT];
    uint64_t ran, awake; /* Sums of bodies over the ticks that were run again. */
} ring;

static uint64_t bodies_run(const playground *p) {
    zoe_tick_stats stats = ZOE_TICK_STATS_INIT;
    MUST(zoe_engine_stats(p->engine, &stats));
    return stats.bodies;
}

/* Takes the playground's edits, and leaves it an empty list that goes on with the same ids. */
static zoe_edits *take_edits(playground *p) {
    zoe_edits *taken = NULL;
    MUST(zoe_edits_create(p->engine, NULL, 0, &taken));
    MUST(zoe_edits_append(taken, p->edits));
    zoe_edits_clear(p->edits);
    return taken;
}

static void look_at(playground *p, const zoe_world *world) {
    zoe_world *old = p->world;
    p->world = zoe_world_retain(world);
    zoe_world_release(old);
}

static void advance(ring *r) {
    zoe_world_release(r->worlds[0]);
    zoe_edits_destroy(r->edits[0]);
    memmove(r->worlds, r->worlds + 1, KEPT * sizeof(zoe_world *));
    memmove(r->edits, r->edits + 1, (KEPT - 1) * sizeof(zoe_edits *));
    r->edits[KEPT - 1] = take_edits(r->p);
    MUST(zoe_tick(r->p->engine, r->worlds[KEPT - 1], r->edits[KEPT - 1], &r->worlds[KEPT]));
    look_at(r->p, r->worlds[KEPT]);
}

static ring open_ring(playground *p) {
    ring r = {.p = p, .worlds[KEPT] = zoe_world_retain(p->world)};
    for (int k = 0; k < KEPT; k++)
        advance(&r);
    return r;
}

static void close_ring(ring *r) {
    for (int k = 0; k <= KEPT; k++)
        zoe_world_release(r->worlds[k]);
    for (int k = 0; k < KEPT; k++)
        zoe_edits_destroy(r->edits[k]);
}

/* Takes over `world`, and gives the tick the playground's edits. */
static void correct(ring *r, int first, zoe_world *world) {
    playground *p = r->p;
    for (int k = first; k < KEPT; k++) {
        zoe_edits *edits = k == first ? take_edits(p) : r->edits[k];
        const zoe_past_tick past = {r->worlds[k], r->edits[k], r->worlds[k + 1]};
        zoe_world *whole = NULL;
        zoe_world *next = NULL;
        MUST(zoe_tick(p->engine, world, edits, &whole));
        r->awake += bodies_run(p);
        MUST(zoe_tick_again(p->engine, world, edits, &past, &next));
        r->ran += bodies_run(p);
        must_match(whole, next);
        assert_int_equal(zoe_world_awake_count(whole), zoe_world_awake_count(next));
        zoe_world_release(whole);
        zoe_world_release(r->worlds[k]);
        if (k == first)
            zoe_edits_destroy(r->edits[k]);
        r->worlds[k] = world;
        r->edits[k] = edits;
        world = next;
    }
    zoe_world_release(r->worlds[KEPT]);
    r->worlds[KEPT] = world;
    look_at(p, world);
}

static zoe_world *loaded_copy(const playground *p, const zoe_world *world) {
    zoe_bytes *bytes = NULL;
    zoe_world *copy = NULL;
    MUST(zoe_world_save(p->engine, world, NULL, &bytes));
    MUST(
        zoe_world_load(p->engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), NULL, &copy, NULL));
    zoe_bytes_destroy(bytes);
    return copy;
}

static void correct_at_random(ring *r) {
    playground *p = r->p;
    int first = (int)choose_one(p, KEPT);
    look_at(p, r->worlds[first]);
    zoe_world *world = choose_one(p, 10) ? zoe_world_retain(p->world) : loaded_copy(p, p->world);
    if (choose_one(p, 6) == 0) {
        stir_town(p, 2);
        MUST(zoe_commit(p->engine, &world, p->edits));
    }
    if (choose_one(p, 3))
        MUST(zoe_edits_append(p->edits, r->edits[first]));
    stir_town(p, 2);
    correct(r, first, world);
}

static uint64_t number_from(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

static void correct_random_towns(bool special) {
    uint64_t ran = 0;
    uint64_t awake = 0;
    const uint64_t first = number_from("ZOE_TEST_SEED", 1);
    for (uint64_t seed = first; seed < first + number_from("ZOE_TEST_WORLDS", 6); seed++) {
        if (getenv("ZOE_TEST_WORLDS"))
            (void)fprintf(stderr, "seed %d\n", (int)seed);
        ledger book = {0};
        playground p = open_playground(&book, seed);
        p.special = special;
        build_town(&p, 4 + choose_one(&p, 6));
        if (special)
            write_special_edits(&p, 60);
        run_ticks(&p, 1 + (int)choose_one(&p, 90));
        ring r = open_ring(&p);
        for (int tick = 0; tick < 50; tick++) {
            stir_town(&p, 1);
            advance(&r);
            correct_at_random(&r);
        }
        ran += r.ran;
        awake += r.awake;
        close_ring(&r);
        close_playground(&p);
        assert_int_equal(book.held, 0);
    }
    print_message("%.0f%% of the awake bodies ran\n", 100 * (double)ran / (double)awake);
    assert_true(2 * ran < awake);
}

static void random_corrections_give_the_whole_tick_for_less(void **state) {
    (void)state;
    correct_random_towns(false);
}

static void so_do_those_among_special_bodies_and_fluids(void **state) {
    (void)state;
    correct_random_towns(true);
}

/* Columns of three crates, 3 m apart along x, whose ids count up from the one returned. */
static zoe_body_id put_columns(playground *p, int count, uint32_t flags) {
    spawn(p, toy_at(p, GROUND, 0, 0, 0));
    zoe_body_id last = 0;
    for (int i = 0; i < 3 * count; i++) {
        int column = i / 3;
        zoe_body_desc crate = toy_at(p, CRATE, 3.0 * column, 0.4 + 0.8 * (i % 3), 0);
        crate.flags = flags;
        last = spawn(p, crate);
    }
    run_ticks(p, 60);
    return last + 1 - 3 * (zoe_body_id)count;
}

static void only_what_is_reached_runs(void **state) {
    (void)state;
    playground p = open_playground(NULL, 1);
    zoe_body_id first = put_columns(&p, 400, ZOE_BODY_NEVER_SLEEP);
    ring r = open_ring(&p);
    correct(&r, 0, zoe_world_retain(r.worlds[0]));
    assert_int_equal(r.ran, 0);
    MUST(zoe_add_impulse(p.edits, first + 2, (zoe_vec3){0, 0, 100}));
    MUST(zoe_add_impulse(p.edits, first + 1000, (zoe_vec3){0, 0, 100}));
    correct(&r, 0, loaded_copy(&p, r.worlds[0]));
    assert_int_equal(r.ran, 2 * 3 * KEPT);

    /* What is edited alike in both timelines does not run. */
    r.ran = 0;
    MUST(zoe_edits_append(p.edits, r.edits[0]));
    MUST(zoe_add_impulse(p.edits, first + 30, (zoe_vec3){0, 0, 100}));
    correct(&r, 0, zoe_world_retain(r.worlds[0]));
    assert_int_equal(r.ran, 3 * KEPT);
    close_ring(&r);
    close_playground(&p);
}

/* ---- Ways to be reached, each among enough else that a part is run */

enum {
    SUBJECT = 1000,
    OTHER,
    TARGET
};

typedef struct plot {
    void (*write)(playground *p, const struct plot *how, int tick, bool altered);
    uint32_t max_effort, target_motion, target_flags;
    double target_x;
    bool alters_target;
} plot;

static void float_ball(playground *p, zoe_body_id id, double x, uint32_t motion, uint32_t flags,
                       float speed) {
    zoe_body_desc ball = toy_at(p, BALL, x, 20, 0);
    ball.id = id;
    ball.motion = motion;
    ball.flags = flags;
    ball.velocity.x = speed;
    ball.density = speed > 0 ? 1e5F : 1e3F;
    ball.gravity_scale = 0;
    ball.restitution = 1;
    spawn(p, ball);
}

/* The script's first tick is altered, and then put back. Tick -1 is well before. */
static void play_plot(const plot *how) {
    playground p = open_playground(NULL, 1);
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.max_effort = how->max_effort;
    MUST(zoe_set_settings(p.edits, &settings));
    how->write(&p, how, -1, false);
    put_columns(&p, 5, ZOE_BODY_NEVER_SLEEP);
    ring r = {.p = &p, .worlds[KEPT] = zoe_world_retain(p.world)};
    for (int tick = 0; tick < KEPT; tick++) {
        how->write(&p, how, tick, false);
        advance(&r);
    }
    for (int round = 0; round < 2; round++) {
        how->write(&p, how, 0, round == 0);
        correct(&r, 0, zoe_world_retain(r.worlds[0]));
    }
    assert_in_range(r.ran, 1, r.awake / 3);
    close_ring(&r);
    close_playground(&p);
}

static void write_blow(playground *p, const plot *how, int tick, bool altered) {
    if (tick == -1)
        float_ball(p, SUBJECT, 0, ZOE_MOTION_DYNAMIC, ZOE_BODY_NEVER_SLEEP, 0);
    if (how->alters_target ? tick == 0 && altered : tick == -1)
        float_ball(p, TARGET, how->target_x, how->target_motion, how->target_flags, 0);
    if (tick == 0 && (altered || how->alters_target))
        float_ball(p, OTHER, -2.9, ZOE_MOTION_DYNAMIC, 0, 60);
}

static void a_body_that_is_knocked_off_its_path_reaches_what_it_meets(void **state) {
    (void)state;
    static const uint32_t targets[][2] = {{ZOE_MOTION_DYNAMIC, ZOE_BODY_NEVER_SLEEP},
                                          {ZOE_MOTION_DYNAMIC, 0},
                                          {ZOE_MOTION_STATIC, 0},
                                          {ZOE_MOTION_STATIC, ZOE_BODY_SENSOR}};
    for (uint32_t k = 0; k < 16; k++)
        for (int step = 0; step < 5; step++)
            play_plot(&(plot){write_blow, k & 4 ? 1 : 256, targets[k % 4][0], targets[k % 4][1],
                              1.2 + 0.4 * step, k & 8});
}

/* The second is sent away to different places, and then to the same one. */
static void write_parting(playground *p, const plot *how, int tick, bool altered) {
    if (tick == -1) {
        zoe_body_desc crate = toy_at(p, CRATE, -9, 0.4, 0);
        crate.id = SUBJECT;
        crate.flags = ZOE_BODY_NEVER_SLEEP;
        spawn(p, crate);
        crate.id = OTHER;
        crate.position.y = how->target_flags & ZOE_BODY_SENSOR ? 0.9 : 1.2;
        crate.motion = how->target_motion;
        crate.flags |= how->target_flags;
        spawn(p, crate);
    } else if (tick < 2) {
        double x = tick == 0 && altered ? how->target_x : -30;
        const zoe_body_state there = {{x, 1, 0}, {0, 0, 0, 1}, {0, 0, 0}, {0, 0, 0}};
        MUST(zoe_set_position(p->edits, OTHER, (zoe_position){x, 1.1, 0}));
        MUST(zoe_correct(p->edits, OTHER, &there));
    }
}

static void contacts_and_overlaps_end_with_a_body_that_is_sent_away(void **state) {
    (void)state;
    play_plot(&(plot){write_parting, 256, ZOE_MOTION_DYNAMIC, 0, -50, false});
    play_plot(&(plot){write_parting, 256, ZOE_MOTION_KINEMATIC, ZOE_BODY_SENSOR, -50, false});
    play_plot(&(plot){write_parting, 256, ZOE_MOTION_KINEMATIC, ZOE_BODY_SENSOR, -9, false});
}

/* The target hangs from a still body that is awake, and too far away to be near the blow. */
static void write_blow_on_a_pendant(playground *p, const plot *how, int tick, bool altered) {
    write_blow(p, how, tick, altered);
    if (tick != -1)
        return;
    float_ball(p, TARGET + 1, 40, ZOE_MOTION_KINEMATIC, ZOE_BODY_NEVER_SLEEP, 0);
    zoe_joint_desc joint = ZOE_JOINT_DESC_INIT;
    joint.a = TARGET;
    joint.b = TARGET + 1;
    joint.anchor = (zoe_position){how->target_x, 21, 0};
    MUST(zoe_add_joint(p->edits, &joint, NULL));
}

static void a_sleeper_wakes_with_what_it_is_joined_to(void **state) {
    (void)state;
    play_plot(&(plot){write_blow_on_a_pendant, 256, ZOE_MOTION_DYNAMIC, 0, 1.6, false});
}

static zoe_body_id put_statics(playground *p, int side) {
    zoe_body_id last = 0;
    for (int i = 0; i < side * side; i++) {
        int row = i / side;
        zoe_body_desc post = toy_at(p, BALL, i % side, 0.4, 10 + row);
        post.motion = ZOE_MOTION_STATIC;
        last = spawn(p, post);
    }
    return last;
}

static void many_differences_at_rest_are_left_to_a_whole_tick(void **state) {
    (void)state;
    playground p = open_playground(NULL, 1);
    put_columns(&p, 5, ZOE_BODY_NEVER_SLEEP);
    put_statics(&p, 12);
    ring r = open_ring(&p);
    correct(&r, 0, zoe_world_retain(r.worlds[0]));
    assert_int_equal(r.ran, r.awake);
    close_ring(&r);
    close_playground(&p);
}

static void a_sensor_over_a_crowd_sees_what_a_correction_changes_in_it(void **state) {
    (void)state;
    playground p = open_playground(NULL, 1);
    zoe_body_id corner = put_statics(&p, 40);
    zoe_shape *slab = NULL;
    MUST(zoe_shape_create_box(p.engine, (zoe_vec3){18, 2, 18}, &slab));
    zoe_body_desc sensor = toy_at(&p, CRATE, 18, 0, 30);
    sensor.shape = slab;
    sensor.motion = ZOE_MOTION_KINEMATIC;
    sensor.flags = ZOE_BODY_SENSOR;
    sensor.velocity.x = 2;
    spawn(&p, sensor);
    zoe_shape_release(slab);
    put_columns(&p, 5, ZOE_BODY_NEVER_SLEEP);
    ring r = open_ring(&p);
    for (zoe_body_id round = 0; round < 12; round++) {
        const zoe_position to = {20.5, round % 2 ? 0.4 : 9, 30.5};
        MUST(zoe_set_position(p.edits, corner - 131 * round, to));
        correct(&r, (int)(round % 4), zoe_world_retain(r.worlds[round % 4]));
        advance(&r);
    }
    assert_in_range(r.ran, 1, r.awake / 3);
    close_ring(&r);
    close_playground(&p);
}

static void a_past_that_did_not_happen_is_not_believed(void **state) {
    (void)state;
    playground p = open_playground(NULL, 1);
    zoe_body_id first = put_columns(&p, 10, ZOE_BODY_NEVER_SLEEP);
    MUST(zoe_add_impulse(p.edits, first, (zoe_vec3){0, 0, 900}));
    ring r = open_ring(&p);
    zoe_world *loaded = loaded_copy(&p, r.worlds[1]);
    const zoe_past_tick pasts[] = {{r.worlds[0], NULL, r.worlds[1]},
                                   {r.worlds[0], NULL, r.worlds[2]},
                                   {r.worlds[0], NULL, r.worlds[0]},
                                   {r.worlds[0], r.edits[0], loaded}};
    zoe_world *whole = NULL;
    zoe_world *next = NULL;
    MUST(zoe_tick(p.engine, r.worlds[0], NULL, &whole));
    for (size_t i = 0; i < sizeof pasts / sizeof *pasts; i++) {
        MUST(zoe_tick_again(p.engine, r.worlds[0], NULL, &pasts[i], &next));
        assert_int_equal(bodies_run(&p), 30);
        must_match(whole, next);
        zoe_world_release(next);
    }
    assert_refused(zoe_tick_again(p.engine, whole, NULL, &(zoe_past_tick){.before = whole}, &next),
                   ZOE_ERROR_ARGUMENT, "after");
    zoe_world_release(whole);
    zoe_world_release(loaded);
    close_ring(&r);
    close_playground(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_is_reached_runs),
        cmocka_unit_test(a_body_that_is_knocked_off_its_path_reaches_what_it_meets),
        cmocka_unit_test(contacts_and_overlaps_end_with_a_body_that_is_sent_away),
        cmocka_unit_test(a_sleeper_wakes_with_what_it_is_joined_to),
        cmocka_unit_test(many_differences_at_rest_are_left_to_a_whole_tick),
        cmocka_unit_test(a_sensor_over_a_crowd_sees_what_a_correction_changes_in_it),
        cmocka_unit_test(a_past_that_did_not_happen_is_not_believed),
        cmocka_unit_test(random_corrections_give_the_whole_tick_for_less),
        cmocka_unit_test(so_do_those_among_special_bodies_and_fluids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
