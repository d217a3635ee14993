#include "cli/census.h"

#include <stdlib.h>

#include "cli/complain.h"

bool take_census(const zoe_world *world, census *bodies) {
    size_t count = zoe_world_body_count(world);
    if (count >= bodies->capacity) {
        free_census(bodies);
        bodies->capacity = count + count / 8 + 1;
        bodies->ids = calloc(bodies->capacity, sizeof *bodies->ids);
        bodies->states = calloc(bodies->capacity, sizeof *bodies->states);
        if (!bodies->ids || !bodies->states)
            return COMPLAIN("out of memory");
    }
    return succeeded(zoe_world_bodies(world, bodies->ids, count, &bodies->count), NULL) &&
           succeeded(zoe_world_states(world, bodies->ids, count, bodies->states), NULL);
}

void free_census(census *bodies) {
    free(bodies->ids);
    free(bodies->states);
    *bodies = (census){0};
}
