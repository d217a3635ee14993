/* What a new contact means for the rest of the step: whether its bodies are struck, embedded,
 * rebounding or whirling. */
#ifndef ZOE_TICK_NARROW_JUDGE_CONTACT_H
#define ZOE_TICK_NARROW_JUDGE_CONTACT_H

#include "tick/common/effort.h"
#include "tick/common/effort_constants.h"
#include "tick/narrow/pairing.h"

/* Notes what a fast pair or a deep overlap means for its bodies. Returns the contact's flags. */
ALWAYS_INLINE uint8_t judge_violence(const pairing *p, const contact *c, const contact *old,
                                     bool deep) {
    bool fast = is_fast_pair(p->maker, p->partner.bounds);
    bool struck = fast && is_closing(p->maker, -quad_dot(p->travel, LOAD_VECTOR(c, normal)));
    bool embedded = old ? old->flags & CONTACT_EMBEDDED : deep && !struck;
    /* Slow bodies that have been squeezed into each other would spring apart as violently. An
     * overlap that has only just come is a blow's, and a cap on that would lose momentum. */
    bool squeezed =
        deep && p->index != NO_INDEX && !fast && (!old || contact_least_gap(old) < -EMBEDDED_DEPTH);
    note_both(p, (embedded || squeezed ? NOTE_EMBEDDED | NOTE_IN_CLUMP : 0) |
                     (embedded ? NOTE_UNSETTLED : 0) | (struck ? NOTE_STRUCK : 0));
    return embedded && deep ? CONTACT_EMBEDDED : 0;
}

ALWAYS_INLINE float rim_travel(const pairing *p) {
    return spin_travel(p->maker->owner.bounds) +
           (p->partner.body ? spin_travel(p->partner.bounds) : 0);
}

/* How much nearer the pair may come in this step. */
ALWAYS_INLINE float closing_of(const pairing *p, const contact *c) {
    return rim_travel(p) - quad_dot(p->travel, LOAD_VECTOR(c, normal));
}

ALWAYS_INLINE void judge_elastic(const pairing *p, const contact *c, float least_gap) {
    const step_laws *laws = &p->maker->job->laws;
    contact_link *link = link_of(p, c);
    link->closing = closing_of(p, c);
    if (link->closing > max_f(CALM_SPEED * laws->dt, 0.5F * least_gap)) {
        link->role = ROLE_BLOW;
        note_both(p, NOTE_REBOUNDING);
    } else if (p->partner.body && p->index != NO_INDEX) {
        const float *borne = c->normal_impulses;
        float ease =
            p->maker->owner.body->traits->inverse_mass + p->partner.body->traits->inverse_mass;
        if ((borne[0] + borne[1] + borne[2] + borne[3]) * (float)laws->settings->substeps * ease <
            CALM_SPEED)
            link->role = ROLE_SLACK;
    }
}

/* A contact follows a turn only to first order, and so misses the bulge of the rim's path. Spin
 * about an axis of symmetry moves no surface. */
static inline uint8_t whirl_of(const step_laws *laws, const body *b, float thickness) {
    const zoe_shape *shape = b->traits->shape;
    quad spin = starting_spin(laws, b);
    float eccentricity = b->traits->eccentricity;
    if ((shape->desc.type == ZOE_SHAPE_CAPSULE || shape->desc.type == ZOE_SHAPE_CYLINDER) &&
        eccentricity == 0)
        spin = quad_cross(spin, quad_of(quat_rotate(b->rotation, v3(0, 1, 0)), 0));
    float turn = quad_length(spin) * laws->dt;
    float swing = swing_of(shape, &b->rotation, spin * laws->dt) + turn * eccentricity;
    bool bulges = 0.5F * turn * swing > WHIRL_BULGE * thickness;
    return (uint8_t)(bulges ? halvings(turn / FOLLOWED_TURN, MOST_INNER_LEVEL) : 0);
}

ALWAYS_INLINE void judge_contact(pairing *p, contact *c, const contact *old, float least_gap) {
    const narrow_job *job = p->maker->job;
    bool deep = least_gap < -EMBEDDED_DEPTH;
    if (deep || is_fast_pair(p->maker, p->partner.bounds) || (old && old->flags & CONTACT_EMBEDDED))
        c->flags |= judge_violence(p, c, old, deep);
    if (p->index == NO_INDEX && least_gap < -SUNK_SHARE * p->maker->owner.body->traits->thickness)
        p->maker->notes |= NOTE_SUNK;
    /* A pair may start a tick at rest while it is still springing back from a blow. */
    bool springing = old ? fabsf(c->points[0].gap - old->points[0].gap) > CALM_SPEED * job->laws.dt
                         : least_gap < 0;
    if (p->unsettled || springing || c->restitution > 0)
        p->maker->notes |= NOTE_UNSETTLED;
    if (c->restitution > 0)
        judge_elastic(p, c, least_gap);
    if (p->unsettled && rim_travel(p) > WHIRL_BULGE * p->thickness && closing_of(p, c) > least_gap)
        link_of(p, c)->whirl = (uint8_t)max_u(
            whirl_of(&job->laws, p->maker->owner.body, p->thickness),
            p->partner.body ? whirl_of(&job->laws, p->partner.body, p->thickness) : 0);
}

#endif
