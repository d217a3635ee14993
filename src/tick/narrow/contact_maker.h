/* What the files of the narrow phase share. */
#ifndef ZOE_TICK_NARROW_CONTACT_MAKER_H
#define ZOE_TICK_NARROW_CONTACT_MAKER_H

#include "tick/broad/pair_tests.h"
#include "tick/common/constants.h"
#include "tick/narrow/claims.h"
#include "tick/narrow/contacts.h"
#include "tick/narrow/slab.h"

/* The phase's inputs, and the arrays of its output. */
typedef struct narrow_job {
    step_laws laws;
    body_set bodies;
    const uint8_t *body_notes;
    const swept_bounds *bounds;
    pair_list pairs;
    uint32_t pair_count;
    joint_links joints;

    contact *contacts;
    particle_contact *particle_contacts;
    contact_link *links;
    particle_link *particle_links;
    owned_contacts *owned;
    _Atomic uint8_t *notes;
} narrow_job;

/* One worker's state as it goes through a body's partners, in id order. */
typedef struct contact_maker {
    _Alignas(CACHE_LINE) const narrow_job *job;
    slab contacts, particles;
    swept_body owner;
    uint32_t index;
    uint32_t notes;
    uint32_t all_notes;           /* Of every body so far. */
    const contact *old, *old_end; /* The owner's contacts from the last tick, not yet passed. */
    const particle_contact *old_particle, *old_particle_end;
    uint32_t contact_total, particle_total;
    uint64_t most; /* Contacts that the step may have, or 0 until that is needed. */
    uint64_t claimed[CLAIM_WINDOW / 64]; /* Room for the present pair's claims. */
} contact_maker;

/* The awake partners that a body has yet to meet. One may repeat. */
typedef struct candidates {
    const uint32_t *next, *end;
} candidates;

/* One body strikes the other if both of these hold: it runs into it faster than being pushed out of
 * an overlap could explain. `closing` is how much nearer they would come in this tick. */
ALWAYS_INLINE bool is_fast_pair(const contact_maker *m, const swept_bounds *partner) {
    return max_f(travel_length(m->owner.bounds), partner ? travel_length(partner) : 0) >
           STRIKE_SPEED * m->job->laws.dt;
}

ALWAYS_INLINE bool is_closing(const contact_maker *m, float closing) {
    return closing > CLOSING_SPEED * m->job->laws.dt;
}

/* These many pairs and contacts ahead are asked for, whichever bodies they belong to. */
enum {
    PARTNERS_AHEAD = 8,
    CONTACTS_AHEAD = 6
};

/* For the partner at `present`, asks for a later one, as far as its byte `last`. */
ALWAYS_INLINE void fetch_partner(const narrow_job *job, const uint32_t *present, size_t last) {
    const uint32_t *all = job->pairs.partners;
    uint32_t later = all[min_u((uint32_t)(present - all) + PARTNERS_AHEAD, job->pair_count - 1)];
    const body *partner = &job->bodies.awake[later];
    __builtin_prefetch(partner);
    prefetch_bytes(partner, offsetof(body, rotation) - 1, 1);
    prefetch_bytes(partner, last, 1);
    __builtin_prefetch(&job->bounds[later]);
}

/* `index` is the partner's if it is awake, else NO_INDEX. */
void zoe__make_pair_contacts(contact_maker *m, swept_body partner, uint32_t index);
/* The same for a particle and its next partners, while they are particles with ids under `below`.
 */
void zoe__make_particle_contacts(contact_maker *m, candidates *awake, zoe_body_id below);
void zoe__make_boundary_contacts(contact_maker *m);

/* Gives NOTE_IN_CLUMP to the partners of embedded bodies. A job over the bodies of a narrow_job. */
void zoe__find_clumps(void *job, uint32_t first, uint32_t end, uint32_t worker);

/* Passes over the old contacts with ids below `partner`, noting any that end. */
ALWAYS_INLINE void pass_old_contacts(contact_maker *m, zoe_body_id partner) {
    for (; m->old != m->old_end && m->old->partner < partner; m->old++)
        if (m->old->flags & CONTACT_TOUCHING)
            m->notes |= NOTE_PARTED;
}

#endif
