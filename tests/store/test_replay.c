#include "stored.h"

enum {
    FIRST = 90,
    TICKS = 30,
    INTERVAL = 8,
    STEPS = TICKS + TICKS / 5
};

typedef struct recording {
    blob file;
    uint64_t hashes[TICKS + 1]; /* Of the last world of each tick. */
} recording;

/* Every fifth tick is followed by a step in which no time passes. */
static recording record(playground *p, const char *path) {
    recording made = {.hashes = {zoe_world_hash(p->world)}};
    zoe_recorder *recorder = NULL;
    zoe_recorder_desc desc = {sizeof desc, INTERVAL, path};
    MUST(zoe_recorder_create(p->engine, p->world, &desc, &recorder));
    for (uint32_t tick = 1; tick <= TICKS; tick++) {
        MUST(write_edit(p, tick % ANY_EDITS));
        MUST(zoe_recorder_advance(recorder, p->engine, &p->world, p->edits));
        if (tick % 5 == 0) {
            zoe_body_desc novel = toy_at(p, BALL, 0, 5 + tick, 0);
            MUST(zoe_shape_create_sphere(p->engine, (float)tick / 64, (zoe_shape **)&novel.shape));
            spawn(p, novel);
            zoe_shape_release((zoe_shape *)novel.shape);
            MUST(zoe_recorder_commit(recorder, p->engine, &p->world, p->edits));
        }
        made.hashes[tick] = zoe_world_hash(p->world);
    }
    MUST(zoe_recorder_finish(recorder));
    assert_refused(zoe_recorder_add(recorder, NULL, p->world), ZOE_ERROR_ARGUMENT, "finished");
    size_t size = 0;
    const void *data = zoe_recorder_data(recorder, &size);
    if (data)
        made.file = copy_blob(data, size);
    zoe_recorder_destroy(recorder);
    return made;
}

static zoe_status verify(const playground *p, blob file, zoe_replay_report *report) {
    *report = (zoe_replay_report)ZOE_REPLAY_REPORT_INIT;
    return zoe_replay_verify(p->engine, file.data, file.size, report);
}

static void a_recorded_file_verifies_on_other_threads(void **state) {
    scratch_file file = make_scratch_file();
    recording made = record(*state, file.path);
    zoe_engine *engine = NULL;
    MUST(open_engine(NULL, 3, &engine));
    zoe_replay_report report = ZOE_REPLAY_REPORT_INIT;
    MUST(zoe_replay_verify_file(engine, file.path, &report));
    assert_true(report.comparable && !report.cut_off && !report.diverged);
    assert_int_equal(report.first_tick, FIRST);
    assert_int_equal(report.last_tick, FIRST + TICKS);
    assert_int_equal(report.steps, STEPS);
    assert_int_equal(report.keyframes, 1 + TICKS / INTERVAL);
    assert_int_equal(report.hash, made.hashes[TICKS]);
    zoe_world *world = NULL;
    assert_refused(zoe_world_load_file(engine, file.path, NULL, &world, NULL), ZOE_ERROR_FORMAT,
                   "it is a replay");
    zoe_engine_destroy(engine);
    remove_scratch_file(&file);
    free(made.file.data);
}

static void seeking_in_any_order_finds_the_recorded_worlds(void **state) {
    playground *p = *state;
    recording made = record(p, NULL);
    zoe_replay *replay = NULL;
    MUST(zoe_replay_open(p->engine, made.file.data, made.file.size, &replay));
    free(made.file.data);
    for (uint64_t i = 0; i < 62; i++) {
        uint64_t tick = (i < 31 ? i * 13 : i) % (TICKS + 1);
        MUST(zoe_replay_seek(replay, p->engine, FIRST + tick));
        assert_int_equal(zoe_world_hash(zoe_replay_world(replay)), made.hashes[tick]);
    }
    assert_refused(zoe_replay_seek(replay, p->engine, FIRST - 1), ZOE_ERROR_NOT_FOUND, "90 to 120");
    assert_refused(zoe_replay_step(replay, p->engine), ZOE_ERROR_NOT_FOUND, "ends");
    assert_true(zoe_replay_at_end(replay));
    must_match(zoe_replay_world(replay), p->world);
    zoe_replay_destroy(replay);
}

