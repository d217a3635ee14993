/* A snapshot: a header, the shapes, the hashes of those left out, and one world. */
#include "store/snapshot.h"

#include "base/engine.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "store/arguments.h"
#include "store/delta.h"
#include "store/files.h"

static void put_snapshot(writer *out, const zoe_world *world, const zoe_save_desc *desc) {
    shape_writer shapes = zoe__begin_shapes(out, desc);
    zoe__put_header(out, ZOE_DATA_SNAPSHOT);
    zoe__put_world_shapes(&shapes, world);
    size_t start = zoe__begin_chunk(out, "OMIT");
    tree_walk walk;
    walk_start(&walk, shapes.omitted.root);
    for (const tree_leaf *leaf; (leaf = walk_next(&walk, NULL));)
        put_u64(out, leaf->minor);
    zoe__end_chunk(out, start);
    zoe__put_world(out, world);
    zoe__release_shapes(&shapes);
}

zoe_status zoe_world_save(zoe_engine *engine, const zoe_world *world, const zoe_save_desc *desc,
                          zoe_bytes **bytes) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(engine);
    REQUIRE(world);
    REQUIRE(bytes);
    zoe_save_desc full;
    TRY(zoe__read_save_desc(desc, &full));
    writer out = {.pool = engine->pool};
    (full.base ? zoe__put_delta : put_snapshot)(&out, world, &full);
    return zoe__hand_over(&out, bytes);
}

zoe_status zoe_world_save_file(zoe_engine *engine, const zoe_world *world,
                               const zoe_save_desc *desc, const char *path) {
    REQUIRE(path);
    zoe_bytes *bytes = NULL;
    TRY(zoe_world_save(engine, world, desc, &bytes));
    const writer contents = {.data = (void *)zoe_bytes_data(bytes), .size = zoe_bytes_size(bytes)};
    zoe_status status = zoe__replace_file(path, &contents, NULL);
    zoe_bytes_destroy(bytes);
    return zoe__blame_file(path, status);
}

zoe_status zoe__get_front(reader *in, snapshot_front *front) {
    TRY(zoe__get_header(in, ZOE_DATA_SNAPSHOT, &front->header));
    front->shapes = get_part(in, 0);
    chunk next;
    TRY(zoe__get_chunk(in, &next));
    while (chunk_is(&next, "SHAP")) {
        front->shapes.left = (size_t)(in->at - front->shapes.at);
        TRY(zoe__get_chunk(in, &next));
    }
    if (!chunk_is(&next, "OMIT") || next.body.left % sizeof(uint64_t) != 0)
        return FAIL(ZOE_ERROR_FORMAT, "damaged: chunk %s is not the list of omitted shapes",
                    next.tag);
    front->omitted = next.body;
    return ZOE_OK;
}

static zoe_status get_snapshot(zoe_engine *engine, reader in, catalog *known, zoe_world **world,
                               file_header *header) {
    snapshot_front front;
    TRY(zoe__get_front(&in, &front));
    *header = front.header;
    bool exact = header->physics_revision == PHYSICS_REVISION;
    chunk next;
    while (front.shapes.left > 0) {
        TRY(zoe__get_chunk(&front.shapes, &next));
        TRY(zoe__get_shape(engine, &next, exact, known));
    }
    TRY(zoe__get_chunk(&in, &next));
    return zoe__get_world(&in, next, known, exact, world);
}

static zoe_status get_either(zoe_engine *engine, reader in, const zoe_load_desc *desc,
                             catalog *known, zoe_world **world, zoe_load_info *info) {
    zoe_load_desc full;
    file_header header;
    TRY(zoe__read_load_desc(desc, &full, known));
    TRY(zoe_identify(in.at, in.left) == ZOE_DATA_DELTA
            ? zoe__get_delta(engine, in, full.base, known, world, &header)
            : get_snapshot(engine, in, known, world, &header));
    return zoe__write_load_info(header, info);
}

zoe_status zoe_world_load(zoe_engine *engine, const void *data, size_t size,
                          const zoe_load_desc *desc, zoe_world **world, zoe_load_info *info) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(engine);
    REQUIRE_ARRAY(data, size);
    REQUIRE(world);
    catalog known = {.pool = engine->pool};
    zoe_world *loaded = NULL;
    zoe_status status =
        get_either(engine, (reader){.at = data, .left = size}, desc, &known, &loaded, info);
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

static zoe_status find_omitted(reader in, reader *hashes) {
    const zoe_data_kind kind = zoe_identify(in.at, in.left);
    if (is_packet(kind)) {
        packet opened;
        TRY(zoe__open_packet(in, kind, &opened));
        *hashes = opened.omitted;
        return ZOE_OK;
    }
    snapshot_front front;
    TRY(zoe__get_front(&in, &front));
    *hashes = front.omitted;
    return ZOE_OK;
}

zoe_status zoe_snapshot_omitted_shapes(const void *data, size_t size, uint64_t *hashes,
                                       size_t capacity, size_t *count) {
    REQUIRE_ARRAY(data, size);
    REQUIRE_ARRAY(hashes, capacity);
    REQUIRE(count);
    reader omitted;
    TRY(find_omitted((reader){.at = data, .left = size}, &omitted));
    *count = omitted.left / sizeof *hashes;
    for (size_t i = 0; i < capacity && i < *count; i++)
        hashes[i] = get_u64(&omitted);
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
    for (const body *b; listed && (b = zoe__body_walk_next(&bodies, NULL));) {
        const zoe_shape *shape = shape_at_rest(b->traits->shape);
        listed = zoe__catalog_add(&used, shape->hash, shape);
    }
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
