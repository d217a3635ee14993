/* The files that users have saved keep opening, under any physics revision, and those that a later
 * release saves are refused only if they use what this one lacks. */
#include "sampler.h"
#include "stored.h"

#include <math.h>

/* What make_replays printed when it wrote the files of each format. */
static const struct {
    uint64_t first_digest, last_digest;
    size_t awake;
} samples[] = {
    {0xc3ab6348f3af4e45, 0x48eeb447cfa5a0ec, 8},
    {0x2d39b937f5c5d6b8, 0xeef27f0e1a91febd, 8},
};

enum {
    FORMATS = sizeof samples / sizeof *samples,
    SAMPLE_BODIES = FURNITURE + SAMPLE_JOINTS + 3,
    STATIC_BODIES = 5
};

/* Case n is format n / 2 + 1; the odd cases are passed off as another revision's. */
static blob read_sample(uint32_t which, const char *extension) {
    char name[64];
    (void)snprintf(name, sizeof name, "format-%u-full.%s", which / 2 + 1, extension);
    blob sample = read_blob(name);
    if (which % 2)
        forge(sample, REVISION_AT, &(uint32_t){zoe_physics_revision() + 1}, 4);
    return sample;
}

static zoe_status load(playground *p, blob file, zoe_load_info *info) {
    zoe_world *world = NULL;
    zoe_status status = zoe_world_load(p->engine, file.data, file.size, NULL, &world, info);
    if (status == ZOE_OK) {
        zoe_world_release(p->world);
        p->world = world;
    }
    free(file.data);
    return status;
}

static size_t count_events(const zoe_world *world, zoe_event_kind kind) {
    size_t count = 0;
    size_t found = 0;
    const zoe_event *events = zoe_world_events(world, &count);
    for (size_t i = 0; i < count; i++)
        found += events[i].kind == kind;
    return found;
}

static void every_format_has_samples(void **state) {
    (void)state;
    assert_int_equal(FORMATS, zoe_format_version());
}

static void a_snapshot_of_any_format_and_revision_opens_whole(void **state) {
    playground *p = *state;
    for (uint32_t which = 0; which < 2 * FORMATS; which++) {
        zoe_load_info info = ZOE_LOAD_INFO_INIT;
        MUST(load(p, read_sample(which, "snapshot"), &info));
        assert_int_equal(info.format_version, which / 2 + 1);
        assert_int_equal(info.caches_dropped, info.physics_revision != zoe_physics_revision());
        assert_int_equal(digest_of(p->world), samples[which / 2].first_digest);
        assert_int_equal(zoe_world_body_count(p->world), SAMPLE_BODIES);
        assert_int_equal(zoe_world_joint_count(p->world), SAMPLE_JOINTS);
        assert_int_equal(count_events(p->world, ZOE_EVENT_HIT), 1);
        assert_int_equal(zoe_world_awake_count(p->world), info.caches_dropped
                                                              ? SAMPLE_BODIES - STATIC_BODIES
                                                              : samples[which / 2].awake);
        zoe_edits *next = NULL;
        MUST(zoe_edits_create(p->engine, p->world, 0, &next));
        assert_int_equal(zoe_edits_counter(next), 3);
        zoe_edits_destroy(next);

        /* It is a world of this revision now, with the overlaps that it had. */
        zoe_world *opened = zoe_world_retain(p->world);
        MUST(load(p, save_blob(p, NULL), &info));
        assert_false(info.caches_dropped);
        must_match(opened, p->world);
        zoe_world_release(opened);
        run_ticks(p, 1);
        assert_int_equal(count_events(p->world, ZOE_EVENT_SENSOR_ENTER), 0);

        run_ticks(p, 150);
        zoe_body_info top = ZOE_BODY_INFO_INIT;
        zoe_joint_info weld = ZOE_JOINT_INFO_INIT;
        MUST(zoe_world_body_info(p->world, 3, &top));
        MUST(zoe_world_joint_info(p->world, ZOE_JOINT_WELD, &weld));
        assert_true(!top.awake && fabs(top.center_of_mass.y - 2) < 0.01);
        assert_true(!weld.awake && fabs(weld.anchor_b.y - 5) < 0.01);
    }
}

