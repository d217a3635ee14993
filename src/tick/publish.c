/* The end of a tick: events, bodies that are lost, and sleep. */
#include "base/error.h"
#include "tick/collect.h"
#include "tick/edit/apply_edits.h"
#include "tick/joint_links.h"
#include "tick/move_bodies.h"
#include "tick/sleep.h"

typedef struct review {
    const tick *tick;
    atomic_bool any_resting;
} review;

/* Finishes the bodies that were left as they were for the sake of events. */
static void review_bodies(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    review *r = job;
    const tick *t = r->tick;
    bool resting = false;
    for (uint32_t i = first; i < end; i++) {
        uint16_t notes = notes_of(t, i);
        resting |= t->settings->sleep && !(notes & NOTE_RESTLESS) && island_of(t, i) == i;
        if (!(notes & (NOTE_UNFINISHED | NOTE_EVENTFUL)))
            continue;
        body *b = &t->draft->own[i];
        resting |= body_is_static(b);
        b->marks = b->marks & MARK_TARGETED ? MARK_ARRIVED : 0;
        if (!(notes & NOTE_LOST)) /* Or it keeps its old contacts, whose end is to be reported. */
            adopt_contacts(t, i, b);
    }
    if (resting)
        r->any_resting = true;
}

/* Events come in the order of their owners, which is id order unless the partner's id is the
 * lower. The few that are out of order join the loose events. */
static uint32_t keep_sorted(draft *d, event_sink found) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < found.count; i++) {
        zoe_event *event = &found.events[i];
        if (event->reserved) {
            event->reserved = 0;
            draft_report(d, *event);
        } else if (kept++ != i) {
            found.events[kept - 1] = *event;
        }
    }
    return kept;
}

static void update_overlaps(const tick *t) {
    draft *d = t->draft;
    if (!t->awake_sensors && !d->world->overlaps && !d->world->places[RESTING_SENSOR])
        return;
    event_sink found = zoe__collect(t, zoe__sensor_events);
    /* Leaving comes first, since an edit can swap which of a pair is the sensor. */
    for (uint32_t kind = ZOE_EVENT_SENSOR_LEAVE; kind <= ZOE_EVENT_SENSOR_ENTER; kind++) {
        for (uint32_t i = 0; i < found.count && !draft_failed(d); i++) {
            zoe_event event = found.events[i];
            if (event.kind != kind)
                continue;
            draft_report(d, event);
            draft_require(d, zoe__world_set_overlap(d->world, event.a, event.b,
                                                    kind == ZOE_EVENT_SENSOR_ENTER));
        }
    }
}

static void remove_lost(const tick *t) {
    for (uint32_t i = 0; i < t->count; i++) {
        if (!has_note(t, i, NOTE_LOST))
            continue;
        add_note(t, island_of(t, i), NOTE_RESTLESS);
        draft_report(t->draft, event_of(ZOE_EVENT_OUT_OF_RANGE, t->draft->own[i].id, ZOE_NO_ID));
        zoe__despawn(t->draft, &t->draft->own[i]);
    }
}

zoe_status zoe__publish(tick *t) {
    draft *d = t->draft;
    event_sink contacts = zoe__collect(t, zoe__contact_events);
    uint32_t sorted = keep_sorted(d, contacts);
    update_overlaps(t);

    review r = {.tick = t};
    zoe__pmap(&t->engine->team, t->count, LIGHT_GRAIN, review_bodies, &r);
    d->bodies = d->own;
    if (d->any_lost)
        remove_lost(t);
    zoe__retire_joints(t, r.any_resting);
    if (r.any_resting)
        zoe__lay_to_rest(t);
    TRY(zoe__draft_merge(d));
    if (d->any_lost)
        zoe__keep_contacts(d, false);
    zoe__draft_publish_events(d, contacts.events, sorted);
    return ZOE_OK;
}
