/* A replay as a regression test. It records a break shot, checks every tick's hash on an engine
 * with other kernels, and seeks to a moment to check the game's own rule. Then it records a game
 * with a bug, an edit that the recorder is not told of, and the check names the tick.
 *
 * A project would record once, with `path` set in the zoe_recorder_desc, and commit the file. */
#include "yard.h"

enum {
    TICKS = 90,
    SHOT_TICK = 20,
    CUE_BALL = 0,
    END_BALL = 4
};

static zoe_recorder *record(zoe_engine *engine, bool hide_the_shot) {
    zoe_world *world = make_yard(engine, END_BALL + 1);
    zoe_edits *edits = NULL;
    zoe_recorder *recorder = NULL;
    check(zoe_edits_create(engine, world, 0, &edits));
    check(zoe_recorder_create(engine, world, NULL, &recorder));
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick == SHOT_TICK)
            check(zoe_add_impulse(edits, CUE_BALL, (zoe_vec3){15, 0, 0}));
        zoe_world *next = NULL;
        check(zoe_tick(engine, world, edits, &next));
        check(zoe_recorder_add(recorder, hide_the_shot ? NULL : edits, next));
        zoe_edits_clear(edits);
        zoe_world_release(world);
        world = next;
    }
    check(zoe_recorder_finish(recorder));
    zoe_edits_destroy(edits);
    zoe_world_release(world);
    return recorder;
}

static float speed_at(zoe_replay *replay, zoe_engine *engine, uint64_t tick) {
    zoe_body_state state;
    check(zoe_replay_seek(replay, engine, tick));
    check(zoe_world_body_state(zoe_replay_world(replay), END_BALL, &state));
    return state.velocity.x;
}

int main(void) {
    zoe_engine *engine = NULL, *narrow = NULL;
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.simd = ZOE_SIMD_SCALAR;
    while (desc.simd < ZOE_SIMD_AVX512 && !zoe_simd_supported(desc.simd))
        desc.simd++; /* A build may leave widths out. */
    check(zoe_engine_create(NULL, &engine));
    check(zoe_engine_create(&desc, &narrow));

    size_t size = 0;
    zoe_recorder *sound = record(engine, false);
    const void *data = zoe_recorder_data(sound, &size);
    check(zoe_replay_verify(narrow, data, size, NULL));

    zoe_replay *replay = NULL;
    check(zoe_replay_open(narrow, data, size, &replay));
    bool passed_on =
        speed_at(replay, narrow, TICKS) > 1 && speed_at(replay, narrow, SHOT_TICK) < 0.01F;
    printf("Every hash matches, and the shot %s the end ball\n", passed_on ? "moves" : "misses");

    zoe_replay_report report = ZOE_REPLAY_REPORT_INIT;
    zoe_recorder *faulty = record(engine, true);
    data = zoe_recorder_data(faulty, &size);
    bool caught = zoe_replay_verify(narrow, data, size, &report) == ZOE_ERROR_DIVERGED;
    printf("With the bug: %s\n", zoe_last_error());

    zoe_recorder_destroy(faulty);
    zoe_replay_destroy(replay);
    zoe_recorder_destroy(sound);
    zoe_engine_destroy(narrow);
    zoe_engine_destroy(engine);
    return passed_on && caught && report.diverged_tick == SHOT_TICK + 1 ? 0 : 1;
}
