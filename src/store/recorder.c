/* A replay only ever grows at its end, a whole step at a time, and has no index to patch: whatever
 * part of it reached the disk can be played. */
#include "base/engine.h"
#include "base/error.h"
#include "store/files.h"
#include "store/sections.h"
#include "store/steps.h"

#include <inttypes.h>
#include <zoetrope/replay.h>

enum {
    FIRST_DESC_SIZE = offsetof(zoe_recorder_desc, path) + sizeof(void *)
};

/* A pool block. */
struct zoe_recorder {
    writer out; /* The whole recording, or with a file only the step in hand. */
    shape_writer shapes;
    int file;
    bool finished;
    uint32_t keyframe_interval;
    uint64_t keyframe_tick;
    zoe_world *last;
};

void zoe_recorder_desc_init(zoe_recorder_desc *desc, size_t size) {
    const zoe_recorder_desc defaults = ZOE_RECORDER_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

static void put_keyframe(zoe_recorder *recorder, const zoe_world *world) {
    zoe__put_world_shapes(&recorder->shapes, world);
    size_t start = zoe__begin_chunk(&recorder->out, "KEYF");
    zoe__put_world(&recorder->out, world);
    zoe__end_chunk(&recorder->out, start);
}

zoe_status zoe_recorder_create(zoe_engine *engine, const zoe_world *world,
                               const zoe_recorder_desc *desc, zoe_recorder **recorder) {
    REQUIRE(engine);
    REQUIRE(world);
    REQUIRE(recorder);
    zoe_recorder_desc full = ZOE_RECORDER_DESC_INIT;
    if (desc)
        TRY(zoe__read_desc("zoe_recorder_desc", desc, FIRST_DESC_SIZE, &full, sizeof full));
    zoe_recorder *made = zoe__block_take(engine->pool, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    *made = (zoe_recorder){.out = {.pool = engine->pool},
                           .shapes = {.out = &made->out, .known = {.pool = engine->pool}},
                           .file = NO_FILE,
                           .keyframe_interval = full.keyframe_interval,
                           .keyframe_tick = world->tick,
                           .last = zoe_world_retain(world)};
    zoe__put_header(&made->out, ZOE_DATA_REPLAY);
    put_keyframe(made, world);
    zoe_status status = made->out.failed ? FAIL_MEMORY() : ZOE_OK;
    if (status == ZOE_OK && full.path) {
        status = zoe__blame_file(full.path, zoe__replace_file(full.path, &made->out, &made->file));
        made->out.size = 0;
    }
    if (status == ZOE_OK)
        *recorder = made;
    else
        zoe_recorder_destroy(made);
    return status;
}

void zoe_recorder_destroy(zoe_recorder *recorder) {
    if (!recorder)
        return;
    if (recorder->file != NO_FILE)
        zoe__close_file(recorder->file);
    zoe_world_release(recorder->last);
    zoe__tree_release(recorder->shapes.known.root);
    zoe__block_release(recorder->out.data);
    zoe__block_release(recorder);
}

static zoe_status check_open(const zoe_recorder *recorder) {
    REQUIRE(recorder);
    return recorder->finished ? FAIL(ZOE_ERROR_ARGUMENT, "the recording is finished") : ZOE_OK;
}

/* Makes what was written since `start` part of the recording, or takes it back. */
static zoe_status flush(zoe_recorder *recorder, size_t start, bool sync) {
    writer *out = &recorder->out;
    zoe_status status = out->failed ? FAIL_MEMORY() : ZOE_OK;
    if (status == ZOE_OK && recorder->file != NO_FILE)
        status = zoe__blame_file("the recording", zoe__append_file(recorder->file, out, sync));
    if (status != ZOE_OK || recorder->file != NO_FILE)
        out->size = start;
    out->failed = false;
    return status;
}

zoe_status zoe_recorder_add(zoe_recorder *recorder, const zoe_edits *edits,
                            const zoe_world *after) {
    TRY(check_open(recorder));
    REQUIRE(after);
    if (after->tick - recorder->last->tick > 1)
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "after is of tick %" PRIu64 ", but the recording has reached tick %" PRIu64,
                    after->tick, recorder->last->tick);
    size_t start = recorder->out.size;
    catalog known = recorder->shapes.known;
    zoe__block_retain(known.root);
    zoe__put_step(&recorder->shapes, outcome_of(after), edits);
    bool key = recorder->keyframe_interval > 0 &&
               after->tick - recorder->keyframe_tick >= recorder->keyframe_interval;
    if (key)
        put_keyframe(recorder, after);
    zoe_status status = flush(recorder, start, false);
    if (status != ZOE_OK) {
        zoe__tree_release(recorder->shapes.known.root);
        recorder->shapes.known = known;
        return status;
    }
    zoe__tree_release(known.root);
    if (key)
        recorder->keyframe_tick = after->tick;
    zoe_world *before = recorder->last;
    recorder->last = zoe_world_retain(after);
    zoe_world_release(before);
    return ZOE_OK;
}

static zoe_status run_step(zoe_recorder *recorder, zoe_engine *engine, zoe_world **world,
                           zoe_edits *edits, bool tick) {
    TRY(check_open(recorder));
    REQUIRE(world);
    if (*world != recorder->last && zoe_world_hash(*world) != zoe_world_hash(recorder->last))
        return FAIL(ZOE_ERROR_ARGUMENT, "world is not the last one recorded: a step was left out");
    zoe_world *after = NULL;
    TRY((tick ? zoe_tick : zoe_apply)(engine, *world, edits, &after));
    zoe_status status = zoe_recorder_add(recorder, edits, after);
    zoe_world_release(status == ZOE_OK ? *world : after);
    if (status == ZOE_OK) {
        *world = after;
        zoe_edits_clear(edits);
    }
    return status;
}

zoe_status zoe_recorder_advance(zoe_recorder *recorder, zoe_engine *engine, zoe_world **world,
                                zoe_edits *edits) {
    return run_step(recorder, engine, world, edits, true);
}

zoe_status zoe_recorder_commit(zoe_recorder *recorder, zoe_engine *engine, zoe_world **world,
                               zoe_edits *edits) {
    return run_step(recorder, engine, world, edits, false);
}

zoe_status zoe_recorder_finish(zoe_recorder *recorder) {
    TRY(check_open(recorder));
    size_t start = recorder->out.size;
    zoe__put_end(&recorder->out);
    TRY(flush(recorder, start, true));
    recorder->finished = true;
    return ZOE_OK;
}

const void *zoe_recorder_data(const zoe_recorder *recorder, size_t *size) {
    if (size)
        *size = recorder ? recorder->out.size : 0;
    return recorder && recorder->file == NO_FILE ? recorder->out.data : NULL;
}
