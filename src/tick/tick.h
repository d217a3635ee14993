/* A tick: tick.c lists its phases, and each phase's header says what it reads and makes. */
#ifndef ZOE_TICK_TICK_H
#define ZOE_TICK_TICK_H

#include "tick/common/workspace.h"
#include "world/draft.h"

/* Applies the edits, which may be NULL, and moves a draft that has just been started by one tick.
 */
zoe_status zoe__tick(const workspace *work, const zoe_edits *edits, draft *d);

/* What follows the edits in that: the phases, and then the count and the world's origin. */
zoe_status zoe__pass_time(const workspace *work, draft *d);
void zoe__end_tick(const zoe_edits *edits, draft *d);

/* The same as a tick, with the help of one that was run before. */
zoe_status zoe__tick_again(const workspace *work, const zoe_edits *edits, const zoe_past_tick *past,
                           draft *d);

#endif
