/* Shapes in running worlds, through the public calls. */
#include "fixture.h"

static const vec3 UP = {0, 1, 0};

typedef struct stage {
    zoe_engine *engine;
    zoe_world *world;
    zoe_edits *edits;
} stage;

static stage open_stage(fixture *f, float gravity) {
    stage s = {.engine = f->engine};
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.gravity = v3(0, -gravity, 0);
    assert_ok(zoe_world_create(s.engine, &settings, &s.world));
    assert_ok(zoe_edits_create(s.engine, s.world, 0, &s.edits));
    return s;
}

static void close_stage(stage *s) {
    zoe_edits_destroy(s->edits);
    zoe_world_release(s->world);
}

static zoe_body_desc body_at(placed_shape placed, vec3 velocity, float friction) {
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.shape = placed.shape;
    desc.position = placed.position;
    desc.rotation = placed.rotation;
    desc.velocity = velocity;
    desc.friction = friction;
    return desc;
}

static zoe_body_id spawn(stage *s, zoe_body_desc desc) {
    zoe_body_id id;
    assert_ok(zoe_spawn(s->edits, &desc, &id));
    return id;
}

static void fix(stage *s, placed_shape placed) {
    zoe_body_desc desc = body_at(placed, v3_all(0), 0.6F);
    desc.motion = ZOE_MOTION_STATIC;
    spawn(s, desc);
}

static zoe_body_state after(stage *s, uint32_t ticks, zoe_body_id id) {
    for (uint32_t i = 0; i < ticks; i++)
        assert_ok(zoe_advance(s->engine, &s->world, s->edits));
    zoe_body_state state;
    assert_ok(zoe_world_body_state(s->world, id, &state));
    return state;
}

enum {
    FLOOR_KINDS = 5
};

/* At y = 0 and at least 20 m wide: a plane, a mesh, a height field, flush boxes or their compound.
 */
static void lay_floor(fixture *f, stage *s, uint32_t kind) {
    const zoe_shape *tile = make_box(f, 0.5F, 0.5F, 1);
    zoe_shape_part tiles[48];
    for (uint32_t i = 0; i < COUNT_OF(tiles); i++) {
        tiles[i] = part_at(tile, v3((float)(i % 24) - 12, -0.5F, i < 24 ? -1 : 1));
        if (kind == 3)
            fix(s, (placed_shape){tile, d3(tiles[i].position), quat_identity()});
    }
    if (kind == 0)
        fix(s, place(make_plane(f), 0, 0, 0));
    if (kind == 1 || kind == 2)
        fix(s, make_ground(f, kind == 1 ? ZOE_SHAPE_MESH : ZOE_SHAPE_HEIGHTFIELD, 60, 0.4F, 0));
    if (kind == 4)
        fix(s, place(make_compound(f, tiles, COUNT_OF(tiles)), 0, 0, 0));
}

/* Follows a body that should keep its height and its velocity. */
static void assert_glides(stage *s, zoe_body_desc desc, uint32_t ticks, double drift) {
    zoe_body_id id = spawn(s, desc);
    for (uint32_t i = 0; i < ticks; i++) {
        zoe_body_state now = after(s, 1, id);
        assert_close(now.position.y, desc.position.y, 2e-3);
        assert_close(now.velocity.x, desc.velocity.x, 2e-3F + 2e-3F * desc.velocity.x);
        assert_close(now.velocity.z, desc.velocity.z, drift);
    }
    assert_ok(zoe_despawn(s->edits, id));
}

static void nothing_snags_or_hops_on_a_seam(void **state) {
    fixture *f = *state;
    const zoe_shape *sliders[] = {make_box(f, 0.4F, 0.3F, 0.5F), make_ball(f, 0.3F),
                                  make_rod(f, ZOE_SHAPE_CYLINDER, 0.5F, 0.3F)};
    const float speeds[] = {0.3F, 3, 15};
    for (uint32_t kind = 0; kind < FLOOR_KINDS; kind++) {
        stage s = open_stage(f, 9.81F);
        lay_floor(f, &s, kind);
        for (uint32_t i = 0; i < 9; i++) {
            placed_shape start = place(sliders[i % 3], (double)between(f, -9, -8), 0.3,
                                       (double)between(f, -0.3F, 0.3F));
            start.rotation = turn_about(UP, i % 2 ? between(f, 0, 3) : 0);
            assert_glides(&s, body_at(start, v3(speeds[i / 3], 0, 0), 0), i < 3 ? 200 : 70, 0.01);
        }
        close_stage(&s);
    }
}

