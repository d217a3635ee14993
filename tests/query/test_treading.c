/* What a character does to light bodies, and presses to it, whether or not it has a body. */
#include "pitch.h"

#define G 9.81

/* Each tick rate, without a body and with one. */
enum {
    SETUPS = 6
};

static player *set_out(pitch *p, stage *s, uint32_t i, double x, double y) {
    open_pitch(p, s, PITCH_RATES[i % 3]);
    return add_player(p, x, y, i % SETUPS >= 3);
}

static void a_ball_is_kicked_along_at_the_speed_of_the_walk(void **state) {
    const struct {
        float radius, mass, speed, aside;
    } kicks[] = {{0.11F, 0.43F, 1.5F, 0},  {0.11F, 0.43F, 1.5F, 0.1F},
                 {0.11F, 0.43F, 6, 0.03F}, {0.033F, 0.057F, 1.5F, 0.02F},
                 {0.11F, 7, 3, 0},         {0.3F, 0.1F, 1.5F, 0.05F}};
    for (uint32_t i = 0; i < SETUPS * COUNT_OF(kicks); i++) {
        pitch p;
        player *hero = set_out(&p, *state, i, 0, 0);
        float radius = kicks[i / SETUPS].radius;
        float speed = kicks[i / SETUPS].speed;
        zoe_body_desc ball = loose(make_ball(p.s->f, radius), kicks[i / SETUPS].mass, 1, radius);
        ball.position.z = kicks[i / SETUPS].aside;
        ball.restitution = 0.7F;
        add_loose(&p, ball);
        hero->input.velocity.x = speed;
        play_for(&p, 2);
        assert_between(p.top_speed, radius > 0.1F ? 0.5 * speed : 0, 1.25 * speed);
        assert_between(hero->self.position.x, 1.5 * speed, 2 * speed);
    }
}

static void a_skateboard_bears_the_whole_weight(void **state) {
    for (uint32_t i = 0; i < SETUPS; i++) {
        pitch p;
        player *hero = set_out(&p, *state, i, 0, 0.2);
        zoe_body_id board = add_loose(&p, loose(make_box(p.s->f, 0.5F, 0.02F, 0.3F), 3, 0, 0.15));
        zoe_wheel_desc wheels[4];
        zoe_vehicle_desc desc = ZOE_VEHICLE_DESC_INIT;
        desc.wheels = wheels;
        desc.wheel_count = COUNT_OF(wheels);
        for (uint32_t k = 0; k < desc.wheel_count; k++) {
            wheels[k] = (zoe_wheel_desc)ZOE_WHEEL_DESC_INIT;
            wheels[k].position = v3(k < 2 ? 0.4F : -0.4F, -0.05F, k % 2 ? 0.25F : -0.25F);
            wheels[k].radius = 0.05F;
        }
        assert_ok(zoe_set_vehicle(p.s->edits, board, &desc));
        play_for(&p, 2);
        double load = 0;
        for (uint32_t k = 0; k < desc.wheel_count; k++) {
            zoe_wheel_info info = ZOE_WHEEL_INFO_INIT;
            assert_ok(zoe_world_wheel_info(p.s->world, board, k, &info));
            load += (double)info.load;
        }
        assert_close(load, (3 + (double)hero->desc.mass) * G, 10);
    }
}

static void a_ball_is_not_squeezed_out_from_under_a_foot_or_along_a_wall(void **state) {
    for (uint32_t i = 0; i < 4 * SETUPS; i++) {
        pitch p;
        bool walled = i / SETUPS == 3;
        player *hero = set_out(&p, *state, i, walled ? -1 : 0.06 * (i - i % SETUPS) / SETUPS, 2);
        add_loose(&p, loose(make_ball(p.s->f, 0.11F), 0.43F, 0, 0.11));
        quat slant = turn_about(v3(0, 1, 0), 0.15F);
        if (walled)
            add_static(p.s, (placed_shape){make_box(p.s->f, 0.5F, 2, 9), {0.7, 0, 0}, slant});
        play_for(&p, 1);
        hero->input.velocity.x = 1.5F;
        play_for(&p, 1.5);
        assert_between(p.top_speed, 0, 3);
    }
}

