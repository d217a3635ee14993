/* Prints all that the API of release 0.1.0 reads from scenes, snapshots and replays, but for what a
 * physics revision may change: hashes of worlds, sleep, and the outcome of ticks. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zoetrope/scene.h>
#include <zoetrope/zoetrope.h>

enum {
    MOST_IDS = 4096,
    GUARD = 0x5A
};

/* A descriptor, and bytes after it that a library with a longer one must leave alone. */
#define GUARDED(type)       \
    struct {                \
        type value;         \
        uint8_t guard[256]; \
    }
#define READ_GUARDED(name, call)                       \
    do {                                               \
        memset(&(name), GUARD, sizeof(name));          \
        (name).value.struct_size = sizeof(name).value; \
        check(call);                                   \
        check_guard((name).guard, sizeof(name).guard); \
    } while (0)

static void require(bool condition, const char *cause) {
    if (!condition) {
        fprintf(stderr, "%s\n", cause);
        exit(1);
    }
}

static void check(zoe_status status) {
    require(status == ZOE_OK, zoe_last_error());
}

static void check_guard(const uint8_t *guard, size_t size) {
    for (size_t i = 0; i < size; i++)
        require(guard[i] == GUARD, "the library wrote past the end of a descriptor");
}

static void print_bytes(const char *label, uint64_t id, const void *bytes, size_t size) {
    printf("%s %" PRIu64, label, id);
    for (size_t i = 0; i < size; i++)
        printf("%s%02x", i % 4 == 0 ? " " : "", ((const uint8_t *)bytes)[i]);
    printf("\n");
}

static void print_world(const zoe_world *world) {
    static uint64_t ids[MOST_IDS];
    size_t count = 0;
    GUARDED(zoe_settings) settings;
    READ_GUARDED(settings, zoe_world_settings(world, &settings.value));
    print_bytes("settings at tick", zoe_world_tick_count(world), &settings.value,
                sizeof settings.value);

    check(zoe_world_bodies(world, ids, MOST_IDS, &count));
    require(count <= MOST_IDS, "too many bodies");
    for (size_t i = 0; i < count; i++) {
        GUARDED(zoe_body_desc) body;
        READ_GUARDED(body, zoe_world_body_desc(world, ids[i], &body.value));
        body.value.shape_bits = zoe_shape_hash(body.value.shape);
        print_bytes("body", ids[i], &body.value, sizeof body.value);
    }

    check(zoe_world_joints(world, ids, MOST_IDS, &count));
    require(count <= MOST_IDS, "too many joints");
    for (size_t i = 0; i < count; i++) {
        GUARDED(zoe_joint_desc) joint;
        READ_GUARDED(joint, zoe_world_joint_desc(world, ids[i], &joint.value));
        print_bytes("joint", ids[i], &joint.value, sizeof joint.value);
    }
}

static void list_scene(zoe_engine *engine, const char *path) {
    zoe_world *world = NULL;
    zoe_scene *scene = NULL;
    zoe_status status = zoe_scene_load_file(engine, path, &world, &scene);
    require(status == ZOE_OK, zoe_scene_last_error());
    print_world(world);
    for (zoe_body_id id = 0; id < zoe_world_body_count(world); id++)
        if (zoe_scene_body_name(scene, id) != NULL)
            printf("name %" PRIu64 " %s\n", id, zoe_scene_body_name(scene, id));
    for (uint64_t tick = 0; tick < zoe_scene_script_length(scene); tick++) {
        const zoe_edits *edits = zoe_scene_edits(scene, tick);
        if (edits != NULL)
            printf("%zu edits at tick %" PRIu64 "\n", zoe_edits_count(edits), tick);
        zoe_world *next = NULL;
        check(zoe_tick(engine, world, edits, &next));
        zoe_world_release(world);
        world = next;
    }
    printf("%zu bodies after the script\n", zoe_world_body_count(world));
    zoe_world_release(world);
    zoe_scene_destroy(scene);
}

static void list_snapshot(zoe_engine *engine, const char *path) {
    zoe_world *world = NULL;
    check(zoe_world_load_file(engine, path, NULL, &world, NULL));
    print_world(world);
    check(zoe_advance(engine, &world, NULL));
    zoe_world_release(world);
}

static void list_replay(zoe_engine *engine, const char *path) {
    zoe_replay *replay = NULL;
    check(zoe_replay_open_file(engine, path, &replay));
    print_world(zoe_replay_world(replay));
    uint64_t played = 0;
    for (; !zoe_replay_at_end(replay); played++)
        check(zoe_replay_step(replay, engine));
    GUARDED(zoe_replay_report) report;
    READ_GUARDED(report, zoe_replay_get_report(replay, &report.value));
    printf("%" PRIu64 " of %" PRIu64 " steps to tick %" PRIu64 ", %" PRIu64
           " keyframes, cut off %u, %zu bodies at the end\n",
           played, report.value.steps, report.value.tick, report.value.keyframes,
           report.value.cut_off, zoe_world_body_count(zoe_replay_world(replay)));
    zoe_replay_destroy(replay);
}

int main(int count, char **paths) {
    zoe_engine *engine = NULL;
    check(zoe_engine_create(NULL, &engine));
    for (int i = 1; i < count; i++) {
        printf("%s\n", paths[i]);
        if (strstr(paths[i], ".json") != NULL)
            list_scene(engine, paths[i]);
        else if (strstr(paths[i], ".snapshot") != NULL)
            list_snapshot(engine, paths[i]);
        else
            list_replay(engine, paths[i]);
    }
    zoe_engine_destroy(engine);
    return 0;
}
