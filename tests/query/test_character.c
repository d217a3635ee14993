/* The mover on the obstacles of a level. Expected places come from the level's own measurements. */
#include "stage.h"

#include <string.h>

typedef struct walker {
    stage *s;
    zoe_character_desc desc;
    zoe_character self;
    double rate;
    uint32_t flags; /* Of all the moves of the latest run. */
    int airborne;   /* How many of them ended off the ground. */
    double peak;
} walker;

static const double RATES[] = {30, 144};

/* In an empty world. */
static walker new_walker(stage *s, double rate) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.tick_rate = rate;
    reset_stage(s, &settings);
    return (walker){
        .s = s, .desc = ZOE_CHARACTER_DESC_INIT, .self = ZOE_CHARACTER_INIT, .rate = rate};
}

static void move_once(walker *w, vec3 velocity, bool jump) {
    zoe_character_input input = {sizeof input, velocity, jump};
    advance(w->s, 1);
    assert_ok(zoe_character_move(w->s->world, &w->desc, NULL, &input, &w->self, w->s->edits));
    w->flags |= w->self.flags;
    w->airborne += w->self.ground == ZOE_NO_ID;
    w->peak = greater(w->peak, w->self.position.y);
}

static void run(walker *w, vec3 velocity, double seconds) {
    w->flags = 0;
    w->airborne = 0;
    w->peak = -DBL_MAX;
    for (int tick = 0; tick < (int)(seconds * w->rate + 0.5); tick++)
        move_once(w, velocity, false);
}

static void drop_at(walker *w, double x, double y, double z) {
    w->self = (zoe_character)ZOE_CHARACTER_INIT;
    w->self.position = d3_add(w->s->origin, (dvec3){x, y, z});
    run(w, v3_all(0), 0.5);
}

static void add_floor(stage *s) {
    add_static(s, place(make_plane(s->f), 0, 0, 0));
}

/* From x = `left` to `right` and from y = `bottom` to `top`, and 40 m wide. */
static placed_shape block(stage *s, float left, float right, float bottom, float top) {
    return place(make_box(s->f, (right - left) / 2, (top - bottom) / 2, 20), (left + right) / 2,
                 (bottom + top) / 2, 0);
}

/* Through (x, y, 0), rising along x. */
static void add_slope(stage *s, double x, double y, float angle) {
    add_static(s, (placed_shape){make_plane(s->f), {x, y, 0}, turn_about(v3(0, 0, 1), angle)});
}

/* A mesh 40 m wide with a side view that runs through the points, from left to right. */
static void add_profile(stage *s, const float (*profile)[2], uint32_t count) {
    vec3 points[64];
    uint32_t triangles[6 * 32];
    for (uint32_t i = 0; i < 2 * count; i++)
        points[i] = v3(profile[i / 2][0], profile[i / 2][1], i % 2 ? 20 : -20);
    for (uint32_t i = 0; i < 6 * (count - 1); i++)
        triangles[i] = i / 6 * 2 + (uint32_t[]){0, 1, 2, 2, 1, 3}[i % 6];
    zoe_shape_desc desc = {.type = ZOE_SHAPE_MESH,
                           .points = points,
                           .point_count = 2 * count,
                           .triangles = triangles,
                           .triangle_count = 2 * (count - 1)};
    add_static(s, place(make_shape(s->f, desc), 0, 0, 0));
}

static void a_jump_reaches_its_height_and_lasts_its_time_at_any_tick_rate(void **state) {
    const float jumps[][3] = {{1.2F, 0.4F, 1.5F}, {3, 0.55F, 3}, {0.5F, 0.25F, 1}, {2, 0.31F, 2}};
    for (size_t i = 0; i < 2 * COUNT_OF(jumps); i++) {
        walker w = new_walker(*state, RATES[i % 2]);
        w.desc.jump_height = jumps[i / 2][0];
        w.desc.jump_time = jumps[i / 2][1];
        w.desc.fall_multiplier = jumps[i / 2][2];
        add_floor(w.s);
        drop_at(&w, 0, 0.1, 0);
        assert_close(w.self.position.y, 0, 2e-4);
        w.peak = w.airborne = 0;
        do
            move_once(&w, v3(2, 0, 0), true);
        while (w.self.ground == ZOE_NO_ID && w.airborne < 1000);
        assert_close(w.peak, w.desc.jump_height, 0.01F * w.desc.jump_height);
        double flight = w.desc.jump_time * (1 + 1 / sqrtf(w.desc.fall_multiplier));
        assert_close((w.airborne + 0.5) / w.rate, flight, 0.6 / w.rate);
        assert_int_equal(w.flags, ZOE_CHARACTER_JUMPED | ZOE_CHARACTER_LANDED);
    }
}

