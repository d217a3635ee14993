/* Laying to rest the bodies that were spawned to start asleep, once all the edits are made. */
#ifndef ZOE_TICK_EDIT_START_ASLEEP_H
#define ZOE_TICK_EDIT_START_ASLEEP_H

#include "world/draft.h"

/* The draft is merged before and after. No body keeps MARK_DROWSY. */
zoe_status zoe__start_asleep(draft *d);

#endif
