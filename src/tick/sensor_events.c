/* Sensor events, from the poses at the end of the tick. Only pairs with an awake body can change,
 * so falling asleep inside a sensor is not leaving it. Sensors do not sense each other, nor does
 * a static one sense static bodies. */
#include "tick/collect.h"
#include "tick/reach.h"

static bool senses(const body *sensor, const body *other) {
    if (!sensor->traits->sensor || other->traits->sensor ||
        !filters_meet(sensor->traits, other->traits) ||
        (body_is_static(sensor) && body_is_static(other)))
        return false;
    placed_shape a = body_placed(sensor);
    placed_shape b = body_placed(other);
    return zoe__shapes_overlap(&a, &b);
}

static void check_entry(const tick *t, const body *x, const body *y, event_sink *sink) {
    const body *sensor = x->traits->sensor ? x : y;
    const body *other = x->traits->sensor ? y : x;
    const overlap *known =
        (const overlap *)zoe__tree_find(t->draft->world->overlaps, KEY_BOTH, sensor->id, other->id);
    if (!(known && known->major_is_sensor) && senses(sensor, other))
        sink_add(sink, event_of(ZOE_EVENT_SENSOR_ENTER, sensor->id, other->id));
}

static void find_exits(const tick *t, const body *b, event_sink *sink) {
    const body *awake = t->draft->own;
    tree_walk walk;
    walk_start(&walk, zoe__tree_with_major(t->draft->world->overlaps, b->id));
    for (const tree_leaf *leaf = walk_next(&walk, NULL); leaf; leaf = walk_next(&walk, NULL)) {
        bool is_sensor = ((const overlap *)leaf)->major_is_sensor;
        uint32_t at = zoe__lower_bound(awake, t->count, leaf->minor, 0);
        bool partner_awake = at < t->count && awake[at].id == leaf->minor;
        if (partner_awake && (is_sensor || has_note(t, at, NOTE_LOST)))
            continue; /* The other body looks at this pair, or is about to be removed. */
        const body *partner =
            partner_awake ? &awake[at] : &world_resting(t->draft->world, leaf->minor)->body;
        const body *sensor = is_sensor ? b : partner;
        const body *other = is_sensor ? partner : b;
        if (!senses(sensor, other))
            sink_add(sink, event_of(ZOE_EVENT_SENSOR_LEAVE, sensor->id, other->id));
    }
}

static void find_resting_entries(const tick *t, const body *b, resting_kind kind,
                                 event_sink *sink) {
    const tree_node *root = t->draft->world->places[kind];
    if (!root)
        return;
    aabb bounds = body_bounds(b, 0);
    tree_walk walk;
    walk_start(&walk, root);
    for (const tree_leaf *leaf = walk_next(&walk, &bounds); leaf; leaf = walk_next(&walk, &bounds))
        check_entry(t, b, &resting_of(leaf)->body, sink);
}

static void find_awake_entries(const tick *t, uint32_t index, event_sink *sink) {
    const body *awake = t->draft->own;
    for (uint32_t k = t->pairs.start[index]; k < t->pairs.start[index + 1]; k++) {
        uint32_t j = t->pairs.order[k];
        if (j != NO_INDEX && !has_note(t, j, NOTE_LOST))
            check_entry(t, &awake[index], &awake[j], sink);
    }
}

void zoe__sensor_events(const tick *t, uint32_t first, uint32_t end, event_sink *sink) {
    for (uint32_t i = first; i < end; i++) {
        const body *b = &t->draft->own[i];
        if (has_note(t, i, NOTE_LOST))
            continue;
        find_exits(t, b, sink);
        if (t->awake_sensors)
            find_awake_entries(t, i, sink);
        find_resting_entries(t, b, b->traits->sensor ? RESTING_SLEEPER : RESTING_SENSOR, sink);
        if (b->traits->sensor)
            find_resting_entries(t, b, RESTING_SOLID, sink);
    }
}

static void sift_pairs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const tick *t = job;
    for (uint32_t i = first; i < end; i++) {
        uint32_t previous = NO_INDEX;
        for (uint32_t k = t->pairs.start[i]; k < t->pairs.start[i + 1]; k++) {
            uint32_t j = t->pairs.order[k];
            if (j == previous || t->bodies[i].traits->sensor == t->bodies[j].traits->sensor ||
                !extents_meet((reaching){&t->bodies[i], &t->reach[i]},
                              (reaching){&t->bodies[j], &t->reach[j]}))
                t->pairs.order[k] = NO_INDEX;
            previous = j;
        }
    }
}

void zoe__sift_sensor_pairs(tick *t) {
    if (t->awake_sensors)
        each_body(t, sift_pairs, t);
}
