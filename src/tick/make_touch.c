/* The touch of two particles: all that such a pair has in place of contacts. */
#include "tick/pair_contacts.h"

void zoe__make_touch(contact_maker *m, reaching partner, uint32_t index) {
    const body *a = m->owner.body;
    const body *b = partner.body;
    vec3 offset = dv3_sub(b->position, a->position);
    vec3 travel = v3_sub(partner.reach->travel, m->owner.reach->travel);
    float distance = v3_length(offset);
    float radii = a->traits->shape->radius + b->traits->shape->radius;
    if (distance - radii >= pair_margin(m->owner, partner) + v3_length(travel) ||
        !may_collide(m->owner, partner))
        return;
    uint32_t at = slab_add(&m->touches);
    if (at == NO_INDEX)
        return;
    while (m->old_touch != m->old_touch_end && m->old_touch->partner < b->id)
        m->old_touch++;
    bool known = m->old_touch != m->old_touch_end && m->old_touch->partner == b->id &&
                 !(b->marks & MARK_FRESH) && !((a->marks | b->marks) & MARK_LIGHTENED);
    m->tick->touches[at] = (touch){b->id, known ? m->old_touch->impulse : 0, index};
    if (distance < 1e-5F * radii)
        offset = v3_scale(zoe__tie_direction(pair_tie(a->id, b->id)), 1e-3F * radii);
    m->tick->touch_links[at] = (touch_link){offset, radii};
    join_islands(m->tick->roots, m->index, index);
    uint16_t notes =
        radii - distance > min_f(EMBEDDED_DEPTH, 0.1F * radii) ? NOTE_EMBEDDED | NOTE_IN_CLUMP : 0;
    if (is_strike(m, partner.reach, -v3_dot(travel, offset) / max_f(distance, 1e-9F)))
        notes |= NOTE_STRUCK;
    if (notes) {
        m->notes |= notes;
        add_note(m->tick, index, notes);
    }
}
