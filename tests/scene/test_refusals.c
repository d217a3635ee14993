/* A bad scene is refused with the place and the cause. */
#include <string.h>

#include "fixture.h"

#define TWO_BODIES "'bodies': [{" BALL ", 'name': 'ball'}, {" BALL ", 'motion': 'static'}]"
#define SCRIPT(entries) SCENE(TWO_BODIES ", 'script': [" entries "]")

typedef const struct {
    const char *text;
    const char *message;
} refusal;

static void assert_all_refused(void **state, refusal *cases) {
    for (; cases->text; cases++)
        assert_refused(*state, cases->text, cases->message);
}

static void bad_text_is_placed_by_line_and_column(void **state) {
    static refusal cases[] = {
        {"", "empty"},
        {"{\n/* \xC3\xA9\xC3\xA9 */ 'a' 1}", "line 2, column 14"},
        {"{\r\n\r\n'a': NaN}", "line 3, column 8: invalid token near 'NaN'; every number must"},
        {"```json\n{}\n```", "Markdown"},
        {"{\u201Ca\u201D: 1}", "straight double quotes"},
        {"{'a': '\\u0000'}", "may not hold"},
        {"{\n /* never", "line 2, column 2: this comment is never closed"},
        {"{'bodies': [,]}", "line 1, column 13"},
        {"{'bodies': [1,,]}", "line 1, column 15"},
        {"{'zoetrope_scene': 1", "cut short"},
        {SCENE("'world': {}, 'world': {}"), "duplicate"},
        {BODY("'name': 'caf\xE9 '"), "save the file as UTF-8"},
        {BODY("'mass': 1e999"), "overflow"},
        {0},
    };
    assert_all_refused(state, cases);
}

static void bad_values_are_placed_by_path(void **state) {
    static refusal cases[] = {
        {"[]", "expected an object, got a list"},
        {"{}", "\"zoetrope_scene\" is missing"},
        {"{'zoetrope_scene': 2, 'novelty': 1}", "reads version 1, not 2"},
        {SHAPE("'type': 'sphere', 'radius': -1"), "bodies[0].shape.radius: "},
        {SHAPE("'type': 'sphere'"), "bodies[0].shape: the key \"radius\" is missing"},
        {SCENE("'shapes': {'unused': {'type': 'sphere', 'radius': 0}}"), "shapes.unused.radius: "},
        {SCENE("'shapes': {'a': 'b', 'b': 'a'}"), "contains itself"},
        {SCENE("'world': {'substeps': 2.5}"), "world.substeps: expected a whole number"},
        {SCENE("'world': {'max_effort': 0}"), "world.max_effort: "},
        {SCENE("'world': {'tick_rate': 0}"), "world.tick_rate: "},
        {SCENE("'world': {'sleep': 1}"), "world.sleep: expected true or false"},
        {SCENE("'world': {'limit': {'radius': 0}}"), "world.limit.radius: must be positive"},
        {BODY("'position': [1, 2]"), "bodies[0].position: expected 3 numbers, got 2"},
        {BODY("'position': [1, '2', 3]"), "bodies[0].position[1]: expected a number"},
        {BODY("'position': [1e10, 0, 0]"), "bodies[0].position[0]: must be between"},
        {BODY("'rotation': [0, 0, 0, 0]"), "bodies[0].rotation: "},
        {BODY("'friction': 1e39"), "bodies[0].friction: 1e+39 is too large"},
        {BODY("'mask': -1"), "bodies[0].mask: expected a whole number"},
        {BODY("'max_speed': -1"), "bodies[0].max_speed: "},
        {BODY("'inertia': [1, 1, 1, 0]"), "bodies[0].inertia: expected 3 or 6 numbers"},
        {BODY("'inertia': [1, 1, 1, 2, 0, 0]"), "bodies[0].inertia: "},
        {BODY("'asleep': true, 'spin': [1, 0, 0]"), "bodies[0].asleep: "},
        {BODY("'fluid': {'density': 0}"), "bodies[0].fluid.density: must be positive"},
        {BODY("'fluid': {'drag': -1}"), "bodies[0].fluid.drag: drag must be between 0 and"},
        {BODY("'fluid': {}, 'motion': 'dynamic'"), "bodies[0].motion: "},
        {0},
    };
    assert_all_refused(state, cases);
}