static void a_ceiling_ends_a_jump_and_a_long_fall_ends_on_a_thin_floor(void **state) {
    walker w = new_walker(*state, 30);
    add_static(w.s, make_ground(w.s->f, ZOE_SHAPE_MESH, 4, 5, 0));
    add_static(w.s, block(w.s, -1, 1, 2.3F, 2.4F));
    drop_at(&w, 0, 0, 0);
    move_once(&w, v3_all(0), true);
    run(&w, v3_all(0), 0.4);
    assert_close(w.peak, 0.5, 1e-3);
    assert_int_equal(w.flags, ZOE_CHARACTER_HIT_CEILING | ZOE_CHARACTER_LANDED);
    drop_at(&w, 5, 400, 0);
    run(&w, v3_all(0), 4.5);
    assert_close(w.self.position.y, 400 - (55 * 5 - 55 * 55 / (2 * 22.5)), 0.01);
    run(&w, v3_all(0), 5);
    assert_close(w.self.position.y, 0, 2e-4);
}

static void add_stairs(stage *s, bool mesh, float riser, float tread) {
    float profile[14][2] = {{-50, 0}, [13] = {50, 6 * riser}};
    for (int i = 0; i < 6; i++) {
        profile[2 * i + 1][0] = profile[2 * i + 2][0] = 1 + tread * (float)i;
        profile[2 * i + 1][1] = riser * (float)i;
        profile[2 * i + 2][1] = riser * (float)(i + 1);
        if (!mesh)
            add_static(s, block(s, 1 + tread * (float)i, 50, 0, riser * (float)(i + 1)));
    }
    if (mesh)
        add_profile(s, (const float(*)[2])profile, COUNT_OF(profile));
    else
        add_floor(s);
}

static void stairs_are_climbed_and_descended_without_leaving_the_ground(void **state) {
    const vec3 walks[] = {{0.5F, 0, 0}, {4, 0, 0}, {1.5F, 0, 3}};
    for (uint32_t i = 0; i < 8 * COUNT_OF(walks); i++) {
        walker w = new_walker(*state, RATES[i % 2]);
        float riser = i & 2 ? 0.34F : 0.18F;
        add_stairs(w.s, i & 4, riser, i & 2 ? 0.45F : 0.28F);
        drop_at(&w, 0, 0, 0);
        vec3 walk = walks[i / 8];
        run(&w, walk, 4 / walk.x);
        assert_close(w.self.position.y, 6 * riser, 1e-3);
        assert_close(w.self.position.x, 4, 0.25);
        assert_int_equal(w.airborne, 0);
        run(&w, v3_neg(walk), 4.5F / walk.x);
        assert_close(w.self.position.y, 0, 1e-3);
        assert_int_equal(w.airborne, 0);
    }
}

static void a_high_step_or_a_low_lintel_is_a_wall(void **state) {
    for (uint32_t i = 0; i < 12; i++) {
        walker w = new_walker(*state, RATES[i % 2]);
        w.desc.step_height = i / 4 == 1 ? 0.15F : 0.35F;
        add_stairs(w.s, i & 2, i / 4 == 2 ? 0.3F : w.desc.step_height + 0.02F, 2);
        if (i / 4 == 2)
            add_static(w.s, block(w.s, 0, 3, 1.82F, 3));
        drop_at(&w, -1, 0, 0);
        run(&w, v3(6, 0, 0), 1);
        assert_between(w.self.position.x, 0.69, 0.75);
        assert_between(w.peak, -1e-3, 0.021);
        assert_true(w.flags & ZOE_CHARACTER_HIT_WALL);
    }
}

static void a_gentle_slope_is_walked_at_full_speed_and_stood_on(void **state) {
    for (uint32_t i = 0; i < 2; i++) {
        walker w = new_walker(*state, RATES[i]);
        w.desc.acceleration = INFINITY;
        add_floor(w.s);
        add_slope(w.s, 1, 0, 0.78F);
        drop_at(&w, 0, 0, 0);
        run(&w, v3(3, 0, 1), 2);
        assert_int_equal(w.airborne, 0);
        run(&w, v3_all(0), 2);
        assert_close(w.self.position.x, 6, 1e-3);
        assert_close(w.self.position.z, 2, 1e-3);
        assert_close(w.self.position.y, 5 * tan(0.78) + 0.3 * (1 / cos(0.78) - 1), 2e-3);
    }
}

