#include "cli/census.h"

#include <stdlib.h>
#include <zoetrope/scene.h>
#include <zoetrope/soft.h>

#include "cli/complain.h"

bool take_census(const zoe_world *world, census *bodies) {
    size_t count = zoe_world_body_count(world);
    if (count >= bodies->capacity) {
        free_census(bodies);
        bodies->capacity = count + count / 8 + 1;
        bodies->ids = calloc(bodies->capacity, sizeof *bodies->ids);
        bodies->states = calloc(bodies->capacity, sizeof *bodies->states);
        bodies->soft_ids = calloc(bodies->capacity, sizeof *bodies->soft_ids);
        if (!bodies->ids || !bodies->states || !bodies->soft_ids)
            return COMPLAIN("out of memory");
    }
    if (!succeeded(zoe_world_bodies(world, bodies->ids, count, &count), NULL))
        return false;
    bodies->count = bodies->soft_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (zoe_world_vertex_count(world, bodies->ids[i]) > 0)
            bodies->soft_ids[bodies->soft_count++] = bodies->ids[i];
        else
            bodies->ids[bodies->count++] = bodies->ids[i];
    }
    return succeeded(zoe_world_states(world, bodies->ids, bodies->count, bodies->states), NULL);
}

uint64_t soft_number(zoe_body_id body) {
    const uint64_t place = body - ZOE_SCENE_FIRST_SOFT_ID;
    return place < ZOE_MAX_SCENE_ITEMS ? place : body;
}

void free_census(census *bodies) {
    free(bodies->ids);
    free(bodies->states);
    free(bodies->soft_ids);
    *bodies = (census){0};
}
