/* Gathering events from a parallel pass, in the order of the bodies that raise them. */
#ifndef ZOE_TICK_COMMON_COLLECT_H
#define ZOE_TICK_COMMON_COLLECT_H

#include "tick/common/workspace.h"

#include <zoetrope/events.h>

enum {
    EVENT_RUN = 64 /* The most items that a source is given at once. */
};

typedef struct event_sink {
    zoe_event *events; /* NULL while they are only being counted. */
    uint32_t count;
} event_sink;

static inline void sink_add(event_sink *sink, zoe_event event) {
    if (sink->events)
        sink->events[sink->count] = event;
    sink->count++;
}

/* Must be pure: a run of bodies that raises any event is visited twice. */
typedef void (*event_source)(const void *job, uint32_t first, uint32_t end, event_sink *sink);

/* Into scratch. Fails with ZOE_ERROR_LIMIT, before it takes room, if there are more than `most`. */
zoe_status zoe__collect(const workspace *work, uint32_t count, event_source source, const void *job,
                        uint64_t most, event_sink *found);

#endif
