/* Which manifolds a one-way body lets stand. */
#ifndef ZOE_TICK_BROAD_ONE_WAY_H
#define ZOE_TICK_BROAD_ONE_WAY_H

#include "world/body.h"

/* Whether the pair passes through a manifold from `a` to `b`, either of which may be one-way. `old`
 * are the contacts that `a` had with `b` in the step before. */
bool zoe__passes_through(const body *a, const body *b, const manifold *found, const contact *old,
                         uint32_t old_count);

#endif
