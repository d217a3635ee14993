#include <string.h>

#include "scene/model_formats.h"

enum {
    GLB_JSON_START = 20,
    MODE_TRIANGLES = 4, /* Strips and fans follow. */
    TYPE_FLOAT = 5126
};

/* Those about looks change no shape, and assimp itself says if it lacks Draco. */
static bool may_be_required(const char *extension) {
    static const char *const kinds[] = {"_material", "_texture_", "_light", "_technique",
                                        "KHR_draco_mesh_compression"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strstr(extension, kinds[i]))
            return true;
    return false;
}

static zoe_status check_extensions(const json_t *root, const char *key, bool required) {
    const json_t *names = json_object_get(root, key);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        /* Exporters call instancing optional, but all the copies would be lost. */
        if (name && (required ? !may_be_required(name) : !strcmp(name, "EXT_mesh_gpu_instancing")))
            return REFUSE(NULL, "it needs the extension %.100s; export it without", name);
    }
    return ZOE_OK;
}

/* The item of one of the file's lists that an index names, or NULL. */
static const json_t *item(const json_t *root, const char *key, const json_t *index) {
    const json_t *items = json_object_get(root, key);
    const double at = json_is_number(index) ? json_number_value(index) : -1;
    return at >= 0 && at < (double)json_array_size(items) ? json_array_get(items, (size_t)at)
                                                          : NULL;
}

static zoe_status count_primitive(const json_t *root, const json_t *primitive, double *triangles) {
    const json_t *attributes = json_object_get(primitive, "attributes");
    const json_t *positions = item(root, "accessors", json_object_get(attributes, "POSITION"));
    const json_t *indices = item(root, "accessors", json_object_get(primitive, "indices"));
    const json_t *mode = json_object_get(primitive, "mode");
    if (!positions)
        return ZOE_OK;
    if (json_number_value(json_object_get(positions, "componentType")) != TYPE_FLOAT)
        return REFUSE(NULL, "its positions are not floats; export it without quantization");
    const double count = json_number_value(json_object_get(indices ? indices : positions, "count"));
    if (!mode || json_number_value(mode) == MODE_TRIANGLES)
        *triangles += count / 3;
    else if (json_number_value(mode) > MODE_TRIANGLES)
        *triangles += count - 2;
    return ZOE_OK;
}

/* `visits` is how many nodes may yet be met. Each has one parent, so none is met twice. */
static zoe_status count_nodes(const json_t *root, const json_t *indices, size_t depth,
                              size_t *visits, double *triangles) {
    for (size_t i = 0; i < json_array_size(indices); i++) {
        const json_t *at = item(root, "nodes", json_array_get(indices, i));
        if (at && (*visits)-- == 0)
            return REFUSE(NULL, "its nodes do not form a tree");
        if (depth == ZOE_MAX_MODEL_DEPTH)
            return REFUSE_DEPTH();
        const json_t *mesh = item(root, "meshes", json_object_get(at, "mesh"));
        const json_t *primitives = json_object_get(mesh, "primitives");
        for (size_t k = 0; k < json_array_size(primitives); k++)
            TRY(count_primitive(root, json_array_get(primitives, k), triangles));
        TRY(count_nodes(root, json_object_get(at, "children"), depth + 1, visits, triangles));
    }
    return ZOE_OK;
}

static zoe_status check_tree(const json_t *root, double *triangles) {
    TRY(check_extensions(root, "extensionsRequired", true));
    TRY(check_extensions(root, "extensionsUsed", false));
    const json_t *chosen = json_object_get(root, "scene");
    const json_t *scene =
        chosen ? item(root, "scenes", chosen) : json_array_get(json_object_get(root, "scenes"), 0);
    size_t visits = json_array_size(json_object_get(root, "nodes"));
    return count_nodes(root, json_object_get(scene, "nodes"), 0, &visits, triangles);
}

zoe_status zoe__scene_check_gltf(const char *bytes, size_t size, bool binary, double *triangles) {
    if (binary) {
        if (size >= GLB_JSON_START && little_endian_at(bytes + 4) != 2)
            return REFUSE(NULL, "it is GLB of version %u; export it as glTF 2",
                          little_endian_at(bytes + 4));
        if (size < GLB_JSON_START || little_endian_at(bytes + 8) > size ||
            little_endian_at(bytes + 12) > size - GLB_JSON_START)
            return REFUSE(NULL, "it holds less than its header lists, and may have been cut short");
        size = little_endian_at(bytes + 12);
        bytes += GLB_JSON_START;
    }
    json_error_t error;
    json_t *root = json_loadb(
        bytes, size, JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &error);
    if (!root)
        return REFUSE(NULL, "it is not glTF: line %d, column %d: %s", error.line, error.column,
                      error.text);
    zoe_status status = check_tree(root, triangles);
    json_decref(root);
    return status;
}