static void a_steep_slope_cannot_be_climbed_and_is_slid_down(void **state) {
    const float angles[] = {0.82F, 1.3F};
    for (uint32_t i = 0; i < 4; i++) {
        walker w = new_walker(*state, RATES[i % 2]);
        double foot = 1 - 0.3 * tanf(angles[i / 2] / 2);
        add_floor(w.s);
        add_slope(w.s, 1, 0, angles[i / 2]);
        drop_at(&w, 0, 0, 0);
        run(&w, v3(5, 0, 1), 1);
        assert_close(w.self.position.x, foot, 5e-3);
        assert_close(w.self.position.z, 1, 0.1);
        assert_close(w.peak, 0, 1e-3);
        assert_int_equal(w.airborne, 0);
        for (int tick = 0; tick < 3 * w.rate; tick++)
            move_once(&w, v3(5, 0, 0), true);
        assert_between(w.peak, 1.1, 1.21);
        drop_at(&w, 1 + 2 / tanf(angles[i / 2]), 3.5, 0);
        run(&w, v3_all(0), 1.5);
        assert_close(w.self.position.y, 0, 1e-3);
    }
}

static void it_sticks_to_the_ground_over_a_crest_but_falls_off_a_cliff(void **state) {
    const float hill[][2] = {{-5, 0}, {1, 0}, {5, 3.8F}, {9, 0}, {14, 0}, {14, -9}};
    for (uint32_t i = 0; i < 2; i++) {
        walker w = new_walker(*state, RATES[i]);
        add_profile(w.s, hill, COUNT_OF(hill));
        drop_at(&w, -2, 0, 0);
        run(&w, v3(15, 0, 0), 1);
        assert_int_equal(w.airborne, 0);
        assert_close(w.self.position.x, -2 + 15 - 15 * 15 / (2 * 50.0), 0.01);
        run(&w, v3(15, 0, 0), 0.5);
        assert_int_equal(w.self.ground, ZOE_NO_ID);
        assert_between(w.self.position.y, -1.5, -0.5);
    }
}

static void it_slides_along_a_wall_and_comes_to_rest_in_any_corner(void **state) {
    const float halves[] = {0.2F, PI_F / 4, 1.2F};
    for (uint32_t i = 0; i < 2 * COUNT_OF(halves); i++) {
        walker w = new_walker(*state, RATES[i % 2]);
        float half = halves[i / 2];
        add_floor(w.s);
        /* Two walls that meet at x = 5, each at `half` to the x axis. */
        for (int side = -1; side <= 1; side += 2) {
            quat turn = quat_mul(turn_about(v3(0, 1, 0), (float)side * half),
                                 turn_about(v3(1, 0, 0), (float)-side * PI_F / 2));
            add_static(w.s, (placed_shape){make_plane(w.s->f), {5, 0, 0}, turn});
        }
        drop_at(&w, 0, 0, 0.6);
        run(&w, v3(4, 0, 0), 4);
        dvec3 rest = w.self.position;
        assert_close(rest.x, 5 - 0.3 / sinf(half), 0.02);
        assert_close(rest.z, 0, 0.01);
        for (int tick = 0; tick < 20; tick++) {
            move_once(&w, v3(4, 0, 0), false);
            assert_same_vector(dv3_sub(w.self.position, rest), v3_all(0), 1e-4);
        }
        assert_int_equal(w.airborne, 0);
        run(&w, v3(-4, 0, 0), 0.5);
        assert_close(w.self.position.x, rest.x - (2 - 0.16), 0.01);
    }
}

static void steep_slopes_that_wedge_it_can_be_jumped_from(void **state) {
    const float gully[][2] = {{-3, 6}, {0, 0}, {3, 6}};
    for (uint32_t i = 0; i < 2; i++) {
        walker w = new_walker(*state, RATES[i]);
        add_profile(w.s, gully, COUNT_OF(gully));
        drop_at(&w, 0.4, 2, 0);
        run(&w, v3_all(0), 1);
        double rest = 0.3 * (sqrt(5) - 1);
        assert_close(w.self.position.y, rest, 0.01);
        move_once(&w, v3_all(0), true);
        run(&w, v3_all(0), 1);
        assert_close(w.peak, rest + 1.2, 0.02);
    }
}

