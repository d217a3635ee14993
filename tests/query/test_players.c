/* Characters that have a body. Expected speeds come from the conservation of momentum. */
#include "pitch.h"

#include <string.h>

static zoe_body_desc car_at(pitch *p, float mass, double x, float speed) {
    zoe_body_desc car = loose(make_box(p->s->f, 2, 0.7F, 0.9F), mass, x - 2, 0.7);
    car.friction = 0;
    car.velocity.x = speed;
    return car;
}

static void a_car_shares_its_momentum_and_drives_on(void **state) {
    const float cars[][2] = {{1500, 10}, {1500, 5}, {1500, 40}, {300, 15}, {40000, 3}};
    for (uint32_t i = 0; i < 6 * COUNT_OF(cars); i++) {
        float mass = cars[i / 6][0];
        float speed = cars[i / 6][1];
        pitch p;
        open_pitch(&p, *state, PITCH_RATES[i % 3]);
        player *hero = add_player(&p, 0, 0, true);
        hero->input.velocity.x = i % 6 < 3 ? 0 : -1.5F;
        zoe_body_id car = add_loose(&p, car_at(&p, mass, -0.3 - 0.21 * speed, speed));
        play_for(&p, 0.2 + 1);
        /* They go on together, and its feet brake both for a second. */
        double shared = (mass * speed + 70 * (hero->input.velocity.x - 6)) / (mass + 70);
        zoe_body_state is = state_of(&p, car);
        assert_close(is.velocity.x, shared, 0.03 * speed);
        assert_close(hero->self.velocity.x, shared, 0.03 * speed + 0.3);
        assert_between(hero->self.position.x - is.position.x, 2.29, 2.35 + 0.03 * speed);
        assert_close(hero->self.position.y, 0, 1e-3);
        assert_false(hero->flags & ZOE_CHARACTER_CRUSHED);
        if (mass >= 1500)
            assert_between(is.velocity.x, 0.8 * speed, speed);
    }
}

static void a_car_takes_a_queue_along_and_pins_it_to_a_wall(void **state) {
    for (uint32_t i = 0; i < 3; i++) {
        pitch p;
        open_pitch(&p, *state, PITCH_RATES[i]);
        const player *near = add_player(&p, 0, 0, true);
        const player *far = add_player(&p, 0.61, 0, true);
        add_static(p.s, place(make_box(p.s->f, 1, 9, 9), 13, 0, 0));
        zoe_body_id car = add_loose(&p, car_at(&p, 1500, -2.4, 10));
        play_for(&p, 1.2);
        assert_close(state_of(&p, car).velocity.x, (1500 * 10 - 140 * 6) / 1640.0, 0.2);
        assert_false((near->flags | far->flags) & ZOE_CHARACTER_CRUSHED);
        assert_ok(zoe_set_force(p.s->edits, car, v3(8000, 0, 0)));
        play_for(&p, 2);
        assert_true(near->self.flags & far->self.flags & ZOE_CHARACTER_CRUSHED);
        assert_same_vector(d3_round(far->self.position), v3(11.7F, 0, 0), 0.02);
        assert_same_vector(d3_round(near->self.position), v3(11.1F, 0, 0), 0.04);
    }
}

static void a_blow_knocks_it_back_by_its_momentum_and_it_skids_to_a_stop(void **state) {
    for (uint32_t i = 0; i < 9; i++) {
        pitch p;
        open_pitch(&p, *state, PITCH_RATES[i % 3]);
        player *hero = add_player(&p, 0, 0, true);
        hero->desc.mass = i < 6 ? 70 : 200;
        zoe_body_desc ball = loose(make_ball(p.s->f, 0.2F), 40, -1.43, 1);
        ball.gravity_scale = 0;
        ball.restitution = i < 3 ? 0 : 1;
        ball.velocity.x = 6;
        zoe_body_id id = add_loose(&p, ball);
        while (hero->self.velocity.x == 0 && zoe_world_tick_count(p.s->world) < 100)
            play_tick(&p);
        double speed = (1 + ball.restitution) * 6 * 40 / (40 + hero->desc.mass);
        assert_close(hero->self.velocity.x, speed, 0.02 * speed);
        assert_close(hero->desc.mass * hero->self.velocity.x + 40 * state_of(&p, id).velocity.x,
                     40 * 6, 0.05);
        const zoe_touch *blow = touch_of(hero, id, ZOE_TOUCH_BLOW);
        assert_non_null(blow);
        assert_close(blow->impulse, hero->desc.mass * speed, 0.02 * hero->desc.mass * speed);
        assert_same_vector(blow->normal, v3(1, 0, 0), 1e-3);
        assert_ok(zoe_despawn(p.s->edits, id));
        p.watched = ZOE_NO_ID;
        double start = hero->self.position.x;
        play_for(&p, 1);
        assert_close(hero->self.position.x - start, speed * speed / (2 * 6), speed / p.rate);
        assert_same_vector(hero->self.velocity, v3_all(0), 1e-3);
    }
}

