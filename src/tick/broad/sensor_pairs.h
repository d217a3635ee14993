/* Find sensor pairs: of the pairs that were found, those of a sensor and another body whose extents
 * meet. Each is kept once, and the rest become NO_INDEX. The list is all NULL if no sensor is
 * awake. */
#ifndef ZOE_TICK_BROAD_SENSOR_PAIRS_H
#define ZOE_TICK_BROAD_SENSOR_PAIRS_H

#include "tick/broad/pairs.h"

zoe_status zoe__find_sensor_pairs(const workspace *work, const body_set *bodies,
                                  const bounds_set *bounds, const pair_list *pairs,
                                  pair_list *sensor_pairs);

#endif
