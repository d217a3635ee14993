#include "base/engine.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "store/files.h"
#include "store/replay.h"
#include "store/sections.h"

#include <inttypes.h>

zoe_status zoe__blame_replay(zoe_status status) {
    return status == ZOE_ERROR_NOT_FOUND ? FAIL(ZOE_ERROR_FORMAT, "damaged: %s", zoe_last_error())
                                         : status;
}

zoe_status zoe__load_keyframe(const zoe_replay *replay, size_t index, zoe_world **world) {
    DEFAULT_FLOAT_MODE();
    reader in = replay->frames[index].keyframe;
    chunk first;
    TRY(zoe__get_chunk(&in, &first));
    return zoe__blame_replay(zoe__get_world(&in, first, &replay->shapes, replay->exact, world));
}

static zoe_status add_frame(zoe_replay *replay, frame added) {
    void *frames = replay->frames;
    size_t used = replay->frame_count * sizeof added;
    if (!zoe__block_reserve(replay->shapes.pool, &frames, used, used + sizeof added))
        return FAIL_MEMORY();
    replay->frames = frames;
    replay->frames[replay->frame_count++] = added;
    return ZOE_OK;
}

static zoe_status note_step(zoe_replay *replay, reader in) {
    outcome after = get_outcome(&in);
    if (in.overrun || replay->frame_count == 0 ||
        after.tick - replay->frames[replay->frame_count - 1].recorded.tick > 1)
        return FAIL(ZOE_ERROR_FORMAT, "damaged: the step to tick %" PRIu64 " is out of place",
                    after.tick);
    return add_frame(replay, (frame){.recorded = after, .edits = in});
}

static zoe_status note_keyframe(zoe_replay *replay, reader in) {
    chunk head;
    reader ahead = in;
    TRY(zoe__get_chunk(&ahead, &head));
    outcome stored = get_outcome(&head.body);
    if (replay->frame_count == 0)
        TRY(add_frame(replay, (frame){.recorded = stored}));
    frame *last = &replay->frames[replay->frame_count - 1];
    if (last->keyframe.at || last->recorded.tick != stored.tick)
        return FAIL(ZOE_ERROR_FORMAT, "damaged: the keyframe of tick %" PRIu64 " is out of place",
                    stored.tick);
    last->keyframe = in;
    replay->keyframe_count++;
    return ZOE_OK;
}

/* After a power cut a file can have its new length but zeros for its last blocks. A finished one
 * ends in a checksum, which is not 0. */
static size_t size_without_blank_tail(const char *data, size_t size) {
    size_t end = size;
    while (end > 0 && data[end - 1] == 0)
        end--;
    return size - end >= sizeof(uint64_t) ? end : size;
}

static zoe_status note_chunks(zoe_engine *engine, zoe_replay *replay, reader in) {
    const char *written = in.at + size_without_blank_tail(in.at, in.left);
    for (;;) {
        chunk next;
        zoe_status status = zoe__get_chunk(&in, &next);
        replay->cut_off = status != ZOE_OK && (in.overrun || in.at > written);
        if (replay->cut_off)
            return ZOE_OK;
        TRY(status);
        if (chunk_is(&next, "SHAP"))
            TRY(zoe__blame_replay(zoe__get_shape(engine, &next, replay->exact, &replay->shapes)));
        else if (chunk_is(&next, "STEP"))
            TRY(note_step(replay, next.body));
        else if (chunk_is(&next, "KEYF"))
            TRY(note_keyframe(replay, next.body));
        else
            return zoe__check_end(&next, &in);
    }
}

static zoe_status prepare(zoe_engine *engine, zoe_replay *replay, size_t size) {
    DEFAULT_FLOAT_MODE();
    reader in = {.at = replay->data, .left = size};
    TRY(zoe__get_header(&in, ZOE_DATA_REPLAY, &replay->header));
    replay->exact = replay->header.physics_revision == PHYSICS_REVISION;
    TRY(note_chunks(engine, replay, in));
    if (replay->frame_count == 0)
        return FAIL(ZOE_ERROR_FORMAT, "cut off before the end of its first world");
    TRY(zoe_edits_create(engine, NULL, 0, &replay->edits));
    replay->now.astray = !replay->exact;
    return zoe__load_keyframe(replay, 0, &replay->now.world);
}

/* Takes over the data of `contents`, whose reading ended with `status`. */
static zoe_status open_contents(zoe_engine *engine, writer contents, zoe_status status,
                                zoe_replay **replay) {
    zoe_replay *made = status == ZOE_OK ? zoe__block_take(engine->pool, sizeof *made) : NULL;
    if (!made) {
        zoe__block_release(contents.data);
        return status == ZOE_OK ? FAIL_MEMORY() : status;
    }
    *made = (zoe_replay){.data = contents.data, .shapes = {.pool = engine->pool}};
    status = prepare(engine, made, contents.size);
    if (status == ZOE_OK)
        *replay = made;
    else
        zoe_replay_destroy(made);
    return status;
}

zoe_status zoe_replay_open(zoe_engine *engine, const void *data, size_t size, zoe_replay **replay) {
    REQUIRE(engine);
    REQUIRE_ARRAY(data, size);
    REQUIRE(replay);
    writer copy = {.data = zoe__block_allocate(engine->pool, size), .size = size};
    if (copy.data && size > 0)
        memcpy(copy.data, data, size);
    return open_contents(engine, copy, copy.data ? ZOE_OK : FAIL_MEMORY(), replay);
}

zoe_status zoe_replay_open_file(zoe_engine *engine, const char *path, zoe_replay **replay) {
    REQUIRE(engine);
    REQUIRE(path);
    REQUIRE(replay);
    writer contents = {.pool = engine->pool};
    zoe_status status = zoe__read_file(path, &contents);
    return zoe__blame_file(path, open_contents(engine, contents, status, replay));
}

void zoe_replay_destroy(zoe_replay *replay) {
    if (!replay)
        return;
    zoe_world_release(replay->now.world);
    zoe_edits_destroy(replay->edits);
    zoe__tree_release(replay->shapes.root);
    zoe__block_release(replay->frames);
    zoe__block_release(replay->data);
    zoe__block_release(replay);
}
