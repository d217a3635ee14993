#include "scene/loader.h"

#include <stdlib.h>
#include <string.h>

#include "scene/number_mode.h"
#include "scene/text.h"
#include "system/files.h"

enum {
    SCENE_VERSION = 1
};

void *zoe__scene_borrow(loader *load, size_t count, size_t item_size) {
    void **slot = zoe__scene_push(&load->arrays, sizeof *slot);
    if (!slot)
        return NULL;
    *slot = calloc(count ? count : 1, item_size);
    return *slot;
}

/* Files that were written on Windows part their folders with backslashes. */
const char *zoe__scene_path_beside(loader *load, const char *file, const char *name) {
    size_t folder = folder_length(file);
    if (name[0] == '/' || name[0] == '\\' || name[1] == ':')
        folder = 0;
    char *path = zoe__scene_borrow(load, folder + strlen(name) + 1, 1);
    for (size_t i = 0; path && i < folder; i++)
        path[i] = file[i];
    for (size_t i = 0; path && name[i]; i++)
        path[folder + i] = (char)(name[i] == '\\' ? '/' : name[i]);
    return path;
}

zoe_status zoe__scene_read_array(loader *load, const node *at, reader *read, size_t item_size,
                                 uint32_t *count, const void **array) {
    size_t length = 0;
    TRY(zoe__json_length(at, &length));
    void *items = zoe__scene_borrow(load, length, item_size);
    if (!items)
        return REFUSE_MEMORY();
    *count = (uint32_t)length;
    *array = items;
    return zoe__json_each(load, at, read, items, item_size);
}

static void end_loader(loader *load) {
    for (size_t i = 0; i < load->shapes.count; i++)
        zoe_shape_release(((zoe_shape **)load->shapes.items)[i]);
    for (size_t i = 0; i < load->arrays.count; i++)
        free(((void **)load->arrays.items)[i]);
    free(load->shapes.items);
    free(load->arrays.items);
    free(load->bodies.items);
    free(load->soft_bodies.items);
    free(load->vehicles.items);
    zoe__scene_forget_names(&load->body_names);
    zoe__scene_forget_names(&load->shape_names);
    zoe_world_release(load->world);
    zoe_scene_destroy(load->scene);
}

/* Comes first, because a newer file's unknown keys are not its fault. */
static zoe_status check_version(const node *root) {
    node tag;
    uint32_t version = 0;
    TRY(zoe__json_tag(root, "zoetrope_scene", &tag));
    TRY(zoe__json_uint32(NULL, &tag, &version));
    if (version != SCENE_VERSION)
        return REFUSE_AS(version ? ZOE_ERROR_VERSION : ZOE_ERROR_FORMAT, &tag,
                         "this release reads version %d, not %u", SCENE_VERSION, version);
    return ZOE_OK;
}

typedef struct sections {
    const char *schema; /* For editors. */
    node world, shapes, bodies, joints, vehicles, soft_bodies, script;
} sections;

static const field section_fields[] = {
    TAG("zoetrope_scene"),
    {"$schema", zoe__json_text, offsetof(sections, schema), false},
    OPTIONAL(sections, world, zoe__json_later),
    OPTIONAL(sections, shapes, zoe__json_later),
    OPTIONAL(sections, bodies, zoe__json_later),
    OPTIONAL(sections, joints, zoe__json_later),
    OPTIONAL(sections, vehicles, zoe__json_later),
    OPTIONAL(sections, soft_bodies, zoe__json_later),
    OPTIONAL(sections, script, zoe__json_later),
    {0},
};

static zoe_status check_nothing_skipped(const zoe_world *world) {
    size_t count = 0;
    const zoe_event *events = zoe_world_events(world, &count);
    for (size_t i = 0; i < count; i++)
        if (events[i].kind == ZOE_EVENT_EDIT_SKIPPED)
            return REFUSE(NULL, "the entry with id %llu cannot be made: %s",
                          (unsigned long long)events[i].a,
                          zoe_status_name((zoe_status)events[i].status));
    return ZOE_OK;
}

