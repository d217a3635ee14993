/* Making one vertex of equal points. */
#ifndef ZOE_SCENE_WELD_H
#define ZOE_SCENE_WELD_H

#include "scene/refuse.h"

/* Keeps the first of each set of equal points, in their order, at the start of `points`.
 * `numbers[i]` gets the new place of point i. */
zoe_status zoe__scene_weld(zoe_vec3 *points, uint32_t count, uint32_t *numbers, uint32_t *kept);

#endif
