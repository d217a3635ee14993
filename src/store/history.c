/* Worlds are values, so a history is only a ring of pointers. A run builds its frames beside the
 * kept ones, and swaps them in once nothing more can fail. */
#include "base/engine.h"
#include "base/error.h"
#include "world/world.h"

#include <inttypes.h>
#include <string.h>
#include <zoetrope/history.h>

enum {
    FIRST_GAME_SIZE = offsetof(zoe_game_desc, context) + sizeof(void *)
};

/* A world, and what leads on from it. All but the world is made on first use, and then kept. */
typedef struct frame {
    zoe_world *world;
    void *state;
    zoe_edits *given;
    zoe_edits *all; /* With a step: the given edits, and then the step's. */
} frame;

typedef struct slot {
    frame kept, fresh;
} slot;

/* A pool block. */
struct zoe_history {
    uint64_t oldest, newest;
    zoe_game_desc game; /* Without its state. */
    bool stepping;
    uint32_t slot_count;
    slot slots[];
};

static slot *slot_of(const zoe_history *history, uint64_t tick) {
    return (slot *)&history->slots[tick % history->slot_count];
}

/* ---- Frames */

/* `state` may be NULL for zeros. */
static zoe_status copy_state(const zoe_history *history, const void *state, frame *to) {
    size_t size = history->game.state_size;
    if (size == 0)
        return ZOE_OK;
    if (!to->state)
        to->state = zoe__block_allocate(zoe__block_pool(history), size);
    if (!to->state)
        return FAIL_MEMORY();
    if (state)
        memcpy(to->state, state, size);
    else
        memset(to->state, 0, size);
    return ZOE_OK;
}

static zoe_status copy_edits(zoe_engine *engine, uint32_t stream, const zoe_edits *edits,
                             zoe_edits **copy) {
    if (!*copy)
        TRY(zoe_edits_create(engine, NULL, stream, copy));
    zoe_edits_clear(*copy);
    return edits ? zoe_edits_append(*copy, edits) : ZOE_OK;
}

static const zoe_edits *all_edits(const frame *of) {
    return of->all ? of->all : of->given;
}

static void forget(frame *old) {
    zoe_world_release(old->world);
    old->world = NULL;
    zoe_edits_clear(old->given);
    zoe_edits_clear(old->all);
}

static void keep_fresh(slot *s) {
    const frame old = s->kept;
    s->kept = s->fresh;
    s->fresh = old;
}

static void destroy_frame(frame *old) {
    zoe_world_release(old->world);
    zoe__block_release(old->state);
    zoe_edits_destroy(old->given);
    zoe_edits_destroy(old->all);
}

/* Gives `from` its edits, and `to` its state. */
static zoe_status prepare_tick(zoe_history *history, zoe_engine *engine, const zoe_edits *edits,
                               frame *from, frame *to) {
    const zoe_game_desc *game = &history->game;
    TRY(copy_edits(engine, 0, edits, &from->given));
    if (!game->step)
        return ZOE_OK;
    TRY(copy_state(history, from->state, to));
    TRY(copy_edits(engine, game->stream, edits, &from->all));
    TRY(zoe_edits_set_counter(from->all, zoe__world_counter(from->world, game->stream)));
    history->stepping = true;
    zoe_status status = game->step(game->context, from->world, to->state, from->all);
    history->stepping = false;
    return status;
}

/* ---- Making and reading */

