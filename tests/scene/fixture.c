#include "fixture.h"

#include <stdlib.h>
#include <string.h>

int start_fixture(void **state) {
    fixture *f = calloc(1, sizeof *f);
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 1;
    *state = f;
    return !f || zoe_engine_create(&desc, &f->engine) != ZOE_OK;
}

static void unload(fixture *f) {
    zoe_world_release(f->world);
    zoe_scene_destroy(f->scene);
    f->world = NULL;
    f->scene = NULL;
}

int end_fixture(void **state) {
    fixture *f = *state;
    unload(f);
    zoe_engine_destroy(f->engine);
    free(f);
    return 0;
}

zoe_status try_bytes(fixture *f, const void *bytes, size_t size) {
    unload(f);
    return zoe_scene_load(f->engine, bytes, size, &f->world, &f->scene);
}

zoe_status try_text(fixture *f, const char *text) {
    size_t size = strlen(text);
    char *json = test_malloc(size + 1);
    for (size_t i = 0; i < size; i++)
        json[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    zoe_status status = try_bytes(f, json, size);
    test_free(json);
    return status;
}

void load_text(fixture *f, const char *text) {
    if (try_text(f, text) != ZOE_OK)
        fail_msg("%.300s\nwas refused: %s", text, zoe_scene_last_error());
}

void assert_refused(fixture *f, const char *text, const char *expected) {
    if (try_text(f, text) == ZOE_OK)
        fail_msg("%.300s\nwas accepted", text);
    if (!strstr(zoe_scene_last_error(), expected))
        fail_msg("expected: %s\ngot: %s", expected, zoe_scene_last_error());
    assert_null(f->world);
    assert_null(f->scene);
}

zoe_body_desc desc_of(const fixture *f, zoe_body_id body) {
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    assert_int_equal(zoe_world_body_desc(f->world, body, &desc), ZOE_OK);
    return desc;
}
