/* Sensing: reports what enters and leaves sensors, and updates the draft's overlaps to match. */
#ifndef ZOE_TICK_PUBLISH_SENSING_H
#define ZOE_TICK_PUBLISH_SENSING_H

#include "tick/publish/publish.h"

zoe_status zoe__update_overlaps(const workspace *work, const tick_outcome *outcome, draft *d);

#endif