static void a_light_crate_is_stood_on_and_stepped_off(void **state) {
    const float crates[][4] = {{0.25F, 0.25F, 2, 1.5F},    {0.15F, 0.15F, 2, 1.5F},
                               {0.15F, 0.15F, 0.2F, 0.4F}, {0.1F, 0.3F, 2, 1.5F},
                               {0.6F, 0.02F, 1, 5},        {0.25F, 0.25F, 20, 1.5F}};
    for (uint32_t i = 0; i < SETUPS * COUNT_OF(crates); i++) {
        const float *is = crates[i / SETUPS]; /* Half width, half height, mass, walking speed. */
        pitch p;
        player *hero = set_out(&p, *state, i, 0.02, 2 * is[1] + 0.1);
        zoe_body_id id =
            add_loose(&p, loose(make_box(p.s->f, is[0], is[1], is[0]), is[2], 0, is[1]));
        play_for(&p, 1);
        assert_int_equal(hero->self.ground, id);
        assert_close(hero->self.position.y, 2 * is[1], 0.005);
        hero->input.velocity = v3(is[3], 0, 0.2F * is[3]);
        play_for(&p, 2);
        assert_between(p.top_speed, 0, 1.5);
        assert_int_equal(hero->self.ground, p.floor);
    }
}

static void a_low_light_crate_is_walked_over(void **state) {
    for (uint32_t i = 0; i < 2 * SETUPS; i++) {
        pitch p;
        player *hero = set_out(&p, *state, i, 0, 0);
        float half = i < SETUPS ? 0.15F : 0.06F;
        add_loose(&p, loose(make_box(p.s->f, half, half, half), 2, 1, half));
        hero->input.velocity = v3(1.5F, 0, 0.1F);
        play_for(&p, 2);
        assert_between(p.top_speed, 0, 2);
        assert_close(hero->self.position.x, 3, 0.3);
    }
}

static void a_kinematic_follower_does_not_shoot_the_crate_that_it_leaves(void **state) {
    for (uint32_t i = 0; i < 6; i++) {
        pitch p;
        float half = i < 3 ? 0.25F : 0.15F;
        open_pitch(&p, *state, PITCH_RATES[i % 3]);
        add_loose(&p, loose(make_box(p.s->f, half, half, half), 2, 0, half));
        player hero = {.desc = ZOE_CHARACTER_DESC_INIT,
                       .input = ZOE_CHARACTER_INPUT_INIT,
                       .self = ZOE_CHARACTER_INIT};
        hero.self.position.y = 2 * half;
        const zoe_shape *pill = make_rod(p.s->f, ZOE_SHAPE_CAPSULE, 0.3F, 0.6F);
        zoe_body_id follower =
            add_body(p.s, body_at(place(pill, 0, 2 * half + 0.9, 0), ZOE_MOTION_KINEMATIC));
        zoe_query_filter filter = ZOE_QUERY_FILTER_INIT;
        filter.ignored = &follower;
        filter.ignored_count = 1;
        for (int tick = 0; tick < 2 * p.rate; tick++) {
            play_tick(&p);
            hero.input.velocity.x = tick > p.rate / 2 ? 1.5F : 0;
            assert_ok(zoe_character_move(p.s->world, &hero.desc, &filter, &hero.input, &hero.self,
                                         p.s->edits));
            zoe_pose middle = {dv3_add(hero.self.position, v3(0, 0.9F, 0)), quat_identity()};
            assert_ok(zoe_move_to(p.s->edits, follower, middle));
        }
        assert_int_equal(hero.self.ground, p.floor);
        assert_between(p.top_speed, 0, 3);
    }
}

/* A pan of `mass` at a height of 1 m, on a spring of 10 kN/m. */
static zoe_body_id add_scales(pitch *p, float mass) {
    zoe_joint_desc slider = ZOE_JOINT_DESC_INIT;
    slider.type = ZOE_JOINT_SLIDER;
    slider.a = p->floor;
    slider.b = add_body(p->s, loose(make_box(p->s->f, 0.6F, 0.05F, 0.6F), mass, 0, 0.95));
    slider.anchor.y = 0.95;
    slider.axis = v3(0, 1, 0);
    slider.spring = (zoe_spring){sqrtf(1e4F / mass) / (2 * PI_F), 1, 0};
    assert_ok(zoe_add_joint(p->s->edits, &slider, NULL));
    return slider.b;
}

static void its_whole_weight_reaches_the_scales_through_light_things(void **state) {
    for (uint32_t i = 0; i < 3 * SETUPS; i++) {
        pitch p;
        uint32_t crates = i / SETUPS;
        set_out(&p, *state, i, 0, 1 + 0.3 * crates);
        float mass = crates == 2 ? 100 : 3;
        zoe_body_id pan = add_scales(&p, mass);
        for (uint32_t k = 0; k < crates; k++)
            add_body(p.s, loose(make_box(p.s->f, 0.25F, 0.15F, 0.25F), 2, 0, 1.15 + 0.3 * k));
        play_for(&p, 3);
        double sag = (70 + (double)mass + 2 * crates) * G / 1e4;
        assert_close(0.95 - state_of(&p, pan).position.y, sag, 0.05 * sag);
    }
}

