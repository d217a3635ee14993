/* Contact events, from the difference between a body's old contacts and its new ones. The bodies
 * of the new world still point at their old contacts here. */
#include "tick/collect.h"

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

static uint32_t index_of(const tick *t, zoe_body_id id) {
    uint32_t at = zoe__lower_bound(t->draft->own, t->count, id, 0);
    return at < t->count && t->draft->own[at].id == id ? at : NO_INDEX;
}

static bool is_fresh(const tick *t, zoe_body_id id) {
    uint32_t at = t->draft->any_fresh ? index_of(t, id) : NO_INDEX;
    return at != NO_INDEX && t->draft->own[at].marks & MARK_FRESH;
}

/* Nothing begins with a body that is about to be removed. */
static bool is_lost(const tick *t, zoe_body_id id) {
    uint32_t at = t->draft->any_lost ? index_of(t, id) : NO_INDEX;
    return at != NO_INDEX && has_note(t, at, NOTE_LOST);
}

static zoe_event owned_event(zoe_event_kind kind, const body *owner, zoe_body_id partner) {
    zoe_event event = pair_event(kind, owner->id, partner);
    event.reserved = partner < owner->id;
    return event;
}

/* One hit for a pair, at the hardest of its manifolds from `first` to `end`. */
static void report_hit(const tick *t, const body *owner, uint32_t first, uint32_t end,
                       event_sink *sink) {
    uint32_t hardest = first;
    float impulse = 0;
    for (uint32_t c = first; c < end; c++) {
        impulse += t->contacts[c].total_impulse;
        hardest = t->links[c].approach > t->links[hardest].approach ? c : hardest;
    }
    if (first == end || t->links[hardest].approach == 0)
        return;
    const contact *c = &t->contacts[hardest];
    zoe_event hit = owned_event(ZOE_EVENT_HIT, owner, c->partner);
    hit.point = dv3_add(body_center(owner), contact_middle(c));
    hit.normal = hit.a == owner->id ? c->normal : v3_neg(c->normal);
    hit.speed = t->links[hardest].approach;
    hit.impulse = impulse;
    sink_add(sink, hit);
}

static void report_body(const tick *t, uint32_t index, event_sink *sink) {
    const body *owner = &t->draft->own[index];
    holdings held = t->holdings[index];
    contact_cursor before = {owner->contacts, 0, owner->contact_count};
    contact_cursor after = {t->contacts, held.first_contact,
                            held.first_contact + held.contact_count};
    for (;;) {
        zoe_body_id partner =
            partner_at(&before) < partner_at(&after) ? partner_at(&before) : partner_at(&after);
        if (partner == ZOE_NO_ID)
            return;
        uint32_t first = after.next;
        bool touched = pass_partner(&before, partner);
        bool touches = pass_partner(&after, partner) && !is_lost(t, partner);
        bool replaced = touched && touches && is_fresh(t, partner);
        if (touched && (!touches || replaced))
            sink_add(sink, owned_event(ZOE_EVENT_CONTACT_END, owner, partner));
        if (touches && (!touched || replaced))
            sink_add(sink, owned_event(ZOE_EVENT_CONTACT_BEGIN, owner, partner));
        if (touches)
            report_hit(t, owner, first, after.next, sink);
    }
}

void zoe__contact_events(const tick *t, uint32_t first, uint32_t end, event_sink *sink) {
    for (uint32_t i = first; i < end; i++)
        if ((has_note(t, i, NOTE_EVENTFUL) || t->draft->any_lost) && !has_note(t, i, NOTE_LOST))
            report_body(t, i, sink);
}
