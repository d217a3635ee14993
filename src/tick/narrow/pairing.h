/* One pair of bodies while its contacts are being made. */
#ifndef ZOE_TICK_NARROW_PAIRING_H
#define ZOE_TICK_NARROW_PAIRING_H

#include "tick/narrow/contact_maker.h"

typedef struct pairing {
    quad offset, travel; /* Between the centres of mass. */
    float speed;         /* The length of `travel`. */
    float thickness;     /* Of the thinner body. */
    contact_maker *maker;
    swept_body partner;
    zoe_body_id id;
    uint32_t index;     /* The partner's, if contacts push it. */
    const contact *old; /* With this partner. */
    uint32_t old_count;
    claims claims;
    contact_form first_form; /* Of a manifold with one point. */
    bool unsettled;
    uint8_t carrier;
} pairing;

ALWAYS_INLINE void note_both(const pairing *p, uint32_t notes) {
    p->maker->notes |= notes;
    if (p->index != NO_INDEX)
        add_notes(p->maker->job->notes, p->index, notes);
}

ALWAYS_INLINE contact_link *link_of(const pairing *p, const contact *c) {
    return &p->maker->job->links[c - p->maker->job->contacts];
}

#endif
