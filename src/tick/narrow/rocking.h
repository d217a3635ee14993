/* The arms of a lopsided body that rocks or rolls on a curved side. */
#ifndef ZOE_TICK_NARROW_ROCKING_H
#define ZOE_TICK_NARROW_ROCKING_H

#include "tick/common/laws.h"

/* Takes a new contact's arms from where such a body's centre of mass will be, ROCKING_LEAD into the
 * step. Returns whether either body is one: the manifold must then not be kept. `partner` is NULL
 * for the boundary. */
bool zoe__lead_arms(const step_laws *laws, const body *owner, const body *partner, contact *c);

#endif
