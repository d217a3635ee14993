/* The order in which to cast a large batch of rays.
 *
 * Scattered rays spend most of their time waiting for memory. Taken by where they start and which
 * way they go, each finds in the cache what the one before it read. No answer depends on it. */
#ifndef ZOE_QUERY_RAY_ORDER_H
#define ZOE_QUERY_RAY_ORDER_H

#include "base/engine.h"

#include <zoetrope/query.h>

/* Indices of checked rays, in the scratch of an engine that the caller has claimed. NULL if they
 * are too few to gain by it, or if there is no memory. */
const uint32_t *zoe__order_rays(zoe_engine *engine, const zoe_ray *rays, uint32_t count);

#endif