static void a_football_bounces_off_it_and_an_impulse_throws_it(void **state) {
    pitch p;
    open_pitch(&p, *state, 60);
    player *hero = add_player(&p, 0, 0, true);
    zoe_body_desc ball = loose(make_ball(p.s->f, 0.11F), 0.43F, -2, 1.2);
    ball.restitution = 0.5F;
    ball.velocity.x = 12;
    zoe_body_id id = add_loose(&p, ball);
    play_for(&p, 0.25);
    assert_close(state_of(&p, id).velocity.x, 12 * (0.43 - 0.5 * 70) / 70.43, 0.1);
    assert_close(hero->self.position.x, 0, 2e-3);

    /* It is written before the move's own edits. */
    advance(p.s, 1);
    assert_ok(zoe_add_impulse(p.s->edits, hero->self.body, v3(0, 70 * 5, 70 * 3)));
    hero->input.velocity.x = 1;
    assert_ok(
        zoe_character_move(p.s->world, &hero->desc, NULL, &hero->input, &hero->self, p.s->edits));
    play_tick(&p);
    assert_int_equal(hero->self.ground, ZOE_NO_ID);
    assert_same_vector(hero->self.velocity, v3(1, 5 - 15 / 60.0F, 3), 0.02);
}

static void it_stands_against_a_push_but_not_a_hard_one(void **state) {
    for (uint32_t i = 0; i < 6; i++) {
        pitch p;
        open_pitch(&p, *state, PITCH_RATES[i % 3]);
        player *hero = add_player(&p, 0, 0, true);
        zoe_body_desc cart = car_at(&p, 100, -0.3, 0);
        cart.force.x = i < 3 ? 400 : 1270;
        add_loose(&p, cart);
        play_for(&p, 2);
        if (i < 3)
            assert_close(hero->self.position.x, 0, 0.02);
        else
            assert_close(hero->self.velocity.x, 2 * (1270 - 70 * 6) / 170.0, 0.5);
    }
}

static void after_a_jump_it_finds_its_feet_against_a_wind(void **state) {
    pitch p;
    open_pitch(&p, *state, 60);
    player *hero = add_player(&p, 0, 0, true);
    play_tick(&p);
    assert_ok(zoe_set_force(p.s->edits, hero->self.body, v3(600, 0, 0)));
    hero->input.jump = 1;
    play_tick(&p);
    hero->input.jump = 0;
    play_for(&p, 3);
    double stopped = hero->self.position.x;
    assert_between(stopped, 0.1, 10);
    play_for(&p, 1);
    assert_close(hero->self.position.x, stopped, 0.001);
}

static void it_walks_through_its_own_group(void **state) {
    for (uint32_t group = 4; group <= 5; group++) {
        pitch p;
        open_pitch(&p, *state, 60);
        player *hero = add_player(&p, 0, 0, true);
        assert_ok(zoe_set_group(p.s->edits, hero->self.body, 4));
        zoe_body_desc crate = loose(make_box(p.s->f, 0.5F, 0.5F, 0.5F), 1000, 1.5, 0.5);
        crate.group = group;
        add_loose(&p, crate);
        hero->input.velocity.x = 2;
        play_for(&p, 2);
        assert_close(hero->self.position.x, group == 4 ? 3.9 : 0.7, 0.15);
    }
}

