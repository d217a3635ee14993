/* A libFuzzer target that ticks valid worlds with extreme values. They may blow up, but:
 *
 * - every world can be saved and loaded, which takes finite numbers and unit rotations;
 * - the loaded world goes on with the same bits, at another width and with the other pair finder;
 * - a tick that is run again, after one without the edits, gives the bits of a whole one;
 * - no body is despawned that could not have reached the edge of the range;
 * - witnesses, which nothing else can touch, move as they do alone. */
#include "extremes.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_TICKS = 12,
    WITNESSES = 3,
    FIRST_WITNESS = 2 * EXTREME_BODIES
};

typedef struct bench {
    zoe_engine *engines[2];
    zoe_world *world, *alone;
    zoe_edits *edits, *shared; /* The second are for both worlds. */
} bench;

static void require(bool holds, const char *promise, uint64_t id) {
    if (holds)
        return;
    (void)fprintf(stderr, "body or joint %" PRIu64 ": %s\n", id, promise);
    abort();
}

static zoe_engine *open_other_engine(void) {
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 1;
    desc.pair_finder = ZOE_PAIRS_ALL;
    for (desc.simd = ZOE_SIMD_SCALAR; !zoe_simd_supported((zoe_simd)desc.simd);)
        desc.simd++;
    zoe_engine *engine = NULL;
    MUST(zoe_engine_create(&desc, &engine));
    return engine;
}

/* A static box, a box on it, and a box that is hinged to that. They share the others' lanes. */
static void add_witnesses(const bench *a, zoe_position at) {
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    zoe_shape *box = NULL;
    MUST(zoe_shape_create_box(a->engines[0], (zoe_vec3){0.5F, 0.4F, 0.3F}, &box));
    desc.shape = box;
    desc.category = desc.mask = SPARE_CATEGORY;
    for (uint32_t i = 0; i < WITNESSES; i++) {
        desc.id = FIRST_WITNESS + i;
        desc.motion = i == 0 ? ZOE_MOTION_STATIC : ZOE_MOTION_DYNAMIC;
        desc.position = (zoe_position){0.99 * at.x + 0.1 * i, 0.99 * at.y + 0.8 * i, 0.99 * at.z};
        MUST(zoe_spawn(a->shared, &desc, NULL));
    }
    zoe_joint_desc hinge = ZOE_JOINT_DESC_INIT;
    hinge.type = ZOE_JOINT_HINGE;
    hinge.id = hinge.a = desc.id;
    hinge.b = desc.id - 1;
    hinge.anchor = desc.position;
    MUST(zoe_add_joint(a->shared, &hinge, NULL));
    zoe_shape_release(box);
}

static zoe_world *reloaded(const bench *a) {
    zoe_bytes *bytes = NULL;
    zoe_world *loaded = NULL;
    MUST(zoe_world_save(a->engines[0], a->world, NULL, &bytes));
    MUST(zoe_world_load(a->engines[1], zoe_bytes_data(bytes), zoe_bytes_size(bytes), NULL, &loaded,
                        NULL));
    zoe_bytes_destroy(bytes);
    must_match(a->world, loaded);
    return loaded;
}

static double farthest(zoe_position p) {
    return fmax(fabs(p.x), fmax(fabs(p.y), fabs(p.z)));
}

static void check_departures(const zoe_world *before, const zoe_world *after) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    MUST(zoe_world_settings(after, &settings));
    /* A body's origin can also swing round its centre of mass. */
    double reach = 2 * (double)ZOE_MAX_SPEED / settings.tick_rate + 16 * (double)ZOE_MAX_SIZE;
    size_t count = 0;
    const zoe_event *events = zoe_world_events(after, &count);
    for (size_t i = 0; i < count; i++) {
        zoe_body_state was;
        if (events[i].kind != ZOE_EVENT_OUT_OF_RANGE)
            continue;
        MUST(zoe_world_body_state(before, events[i].a, &was));
        require(farthest(was.position) + reach > ZOE_MAX_POSITION, "it was despawned", events[i].a);
    }
}

static void check_readings(const zoe_world *world) {
    for (uint64_t id = 0; id < EXTREME_BODIES; id++) {
        zoe_joint_info joint = ZOE_JOINT_INFO_INIT;
        if (zoe_world_joint_info(world, id, &joint) == ZOE_OK)
            require(isfinite(joint.position + (double)joint.speed + (double)joint.swing +
                             (double)joint.axis.x + joint.positions[id % ZOE_AXIS_COUNT] +
                             (double)joint.speeds[id % ZOE_AXIS_COUNT]),
                    "its reading is not finite", id);
        zoe_wheel_info wheel = ZOE_WHEEL_INFO_INIT;
        if (zoe_world_wheel_info(world, id, 1, &wheel) == ZOE_OK)
            require(isfinite(wheel.pose.position.y + (double)wheel.pose.rotation.w + wheel.point.x),
                    "its wheel is not finite", id);
        zoe_position vertex;
        zoe_vec3 vectors[2];
        if (zoe_world_vertices(world, id, 1, 1, &vertex, &vectors[0], &vectors[1]) == ZOE_OK)
            require(isfinite(vertex.y + (double)vectors[0].x + (double)vectors[1].z),
                    "its vertex is not finite", id);
        zoe_contact contacts[8];
        size_t count = 0;
        (void)zoe_world_contacts(world, id, contacts, 8, &count);
        for (size_t i = 0; i < count && i < 8; i++)
            require(isfinite((double)contacts[i].impulse + (double)contacts[i].gap +
                             (double)contacts[i].normal.x + contacts[i].point.x),
                    "a contact is not finite", id);
    }
}

