#include "tick/publish/publish.h"

#include "base/error.h"
#include "base/invariant.h"
#include "tick/edit/apply_edits.h"
#include "tick/edit/warm_start.h"
#include "tick/publish/events.h"
#include "tick/publish/rest.h"
#include "tick/publish/sensing.h"
#include "world/body_edits.h"

typedef struct review {
    const tick_outcome *outcome;
    body *bodies;
    atomic_bool any_resting;
} review;

static void adopt_retaken(const retaken_body *from, body *b) {
    b->contacts = from->contacts;
    b->contact_count = from->contact_count;
    b->particle_contacts = from->particle_contacts;
    b->particle_contact_count = from->particle_contact_count;
}

/* Finishes the bodies that were left as they were for the sake of events. */
static void review_bodies(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    review *r = job;
    const tick_outcome *outcome = r->outcome;
    const _Atomic uint8_t *moved_notes = outcome->step->moved.notes;
    bool sleep = outcome->laws->settings->sleep;
    bool resting = false;
    for (uint32_t i = first; i < end; i++) {
        uint32_t notes = notes_at(moved_notes, i);
        resting |= sleep && !(notes & MOVED_RESTLESS) && island_of(&outcome->step->islands, i) == i;
        if (!(notes & (MOVED_UNFINISHED | MOVED_EVENTFUL)))
            continue;
        body *b = &r->bodies[i];
        resting |= body_is_static(b);
        b->marks = b->marks & MARK_TARGETED ? MARK_ARRIVED : 0;
        if (notes & MOVED_LOST) /* It keeps its old contacts, whose end is to be reported. */
            continue;
        if (notes & MOVED_RETAKEN)
            adopt_retaken(outcome->again->bodies[i], b);
        else
            adopt_contacts(&outcome->step->contacts, i, b);
    }
    if (resting)
        r->any_resting = true;
}

static void remove_lost(const moved_bodies *moved, draft *d) {
    for (uint32_t i = 0; i < moved->count; i++) {
        if (!is_lost(moved, i))
            continue;
        draft_report(d, event_of(ZOE_EVENT_OUT_OF_RANGE, d->own[i].id, ZOE_NO_ID));
        zoe__despawn(d, &d->own[i]);
    }
}

/* Or their impulses would start the next tick where this one went wrong. */
static void upset_blown_up(const moved_bodies *moved, draft *d) {
    for (uint32_t i = 0; i < moved->count; i++) {
        if (!(notes_at(moved->notes, i) & MOVED_BLOWN_UP) || !d->own[i].traits->pushed)
            continue;
        upset news = upset_as_is(&d->own[i]);
        news.blown_up = true;
        list_add(&d->engine->scratch, &d->upsets, &news, sizeof news);
    }
}

static void adopt_arrays(const tick_outcome *outcome, draft *d) {
    zoe_world *world = d->world;
    ASSERT(!world->contacts && !world->particle_contacts);
    zoe__block_release(d->own);
    world->awake = d->bodies = d->own = zoe__block_retain(outcome->step->moved.bodies);
    world->retaken_contacts = zoe__block_retain(outcome->again->contacts);
    world->contacts = zoe__block_retain(outcome->step->contacts.contacts);
    world->particle_contacts = zoe__block_retain(outcome->step->contacts.particle_contacts);
    world->contact_count = outcome->step->contacts.count;
    world->particle_contact_count = outcome->step->contacts.particle_count;
    if (outcome->step->joints.count > 0) {
        zoe__block_release(world->joints.awake);
        world->joints.awake = zoe__block_retain(outcome->step->joints.joints);
    }
    const wheel_links *wheels = &outcome->step->wheels;
    for (uint32_t k = 0; k < wheels->vehicle_count && !draft_failed(d); k++)
        draft_require(d, zoe__world_put_vehicle(world, wheels->vehicles[k].moved));
}

zoe_status zoe__publish(const workspace *work, const tick_outcome *outcome, draft *d) {
    const moved_bodies *moved = &outcome->step->moved;
    const joint_links *joints = &outcome->step->joints;
    zoe__arena_reset(work->passing);
    event_sink contacts;
    TRY(zoe__collect(work, moved->count, zoe__contact_events,
                     &(event_job){.outcome = outcome, .draft = d}, UINT64_MAX, &contacts));
    TRY(zoe__update_overlaps(work, outcome, d));
    adopt_arrays(outcome, d); /* The old bodies end here. */

    review r = {.outcome = outcome, .bodies = d->own};
    zoe__pmap(work->team, moved->count, LIGHT_GRAIN, review_bodies, &r);
    d->erratic |= moved->any_blown_up || moved->any_lost;
    if (moved->any_blown_up)
        upset_blown_up(moved, d);
    if (moved->any_lost)
        remove_lost(moved, d);
    if (r.any_resting || outcome->step->solved.any_broken || joints->owned_count < joints->count)
        zoe__retire_joints(outcome, d);
    if (r.any_resting)
        zoe__lay_to_rest(work, outcome, d);
    TRY(zoe__draft_merge(d));
    /* Lost bodies and broken joints upset their neighbours, as edits do. */
    if (zoe__rebalance_impulses(d) || moved->any_lost)
        zoe__keep_contacts(d, false);
    zoe__draft_publish_events(d, contacts.events, contacts.count);
    return ZOE_OK;
}