static void characters_block_each_other(void **state) {
    for (uint32_t i = 0; i < 12; i++) {
        pitch p;
        open_pitch(&p, *state, PITCH_RATES[i % 3]);
        player *left = add_player(&p, -2, 0, true);
        player *right = add_player(&p, i & 1 ? 2 : 0.3, 0, true);
        left->input.velocity.x = i < 6 ? 1.5F : 7;
        right->input.velocity.x = i & 1 ? -left->input.velocity.x : 0;
        for (int tick = 0; tick < 3 * p.rate; tick++) {
            play_tick(&p);
            assert_between(right->self.position.x - left->self.position.x, 0.57, 4);
        }
        assert_close(left->self.position.x, -0.3, 0.03);
        assert_close(right->self.position.x, 0.3, 0.03);
        assert_non_null(touch_of(left, right->self.body, ZOE_TOUCH_WALL));
        assert_false((left->flags | right->flags) & ZOE_CHARACTER_CRUSHED);
    }
}

static void a_stronger_character_shoves_a_weaker_one(void **state) {
    pitch p;
    open_pitch(&p, *state, 60);
    player *strong = add_player(&p, 0, 0, true);
    player *weak = add_player(&p, 0.7, 0, true);
    strong->desc.push_force = 2000;
    strong->input.velocity.x = 1.5F;
    p.watched = weak->self.body;
    play_for(&p, 2);
    assert_between(weak->self.position.x, 3, 3.7);
    assert_between(p.top_speed, 1.3, 1.7);
}

static void a_load_rests_on_its_head_and_a_heavy_one_crushes_it(void **state) {
    for (uint32_t i = 0; i < 6; i++) {
        pitch p;
        open_pitch(&p, *state, PITCH_RATES[i % 3]);
        player *hero = add_player(&p, 0, 0, true);
        zoe_body_desc slab = loose(make_box(p.s->f, 1, 0.1F, 1), i < 3 ? 20 : 2000, 0, 2.2);
        slab.locks = ZOE_LOCK_SPIN_X | ZOE_LOCK_SPIN_Z;
        zoe_body_id id = add_loose(&p, slab);
        play_for(&p, 2);
        assert_close(state_of(&p, id).position.y, 1.9, 0.01);
        assert_same_vector(d3_round(hero->self.position), v3_all(0), 0.01);
        assert_int_equal(hero->self.flags, i < 3 ? 0 : ZOE_CHARACTER_CRUSHED);
    }
}

/* Stairs, a wall, a jump and a lift are for the mover alone, so a body changes nothing. */
static void a_body_follows_it_through_a_level_without_changing_its_way(void **state) {
    for (uint32_t i = 0; i < 6; i++) {
        pitch p;
        open_pitch(&p, *state, PITCH_RATES[i % 3]);
        player *hero = add_player(&p, 0, 0, true);
        for (int step = 1; step <= 5; step++)
            add_static(p.s,
                       place(make_box(p.s->f, 2, 0.2F * (float)step, 9), 3 + 0.3 * step, 0, 0));
        add_static(p.s, place(make_box(p.s->f, 20, 9, 1), 0, 0, 3));
        zoe_body_desc lift =
            body_at(place(make_box(p.s->f, 9, 1, 9), 16, -1, 0), ZOE_MOTION_KINEMATIC);
        lift.velocity = v3(0.1F, 0.1F, 0);
        add_body(p.s, lift);
        hero->input.velocity = i < 3 ? v3(3, 0, 1) : v3(7, 0, 4);
        zoe_character ghost = ZOE_CHARACTER_INIT;
        zoe_query_filter filter = ZOE_QUERY_FILTER_INIT;
        filter.motions = ZOE_QUERY_STATIC | ZOE_QUERY_KINEMATIC;
        for (int tick = 0; tick < 3 * p.rate; tick++) {
            hero->input.jump = tick == (int)(1.5 * p.rate);
            play_tick(&p);
            assert_ok(
                zoe_character_move(p.s->world, &hero->desc, &filter, &hero->input, &ghost, NULL));
            assert_same_vector(dv3_sub(hero->self.position, ghost.position), v3_all(0), 1e-3);
            vec3 middle = dv3_sub(state_of(&p, hero->self.body).position, ghost.position);
            assert_same_vector(middle, v3(0, 0.9F, 0), 0.2 + 8 / p.rate);
        }
    }
}

