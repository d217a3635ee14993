#include "tick/again/zones.h"

#include "base/invariant.h"
#include "tick/broad/swept_bounds.h"

/* Inner ticks sweep a kinematic body anew, from poses that it has turned to and rounded. */
static quad_bounds extent_of(const step_laws *laws, const body *b) {
    const swept_bounds swept = zoe__sweep_body(laws, b);
    if (!moves_by_itself(b))
        return swept.extent;
    float slack = b->traits->margin + 0x1p-16F * travel_length(&swept);
    if (!v3_is_zero(b->spin))
        slack += 3 * b->traits->extent + 2 * b->traits->eccentricity + spin_travel(&swept);
    return (quad_bounds){swept.extent.low - slack, swept.extent.high + slack};
}

static quad_bounds placed_at(const zone_set *zones, quad_bounds extent, const body *b) {
    return bounds_moved(extent, quad_between(&b->position, &zones->origin));
}

/* A blow can take a body out of its extent. Only sensors see that within the tick, and only if one
 * of the two rests. They look it up in the world's coordinates, which round more. */
static bool is_sensed_at_end(const zone_set *zones, const body *b) {
    return zones->sensors_rest || b->traits->sensor;
}

static quad_bounds zone_of(const zone_set *zones, quad_bounds extent, const body *b,
                           const zoe_world *ended, uint32_t *guess) {
    quad_bounds box = placed_at(zones, extent, b);
    const body *last =
        ended && is_sensed_at_end(zones, b) ? zoe__world_find(ended, b->id, guess) : NULL;
    if (!last)
        return box;
    const aabb end =
        aabb_grow(zoe__shape_bounds(last->traits->shape, last->rotation), last->traits->margin);
    return bounds_around(box, placed_at(zones, bounds_of_aabb(&end), last));
}

static void add_zone(dirty_set *set, quad_bounds extent, const body *b, const zoe_world *ended,
                     zone_set *zones) {
    const zone added = {zone_of(zones, extent, b, ended, NULL), b->id, zoe__index_now(set, b->id)};
    list_add(set->scratch, &zones->others, &added, sizeof added);
}

static void add_plain_zone(dirty_set *set, const body *b, const zoe_world *ended, zone_set *zones) {
    add_zone(set, extent_of(&set->of->laws, b), b, ended, zones);
}

/* Of the tick that made `ended` from a draft: the ranges of its retakes, and the sleepers that it
 * woke, which are given a standing. */
static void add_outcome(dirty_set *set, draft *began, const zoe_world *ended, enum standing woken,
                        zone_set *zones) {
    for (uint32_t i = 0; i < ended->origin.count; i++) {
        const body_range *r = &ended->origin.ranges[i];
        add_zone(set, bounds_of_aabb(&r->box), zoe__draft_peek(began, r->id), ended, zones);
    }
    for (uint32_t i = 0; i < ended->event_count && can_go_on(set); i++) {
        const zoe_event *event = &ended->events[i];
        const resting_body *record =
            event->kind == ZOE_EVENT_WAKE ? world_resting(began->world, event->a) : NULL;
        if (!record)
            continue;
        zoe__add_standing(set, event->a, zoe__index_now(set, event->a), woken);
        add_plain_zone(set, &record->body, ended, zones);
    }
}

typedef struct zone_job {
    const dirty_set *set;
    const zone_set *zones;
} zone_job;

static quad_bounds awake_zone(const zone_set *zones, const dirty_set *set, uint32_t index) {
    const body *b = &set->of->now->bodies[index];
    const zoe_world *ended = set->standings[index] & IS_DIRTY ? NULL : set->of->ended;
    return zone_of(zones, extent_of(&set->of->laws, b), b, ended, &index);
}

/* A rotated box of a shape reaches the root of 3 times its extent at most. */
ALWAYS_INLINE quad_bounds rough_zone(const step_laws *laws, const zone_set *zones, const body *b) {
    const traits *kind = b->traits;
    quad force = quad_abs(load_quad(b, offsetof(body, force)) + LOAD_VECTOR(b, next_force));
    quad most = quad_abs(laws->gravity * kind->gravity_factor) + force * kind->inverse_mass;
    quad travel = (quad_abs(LOAD_VECTOR(b, velocity)) + most * laws->dt) * (1.01F * laws->dt);
    quad reach =
        quad_min(travel, quad_all(1e20F)) + (2 * kind->extent + sweep_of(kind) + 2 * kind->margin);
    return placed_at(zones, (quad_bounds){-reach, reach}, b);
}

static void find_awake_zones(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const dirty_set *set = ((const zone_job *)job)->set;
    const zone_set zones = *((const zone_job *)job)->zones;
    const step_laws laws = set->of->laws;
    const body *bodies = set->of->now->bodies;
    for (uint32_t i = first; i < end; i++) {
        const body *b = &bodies[i];
        zones.rough[i] = b->traits->pushed && !b->traits->soft && !is_sensed_at_end(&zones, b);
        zones.awake[i] = zones.rough[i] ? rough_zone(&laws, &zones, b) : awake_zone(&zones, set, i);
        ASSERT(bounds_enclose(zones.awake[i], awake_zone(&zones, set, i)));
    }
}

quad_bounds zoe__tight_zone(const zone_set *zones, const dirty_set *set, uint32_t index) {
    if (zones->rough[index])
        zones->awake[index] = awake_zone(zones, set, index);
    zones->rough[index] = false;
    return zones->awake[index];
}

zone_set zoe__find_zones(const workspace *work, dirty_set *set) {
    draft *then = set->of->then;
    draft *now = set->of->now;
    const zoe_body_id *dirty = set->bodies.items;
    const body *first = zoe__draft_peek(now, *dirty);
    zone_set zones = {.origin = (first ? first : zoe__draft_peek(then, *dirty))->position,
                      .awake = TAKE(work, quad_bounds, now->count),
                      .rough = TAKE(work, bool, now->count),
                      .sensors_rest = then->world->places[RESTING_SENSOR] ||
                                      now->world->places[RESTING_SENSOR]};
    if (!zones.rough)
        return zones;
    zoe__pmap(work->team, now->count, LIGHT_GRAIN, find_awake_zones, &(zone_job){set, &zones});
    for (uint32_t k = 0; k < set->bodies.count; k++) {
        const body *old = zoe__draft_peek(then, dirty[k]);
        const resting_body *record = world_resting(now->world, dirty[k]);
        if (old)
            add_plain_zone(set, old, NULL, &zones);
        if (record)
            add_plain_zone(set, &record->body, NULL, &zones);
    }
    add_outcome(set, then, set->of->ended, WOKE_THEN, &zones);
    return zones;
}

void zoe__add_zones_of_run(const body_set *cast, const zoe_world *ended, dirty_set *set,
                           zone_set *zones) {
    for (const body *b = cast->awake; b < cast->awake + cast->count; b++)
        if (b->traits->pushed && is_sensed_at_end(zones, b))
            add_plain_zone(set, b, ended, zones);
    add_outcome(set, set->of->now, ended, IS_DIRTY, zones);
}
