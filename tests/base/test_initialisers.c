/* A binding has no macros, so each has a function that must give the same bytes. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>
#include <zoetrope/zoetrope.h>

#include <cmocka.h>

#define CHECK(type, macro)                                  \
    do {                                                    \
        const type expected = macro;                        \
        type made;                                          \
        memset(&made, 0xAB, sizeof made);                   \
        type##_init(&made, sizeof made);                    \
        assert_memory_equal(&made, &expected, sizeof made); \
    } while (0)

static void each_function_gives_the_bytes_of_its_macro(void **state) {
    (void)state;
    CHECK(zoe_body_desc, ZOE_BODY_DESC_INIT);
    CHECK(zoe_body_info, ZOE_BODY_INFO_INIT);
    CHECK(zoe_character, ZOE_CHARACTER_INIT);
    CHECK(zoe_character_desc, ZOE_CHARACTER_DESC_INIT);
    CHECK(zoe_character_input, ZOE_CHARACTER_INPUT_INIT);
    CHECK(zoe_draw_desc, ZOE_DRAW_DESC_INIT);
    CHECK(zoe_engine_desc, ZOE_ENGINE_DESC_INIT);
    CHECK(zoe_game_desc, ZOE_GAME_DESC_INIT);
    CHECK(zoe_joint_desc, ZOE_JOINT_DESC_INIT);
    CHECK(zoe_joint_info, ZOE_JOINT_INFO_INIT);
    CHECK(zoe_load_desc, ZOE_LOAD_DESC_INIT);
    CHECK(zoe_load_info, ZOE_LOAD_INFO_INIT);
    CHECK(zoe_query_filter, ZOE_QUERY_FILTER_INIT);
    CHECK(zoe_radial_impulse, ZOE_RADIAL_IMPULSE_INIT);
    CHECK(zoe_recorder_desc, ZOE_RECORDER_DESC_INIT);
    CHECK(zoe_replay_report, ZOE_REPLAY_REPORT_INIT);
    CHECK(zoe_save_desc, ZOE_SAVE_DESC_INIT);
    CHECK(zoe_settings, ZOE_SETTINGS_INIT);
    CHECK(zoe_shape_desc, ZOE_SHAPE_DESC_INIT);
    CHECK(zoe_shape_properties, ZOE_SHAPE_PROPERTIES_INIT);
    CHECK(zoe_tick_stats, ZOE_TICK_STATS_INIT);

    const zoe_shape_part expected = ZOE_SHAPE_PART_INIT;
    zoe_shape_part part;
    zoe_shape_part_init(&part);
    assert_memory_equal(&part, &expected, sizeof part);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_function_gives_the_bytes_of_its_macro)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
