#include "stage.h"

#include <stdlib.h>

int open_stage(void **state) {
    void *shapes = NULL;
    stage *s = set_up(&shapes) == 0 ? calloc(1, sizeof *s) : NULL;
    *state = s;
    if (!s)
        return -1;
    s->f = shapes;
    reset_stage(s, NULL);
    return 0;
}

int close_stage(void **state) {
    stage *s = *state;
    void *shapes = s->f;
    zoe_world_release(s->world);
    zoe_edits_destroy(s->edits);
    free(s);
    return tear_down(&shapes);
}

void reset_stage(stage *s, const zoe_settings *settings) {
    zoe_world_release(s->world);
    zoe_edits_destroy(s->edits);
    assert_ok(zoe_world_create(s->f->engine, settings, &s->world));
    assert_ok(zoe_edits_create(s->f->engine, s->world, 0, &s->edits));
}

zoe_body_desc body_at(placed_shape placed, zoe_motion motion) {
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.shape = placed.shape;
    desc.position = placed.position;
    desc.rotation = placed.rotation;
    desc.motion = motion;
    return desc;
}

zoe_body_id add_body(stage *s, zoe_body_desc desc) {
    zoe_body_id id = ZOE_NO_ID;
    desc.position = d3_add(desc.position, s->origin);
    assert_ok(zoe_spawn(s->edits, &desc, &id));
    return id;
}

zoe_body_id add_static(stage *s, placed_shape placed) {
    return add_body(s, body_at(placed, ZOE_MOTION_STATIC));
}

void commit(stage *s) {
    assert_ok(zoe_commit(s->f->engine, &s->world, s->edits));
}

void advance(stage *s, int ticks) {
    for (int tick = 0; tick < ticks; tick++)
        assert_ok(zoe_advance(s->f->engine, &s->world, s->edits));
}

/* On a grid of 2^-10 m, so that moving the stage's origin moves it exactly. */
static dvec3 on_grid(vec3 v) {
    return d3_scale(d3(v3(floorf(1024 * v.x), floorf(1024 * v.y), floorf(1024 * v.z))), 0x1p-10);
}

static void add_any(stage *s, uint32_t number, vec3 position, zoe_motion motion) {
    uint32_t kind = number % SOLID_TYPES;
    placed_shape placed = {any_solid(s->f, kind, 1), on_grid(position), any_rotation(s->f)};
    bool particle = motion == ZOE_MOTION_DYNAMIC && kind == 0 && number % 4 == 0;
    zoe_body_desc desc = body_at(placed, particle ? ZOE_MOTION_PARTICLE : motion);
    desc.gravity_scale = 0;
    desc.category = 1U << number % 5;
    desc.mask = number % 7 == 0 ? 3 : UINT32_MAX;
    desc.flags = number % 11 == 0 && !particle ? ZOE_BODY_SENSOR : 0;
    add_body(s, desc);
}

void scatter(stage *s, uint32_t loose) {
    const zoe_motion motions[] = {ZOE_MOTION_DYNAMIC, ZOE_MOTION_STATIC, ZOE_MOTION_DYNAMIC,
                                  ZOE_MOTION_KINEMATIC, ZOE_MOTION_DYNAMIC};
    add_static(s, place(make_plane(s->f), 0, -11, 0));
    placed_shape field = make_ground(s->f, ZOE_SHAPE_HEIGHTFIELD, 12, 1, 0.5F);
    field.position.y = -9;
    add_static(s, field);
    /* These lie apart and weigh nothing, so they fall asleep where they are. */
    for (int x = -2; x <= 2; x++)
        for (int y = -2; y <= 2; y++)
            for (int z = -2; z <= 2; z++) {
                vec3 cell = v3_scale(v3((float)x, (float)y, (float)z), 3);
                uint32_t number = (uint32_t)between(s->f, 0, 1e4F);
                add_any(s, number, v3_add(cell, in_cube(s->f, 0.3F)), motions[number / 5 % 5]);
            }
    for (int tick = 0; tick == 0 || (zoe_world_awake_count(s->world) > 0 && tick < 300); tick++)
        advance(s, 1);
    assert_int_equal(zoe_world_awake_count(s->world), 0);

    placed_shape mesh = make_ground(s->f, ZOE_SHAPE_MESH, 8, 1, 0.5F);
    mesh.rotation = any_rotation(s->f);
    add_body(s, body_at(mesh, ZOE_MOTION_KINEMATIC));
    for (uint32_t i = 1; i < loose; i++)
        add_any(s, i, in_cube(s->f, 8), motions[i / 5 % 5]);
    commit(s);
}

dvec3 any_point(stage *s) {
    return d3_add(s->origin, on_grid(in_cube(s->f, 10)));
}

zoe_ray any_ray(stage *s) {
    zoe_ray ray = {.origin = any_point(s)};
    ray.direction = in_cube(s->f, 3);
    float choice = between(s->f, 0, 1);
    if (choice < 0.2F)
        ray.direction = choice < 0.1F ? v3(0, -1, 0) : v3(ray.direction.x, 0, ray.direction.z);
    ray.max_distance = choice > 0.8F ? INFINITY : between(s->f, 0, 25);
    return ray;
}
