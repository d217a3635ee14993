/* Scenes are written here with ' for ", to keep them readable. */
#ifndef ZOE_TESTS_SCENE_FIXTURE_H
#define ZOE_TESTS_SCENE_FIXTURE_H

#include "../support/checks.h"

#include <zoetrope/scene.h>
#include <zoetrope/zoetrope.h>

#define SCENE(members) "{'zoetrope_scene': 1, " members "}"
#define BALL "'shape': {'type': 'sphere', 'radius': 1}"
#define BODY(keys) SCENE("'bodies': [{" BALL ", " keys "}]")
#define SHAPE(keys) SCENE("'bodies': [{'motion': 'static', 'shape': {" keys "}}]")

typedef struct fixture {
    zoe_engine *engine;
    zoe_world *world;
    zoe_scene *scene;
} fixture;

int start_fixture(void **state);
int end_fixture(void **state);
#define SCENE_TEST(name) cmocka_unit_test_setup_teardown(name, start_fixture, end_fixture)

/* Each replaces the fixture's world and scene. */
zoe_status try_bytes(fixture *f, const void *bytes, size_t size);
zoe_status try_text(fixture *f, const char *text);
void load_text(fixture *f, const char *text);

/* The load must fail, with a message that contains `expected`. */
void assert_refused(fixture *f, const char *text, const char *expected);

zoe_body_desc desc_of(const fixture *f, zoe_body_id body);

#endif
