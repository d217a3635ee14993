/* The horde game as a function from one world to the next. All that the game remembers can be read
 * back from a world, so it plays on from any moment that the page has kept. */
#include <math.h>
#include <stdlib.h>

#include "../../horde.h"

enum {
    MOST_UNITS = 8000
};

static const horde_rules arena = {.units = MOST_UNITS, .view = 50};

/* A sunflower's spiral, wide enough that no two units touch. */
static zoe_position first_place(uint32_t unit) {
    horde_rules ring = {.view = sqrtf(36 + 0.9F * (float)unit)};
    return horde_entrance(ring, (zoe_position){0, 0, 0}, unit);
}

ZOE_API zoe_status web_horde_start(zoe_engine *engine, uint32_t units, zoe_motion motion,
                                   zoe_world **world) {
    zoe_position *places = calloc(units + 1, sizeof *places);
    if (!places)
        return ZOE_ERROR_MEMORY;
    for (uint32_t i = 0; i < units; i++)
        places[i] = first_place(i);
    horde_rules rules = arena;
    rules.motion = motion;
    horde game;
    zoe_status status = horde_open(&game, engine, rules, places, units);
    if (status == ZOE_OK)
        *world = zoe_world_retain(game.world);
    horde_close(&game);
    free(places);
    return status;
}

/* The units are the bodies of stream 0. What the page throws is of another. */
static zoe_status find_units(horde *game) {
    size_t count = zoe_world_body_count(game->world);
    size_t room = count + game->rules.arrivals;
    game->ids = calloc(room, sizeof *game->ids);
    game->poses = calloc(room, sizeof *game->poses);
    game->forces = calloc(room, sizeof *game->forces);
    if (!game->ids || !game->poses || !game->forces)
        return ZOE_ERROR_MEMORY;
    zoe_status status = zoe_world_bodies(game->world, game->ids, count, &count);
    for (size_t i = 0; i < count; i++)
        if (game->ids[i] / ZOE_FIRST_AUTOMATIC_ID == 1)
            game->ids[game->count++] = game->ids[i];
    return status;
}

static zoe_status resume(horde *game) {
    zoe_status status = zoe_edits_create(game->engine, game->world, 0, &game->edits);
    if (status == ZOE_OK)
        status = zoe_shape_create_sphere(game->engine, HORDE_UNIT_RADIUS, &game->unit_shape);
    if (status == ZOE_OK)
        status = find_units(game);
    if (status != ZOE_OK)
        return status;
    game->spawned = zoe_edits_counter(game->edits);
    return zoe_world_poses(game->world, game->ids, game->count, game->poses);
}

/* Sends away the units that are too many, and gives the rest the motion that is asked for. */
static zoe_status obey_rules(horde *game) {
    zoe_status status = ZOE_OK;
    while (game->count > game->rules.units && status == ZOE_OK)
        status = zoe_despawn(game->edits, game->ids[--game->count]);
    if (game->count == 0 || status != ZOE_OK)
        return status;
    zoe_body_desc unit = ZOE_BODY_DESC_INIT;
    status = zoe_world_body_desc(game->world, game->ids[0], &unit);
    bool differs = unit.motion != (uint32_t)game->rules.motion;
    for (uint32_t i = 0; differs && i < game->count && status == ZOE_OK; i++)
        status = zoe_set_motion(game->edits, game->ids[i], game->rules.motion);
    return status;
}

ZOE_API zoe_status web_horde_tick(zoe_engine *engine, const zoe_world *before, uint32_t units,
                                  uint32_t arrivals, zoe_motion motion, zoe_world **after) {
    horde game = {.rules = {units, arrivals, arena.view, motion},
                  .engine = engine,
                  .world = zoe_world_retain(before)};
    zoe_status status = resume(&game);
    if (status == ZOE_OK)
        status = obey_rules(&game);
    if (status == ZOE_OK)
        status = horde_step(&game, horde_stroll(zoe_world_tick_count(before) + 1));
    if (status == ZOE_OK)
        *after = zoe_world_retain(game.world);
    horde_close(&game);
    return status;
}

ZOE_API zoe_status web_horde_units(const zoe_world *world, uint32_t *units) {
    horde game = {.world = zoe_world_retain(world)};
    zoe_status status = find_units(&game);
    *units = game.count;
    horde_close(&game);
    return status;
}
