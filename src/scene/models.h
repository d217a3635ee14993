/* Model files. assimp parses them; placing, cutting polygons and welding are done here, in double
 * and in a fixed order, so that they add no rounding that depends on the machine. */
#ifndef ZOE_SCENE_MODELS_H
#define ZOE_SCENE_MODELS_H

#include "scene/loader.h"

/* Fills in the points of a hull, or the points and triangles of a mesh, by `desc->type`. They last
 * until the load ends. A refusal's message has the cause alone. */
zoe_status zoe__scene_read_model(loader *load, const char *path, zoe_shape_desc *desc);

#endif
