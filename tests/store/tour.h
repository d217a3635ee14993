/* A character's run through a small level, with every kind of query on the way. Two more, which
 * have bodies, meet each other, a ball, a cart and a press.
 *
 * A replay holds edits, not the calls that led to them. So each tick writes a digest of the
 * character and of the answers into the position of a marker, and the verifier plays the script
 * again and compares its last hash with the replay's. All arithmetic here is exact, so that a
 * caller's floating-point mode can only show through the library. */
#ifndef ZOE_TESTS_TOUR_H
#define ZOE_TESTS_TOUR_H

#include <zoetrope/zoetrope.h>

enum {
    TOUR_TICKS = 240,
    TOUR_RAYS = 160,
    TOUR_RUBBLE = 15,
    TOUR_MARKER = 0,
    TOUR_PLAYERS = 2
};

typedef struct tour {
    zoe_engine *engine;
    zoe_edits *edits;
    zoe_character hero;
    zoe_character players[TOUR_PLAYERS];
    uint64_t digest;
    uint32_t dice;
    bool failed;
} tour;

static inline void tour_must(tour *t, zoe_status status) {
    t->failed |= status != ZOE_OK;
}

static inline void tour_note(tour *t, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        t->digest = (t->digest ^ ((const uint8_t *)data)[i]) * UINT64_C(0x100000001B3);
}

/* From -2 to 2. */
static inline float tour_roll(tour *t) {
    t->dice = t->dice * 1664525 + 1013904223;
    return (float)((int32_t)(t->dice >> 20) - 2048) * 0x1p-10F;
}

static inline zoe_vec3 tour_roll_vec3(tour *t) {
    float x = tour_roll(t);
    float y = tour_roll(t);
    return (zoe_vec3){x, y, tour_roll(t)};
}

/* Every type of shape can be made from these numbers. */
static inline zoe_shape *tour_shape(tour *t, zoe_shape_type type, zoe_vec3 half) {
    static const zoe_vec3 points[] = {
        {-0.5F, 0, -0.4F}, {0.5F, 0, -0.5F}, {0, 0.1F, 0.5F}, {0.1F, 0.25F, 0}};
    static const uint32_t triangles[] = {0, 3, 1, 1, 3, 2, 2, 3, 0};
    static const float heights[] = {-0.1F, 0.3F, -0.1F, 0, 0.6F, 0, -0.1F, 0.2F, -0.1F};
    zoe_shape *part = type == ZOE_SHAPE_COMPOUND ? tour_shape(t, ZOE_SHAPE_BOX, half) : NULL;
    const zoe_shape_part parts[] = {{part, {0, 0, 0}, {0, 0, 0, 1}, 1, -1, -1},
                                    {part, {0.2F, 0.2F, 0}, {0, 1, 0, 2}, 1, -1, -1}};
    zoe_shape_desc desc = {
        sizeof desc, type, half.x, half.y, half,   4,         3,     2,
        3,           3,    1,      1,      points, triangles, parts, .heights = heights};
    zoe_shape *shape = NULL;
    tour_must(t, zoe_shape_create(t->engine, &desc, &shape));
    zoe_shape_release(part);
    return shape;
}

static inline void tour_add(tour *t, zoe_shape_type type, zoe_vec3 half, zoe_position position,
                            zoe_motion motion) {
    zoe_shape *shape = tour_shape(t, type, half);
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.id = zoe_edits_count(t->edits);
    desc.shape = shape;
    desc.position = position;
    desc.motion = motion;
    desc.density = 100;
    desc.spin.y = motion == ZOE_MOTION_KINEMATIC ? 0.25F : 0;
    tour_must(t, zoe_spawn(t->edits, &desc, NULL));
    zoe_shape_release(shape);
}

