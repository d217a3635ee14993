/* --gltf: a node for each body, a mesh for each shape and colour, and one animation. */
#ifndef ZOE_CLI_GLTF_H
#define ZOE_CLI_GLTF_H

#include <zoetrope/scene.h>

#include "cli/film.h"
#include "cli/output.h"

/* `scene` gives the nodes their names, and may be NULL. */
bool write_gltf(const output *out, const film *reel, const zoe_scene *scene);

#endif
