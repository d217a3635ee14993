/* A million rays into the terrain scene, and what a large mesh costs a history. */
#include <math.h>
#include <stdlib.h>

#include "cases/ray_set.h"
#include "harness/peer.h"
#include "harness/plan.h"

typedef struct ray_case {
    const bench_scene *scene;
    uint32_t threads, rays;
    uint32_t ticks; /* Played first. At 0 the engines have the very same poses. */
    float slant;
} ray_case;

/* Of the scene's first body, the bowl. */
static float half_width(const zoe_world *world) {
    zoe_body_desc bowl = ZOE_BODY_DESC_INIT;
    zoe_shape_properties properties = ZOE_SHAPE_PROPERTIES_INIT;
    zoe_world_body_desc(world, 0, &bowl);
    zoe_shape_get_properties(bowl.shape, &properties);
    return properties.bounds_max.x;
}

static void fill_rays(const ray_case *self, float half, zoe_ray *rays, zoe_hit *hits) {
    uint64_t dice = 0;
    for (uint32_t i = 0; i < self->rays; i++) {
        bench_ray ray = next_ray(&dice, half, self->slant);
        const float *t = ray.travel;
        rays[i] = (zoe_ray){{ray.origin[0], ray.origin[1], ray.origin[2]},
                            {t[0], t[1], t[2]},
                            sqrtf(t[0] * t[0] + t[1] * t[1] + t[2] * t[2])};
        hits[i].body = ZOE_NO_ID; /* So that no page is first touched on the clock. */
    }
}

static void time_rays(bench_state *state, const ray_case *self, zoe_ray *rays, zoe_hit *hits) {
    zoe_engine *engine = bench_engine(state, self->threads, ZOE_SIMD_AUTO);
    zoe_world *world = bench_load(state, engine, self->scene, NULL);
    for (uint32_t tick = 0; world && tick < self->ticks; tick++)
        bench_ok(state, zoe_advance(engine, &world, NULL));
    fill_rays(self, half_width(world), rays, hits);
    while (bench_next(state)) {
        /* The first query of a world builds its index, so that is counted. */
        double start = bench_now();
        bench_ok(state, zoe_world_cast_ray(world, rays, NULL, hits));
        bench_counter(state, "first_ray_seconds", bench_now() - start);
        bench_ok(state, zoe_world_cast_ray_batch(engine, world, rays, self->rays, NULL, hits));
        bench_took(state, bench_now() - start);
    }
    double hit_count = 0;
    double distance = 0;
    for (uint32_t i = 0; i < self->rays; i++) {
        hit_count += hits[i].body != ZOE_NO_ID;
        distance += hits[i].distance;
    }
    bench_counter(state, "rays", self->rays);
    bench_counter(state, "hits", hit_count);
    bench_counter(state, "mean_distance", distance / hit_count);
    bench_counter(state, "awake", (double)zoe_world_awake_count(world));
    zoe_world_release(world);
    zoe_engine_destroy(engine);
}

static void rays_zoetrope(bench_state *state, const void *argument) {
    const ray_case *self = argument;
    zoe_ray *rays = calloc(self->rays, sizeof *rays);
    zoe_hit *hits = calloc(self->rays, sizeof *hits);
    if (rays && hits)
        time_rays(state, self, rays, hits);
    else
        bench_fail(state, "no memory for the rays");
    free(rays);
    free(hits);
}

static void rays_jolt(bench_state *state, const void *argument) {
    const ray_case *self = argument;
    bench_run_peer(state, "jolt_rays", "%s\t%u\t%u\t%u\t%g", self->scene->path, self->threads,
                   self->ticks, self->rays, (double)self->slant);
}

enum {
    KEPT_TICKS = 60,
    FALLING_BODIES = 400
};

/* A level square with `cells` of a metre a side. */
static zoe_status make_sheet(zoe_engine *engine, uint32_t cells, zoe_shape **sheet) {
    uint32_t side = cells + 1;
    zoe_vec3 *points = calloc((size_t)side * side, sizeof *points);
    uint32_t *corners = calloc((size_t)cells * cells, 6 * sizeof *corners);
    uint32_t used = 0;
    for (uint32_t i = 0; points && corners && i < side * side; i++) {
        uint32_t row = i / side;
        points[i] = (zoe_vec3){(float)(i % side), 0, (float)row};
        const uint32_t offsets[6] = {0, side, 1, 1, side, side + 1};
        for (uint32_t k = 0; k < 6 && row < cells && i % side < cells; k++)
            corners[used++] = i + offsets[k];
    }
    zoe_status status =
        zoe_shape_create_mesh(engine, points, side * side, corners, used / 3, sheet);
    free(points);
    free(corners);
    return status;
}

