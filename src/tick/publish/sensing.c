/* Most of the work is shared out by awake body. A sensor among thousands of resting bodies would
 * then be one worker's, so the work of such a crowded sensor is shared out by resting body. */
#include "tick/publish/sensing.h"

#include "base/error.h"
#include "tick/common/crowding.h"
#include "tick/publish/crowd_changes.h"
#include "tick/publish/events.h"
#include "world/overlaps.h"

#include <inttypes.h>

enum {
    CROWD = 1024
};

typedef struct crowd_search {
    const event_job *job;
    bool *crowded;
    uint32_t *sensors; /* The crowded ones, in any order. */
    atomic_uint count;
} crowd_search;

static bool holds_crowd(const tree_node *root, const aabb *within) {
    tree_walk walk;
    walk_start(&walk, root);
    uint32_t count = 0;
    while (count < CROWD && walk_next(&walk, within))
        count++;
    return count == CROWD;
}

static bool is_crowded(const event_job *job, uint32_t index) {
    const zoe_world *world = job->draft->world;
    const passage way = passage_at(job->outcome, index);
    if (!way.last->traits->sensor || is_lost(&job->outcome->step->moved, index))
        return false;
    const aabb bounds = zoe__passage_bounds(&way);
    return holds_crowd(zoe__tree_with_major(world->overlaps, way.last->id), NULL) ||
           holds_crowd(world->places[RESTING_SLEEPER], &bounds) ||
           holds_crowd(world->places[RESTING_SOLID], &bounds);
}

static void find_crowded(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    crowd_search *search = job;
    for (uint32_t i = first; i < end; i++) {
        search->crowded[i] = is_crowded(search->job, i);
        if (search->crowded[i])
            search->sensors[atomic_fetch_add_explicit(&search->count, 1, memory_order_relaxed)] = i;
    }
}

/* Sensor events go straight to the draft's list, from `first` on. */
typedef struct sensing {
    const workspace *work;
    draft *draft;
    uint32_t first;
    uint64_t most;
} sensing;

static zoe_status report_all(const sensing *s, uint32_t count, event_source source,
                             const void *job) {
    list *events = &s->draft->events;
    event_sink found;
    TRY(zoe__collect(s->work, count, source, job, s->most, &found));
    if (found.count == 0)
        return ZOE_OK;
    if ((uint64_t)events->count - s->first + found.count > s->most)
        return FAIL(ZOE_ERROR_LIMIT,
                    "too many bodies overlap: more than %" PRIu64 " pairs would raise events",
                    s->most);
    zoe_event *room = list_extend(s->work->scratch, events, found.count, sizeof *room);
    if (!room)
        return FAIL_MEMORY();
    memcpy(room, found.events, found.count * sizeof *room);
    return ZOE_OK;
}

static zoe_status report_leaves(const sensing *s, crowd_job crowd, const tree_node *root,
                                const aabb *within, event_source source) {
    crowd.leaves = zoe__tree_gather(s->work->engine, root, (leaf_filter){.within = within});
    return report_all(s, crowd.leaves.count, source, &crowd);
}

static zoe_status report_crowd(const sensing *s, const event_job *job, uint32_t index) {
    const zoe_world *world = s->draft->world;
    crowd_job crowd = {.job = job, .sensor = index};
    const passage way = passage_at(job->outcome, index);
    if (zoe__find_crowd_changes(s->draft, &way, &crowd.leaves))
        return report_all(s, crowd.leaves.count, zoe__crowd_changes, &crowd);
    const aabb bounds = zoe__passage_bounds(&way);
    TRY(report_leaves(s, crowd, zoe__tree_with_major(world->overlaps, way.last->id), NULL,
                      zoe__crowd_exits));
    TRY(report_leaves(s, crowd, world->places[RESTING_SLEEPER], &bounds, zoe__crowd_entries));
    return report_leaves(s, crowd, world->places[RESTING_SOLID], &bounds, zoe__crowd_entries);
}

zoe_status zoe__update_overlaps(const workspace *work, const tick_outcome *outcome, draft *d) {
    if (!outcome->step->sensor_pairs.start && !d->world->overlaps &&
        !d->world->places[RESTING_SENSOR])
        return ZOE_OK;
    uint32_t count = outcome->step->moved.count;
    event_job job = {.outcome = outcome, .draft = d};
    for (uint32_t i = 0;
         outcome->again->bodies && outcome->bounds->any_sensor && i < outcome->old->count; i++)
        if (outcome->old->awake[i].traits->sensor)
            list_add(work->scratch, &job.sensors, &i, sizeof i);

    crowd_search search = {.job = &job};
    if (outcome->bounds->any_sensor && d->world->resting_count >= CROWD) {
        job.crowded = search.crowded = TAKE(work, bool, count);
        search.sensors = TAKE(work, uint32_t, count);
        if (!search.crowded || !search.sensors)
            return FAIL_MEMORY();
        zoe__pmap(work->team, count, BODY_GRAIN, find_crowded, &search);
    }
    /* Every overlap is free to end. */
    const sensing s = {work, d, d->events.count,
                       most_contacts(count + d->world->resting_count) + d->world->overlap_count};
    TRY(report_all(&s, count, zoe__sensor_events, &job));
    uint32_t crowded = search.sensors ? search.count : 0;
    work->team->solo &= crowded == 0;
    for (uint32_t k = 0; k < crowded; k++)
        TRY(report_crowd(&s, &job, search.sensors[k]));
    if (crowded > 0)
        zoe__note_crowded_sensors(d, outcome, search.sensors, crowded);
    if (d->events.count > s.first)
        zoe__world_update_overlaps(work->engine, d->world, (zoe_event *)d->events.items + s.first,
                                   d->events.count - s.first);
    return ZOE_OK;
}