void zoe_game_desc_init(zoe_game_desc *desc, size_t size) {
    const zoe_game_desc defaults = ZOE_GAME_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

static zoe_status create(zoe_engine *engine, const zoe_world *world, uint32_t ticks,
                         const zoe_game_desc *game, zoe_history **history) {
    REQUIRE(engine);
    REQUIRE(world);
    REQUIRE(history);
    TRY(zoe__check_range("ticks", ticks, 1, ZOE_MAX_HISTORY_TICKS));
    size_t size = sizeof(zoe_history) + (ticks + (size_t)1) * sizeof(slot);
    zoe_history *made = zoe__block_allocate(engine->pool, size);
    if (!made)
        return FAIL_MEMORY();
    memset(made, 0, size);
    made->oldest = made->newest = world->tick;
    made->slot_count = ticks + 1;
    made->game = *game;
    made->game.state = NULL;
    frame *first = &slot_of(made, made->newest)->kept;
    first->world = zoe_world_retain(world);
    zoe_status status = copy_state(made, game->state, first);
    if (status == ZOE_OK)
        *history = made;
    else
        zoe_history_destroy(made);
    return status;
}

zoe_status zoe_history_create(zoe_engine *engine, const zoe_world *world, uint32_t ticks,
                              zoe_history **history) {
    return create(engine, world, ticks, &(zoe_game_desc)ZOE_GAME_DESC_INIT, history);
}

zoe_status zoe_history_create_game(zoe_engine *engine, const zoe_world *world, uint32_t ticks,
                                   const zoe_game_desc *game, zoe_history **history) {
    REQUIRE(game);
    zoe_game_desc desc = ZOE_GAME_DESC_INIT;
    TRY(zoe__read_desc("zoe_game_desc", game, FIRST_GAME_SIZE, &desc, sizeof desc));
    REQUIRE(desc.step);
    TRY(zoe__check_range("stream", desc.stream, 0, ZOE_MAX_STREAM));
    return create(engine, world, ticks, &desc, history);
}

void zoe_history_destroy(zoe_history *history) {
    for (uint32_t i = 0; history && i < history->slot_count; i++) {
        destroy_frame(&history->slots[i].kept);
        destroy_frame(&history->slots[i].fresh);
    }
    zoe__block_release(history);
}

uint64_t zoe_history_oldest_tick(const zoe_history *history) {
    return history ? history->oldest : 0;
}

const zoe_world *zoe_history_newest(const zoe_history *history) {
    return history ? slot_of(history, history->newest)->kept.world : NULL;
}

/* The frame of a tick that is kept, with `more` after it; or NULL. */
static const frame *kept_frame(const zoe_history *history, uint64_t tick, uint64_t more) {
    bool kept = history && tick >= history->oldest && tick <= history->newest &&
                more <= history->newest - tick;
    return kept ? &slot_of(history, tick)->kept : NULL;
}

const zoe_world *zoe_history_world(const zoe_history *history, uint64_t tick) {
    const frame *kept = kept_frame(history, tick, 0);
    return kept ? kept->world : NULL;
}

const void *zoe_history_state(const zoe_history *history, uint64_t tick) {
    const frame *kept = kept_frame(history, tick, 0);
    return kept ? kept->state : NULL;
}

const zoe_edits *zoe_history_edits(const zoe_history *history, uint64_t tick) {
    const frame *kept = kept_frame(history, tick, 1);
    return kept ? kept->given : NULL;
}

const zoe_edits *zoe_history_all_edits(const zoe_history *history, uint64_t tick) {
    const frame *kept = kept_frame(history, tick, 1);
    return kept ? all_edits(kept) : NULL;
}

/* ---- Changing */

static zoe_status check_free(const zoe_history *history) {
    REQUIRE(history);
    return history->stepping
               ? FAIL(ZOE_ERROR_BUSY, "a game's step cannot change the history that called it")
               : ZOE_OK;
}

/* Checks that the world of `tick` is kept, and `more` after it, and that they may be changed. */
static zoe_status check_kept(const zoe_history *history, uint64_t tick, uint64_t more) {
    TRY(check_free(history));
    if (kept_frame(history, tick, more))
        return ZOE_OK;
    return FAIL(ZOE_ERROR_NOT_FOUND,
                "tick %" PRIu64 " is not in the history, which has the worlds of ticks %" PRIu64
                " to %" PRIu64,
                kept_frame(history, tick, 0) ? history->newest + 1 : tick, history->oldest,
                history->newest);
}

zoe_status zoe_history_advance(zoe_history *history, zoe_engine *engine, zoe_edits *edits) {
    TRY(check_free(history));
    REQUIRE(engine);
    frame *from = &slot_of(history, history->newest)->kept;
    slot *next = slot_of(history, history->newest + 1);
    TRY(prepare_tick(history, engine, edits, from, &next->fresh));
    TRY(zoe_tick(engine, from->world, all_edits(from), &next->fresh.world));
    if (++history->newest - history->oldest == history->slot_count)
        history->oldest++;
    /* Only these two change places, so that a history that is never corrected has one set of lists.
     */
    forget(&next->kept);
    void *old_state = next->kept.state;
    next->kept.world = next->fresh.world;
    next->kept.state = next->fresh.state;
    next->fresh.world = NULL;
    next->fresh.state = old_state;
    zoe_edits_clear(edits);
    return ZOE_OK;
}

/* What is different from tick `first` on. */
typedef struct correction {
    uint64_t first;
    const zoe_world *world; /* Of that tick; or NULL for the kept one. So too for `state`. */
    const void *state;
    const zoe_edits *const *lists; /* For `count` ticks. */
    size_t count;
    bool blank; /* A NULL list is an empty one, and not the kept one. */
} correction;

static zoe_status run_again(zoe_history *history, zoe_engine *engine, const correction *fix) {
    slot *first = slot_of(history, fix->first);
    first->fresh.world = zoe_world_retain(fix->world ? fix->world : first->kept.world);
    TRY(copy_state(history, fix->state ? fix->state : first->kept.state, &first->fresh));
    for (uint64_t tick = fix->first; tick < history->newest; tick++) {
        slot *from = slot_of(history, tick);
        slot *to = slot_of(history, tick + 1);
        uint64_t at = tick - fix->first;
        bool corrected = at < fix->count && (fix->blank || fix->lists[at]);
        TRY(prepare_tick(history, engine, corrected ? fix->lists[at] : from->kept.given,
                         &from->fresh, &to->fresh));
        const zoe_past_tick past = {from->kept.world, all_edits(&from->kept), to->kept.world};
        TRY(zoe_tick_again(engine, from->fresh.world, all_edits(&from->fresh), &past,
                           &to->fresh.world));
    }
    return ZOE_OK;
}

static zoe_status correct(zoe_history *history, zoe_engine *engine, const correction *fix) {
    REQUIRE(engine);
    zoe_status status = run_again(history, engine, fix);
    for (uint64_t tick = fix->first; tick <= history->newest; tick++) {
        if (status == ZOE_OK)
            keep_fresh(slot_of(history, tick));
        forget(&slot_of(history, tick)->fresh);
    }
    return status;
}

zoe_status zoe_history_correct(zoe_history *history, zoe_engine *engine, uint64_t tick,
                               const zoe_edits *edits) {
    TRY(check_kept(history, tick, 1));
    return correct(history, engine,
                   &(correction){.first = tick, .lists = &edits, .count = 1, .blank = true});
}

zoe_status zoe_history_correct_many(zoe_history *history, zoe_engine *engine, uint64_t first_tick,
                                    const zoe_edits *const *edits, size_t count) {
    REQUIRE_ARRAY(edits, count);
    TRY(check_kept(history, first_tick, count));
    return correct(history, engine,
                   &(correction){.first = first_tick, .lists = edits, .count = count});
}

zoe_status zoe_history_rerun(zoe_history *history, zoe_engine *engine, uint64_t tick) {
    return zoe_history_correct_many(history, engine, tick, NULL, 0);
}

zoe_status zoe_history_replace_game(zoe_history *history, zoe_engine *engine,
                                    const zoe_world *world, const void *state) {
    REQUIRE(world);
    const uint64_t tick = world->tick;
    TRY(check_kept(history, tick, 0));
    TRY(correct(history, engine, &(correction){.first = tick, .world = world, .state = state}));
    while (history->oldest < tick)
        forget(&slot_of(history, history->oldest++)->kept);
    return ZOE_OK;
}

zoe_status zoe_history_replace(zoe_history *history, zoe_engine *engine, const zoe_world *world) {
    return zoe_history_replace_game(history, engine, world, NULL);
}

zoe_status zoe_history_rewind(zoe_history *history, uint64_t tick) {
    TRY(check_kept(history, tick, 0));
    while (history->newest > tick)
        forget(&slot_of(history, history->newest--)->kept);
    return ZOE_OK;
}