/* Along x: a mound, stairs, a turning platform, a hill, rubble and a wall. */
static inline void tour_build(tour *t) {
    const zoe_shape_type solids[] = {ZOE_SHAPE_BOX,      ZOE_SHAPE_SPHERE, ZOE_SHAPE_CAPSULE,
                                     ZOE_SHAPE_CYLINDER, ZOE_SHAPE_HULL,   ZOE_SHAPE_COMPOUND};
    const zoe_vec3 small = {0.3F, 0.3F, 0.25F};
    tour_add(t, ZOE_SHAPE_SPHERE, small, (zoe_position){0, -1e4, 0}, ZOE_MOTION_STATIC);
    tour_add(t, ZOE_SHAPE_PLANE, small, (zoe_position){0, 0, 0}, ZOE_MOTION_STATIC);
    tour_add(t, ZOE_SHAPE_MESH, small, (zoe_position){1, 0, 0}, ZOE_MOTION_STATIC);
    for (int i = 0; i < 2; i++)
        tour_add(t, ZOE_SHAPE_BOX, (zoe_vec3){0.5F, 0.25F, 2},
                 (zoe_position){2.5 + 0.5 * i, 0.25 * i, 0}, ZOE_MOTION_STATIC);
    tour_add(t, ZOE_SHAPE_CYLINDER, (zoe_vec3){1, 0.1F, 1}, (zoe_position){4.5, 0.3, 0},
             ZOE_MOTION_KINEMATIC);
    tour_add(t, ZOE_SHAPE_HEIGHTFIELD, small, (zoe_position){6, 0, -1}, ZOE_MOTION_STATIC);
    tour_add(t, ZOE_SHAPE_BOX, (zoe_vec3){0.5F, 3, 4}, (zoe_position){13.5, 0, 0},
             ZOE_MOTION_STATIC);
    for (int i = 0; i < TOUR_RUBBLE; i++) {
        int row = i / 5;
        tour_add(t, solids[i % 6], small, (zoe_position){9 + row, 0.625, 0.875 * (i % 5 - 2)},
                 ZOE_MOTION_DYNAMIC);
    }
}

/* Out of the hero's way, at z = 16. */
static inline void tour_build_pitch(tour *t) {
    const zoe_character_desc desc = ZOE_CHARACTER_DESC_INIT;
    for (int i = 0; i < TOUR_PLAYERS; i++) {
        t->players[i] = (zoe_character)ZOE_CHARACTER_INIT;
        t->players[i].position = (zoe_position){3 * i, 0.5, 16 + 0.125 * i};
        tour_must(t,
                  zoe_character_spawn(t->edits, &desc, zoe_edits_count(t->edits), &t->players[i]));
    }
    tour_add(t, ZOE_SHAPE_BOX, (zoe_vec3){0.25F, 0.125F, 0.25F}, (zoe_position){0, 0.125, 16},
             ZOE_MOTION_DYNAMIC);
    tour_add(t, ZOE_SHAPE_SPHERE, (zoe_vec3){0.125F, 0, 0}, (zoe_position){2.25, 0.125, 16},
             ZOE_MOTION_DYNAMIC);
    zoe_body_id cart = zoe_edits_count(t->edits);
    tour_add(t, ZOE_SHAPE_BOX, (zoe_vec3){2, 0.5F, 0.5F}, (zoe_position){1.5, 0.5, 22},
             ZOE_MOTION_DYNAMIC);
    zoe_body_id press = zoe_edits_count(t->edits);
    tour_add(t, ZOE_SHAPE_BOX, (zoe_vec3){8, 0.125F, 8}, (zoe_position){1.5, 5.25, 18},
             ZOE_MOTION_KINEMATIC);
    tour_must(t, zoe_set_property(t->edits, cart, ZOE_PROPERTY_FRICTION, 0));
    tour_must(t, zoe_set_velocity(t->edits, cart, (zoe_vec3){0, 0, -3}));
    tour_must(t, zoe_set_velocity(t->edits, press, (zoe_vec3){0, -1, 0}));
}

