/* A small game: units appear outside the view and chase a player round a circular arena, in the
 * x-y plane. Those that reach the player are struck down, and others take their place. */
#ifndef HORDE_H
#define HORDE_H

#include <zoetrope/zoetrope.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HORDE_UNIT_RADIUS 0.5F
#define HORDE_UNIT_MASS 50.0F
#define HORDE_UNIT_SPEED 3.0F /* m/s: where a unit's push and its drag balance. */
#define HORDE_UNIT_DRAG 2.0F
#define HORDE_PLAYER_RADIUS 0.75F
#define HORDE_PLAYER_ID 0
#define HORDE_STRIKE_REACH 1.5 /* Between centres. The player strikes one unit a tick. */
#define HORDE_ROAM 8.0         /* How far from the centre the player may go. */

typedef struct horde_rules {
    uint32_t units;    /* How many there are once all have arrived. */
    uint32_t arrivals; /* The most that appear in one tick. */
    float view;        /* They appear this far from the player. */
    zoe_motion motion; /* ZOE_MOTION_PARTICLE or ZOE_MOTION_DYNAMIC. */
} horde_rules;

typedef struct horde {
    horde_rules rules;
    zoe_engine *engine; /* Borrowed. */
    zoe_world *world;
    zoe_edits *edits;
    zoe_shape *unit_shape;
    uint32_t count;
    uint64_t spawned, struck;
    zoe_body_id *ids; /* In rising order, which bulk calls are fastest with. */
    zoe_pose *poses;  /* In `world`. */
    zoe_vec3 *forces;
} horde;

/* Starts with a player at the centre, and `count` units at `places`. Call horde_close even if this
 * or a step fails. */
zoe_status horde_open(horde *game, zoe_engine *engine, horde_rules rules,
                      const zoe_position *places, uint32_t count);
void horde_close(horde *game);

/* One tick, in which the player moves to `player`. */
zoe_status horde_step(horde *game, zoe_position player);

/* The rest needs no world, so that another engine can play the same game. */

float horde_arena_radius(horde_rules rules);
/* Where a player who is left alone has walked to, from the centre, after some ticks. */
zoe_position horde_stroll(uint64_t tick);
/* Where unit `number` appears. */
zoe_position horde_entrance(horde_rules rules, zoe_position player, uint64_t number);
/* The force with which a unit chases. */
zoe_vec3 horde_chase(zoe_position unit, zoe_position player);
bool horde_in_reach(zoe_position unit, zoe_position player);

#ifdef __cplusplus
}
#endif
#endif
