/* Stepping, seeking and verifying. */
#include "base/error.h"
#include "store/files.h"
#include "store/replay.h"

#include <inttypes.h>

enum {
    FIRST_REPORT_SIZE = 96
};

const zoe_world *zoe_replay_world(const zoe_replay *replay) {
    return replay ? replay->now.world : NULL;
}

bool zoe_replay_at_end(const zoe_replay *replay) {
    return !replay || replay->now.frame + 1 == replay->frame_count;
}

void zoe_replay_report_init(zoe_replay_report *report, size_t size) {
    const zoe_replay_report defaults = ZOE_REPLAY_REPORT_INIT;
    zoe__init_desc(&defaults, sizeof defaults, report, size);
}

zoe_status zoe_replay_get_report(const zoe_replay *replay, zoe_replay_report *report) {
    REQUIRE(replay);
    const playhead *now = &replay->now;
    outcome missed =
        now->missed_frame > 0 ? replay->frames[now->missed_frame].recorded : (outcome){0};
    zoe_replay_report full = {
        .format_version = replay->header.format_version,
        .physics_revision = replay->header.physics_revision,
        .comparable = replay->exact,
        .cut_off = replay->cut_off,
        .diverged = now->missed_frame > 0,
        .first_tick = replay->frames[0].recorded.tick,
        .last_tick = replay->frames[replay->frame_count - 1].recorded.tick,
        .steps = replay->frame_count - 1,
        .keyframes = replay->keyframe_count,
        .tick = now->world->tick,
        .hash = zoe_world_hash(now->world),
        .diverged_tick = missed.tick,
        .recorded_hash = missed.hash,
        .diverged_hash = now->missed_hash,
    };
    return zoe__write_desc("zoe_replay_report", &full, sizeof full, FIRST_REPORT_SIZE, report);
}

static void move_to(playhead *head, size_t index, zoe_world *world) {
    zoe_world_release(head->world);
    head->world = world;
    head->frame = index;
}

static zoe_status jump_to_keyframe(const zoe_replay *replay, playhead *head, size_t index) {
    zoe_world *world = NULL;
    TRY(zoe__load_keyframe(replay, index, &world));
    move_to(head, index, world);
    head->astray = !replay->exact;
    return ZOE_OK;
}

/* A world that has gone astray may lack a body or a joint that the recorded one had. Edits of
 * those are skipped, even if the world is strict: it stops being so until the next keyframe. */
static zoe_status relax(zoe_replay *replay, zoe_engine *engine, playhead *head) {
    if (!head->astray || !head->world->settings.strict)
        return ZOE_OK;
    zoe_settings settings = head->world->settings;
    settings.strict = 0;
    zoe_edits_clear(replay->edits);
    TRY(zoe_set_settings(replay->edits, &settings));
    return zoe_commit(engine, &head->world, replay->edits);
}

static zoe_status play_step(zoe_replay *replay, zoe_engine *engine, playhead *head) {
    size_t index = head->frame + 1;
    const frame *next = &replay->frames[index];
    TRY(relax(replay, engine, head));
    chunk step = {"STEP", next->edits};
    zoe_status status = zoe__get_edits(&step.body, &replay->shapes, replay->edits);
    TRY(zoe__blame_replay(zoe__judge_chunk(&step, status)));
    zoe_world *after = NULL;
    bool ticks = next->recorded.tick != head->world->tick;
    TRY((ticks ? zoe_tick : zoe_apply)(engine, head->world, replay->edits, &after));
    move_to(head, index, after);
    if (!head->astray) {
        uint64_t hash = zoe_world_hash(after);
        head->astray = hash != next->recorded.hash;
        if (head->astray && (head->missed_frame == 0 || index < head->missed_frame)) {
            head->missed_frame = index;
            head->missed_hash = hash;
        }
    }
    return head->astray && next->keyframe.at ? jump_to_keyframe(replay, head, index) : ZOE_OK;
}

/* Plays to `target`, from the keyframe before it unless the playhead is nearer. Steps within a tick
 * are always played, so that going on tick by tick compares every hash. */
