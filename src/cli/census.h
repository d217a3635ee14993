/* The ids and states of all of a world's bodies, in arrays that are reused from tick to tick. */
#ifndef ZOE_CLI_CENSUS_H
#define ZOE_CLI_CENSUS_H

#include <zoetrope/world.h>

typedef struct census {
    zoe_body_id *ids; /* Rising. */
    zoe_body_state *states;
    size_t count;
    size_t capacity;
    zoe_body_id *soft_ids; /* Soft bodies are here, and not among the others. */
    size_t soft_count;
} census;

bool take_census(const zoe_world *world, census *bodies);
void free_census(census *bodies);

/* A soft body's place in its scene's list, or its id if it is from no scene. */
uint64_t soft_number(zoe_body_id body);

#endif
