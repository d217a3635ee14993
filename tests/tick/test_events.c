/* Events, sensors and lists of contacts. */
#include "../store/playground.h"
#include "lab.h"

static void a_bounce_is_a_begin_and_a_hit_and_then_an_end(void **state) {
    lab *l = *state;
    for (int ball_first = 0; ball_first < 2; ball_first++) {
        start(l, in_space());
        zoe_body_id ground = put_ground(l);
        zoe_body_desc desc = moving(body_at(l->ball, 2, 1.03, 3), v3(0, -4, 0));
        desc.id = ball_first ? 1 : ground + 1;
        desc.mass = 10;
        desc.restitution = 0.5F;
        zoe_body_id ball = put(l, desc);
        zoe_body_id a = ball_first ? ball : ground;
        zoe_body_id b = ball_first ? ground : ball;
        run(l, 7);
        assert_int_equal(l->seen[ZOE_EVENT_CONTACT_BEGIN], 0);
        run(l, 1);
        size_t count = 0;
        const zoe_event *events = zoe_world_events(l->world, &count);
        assert_int_equal(count, 2);
        assert_ptr_equal(find_event(l, ZOE_EVENT_CONTACT_BEGIN, a, b), events);
        assert_ptr_equal(find_event(l, ZOE_EVENT_HIT, a, b), events + 1);
        assert_same_vector(d3_round(events[1].point), v3(2, 0, 3), 0.04);
        assert_same_vector(events[1].normal, v3(0, ball_first ? -1 : 1, 0), 1e-6);
        assert_close(events[1].speed, 4, 0.01);
        assert_close(events[1].impulse, 10 * 6, 0.3);
        run(l, 3);
        assert_int_equal(l->seen[ZOE_EVENT_CONTACT_END], 1);
        assert_int_equal(l->seen[ZOE_EVENT_HIT], 1);
    }
}

static void a_slow_touch_a_rest_and_a_slide_are_one_begin_and_no_hit(void **state) {
    lab *l = *state;
    zoe_settings settings = on_earth();
    settings.hit_speed = 2;
    start(l, settings);
    put_ground(l);
    zoe_body_id box = put(l, body_at(l->cube, 0, 0.6, 0));
    run_until_asleep(l);
    assert_ok(zoe_set_velocity(l->edits, box, v3(8, 0, 0)));
    run_until_asleep(l);
    assert_int_equal(l->seen[ZOE_EVENT_CONTACT_BEGIN], 1);
    assert_int_equal(l->seen[ZOE_EVENT_CONTACT_END] + l->seen[ZOE_EVENT_HIT], 0);
    assert_non_null(find_event(l, ZOE_EVENT_SLEEP, box, ZOE_NO_ID));
    assert_true(l->seen[ZOE_EVENT_SLEEP] == 2 && l->seen[ZOE_EVENT_WAKE] == 1);
}

static void a_sensor_sees_a_body_pass_through_and_does_not_push_it(void **state) {
    lab *l = *state;
    for (uint32_t trial = 0; trial < 9; trial++) {
        start(l, in_space());
        zoe_body_desc desc = body_at(l->cube, 0, 0, 0);
        desc.motion = trial % 3;
        zoe_body_id sensor = put_sensor(l, desc);
        desc = moving(body_at(l->ball, -1.55, 0, 0), v3(6, 0, 0));
        desc.motion = trial < 3 ? ZOE_MOTION_DYNAMIC : 1 + trial / 3;
        zoe_body_id body = put(l, desc);
        desc.mask = 0;
        put(l, desc);
        for (int tick = 1; tick <= 30; tick++) {
            run(l, 1);
            assert_int_equal(find_event(l, ZOE_EVENT_SENSOR_ENTER, sensor, body) != NULL,
                             tick == 6);
            assert_int_equal(find_event(l, ZOE_EVENT_SENSOR_LEAVE, sensor, body) != NULL,
                             tick == 26);
        }
        assert_true(l->seen[ZOE_EVENT_SENSOR_ENTER] == 1 && l->seen[ZOE_EVENT_CONTACT_BEGIN] == 0);
        assert_same_vector(velocity_of(l, body), desc.velocity, 0);
    }
}