static void the_first_tick_that_diverges_is_named(void **state) {
    playground *p = *state;
    recording made = record(p, NULL);
    for (int step = 1; step <= 2; step++)
        forge(made.file, find_chunk(made.file, "STEP", step) + 8, &(uint64_t){7}, 8);
    zoe_replay_report report;
    assert_refused(verify(p, made.file, &report), ZOE_ERROR_DIVERGED, "tick 92");
    assert_int_equal(report.diverged_tick, FIRST + 2);
    assert_int_equal(report.recorded_hash, 7);
    assert_int_equal(report.diverged_hash, made.hashes[2]);
    free(made.file.data);
}

static void a_recording_that_is_cut_off_plays_its_whole_steps(void **state) {
    playground *p = *state;
    recording made = record(p, NULL);
    size_t start = find_chunk(made.file, "STEP", 2) - CHUNK_HEAD;
    size_t end = find_chunk(made.file, "STEP", 3) - CHUNK_HEAD;
    zoe_replay_report report;
    for (size_t size = end + 1; size-- > start;) {
        MUST(verify(p, (blob){made.file.data, size}, &report));
        assert_true(report.cut_off);
        assert_int_equal(report.hash, made.hashes[size == end ? 3 : 2]);
    }
    MUST(verify(p, (blob){made.file.data, find_chunk(made.file, "KEYF", 1) + 500}, &report));
    assert_int_equal(report.last_tick, FIRST + INTERVAL);
    assert_refused(
        verify(p, (blob){made.file.data, find_chunk(made.file, "KEYF", 0) + 500}, &report),
        ZOE_ERROR_FORMAT, "first world");
    memset(made.file.data + end + 20, 0, made.file.size - end - 20);
    MUST(verify(p, made.file, &report));
    assert_true(report.cut_off && report.steps == 3);
    free(made.file.data);
}

static void damage_is_not_taken_for_a_cut(void **state) {
    playground *p = *state;
    recording made = record(p, NULL);
    size_t step = find_chunk(made.file, "STEP", STEPS - 1) - CHUNK_HEAD;
    zoe_replay_report report;
    for (size_t at = step; at < made.file.size; at += 3) {
        made.file.data[at] ^= 0x10;
        assert_refused(verify(p, made.file, &report), ZOE_ERROR_FORMAT, "checksum");
        made.file.data[at] ^= 0x10;
    }
    forge(made.file, find_chunk(made.file, "STEP", 0) + 16, &(uint16_t){999}, 2);
    assert_refused(verify(p, made.file, &report), ZOE_ERROR_VERSION, "kind 999");
    free(made.file.data);
}

static void another_revision_plays_from_its_keyframes_and_compares_nothing(void **state) {
    playground *p = *state;
    recording made = record(p, NULL);
    zoe_replay *replays[2];
    MUST(zoe_replay_open(p->engine, made.file.data, made.file.size, &replays[0]));
    forge(made.file, REVISION_AT, &(uint32_t){zoe_physics_revision() + 1}, 4);
    MUST(zoe_replay_open(p->engine, made.file.data, made.file.size, &replays[1]));
    zoe_replay_report report;
    assert_refused(verify(p, made.file, &report), ZOE_ERROR_REVISION, "cannot be compared");
    assert_true(!report.comparable && !report.diverged && report.tick == FIRST + TICKS);
    uint64_t hashes[2];
    for (int r = 0; r < 2; r++) {
        while (zoe_world_tick_count(zoe_replay_world(replays[r])) < FIRST + 3 * INTERVAL)
            MUST(zoe_replay_step(replays[r], p->engine));
        MUST(zoe_world_body_hash(zoe_replay_world(replays[r]), 1, &hashes[r]));
        zoe_replay_destroy(replays[r]);
    }
    assert_int_equal(hashes[0], hashes[1]);
    free(made.file.data);
}