static zoe_status play_to(zoe_replay *replay, zoe_engine *engine, size_t target) {
    REQUIRE(engine);
    playhead head = replay->now;
    zoe_world_retain(head.world);
    zoe_status status = ZOE_OK;
    if (target < head.frame || replay->frames[target].recorded.tick > head.world->tick + 1) {
        size_t key = target;
        while (!replay->frames[key].keyframe.at && key != head.frame)
            key--;
        if (key != head.frame)
            status = jump_to_keyframe(replay, &head, key);
    }
    while (status == ZOE_OK && head.frame < target)
        status = play_step(replay, engine, &head);
    zoe_world_release(status == ZOE_OK ? replay->now.world : head.world);
    if (status == ZOE_OK)
        replay->now = head;
    return status;
}

zoe_status zoe_replay_step(zoe_replay *replay, zoe_engine *engine) {
    REQUIRE(replay);
    if (zoe_replay_at_end(replay))
        return FAIL(ZOE_ERROR_NOT_FOUND, "the replay ends at tick %" PRIu64,
                    replay->now.world->tick);
    return play_to(replay, engine, replay->now.frame + 1);
}

zoe_status zoe_replay_seek(zoe_replay *replay, zoe_engine *engine, uint64_t tick) {
    REQUIRE(replay);
    const frame *frames = replay->frames;
    size_t low = 0;
    for (size_t high = replay->frame_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (frames[middle].recorded.tick <= tick)
            low = middle;
        else
            high = middle;
    }
    if (frames[low].recorded.tick != tick)
        return FAIL(ZOE_ERROR_NOT_FOUND,
                    "tick %" PRIu64 " is not in the replay, which has ticks %" PRIu64
                    " to %" PRIu64,
                    tick, frames[0].recorded.tick, frames[replay->frame_count - 1].recorded.tick);
    return play_to(replay, engine, low);
}

/* Plain playing passes keyframes by, but a replay that verifies must also seek rightly. */
static zoe_status check_keyframe(const zoe_replay *replay) {
    const frame *here = &replay->frames[replay->now.frame];
    if (!here->keyframe.at || !replay->exact || replay->now.missed_frame > 0)
        return ZOE_OK;
    zoe_world *world = NULL;
    TRY(zoe__load_keyframe(replay, replay->now.frame, &world));
    bool same = zoe_world_hash(world) == here->recorded.hash;
    zoe_world_release(world);
    return same ? ZOE_OK
                : FAIL(ZOE_ERROR_FORMAT,
                       "damaged: the keyframe of tick %" PRIu64 " is of another world",
                       here->recorded.tick);
}

static zoe_status verify(zoe_replay *replay, zoe_engine *engine, zoe_replay_report *report) {
    const playhead *now = &replay->now;
    while (!zoe_replay_at_end(replay) && now->missed_frame == 0) {
        TRY(zoe_replay_step(replay, engine));
        TRY(check_keyframe(replay));
    }
    if (report)
        TRY(zoe_replay_get_report(replay, report));
    if (!replay->exact)
        return FAIL(ZOE_ERROR_REVISION,
                    "its hashes cannot be compared: it is from physics revision %u, and this is %d",
                    replay->header.physics_revision, PHYSICS_REVISION);
    if (now->missed_frame > 0)
        return FAIL(ZOE_ERROR_DIVERGED,
                    "diverged at tick %" PRIu64 ": the hash is %016" PRIx64 ", and %016" PRIx64
                    " was recorded",
                    now->world->tick, now->missed_hash,
                    replay->frames[now->missed_frame].recorded.hash);
    return ZOE_OK;
}

zoe_status zoe_replay_verify(zoe_engine *engine, const void *data, size_t size,
                             zoe_replay_report *report) {
    zoe_replay *replay = NULL;
    TRY(zoe_replay_open(engine, data, size, &replay));
    zoe_status status = verify(replay, engine, report);
    zoe_replay_destroy(replay);
    return status;
}

zoe_status zoe_replay_verify_file(zoe_engine *engine, const char *path, zoe_replay_report *report) {
    zoe_replay *replay = NULL;
    TRY(zoe_replay_open_file(engine, path, &replay));
    zoe_status status = verify(replay, engine, report);
    zoe_replay_destroy(replay);
    return zoe__blame_file(path, status);
}
