/* Worlds are values, so a history is only a ring of pointers. A re-run builds its worlds and edits
 * beside the kept ones, and swaps them in once nothing more can fail. */
#include "base/engine.h"
#include "base/error.h"

#include <inttypes.h>
#include <string.h>
#include <zoetrope/edits.h>
#include <zoetrope/history.h>

typedef struct slot {
    zoe_world *world;
    zoe_edits *edits; /* They lead on from `world`. Lists are made on first use, and then kept. */
    zoe_world *new_world;
    zoe_edits *new_edits;
} slot;

/* A pool block. */
struct zoe_history {
    uint64_t oldest, newest;
    uint32_t slot_count;
    slot slots[];
};

static slot *slot_of(const zoe_history *history, uint64_t tick) {
    return (slot *)&history->slots[tick % history->slot_count];
}

zoe_status zoe_history_create(zoe_engine *engine, const zoe_world *world, uint32_t ticks,
                              zoe_history **history) {
    REQUIRE(engine);
    REQUIRE(world);
    REQUIRE(history);
    TRY(zoe__check_range("ticks", ticks, 1, ZOE_MAX_HISTORY_TICKS));
    size_t size = sizeof(zoe_history) + (ticks + (size_t)1) * sizeof(slot);
    zoe_history *made = zoe__block_allocate(engine->pool, size);
    if (!made)
        return FAIL_MEMORY();
    memset(made, 0, size);
    made->oldest = made->newest = zoe_world_tick_count(world);
    made->slot_count = ticks + 1;
    slot_of(made, made->newest)->world = zoe_world_retain(world);
    *history = made;
    return ZOE_OK;
}

void zoe_history_destroy(zoe_history *history) {
    for (uint32_t i = 0; history && i < history->slot_count; i++) {
        zoe_world_release(history->slots[i].world);
        zoe_edits_destroy(history->slots[i].edits);
        zoe_edits_destroy(history->slots[i].new_edits);
    }
    zoe__block_release(history);
}

uint64_t zoe_history_oldest_tick(const zoe_history *history) {
    return history ? history->oldest : 0;
}

const zoe_world *zoe_history_newest(const zoe_history *history) {
    return history ? slot_of(history, history->newest)->world : NULL;
}

const zoe_world *zoe_history_world(const zoe_history *history, uint64_t tick) {
    bool kept = history && tick >= history->oldest && tick <= history->newest;
    return kept ? slot_of(history, tick)->world : NULL;
}

const zoe_edits *zoe_history_edits(const zoe_history *history, uint64_t tick) {
    bool kept = zoe_history_world(history, tick) && tick < history->newest;
    return kept ? slot_of(history, tick)->edits : NULL;
}

/* Checks that the world of `tick` is kept, and `more` after it. */
static zoe_status check_kept(const zoe_history *history, uint64_t tick, uint64_t more) {
    REQUIRE(history);
    if (zoe_history_world(history, tick) && more <= history->newest - tick)
        return ZOE_OK;
    return FAIL(ZOE_ERROR_NOT_FOUND,
                "tick %" PRIu64 " is not in the history, which has the worlds of ticks %" PRIu64
                " to %" PRIu64,
                zoe_history_world(history, tick) ? history->newest + 1 : tick, history->oldest,
                history->newest);
}

static zoe_status copy_edits(zoe_engine *engine, const zoe_edits *edits, zoe_edits **copy) {
    if (!*copy)
        TRY(zoe_edits_create(engine, NULL, 0, copy));
    zoe_edits_clear(*copy);
    return edits ? zoe_edits_append(*copy, edits) : ZOE_OK;
}

static void forget(zoe_history *history, uint64_t tick) {
    slot *old = slot_of(history, tick);
    zoe_world_release(old->world);
    old->world = NULL;
    zoe_edits_clear(old->edits);
}

zoe_status zoe_history_advance(zoe_history *history, zoe_engine *engine, zoe_edits *edits) {
    REQUIRE(history);
    slot *newest = slot_of(history, history->newest);
    zoe_world *after = NULL;
    TRY(copy_edits(engine, edits, &newest->edits));
    TRY(zoe_tick(engine, newest->world, edits, &after));
    if (++history->newest - history->oldest == history->slot_count)
        forget(history, history->oldest++);
    slot_of(history, history->newest)->world = after;
    zoe_edits_clear(edits);
    return ZOE_OK;
}

/* Other edits for `count` ticks from `first`. With `blank`, a NULL list is an empty one. */
typedef struct correction {
    uint64_t first;
    const zoe_edits *const *lists;
    size_t count;
    bool blank;
} correction;

static bool corrects(const correction *fix, uint64_t tick) {
    return tick - fix->first < fix->count && (fix->blank || fix->lists[tick - fix->first]);
}

static zoe_status run_again(zoe_history *history, zoe_engine *engine, const zoe_world *world,
                            const correction *fix) {
    for (uint64_t tick = fix->first; tick < history->newest; tick++) {
        slot *from = slot_of(history, tick);
        slot *to = slot_of(history, tick + 1);
        if (corrects(fix, tick))
            TRY(copy_edits(engine, fix->lists[tick - fix->first], &from->new_edits));
        TRY(zoe_tick(engine, world, corrects(fix, tick) ? from->new_edits : from->edits,
                     &to->new_world));
        world = to->new_world;
    }
    return ZOE_OK;
}

static zoe_status rerun(zoe_history *history, zoe_engine *engine, const zoe_world *world,
                        const correction *fix) {
    REQUIRE(engine);
    zoe_status status = run_again(history, engine, world, fix);
    for (uint64_t tick = fix->first; tick < history->newest; tick++) {
        slot *from = slot_of(history, tick);
        slot *to = slot_of(history, tick + 1);
        zoe_world_release(status == ZOE_OK ? to->world : to->new_world);
        if (status == ZOE_OK)
            to->world = to->new_world;
        to->new_world = NULL;
        if (status == ZOE_OK && corrects(fix, tick)) {
            zoe_edits *old = from->edits;
            from->edits = from->new_edits;
            from->new_edits = old;
        }
        zoe_edits_clear(from->new_edits);
    }
    return status;
}

zoe_status zoe_history_correct(zoe_history *history, zoe_engine *engine, uint64_t tick,
                               const zoe_edits *edits) {
    TRY(check_kept(history, tick, 1));
    return rerun(history, engine, slot_of(history, tick)->world,
                 &(correction){tick, &edits, 1, true});
}

zoe_status zoe_history_correct_many(zoe_history *history, zoe_engine *engine, uint64_t first_tick,
                                    const zoe_edits *const *edits, size_t count) {
    REQUIRE_ARRAY(edits, count);
    TRY(check_kept(history, first_tick, count));
    return rerun(history, engine, slot_of(history, first_tick)->world,
                 &(correction){first_tick, edits, count, false});
}

zoe_status zoe_history_replace(zoe_history *history, zoe_engine *engine, const zoe_world *world) {
    REQUIRE(world);
    uint64_t tick = zoe_world_tick_count(world);
    TRY(check_kept(history, tick, 0));
    TRY(rerun(history, engine, world, &(correction){.first = tick}));
    zoe_world *old = slot_of(history, tick)->world;
    slot_of(history, tick)->world = zoe_world_retain(world);
    zoe_world_release(old);
    while (history->oldest < tick)
        forget(history, history->oldest++);
    return ZOE_OK;
}

zoe_status zoe_history_rewind(zoe_history *history, uint64_t tick) {
    TRY(check_kept(history, tick, 0));
    while (history->newest > tick)
        forget(history, history->newest--);
    return ZOE_OK;
}
