/* Small questions about a large field of crates, which should cost what changed or what is asked
 * for: a tick in which one sensor moves over them as they sleep, and one crate's contacts. */
#include "harness/plan.h"

enum {
    SENSOR_TICKS = 120,
    QUESTIONS = 1000,
    ROUNDS = 20
};

typedef struct field {
    zoe_engine *engine;
    zoe_world *world;
    zoe_edits *edits;
    zoe_body_id first; /* The crates' ids count up from it. */
} field;

static bool spawn_box(bench_state *state, field *f, zoe_body_desc desc, zoe_vec3 half,
                      zoe_body_id *id) {
    zoe_shape *shape = NULL;
    bool made = bench_ok(state, zoe_shape_create_box(f->engine, half, &shape));
    desc.shape = shape;
    made = made && bench_ok(state, zoe_spawn(f->edits, &desc, id));
    zoe_shape_release(shape);
    return made;
}

static bool tick(bench_state *state, field *f) {
    return bench_ok(state, zoe_advance(f->engine, &f->world, f->edits));
}

/* A square of crates about the origin, 1.5 m apart, after one tick. */
static bool open_field(bench_state *state, field *f, uint32_t side) {
    f->engine = bench_engine(state, plan.most_threads, ZOE_SIMD_AUTO);
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.motion = ZOE_MOTION_STATIC;
    desc.position.y = -2;
    bool ready = f->engine && bench_ok(state, zoe_world_create(f->engine, NULL, &f->world)) &&
                 bench_ok(state, zoe_edits_create(f->engine, f->world, 0, &f->edits)) &&
                 spawn_box(state, f, desc, (zoe_vec3){(float)side, 2, (float)side}, &f->first);
    f->first++;
    desc.motion = ZOE_MOTION_DYNAMIC;
    for (uint32_t x = 0; x < side; x++) {
        for (uint32_t z = 0; ready && z < side; z++) {
            desc.position = (zoe_position){1.5 * x - 0.75 * side, 0.5, 1.5 * z - 0.75 * side};
            ready = spawn_box(state, f, desc, (zoe_vec3){0.5F, 0.5F, 0.5F}, NULL);
        }
    }
    return ready && tick(state, f);
}

static void close_field(field *f) {
    zoe_edits_destroy(f->edits);
    zoe_world_release(f->world);
    zoe_engine_destroy(f->engine);
}

typedef struct sensor_case {
    uint32_t side;
    double height; /* Of the sensor's underside. */
} sensor_case;

static void move_sensor(bench_state *state, const void *argument) {
    const sensor_case *given = argument;
    field f = {0};
    bool ready = open_field(state, &f, given->side);
    while (ready && zoe_world_awake_count(f.world) > 0)
        ready = tick(state, &f);
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.motion = ZOE_MOTION_KINEMATIC;
    desc.flags = ZOE_BODY_SENSOR;
    desc.position.y = given->height + 5;
    desc.velocity.x = 3;
    const zoe_vec3 half = {0.375F * (float)given->side, 5, (float)given->side};
    ready = ready && spawn_box(state, &f, desc, half, NULL) && tick(state, &f);
    while (ready && bench_next(state)) {
        double start = bench_now();
        ready = tick(state, &f);
        bench_took(state, bench_now() - start);
    }
    close_field(&f);
}

/* Each round asks a new world, so the time includes all that the first questions set up. */
static void ask_contacts(bench_state *state, const void *argument) {
    uint32_t side = *(const uint32_t *)argument;
    field f = {0};
    bool ready = open_field(state, &f, side);
    double first = 0;
    while (ready && bench_next(state)) {
        ready = tick(state, &f);
        double start = bench_now();
        for (uint64_t i = 0; ready && i < QUESTIONS; i++) {
            zoe_contact found[8];
            size_t count = 0;
            zoe_body_id id = f.first + (QUESTIONS - 1 - i) * side * side / QUESTIONS;
            ready = bench_ok(state, zoe_world_contacts(f.world, id, found, 8, &count));
            first += i == 0 ? bench_now() - start : 0;
        }
        bench_took(state, bench_now() - start);
    }
    bench_counter(state, "first_question_seconds", first / ROUNDS);
    close_field(&f);
}

BENCH_SUITE(field_cases) {
    uint32_t side = plan.quick ? 64 : 316;
    const sensor_case deep = {side, -5};
    const sensor_case level = {side, 0};
    bench_register(move_sensor, &deep, sizeof deep, SENSOR_TICKS,
                   "sensor/zoetrope/around_sleepers:%u", side * side / 2);
    bench_register(move_sensor, &level, sizeof level, SENSOR_TICKS,
                   "sensor/zoetrope/level_with_sleepers:%u", side * side / 2);
    bench_register(ask_contacts, &side, sizeof side, ROUNDS,
                   "contacts/zoetrope/questions:%d/awake:%u", QUESTIONS, side * side);
}