static void a_light_seesaw_lifts_a_smaller_weight_than_its_own(void **state) {
    for (uint32_t i = 0; i < 4 * SETUPS; i++) {
        pitch p;
        const player *hero = set_out(&p, *state, i, -1.3, 2.5);
        bool hinged = i / SETUPS % 2;
        float mass = i < 2 * SETUPS ? 30 : 120;
        zoe_joint_desc hinge = ZOE_JOINT_DESC_INIT;
        hinge.type = ZOE_JOINT_HINGE;
        hinge.a = add_static(p.s, place(make_box(p.s->f, 0.02F, 0.1F, 1), 0, 0.1, 0));
        hinge.b = add_body(p.s, loose(make_box(p.s->f, 1.5F, 0.03F, 0.4F), 6, 0, 0.23));
        hinge.anchor.y = 0.2;
        hinge.axis = v3(0, 0, 1);
        if (hinged)
            assert_ok(zoe_add_joint(p.s->edits, &hinge, NULL));
        add_loose(&p, loose(make_box(p.s->f, 0.15F, 0.15F, 0.15F), mass, 1.3, 0.41));
        play_for(&p, 3);
        assert_close(hero->self.position.y, mass < 70 ? 0.07 : 0.42, 0.05);
        assert_between(p.top_speed, 0, 3);
    }
}

static void a_bridge_of_light_planks_sags_calmly_and_is_crossed(void **state) {
    for (uint32_t i = 0; i < SETUPS; i++) {
        pitch p;
        player *hero = set_out(&p, *state, i, -1.4, 3.1);
        const zoe_shape *plank = make_box(p.s->f, 0.2F, 0.03F, 0.6F);
        zoe_joint_desc hinge = ZOE_JOINT_DESC_INIT;
        hinge.type = ZOE_JOINT_HINGE;
        hinge.axis = v3(0, 0, 1);
        hinge.b = p.floor;
        for (int k = 0; k <= 9; k++) {
            /* Along the parabola y = 2.7 + x^2 / 10. */
            double x = 0.4 * (k - 4);
            zoe_body_desc desc = loose(plank, 2, x, 2.704 + x * x / 10);
            desc.rotation = turn_about(v3(0, 0, 1), (float)atan(x / 5));
            hinge.a = hinge.b;
            hinge.b = k == 9 ? p.floor : add_body(p.s, desc);
            hinge.anchor = (dvec3){x - 0.2, 2.7 + (x - 0.2) * (x - 0.2) / 10, 0};
            assert_ok(zoe_add_joint(p.s->edits, &hinge, NULL));
            p.watched = k == 4 ? hinge.b : p.watched;
        }
        play_for(&p, 1);
        p.top_speed = 0;
        hero->input.velocity.x = 1.5F;
        play_for(&p, 1.4);
        assert_between(p.top_speed, 0, 3);
        /* Each plank tips it forward a little. */
        assert_between(hero->self.position.x, 0.6, 1.8);
        assert_between(hero->self.position.y, 2.5, 3.1);
    }
}

static void random_play_among_light_litter_fires_none_of_it(void **state) {
    for (uint32_t i = 0; i < 2 * SETUPS; i++) {
        pitch p;
        player *hero = set_out(&p, *state, i, 0, 1);
        fixture *f = p.s->f;
        zoe_body_id litter[16];
        for (uint32_t k = 0; k < COUNT_OF(litter); k++) {
            zoe_body_desc desc = loose(any_solid(f, k % SOLID_TYPES, 0.2F), k % 3 ? 0.4F : 3, 0, 0);
            desc.position = (dvec3){0.6 * (k % 4) - 0.9, 0.3, 0.15 * (k - k % 4) - 0.9};
            litter[k] = add_body(p.s, desc);
        }
        play_for(&p, 0.6);
        double fastest = 0;
        for (int tick = 0; tick < 6 * p.rate; tick++) {
            dvec3 aim =
                state_of(&p, litter[(size_t)(tick / p.rate * 2) % COUNT_OF(litter)]).position;
            vec3 way = v3_mul(dv3_sub(aim, hero->self.position), v3(1, 0, 1));
            if (tick % (int)(p.rate / 4) == 0)
                hero->input.velocity = v3_scale(v3_unit_or(way, way), 1.5F);
            play_tick(&p);
            for (size_t k = 0; k < COUNT_OF(litter); k++)
                fastest = greater(fastest, v3_length(state_of(&p, litter[k]).velocity));
        }
        assert_between(fastest, 0.5, 3);
    }
}