static void seams_neither_slow_nor_lift_it_even_far_from_the_origin(void **state) {
    for (uint32_t i = 0; i < 12; i++) {
        walker w = new_walker(*state, RATES[i % 2]);
        stage *s = w.s;
        s->origin = (dvec3){i & 2 ? 1e6 : 0, 0, 0};
        w.desc.acceleration = INFINITY;
        if (i < 8)
            add_static(
                s, make_ground(s->f, i & 4 ? ZOE_SHAPE_MESH : ZOE_SHAPE_HEIGHTFIELD, 40, 0.25F, 0));
        for (int x = -5; x < 5; x++) {
            if (i >= 8)
                add_static(s, block(s, (float)x, (float)x + 1, -1, 0));
            add_static(s, place(make_box(s->f, 0.5F, 2, 0.5F), x + 0.5, 2, 2.5));
        }
        drop_at(&w, -4, 0, 0);
        for (int tick = 1; tick <= 2 * w.rate; tick++) {
            move_once(&w, v3(4, 0, 2), false);
            assert_close(w.self.position.x - s->origin.x, -4 + 4 * tick / w.rate, 1e-3);
            assert_close(w.self.position.y, 0, 2e-4);
        }
        assert_close(w.self.position.z, 1.7, 4e-3);
    }
}

static zoe_body_id add_platform(stage *s, vec3 velocity, vec3 spin) {
    zoe_body_desc desc =
        body_at(place(make_box(s->f, 4, 0.25F, 4), 0, -0.25, 0), ZOE_MOTION_KINEMATIC);
    desc.velocity = velocity;
    desc.spin = spin;
    return add_body(s, desc);
}

static vec3 place_on(const walker *w, zoe_body_id platform) {
    zoe_body_state is;
    assert_ok(zoe_world_body_state(w->s->world, platform, &is));
    return quat_unrotate(is.rotation, dv3_sub(w->self.position, is.position));
}

static void it_keeps_its_spot_on_platforms_that_move_and_turn(void **state) {
    for (uint32_t i = 0; i < 6; i++) {
        walker w = new_walker(*state, RATES[i % 2]);
        zoe_body_id platform = add_platform(w.s, v3_all(0), v3_all(0));
        drop_at(&w, 2, 0, 1);
        float spin = i < 4 ? 0 : 2;
        assert_ok(zoe_set_velocity(w.s->edits, platform, v3(3, i & 2 ? -15 : 15, -1)));
        assert_ok(zoe_set_spin(w.s->edits, platform, v3(0, spin, 0)));
        run(&w, v3_all(0), 2);
        assert_int_equal(w.airborne, 0);
        assert_same_vector(place_on(&w, platform), v3(2, 0.25F, 1), 2e-3);
        assert_close(w.self.turn, spin / w.rate, 1e-5);
        assert_ok(zoe_despawn(w.s->edits, platform));
        run(&w, v3_all(0), 0.1);
        assert_int_equal(w.self.ground, ZOE_NO_ID);
    }
}

static void a_jump_on_a_driven_platform_comes_down_where_it_left(void **state) {
    walker w = new_walker(*state, 60);
    zoe_body_id platform = add_platform(w.s, v3_all(0), v3_all(0));
    drop_at(&w, 1, 0, 0);
    for (int tick = 1; tick < 80; tick++) {
        assert_ok(
            zoe_move_to(w.s->edits, platform, (zoe_pose){{0.1 * tick, -0.25, 0}, {0, 0, 0, 1}}));
        move_once(&w, v3_all(0), tick == 10);
    }
    assert_close(w.peak, 1.2, 0.012);
    assert_same_vector(place_on(&w, platform), v3(1, 0.25F, 0), 0.01);
}

static void a_conveyor_carries_it_and_a_moving_wall_shoves_and_crushes_it(void **state) {
    walker w = new_walker(*state, 60);
    zoe_body_id belt = add_platform(w.s, v3_all(0), v3_all(0));
    zoe_body_desc press = body_at(block(w.s, -4, -3, 0, 3), ZOE_MOTION_KINEMATIC);
    zoe_body_id id = add_body(w.s, press);
    const float thin_wall[][2] = {{2, 0}, {2, 3}};
    add_profile(w.s, thin_wall, 2);
    drop_at(&w, 0, 0, 0);
    assert_ok(zoe_set_surface_velocity(w.s->edits, belt, v3(-2, 0, 0)));
    run(&w, v3_all(0), 1);
    assert_close(w.self.position.x, -2, 1e-3);
    assert_ok(zoe_set_surface_velocity(w.s->edits, belt, v3_all(0)));
    assert_ok(zoe_set_velocity(w.s->edits, id, v3(3, 0, 0)));
    run(&w, v3_all(0), 1);
    assert_close(w.self.position.x, 0.3, 1e-3);
    assert_false(w.flags & ZOE_CHARACTER_CRUSHED);
    run(&w, v3_all(0), 0.55);
    assert_true(w.self.flags & ZOE_CHARACTER_CRUSHED);
    assert_close(w.self.position.x, 1.7, 0.01);
}