static void a_replay_of_any_format_and_revision_makes_the_edits_that_were_written(void **state) {
    playground *p = *state;
    for (uint32_t which = 0; which < 2 * FORMATS; which++) {
        blob file = read_sample(which, "replay");
        zoe_replay *replay = NULL;
        MUST(zoe_replay_open(p->engine, file.data, file.size, &replay));
        assert_int_equal(digest_of(zoe_replay_world(replay)), samples[which / 2].first_digest);
        zoe_world_release(p->world);
        p->world = zoe_world_retain(zoe_replay_world(replay));
        for (uint32_t step = 0; write_sample_step(p, step); step++) {
            MUST((step % 2 ? zoe_advance : zoe_commit)(p->engine, &p->world, p->edits));
            assert_int_equal(count_events(p->world, ZOE_EVENT_EDIT_SKIPPED), 0);
            MUST(zoe_replay_step(replay, p->engine));
            if (!zoe_replay_at_end(replay))
                must_match(p->world, zoe_replay_world(replay));
        }
        assert_true(zoe_replay_at_end(replay));
        assert_int_equal(digest_of(zoe_replay_world(replay)), samples[which / 2].last_digest);
        zoe_replay_destroy(replay);
        zoe_replay_report report = ZOE_REPLAY_REPORT_INIT;
        zoe_status verdict = zoe_replay_verify(p->engine, file.data, file.size, &report);
        assert_int_equal(verdict, report.physics_revision == zoe_physics_revision()
                                      ? ZOE_OK
                                      : ZOE_ERROR_REVISION);
        assert_true(!report.diverged && report.tick == SAMPLE_TICK + 3);
        free(file.data);
    }
}

static void the_pinned_edit_list_holds_the_edits_that_were_written(void **state) {
    playground *p = *state;
    MUST(load(p, read_sample(2, "snapshot"), NULL));
    zoe_edits *loaded = NULL;
    MUST(zoe_edits_create(p->engine, NULL, 0, &loaded));
    blob packet = read_blob("packet-1.edits");
    const zoe_load_desc desc = {sizeof desc, 1,
                                .shapes = (const zoe_shape *const *)&p->toys[CRATE]};
    MUST(zoe_edits_load(p->engine, packet.data, packet.size, &desc, loaded));
    for (uint32_t step = 0; write_sample_step(p, step); step++)
        continue;
    assert_int_equal(zoe_edits_count(loaded), zoe_edits_count(p->edits));
    zoe_world *made = NULL;
    MUST(zoe_apply(p->engine, p->world, loaded, &made));
    MUST(zoe_commit(p->engine, &p->world, p->edits));
    must_match(p->world, made);
    zoe_world_release(made);
    zoe_edits_destroy(loaded);
    free(packet.data);
}

/* Both files are passed off as this revision's, which works until one changes the solver's caches.
 */
static void the_pinned_delta_gives_the_world_that_was_saved(void **state) {
    playground *p = *state;
    blob base = read_blob(SAMPLE_BASE);
    forge(base, REVISION_AT, &(uint32_t){zoe_physics_revision()}, 4);
    MUST(load(p, base, NULL));
    blob packet = read_blob("packet-1.delta");
    forge_packet(packet, PACKET_REVISION_AT, &(uint16_t){(uint16_t)zoe_physics_revision()}, 2);
    const zoe_load_desc desc = {sizeof desc, .base = p->world};
    zoe_world *world = NULL;
    MUST(zoe_world_load(p->engine, packet.data, packet.size, &desc, &world, NULL));
    assert_int_equal(digest_of(world), 0x615ca9a038278c2c);
    zoe_world_release(world);
    free(packet.data);
}

/* As if this revision built the hull of the same points otherwise. */
static void another_revision_finds_a_shape_by_its_stored_hash(void **state) {
    playground *p = *state;
    const uint64_t hull = zoe_shape_hash(p->toys[ROCK]);
    for (uint32_t other = 0; other < 2; other++) {
        blob file = save_blob(p, NULL);
        size_t at = 0;
        for (int skipped = 0; at == 0 || memcmp(file.data + at, &hull, sizeof hull) != 0; skipped++)
            at = find_chunk(file, "SHAP", skipped);
        forge(file, at + 8 + 2 + 52, &(float){-0.51F}, 4);
        forge(file, REVISION_AT, &(uint32_t){zoe_physics_revision() + other}, 4);
        assert_int_equal(load(p, file, NULL), other ? ZOE_OK : ZOE_ERROR_FORMAT);
    }
    zoe_body_desc rock = ZOE_BODY_DESC_INIT;
    MUST(zoe_world_body_desc(p->world, 12, &rock));
    assert_int_not_equal(zoe_shape_hash(rock.shape), hull);
}

