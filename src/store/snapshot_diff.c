/* Comparing snapshots without their shapes. A diff sees only a shape's hash, so each world is
 * loaded with a ball under every hash that it names. Such a world never leaves this file. */
#include "base/engine.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "store/arguments.h"
#include "store/files.h"
#include "store/sections.h"
#include "store/snapshot.h"

/* A ball suits every kind of motion, and one of this size every density. */
#define STAND_IN_RADIUS 0.5F

static zoe_status add_stand_in(zoe_engine *engine, uint64_t hash, catalog *known) {
    zoe_shape *ball = NULL;
    TRY(zoe_shape_create_sphere(engine, STAND_IN_RADIUS, &ball));
    ball->hash = hash;
    const bool added = zoe__catalog_add(known, hash, ball);
    zoe_shape_release(ball);
    return added ? ZOE_OK : FAIL_MEMORY();
}

static zoe_status get_bare_world(zoe_engine *engine, reader in, catalog *known, zoe_world **world,
                                 zoe_load_info *info) {
    snapshot_front front;
    TRY(zoe__get_front(&in, &front));
    for (chunk shape; front.shapes.left > 0;) {
        TRY(zoe__get_chunk(&front.shapes, &shape));
        TRY(add_stand_in(engine, get_u64(&shape.body), known));
    }
    while (front.omitted.left > 0)
        TRY(add_stand_in(engine, get_u64(&front.omitted), known));
    chunk first;
    TRY(zoe__get_chunk(&in, &first));
    TRY(zoe__get_world(&in, first, known, front.header.physics_revision == PHYSICS_REVISION,
                       world));
    return zoe__write_load_info(front.header, info);
}

typedef struct stored_side {
    const char *name; /* For a message. */
    const void *data;
    size_t size;
    zoe_load_info *info;
} stored_side;

static zoe_status compare(zoe_engine *engine, const stored_side sides[2],
                          zoe_difference *differences, size_t capacity, size_t *count) {
    DEFAULT_FLOAT_MODE();
    catalog known = {.pool = engine->pool};
    zoe_world *worlds[2] = {NULL, NULL};
    zoe_status status = ZOE_OK;
    for (uint32_t i = 0; i < 2 && status == ZOE_OK; i++) {
        const reader in = {.at = sides[i].data, .left = sides[i].size};
        status = zoe__blame_file(sides[i].name,
                                 get_bare_world(engine, in, &known, &worlds[i], sides[i].info));
    }
    if (status == ZOE_OK)
        status = zoe_world_diff(worlds[0], worlds[1], differences, capacity, count);
    zoe_world_release(worlds[0]);
    zoe_world_release(worlds[1]);
    zoe__tree_release(known.root);
    return status;
}

zoe_status zoe_snapshot_diff(zoe_engine *engine, const void *a, size_t a_size, const void *b,
                             size_t b_size, zoe_difference *differences, size_t capacity,
                             size_t *count, zoe_load_info *a_info, zoe_load_info *b_info) {
    REQUIRE(engine);
    REQUIRE_ARRAY(a, a_size);
    REQUIRE_ARRAY(b, b_size);
    const stored_side sides[2] = {{"the first", a, a_size, a_info},
                                  {"the second", b, b_size, b_info}};
    return compare(engine, sides, differences, capacity, count);
}

zoe_status zoe_snapshot_diff_files(zoe_engine *engine, const char *a, const char *b,
                                   zoe_difference *differences, size_t capacity, size_t *count,
                                   zoe_load_info *a_info, zoe_load_info *b_info) {
    REQUIRE(engine);
    REQUIRE(a);
    REQUIRE(b);
    stored_side sides[2] = {{.name = a, .info = a_info}, {.name = b, .info = b_info}};
    zoe_status status = ZOE_OK;
    for (uint32_t i = 0; i < 2 && status == ZOE_OK; i++) {
        writer contents = {.pool = engine->pool};
        status = zoe__blame_file(sides[i].name, zoe__read_file(sides[i].name, &contents));
        sides[i].data = contents.data;
        sides[i].size = contents.size;
    }
    if (status == ZOE_OK)
        status = compare(engine, sides, differences, capacity, count);
    zoe__block_release(sides[0].data);
    zoe__block_release(sides[1].data);
    return status;
}
