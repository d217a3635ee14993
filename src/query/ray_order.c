#include "query/ray_order.h"

#include "base/sort.h"
#include "query/index.h"

enum {
    LEAST_ORDERED = 32768,
    SAMPLES = 256,
    PLACE_BITS = 4, /* For each axis. */
    AIM_BITS = 2,
    KEYS = 1 << 3 * (PLACE_BITS + AIM_BITS)
};

typedef struct ray_grid {
    const zoe_ray *rays;
    uint32_t *keys;
    vec3 low;    /* From the first ray's origin. */
    float scale; /* Cells in a metre. */
} ray_grid;

static uint32_t code_within(vec3 cell, uint32_t bits) {
    return morton_code(v3_min(v3_max(cell, v3_all(0)), v3_all((float)((1U << bits) - 1))));
}

static void make_keys(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const ray_grid grid = *(const ray_grid *)job;
    for (uint32_t i = first; i < end; i++) {
        const zoe_ray *ray = &grid.rays[i];
        vec3 place =
            v3_scale(v3_sub(dv3_sub(ray->origin, grid.rays->origin), grid.low), grid.scale);
        vec3 aim = v3_scale(ray->direction, 1 / max_f(v3_largest(v3_abs(ray->direction)), 1e-30F));
        aim = v3_scale(v3_add(aim, v3_all(1)), 1 << (AIM_BITS - 1));
        grid.keys[i] = code_within(place, PLACE_BITS) << 3 * AIM_BITS | code_within(aim, AIM_BITS);
    }
}

const uint32_t *zoe__order_rays(zoe_engine *engine, const zoe_ray *rays, uint32_t count) {
    uint32_t *keys =
        count >= LEAST_ORDERED ? zoe__arena_take(&engine->scratch, count, sizeof *keys) : NULL;
    if (!keys)
        return NULL;
    aabb span = aabb_empty();
    for (uint32_t i = 0; i < count; i += count / SAMPLES) {
        vec3 at = dv3_sub(rays[i].origin, rays->origin);
        span = aabb_union(span, (aabb){at, at});
    }
    float size = max_f(v3_largest(v3_sub(span.max, span.min)), 1e-3F);
    ray_grid grid = {rays, keys, span.min, (1 << PLACE_BITS) / size};
    zoe__pmap(&engine->team, count, 4096, make_keys, &grid);
    groups sorted;
    return zoe__group_by(engine, &engine->scratch, keys, count, KEYS, &sorted) ? sorted.order
                                                                               : NULL;
}
