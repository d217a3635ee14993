/* A delta over one tick: its size, and the time to save and to load it against that of a whole
 * snapshot. One iteration is one delta saved. */
#include "harness/plan.h"

enum {
    SETTLING_TICKS = 60,
    WARMING_TICKS = 90,
    TIMED_TICKS = 100,
    WHOLE_SAVES = 5
};

typedef struct cast {
    const char *name;
    uint32_t movers, sleepers;
    bool boxes, piled;
    double height;
} cast;

typedef struct stage {
    bench_state *state;
    zoe_engine *engine;
    zoe_edits *edits;
    zoe_world *world;
    bool going;
} stage;

static bool step(stage *s, zoe_status status) {
    s->going = s->going && bench_ok(s->state, status);
    return s->going;
}

static void add(stage *s, const zoe_shape *shape, zoe_body_desc desc, zoe_position at) {
    desc.shape = shape;
    desc.position = at;
    step(s, zoe_spawn(s->edits, &desc, NULL));
}

static void run(stage *s, int ticks) {
    for (int i = 0; i < ticks && s->going; i++)
        step(s, zoe_advance(s->engine, &s->world, s->edits));
}

static void add_movers(stage *s, const cast *how, const zoe_shape *shape) {
    const uint32_t side = how->boxes ? 4 : 5;
    const double spacing = how->boxes ? 1.5 : 1.1;
    for (uint32_t i = 0; i < how->movers; i++) {
        const uint32_t layer = i / (side * side);
        const double sway = 0.04 * zoe_sin(7.0 * i);
        zoe_body_desc desc = ZOE_BODY_DESC_INIT;
        desc.flags = ZOE_BODY_NEVER_SLEEP;
        desc.velocity = (zoe_vec3){how->piled ? 0 : 3 + (float)sway, 0, (float)sway};
        desc.rotation = (zoe_quat){(float)zoe_sin(1.1 * i), (float)zoe_sin(2.3 * i), 0, 2};
        add(s, shape, desc,
            how->piled ? (zoe_position){spacing * (i % side - (side - 1) / 2.0) + sway,
                                        1 + spacing * layer,
                                        spacing * (i / side % side - (side - 1) / 2.0) - sway}
                       : (zoe_position){0, how->height, 2.0 * i});
    }
}

static void set_stage(stage *s, const cast *how) {
    zoe_shape *shapes[4] = {0};
    step(s, zoe_world_create(s->engine, NULL, &s->world));
    step(s, zoe_edits_create(s->engine, NULL, 0, &s->edits));
    step(s, zoe_shape_create_plane(s->engine, &shapes[0]));
    step(s, zoe_shape_create_box(s->engine, (zoe_vec3){5, 20, 5}, &shapes[1]));
    step(s, zoe_shape_create_box(s->engine, (zoe_vec3){0.5F, 0.5F, 0.5F}, &shapes[2]));
    step(s, zoe_shape_create_sphere(s->engine, 0.5F, &shapes[3]));
    zoe_body_desc fixed = ZOE_BODY_DESC_INIT;
    fixed.motion = ZOE_MOTION_STATIC;
    add(s, shapes[0], fixed, (zoe_position){0});
    for (int i = 0; how->piled && i < 4; i++) {
        const double side = i % 2 ? 8.1 : -8.1;
        add(s, shapes[1], fixed, (zoe_position){i < 2 ? side : 0, 15, i < 2 ? 0 : side});
    }
    for (uint32_t i = 0; i < (plan.quick ? how->sleepers / 20 : how->sleepers); i++) {
        const uint32_t row = i / 316;
        add(s, shapes[2], (zoe_body_desc)ZOE_BODY_DESC_INIT,
            (zoe_position){-20 - 2.0 * (i % 316), 0.5, 2.0 * row});
    }
    run(s, SETTLING_TICKS);
    add_movers(s, how, shapes[how->boxes ? 2 : 3]);
    run(s, WARMING_TICKS);
    for (int i = 0; i < 4; i++)
        zoe_shape_release(shapes[i]);
}

typedef struct costs {
    double bytes, save_seconds, load_seconds, count;
} costs;

/* Returns the time of the save. */
static double save_and_load(stage *s, const zoe_world *base, costs *sum) {
    const zoe_save_desc save = {sizeof save, .base = base};
    const zoe_load_desc load = {sizeof load, .base = base};
    zoe_bytes *bytes = NULL;
    zoe_world *loaded = NULL;
    const double start = bench_now();
    step(s, zoe_world_save(s->engine, s->world, &save, &bytes));
    const double saved = bench_now();
    step(s, zoe_world_load(s->engine, zoe_bytes_data(bytes), zoe_bytes_size(bytes), &load, &loaded,
                           NULL));
    sum->load_seconds += bench_now() - saved;
    sum->save_seconds += saved - start;
    sum->bytes += (double)zoe_bytes_size(bytes);
    sum->count++;
    zoe_world_release(loaded);
    zoe_bytes_destroy(bytes);
    return saved - start;
}

static void delta(bench_state *state, const void *argument) {
    stage s = {state, bench_engine(state, 1, ZOE_SIMD_AUTO), .going = true};
    set_stage(&s, argument);
    costs part = {0};
    costs whole = {0};
    while (bench_next(state)) {
        zoe_world *base = zoe_world_retain(s.world);
        run(&s, 1);
        bench_took(state, save_and_load(&s, base, &part));
        zoe_world_release(base);
    }
    for (int i = 0; i < WHOLE_SAVES && s.going; i++)
        (void)save_and_load(&s, NULL, &whole);
    if (s.going) {
        const double counts = part.count / whole.count;
        bench_counter(state, "bytes", part.bytes / part.count);
        bench_counter(state, "whole_bytes", whole.bytes / whole.count);
        bench_counter(state, "save_speedup", counts * whole.save_seconds / part.save_seconds);
        bench_counter(state, "load_speedup", counts * whole.load_seconds / part.load_seconds);
        bench_counter(state, "load_seconds", part.load_seconds / part.count);
        bench_counter(state, "awake", (double)zoe_world_awake_count(s.world));
    }
    zoe_edits_destroy(s.edits);
    zoe_world_release(s.world);
    zoe_engine_destroy(s.engine);
}

BENCH_SUITE(delta_cases) {
    static const cast casts[] = {{"flying", 200, 100000, false, false, 500},
                                 {"rolling", 200, 100000, false, false, 0.5},
                                 {"piled", 200, 100000, false, true, 0},
                                 {"boxes", 142, 0, true, true, 0}};
    for (size_t i = 0; i < sizeof casts / sizeof *casts; i++)
        bench_register(delta, &casts[i], sizeof *casts, plan.quick ? 5 : TIMED_TICKS,
                       "delta/zoetrope/%s", casts[i].name);
}