static void it_cannot_push_what_it_stands_on(void **state) {
    pitch p;
    player *hero = set_out(&p, *state, 1, 0, 0.2);
    const zoe_shape_part parts[] = {
        {make_box(p.s->f, 2, 0.1F, 2), {0, 0, 0}, {0, 0, 0, 1}, 1, -1, -1},
        {make_box(p.s->f, 0.1F, 1, 1), {1, 1, 0}, {0, 0, 0, 1}, 1, -1, -1}};
    zoe_body_desc sledge = loose(make_compound(p.s->f, parts, 2), 100, 0, 0.1);
    sledge.friction = 0;
    add_loose(&p, sledge);
    hero->input.velocity.x = 1.5F;
    play_for(&p, 3);
    assert_true(hero->self.flags & ZOE_CHARACTER_HIT_WALL);
    assert_between(p.top_speed, 0, 0.1);
}

static zoe_body_id add_press(pitch *p, vec3 half, dvec3 position, vec3 velocity) {
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.shape = make_box(p->s->f, half.x, half.y, half.z);
    desc.motion = ZOE_MOTION_KINEMATIC;
    desc.position = position;
    desc.velocity = velocity;
    return add_body(p->s, desc);
}

static void a_slab_crushes_it_where_it_stands_and_lets_it_go_again(void **state) {
    const float slabs[][3] = {
        {0.1F, 1, 3}, {0.01F, 3, 3}, {1, 2, 3}, {0.1F, 30, 3}, {0.1F, 1, 0.2F}};
    for (uint32_t i = 0; i < SETUPS * COUNT_OF(slabs); i++) {
        const float *is = slabs[i / SETUPS]; /* Half thickness, speed, half width. */
        pitch p;
        player *hero = set_out(&p, *state, i, 0, 0);
        zoe_body_id slab = add_press(&p, v3(is[2], is[0], 3), (dvec3){0, 2 + is[0], 0}, v3_all(0));
        play_for(&p, 0.1);
        for (int way = -1; way <= 1; way += 2) {
            assert_ok(zoe_set_velocity(p.s->edits, slab, v3(0, (float)way * is[1], 0)));
            for (int tick = 0; tick < (int)(2 * p.rate / is[1] + 0.5); tick++) {
                play_tick(&p);
                assert_same_vector(d3_round(hero->self.position), v3_all(0), 0.007);
                double underside = state_of(&p, slab).position.y - is[0];
                if (underside < 1.78 && underside + 2 * is[0] > 0.01) {
                    assert_true(hero->self.flags & ZOE_CHARACTER_CRUSHED);
                    assert_non_null(touch_of(hero, slab, ZOE_TOUCH_OVERLAP));
                }
            }
        }
        play_for(&p, 0.1);
        assert_false(hero->self.flags & ZOE_CHARACTER_CRUSHED);
        assert_same_vector(d3_round(hero->self.position), v3_all(0), 0.007);
    }
}

static void a_slab_that_falls_freely_or_askew_never_puts_it_on_top(void **state) {
    for (uint32_t i = 0; i < 2 * SETUPS; i++) {
        pitch p;
        player *hero = set_out(&p, *state, i, 0, 0);
        zoe_body_desc slab = loose(make_box(p.s->f, 3, 0.1F, 3), 2000, 0, 2.5);
        if (i >= SETUPS) {
            slab.motion = ZOE_MOTION_KINEMATIC;
            slab.rotation = turn_about(v3(0, 0, 1), 0.03F);
            slab.velocity.y = -1;
        }
        add_body(p.s, slab);
        for (int tick = 0; tick < 2.2 * p.rate; tick++) {
            play_tick(&p);
            assert_between(hero->self.position.y, -0.01, 0.01);
            assert_close(hero->self.position.x, 0, 0.1);
        }
        assert_true(hero->self.flags & ZOE_CHARACTER_CRUSHED);
    }
}

