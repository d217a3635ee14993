/* A cheap proof that a body overlaps a sensor, which most of those in a large one allow. */
#ifndef ZOE_TICK_PUBLISH_ENCLOSURE_H
#define ZOE_TICK_PUBLISH_ENCLOSURE_H

#include "geometry/manifold.h"

/* True only if some point of `inner` is so deep in `outer` that zoe__shapes_overlap is sure to find
 * them overlapping. False proves nothing. */
bool zoe__surely_overlap(const placed_shape *outer, const placed_shape *inner);

/* The same for every shape within a box, in the world's coordinates. */
bool zoe__surely_encloses(const placed_shape *outer, const aabb *box);

#endif
