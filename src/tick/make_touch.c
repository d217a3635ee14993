/* The touch of two particles: all that such a pair has in place of contacts. */
#include "tick/pair_contacts.h"

ALWAYS_INLINE float carried_impulse(contact_maker *m, const body *b, uint32_t index) {
    const particle_contact *old = m->old_touch;
    while (old != m->old_touch_end && old->partner < b->id)
        old++;
    bool known = old != m->old_touch_end && old->partner == b->id;
    m->old_touch = known ? old + 1 : old;
    return known && !has_note(m->tick, index, NOTE_RENEWED) &&
                   !(m->owner.body->marks & MARK_LIGHTENED)
               ? old->impulse
               : 0;
}

ALWAYS_INLINE void make_touch(contact_maker *m, reaching owner, reaching partner, uint32_t index) {
    const tick *t = m->tick;
    const body *a = owner.body;
    const body *b = partner.body;
    quad offset = origins_apart(owner, partner);
    quad travel = partner.reach->travel - owner.reach->travel;
    float distance = quad_length(offset);
    float radii = a->traits->radius + b->traits->radius;
    float gap = distance - radii;
    /* Most pairs are well within both margins, and then their extents meet. */
    if (gap > min_f(a->traits->margin, b->traits->margin)
            ? gap >= pair_margin(owner, partner) + quad_length(travel) ||
                  !may_collide(owner, partner)
            : !traits_collide(a->traits, b->traits))
        return;
    uint32_t at = slab_add(&m->touches);
    if (at == NO_INDEX)
        return;
    prefetch_bytes(&t->touches[at], STREAM_AHEAD / 4, 1);
    prefetch_bytes(&t->touch_links[at], STREAM_AHEAD / 4, 1);
    t->touches[at] = (particle_contact){b->id, carried_impulse(m, b, index), index};
    if (distance < 1e-5F * radii)
        offset = quad_of(zoe__tie_direction(pair_tie(a->id, b->id)), 0) * (1e-3F * radii);
    t->touch_links[at].offset = quad_with(offset, radii);
    join_islands(t->roots, m->index, index);
    uint16_t notes = -gap > min_f(EMBEDDED_DEPTH, 0.1F * radii) ? NOTE_EMBEDDED | NOTE_IN_CLUMP : 0;
    if (is_fast_pair(m, partner.reach) &&
        is_closing(m, -quad_dot(travel, offset) / max_f(distance, 1e-9F)))
        notes |= NOTE_STRUCK;
    if (notes) {
        m->notes |= notes;
        add_note(t, index, notes);
    }
}

void zoe__make_touches(contact_maker *m, candidates *awake, zoe_body_id below) {
    const body *bodies = m->tick->bodies;
    const reach *reaches = m->tick->reach;
    const reaching owner = m->owner;
    const uint32_t *next = awake->next;
    for (uint32_t previous = NO_INDEX; next < awake->end; previous = *next++) {
        const body *b = &bodies[*next];
        if (b->id >= below || !body_is_particle(b))
            break;
        if (*next != previous)
            make_touch(m, owner, (reaching){b, &reaches[*next]}, *next);
    }
    awake->next = next;
}