static void falling_asleep_is_not_leaving_a_sensor_but_a_despawn_or_a_move_is(void **state) {
    lab *l = *state;
    for (int way = 0; way < 3; way++) {
        start(l, on_earth());
        put_ground(l);
        zoe_body_id box = put_column(l, 0, 1);
        zoe_body_id sensor = put_sensor(l, fixed_at(l->ball, 0, 0.3, 0));
        run_until_asleep(l);
        run(l, 10);
        assert_true(l->seen[ZOE_EVENT_SENSOR_ENTER] == 1 && l->seen[ZOE_EVENT_SENSOR_LEAVE] == 0);
        assert_ok(way < 2 ? zoe_despawn(l->edits, way ? box : sensor)
                          : zoe_set_position(l->edits, sensor, (dvec3){9, 0, 0}));
        run(l, 1);
        assert_non_null(find_event(l, ZOE_EVENT_SENSOR_LEAVE, sensor, box));
    }
    zoe_body_id late = put_sensor(l, fixed_at(l->ball, 0, 1, 0));
    run(l, 1);
    assert_non_null(find_event(l, ZOE_EVENT_SENSOR_ENTER, late, late - 2));
    assert_int_equal(l->seen[ZOE_EVENT_WAKE], 0);
}

static void a_bodys_contacts_carry_the_weight_above_them_awake_or_asleep(void **state) {
    lab *l = *state;
    zoe_body_id ground = put_ground(l);
    zoe_body_id first = put_column(l, 4, 3);
    run(l, 25);
    for (int asleep = 0; asleep < 2; asleep++) {
        assert_int_equal(is_awake(l, first), !asleep);
        zoe_contact found[3] = {0};
        size_t count = 0;
        assert_ok(zoe_world_contacts(l->world, first + 1, found, 1, &count));
        assert_true(count == 2 && found[0].other == first && found[1].points == 0);
        assert_ok(zoe_world_contacts(l->world, first + 1, found, 3, &count));
        for (int k = 0; k < 2; k++) {
            assert_int_equal(found[k].other, first + (k ? 2 : 0));
            assert_same_vector(found[k].normal, v3(0, k ? 1 : -1, 0), 1e-3);
            assert_same_vector(d3_round(found[k].point), v3(4, (float)(1 + k), 0), 0.01);
            assert_close(found[k].impulse, (2 - k) * 1000 * G / 60, 5);
            assert_between(found[k].gap, -0.002, 0);
            assert_int_equal(found[k].points, 4);
        }
        assert_ok(zoe_world_contacts(l->world, ground, found, 3, &count));
        assert_true(count == 1 && found[0].other == first && found[0].normal.y > 0.999F);
        run_until_asleep(l);
    }
}

/* The pairs that a game would believe to be touching, or in a sensor, from the events alone. */
typedef struct belief {
    size_t count;
    struct believed {
        uint64_t a, b;
        bool sensed;
    } pairs[4096];
} belief;

static size_t find_belief(const belief *held, uint64_t a, uint64_t b, bool sensed) {
    size_t i = 0;
    while (i < held->count &&
           !(held->pairs[i].a == a && held->pairs[i].b == b && held->pairs[i].sensed == sensed))
        i++;
    return i;
}

static bool in_order(const zoe_event *x, const zoe_event *y) {
    return x->a != y->a ? x->a < y->a : x->b != y->b ? x->b < y->b : x->kind < y->kind;
}

static void follow_events(belief *held, const zoe_world *world, size_t *seen) {
    size_t count = 0;
    const zoe_event *events = zoe_world_events(world, &count);
    for (const zoe_event *e = events; e && e < events + count; e++) {
        assert_true(e == events || in_order(e - 1, e));
        seen[e->kind]++;
        bool sensed = e->kind == ZOE_EVENT_SENSOR_ENTER || e->kind == ZOE_EVENT_SENSOR_LEAVE;
        size_t at = find_belief(held, e->a, e->b, sensed);
        if (e->kind == ZOE_EVENT_CONTACT_BEGIN || e->kind == ZOE_EVENT_SENSOR_ENTER) {
            assert_true(at == held->count && at < COUNT_OF(held->pairs));
            held->pairs[held->count++] = (struct believed){e->a, e->b, sensed};
        } else if (e->kind == ZOE_EVENT_CONTACT_END || e->kind == ZOE_EVENT_SENSOR_LEAVE) {
            assert_true(at < held->count);
            held->pairs[at] = held->pairs[--held->count];
        } else if (e->kind == ZOE_EVENT_HIT) {
            assert_true(at < held->count);
        }
    }
}