static void it_rides_a_lorry_and_leaves_its_speed_alone(void **state) {
    for (uint32_t i = 0; i < 3; i++) {
        pitch p;
        open_pitch(&p, *state, PITCH_RATES[i]);
        player *hero = add_player(&p, 0, 1.4, true);
        zoe_body_desc lorry = car_at(&p, 3000, 2, 0);
        lorry.force.x = 3000 * 8;
        zoe_body_id id = add_loose(&p, lorry);
        play_for(&p, 3);
        assert_close(state_of(&p, id).velocity.x, 24, 0.6);
        assert_same_vector(dv3_sub(hero->self.position, state_of(&p, id).position), v3(0, 0.7F, 0),
                           0.02);
    }
}

static void a_car_with_a_sloping_nose_drives_on_too(void **state) {
    for (uint32_t i = 0; i < 6; i++) {
        pitch p;
        open_pitch(&p, *state, PITCH_RATES[i % 3]);
        const player *hero = add_player(&p, 0, 0, true);
        float roof_end = i < 3 ? 1.0F : -1.0F;
        vec3 corners[8];
        for (uint32_t k = 0; k < 8; k++) {
            float front = k & 2 ? roof_end : 2;
            corners[k] = v3(k & 1 ? -2 : front, k & 2 ? 0.7F : -0.7F, k & 4 ? 0.9F : -0.9F);
        }
        zoe_body_desc car = car_at(&p, 1500, -2, 15);
        car.shape = make_hull(p.s->f, corners, 8);
        zoe_body_id id = add_loose(&p, car);
        double fastest = 0;
        for (int tick = 0; tick < 1.5 * p.rate; tick++) {
            play_tick(&p);
            fastest = greater(fastest, v3_length(v3_add(hero->self.velocity, hero->self.carried)));
            assert_between(hero->self.position.y, -1e-3, 5);
        }
        assert_between(state_of(&p, id).velocity.x, 0.9 * 15, 15);
        assert_between(fastest, 3, 1.2 * 15);
    }
}

static zoe_status stroll(void *context, const zoe_world *world, void *state, zoe_edits *edits) {
    const player *who = context;
    return zoe_character_move(world, &who->desc, NULL, &who->input, state, edits);
}

static void a_blow_is_rolled_back_and_taken_again(void **state) {
    pitch p;
    open_pitch(&p, *state, 60);
    player *hero = add_player(&p, 0, 0, true);
    hero->input.velocity.z = 0.5F;
    add_body(p.s, car_at(&p, 1500, -3, 10));
    commit(p.s);
    zoe_game_desc game = ZOE_GAME_DESC_INIT;
    game.state_size = sizeof hero->self;
    game.state = &hero->self;
    game.step = stroll;
    game.context = hero;
    zoe_history *history = NULL;
    assert_ok(zoe_history_create_game(p.s->f->engine, p.s->world, 64, &game, &history));
    zoe_character ends[3];
    uint64_t hashes[3];
    for (uint64_t i = 0; i < 3; i++) {
        assert_ok(zoe_history_rewind(history, 12 * i));
        for (uint64_t tick = 12 * i; tick < 50; tick++)
            assert_ok(zoe_history_advance(history, p.s->f->engine, NULL));
        memcpy(&ends[i], zoe_history_state(history, 50), sizeof ends[i]);
        hashes[i] = zoe_world_hash(zoe_history_newest(history));
        assert_memory_equal(&ends[i], &ends[0], sizeof ends[0]);
        assert_int_equal(hashes[i], hashes[0]);
    }
    assert_between(ends[0].velocity.x, 9, 10);
    zoe_history_destroy(history);
}

static void it_pushes_no_harder_for_having_a_body(void **state) {
    for (uint32_t i = 0; i < 6; i++) {
        pitch p;
        open_pitch(&p, *state, PITCH_RATES[i % 3]);
        player *hero = add_player(&p, 0, 0, true);
        add_loose(&p, loose(make_box(p.s->f, 0.5F, 0.5F, 0.5F), i < 3 ? 20 : 120, 1, 0.5));
        hero->input.velocity.x = 1.5F;
        play_for(&p, 2);
        assert_between(state_of(&p, p.watched).position.x, i < 3 ? 3.2 : 0.99, i < 3 ? 3.85 : 1.02);
    }
}