static inline void tour_play(tour *t, const zoe_world *world, int tick) {
    for (int i = 0; i < TOUR_PLAYERS; i++) {
        zoe_character_desc desc = ZOE_CHARACTER_DESC_INIT;
        desc.height = i == 1 && tick > 180 ? 1.5F : 1.75F;
        zoe_character_input input = ZOE_CHARACTER_INPUT_INIT;
        if (tick > 20 && tick < 90)
            input.velocity.x = i == 0 ? 1.5F : -1.5F;
        zoe_touch touches[4] = {{0}};
        size_t count = 0;
        tour_must(t, zoe_character_move_touching(world, &desc, NULL, &input, &t->players[i],
                                                 t->edits, touches, 4, &count));
        tour_note(t, touches, sizeof touches);
        tour_note(t, &(const uint64_t){count}, sizeof(uint64_t));
    }
    tour_note(t, t->players, sizeof t->players);
}

static inline void tour_ask(tour *t, const zoe_world *world, zoe_shape_type type) {
    zoe_ray rays[TOUR_RAYS];
    zoe_hit hits[TOUR_RAYS];
    bool blocked[TOUR_RAYS];
    for (int i = 0; i < TOUR_RAYS; i++)
        rays[i] = (zoe_ray){{i % 14, 0.25 * (i % 5 + 1), 0.125}, tour_roll_vec3(t), 8};
    tour_must(t, zoe_world_cast_ray_batch(t->engine, world, rays, TOUR_RAYS, NULL, hits));
    tour_must(t, zoe_world_cast_ray_any_batch(t->engine, world, rays, TOUR_RAYS, NULL, blocked));
    tour_note(t, hits, sizeof hits);
    tour_note(t, blocked, sizeof blocked);

    zoe_shape *shape = tour_shape(t, type, (zoe_vec3){0.4F, 0.3F, 0.2F});
    for (const zoe_ray *ray = rays; ray < rays + 14; ray++) {
        zoe_shape_cast cast = {{{shape}, {ray->origin, {1, 2, 3, 4}}}, ray->direction, 4};
        zoe_point_query point = {ray->origin, 3, 0};
        zoe_hit found[8] = {{0}};
        zoe_body_id ids[3] = {0};
        size_t counts[3] = {0};
        tour_must(t, zoe_world_cast_ray_all(world, ray, NULL, found, 3, &counts[0]));
        tour_must(t, zoe_world_cast_shape_all(world, &cast, NULL, found + 3, 3, &counts[1]));
        tour_must(t, zoe_world_cast_shape(world, &cast, NULL, found + 6));
        tour_must(t, zoe_world_closest_point(world, &point, NULL, found + 7));
        tour_must(t, zoe_world_overlap(world, &cast.volume, NULL, ids, 3, &counts[2]));
        tour_note(t, found, sizeof found);
        tour_note(t, ids, sizeof ids);
        tour_note(t, (const uint64_t[]){counts[0], counts[1], counts[2]}, 3 * sizeof(uint64_t));
    }
    zoe_shape_release(shape);
}

/* Writes the edits for one tick. Those of tick 0 make the first world. False if any call failed. */
static inline bool tour_script(tour *t, zoe_engine *engine, const zoe_world *world,
                               zoe_edits *edits, int tick) {
    if (tick == 0) {
        *t = (tour){.engine = engine, .edits = edits, .hero = ZOE_CHARACTER_INIT};
        tour_build(t);
        tour_build_pitch(t);
        return !t->failed;
    }
    const zoe_character_desc desc = ZOE_CHARACTER_DESC_INIT;
    zoe_character_input input = {sizeof input, {4.5F, 0, 0.125F}, tick == 165 || tick == 215};
    tour_must(t, zoe_character_move(world, &desc, NULL, &input, &t->hero, edits));
    tour_note(t, &t->hero, sizeof t->hero);
    tour_play(t, world, tick);
    if (tick % 40 == 1)
        tour_ask(t, world,
                 tick / 40 == ZOE_SHAPE_PLANE ? ZOE_SHAPE_COMPOUND : (zoe_shape_type)(tick / 40));
    zoe_position mark = {(uint32_t)(t->digest >> 38), -1e4, (uint32_t)t->digest >> 6};
    tour_must(t, zoe_set_position(edits, TOUR_MARKER, mark));
    return !t->failed;
}

#endif