#ifndef _WIN32
static void a_step_that_cannot_be_written_does_not_happen(void **state) {
    playground *p = *state;
    scratch_file file = make_scratch_file();
    zoe_recorder *recorder = NULL;
    MUST(zoe_recorder_create(p->engine, p->world,
                             &(zoe_recorder_desc){sizeof(zoe_recorder_desc), 0, file.path},
                             &recorder));
    for (int i = 0; i < 400; i++)
        MUST(write_edit(p, 1));
    limit_file_size(40000);
    zoe_status status = zoe_recorder_commit(recorder, p->engine, &p->world, p->edits);
    limit_file_size(0);
    assert_refused(status, ZOE_ERROR_IO, "cannot write");
    assert_int_equal(zoe_world_body_count(p->world), FURNITURE + 1);
    zoe_edits_clear(p->edits);
    MUST(zoe_recorder_advance(recorder, p->engine, &p->world, p->edits));
    zoe_replay_report report = ZOE_REPLAY_REPORT_INIT;
    MUST(zoe_replay_verify_file(p->engine, file.path, &report));
    assert_true(report.cut_off && report.steps == 1);
    run_ticks(p, 2);
    assert_refused(zoe_recorder_advance(recorder, p->engine, &p->world, NULL), ZOE_ERROR_ARGUMENT,
                   "left out");
    assert_refused(zoe_recorder_add(recorder, NULL, p->world), ZOE_ERROR_ARGUMENT, "tick 93");
    zoe_recorder_destroy(recorder);
    remove_scratch_file(&file);
}
#endif

/* These two files are never made again: they stand for what users have saved. */
static void files_of_format_1_open_whole(void **state) {
    playground *p = *state;
    zoe_world *world = NULL;
    MUST(zoe_world_load_file(p->engine, DATA "/format-1.snapshot", NULL, &world, NULL));
    assert_int_equal(zoe_world_tick_count(world), 90);
    assert_int_equal(zoe_world_body_count(world), FURNITURE + 1);
    size_t count = 0;
    MUST(zoe_world_shapes(world, NULL, 0, &count));
    assert_int_equal(count, TOYS);
    zoe_body_state block;
    MUST(zoe_world_body_state(world, 11, &block));
    assert_true(block.position.x == -2 && block.position.y == 0.4);
    MUST(zoe_advance(p->engine, &world, NULL));
    zoe_world_release(world);

    zoe_replay *replay = NULL;
    MUST(zoe_replay_open_file(p->engine, DATA "/format-1.replay", &replay));
    while (!zoe_replay_at_end(replay))
        MUST(zoe_replay_step(replay, p->engine));
    MUST(zoe_replay_seek(replay, p->engine, 4));
    zoe_replay_report report = ZOE_REPLAY_REPORT_INIT;
    MUST(zoe_replay_get_report(replay, &report));
    assert_true(report.format_version == 1 && !report.cut_off);
    assert_true(report.steps == 7 && report.keyframes == 2 && report.last_tick == 6);
    zoe_replay_destroy(replay);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        playground_test(a_recorded_file_verifies_on_other_threads),
        playground_test(seeking_in_any_order_finds_the_recorded_worlds),
        playground_test(the_first_tick_that_diverges_is_named),
        playground_test(a_recording_that_is_cut_off_plays_its_whole_steps),
        playground_test(damage_is_not_taken_for_a_cut),
        playground_test(another_revision_plays_from_its_keyframes_and_compares_nothing),
#ifndef _WIN32
        playground_test(a_step_that_cannot_be_written_does_not_happen),
#endif
        playground_test(files_of_format_1_open_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
