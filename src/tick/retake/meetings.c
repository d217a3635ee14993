#include "tick/retake/meetings.h"

struct meeting {
    meeting *next;
    contact first; /* The manifold with which they first touched. */
    float impulse;
    hit hardest;
};

bool zoe__stock_meetings(arena *scratch, const contact_set *set, meeting_stock *stock) {
    /* With twice that, at least half of each lot is used before the next is taken. */
    uint32_t room = 2 * set->count;
    if (stock->room - stock->used < set->count)
        *stock = (meeting_stock){ARENA_TAKE(scratch, meeting, room), room, 0};
    return !scratch->failed;
}

static meeting *find_meeting(meeting_stock *stock, meeting **link, const contact *c) {
    if (*link && (*link)->first.partner == c->partner)
        return *link;
    meeting *added =
        &stock->items[atomic_fetch_add_explicit(&stock->used, 1, memory_order_relaxed)];
    *added = (meeting){.next = *link, .first = *c};
    return *link = added;
}

void zoe__note_meetings(meeting_stock *stock, const contact_set *set, const body *moved,
                        uint32_t index, meeting **meetings) {
    const index_range own = set->owned[index].contacts;
    for (uint32_t k = own.first; k < own.end; k++) {
        const contact *c = &set->contacts[k];
        if (!(c->flags & CONTACT_TOUCHING))
            continue;
        while (*meetings && (*meetings)->first.partner < c->partner)
            meetings = &(*meetings)->next;
        meeting *met = find_meeting(stock, meetings, c);
        met->impulse = min_f(met->impulse + c->total_impulse, FLT_MAX);
        if (set->hit_speeds[k] > met->hardest.speed)
            met->hardest = hardest_hit(set, moved, (index_range){k, k + 1});
    }
}

/* The contact of a pair that has parted. It carries no impulse into the next tick. */
static contact spent_contact(const contact *c) {
    contact spent = {.partner = c->partner,
                     .part = c->part,
                     .partner_part = c->partner_part,
                     .normal = c->normal,
                     .count = c->count,
                     .offset = c->offset,
                     .friction = c->friction,
                     .restitution = c->restitution};
    memcpy(spent.points, c->points, c->count * sizeof *c->points);
    return spent;
}

/* Shares a meeting's impulse among the manifolds that touch at the end, as they last did. */
static void credit_pair(const meeting *met, contact *pair, uint32_t count) {
    float last = 0;
    bool touches = false;
    for (uint32_t k = 0; k < count; k++) {
        last += pair[k].total_impulse;
        touches |= (pair[k].flags & CONTACT_TOUCHING) != 0;
    }
    bool shared = last > 0 && last <= FLT_MAX;
    for (uint32_t k = 0; shared && k < count; k++)
        pair[k].total_impulse = pair[k].total_impulse / last * met->impulse;
    if (!shared)
        pair->total_impulse = met->impulse;
    if (!touches || (!shared && met->impulse > 0))
        pair->flags |= CONTACT_TOUCHING;
}

void zoe__sum_meetings(arena *scratch, const body *last, const meeting *meetings,
                       retaken_body *out) {
    uint32_t room = last->contact_count;
    for (const meeting *met = meetings; met; met = met->next)
        room++;
    contact *contacts = ARENA_TAKE(scratch, contact, room);
    hit *hits = ARENA_TAKE(scratch, hit, room);
    particle_contact *touches = ARENA_TAKE(scratch, particle_contact, last->particle_contact_count);
    if (scratch->failed)
        return;
    memset(hits, 0, room * sizeof *hits);
    uint32_t count = 0;
    uint32_t next = 0;
    for (const meeting *met = meetings;; met = met->next) {
        while (next < last->contact_count &&
               (!met || last->contacts[next].partner < met->first.partner))
            contacts[count++] = last->contacts[next++];
        if (!met)
            break;
        uint32_t first = count;
        while (next < last->contact_count && last->contacts[next].partner == met->first.partner)
            contacts[count++] = last->contacts[next++];
        if (count == first)
            contacts[count++] = spent_contact(&met->first);
        credit_pair(met, contacts + first, count - first);
        hits[first] = met->hardest;
    }
    memcpy(touches, last->particle_contacts, last->particle_contact_count * sizeof *touches);
    out->contacts = contacts;
    out->contact_count = count;
    out->hits = hits;
    out->particle_contacts = touches;
    out->particle_contact_count = last->particle_contact_count;
}
