/* The vertices of every soft body over a run, gathered for --gltf. A body at rest adds no poses. */
#ifndef ZOE_CLI_SOFT_FILM_H
#define ZOE_CLI_SOFT_FILM_H

#include "cli/census.h"

/* A longer run is shown by several meshes in turn: WebGL promises only 256 layers for the targets
 * of one, and the weights grow with the square of their number. */
enum {
    POSES_A_MESH = 250
};

typedef struct soft_pose {
    float first_seen, last_seen; /* It stays so from one to the other. */
    zoe_vec3 *vertices;
} soft_pose;

typedef struct soft_track {
    zoe_body_id body;
    zoe_shape *shape;
    uint32_t vertex_count;
    float vanished; /* When it was first missed; 0 if never. */
    soft_pose *poses;
    size_t count;
    size_t capacity;
} soft_track;

typedef struct soft_film {
    soft_track *tracks;
    size_t count;
    uint64_t bytes;
} soft_film;

/* The soft bodies are those of the first frame, at 0 seconds, since no script spawns one. */
bool add_soft_frame(soft_film *reel, const zoe_world *world, const census *bodies, float seconds);

void free_soft_film(soft_film *reel);

#endif