static void cylinders_and_capsules_roll_true_on_every_floor(void **state) {
    fixture *f = *state;
    for (uint32_t i = 0; i < 2 * FLOOR_KINDS; i++) {
        stage s = open_stage(f, 9.81F);
        lay_floor(f, &s, i / 2);
        placed_shape wheel = {
            make_rod(f, i % 2 ? ZOE_SHAPE_CYLINDER : ZOE_SHAPE_CAPSULE, 0.4F, 0.3F),
            {-8, 0.4, 0.1},
            turn_about(v3(1, 0, 0), PI_F / 2)};
        zoe_body_desc desc = body_at(wheel, v3(4, 0, 0), 0.6F);
        desc.spin = v3(0, 0, -10);
        /* Astride a lengthwise seam its two contacts sag unequally, so it leans and steers a
         * little. */
        assert_glides(&s, desc, 120, i / 2 < 3 ? 1e-3 : 0.02);
        desc.position.z = 1;
        assert_glides(&s, desc, 120, 1e-3);
        close_stage(&s);
    }
}

static void a_cylinder_rolls_downhill_at_two_thirds_of_a_slide(void **state) {
    fixture *f = *state;
    stage s = open_stage(f, 9.81F);
    quat tilt = turn_about(v3(0, 0, 1), 0.2F);
    fix(&s, (placed_shape){make_plane(f), {0, 0, 0}, tilt});
    placed_shape wheel = {make_rod(f, ZOE_SHAPE_CYLINDER, 0.5F, 0.5F),
                          d3(quat_rotate(tilt, v3(0, 0.5F, 0))), turn_about(v3(1, 0, 0), PI_F / 2)};
    zoe_body_state end = after(&s, 120, spawn(&s, body_at(wheel, v3_all(0), 0.6F)));
    assert_close(v3_length(end.velocity), 2 * 9.81F * sinf(0.2F) * 2 / 3, 0.02);
    close_stage(&s);
}

static void a_column_of_cylinders_stands(void **state) {
    fixture *f = *state;
    for (uint32_t kind = 0; kind < 2; kind++) {
        stage s = open_stage(f, 9.81F);
        lay_floor(f, &s, kind);
        const zoe_shape *drum = make_rod(f, ZOE_SHAPE_CYLINDER, 0.5F, 0.4F);
        zoe_body_id top = 0;
        for (uint32_t i = 0; i < 6; i++) {
            placed_shape placed = {drum,
                                   {(double)between(f, -0.02F, 0.02F), 0.41 + 0.81 * i, 0},
                                   turn_about(UP, between(f, 0, 6))};
            top = spawn(&s, body_at(placed, v3_all(0), 0.6F));
        }
        zoe_body_state end = after(&s, 300, top);
        assert_same_vector(d3_round(end.position), v3(0, 4.4F, 0), 0.03);
        assert_between(v3_length(end.velocity), 0, 0.01);
        close_stage(&s);
    }
}

static void a_table_stands_on_its_legs_and_slides_as_they_do(void **state) {
    fixture *f = *state;
    zoe_shape_part parts[5] = {part_at(make_box(f, 1, 0.05F, 0.6F), v3(0, 0.55F, 0))};
    for (uint32_t i = 1; i < 5; i++) {
        parts[i] = part_at(make_rod(f, ZOE_SHAPE_CYLINDER, 0.05F, 0.25F),
                           v3(i & 1 ? 0.9F : -0.9F, 0.25F, i & 2 ? 0.5F : -0.5F));
        parts[i].friction = 0.15F;
    }
    for (uint32_t kind = 0; kind < FLOOR_KINDS; kind++) {
        stage s = open_stage(f, 9.81F);
        lay_floor(f, &s, kind);
        zoe_body_id table =
            spawn(&s, body_at(place(make_compound(f, parts, 5), 0, 0, 0), v3(3, 0, 0), 1));
        /* The legs' friction with the floor's is 0.3. */
        assert_same_vector(d3_round(after(&s, 120, table).position),
                           v3(9 / (2 * 0.3F * 9.81F), 0, 0), 0.03);
        close_stage(&s);
    }
}

static void every_solid_comes_to_lie_on_hills(void **state) {
    fixture *f = *state;
    placed_shape ground = make_ground(f, ZOE_SHAPE_HEIGHTFIELD, 60, 1, 0.4F);
    stage s = open_stage(f, 9.81F);
    fix(&s, ground);
    zoe_body_id bodies[4 * SOLID_TYPES];
    placed_shape placed[4 * SOLID_TYPES];
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        placed[i] = place(any_solid(f, i % SOLID_TYPES, 0.7F), 4.0 * (i % 5) - 8, 3,
                          4.0 * floor(i / 5.0) - 8);
        placed[i].rotation = any_rotation(f);
        zoe_body_desc desc = body_at(placed[i], v3_all(0), 0.6F);
        desc.spin_drag = 3;
        bodies[i] = spawn(&s, desc);
    }
    for (uint32_t i = 0; i < COUNT_OF(bodies); i++) {
        zoe_body_state end = after(&s, i == 0 ? 900 : 0, bodies[i]);
        placed_shape lying = {placed[i].shape, end.position, end.rotation};
        assert_close(manifolds_of(ground, lying, v3_all(0), true).least_gap, 0, 3e-3);
        assert_between(v3_length(end.velocity), 0, 0.1);
    }
    close_stage(&s);
}

