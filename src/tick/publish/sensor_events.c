/* Sensor events, from the poses at the end of the tick and the ways there. A body that has passed
 * right through a sensor enters it in this tick, and so leaves it in the next. Only pairs with an
 * awake body can change, so falling asleep inside a sensor is not leaving it. Sensors do not sense
 * each other, nor does a static one sense static bodies. */
#include "tick/broad/pair_tests.h"
#include "tick/publish/crossings.h"
#include "tick/publish/enclosure.h"
#include "tick/publish/events.h"

static bool may_sense(const body *sensor, const body *other) {
    return sensor->traits->sensor && !other->traits->sensor &&
           filters_meet(sensor->traits, other->traits) &&
           !(body_is_static(sensor) && body_is_static(other));
}

static bool senses(const body *sensor, const body *other) {
    placed_shape a = body_placed(sensor);
    placed_shape b = body_placed(other);
    return may_sense(sensor, other) && (zoe__surely_overlap(&a, &b) || zoe__shapes_overlap(&a, &b));
}

static void check_entry(const event_job *job, passage x, passage y, event_sink *sink) {
    const body *sensor = x.last->traits->sensor ? x.last : y.last;
    const body *other = x.last->traits->sensor ? y.last : x.last;
    const overlap *known = (const overlap *)zoe__tree_find(job->draft->world->overlaps, KEY_BOTH,
                                                           sensor->id, other->id);
    if (!(known && known->major_is_sensor) && may_sense(sensor, other) &&
        (senses(sensor, other) ||
         (sensor == x.last ? zoe__passages_cross(&x, &y) : zoe__passages_cross(&y, &x))))
        sink_add(sink, event_of(ZOE_EVENT_SENSOR_ENTER, sensor->id, other->id));
}

static void check_exit(const event_job *job, const body *b, const tree_leaf *leaf,
                       event_sink *sink) {
    const moved_bodies *moved = &job->outcome->step->moved;
    const body *awake = moved->bodies;
    bool is_sensor = ((const overlap *)leaf)->major_is_sensor;
    uint32_t at = zoe__lower_bound(awake, moved->count, leaf->minor, 0);
    bool partner_awake = at < moved->count && awake[at].id == leaf->minor;
    if (partner_awake && (is_sensor || is_lost(moved, at)))
        return; /* The other body looks at this pair, or is about to be removed. */
    const resting_body *record =
        partner_awake ? NULL : world_resting(job->draft->world, leaf->minor);
    if (!partner_awake && !record)
        return; /* Only part of the world is taking this tick. */
    const body *partner = record ? &record->body : &awake[at];
    const body *sensor = is_sensor ? b : partner;
    const body *other = is_sensor ? partner : b;
    if (!senses(sensor, other))
        sink_add(sink, event_of(ZOE_EVENT_SENSOR_LEAVE, sensor->id, other->id));
}

static void find_exits(const event_job *job, const body *b, event_sink *sink) {
    tree_walk walk;
    walk_start(&walk, zoe__tree_with_major(job->draft->world->overlaps, b->id));
    for (const tree_leaf *leaf = walk_next(&walk, NULL); leaf; leaf = walk_next(&walk, NULL))
        check_exit(job, b, leaf, sink);
}

static void find_resting_entries(const event_job *job, uint32_t index, resting_kind kind,
                                 event_sink *sink) {
    const tree_node *root = job->draft->world->places[kind];
    if (!root)
        return;
    const passage way = passage_at(job->outcome, index);
    aabb bounds = zoe__passage_bounds(&way);
    tree_walk walk;
    walk_start(&walk, root);
    for (const tree_leaf *leaf = walk_next(&walk, &bounds); leaf; leaf = walk_next(&walk, &bounds))
        check_entry(job, way, passage_at_rest(&resting_of(leaf)->body), sink);
}

