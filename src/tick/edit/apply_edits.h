/* The first phase of a tick, and the whole of zoe_apply. */
#ifndef ZOE_TICK_APPLY_EDITS_H
#define ZOE_TICK_APPLY_EDITS_H

#include "world/draft.h"

/* Makes the edits, which may be NULL, and merges the draft. It also rescales the carried impulses
 * to a new substep, cuts those that the edits leave unopposed, and lays to rest the bodies that
 * start asleep. */
zoe_status zoe__apply_edits(draft *d, const zoe_edits *edits);

/* Gives the new world copies of its awake bodies' contacts, less those with bodies that have gone,
 * whose end it can report. A tick needs no such step unless it loses a body or cuts impulses. */
void zoe__keep_contacts(draft *d, bool report);

#endif