static void a_thin_door_or_a_lift_crushes_it_where_it_stands(void **state) {
    for (uint32_t i = 0; i < 2 * SETUPS; i++) {
        pitch p;
        bool lifted = i >= SETUPS;
        player *hero = set_out(&p, *state, i, 0, lifted ? 0.2 : 0);
        add_static(p.s, place(make_box(p.s->f, 2, 1, 2), lifted ? 0 : 2.5, lifted ? 3.5 : 1, 0));
        if (lifted)
            add_press(&p, v3(2, 0.1F, 2), (dvec3){0, 0.1, 0}, v3(0, 1, 0));
        else
            add_press(&p, v3(0.05F, 2, 2), (dvec3){-0.6, 1, 0}, v3(1, 0, 0));
        play_for(&p, 0.6);
        for (int tick = 0; tick < (lifted ? 1.7 : 0.45) * p.rate; tick++) {
            play_tick(&p);
            assert_true(hero->self.flags & ZOE_CHARACTER_CRUSHED);
            assert_same_vector(d3_round(hero->self.position),
                               lifted ? v3(0, 0.7F, 0) : v3(0.2F, 0, 0), 0.01);
        }
    }
}

static void it_walks_out_from_under_what_crushes_it(void **state) {
    for (uint32_t i = 0; i < SETUPS; i++) {
        pitch p;
        player *hero = set_out(&p, *state, i, 0, 0);
        zoe_body_id slab = add_press(&p, v3(1, 0.1F, 1), (dvec3){0, 2, 0}, v3(0, -1.5F, 0));
        play_for(&p, 1);
        assert_ok(zoe_set_velocity(p.s->edits, slab, v3_all(0)));
        hero->input.velocity.x = 2;
        play_for(&p, 1.5);
        assert_false(hero->self.flags & ZOE_CHARACTER_CRUSHED);
        assert_between(hero->self.position.x, 2, 3.3);
        assert_close(hero->self.position.y, 0, 1e-3);
    }
}

static void a_move_lists_what_it_touched_in_order(void **state) {
    pitch p;
    player *hero = set_out(&p, *state, 1, 0, 0);
    zoe_body_id roof = add_static(p.s, place(make_box(p.s->f, 9, 0.5F, 9), 0, 2.4, 0));
    zoe_body_id wall = add_static(p.s, place(make_box(p.s->f, 0.5F, 9, 9), 1.5, 0, 0));
    hero->input.velocity.x = 3;
    play_for(&p, 0.5);
    assert_int_equal(hero->touch_count, 2);
    assert_ptr_equal(touch_of(hero, p.floor, ZOE_TOUCH_GROUND), &hero->touches[0]);
    assert_ptr_equal(touch_of(hero, wall, ZOE_TOUCH_WALL), &hero->touches[1]);
    assert_same_vector(hero->touches[1].normal, v3(-1, 0, 0), 1e-4);
    assert_close(hero->touches[1].point.x, 1, 1e-3);

    zoe_character copy = hero->self;
    zoe_touch first;
    size_t count = 0;
    assert_ok(zoe_character_move_touching(p.s->world, &hero->desc, NULL, &hero->input, &copy, NULL,
                                          &first, 1, &count));
    assert_true(count == 2 && first.body == p.floor);

    hero->input.jump = 1;
    play_for(&p, 2 / p.rate);
    assert_int_equal(hero->touch_count, 2);
    assert_ptr_equal(touch_of(hero, roof, ZOE_TOUCH_CEILING), &hero->touches[0]);
    assert_close(hero->touches[0].point.y, 1.9, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_ball_is_kicked_along_at_the_speed_of_the_walk),
        STAGE_TEST(a_skateboard_bears_the_whole_weight),
        STAGE_TEST(a_ball_is_not_squeezed_out_from_under_a_foot_or_along_a_wall),
        STAGE_TEST(a_light_crate_is_stood_on_and_stepped_off),
        STAGE_TEST(a_low_light_crate_is_walked_over),
        STAGE_TEST(a_kinematic_follower_does_not_shoot_the_crate_that_it_leaves),
        STAGE_TEST(its_whole_weight_reaches_the_scales_through_light_things),
        STAGE_TEST(a_light_seesaw_lifts_a_smaller_weight_than_its_own),
        STAGE_TEST(a_bridge_of_light_planks_sags_calmly_and_is_crossed),
        STAGE_TEST(random_play_among_light_litter_fires_none_of_it),
        STAGE_TEST(it_cannot_push_what_it_stands_on),
        STAGE_TEST(a_slab_crushes_it_where_it_stands_and_lets_it_go_again),
        STAGE_TEST(a_slab_that_falls_freely_or_askew_never_puts_it_on_top),
        STAGE_TEST(a_thin_door_or_a_lift_crushes_it_where_it_stands),
        STAGE_TEST(it_walks_out_from_under_what_crushes_it),
        STAGE_TEST(a_move_lists_what_it_touched_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
