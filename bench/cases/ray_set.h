/* The rays that both engines are timed on. They start above the floor of the terrain scene's bowl.
 */
#ifndef ZOE_BENCH_RAY_SET_H
#define ZOE_BENCH_RAY_SET_H

#include <stdint.h>

typedef struct bench_ray {
    float origin[3], travel[3];
} bench_ray;

/* From -1 to 1. */
static inline float ray_dice(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (float)(*state >> 40) / 8388608 - 1;
}

/* With a `slant` of 0 a ray goes straight down. With 1 it is aimed at any point of the bowl, whose
 * half width is `half`, and so tends to graze much before it hits. */
static inline bench_ray next_ray(uint64_t *state, float half, float slant) {
    bench_ray ray;
    ray.origin[1] = 15 + 5 * ray_dice(state);
    ray.travel[1] = -2 * ray.origin[1];
    for (int axis = 0; axis < 3; axis += 2) {
        ray.origin[axis] = 0.7F * half * ray_dice(state);
        ray.travel[axis] = 2 * slant * (half * ray_dice(state) - ray.origin[axis]);
    }
    return ray;
}

#endif
