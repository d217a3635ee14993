/* Sensor events, from the poses at the end of the tick. Only pairs with an awake body can change,
 * so falling asleep inside a sensor is not leaving it. Sensors do not sense each other, nor does
 * a static one sense static bodies. */
#include "tick/publish/events.h"

static bool senses(const body *sensor, const body *other) {
    if (!sensor->traits->sensor || other->traits->sensor ||
        !filters_meet(sensor->traits, other->traits) ||
        (body_is_static(sensor) && body_is_static(other)))
        return false;
    placed_shape a = body_placed(sensor);
    placed_shape b = body_placed(other);
    return zoe__shapes_overlap(&a, &b);
}

static void check_entry(const event_job *job, const body *x, const body *y, event_sink *sink) {
    const body *sensor = x->traits->sensor ? x : y;
    const body *other = x->traits->sensor ? y : x;
    const overlap *known = (const overlap *)zoe__tree_find(job->draft->world->overlaps, KEY_BOTH,
                                                           sensor->id, other->id);
    if (!(known && known->major_is_sensor) && senses(sensor, other))
        sink_add(sink, event_of(ZOE_EVENT_SENSOR_ENTER, sensor->id, other->id));
}

static void find_exits(const event_job *job, const body *b, event_sink *sink) {
    const moved_bodies *moved = job->outcome->moved;
    const body *awake = moved->bodies;
    tree_walk walk;
    walk_start(&walk, zoe__tree_with_major(job->draft->world->overlaps, b->id));
    for (const tree_leaf *leaf = walk_next(&walk, NULL); leaf; leaf = walk_next(&walk, NULL)) {
        bool is_sensor = ((const overlap *)leaf)->major_is_sensor;
        uint32_t at = zoe__lower_bound(awake, moved->count, leaf->minor, 0);
        bool partner_awake = at < moved->count && awake[at].id == leaf->minor;
        if (partner_awake && (is_sensor || is_lost(moved, at)))
            continue; /* The other body looks at this pair, or is about to be removed. */
        const body *partner =
            partner_awake ? &awake[at] : &world_resting(job->draft->world, leaf->minor)->body;
        const body *sensor = is_sensor ? b : partner;
        const body *other = is_sensor ? partner : b;
        if (!senses(sensor, other))
            sink_add(sink, event_of(ZOE_EVENT_SENSOR_LEAVE, sensor->id, other->id));
    }
}

static void find_resting_entries(const event_job *job, const body *b, resting_kind kind,
                                 event_sink *sink) {
    const tree_node *root = job->draft->world->places[kind];
    if (!root)
        return;
    aabb bounds = body_bounds(b, 0);
    tree_walk walk;
    walk_start(&walk, root);
    for (const tree_leaf *leaf = walk_next(&walk, &bounds); leaf; leaf = walk_next(&walk, &bounds))
        check_entry(job, b, &resting_of(leaf)->body, sink);
}

static void find_awake_entries(const event_job *job, uint32_t index, event_sink *sink) {
    const moved_bodies *moved = job->outcome->moved;
    const body *awake = moved->bodies;
    const pair_list *pairs = job->outcome->sensor_pairs;
    for (uint32_t k = pairs->start[index]; k < pairs->start[index + 1]; k++) {
        uint32_t j = pairs->partners[k];
        if (j != NO_INDEX && !is_lost(moved, j))
            check_entry(job, &awake[index], &awake[j], sink);
    }
}

void zoe__sensor_events(const void *job, uint32_t first, uint32_t end, event_sink *sink) {
    const step_outcome *outcome = ((const event_job *)job)->outcome;
    for (uint32_t i = first; i < end; i++) {
        const body *b = &outcome->moved->bodies[i];
        if (is_lost(outcome->moved, i))
            continue;
        find_exits(job, b, sink);
        if (outcome->sensor_pairs->start)
            find_awake_entries(job, i, sink);
        find_resting_entries(job, b, b->traits->sensor ? RESTING_SLEEPER : RESTING_SENSOR, sink);
        if (b->traits->sensor)
            find_resting_entries(job, b, RESTING_SOLID, sink);
    }
}
