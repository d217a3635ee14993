/* A libFuzzer target for the readers. Its build of the library takes checksums and stored hashes
 * on trust, so mutations reach the checks of values. Whatever loads must then tick, and each world
 * that comes of it must survive being saved and loaded. It runs from the top of the tree. */
#include "sampler.h"

#include <stdlib.h>

enum {
    MEMORY_LIMIT = 64 << 20,
    MOST_STEPS = 8
};

/* A file may fairly describe a world too crowded for the limit. */
static bool fits(zoe_status status) {
    if (status != ZOE_ERROR_MEMORY)
        MUST(status);
    return status == ZOE_OK;
}

/* `base` may be NULL. */
static void save_and_load(zoe_engine *engine, const zoe_world *world, const zoe_world *base) {
    const zoe_save_desc save = {sizeof save, .base = base};
    const zoe_load_desc load = {sizeof load, .base = base};
    zoe_bytes *bytes = NULL;
    zoe_world *loaded = NULL;
    if (fits(zoe_world_save(engine, world, &save, &bytes)) &&
        fits(zoe_world_load(engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), &load, &loaded,
                            NULL)))
        must_match(world, loaded);
    zoe_world_release(loaded);
    zoe_bytes_destroy(bytes);
}

/* Ticks with the sleepers as they are, then with some bodies woken and some removed. */
static void exercise(zoe_engine *engine, const zoe_world *loaded, size_t choice) {
    zoe_world *world = zoe_world_retain(loaded);
    zoe_edits *edits = NULL;
    zoe_body_id ids[32];
    size_t count = 0;
    bool going =
        fits(zoe_edits_create(engine, world, 0, &edits)) && fits(zoe_advance(engine, &world, NULL));
    MUST(zoe_world_bodies(world, ids, 32, &count));
    for (size_t i = 0; going && i < count && i < 32; i++) {
        zoe_contact contacts[4];
        size_t found = 0;
        going = fits(zoe_world_contacts(world, ids[i], contacts, 4, &found)) &&
                fits((i + choice) % 5 ? zoe_wake(edits, ids[i]) : zoe_despawn(edits, ids[i]));
    }
    if (going && fits((choice % 2 ? zoe_commit : zoe_advance)(engine, &world, edits)) &&
        fits(zoe_advance(engine, &world, NULL))) {
        save_and_load(engine, world, NULL);
        save_and_load(engine, world, loaded);
    }
    zoe_edits_destroy(edits);
    zoe_world_release(world);
}

static playground home;

static void close_home(void) {
    close_playground(&home);
}

/* What a reader has: the pinned delta's base, and the shape that the pinned edits leave out. */
static const zoe_load_desc *supplies(void) {
    static zoe_load_desc desc = ZOE_LOAD_DESC_INIT;
    if (desc.base)
        return &desc;
    home = open_playground(NULL, 1);
    zoe_world_release(home.world);
    MUST(zoe_world_load_file(home.engine, "tests/data/" SAMPLE_BASE, NULL, &home.world, NULL));
    (void)atexit(close_home);
    desc = (zoe_load_desc){sizeof desc, 1, (const zoe_shape *const *)&home.toys[CRATE], home.world};
    return &desc;
}

/* A list that loads must save, load again and make the same world. */
static void try_edits(zoe_engine *engine, const uint8_t *data, size_t size) {
    zoe_edits *lists[2] = {NULL, NULL};
    zoe_world *worlds[2] = {NULL, NULL};
    zoe_bytes *bytes = NULL;
    MUST(zoe_edits_create(engine, NULL, 0, &lists[0]));
    MUST(zoe_edits_create(engine, NULL, 0, &lists[1]));
    const bool loaded = zoe_edits_load(engine, data, size, supplies(), lists[0]) == ZOE_OK;
    if (!loaded && zoe_edits_count(lists[0]) > 0)
        abort();
    /* A list may fairly fail a tick, as it does if it makes the world strict. */
    if (loaded && fits(zoe_edits_save(engine, lists[0], NULL, &bytes)) &&
        fits(
            zoe_edits_load(engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), NULL, lists[1])) &&
        zoe_tick(engine, supplies()->base, lists[0], &worlds[0]) == ZOE_OK &&
        fits(zoe_tick(engine, supplies()->base, lists[1], &worlds[1]))) {
        must_match(worlds[0], worlds[1]);
        save_and_load(engine, worlds[0], NULL);
        save_and_load(engine, worlds[0], supplies()->base);
    }
    for (uint32_t i = 0; i < 2; i++) {
        zoe_edits_destroy(lists[i]);
        zoe_world_release(worlds[i]);
    }
    zoe_bytes_destroy(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 1;
    desc.memory_limit = MEMORY_LIMIT;
    zoe_engine *engine = NULL;
    MUST(zoe_engine_create(&desc, &engine));
    size_t omitted = 0;
    (void)zoe_snapshot_omitted_shapes(data, size, NULL, 0, &omitted);
    zoe_world *world = NULL;
    if (zoe_world_load(engine, data, size, supplies(), &world, NULL) == ZOE_OK) {
        /* So a delta must have passed all that a snapshot's reader checks. */
        save_and_load(engine, world, NULL);
        save_and_load(engine, supplies()->base, world);
        exercise(engine, world, (size_t)(zoe_world_hash(world) % 10));
    }
    zoe_world_release(world);
    (void)zoe_snapshot_diff(engine, data, size, data, size, NULL, 0, &omitted, NULL, NULL);
    try_edits(engine, data, size);
    zoe_replay *replay = NULL;
    if (zoe_replay_open(engine, data, size, &replay) == ZOE_OK) {
        for (int i = 0; i < MOST_STEPS && zoe_replay_step(replay, engine) == ZOE_OK; i++)
            continue;
        save_and_load(engine, zoe_replay_world(replay), NULL);
        (void)zoe_replay_seek(replay, engine, 4);
    }
    zoe_replay_destroy(replay);
    zoe_engine_destroy(engine);
    return 0;
}