/* Friction holds a crate with 0.6 m g, and the character has 600 N. */
static void it_pushes_a_crate_only_if_it_is_strong_enough(void **state) {
    for (uint32_t i = 0; i < 4; i++) {
        walker w = new_walker(*state, RATES[i % 2]);
        add_floor(w.s);
        zoe_body_desc desc =
            body_at(place(make_box(w.s->f, 0.5F, 0.5F, 0.5F), 1, 0.5, 0), ZOE_MOTION_DYNAMIC);
        desc.mass = i < 2 ? 20 : 200;
        zoe_body_id id = add_body(w.s, desc);
        drop_at(&w, 0, 0, 0);
        run(&w, v3(1.5F, 0, 0), 2);
        zoe_body_state crate;
        assert_ok(zoe_world_body_state(w.s->world, id, &crate));
        assert_between(crate.position.x, i < 2 ? 3.2 : 0.99, i < 2 ? 3.85 : 1.02);
        assert_close(crate.position.y, 0.5, 0.01);
        assert_between(crate.position.x - w.self.position.x, 0.79, 0.9);
    }
}

static void its_weight_presses_on_a_dynamic_floor(void **state) {
    walker w = new_walker(*state, 60);
    zoe_body_desc raft = body_at(block(w.s, -2, 2, -1, 0), ZOE_MOTION_DYNAMIC);
    raft.gravity_scale = 0;
    raft.mass = 700;
    zoe_body_id id = add_body(w.s, raft);
    drop_at(&w, 0, 0, 0);
    zoe_body_state is;
    advance(w.s, 1);
    assert_ok(zoe_world_body_state(w.s->world, id, &is));
    assert_close(is.velocity.y, -0.5 * 9.81 * 70 / 700, 0.02);
}

static void it_jumps_up_through_a_one_way_platform_and_stands_on_it(void **state) {
    stage *s = *state;
    for (size_t r = 0; r < COUNT_OF(RATES); r++) {
        walker w = new_walker(s, RATES[r]);
        w.desc.jump_height = 1.5F;
        add_floor(s);
        zoe_body_desc platform = body_at(block(s, 1, 5, 1, 1.2F), ZOE_MOTION_STATIC);
        platform.one_way = v3(0, 1, 0);
        zoe_body_id id = add_body(s, platform);
        drop_at(&w, 0, 0, 0);
        run(&w, v3(3, 0, 0), 1);
        assert_close(w.self.position.x, 3 - 9 / (2 * w.desc.acceleration), 0.01);
        move_once(&w, v3_all(0), true);
        run(&w, v3_all(0), 2);
        assert_close(w.self.position.y, 1.2, 0.01);
        assert_int_equal(w.self.ground, id);
    }
}

static void any_direction_can_be_up(void **state) {
    for (int i = 0; i < 6; i++) {
        walker w = new_walker(*state, 60);
        quat turn = i ? any_rotation(w.s->f) : (quat){1, 0, 0, 0};
        w.desc.up = quat_rotate(turn, v3(0, 3, 0));
        add_static(w.s, (placed_shape){make_plane(w.s->f), {0, 0, 0}, turn});
        add_static(w.s, (placed_shape){make_box(w.s->f, 2, 0.3F, 2),
                                       d3_rotate(turn, (dvec3){3, 0, 0}), turn});
        drop_at(&w, 0, 0, 0);
        run(&w, quat_rotate(turn, v3(3, 0, 0)), 1);
        assert_same_vector(quat_unrotate(turn, d3_round(w.self.position)), v3(2.91F, 0.3F, 0),
                           0.03);
    }
}

/* Whatever it does among hills and rubble, it ends no move inside them, and a copy does the same.
 */
