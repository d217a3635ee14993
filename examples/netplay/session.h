/* Prediction and rollback. A session runs ahead of the turns that it has, on a guess, and runs
 * ticks again when a turn shows the guess wrong. It knows nothing of how turns arrive. */
#ifndef NETPLAY_SESSION_H
#define NETPLAY_SESSION_H

#include "game.h"

enum {
    MOST_GUESSED = 12, /* Ticks. It bounds the cost of a rollback. */
    KEPT_TICKS = 64,
    RING = 2 * KEPT_TICKS
};

/* All that one player does in one tick. */
typedef struct turn {
    controls held;
    zoe_edits *spawns;
} turn;

typedef struct session {
    zoe_engine *engine;
    zoe_history *history;
    bugs faults;
    turn turns[PLAYERS][RING];
    uint64_t known[PLAYERS]; /* The first tick whose turn has yet to come. */
    uint64_t wrong_from;     /* The first tick that was run on a wrong guess, or UINT64_MAX. */
    zoe_edits *merged[MOST_GUESSED];
    uint32_t rollbacks, ticks_again;
} session;

/* The history keeps the session's address. */
void session_open(session *s, zoe_engine *engine, const zoe_world *world, const game_state *state,
                  bugs faults);
void session_close(session *s);

/* The tick count of the newest world. */
uint64_t session_tick(const session *s);
/* That of the newest world that rests on no guess, once session_correct has run. */
uint64_t session_confirmed(const session *s);

/* Takes a player's next turn, and clears `spawns`. */
void session_add_turn(session *s, int player, controls held, zoe_edits *spawns);
/* One rollback, if any turn since the last was not as guessed. */
void session_correct(session *s);
bool session_may_advance(const session *s);
void session_advance(session *s);

#endif