static zoe_world *drop_on_sheet(bench_state *state, zoe_engine *engine, uint32_t cells) {
    zoe_world *world = NULL;
    zoe_edits *edits = NULL;
    zoe_shape *sheet = NULL;
    zoe_shape *ball = NULL;
    bench_ok(state, zoe_world_create(engine, NULL, &world));
    bench_ok(state, zoe_edits_create(engine, world, 0, &edits));
    bench_ok(state, make_sheet(engine, cells, &sheet));
    bench_ok(state, zoe_shape_create_sphere(engine, 0.4F, &ball));
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.shape = sheet;
    desc.motion = ZOE_MOTION_STATIC;
    bench_ok(state, zoe_spawn(edits, &desc, NULL));
    desc.shape = ball;
    desc.motion = ZOE_MOTION_DYNAMIC;
    desc.flags = ZOE_BODY_NEVER_SLEEP;
    for (int i = 0; i < FALLING_BODIES; i++) {
        div_t place = div(i, 20);
        desc.position = (zoe_position){2.3 + place.rem, 0.5, 2.4 + place.quot};
        bench_ok(state, zoe_spawn(edits, &desc, NULL));
    }
    for (int tick = 0; tick < KEPT_TICKS; tick++)
        bench_ok(state, zoe_advance(engine, &world, edits));
    zoe_shape_release(sheet);
    zoe_shape_release(ball);
    zoe_edits_destroy(edits);
    return world;
}

/* The same balls on a small mesh and on a huge one, with every world kept and asked something. */
static void keep_ticks(bench_state *state, const void *argument) {
    uint32_t cells = *(const uint32_t *)argument;
    zoe_engine *engine = bench_engine(state, 1, ZOE_SIMD_AUTO);
    zoe_world *kept[KEPT_TICKS + 1] = {drop_on_sheet(state, engine, cells)};
    uint64_t before = zoe_engine_memory(engine);
    const zoe_ray down = {{5, 5, 5}, {0, -1, 0}, 10};
    for (int tick = 0; bench_next(state) && tick < KEPT_TICKS; tick++) {
        zoe_hit hit;
        double start = bench_now();
        bench_ok(state, zoe_tick(engine, kept[tick], NULL, &kept[tick + 1]));
        bench_ok(state, zoe_world_cast_ray(kept[tick + 1], &down, NULL, &hit));
        bench_took(state, bench_now() - start);
    }
    bench_counter(state, "bytes_per_kept_tick",
                  (double)(zoe_engine_memory(engine) - before) / KEPT_TICKS);
    for (int tick = 0; tick <= KEPT_TICKS; tick++)
        zoe_world_release(kept[tick]);
    zoe_engine_destroy(engine);
}

static void register_rays(const ray_case *one) {
    const char *aim = one->slant > 0 ? "across" : "down";
    bench_register(rays_zoetrope, one, sizeof *one, 1, "rays/zoetrope/%s/tick:%u/threads:%u", aim,
                   one->ticks, one->threads);
    if (bench_has_peer("jolt_rays"))
        bench_register(rays_jolt, one, sizeof *one, 1, "rays/jolt/%s/tick:%u/threads:%u", aim,
                       one->ticks, one->threads);
}

BENCH_SUITE(ray_cases) {
    const bench_scene *terrain = bench_find_scene("terrain");
    for (uint32_t i = 0; terrain && i < 4; i++)
        register_rays(&(ray_case){terrain, plan.most_threads, plan.quick ? 10000 : 1000000,
                                  i < 2 ? 0 : terrain->ticks, (float)(i % 2)});
    const uint32_t sides[] = {25, plan.quick ? 100 : 708};
    for (size_t i = 0; i < 2; i++)
        bench_register(keep_ticks, &sides[i], sizeof sides[i], KEPT_TICKS,
                       "kept_mesh/zoetrope/triangles:%u", 2 * sides[i] * sides[i]);
}
