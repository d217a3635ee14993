/* A history: the last few ticks with their edits, which runs them again when one is corrected.
 *
 * Ticks are named by tick count: "the edits of tick t" are those that take the world of tick t to
 * that of tick t + 1. One thread at a time may use a history. Any engine may run its ticks, and
 * once it has gone round, a steady loop calls no allocator. It runs ticks again with
 * zoe_tick_again, so a correction costs what it reaches. A call that fails changes nothing. */
#ifndef ZOETROPE_HISTORY_H
#define ZOETROPE_HISTORY_H

#include <zoetrope/edits.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most ticks that a history can reach back. */
#define ZOE_MAX_HISTORY_TICKS 1000000

/** A ring of worlds and of the edits between them. */
typedef struct zoe_history zoe_history;

/** Starts a history at `world`. It keeps the newest world and up to `ticks` before it. */
ZOE_API zoe_status zoe_history_create(zoe_engine *engine, const zoe_world *world, uint32_t ticks,
                                      zoe_history **history);

/** A game's logic for the tick that leads on from `world`. `state` holds the game's bytes of that
 * world, and is to be left with those of the next. It adds its edits to `edits`, which already has
 * any that the history was given for the tick. It may use the engine, but not change the history,
 * which shows the old timeline until a run has ended. Any status but ZOE_OK fails the call. A
 * character that it moves has met `world`, so draw the next bytes with that one. */
typedef zoe_status (*zoe_step_fn)(void *context, const zoe_world *world, void *state,
                                  zoe_edits *edits);

/** A game whose own state rolls back with its world. */
typedef struct zoe_game_desc {
    uint32_t struct_size;
    uint32_t stream;   /**< For the step's automatic ids. No other list may use it. */
    size_t state_size; /**< The bytes kept with each world, aligned to 16. It may be 0. */
    const void *state; /**< Those of the first world; NULL for zeros. */
    zoe_step_fn step;  /**< Called for each tick, every time that the tick is run. */
    void *context;     /**< Passed to `step`. */
} zoe_game_desc;

/** No state, and the last stream. It still needs its step. */
#define ZOE_GAME_DESC_INIT \
    { sizeof(zoe_game_desc), ZOE_MAX_STREAM, 0, NULL, NULL, NULL }

/** ZOE_GAME_DESC_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_game_desc_init(zoe_game_desc *desc, size_t size);

/** As zoe_history_create, for a history that also keeps a game's state and calls its step. */
ZOE_API zoe_status zoe_history_create_game(zoe_engine *engine, const zoe_world *world,
                                           uint32_t ticks, const zoe_game_desc *game,
                                           zoe_history **history);

/** Ends a history. NULL is ignored. */
ZOE_API void zoe_history_destroy(zoe_history *history);

/** The tick count of the oldest world that is kept. */
ZOE_API uint64_t zoe_history_oldest_tick(const zoe_history *history);

/** The newest world. Retain it to keep it past the history's next change. */
ZOE_API const zoe_world *zoe_history_newest(const zoe_history *history);

/** The world of a tick, borrowed in the same way; NULL if it is not kept. */
ZOE_API const zoe_world *zoe_history_world(const zoe_history *history, uint64_t tick);

/** The game's bytes of a tick, borrowed in the same way; NULL if it is not kept, or has none. */
ZOE_API const void *zoe_history_state(const zoe_history *history, uint64_t tick);

/** The edits that were given for a tick, borrowed in the same way; NULL if it is not kept, or is
 * the newest. */
ZOE_API const zoe_edits *zoe_history_edits(const zoe_history *history, uint64_t tick);

/** The same with the step's edits after them: the list that a recorder needs. */
ZOE_API const zoe_edits *zoe_history_all_edits(const zoe_history *history, uint64_t tick);

/** Ticks the newest world, keeps a copy of `edits` and clears them. They may be NULL. */
ZOE_API zoe_status zoe_history_advance(zoe_history *history, zoe_engine *engine, zoe_edits *edits);

/** Puts a copy of `edits`, or none if that is NULL, in place of those of `tick`, and runs every
 * tick from there again. ZOE_ERROR_NOT_FOUND if the tick is too old or has not been run. */
ZOE_API zoe_status zoe_history_correct(zoe_history *history, zoe_engine *engine, uint64_t tick,
                                       const zoe_edits *edits);

/** The same for `count` ticks in a row, with one run. Here a NULL list keeps that tick's edits. */
ZOE_API zoe_status zoe_history_correct_many(zoe_history *history, zoe_engine *engine,
                                            uint64_t first_tick, const zoe_edits *const *edits,
                                            size_t count);

/** Runs every tick from `tick` again, because an input that the step reads has changed. */
ZOE_API zoe_status zoe_history_rerun(zoe_history *history, zoe_engine *engine, uint64_t tick);

/** Puts `world`, a server's say, in place of the kept one with its tick count, runs every tick from
 * there again with its stored edits, and forgets the ticks before it. */
ZOE_API zoe_status zoe_history_replace(zoe_history *history, zoe_engine *engine,
                                       const zoe_world *world);

/** The same, with a copy of `state` as that tick's bytes. NULL keeps those that it has. */
ZOE_API zoe_status zoe_history_replace_game(zoe_history *history, zoe_engine *engine,
                                            const zoe_world *world, const void *state);

/** Forgets all that came after the world of `tick`, which becomes the newest. */
ZOE_API zoe_status zoe_history_rewind(zoe_history *history, uint64_t tick);

#ifdef __cplusplus
}
#endif
#endif