static void bullets_stop_at_thin_walls_from_any_distance(void **state) {
    fixture *f = *state;
    const placed_shape walls[] = {place(make_box(f, 400, 0.005F, 400), 0, -0.005, 0),
                                  make_ground(f, ZOE_SHAPE_MESH, 100, 8, 0),
                                  make_ground(f, ZOE_SHAPE_HEIGHTFIELD, 100, 8, 0)};
    for (uint32_t i = 0; i < 12 * COUNT_OF(walls) * SOLID_TYPES; i++) {
        stage s = open_stage(f, 0);
        fix(&s, walls[i / SOLID_TYPES % 3]);
        vec3 velocity = v3_scale(v3_sub(in_cube(f, 0.3F), UP), between(f, 20, 900));
        placed_shape shot = place(any_solid(f, i % SOLID_TYPES, 0.1F), 0,
                                  (double)(0.2F - velocity.y * between(f, 0, 0.05F)), 0);
        shot.rotation = any_rotation(f);
        zoe_body_state end = after(&s, 8, spawn(&s, body_at(shot, velocity, 0.6F)));
        assert_between(end.position.y + (double)quat_rotate(end.rotation, shot.shape->center).y, 0,
                       100);
        close_stage(&s);
    }
}

static void a_bullet_that_glances_into_a_corner_stays_in_it(void **state) {
    fixture *f = *state;
    const vec3 points[] = {{-50, 0, 0}, {0, 0, 50}, {0, 0, -50}, {0, 50, 0}};
    const uint32_t triangles[] = {0, 1, 2, 2, 1, 3};
    const zoe_shape *corner = make_shape(f, (zoe_shape_desc){.type = ZOE_SHAPE_MESH,
                                                             .points = points,
                                                             .point_count = 4,
                                                             .triangles = triangles,
                                                             .triangle_count = 2});
    for (uint32_t i = 0; i < 40; i++) {
        stage s = open_stage(f, 0);
        fix(&s, place(corner, 0, 0, 0));
        placed_shape shot = place(make_ball(f, 0.05F), (double)between(f, -9, -2), 0.5, 0);
        zoe_body_state end = after(&s, 5, spawn(&s, body_at(shot, v3(300, -100, 0), 0)));
        assert_between(end.position.x, -10, -0.04);
        assert_between(end.position.y, 0.04, 10);
        close_stage(&s);
    }
}

static void a_near_miss_is_not_deflected(void **state) {
    fixture *f = *state;
    const placed_shape posts[] = {place(make_ball(f, 1), 0, 0, 0),
                                  place(make_box(f, 1, 1, 1), 0, 0, 0),
                                  place(make_rod(f, ZOE_SHAPE_CYLINDER, 1, 1), 0, 0, 0),
                                  {make_ground(f, ZOE_SHAPE_MESH, 2, 0.5F, 0).shape,
                                   {0, 0, 0},
                                   turn_about(v3(0, 0, 1), PI_F / 2)}};
    for (uint32_t i = 0; i < 8 * COUNT_OF(posts); i++) {
        stage s = open_stage(f, 0);
        fix(&s, posts[i % 4]);
        const zoe_shape *shot = i / 4 % 2 ? make_ball(f, 0.05F) : make_box(f, 0.05F, 0.05F, 0.05F);
        vec3 velocity = v3(between(f, 10, 300), 0, 0);
        zoe_body_id id = spawn(
            &s, body_at(place(shot, (double)between(f, -6, -2), 0.01, 1.053), velocity, 0.6F));
        assert_same_vector(after(&s, 60, id).velocity, velocity, 0);
        close_stage(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GEOMETRY_TEST(nothing_snags_or_hops_on_a_seam),
        GEOMETRY_TEST(cylinders_and_capsules_roll_true_on_every_floor),
        GEOMETRY_TEST(a_cylinder_rolls_downhill_at_two_thirds_of_a_slide),
        GEOMETRY_TEST(a_column_of_cylinders_stands),
        GEOMETRY_TEST(a_table_stands_on_its_legs_and_slides_as_they_do),
        GEOMETRY_TEST(every_solid_comes_to_lie_on_hills),
        GEOMETRY_TEST(bullets_stop_at_thin_walls_from_any_distance),
        GEOMETRY_TEST(a_bullet_that_glances_into_a_corner_stays_in_it),
        GEOMETRY_TEST(a_near_miss_is_not_deflected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
