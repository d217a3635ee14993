/* The game uses the library's own sine and cosine, so it plays the same on every machine. */
#include "horde.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TRY(call)                  \
    do {                           \
        zoe_status tried = (call); \
        if (tried != ZOE_OK)       \
            return tried;          \
    } while (0)

float horde_arena_radius(horde_rules rules) {
    return rules.view + (float)HORDE_ROAM + 2 * HORDE_UNIT_RADIUS;
}

zoe_position horde_stroll(uint64_t tick) {
    double angle = (double)tick / 240;
    return (zoe_position){0.9 * HORDE_ROAM * zoe_sin(angle), 0.4 * HORDE_ROAM * zoe_sin(2 * angle),
                          0};
}

zoe_position horde_entrance(horde_rules rules, zoe_position player, uint64_t number) {
    /* Steps of the golden angle keep any run of arrivals well apart. */
    double angle = 2.399963229728653 * (double)number;
    return (zoe_position){player.x + rules.view * zoe_cos(angle),
                          player.y + rules.view * zoe_sin(angle), 0};
}

zoe_vec3 horde_chase(zoe_position unit, zoe_position player) {
    float x = (float)(player.x - unit.x);
    float y = (float)(player.y - unit.y);
    float push =
        HORDE_UNIT_MASS * HORDE_UNIT_DRAG * HORDE_UNIT_SPEED / sqrtf(x * x + y * y + 1e-6F);
    return (zoe_vec3){x * push, y * push, 0};
}

bool horde_in_reach(zoe_position unit, zoe_position player) {
    double x = player.x - unit.x;
    double y = player.y - unit.y;
    return x * x + y * y < HORDE_STRIKE_REACH * HORDE_STRIKE_REACH;
}

static zoe_status spawn_unit(horde *game, zoe_position place) {
    zoe_body_desc unit = ZOE_BODY_DESC_INIT;
    unit.motion = game->rules.motion;
    unit.shape = game->unit_shape;
    unit.position = place;
    unit.mass = HORDE_UNIT_MASS;
    unit.drag = HORDE_UNIT_DRAG;
    unit.friction = 0;
    TRY(zoe_spawn(game->edits, &unit, &game->ids[game->count]));
    game->count++;
    game->spawned++;
    return ZOE_OK;
}

static zoe_status spawn_player(horde *game) {
    zoe_shape *shape = NULL;
    TRY(zoe_shape_create_sphere(game->engine, HORDE_PLAYER_RADIUS, &shape));
    zoe_body_desc player = ZOE_BODY_DESC_INIT;
    player.id = HORDE_PLAYER_ID;
    player.motion = ZOE_MOTION_KINEMATIC;
    player.shape = shape;
    zoe_status status = zoe_spawn(game->edits, &player, NULL);
    zoe_shape_release(shape);
    return status;
}

zoe_status horde_open(horde *game, zoe_engine *engine, horde_rules rules,
                      const zoe_position *places, uint32_t count) {
    *game = (horde){.rules = rules, .engine = engine};
    game->ids = calloc(rules.units, sizeof *game->ids);
    game->poses = calloc(rules.units, sizeof *game->poses);
    game->forces = calloc(rules.units, sizeof *game->forces);
    if (!game->ids || !game->poses || !game->forces)
        return ZOE_ERROR_MEMORY;

    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.gravity = (zoe_vec3){0, 0, 0};
    settings.planar = 1;
    settings.limit_radius = horde_arena_radius(rules);
    TRY(zoe_world_create(engine, &settings, &game->world));
    TRY(zoe_edits_create(engine, game->world, 0, &game->edits));
    TRY(zoe_shape_create_sphere(engine, HORDE_UNIT_RADIUS, &game->unit_shape));
    TRY(spawn_player(game));
    for (uint32_t i = 0; i < count && i < rules.units; i++)
        TRY(spawn_unit(game, places[i]));
    TRY(zoe_commit(engine, &game->world, game->edits));
    return zoe_world_poses(game->world, game->ids, game->count, game->poses);
}

void horde_close(horde *game) {
    zoe_shape_release(game->unit_shape);
    zoe_edits_destroy(game->edits);
    zoe_world_release(game->world);
    free(game->ids);
    free(game->poses);
    free(game->forces);
}

/* Strikes down the oldest unit in reach, and sets the others' forces. */
static zoe_status steer(horde *game, zoe_position player) {
    const zoe_pose *poses = game->poses;
    uint32_t i = 0;
    for (; i < game->count && !horde_in_reach(poses[i].position, player); i++)
        game->forces[i] = horde_chase(poses[i].position, player);
    if (i < game->count) {
        TRY(zoe_despawn(game->edits, game->ids[i]));
        game->struck++;
        game->count--;
        memmove(game->ids + i, game->ids + i + 1, (game->count - i) * sizeof *game->ids);
    }
    for (; i < game->count; i++)
        game->forces[i] = horde_chase(poses[i + 1].position, player);
    return zoe_set_forces(game->edits, game->ids, game->count, game->forces);
}

zoe_status horde_step(horde *game, zoe_position player) {
    TRY(zoe_move_to(game->edits, HORDE_PLAYER_ID, (zoe_pose){player, {0, 0, 0, 1}}));
    TRY(steer(game, player));
    for (uint32_t i = 0; i < game->rules.arrivals && game->count < game->rules.units; i++)
        TRY(spawn_unit(game, horde_entrance(game->rules, player, game->spawned)));
    TRY(zoe_advance(game->engine, &game->world, game->edits));
    return zoe_world_poses(game->world, game->ids, game->count, game->poses);
}
