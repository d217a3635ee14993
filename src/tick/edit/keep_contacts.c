/* Carrying contacts into a world that no tick has made new ones for. */
#include "tick/edit/apply_edits.h"

static bool is_gone(draft *d, zoe_body_id id) {
    if (id == ZOE_LIMIT_ID)
        return false;
    const body *partner = zoe__draft_peek(d, id);
    return !partner || partner->marks & MARK_FRESH;
}

static uint32_t copy_contacts(draft *d, const body *b, bool report, contact *out) {
    uint32_t count = 0;
    zoe_body_id reported = ZOE_NO_ID;
    for (uint32_t i = 0; i < b->contact_count; i++) {
        const contact *c = &b->contacts[i];
        if (!is_gone(d, c->partner)) {
            out[count++] = *c;
        } else if (report && c->flags & CONTACT_TOUCHING && c->partner != reported) {
            draft_report(d, pair_event(ZOE_EVENT_CONTACT_END, b->id, c->partner));
            reported = c->partner;
        }
    }
    return count;
}

static uint32_t copy_touches(draft *d, const body *b, particle_contact *out) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < b->particle_contact_count; i++)
        if (!is_gone(d, b->particle_contacts[i].partner))
            out[count++] = b->particle_contacts[i];
    return count;
}

void zoe__keep_contacts(draft *d, bool report) {
    if (!zoe__draft_own(d))
        return;
    uint32_t contact_count = 0;
    uint32_t particle_contact_count = 0;
    for (uint32_t i = 0; i < d->count; i++) {
        contact_count += d->own[i].contact_count;
        particle_contact_count += d->own[i].particle_contact_count;
    }
    contact *contacts =
        zoe__buffer_take(d->engine->pool, BUFFER_CONTACTS, contact_count * sizeof *contacts);
    particle_contact *touches = zoe__buffer_take(d->engine->pool, BUFFER_PARTICLE_CONTACTS,
                                                 particle_contact_count * sizeof *touches);
    draft_require(d, contacts && touches);

    zoe_world *world = d->world;
    const void *old[] = {world->contacts, world->particle_contacts, world->retaken_contacts};
    world->retaken_contacts = NULL;
    world->contacts = contacts;
    world->particle_contacts = touches;
    world->contact_count = contact_count;
    world->particle_contact_count = particle_contact_count;
    for (uint32_t i = 0; contacts && touches && i < d->count; i++) {
        body *b = &d->own[i];
        b->contact_count = copy_contacts(d, b, report, contacts);
        b->contacts = contacts;
        contacts += b->contact_count;
        b->particle_contact_count = copy_touches(d, b, touches);
        b->particle_contacts = touches;
        touches += b->particle_contact_count;
    }
    for (uint32_t i = 0; i < d->count; i++)
        d->own[i].marks &= STORED_MARKS;
    for (size_t k = 0; k < COUNT_OF(old); k++)
        zoe__block_release(old[k]);
}
