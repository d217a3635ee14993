#include "stored.h"

#include <math.h>

enum {
    FIRST_BODY = 4 + 2, /* After the count and its length. */
    BODY_BYTES = 138,
    NEXT_AT = 128
};

static zoe_status load(const playground *p, blob file, zoe_world **world) {
    return zoe_world_load(p->engine, file.data, file.size, NULL, world, NULL);
}

static void a_loaded_world_goes_on_bit_for_bit_and_saves_the_same_bytes(void **state) {
    playground *p = *state;
    assert_in_range(zoe_world_awake_count(p->world), 2, 12);
    blob saved = save_blob(p, NULL);
    assert_int_equal(zoe_identify(saved.data, saved.size), ZOE_DATA_SNAPSHOT);
    playground other = open_playground(NULL, 0);
    zoe_world_release(other.world);
    zoe_load_info info = ZOE_LOAD_INFO_INIT;
    MUST(zoe_world_load(other.engine, saved.data, saved.size, NULL, &other.world, &info));
    assert_int_equal(info.format_version, zoe_format_version());
    assert_false(info.caches_dropped);
    blob again = save_blob(&other, NULL);
    assert_int_equal(again.size, saved.size);
    assert_memory_equal(again.data, saved.data, saved.size);
    MUST(zoe_despawn(p->edits, 11));
    MUST(zoe_edits_append(other.edits, p->edits));
    run_ticks(p, 60);
    run_ticks(&other, 60);
    must_match(p->world, other.world);
    close_playground(&other);
    free(saved.data);
    free(again.data);
}

static void shapes_that_are_left_out_are_supplied_by_hash(void **state) {
    playground *p = *state;
    const zoe_shape *shapes[TOYS];
    size_t count = 0;
    MUST(zoe_world_shapes(p->world, shapes, TOYS, &count));
    assert_int_equal(count, TOYS);
    uint64_t known[] = {zoe_shape_hash(p->toys[CRATE]), 12345};
    for (uint32_t all = 0; all < 2; all++) {
        blob saved = save_blob(p, &(zoe_save_desc){sizeof(zoe_save_desc), all, 2, .omit = known});
        uint64_t omitted = 0;
        MUST(zoe_snapshot_omitted_shapes(saved.data, saved.size, &omitted, 1, &count));
        assert_int_equal(count, all ? TOYS : 1);
        assert_int_equal(omitted, all ? zoe_shape_hash(shapes[0]) : known[0]);
        zoe_world *world = NULL;
        assert_refused(load(p, saved, &world), ZOE_ERROR_NOT_FOUND, "left out");
        const zoe_shape *crate = p->toys[CRATE];
        zoe_load_desc desc = {sizeof desc, (uint32_t)count, .shapes = all ? shapes : &crate};
        MUST(zoe_world_load(p->engine, saved.data, saved.size, &desc, &world, NULL));
        must_match(p->world, world);
        zoe_world_release(world);
        free(saved.data);
    }
}

static void any_changed_or_missing_byte_is_refused(void **state) {
    playground *p = *state;
    blob saved = save_blob(p, NULL);
    zoe_world *world = NULL;
    for (size_t at = 0; at < saved.size; at += at < 200 || saved.size - at < 60 ? 1 : 23) {
        assert_int_equal(load(p, (blob){saved.data, at}, &world), ZOE_ERROR_FORMAT);
        saved.data[at] ^= 1 << at % 8;
        assert_int_equal(load(p, saved, &world), ZOE_ERROR_FORMAT);
        saved.data[at] ^= 1 << at % 8;
    }
    saved.data[saved.size] = 0;
    assert_refused(load(p, (blob){saved.data, saved.size + 1}, &world), ZOE_ERROR_FORMAT, "follow");
    forge(saved, VERSION_AT, &(uint32_t){zoe_format_version() + 1}, 4);
    assert_refused(load(p, saved, &world), ZOE_ERROR_VERSION, "newer");
    assert_null(world);
    free(saved.data);
}

