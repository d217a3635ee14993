/* A tick that was run before, from another world or with other edits. Only what the differences can
 * reach takes it again. If that turns out to reach further, it is taken once more with that. */
#include "base/error.h"
#include "tick/again/differences.h"
#include "tick/again/splice.h"
#include "tick/again/spread.h"
#include "tick/edit/apply_edits.h"
#include "tick/tick.h"

/* Gives a draft that shares all else with the whole one only the bodies and joints that are to run.
 */
static void choose_cast(const workspace *work, const dirty_set *set, id_list joints, draft *part) {
    const draft *whole = set->of->now;
    const joint_set *all = &whole->world->joints;
    body *bodies = TAKE(work, body, set->cast_size);
    joint *own = take_buffer(work, BUFFER_JOINTS, (uint64_t)joints.count * sizeof(joint));
    joint_set *chosen = &part->world->joints;
    zoe__block_release(chosen->awake);
    chosen->awake = own;
    chosen->awake_count = 0;
    draft_require(part, own);
    if (!bodies || !own)
        return;
    part->bodies = bodies;
    for (uint32_t i = 0; i < whole->count; i++) {
        if (!(set->standings[i] & (IS_DIRTY | IS_BYSTANDER)))
            continue;
        const body *b = &whole->bodies[i];
        bodies[part->count++] = *b;
        part->expected_contacts += b->contact_count;
        part->expected_particle_contacts += b->particle_contact_count;
    }
    for (uint32_t k = 0; k < joints.count; k++) {
        uint32_t at = zoe__joint_lower_bound(all, joints.ids[k]);
        if (at < all->awake_count && all->awake[at].id == joints.ids[k])
            own[chosen->awake_count++] = all->awake[at];
    }
}

/* The world of the cast alone, or NULL if only a whole tick will do. It holds no references to its
 * awake bodies' traits. */
static zoe_world *run_cast(const workspace *work, dirty_set *set, zone_set *zones) {
    draft *whole = set->of->now;
    draft part = {.engine = whole->engine,
                  .made_traits = whole->made_traits,
                  .before = whole->before,
                  .world = zoe__world_start(work->pool, whole->world),
                  .any_fresh = whole->any_fresh};
    if (!part.world)
        return NULL;
    choose_cast(work, set, zoe__sort_dirt(set).joints, &part);
    const body_set cast = zoe__bodies_of(&part);
    bool ran = !draft_failed(&part) && zoe__pass_time(work, (progress){0}, &part) == ZOE_OK &&
               !part.erratic;
    whole->made_traits = part.made_traits;
    part.world->awake_count = part.count;
    if (ran)
        zoe__draft_publish_origin(&part, 0);
    const body_set all = zoe__bodies_of(whole);
    zoe__size_team(work, &all);
    if (!ran || draft_failed(&part)) {
        zoe_world_release(part.world);
        return NULL;
    }
    zoe__add_zones_of_run(&cast, part.world, set, zones);
    return part.world;
}

/* Each of these returns false, with the draft as it was, if only a whole tick will do. */

static bool run_what_is_reached(const workspace *work, dirty_set *set) {
    zone_set zones = zoe__find_zones(work, set);
    zoe__add_anchors(set);
    bool bounded = can_go_on(set) && zoe__spread_dirt(work, &zones, set);
    for (uint64_t spent = set->cast_size; bounded; spent += set->cast_size) {
        const uint32_t cast_size = set->cast_size;
        const uint32_t zone_count = zones.others.count;
        zoe_world *ran = spent <= set->of->now->count ? run_cast(work, set, &zones) : NULL;
        const zoe_tick_stats stats = work->engine->stats;
        bounded = ran && can_go_on(set) &&
                  (zones.others.count == zone_count || zoe__spread_dirt(work, &zones, set));
        work->engine->stats = stats;
        bool whole = bounded && set->cast_size == cast_size;
        if (whole) {
            const dirty_ids dirty = zoe__sort_dirt(set);
            zoe__splice(set->of, &dirty, ran);
        }
        zoe_world_release(ran);
        if (whole)
            return true;
    }
    return false;
}

static bool run_part(const workspace *work, const timelines *of) {
    dirty_set set = zoe__no_dirt(work, of);
    if (!zoe__find_differences(work, &set))
        return false;
    if (set.bodies.count > 0)
        return run_what_is_reached(work, &set);
    zoe__splice(of, &(dirty_ids){0}, NULL);
    return true;
}

/* Merely to apply the old edits, or to go through the old events, could cost more than a tick. */
static bool was_much_busier(const zoe_past_tick *past, const zoe_edits *edits, const draft *d) {
    const body_set now = zoe__bodies_of(d);
    return (uint64_t)past->before->awake_count + past->after->event_count +
               zoe_edits_count(past->edits) >
           2 * (work_of_set(&now) + zoe_edits_count(edits)) + LITTLE_WORK / 4;
}

bool zoe__take_part_again(const workspace *work, const zoe_edits *edits, const zoe_past_tick *past,
                          draft *d) {
    draft then;
    if (was_much_busier(past, edits, d) ||
        !settings_equal(&d->world->settings, &past->after->settings) ||
        past->after->origin.cause != zoe__cause_of(past->before, past->edits) ||
        zoe__draft_start(&then, d->engine, past->before) != ZOE_OK)
        return false;
    /* A splice replaces the draft's world, so the laws may not point into that. */
    const timelines both = {laws_of(&past->after->settings, 0), &then, d, past->after};
    bool done = zoe__apply_edits(&then, past->edits) == ZOE_OK && run_part(work, &both);
    zoe__draft_discard(&then);
    return done;
}