static void it_jumps_up_through_a_one_way_platform(void **state) {
    for (size_t r = 0; r < COUNT_OF(PITCH_RATES); r++) {
        pitch p;
        open_pitch(&p, *state, PITCH_RATES[r]);
        zoe_body_desc deck =
            body_at(place(make_box(p.s->f, 9, 0.1F, 9), 0, 1.1, 0), ZOE_MOTION_STATIC);
        deck.one_way = v3(0, 1, 0);
        zoe_body_id id = add_body(p.s, deck);
        player *who = add_player(&p, 0, 0, true);
        who->desc.jump_height = 1.5F;
        who->input.velocity.x = 2;
        play_for(&p, 1);
        assert_same_vector(d3_round(who->self.position), v3(2, 0, 0), 0.15);
        who->input.jump = 1;
        play_tick(&p);
        who->input.jump = 0;
        play_for(&p, 1.5);
        assert_close(who->self.position.y, 1.2, 0.01);
        assert_int_equal(who->self.ground, id);
    }
}

static void sensors_and_rays_see_it(void **state) {
    pitch p;
    open_pitch(&p, *state, 60);
    player *hero = add_player(&p, 0, 0, true);
    zoe_body_desc gate = body_at(place(make_box(p.s->f, 0.5F, 1, 1), 3, 1, 0), ZOE_MOTION_STATIC);
    gate.flags = ZOE_BODY_SENSOR;
    zoe_body_id sensor = add_body(p.s, gate);
    hero->input.velocity.x = 3;
    uint32_t seen = 0;
    for (int tick = 0; tick < 120; tick++) {
        play_tick(&p);
        size_t count = 0;
        for (const zoe_event *e = zoe_world_events(p.s->world, &count); count > 0; count--, e++)
            if (e->a == sensor && e->b == hero->self.body) {
                assert_int_equal(e->kind, seen ? ZOE_EVENT_SENSOR_LEAVE : ZOE_EVENT_SENSOR_ENTER);
                assert_close(hero->self.position.x, seen ? 3.825 : 2.225, 0.03);
                seen++;
            }
    }
    assert_int_equal(seen, 2);
    zoe_hit hit;
    assert_ok(zoe_world_cast_ray(p.s->world, &(zoe_ray){{20, 1, 0}, {-1, 0, 0}, 20}, NULL, &hit));
    assert_int_equal(hit.body, hero->self.body);
    assert_close(hit.point.x, hero->self.position.x + 0.3, 1e-3);
}

static void its_body_sleeps_and_follows_a_crouch_and_a_teleport(void **state) {
    pitch p;
    open_pitch(&p, *state, 60);
    player *hero = add_player(&p, 0, 1, true);
    zoe_body_id id = hero->self.body;
    hero->input.velocity = v3(3.3F, 0, 1.7F);
    play_for(&p, 1);
    hero->input.velocity = v3_all(0);
    play_for(&p, 1);
    assert_int_equal(zoe_world_awake_count(p.s->world), 0);
    assert_int_equal(zoe_edits_count(p.s->edits), 0);

    hero->desc.height = 0.6F;
    hero->self.position = (dvec3){50, 0, 0};
    hero->self.ground = ZOE_NO_ID;
    play_for(&p, 1);
    assert_same_vector(d3_round(hero->self.position), v3(50, 0, 0), 1e-3);
    zoe_hit hit;
    assert_ok(zoe_world_cast_ray(p.s->world, &(zoe_ray){{50, 9, 0}, {0, -1, 0}, 20}, NULL, &hit));
    assert_int_equal(hit.body, id);
    assert_close(hit.point.y, 0.6, 1e-3);

    assert_ok(zoe_character_despawn(p.s->edits, &hero->self));
    play_for(&p, 0.1);
    assert_false(zoe_world_has_body(p.s->world, id));
}

static void a_character_of_the_first_size_moves_as_a_whole_one_does(void **state) {
    pitch p;
    open_pitch(&p, *state, 60);
    player *hero = add_player(&p, 0, 1, false);
    zoe_character_desc desc;
    zoe_character old;
    memset(&desc, 0xFF, sizeof desc);
    memset(&old, 0xFF, sizeof old);
    zoe_character_desc_init(&desc, 68);
    zoe_character_init(&old, 120);
    old.position.y = 1;
    hero->input.velocity.x = 2;
    for (int tick = 0; tick < 40; tick++) {
        play_tick(&p);
        assert_ok(zoe_character_move(p.s->world, &desc, NULL, &hero->input, &old, NULL));
        assert_memory_equal(&old.flags, &hero->self.flags, 116);
    }
    assert_int_equal(old.has_body, UINT32_MAX);
    assert_int_equal(zoe_character_spawn(p.s->edits, &desc, 9, &old), ZOE_ERROR_ARGUMENT);
    assert_non_null(strstr(zoe_last_error(), "struct_size"));
}