static void check_lines(const zoe_world *world) {
    static zoe_line lines[512];
    zoe_draw_desc desc = ZOE_DRAW_DESC_INIT;
    desc.kinds = 1U << zoe_world_tick_count(world) % 6;
    size_t count = 0;
    MUST(zoe_world_draw(world, &desc, lines, 512, &count));
    for (const zoe_line *l = lines; l < lines + (count < 512 ? count : 512); l++)
        require(isfinite(l->from.x + l->from.y + l->from.z + l->to.x + l->to.y + l->to.z),
                "a line is not finite", l->id);
}

static void check_witnesses(const bench *a) {
    for (zoe_body_id id = FIRST_WITNESS; id < FIRST_WITNESS + WITNESSES; id++) {
        uint64_t hashes[2] = {0, 0};
        (void)zoe_world_body_hash(a->world, id, &hashes[0]);
        (void)zoe_world_body_hash(a->alone, id, &hashes[1]);
        require(hashes[0] == hashes[1], "the witness was disturbed", id);
    }
}

static void check_tick_again(const bench *a, const zoe_world *whole) {
    zoe_world *unedited = NULL;
    zoe_world *again = NULL;
    MUST(zoe_tick(a->engines[0], a->world, NULL, &unedited));
    const zoe_past_tick past = {a->world, NULL, unedited};
    MUST(zoe_tick_again(a->engines[0], a->world, a->edits, &past, &again));
    must_match(whole, again);
    zoe_world_release(unedited);
    zoe_world_release(again);
}

/* With `commits`, the edits are made in a step of their own. */
static void play_tick(bench *a, bool commits) {
    zoe_world *edited = NULL;
    MUST(zoe_edits_append(a->edits, a->shared));
    if (commits)
        MUST(zoe_commit(a->engines[0], &a->world, a->edits));
    MUST(zoe_apply(a->engines[0], a->world, a->edits, &edited));
    zoe_world *copy = reloaded(a);
    zoe_world *next = NULL;
    MUST(zoe_tick(a->engines[1], copy, a->edits, &next));
    check_tick_again(a, next);
    MUST(zoe_advance(a->engines[0], &a->world, a->edits));
    MUST(zoe_advance(a->engines[0], &a->alone, a->shared));
    must_match(a->world, next);
    check_departures(edited, a->world);
    check_readings(a->world);
    check_lines(a->world);
    check_witnesses(a);
    zoe_world_release(edited);
    zoe_world_release(copy);
    zoe_world_release(next);
}

static void change_settings(extremes *x, const bench *a) {
    const zoe_settings settings = extreme_settings(x);
    (void)zoe_set_settings(a->shared, &settings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bench a = {.engines[1] = open_other_engine()};
    MUST(open_engine(NULL, 1, &a.engines[0]));
    MUST(zoe_world_create(a.engines[0], NULL, &a.world));
    MUST(zoe_edits_create(a.engines[0], NULL, 0, &a.edits));
    MUST(zoe_edits_create(a.engines[0], NULL, 0, &a.shared));
    a.alone = zoe_world_retain(a.world);
    extremes x = open_extremes(a.engines[0], data, size < PLAIN_BYTES ? size : PLAIN_BYTES);
    extremes spice = x;
    spice.left = size < PLAIN_BYTES ? 0 : size - PLAIN_BYTES;
    spice.bytes = spice.left > 0 ? data + PLAIN_BYTES : NULL;
    change_settings(&x, &a);
    add_witnesses(&a, x.middle);
    for (uint32_t id = 0, count = 1 + choose(&x, EXTREME_BODIES); id < count; id++)
        spawn_extreme(&x, a.edits, id);
    if (choose(&x, 64) == 63)
        spawn_crowd(&x, a.engines[0], a.edits, FIRST_WITNESS + WITNESSES);
    for (uint32_t id = 0, count = choose(&x, EXTREME_BODIES); id < count; id++)
        join_extreme(&x, a.edits, id);
    for (uint32_t tick = 0; tick < MOST_TICKS && (tick < 3 || x.left > 0); tick++) {
        for (uint32_t count = choose(&x, 6); count > 0; count--)
            edit_extreme(&x, a.edits);
        for (uint32_t count = choose(&spice, 6); count > 0; count--) {
            if (size % 8 == 4)
                soften_extreme(&spice, a.engines[0], a.edits);
            else
                spice_extreme(&spice, a.edits);
        }
        if (choose(&x, 16) == 15)
            change_settings(&x, &a);
        play_tick(&a, choose(&x, 4) == 3);
    }
    zoe_world_release(reloaded(&a));

    for (uint32_t i = 0; i < EXTREME_SHAPES; i++)
        zoe_shape_release(x.shapes[i]);
    zoe_edits_destroy(a.edits);
    zoe_edits_destroy(a.shared);
    zoe_world_release(a.world);
    zoe_world_release(a.alone);
    zoe_engine_destroy(a.engines[0]);
    zoe_engine_destroy(a.engines[1]);
    return 0;
}
