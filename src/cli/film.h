/* The poses of every body over a run, gathered for --gltf. glTF stores each body's motion in one
 * piece, so nothing can be written until the run is over. A body at rest adds no keys. */
#ifndef ZOE_CLI_FILM_H
#define ZOE_CLI_FILM_H

#include "cli/soft_film.h"

typedef struct keyframe {
    float seconds;
    zoe_vec3 position;
    zoe_quat rotation;
} keyframe;

typedef struct track {
    zoe_body_id body;
    zoe_shape *shape;
    uint32_t motion;
    bool sensor;
    float last_seen;
    float vanished; /* When it was first missed; 0 if never. */
    keyframe *keys; /* The first is from when it appeared. */
    size_t count;
    size_t capacity;
} track;

typedef struct film {
    track *tracks; /* By rising id. */
    size_t count;
    size_t capacity;
    soft_film soft;
    uint64_t first_tick;
    uint64_t frames;
    uint64_t keys;
    float seconds; /* Of the latest frame. */
} film;

/* A body that is new must have a higher id than all before it, as a script's spawns do. */
bool add_frame(film *reel, const zoe_world *world, const census *bodies);

void free_film(film *reel);

#endif
