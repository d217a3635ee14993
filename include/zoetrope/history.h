/* A history: the last few ticks with their edits, which runs them again when one is corrected.
 *
 * Ticks are named by tick count: "the edits of tick t" are those that take the world of tick t to
 * that of tick t + 1. One thread at a time may use a history. Any engine may run its ticks, and
 * once it has gone round, a steady loop calls no allocator. */
#ifndef ZOETROPE_HISTORY_H
#define ZOETROPE_HISTORY_H

#include <zoetrope/types.h>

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

/** Ends a history. NULL is ignored. */
ZOE_API void zoe_history_destroy(zoe_history *history);

/** The tick count of the oldest world that is kept. */
ZOE_API uint64_t zoe_history_oldest_tick(const zoe_history *history);

/** The newest world. Retain it to keep it past the history's next change. */
ZOE_API const zoe_world *zoe_history_newest(const zoe_history *history);

/** The world of a tick, borrowed in the same way; NULL if it is not kept. */
ZOE_API const zoe_world *zoe_history_world(const zoe_history *history, uint64_t tick);

/** The edits of a tick, borrowed in the same way; NULL if it is not kept, or is the newest. */
ZOE_API const zoe_edits *zoe_history_edits(const zoe_history *history, uint64_t tick);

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

/** Puts `world`, a server's say, in place of the kept one with its tick count, runs every tick from
 * there again with its stored edits, and forgets the ticks before it. */
ZOE_API zoe_status zoe_history_replace(zoe_history *history, zoe_engine *engine,
                                       const zoe_world *world);

/** Forgets all that came after the world of `tick`, which becomes the newest. */
ZOE_API zoe_status zoe_history_rewind(zoe_history *history, uint64_t tick);

#ifdef __cplusplus
}
#endif
#endif
