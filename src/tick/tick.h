/* A tick: tick.c lists its phases, and each phase's header says what it reads and makes. */
#ifndef ZOE_TICK_TICK_H
#define ZOE_TICK_TICK_H

#include "tick/common/workspace.h"
#include "world/draft.h"

/* Applies the edits, which may be NULL, and moves a draft that has just been started by one tick.
 */
zoe_status zoe__tick(const workspace *work, const zoe_edits *edits, draft *d);

#endif
