/* Boxes for crowds that are too far apart to share an origin in floats.
 *
 * Whether two boxes meet depends only on the order of their sides along each axis. So the sides are
 * sorted as doubles, and the empty stretches between them are cut short. */
#ifndef ZOE_TICK_BROAD_CLOSE_GAPS_H
#define ZOE_TICK_BROAD_CLOSE_GAPS_H

#include "tick/broad/swept_bounds.h"

/* The boxes meet wherever the bodies' extents do. It costs three sorts, on one thread. False if
 * memory ran out. */
bool zoe__close_gaps(const workspace *work, const body_set *bodies, const swept_bounds *swept,
                     quad_bounds *boxes);

#endif