static void a_forged_value_is_refused_by_name(void **state) {
    static const struct {
        const char *tag;
        size_t offset;
        uint32_t bits;
        const char *words;
    } forgeries[] = {
        {"WRLD", 0, 7, "hash"},
        {"WRLD", 16, 76, "76 bytes long"},
        {"WRLD", 18, 0, "substeps"},
        {"STRM", 0, UINT32_MAX, "too short"},
        {"SHAP", 10, 99, "type"},
        {"SHAP", 34, UINT32_MAX, "too short"},
        {"TRAI", 10, ZOE_MOTION_DYNAMIC, "static"},
        {"BODY", 0, UINT32_MAX, "too short"},
        {"BODY", FIRST_BODY + BODY_BYTES, 0, "out of order"},
        {"BODY", FIRST_BODY + BODY_BYTES + 32, 0x3F800000, "rotation"},
        {"BODY", FIRST_BODY + BODY_BYTES + 52, 0x7FC00000, "body 1: velocity.y"},
        {"BODY", FIRST_BODY + BODY_BYTES + 124, 1000, "traits"},
        {"BODY", FIRST_BODY + BODY_BYTES + NEXT_AT, 3, "ring"},
        {"BODY", FIRST_BODY + BODY_BYTES + NEXT_AT, 4, "ring"},
        {"BODY", FIRST_BODY + 3 * BODY_BYTES + NEXT_AT, 2, "ring"},
        {"BODY", FIRST_BODY + NEXT_AT, 1, "ring"},
        {"SENS", 10, 5, "overlap"},
        {"CACH", 8, UINT32_MAX, "too short"},
        {"CACH", 18, 1, "partner"},
        {"CACH", 18, 3, "partner"},
        {"CACH", 18 + 28, 5, "count"},
        {"EVNT", 0, 1 << 30, "too short"},
    };
    playground *p = *state;
    for (size_t i = 0; i < sizeof forgeries / sizeof *forgeries; i++) {
        blob saved = save_blob(p, NULL);
        forge(saved, find_chunk(saved, forgeries[i].tag, 0) + forgeries[i].offset,
              &forgeries[i].bits, 4);
        zoe_world *world = NULL;
        assert_refused(load(p, saved, &world), ZOE_ERROR_FORMAT, forgeries[i].words);
        free(saved.data);
    }
}

static void another_revision_drops_the_caches_and_says_so(void **state) {
    playground *p = *state;
    blob saved = save_blob(p, NULL);
    forge(saved, REVISION_AT, &(uint32_t){zoe_physics_revision() + 1}, 4);
    forge(saved, find_chunk(saved, "CACH", 0), "not for this solver", 19);
    zoe_world_release(p->world);
    zoe_load_info info = ZOE_LOAD_INFO_INIT;
    MUST(zoe_world_load(p->engine, saved.data, saved.size, NULL, &p->world, &info));
    assert_true(info.caches_dropped);
    assert_int_equal(info.physics_revision, zoe_physics_revision() + 1);
    zoe_body_info top = ZOE_BODY_INFO_INIT;
    MUST(zoe_world_body_info(p->world, 3, &top));
    assert_true(top.awake);
    run_ticks(p, 120);
    MUST(zoe_world_body_info(p->world, 3, &top));
    assert_false(top.awake);
    assert_true(fabs(top.center_of_mass.y - 2) < 0.01);
    free(saved.data);
}

#ifndef _WIN32
static void a_save_that_fails_leaves_the_old_file(void **state) {
    playground *p = *state;
    scratch_file file = make_scratch_file();
    zoe_world *old = NULL;
    assert_refused(zoe_world_load_file(p->engine, file.path, NULL, &old, NULL), ZOE_ERROR_IO,
                   file.path);
    assert_refused(zoe_world_save_file(p->engine, p->world, NULL, file.folder), ZOE_ERROR_IO,
                   file.folder);
    MUST(zoe_world_save_file(p->engine, p->world, NULL, file.path));
    run_ticks(p, 1);
    limit_file_size(1000);
    zoe_status status = zoe_world_save_file(p->engine, p->world, NULL, file.path);
    limit_file_size(0);
    assert_refused(status, ZOE_ERROR_IO, "cannot write");
    MUST(zoe_world_load_file(p->engine, file.path, NULL, &old, NULL));
    MUST(zoe_advance(p->engine, &old, NULL));
    must_match(old, p->world);
    zoe_world_release(old);
    remove_scratch_file(&file);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        playground_test(a_loaded_world_goes_on_bit_for_bit_and_saves_the_same_bytes),
        playground_test(shapes_that_are_left_out_are_supplied_by_hash),
        playground_test(any_changed_or_missing_byte_is_refused),
        playground_test(a_forged_value_is_refused_by_name),
        playground_test(another_revision_drops_the_caches_and_says_so),
#ifndef _WIN32
        playground_test(a_save_that_fails_leaves_the_old_file),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
