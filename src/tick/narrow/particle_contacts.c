/* The contact of two particles, which needs no manifold. */
#include "tick/narrow/contact_maker.h"

ALWAYS_INLINE float carried_impulse(contact_maker *m, const body *b, uint32_t index) {
    const particle_contact *old = m->old_particle;
    while (old != m->old_particle_end && old->partner < b->id)
        old++;
    bool known = old != m->old_particle_end && old->partner == b->id;
    m->old_particle = known ? old + 1 : old;
    return known && !(m->job->body_notes[index] & BODY_RENEWED) ? old->impulse : 0;
}

ALWAYS_INLINE void make_particle_contact(contact_maker *m, swept_body owner, swept_body partner,
                                         uint32_t index) {
    const narrow_job *job = m->job;
    const body *a = owner.body;
    const body *b = partner.body;
    quad offset = origins_apart(owner, partner);
    quad travel = partner.bounds->travel - owner.bounds->travel;
    float distance = quad_length(offset);
    float radii = a->traits->radius + b->traits->radius;
    float gap = distance - radii;
    /* Most pairs are well within both margins, and then their extents meet. */
    if (gap > min_f(a->traits->margin, b->traits->margin)
            ? gap >= pair_margin(owner, partner) + quad_length(travel) ||
                  !may_collide(owner, partner)
            : !traits_collide(a->traits, b->traits))
        return;
    if (joint_excludes(&job->joints, m->index, b->id))
        return;
    uint32_t at = slab_add(&m->particles);
    if (at == NO_INDEX)
        return;
    prefetch_bytes(&job->particle_contacts[at], STREAM_AHEAD / 4, 1);
    prefetch_bytes(&job->particle_links[at], STREAM_AHEAD / 4, 1);
    job->particle_contacts[at] = (particle_contact){b->id, carried_impulse(m, b, index), index};
    if (distance < 1e-5F * radii)
        offset = quad_of(zoe__tie_direction(pair_tie(a->id, b->id)), 0) * (1e-3F * radii);
    job->particle_links[at].offset = quad_with(offset, radii);

    uint32_t notes =
        -gap > min_f(EMBEDDED_DEPTH, EMBEDDED_SHARE * radii) ? NOTE_EMBEDDED | NOTE_IN_CLUMP : 0;
    if (is_fast_pair(m, partner.bounds) &&
        is_closing(m, -quad_dot(travel, offset) / max_f(distance, 1e-9F)))
        notes |= NOTE_STRUCK;
    if (notes) {
        m->notes |= notes;
        add_notes(job->notes, index, notes);
    }
}

void zoe__make_particle_contacts(contact_maker *m, candidates *awake, zoe_body_id below) {
    const body *bodies = m->job->bodies.awake;
    const swept_bounds *bounds = m->job->bounds;
    const swept_body owner = m->owner;
    const uint32_t *next = awake->next;
    prefetch_bytes(m->old_particle, STREAM_AHEAD / 4, 1);
    for (uint32_t previous = NO_INDEX; next < awake->end; previous = *next++) {
        const body *b = &bodies[*next];
        if (b->id >= below || !body_is_particle(b))
            break;
        fetch_partner(m->job, next, offsetof(body, rotation) - 1);
        if (*next != previous)
            make_particle_contact(m, owner, (swept_body){b, &bounds[*next]}, *next);
    }
    awake->next = next;
}
