/* The game, which knows nothing of a network: two heroes shove crates, and their players drop
 * balls. Every peer must compute the same bits from it, so it is built with -ffp-contract=off. */
#ifndef NETPLAY_GAME_H
#define NETPLAY_GAME_H

#include "../check.h"

enum {
    HOST,
    GUEST,
    PLAYERS
};

enum {
    SNAPSHOT_TICK = 60, /* The host plays alone until this one, and sends its world... */
    ENTRY_TICK = 90,    /* ...which gives the guest time to catch up before it has to play. */
    LAST_TICK = 360
};

enum {
    GROUND,
    CRATE,
    BALL,
    SHAPES
};

/* What each peer has on its own disk. */
typedef struct level {
    zoe_engine *engine;
    zoe_shape *shapes[SHAPES];
    zoe_world *world;
} level;

/* What rolls back beside the world. It is hashed and sent as bytes, so it has no padding. */
typedef struct game_state {
    zoe_character heroes[PLAYERS];
    uint32_t shoves[PLAYERS]; /* The ticks in which each has pushed something. */
} game_state;

typedef struct controls {
    int8_t x, z, jump;
} controls;

/* The ticks at which this peer's step goes wrong on purpose; 0 for never. */
typedef struct bugs {
    uint32_t nudge, miscount;
} bugs;

level level_open(void);
void level_close(level *l);
game_state game_start(void);
zoe_status game_step(const controls held[PLAYERS], bugs faults, const zoe_world *world,
                     game_state *state, zoe_edits *edits);

static inline uint64_t first_tick_of(int player) {
    return player == HOST ? 0 : ENTRY_TICK;
}

/* The level has stream 0. With a stream each, one player's spawn never shifts the other's ids. */
static inline uint32_t stream_of(int player) {
    return 1 + (uint32_t)player;
}

/* Stands for a person: gives the controls for a tick, and adds any spawn to `spawns`. */
controls bot_play(const level *l, int player, uint64_t tick, zoe_edits *spawns);

/* Plays the whole game with no network and no history, and returns the last world's hash. */
uint64_t play_offline(void);

#endif