static void random_play_never_ends_inside_anything_and_can_be_replayed(void **state) {
    walker w = new_walker(*state, 30);
    stage *s = w.s;
    add_static(s, make_ground(s->f, ZOE_SHAPE_MESH, 24, 1, 1.1F));
    for (uint32_t i = 0; i < 60; i++)
        add_static(s, (placed_shape){any_solid(s->f, i % SOLID_TYPES, 1.5F),
                                     d3(v3_mul(in_cube(s->f, 1), v3(7, 1.5F, 7))),
                                     any_rotation(s->f)});
    drop_at(&w, 0, 4, 0);
    zoe_volume inner = {{make_rod(s->f, ZOE_SHAPE_CAPSULE, 0.28F, 0.6F)}, {.rotation.w = 1}};
    zoe_character_input input = ZOE_CHARACTER_INPUT_INIT;
    double walked = 0;
    for (int tick = 0; tick < 2000; tick++) {
        if (tick % 10 == 0)
            input.velocity = v3_sub(in_cube(s->f, 7), d3_round(w.self.position));
        input.jump = between(s->f, 0, 1) < 0.05F;
        zoe_character copy = w.self;
        dvec3 before = copy.position;
        move_once(&w, input.velocity, input.jump);
        assert_ok(zoe_character_move(s->world, &w.desc, NULL, &input, &copy, NULL));
        assert_memory_equal(&copy, &w.self, sizeof copy);
        size_t count = 0;
        inner.pose.position = dv3_add(copy.position, v3(0, 0.9F, 0));
        assert_ok(zoe_world_overlap(s->world, &inner, NULL, NULL, 0, &count));
        assert_int_equal(count, 0);
        assert_between(copy.position.y, -1.1, 6);
        walked += v3_length(dv3_sub(copy.position, before));
    }
    assert_between(walked, 100, 1000);
}

static void bad_values_are_refused_by_name_and_change_nothing(void **state) {
    const char *const names[] = {"radius",
                                 "height",
                                 "up",
                                 "jump_time",
                                 "velocity.z",
                                 "position.x",
                                 "zoe_character.struct_size"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        zoe_character_desc desc;
        zoe_character_input input;
        zoe_character self;
        zoe_character_desc_init(&desc, sizeof desc);
        zoe_character_input_init(&input, sizeof input);
        zoe_character_init(&self, i == 6 ? 8 : sizeof self);
        desc.radius = i == 0 ? NAN : desc.radius;
        desc.height = i == 1 ? 0.5F : desc.height;
        desc.up.y = i == 2 ? 0 : 1;
        desc.jump_time = i == 3 ? 0 : 1;
        input.velocity.z = i == 4 ? INFINITY : 1;
        self.position = (dvec3){i == 5 ? 2e9 : 0, 7, 0};
        assert_int_equal(
            zoe_character_move(((stage *)*state)->world, &desc, NULL, &input, &self, NULL),
            ZOE_ERROR_ARGUMENT);
        assert_non_null(strstr(zoe_last_error(), names[i]));
        assert_close(self.position.y, 7, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_jump_reaches_its_height_and_lasts_its_time_at_any_tick_rate),
        STAGE_TEST(a_ceiling_ends_a_jump_and_a_long_fall_ends_on_a_thin_floor),
        STAGE_TEST(stairs_are_climbed_and_descended_without_leaving_the_ground),
        STAGE_TEST(a_high_step_or_a_low_lintel_is_a_wall),
        STAGE_TEST(a_gentle_slope_is_walked_at_full_speed_and_stood_on),
        STAGE_TEST(a_steep_slope_cannot_be_climbed_and_is_slid_down),
        STAGE_TEST(it_sticks_to_the_ground_over_a_crest_but_falls_off_a_cliff),
        STAGE_TEST(it_slides_along_a_wall_and_comes_to_rest_in_any_corner),
        STAGE_TEST(steep_slopes_that_wedge_it_can_be_jumped_from),
        STAGE_TEST(seams_neither_slow_nor_lift_it_even_far_from_the_origin),
        STAGE_TEST(it_keeps_its_spot_on_platforms_that_move_and_turn),
        STAGE_TEST(a_jump_on_a_driven_platform_comes_down_where_it_left),
        STAGE_TEST(a_conveyor_carries_it_and_a_moving_wall_shoves_and_crushes_it),
        STAGE_TEST(it_pushes_a_crate_only_if_it_is_strong_enough),
        STAGE_TEST(its_weight_presses_on_a_dynamic_floor),
        STAGE_TEST(it_jumps_up_through_a_one_way_platform_and_stands_on_it),
        STAGE_TEST(any_direction_can_be_up),
        STAGE_TEST(random_play_never_ends_inside_anything_and_can_be_replayed),
        STAGE_TEST(bad_values_are_refused_by_name_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
