/* A world with an engine of its own. A machine's speed drifts, so players whose times are compared
 * take turns of a few ticks. */
#ifndef ZOE_BENCH_PLAYER_H
#define ZOE_BENCH_PLAYER_H

#include <stdbool.h>
#include <zoetrope/scene.h>

#include "cli/tally.h"

typedef struct player {
    zoe_engine *engine;
    zoe_world *world;
    zoe_scene *script;
    zoe_status status;
    tally sum;
} player;

zoe_status play_tick(zoe_engine *engine, const zoe_scene *script, zoe_world **world);

/* Stops early if a tick fails, which `status` then shows. */
void play_until(player *p, uint64_t tick);

void dismiss_player(player *p);

/* Whether the leading player, at `tick` of a run that stops at `end`, lets the others play; and
 * the tick that they then play until. */
bool turn_is_over(uint64_t tick, uint64_t end);
uint64_t end_of_reply(uint64_t tick, uint64_t end);

#endif