static void must_name(zoe_status status, const char *name) {
    assert_int_equal(status, ZOE_ERROR_ARGUMENT);
    assert_non_null(strstr(zoe_last_error(), name));
}

static void bad_values_are_refused_by_name_and_write_nothing(void **state) {
    pitch p;
    open_pitch(&p, *state, 60);
    const player *hero = add_player(&p, 0, 0, true);
    advance(p.s, 1);
    zoe_edits *edits = p.s->edits;
    const char *const names[] = {
        "mass",     "braking",  "crush_force", "skid.y",  "body_velocity.x",
        "has_body", "reserved", "body must",   "touches", "count"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        player bad = *hero;
        bad.desc.mass = i == 0 ? 0 : 70;
        bad.desc.braking = i == 1 ? -1 : 6;
        bad.desc.crush_force = i == 2 ? NAN : 1;
        bad.self.skid.y = i == 3 ? INFINITY : 0;
        bad.self.body_velocity.x = i == 4 ? NAN : 0;
        bad.self.has_body = i == 5 ? 2 : 1;
        bad.self.reserved = i == 6;
        bad.self.body = i == 7 ? p.floor : bad.self.body;
        must_name(zoe_character_move_touching(p.s->world, &bad.desc, NULL, &bad.input, &bad.self,
                                              edits, i == 8 ? NULL : bad.touches, 1,
                                              i == 9 ? NULL : &bad.touch_count),
                  names[i]);
    }
    player other = *hero;
    must_name(zoe_character_spawn(edits, &other.desc, 9, &other.self), "has_body");
    must_name(zoe_character_despawn(NULL, &other.self), "edits");
    other.self = (zoe_character)ZOE_CHARACTER_INIT;
    must_name(zoe_character_despawn(edits, &other.self), "has_body");
    must_name(zoe_character_spawn(NULL, &other.desc, 9, &other.self), "edits");
    other.desc.mass = 0;
    must_name(zoe_character_spawn(edits, &other.desc, 9, &other.self), "mass");
    assert_int_equal(other.self.has_body, 0);
    assert_int_equal(zoe_edits_count(edits), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_car_shares_its_momentum_and_drives_on),
        STAGE_TEST(a_car_takes_a_queue_along_and_pins_it_to_a_wall),
        STAGE_TEST(a_blow_knocks_it_back_by_its_momentum_and_it_skids_to_a_stop),
        STAGE_TEST(a_football_bounces_off_it_and_an_impulse_throws_it),
        STAGE_TEST(it_stands_against_a_push_but_not_a_hard_one),
        STAGE_TEST(after_a_jump_it_finds_its_feet_against_a_wind),
        STAGE_TEST(it_walks_through_its_own_group),
        STAGE_TEST(characters_block_each_other),
        STAGE_TEST(a_stronger_character_shoves_a_weaker_one),
        STAGE_TEST(a_load_rests_on_its_head_and_a_heavy_one_crushes_it),
        STAGE_TEST(a_body_follows_it_through_a_level_without_changing_its_way),
        STAGE_TEST(it_rides_a_lorry_and_leaves_its_speed_alone),
        STAGE_TEST(a_car_with_a_sloping_nose_drives_on_too),
        STAGE_TEST(a_blow_is_rolled_back_and_taken_again),
        STAGE_TEST(it_pushes_no_harder_for_having_a_body),
        STAGE_TEST(it_jumps_up_through_a_one_way_platform),
        STAGE_TEST(sensors_and_rays_see_it),
        STAGE_TEST(its_body_sleeps_and_follows_a_crouch_and_a_teleport),
        STAGE_TEST(a_character_of_the_first_size_moves_as_a_whole_one_does),
        STAGE_TEST(bad_values_are_refused_by_name_and_write_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
