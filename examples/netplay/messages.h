/* What peers tell each other. No shape is ever sent: both have the level's. */
#ifndef NETPLAY_MESSAGES_H
#define NETPLAY_MESSAGES_H

#include "channel.h"
#include "game.h"

typedef enum message_kind {
    HELLO,  /* What must be equal for two peers to compute the same bits. */
    MOMENT, /* The game's bytes and a world: for a late join, and to explain a desync. */
    TURN,   /* The sender's controls and spawns for its next tick. */
    DIGEST  /* Of the sender's next confirmed tick. */
} message_kind;

typedef struct digest {
    uint64_t world, state;
} digest;

/* Sends a hello and waits for the peer's. It gives up if they differ. */
void greet(channel *c, const level *l);

/* Returns the size of the world's bytes. */
size_t send_moment(channel *c, const level *l, const zoe_history *history, uint64_t tick);
/* Waits for one, and drops what comes before it. The caller releases the world. */
zoe_world *await_moment(channel *c, const level *l, game_state *state);

void send_turn(channel *c, const level *l, controls held, const zoe_edits *spawns);
controls read_turn(message m, const level *l, zoe_edits *spawns);

void send_digest(channel *c, digest d);
digest read_digest(message m);

#endif