static zoe_status fill_world(loader *load, const sections *file) {
    if (file->shapes.json)
        TRY(zoe__scene_read_shapes(load, &file->shapes, NULL));
    if (file->bodies.json)
        TRY(zoe__json_each(load, &file->bodies, zoe__scene_read_body, NULL, 0));
    if (file->joints.json)
        TRY(zoe__json_each(load, &file->joints, zoe__scene_read_joint, NULL, 0));
    if (file->vehicles.json)
        TRY(zoe__json_each(load, &file->vehicles, zoe__scene_read_vehicle, NULL, 0));
    if (file->soft_bodies.json)
        TRY(zoe__json_each(load, &file->soft_bodies, zoe__scene_read_soft_body, NULL, 0));
    TRY(relay(NULL, zoe_commit(load->engine, &load->world, load->edits)));
    return check_nothing_skipped(load->world);
}

static zoe_status read_scene(loader *load, const node *root) {
    sections file = {0};
    zoe_settings settings = ZOE_SETTINGS_INIT;
    TRY(check_version(root));
    TRY(zoe__json_object(load, root, section_fields, &file));
    if (file.world.json)
        TRY(zoe__scene_read_settings(load, &file.world, &settings));
    TRY(relay(&file.world, zoe_world_create(load->engine, &settings, &load->world)));

    TRY(relay(NULL, zoe_edits_create(load->engine, NULL, 0, &load->edits)));
    zoe_status status = fill_world(load, &file);
    zoe_edits_destroy(load->edits);
    load->edits = NULL;
    TRY(status);
    return file.script.json ? zoe__scene_read_script(load, &file.script, NULL) : ZOE_OK;
}

static zoe_status load_tree(zoe_engine *engine, const char *path, json_t *tree, zoe_world **world,
                            zoe_scene **scene) {
    loader load = {.engine = engine, .path = path, .scene = calloc(1, sizeof(zoe_scene))};
    zoe_status status = load.scene ? read_scene(&load, &(node){.json = tree}) : REFUSE_MEMORY();
    if (status == ZOE_OK) {
        *world = zoe_world_retain(load.world);
        if (scene) {
            zoe__scene_sort_names(load.scene);
            *scene = load.scene;
            load.scene = NULL;
        }
    }
    end_loader(&load);
    return status;
}

static zoe_status load_bytes(zoe_engine *engine, const char *path, const void *bytes, size_t size,
                             zoe_world **world, zoe_scene **scene) {
    if (!engine || !world || (!bytes && size))
        return REFUSE_AS(ZOE_ERROR_ARGUMENT, NULL, "engine, bytes and world must not be NULL");
    number_mode callers;
    TRY(zoe__scene_set_plain_numbers(&callers));

    char *text = NULL;
    json_t *tree = NULL;
    zoe_status status = zoe__scene_decode(bytes, size, &text);
    if (status == ZOE_OK)
        status = zoe__scene_parse(text, &tree);
    free(text);
    if (status == ZOE_OK)
        status = load_tree(engine, path, tree, world, scene);
    json_decref(tree);

    zoe__scene_restore_numbers(&callers);
    return status;
}

zoe_status zoe_scene_load(zoe_engine *engine, const void *bytes, size_t size, zoe_world **world,
                          zoe_scene **scene) {
    return load_bytes(engine, "", bytes, size, world, scene);
}

zoe_status zoe_scene_load_file(zoe_engine *engine, const char *path, zoe_world **world,
                               zoe_scene **scene) {
    if (!path)
        return REFUSE_AS(ZOE_ERROR_ARGUMENT, NULL, "path must not be NULL");
    unsigned char *bytes = NULL;
    size_t size = 0;
    zoe_status status = zoe__scene_read_file(path, &bytes, &size);
    if (status == ZOE_OK)
        status = load_bytes(engine, path, bytes, size, world, scene);
    free(bytes);
    if (status != ZOE_OK)
        zoe__scene_explain(NULL, "%.300s: %s", path, zoe_scene_last_error());
    return status;
}
