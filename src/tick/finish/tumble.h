/* The gyroscopic term. */
#ifndef ZOE_TICK_FINISH_TUMBLE_H
#define ZOE_TICK_FINISH_TUMBLE_H

#include "world/body.h"

/* Turns a body whose moments differ as a free body turns, keeping its angular momentum. `turn` and
 * `spin` are as if its inertia had stayed as it was at the start of the tick. Returns the new
 * rotation and sets the new spin. */
quad zoe__tumble(const principal_inertia *inertia, quad rotation, quad turn, float most_gain,
                 quad *spin);

#endif
