/* However many inner ticks a tick had, its events come once, ordered by `a`, `b` and kind. */
#include "hard_islands.h"

static bool comes_before(const zoe_event *p, const zoe_event *q) {
    if (p->a != q->a)
        return p->a < q->a;
    return p->b != q->b ? p->b < q->b : p->kind < q->kind;
}

/* The order is strict, so no event comes twice. */
static void run_in_order(lab *l) {
    run(l, 1);
    size_t count = 0;
    const zoe_event *events = zoe_world_events(l->world, &count);
    for (size_t i = 1; i < count; i++)
        assert_true(comes_before(&events[i - 1], &events[i]));
}

/* The blow goes all the way along in one tick. */
static void each_pair_that_passes_on_a_blow_begins_hits_and_ends_once(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_desc ball = weighing(made_of(body_at(l->ball, -1.005, 0, 0), 0, 1), 2);
    zoe_body_id first = put(l, moving(ball, v3(10, 0, 0)));
    for (int i = 0; i < 4; i++) {
        ball.position.x = 1.005 * i;
        put(l, ball);
    }
    run_in_order(l);
    for (zoe_body_id a = first; a < first + 4; a++) {
        assert_between(info_of(l, a).inner_ticks, 2, INFINITY);
        assert_non_null(find_event(l, ZOE_EVENT_CONTACT_BEGIN, a, a + 1));
        const zoe_event *blow = find_event(l, ZOE_EVENT_HIT, a, a + 1);
        assert_non_null(blow);
        assert_same_vector(blow->normal, v3(1, 0, 0), 1e-6);
        assert_close(blow->point.x, 1.005 * (double)(a - first) - 0.5, 0.1);
        assert_close(blow->speed, 10, 0.1);
        assert_close(blow->impulse, 2 * 10, 0.2);
    }
    for (int tick = 0; tick < 5; tick++)
        run_in_order(l);
    assert_int_equal(l->seen[ZOE_EVENT_CONTACT_BEGIN], 4);
    assert_int_equal(l->seen[ZOE_EVENT_HIT], 4);
    assert_int_equal(l->seen[ZOE_EVENT_CONTACT_END], 4);
}

/* It has 0.8 m of room and flies 4 m in a tick, so it strikes the far wall three times. */
static void a_wall_that_is_struck_again_within_a_tick_has_one_hit(void **state) {
    lab *l = *state;
    start(l, in_space());
    zoe_body_id behind = put_wall(l, v3(0.1F, 1, 1), v3(-0.6F, 0, 0));
    zoe_body_id ahead = put_wall(l, v3(0.1F, 1, 1), v3(0.6F, 0, 0));
    zoe_body_desc desc = weighing(made_of(ball_at(l, 0.1F, v3_all(0)), 0, 1), 1);
    zoe_body_id ball = put(l, moving(desc, v3(240, 0, 0)));
    run_in_order(l);
    assert_between(info_of(l, ball).inner_ticks, 2, INFINITY);
    assert_int_equal(l->seen[ZOE_EVENT_CONTACT_BEGIN], 2);
    assert_int_equal(l->seen[ZOE_EVENT_HIT], 2);
    for (zoe_body_id wall = behind; wall <= ahead; wall++) {
        const zoe_event *blow = find_event(l, ZOE_EVENT_HIT, wall, ball);
        assert_non_null(blow);
        assert_close(blow->speed, 240, 2.4);
        assert_close(blow->impulse, (wall == ahead ? 3 : 2) * 480, 15);
    }
}

enum {
    IDS = 64
};

/* Follows which pairs touch, by the events alone. */
static void follow_touches(const lab *l, zoe_body_id first, bool touching[IDS][IDS]) {
    size_t count = 0;
    const zoe_event *events = zoe_world_events(l->world, &count);
    for (const zoe_event *e = events; e && e < events + count; e++) {
        if (e->kind > ZOE_EVENT_HIT)
            continue;
        assert_true(e->a < e->b && e->b - first < IDS);
        bool *pair = &touching[e->a - first][e->b - first];
        assert_int_equal(*pair, e->kind != ZOE_EVENT_CONTACT_BEGIN);
        *pair = e->kind != ZOE_EVENT_CONTACT_END;
    }
}

static void in_hard_islands_begins_and_ends_alternate_and_hits_come_between(void **state) {
    lab *l = *state;
    zoe_body_id first = put_ground(l);
    for (hard_kind kind = 0; kind < HARD_KINDS; kind++)
        put_hard_island(l, kind, 50 * (float)kind);
    bool touching[IDS][IDS] = {{false}};
    uint64_t retaken = 0;
    for (int tick = 0; tick < 90; tick++) {
        run_in_order(l);
        retaken += stats_of(l).retaken_bodies;
        follow_touches(l, first, touching);
    }
    assert_between(retaken, HARD_KINDS, INFINITY);
    assert_between(l->seen[ZOE_EVENT_HIT], HARD_KINDS, INFINITY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(each_pair_that_passes_on_a_blow_begins_hits_and_ends_once),
        LAB_TEST(a_wall_that_is_struck_again_within_a_tick_has_one_hit),
        LAB_TEST(in_hard_islands_begins_and_ends_alternate_and_hits_come_between),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