static void find_awake_entries(const event_job *job, uint32_t index, event_sink *sink) {
    const moved_bodies *moved = &job->outcome->step->moved;
    const pair_list *pairs = &job->outcome->step->sensor_pairs;
    for (uint32_t k = pairs->start[index]; k < pairs->start[index + 1]; k++) {
        uint32_t j = pairs->partners[k];
        if (j != NO_INDEX && !is_lost(moved, j))
            check_entry(job, passage_at(job->outcome, index), passage_at(job->outcome, j), sink);
    }
}

/* The awake sensors that a body was knocked towards, and so has no pair with. */
static void find_stray_entries(const event_job *job, uint32_t index, event_sink *sink) {
    const tick_outcome *outcome = job->outcome;
    const passage way = passage_at(outcome, index);
    if (!way.retaken || !way.retaken->strayed || way.last->traits->sensor)
        return;
    const swept_bounds *bounds = outcome->bounds->items;
    const swept_bounds reach = {.extent = way.retaken->reach};
    const uint32_t *sensors = job->sensors.items;
    for (uint32_t k = 0; k < job->sensors.count; k++) {
        const swept_body sensor = {&outcome->old->awake[sensors[k]], &bounds[sensors[k]]};
        const swept_body own = {way.first, &bounds[index]};
        bool paired = index < sensors[k] ? extents_meet(own, sensor) : extents_meet(sensor, own);
        if (!paired && extents_meet((swept_body){way.first, &reach}, sensor) &&
            !is_lost(&outcome->step->moved, sensors[k]))
            check_entry(job, way, passage_at(outcome, sensors[k]), sink);
    }
}

void zoe__sensor_events(const void *job, uint32_t first, uint32_t end, event_sink *sink) {
    const tick_outcome *outcome = ((const event_job *)job)->outcome;
    const bool *crowded = ((const event_job *)job)->crowded;
    for (uint32_t i = first; i < end; i++) {
        const body *b = &outcome->step->moved.bodies[i];
        if (is_lost(&outcome->step->moved, i))
            continue;
        if (outcome->step->sensor_pairs.start)
            find_awake_entries(job, i, sink);
        find_stray_entries(job, i, sink);
        if (crowded && crowded[i])
            continue;
        find_exits(job, b, sink);
        find_resting_entries(job, i, b->traits->sensor ? RESTING_SLEEPER : RESTING_SENSOR, sink);
        if (b->traits->sensor)
            find_resting_entries(job, i, RESTING_SOLID, sink);
    }
}

void zoe__crowd_exits(const void *job, uint32_t first, uint32_t end, event_sink *sink) {
    const crowd_job *crowd = job;
    const body *sensor = &crowd->job->outcome->step->moved.bodies[crowd->sensor];
    for (uint32_t i = first; i < end; i++)
        check_exit(crowd->job, sensor, crowd->leaves.items[i], sink);
}

void zoe__crowd_entries(const void *job, uint32_t first, uint32_t end, event_sink *sink) {
    const crowd_job *crowd = job;
    const passage way = passage_at(crowd->job->outcome, crowd->sensor);
    for (uint32_t i = first; i < end; i++)
        check_entry(crowd->job, way, passage_at_rest(&resting_of(crowd->leaves.items[i])->body),
                    sink);
}

void zoe__crowd_changes(const void *job, uint32_t first, uint32_t end, event_sink *sink) {
    const crowd_job *crowd = job;
    const passage way = passage_at(crowd->job->outcome, crowd->sensor);
    const aabb bounds = zoe__passage_bounds(&way);
    const tree_node *overlaps =
        zoe__tree_with_major(crowd->job->draft->world->overlaps, way.last->id);
    for (uint32_t i = first; i < end; i++) {
        const tree_leaf *record = crowd->leaves.items[i];
        const tree_leaf *known = zoe__tree_find(overlaps, KEY_BOTH, way.last->id, record->minor);
        if (known)
            check_exit(crowd->job, way.last, known, sink);
        if (aabb_meets(&record->node.bounds, &bounds))
            check_entry(crowd->job, way, passage_at_rest(&resting_of(record)->body), sink);
    }
}
