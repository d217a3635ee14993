/* Gathering events from a parallel pass, in the order of the bodies that raise them. */
#ifndef ZOE_TICK_COLLECT_H
#define ZOE_TICK_COLLECT_H

#include "tick/tick.h"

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
typedef void (*event_source)(const tick *t, uint32_t first, uint32_t end, event_sink *sink);

/* Into scratch. Empty if memory ran out. */
event_sink zoe__collect(const tick *t, event_source source);

/* The sources. A contact event that is out of id order has `reserved` set. */
void zoe__contact_events(const tick *t, uint32_t first, uint32_t end, event_sink *sink);
void zoe__sensor_events(const tick *t, uint32_t first, uint32_t end, event_sink *sink);

#endif
