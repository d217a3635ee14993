/* Scene files as people save them all give the clean file's world. */
#include <string.h>
#include <uchar.h>

#include "fixture.h"

#define NAME "caf\u00e9 \U0001F3B2 // /* ,]"
#define CLEAN                                                                                   \
    "{\"zoetrope_scene\": 1, \"world\": {\"substeps\": 4}, \"shapes\": {\"crate\": {\"type\": " \
    "\"box\", \"half_extents\": [1, 2, 3]}}, \"bodies\": [{\"shape\": \"crate\", \"motion\": "  \
    "\"kinematic\", \"name\": \"" NAME "\"}]}"

static uint64_t hash_of(fixture *f, const char *text) {
    load_text(f, text);
    return zoe_world_hash(f->world);
}

static void other_spellings_give_the_same_world(void **state) {
    uint64_t clean = hash_of(*state, CLEAN);
    assert_int_equal(clean, hash_of(*state, "\xEF\xBB\xBF" CLEAN));
    assert_int_equal(
        clean, hash_of(*state, "// \xE9 it's\r\n# so\r/* \" \n */\xC2\xA0" CLEAN "\r\n// end"));
    const char *loose =
        "{'zoetrope_scene': 1.0, 'world': {'substeps': 4e0,}, 'shapes': {'crate': {'type': 'box', "
        "'half_extents': [1, 2, 3, /* */],},}, 'bodies': [{'shape': 'crate', "
        "'motion': 'kinematic'}, // last\n],}";
    assert_int_equal(clean, hash_of(*state, loose));
    const char *recased =
        "{'BODIES': [{'Shape': 'crate', 'Motion': 'KINEMATIC'}], 'World': {'Substeps': 4}, "
        "'Shapes': {'Crate': {'halfExtents': [1, 2, 3], 'TYPE': 'Box'}}, 'Zoetrope_Scene': 1}";
    assert_int_equal(clean, hash_of(*state, recased));
}

static void utf16_is_read_in_both_orders_with_or_without_a_mark(void **state) {
    static const char16_t units[] = u"\uFEFF" CLEAN;
    fixture *f = *state;
    uint64_t clean = hash_of(f, CLEAN);
    unsigned char bytes[sizeof units - 2];
    for (size_t big = 0; big < 2; big++) {
        for (size_t i = 0; i < sizeof bytes / 2; i++) {
            bytes[2 * i + big] = (unsigned char)units[i];
            bytes[2 * i + !big] = (unsigned char)(units[i] >> 8);
        }
        for (size_t skip = 0; skip <= 2; skip += 2) {
            assert_int_equal(try_bytes(f, bytes + skip, sizeof bytes - skip), ZOE_OK);
            assert_int_equal(zoe_world_hash(f->world), clean);
            assert_string_equal(zoe_scene_body_name(f->scene, 0), NAME);
        }
    }
    assert_int_equal(try_bytes(f, bytes, sizeof bytes - 1), ZOE_ERROR_FORMAT);
    assert_int_equal(try_bytes(f, "{\0\0\xD8}\0", 6), ZOE_ERROR_FORMAT);
    assert_non_null(strstr(zoe_scene_last_error(), "UTF-16"));
}

static void a_rounded_quaternion_is_normalised(void **state) {
    fixture *f = *state;
    load_text(f, BODY("'rotation': [0, 0.71, 0, 0.71]"));
    assert_close(desc_of(f, 0).rotation.y, 0.70710678F, 1e-6F);
}

static void names_that_differ_in_case_stay_apart(void **state) {
    fixture *f = *state;
    load_text(f, SCENE("'shapes': {'a': {'type': 'sphere', 'radius': 1}, "
                       "'A': {'type': 'sphere', 'radius': 2}}, "
                       "'bodies': [{'shape': 'a'}, {'shape': 'A'}]"));
    assert_int_not_equal(zoe_shape_hash(desc_of(f, 0).shape), zoe_shape_hash(desc_of(f, 1).shape));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(other_spellings_give_the_same_world),
        SCENE_TEST(utf16_is_read_in_both_orders_with_or_without_a_mark),
        SCENE_TEST(a_rounded_quaternion_is_normalised),
        SCENE_TEST(names_that_differ_in_case_stay_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