static bool is_particle(const zoe_world *world, zoe_body_id id) {
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    return zoe_world_body_desc(world, id, &desc) == ZOE_OK && desc.motion == ZOE_MOTION_PARTICLE;
}

/* Every believed pair is alive, and each body lists exactly the partners believed of it. */
static void check_belief(const belief *held, const zoe_world *world) {
    size_t ends = 0;
    for (const struct believed *p = held->pairs; p < held->pairs + held->count; p++) {
        assert_true(zoe_world_has_body(world, p->a));
        assert_true(zoe_world_has_body(world, p->b) || p->b == ZOE_LIMIT_ID);
        ends += p->sensed ? 0 : p->b == ZOE_LIMIT_ID ? 1 : 2;
    }
    zoe_body_id ids[256];
    size_t count = 0;
    assert_ok(zoe_world_bodies(world, ids, 256, &count));
    for (const zoe_body_id *id = ids; id < ids + count; id++) {
        zoe_contact found[256];
        size_t listed = 0;
        assert_ok(zoe_world_contacts(world, *id, found, 256, &listed));
        for (size_t k = 0; k < listed; k++) {
            zoe_body_id other = found[k].other;
            if ((k > 0 && other == found[k - 1].other) ||
                (is_particle(world, *id) && is_particle(world, other)))
                continue;
            assert_true(find_belief(held, *id < other ? *id : other, *id < other ? other : *id,
                                    false) < held->count);
            ends--;
        }
    }
    assert_int_equal(ends, 0);
}

static void begins_and_ends_always_pair_up_under_random_edits(void **state) {
    lab *l = *state;
    static belief held;
    for (uint64_t seed = 0; seed < 25; seed++) {
        playground p = open_playground(NULL, l->f->dice + seed);
        furnish_all(&p);
        for (int step = 0; step < 400; step++) {
            /* Spells without edits let islands fall asleep. */
            if (step % 100 >= 70)
                write_edits(&p, 6);
            bool commits = roll(&p) >= 0.7 && zoe_edits_count(p.edits) > 0;
            assert_ok((commits ? zoe_commit : zoe_advance)(p.engine, &p.world, p.edits));
            follow_events(&held, p.world, l->seen);
            check_belief(&held, p.world);
        }
        zoe_body_id ids[256];
        size_t count = 0;
        assert_ok(zoe_world_bodies(p.world, ids, 256, &count));
        for (size_t i = 0; i < count; i++)
            assert_ok(zoe_despawn(p.edits, ids[i]));
        run_ticks(&p, 1);
        follow_events(&held, p.world, l->seen);
        assert_int_equal(held.count, 0);
        close_playground(&p);
    }
    for (int kind = ZOE_EVENT_CONTACT_END; kind <= ZOE_EVENT_SLEEP; kind++)
        assert_between(l->seen[kind], 100, INFINITY);
}

static void a_commit_with_no_edits_keeps_the_events(void **state) {
    lab *l = *state;
    zoe_body_id ground = put_ground(l);
    zoe_body_id cube = put_column(l, 0, 1);
    run(l, 1);
    assert_non_null(find_event(l, ZOE_EVENT_CONTACT_BEGIN, ground, cube));
    assert_ok(zoe_commit(l->f->engine, &l->world, l->edits));
    assert_ok(zoe_commit(l->f->engine, &l->world, NULL));
    assert_non_null(find_event(l, ZOE_EVENT_CONTACT_BEGIN, ground, cube));
    assert_ok(zoe_wake(l->edits, cube));
    commit(l);
    assert_null(find_event(l, ZOE_EVENT_CONTACT_BEGIN, ground, cube));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_bounce_is_a_begin_and_a_hit_and_then_an_end),
        LAB_TEST(a_slow_touch_a_rest_and_a_slide_are_one_begin_and_no_hit),
        LAB_TEST(a_sensor_sees_a_body_pass_through_and_does_not_push_it),
        LAB_TEST(falling_asleep_is_not_leaving_a_sensor_but_a_despawn_or_a_move_is),
        LAB_TEST(a_bodys_contacts_carry_the_weight_above_them_awake_or_asleep),
        LAB_TEST(a_commit_with_no_edits_keeps_the_events),
        LAB_TEST(begins_and_ends_always_pair_up_under_random_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
