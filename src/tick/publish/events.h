/* The events of a step, each kind as an event_source whose job is an event_job. */
#ifndef ZOE_TICK_PUBLISH_EVENTS_H
#define ZOE_TICK_PUBLISH_EVENTS_H

#include "tick/common/collect.h"
#include "tick/publish/publish.h"

typedef struct event_job {
    const tick_outcome *outcome;
    const draft *draft;
    list sensors;        /* Of the indices of the awake ones, if any body took the tick again. */
    const bool *crowded; /* By body, or NULL: sensors whose overlaps are left to a crowd_job. */
} event_job;

void zoe__contact_events(const void *job, uint32_t first, uint32_t end, event_sink *sink);
void zoe__sensor_events(const void *job, uint32_t first, uint32_t end, event_sink *sink);

/* The sources for one crowded sensor, whose items are leaves: its overlaps, or resting bodies. */
typedef struct crowd_job {
    const event_job *job;
    uint32_t sensor;
    leaf_list leaves;
} crowd_job;

void zoe__crowd_exits(const void *job, uint32_t first, uint32_t end, event_sink *sink);
void zoe__crowd_entries(const void *job, uint32_t first, uint32_t end, event_sink *sink);
/* Both of those, for resting bodies. */
void zoe__crowd_changes(const void *job, uint32_t first, uint32_t end, event_sink *sink);

static inline bool is_lost(const moved_bodies *moved, uint32_t index) {
    return notes_at(moved->notes, index) & MOVED_LOST;
}

#endif
