/* Finding the few among many, in parallel. */
#ifndef ZOE_TICK_COMMON_SELECT_H
#define ZOE_TICK_COMMON_SELECT_H

#include "tick/common/workspace.h"

typedef struct selection {
    const uint32_t *indices; /* Rising. */
    uint32_t count;
} selection;

/* Writes those from `first` up to `end` that it wants, in order, and returns how many. */
typedef uint32_t (*selector)(const void *job, uint32_t first, uint32_t end, uint32_t *chosen);

/* `room` is for `count` indices. If the scratch fails, none is selected. */
selection zoe__select(const workspace *work, uint32_t count, selector choose, const void *job,
                      uint32_t *room);

#endif
