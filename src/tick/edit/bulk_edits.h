/* Long runs of edits that steer a crowd, made in parallel. */
#ifndef ZOE_TICK_BULK_EDITS_H
#define ZOE_TICK_BULK_EDITS_H

#include "world/edit_kinds.h"

/* Edits of one kind, with rising ids. */
typedef struct bulk_run {
    uint32_t count;
    const bool *left; /* For each: it has not been made. NULL if none has. */
} bulk_run;

/* Makes what it can of the run that starts at `first`, of at most `most` edits. Those are edits of
 * awake bodies that affect nothing else, so the rest can still be made in their order. */
bulk_run zoe__edit_in_bulk(draft *d, const edit *first, size_t most);

#endif
