/* Cutting a face of a model into triangles. */
#ifndef ZOE_SCENE_POLYGON_H
#define ZOE_SCENE_POLYGON_H

#include "scene/refuse.h"

/* Writes three points for each of `count` - 2 triangles, which go round as the polygon does. It may
 * be concave, and may reach a hole along a doubled edge. `corners` is overwritten. */
zoe_status zoe__scene_cut_polygon(zoe_vec3 *corners, size_t count, zoe_vec3 *triangles);

#endif
