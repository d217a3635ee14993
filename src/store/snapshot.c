/* A snapshot: a header, the shapes, the hashes of those left out, and one world. */
#include "base/engine.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "store/files.h"
#include "store/sections.h"

enum {
    FIRST_SAVE_SIZE = offsetof(zoe_save_desc, omit) + sizeof(void *),
    FIRST_LOAD_SIZE = offsetof(zoe_load_desc, shapes) + sizeof(void *),
    FIRST_INFO_SIZE = 16
};

/* A pool block. */
struct zoe_bytes {
    void *data;
    size_t size;
};

const void *zoe_bytes_data(const zoe_bytes *bytes) {
    return bytes ? bytes->data : NULL;
}

size_t zoe_bytes_size(const zoe_bytes *bytes) {
    return bytes ? bytes->size : 0;
}

void zoe_bytes_destroy(zoe_bytes *bytes) {
    if (bytes)
        zoe__block_release(bytes->data);
    zoe__block_release(bytes);
}

void zoe_save_desc_init(zoe_save_desc *desc, size_t size) {
    const zoe_save_desc defaults = ZOE_SAVE_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

void zoe_load_desc_init(zoe_load_desc *desc, size_t size) {
    const zoe_load_desc defaults = ZOE_LOAD_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

void zoe_load_info_init(zoe_load_info *info, size_t size) {
    const zoe_load_info defaults = ZOE_LOAD_INFO_INIT;
    zoe__init_desc(&defaults, sizeof defaults, info, size);
}

static void put_snapshot(writer *out, const zoe_world *world, const zoe_save_desc *desc) {
    shape_writer shapes = {.out = out,
                           .known = {.pool = out->pool},
                           .omit_all = desc->omit_all,
                           .omitted = {.pool = out->pool}};
    for (uint32_t i = 0; i < desc->omit_count; i++)
        out->failed |= !zoe__catalog_add(&shapes.known, desc->omit[i], NULL);
    shapes.omit_count = shapes.known.count;
    zoe__put_header(out, ZOE_DATA_SNAPSHOT);
    zoe__put_world_shapes(&shapes, world);
    size_t start = zoe__begin_chunk(out, "OMIT");
    tree_walk walk;
    walk_start(&walk, shapes.omitted.root);
    for (const tree_leaf *leaf; (leaf = walk_next(&walk, NULL));)
        put_u64(out, leaf->minor);
    zoe__end_chunk(out, start);
    zoe__put_world(out, world);
    zoe__tree_release(shapes.known.root);
    zoe__tree_release(shapes.omitted.root);
}

zoe_status zoe_world_save(zoe_engine *engine, const zoe_world *world, const zoe_save_desc *desc,
                          zoe_bytes **bytes) {
    REQUIRE(engine);
    REQUIRE(world);
    REQUIRE(bytes);
    zoe_save_desc full = ZOE_SAVE_DESC_INIT;
    if (desc)
        TRY(zoe__read_desc("zoe_save_desc", desc, FIRST_SAVE_SIZE, &full, sizeof full));
    TRY(zoe__check_range("reserved", full.reserved, 0, 0));
    if (full.omit_count > 0 && !full.omit)
        return FAIL(ZOE_ERROR_ARGUMENT, "omit must not be NULL");
    writer out = {.pool = engine->pool};
    put_snapshot(&out, world, &full);
    zoe_bytes *made = out.failed ? NULL : zoe__block_take(engine->pool, sizeof *made);
    if (!made) {
        zoe__block_release(out.data);
        return FAIL_MEMORY();
    }
    *made = (zoe_bytes){out.data, out.size};
    *bytes = made;
    return ZOE_OK;
}

zoe_status zoe_world_save_file(zoe_engine *engine, const zoe_world *world,
                               const zoe_save_desc *desc, const char *path) {
    REQUIRE(path);
    zoe_bytes *bytes = NULL;
    TRY(zoe_world_save(engine, world, desc, &bytes));
    zoe_status status =
        zoe__replace_file(path, &(writer){.data = bytes->data, .size = bytes->size}, NULL);
    zoe_bytes_destroy(bytes);
    return zoe__blame_file(path, status);
}

static zoe_status supply_shapes(const zoe_load_desc *desc, catalog *known) {
    zoe_load_desc full = ZOE_LOAD_DESC_INIT;
    if (desc)
        TRY(zoe__read_desc("zoe_load_desc", desc, FIRST_LOAD_SIZE, &full, sizeof full));
    for (uint32_t i = 0; i < full.shape_count; i++) {
        const zoe_shape *shape = full.shapes ? full.shapes[i] : NULL;
        if (!shape)
            return FAIL(ZOE_ERROR_ARGUMENT, "shapes[%u] must not be NULL", i);
        if (!zoe__catalog_add(known, shape->hash, shape))
            return FAIL_MEMORY();
    }
    return ZOE_OK;
}

/* Reads as far as the list of omitted shapes. Without an engine it passes over the others. */
static zoe_status get_front(zoe_engine *engine, reader *in, catalog *known, file_header *header,
                            chunk *omitted) {
    TRY(zoe__get_header(in, ZOE_DATA_SNAPSHOT, header));
    TRY(zoe__get_chunk(in, omitted));
    while (chunk_is(omitted, "SHAP")) {
        if (engine)
            TRY(zoe__get_shape(engine, omitted, header->physics_revision == PHYSICS_REVISION,
                               known));
        TRY(zoe__get_chunk(in, omitted));
    }
    if (!chunk_is(omitted, "OMIT") || omitted->body.left % sizeof(uint64_t) != 0)
        return FAIL(ZOE_ERROR_FORMAT, "damaged: chunk %s is not the list of omitted shapes",
                    omitted->tag);
    return ZOE_OK;
}

static zoe_status get_snapshot(zoe_engine *engine, reader in, catalog *known, zoe_world **world,
                               zoe_load_info *info) {
    file_header header;
    chunk next;
    TRY(get_front(engine, &in, known, &header, &next));
    TRY(zoe__get_chunk(&in, &next));
    bool exact = header.physics_revision == PHYSICS_REVISION;
    TRY(zoe__get_world(&in, next, known, exact, world));
    zoe_load_info full = {sizeof full, header.format_version, header.physics_revision, !exact};
    return info ? zoe__write_desc("zoe_load_info", &full, sizeof full, FIRST_INFO_SIZE, info)
                : ZOE_OK;
}

zoe_status zoe_world_load(zoe_engine *engine, const void *data, size_t size,
                          const zoe_load_desc *desc, zoe_world **world, zoe_load_info *info) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(engine);
    REQUIRE_ARRAY(data, size);
    REQUIRE(world);
    catalog known = {.pool = engine->pool};
    zoe_world *loaded = NULL;
    zoe_status status = supply_shapes(desc, &known);
    if (status == ZOE_OK)
        status = get_snapshot(engine, (reader){.at = data, .left = size}, &known, &loaded, info);
    zoe__tree_release(known.root);
    if (status == ZOE_OK)
        *world = loaded;
    else
        zoe_world_release(loaded);
    return status;
}

zoe_status zoe_world_load_file(zoe_engine *engine, const char *path, const zoe_load_desc *desc,
                               zoe_world **world, zoe_load_info *info) {
    REQUIRE(engine);
    REQUIRE(path);
    writer contents = {.pool = engine->pool};
    zoe_status status = zoe__read_file(path, &contents);
    if (status == ZOE_OK)
        status = zoe_world_load(engine, contents.data, contents.size, desc, world, info);
    zoe__block_release(contents.data);
    return zoe__blame_file(path, status);
}

zoe_status zoe_snapshot_omitted_shapes(const void *data, size_t size, uint64_t *hashes,
                                       size_t capacity, size_t *count) {
    REQUIRE_ARRAY(data, size);
    REQUIRE_ARRAY(hashes, capacity);
    REQUIRE(count);
    file_header header;
    chunk omitted;
    TRY(get_front(NULL, &(reader){.at = data, .left = size}, NULL, &header, &omitted));
    *count = omitted.body.left / sizeof *hashes;
    for (size_t i = 0; i < capacity && i < *count; i++)
        hashes[i] = get_u64(&omitted.body);
    return ZOE_OK;
}

zoe_status zoe_world_shapes(const zoe_world *world, const zoe_shape **shapes, size_t capacity,
                            size_t *count) {
    REQUIRE(world);
    REQUIRE_ARRAY(shapes, capacity);
    REQUIRE(count);
    catalog used = {.pool = zoe__block_pool(world)};
    bool listed = true;
    body_walk bodies;
    zoe__body_walk_start(&bodies, world);
    for (const body *b; listed && (b = zoe__body_walk_next(&bodies, NULL));)
        listed = zoe__catalog_add(&used, b->traits->shape->hash, b->traits->shape);
    if (listed) {
        *count = used.count;
        tree_walk walk;
        walk_start(&walk, used.root);
        for (size_t i = 0; i < capacity && i < used.count; i++)
            shapes[i] = ((const catalog_entry *)walk_next(&walk, NULL))->shape;
    }
    zoe__tree_release(used.root);
    return listed ? ZOE_OK : FAIL_MEMORY();
}