static void a_strict_replay_that_goes_astray_plays_to_its_end(void **state) {
    playground *p = *state;
    zoe_settings settings = ZOE_SETTINGS_INIT;
    settings.strict = 1;
    MUST(zoe_set_settings(p->edits, &settings));
    run_ticks(p, 1);
    zoe_recorder *recorder = NULL;
    MUST(zoe_recorder_create(p->engine, p->world, NULL, &recorder));
    MUST(zoe_wake(p->edits, 1));
    MUST(zoe_recorder_advance(recorder, p->engine, &p->world, p->edits));
    MUST(zoe_recorder_finish(recorder));
    size_t size = 0;
    const void *data = zoe_recorder_data(recorder, &size);
    blob file = copy_blob(data, size);
    zoe_recorder_destroy(recorder);
    /* The other physics still had a body that this one has lost. */
    forge(file, find_chunk(file, "STEP", 0) + 16 + 2, &(uint64_t){77}, 8);
    forge(file, REVISION_AT, &(uint32_t){zoe_physics_revision() + 1}, 4);
    assert_refused(zoe_replay_verify(p->engine, file.data, file.size, NULL), ZOE_ERROR_REVISION,
                   "cannot be compared");
    free(file.data);
}

static void what_only_a_later_release_writes_is_refused_as_newer(void **state) {
    static const struct {
        const char *tag;
        size_t offset; /* Of a record's length. */
        const char *words;
    } records[] = {{"SHAP", 8, "a shape has a field"},  {"WRLD", 16, "settings has a field"},
                   {"STRM", 4, "a stream has a field"}, {"TRAI", 8, "properties has a field"},
                   {"BODY", 4, "a body has a field"},   {"SENS", 0, "an overlap has a field"},
                   {"JOIN", 12, "a joint has a field"}, {"CACH", 16, "a contact has a field"},
                   {"EVNT", 4, "an event has a field"}};
    playground *p = *state;
    zoe_joint_desc joint = ZOE_JOINT_DESC_INIT;
    joint.a = 1;
    joint.b = 2;
    MUST(zoe_add_joint(p->edits, &joint, NULL));
    run_ticks(p, 1);
    for (size_t i = 0; i < sizeof records / sizeof *records; i++) {
        blob file = save_blob(p, NULL);
        lengthen_record(&file, records[i].tag, records[i].offset, 400);
        assert_refused(load(p, file, NULL), ZOE_ERROR_VERSION, records[i].words);
    }
    blob file = save_blob(p, NULL);
    forge(file, find_chunk(file, "EVNT", 0) - CHUNK_HEAD, "SOFT", 4);
    assert_refused(load(p, file, NULL), ZOE_ERROR_VERSION, "SOFT is an unknown chunk");
    file = save_blob(p, NULL);
    forge(file, find_chunk(file, "EVNT", 0) - CHUNK_HEAD, "STRM", 4);
    assert_refused(load(p, file, NULL), ZOE_ERROR_FORMAT, "out of place");

    file = read_sample(2 * FORMATS - 2, "replay");
    lengthen_record(&file, "STEP", 16 + 2 + 8, 400);
    assert_refused(zoe_replay_verify(p->engine, file.data, file.size, NULL), ZOE_ERROR_VERSION,
                   "an edit has a field");
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_has_samples),
        playground_test(a_snapshot_of_any_format_and_revision_opens_whole),
        playground_test(a_replay_of_any_format_and_revision_makes_the_edits_that_were_written),
        playground_test(the_pinned_edit_list_holds_the_edits_that_were_written),
        playground_test(the_pinned_delta_gives_the_world_that_was_saved),
        playground_test(another_revision_finds_a_shape_by_its_stored_hash),
        playground_test(a_strict_replay_that_goes_astray_plays_to_its_end),
        playground_test(what_only_a_later_release_writes_is_refused_as_newer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