static void a_misspelt_word_gets_a_suggestion(void **state) {
    static refusal cases[] = {
        {BODY("'postion': 0"), "bodies[0]: unknown key \"postion\"; did you mean \"position\"?"},
        {BODY("'vel': [0, 0, 0]"), "did you mean \"velocity\"?"},
        {BODY("'motion': 'fixed'"), "the choices are dynamic, static, kinematic, particle"},
        {SHAPE("'type': 'shpere'"), "did you mean \"sphere\"?"},
        {SHAPE("'tpye': 'plane'"), "did you mean \"type\"?"},
        {SCRIPT("{'tick': 0, 'despawn': 'bal'}"), "did you mean \"ball\"?"},
        {0},
    };
    assert_all_refused(state, cases);
}

static void nothing_is_silently_ignored(void **state) {
    static refusal cases[] = {
        {BODY("'mass': 1, 'density': 1"), "not both"},
        {BODY("'mass': 0"), "bodies[0].mass: must be positive"},
        {BODY("'mass': 1, 'Mass': 2"), "given twice"},
        {BODY("'inertia': [0, 0, 0]"), "bodies[0].inertia: xx, yy and zz must be positive"},
        {BODY("'one_way': [0, 0, 0]"), "bodies[0].one_way: must not be zero"},
        {BODY("'motion': 'kinematic', 'max_speed': 1"), "no effect on a kinematic body"},
        {SCRIPT("{'tick': 0, 'radial_impulse': {'center': [0, 0, 0], 'radius': 1}}"), "it needs"},
        {BODY("'motion': 'static', 'velocity': [1, 0, 0]"), "no effect on a static body"},
        {BODY("'motion': 'particle', 'spin': [1, 0, 0]"), "no effect on a particle body"},
        {SHAPE("'type': 'plane', 'radius': 1"), "unknown key \"radius\""},
        {SCRIPT("{'tick': 0, 'body': 1, 'impulse': [1, 0, 0]}"), "script[0].impulse: this would"},
        {SCRIPT("{'tick': 0, 'body': 0}"), "an entry does one thing"},
        {SCRIPT("{'tick': 0, 'despawn': 0, 'at': [0, 0, 0]}"), "\"at\" goes only with"},
        {SCRIPT("{'tick': 0, 'despawn': 2}"), "there is no body 2"},
        {SCRIPT("{'tick': 1, 'despawn': 0}, {'tick': 0, 'despawn': 1}"), "tick order"},
        {SCRIPT("{'tick': 0, 'despawn': 0}, {'tick': 1, 'despawn': 0}"), "despawned by then"},
        {SCRIPT("{'tick': 0, 'spawn': {" BALL ", 'name': 'ball'}}, {'tick': 1, 'despawn': 'ball'}"),
         "more than one body is named \"ball\""},
        {0},
    };
    assert_all_refused(state, cases);
}

static void a_message_holds_no_control_characters(void **state) {
    assert_refused(*state, BODY("'\\u001b[2J\\n\\u009b': 1"), "unknown key \"?[2J???\"");
}

static void limits_are_checked_before_parsing(void **state) {
    char deep[1000] = "";
    memset(deep, '[', sizeof deep - 1);
    assert_refused(*state, deep, "column 65: brackets may nest at most 64 deep");
    assert_int_equal(try_bytes(*state, deep, (size_t)ZOE_MAX_SCENE_BYTES + 1), ZOE_ERROR_LIMIT);
}

static void a_file_that_cannot_be_read_is_named(void **state) {
    fixture *f = *state;
    assert_int_equal(zoe_scene_load_file(f->engine, "no/such.json", &f->world, NULL), ZOE_ERROR_IO);
    assert_non_null(strstr(zoe_scene_last_error(), "no/such.json: cannot open"));
    assert_int_equal(zoe_scene_load_file(f->engine, ".", &f->world, NULL), ZOE_ERROR_IO);
    assert_int_equal(zoe_scene_load(NULL, "{}", 2, &f->world, NULL), ZOE_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(bad_text_is_placed_by_line_and_column),
        SCENE_TEST(bad_values_are_placed_by_path),
        SCENE_TEST(a_misspelt_word_gets_a_suggestion),
        SCENE_TEST(nothing_is_silently_ignored),
        SCENE_TEST(a_message_holds_no_control_characters),
        SCENE_TEST(limits_are_checked_before_parsing),
        SCENE_TEST(a_file_that_cannot_be_read_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
