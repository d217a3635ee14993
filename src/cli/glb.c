#include "cli/glb.h"

#include <stdlib.h>
#include <string.h>

#include "cli/complain.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "glTF is little-endian, and words are written here as they lie in memory"
#endif

enum {
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
    GLTF_ARRAY_BUFFER = 34962,
    GLTF_ELEMENT_ARRAY_BUFFER = 34963,
    GLB_MAGIC = 0x46546C67,
    GLB_JSON = 0x4E4F534A,
    GLB_BINARY = 0x004E4942
};

bool start_glb(glb *file) {
    *file = (glb){.root = json_pack("{s{ss ss+}}", "asset", "version", "2.0", "generator",
                                    "Zoetrope ", zoe_version())};
    return file->root || COMPLAIN("out of memory");
}

int append_item(glb *file, json_t *parent, const char *key, json_t *item) {
    if (!json_object_get(parent, key))
        json_object_set_new(parent, key, json_array());
    json_t *list = json_object_get(parent, key);
    file->failed |= json_array_append_new(list, item) != 0;
    return (int)json_array_size(list) - 1;
}

static const float *item_at(float_column column, size_t index) {
    return (const float *)((const char *)column.first + index * column.stride);
}

static void add_bounds(glb *file, json_t *accessor, float_column column) {
    for (size_t part = 0; part < column.width; part++) {
        float low = item_at(column, 0)[part];
        float high = low;
        for (size_t i = 1; i < column.count; i++) {
            float value = item_at(column, i)[part];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        append_item(file, accessor, "min", json_real(low));
        append_item(file, accessor, "max", json_real(high));
    }
}

static void append_floats(glb *file, float_column column) {
    size_t item = column.width * sizeof(float);
    size_t size = file->size + column.count * item;
    if (size > file->room) {
        size_t room = size + size / 2;
        char *larger = realloc(file->bytes, room);
        file->failed |= !larger;
        if (!larger)
            return;
        file->bytes = larger;
        file->room = room;
    }
    for (size_t i = 0; i < column.count; i++, file->size += item)
        memcpy(file->bytes + file->size, item_at(column, i), item);
}

int add_accessor(glb *file, float_column column, bool vertices) {
    static const char *const types[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4"};
    json_int_t start = (json_int_t)file->size;
    append_floats(file, column);
    json_t *view = json_pack("{si sI sI so*}", "buffer", 0, "byteOffset", start, "byteLength",
                             (json_int_t)file->size - start, "target",
                             vertices ? json_integer(GLTF_ARRAY_BUFFER) : NULL);
    json_t *accessor =
        json_pack("{si si sI ss}", "bufferView", append_item(file, file->root, "bufferViews", view),
                  "componentType", GLTF_FLOAT, "count", (json_int_t)column.count, "type",
                  types[column.width]);
    /* glTF wants them for vertices and for times. */
    if (vertices || column.width == 1)
        add_bounds(file, accessor, column);
    return append_item(file, file->root, "accessors", accessor);
}

static void amend(glb *file, const char *key, int index, json_t *members) {
    json_t *item = json_array_get(json_object_get(file->root, key), (size_t)index);
    file->failed |= json_object_update_new(item, members) != 0;
}

/* Indices are as large as floats, so they are stored alike and only described otherwise. */
int add_triangles(glb *file, const uint32_t *indices, size_t count) {
    int index = add_accessor(file, (float_column){indices, count, 3, 3 * sizeof *indices}, false);
    amend(file, "accessors", index,
          json_pack("{si sI ss}", "componentType", GLTF_UNSIGNED_INT, "count",
                    3 * (json_int_t)count, "type", "SCALAR"));
    /* Each accessor has a view of its own. */
    amend(file, "bufferViews", index, json_pack("{si}", "target", GLTF_ELEMENT_ARRAY_BUFFER));
    return index;
}

static bool write_chunks(const glb *file, const char *text, const output *out) {
    size_t length = strlen(text);
    size_t padded = (length + 3) / 4 * 4;
    uint32_t head[] = {GLB_MAGIC, 2, 0, (uint32_t)padded, GLB_JSON};
    uint32_t binary_head[] = {(uint32_t)file->size, GLB_BINARY};
    uint64_t total =
        sizeof head + (uint64_t)padded + (file->size ? sizeof binary_head + file->size : 0);
    if (total > UINT32_MAX)
        return COMPLAIN("cannot write %s: a .glb file holds at most 4 GiB", out->path);
    head[2] = (uint32_t)total;
    fwrite(head, sizeof head, 1, out->stream);
    fwrite(text, 1, length, out->stream);
    fwrite("   ", 1, padded - length, out->stream);
    if (file->size) {
        fwrite(binary_head, sizeof binary_head, 1, out->stream);
        fwrite(file->bytes, 1, file->size, out->stream);
    }
    return output_is_sound(out);
}

bool write_glb(glb *file, const output *out) {
    if (file->size)
        append_item(file, file->root, "buffers",
                    json_pack("{sI}", "byteLength", (json_int_t)file->size));
    char *text = file->failed ? NULL : json_dumps(file->root, JSON_COMPACT);
    bool written = text ? write_chunks(file, text, out) : COMPLAIN("out of memory");
    free(text);
    free(file->bytes);
    json_decref(file->root);
    return written;
}
