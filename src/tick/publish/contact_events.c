/* Contact events, from the difference between a body's old contacts and its new ones. The bodies
 * of the new world still point at their old contacts here. */
#include "tick/publish/events.h"

enum {
    FETCHED_CONTACTS = 8
};

typedef struct contact_cursor {
    const contact *contacts;
    uint32_t next, count;
} contact_cursor;

static zoe_body_id partner_at(const contact_cursor *c) {
    return c->next < c->count ? c->contacts[c->next].partner : ZOE_NO_ID;
}

/* Passes the contacts with one partner, and says whether any of them touches. */
static bool pass_partner(contact_cursor *c, zoe_body_id partner) {
    bool touching = false;
    for (; partner_at(c) == partner; c->next++)
        touching |= (c->contacts[c->next].flags & CONTACT_TOUCHING) != 0;
    return touching;
}

static uint32_t moved_index(const moved_bodies *moved, zoe_body_id id) {
    uint32_t at = zoe__lower_bound(moved->bodies, moved->count, id, 0);
    return at < moved->count && moved->bodies[at].id == id ? at : NO_INDEX;
}

static bool is_fresh(const event_job *job, zoe_body_id id) {
    const moved_bodies *moved = &job->outcome->step->moved;
    uint32_t at = job->draft->any_fresh ? moved_index(moved, id) : NO_INDEX;
    return at != NO_INDEX && moved->bodies[at].marks & MARK_FRESH;
}

/* Nothing begins with a body that is about to be removed. */
static bool is_leaving(const moved_bodies *moved, zoe_body_id id) {
    uint32_t at = moved->any_lost ? moved_index(moved, id) : NO_INDEX;
    return at != NO_INDEX && is_lost(moved, at);
}

static void report_hit(const body *owner, const contact *contacts, index_range pair, hit hardest,
                       event_sink *sink) {
    if (hardest.speed == 0)
        return;
    float impulse = 0;
    for (uint32_t k = pair.first; k < pair.end; k++)
        impulse += contacts[k].total_impulse;
    zoe_event event = pair_event(ZOE_EVENT_HIT, owner->id, contacts[pair.first].partner);
    event.point = hardest.point;
    event.normal = event.a == owner->id ? hardest.normal : v3_neg(hardest.normal);
    event.speed = min_f(hardest.speed, FLT_MAX); /* A blow-up can overflow these. */
    event.impulse = min_f(impulse, FLT_MAX);
    sink_add(sink, event);
}

static void report_body(const event_job *job, uint32_t index, event_sink *sink) {
    const moved_bodies *moved = &job->outcome->step->moved;
    const contact_set *set = &job->outcome->step->contacts;
    const body *owner = &moved->bodies[index];
    index_range owned = set->owned[index].contacts;
    contact_cursor before = {owner->contacts, 0, owner->contact_count};
    const retaken_body *retaken = retaken_at(job->outcome->again, moved, index);
    contact_cursor after = retaken ? (contact_cursor){retaken->contacts, 0, retaken->contact_count}
                                   : (contact_cursor){set->contacts, owned.first, owned.end};
    for (;;) {
        zoe_body_id partner =
            partner_at(&before) < partner_at(&after) ? partner_at(&before) : partner_at(&after);
        if (partner == ZOE_NO_ID)
            return;
        uint32_t first = after.next;
        bool touched = pass_partner(&before, partner);
        bool touches = pass_partner(&after, partner) && !is_leaving(moved, partner);
        bool replaced = touched && touches && is_fresh(job, partner);
        if (touched && (!touches || replaced))
            sink_add(sink, pair_event(ZOE_EVENT_CONTACT_END, owner->id, partner));
        if (touches && (!touched || replaced))
            sink_add(sink, pair_event(ZOE_EVENT_CONTACT_BEGIN, owner->id, partner));
        const index_range pair = {first, after.next};
        if (touches)
            report_hit(owner, after.contacts, pair,
                       retaken ? retaken->hits[first] : hardest_hit(set, owner, pair), sink);
    }
}

static void fetch_contacts(const contact *contacts, index_range some) {
    for (uint32_t k = some.first; k < min_u(some.end, some.first + FETCHED_CONTACTS); k++)
        __builtin_prefetch(&contacts[k]);
}

/* Few bodies have news, and theirs is no longer in the cache. So it is asked for all at once. */
void zoe__contact_events(const void *job, uint32_t first, uint32_t end, event_sink *sink) {
    const step_outcome *step = ((const event_job *)job)->outcome->step;
    const moved_bodies *moved = &step->moved;
    const uint32_t wanted = moved->any_lost ? 0 : MOVED_EVENTFUL;
    uint32_t eventful[EVENT_RUN] = {0};
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++) {
        eventful[count] = i;
        count += (notes_at(moved->notes, i) & (wanted | MOVED_LOST)) == wanted;
    }
    for (uint32_t k = 0; k < count; k++) {
        const body *b = &moved->bodies[eventful[k]];
        fetch_contacts(b->contacts, (index_range){0, b->contact_count});
        fetch_contacts(step->contacts.contacts, step->contacts.owned[eventful[k]].contacts);
    }
    for (uint32_t k = 0; k < count; k++)
        report_body(job, eventful[k], sink);
}
