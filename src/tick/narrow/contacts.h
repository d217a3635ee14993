/* Make contacts: the manifolds of the pairs that were found, of each pushed body with the resting
 * solids near it, and with the boundary. A pair that a joint excludes gets none. Each contact
 * starts with the impulses of the body's old one. */
#ifndef ZOE_TICK_NARROW_CONTACTS_H
#define ZOE_TICK_NARROW_CONTACTS_H

#include "tick/broad/pairs.h"
#include "tick/common/notes.h"
#include "tick/narrow/joint_links.h"

/* What its contacts mean for a body, besides the notes of any family. */
enum contact_note {
    NOTE_EMBEDDED = 2,  /* It is being pushed out of a deep overlap. */
    NOTE_IN_CLUMP = 4,  /* It is embedded, or a partner is. */
    NOTE_STRUCK = 8,    /* Something is running into it, or carrying it. */
    NOTE_PARTED = 16,   /* An old contact that it owned, and that touched, is gone. */
    NOTE_CONVEYED = 32, /* It is on a moving surface, and may not sleep. */
    NOTE_SUNK = 64      /* It is well into something that contacts cannot push. */
};

/* What a contact needs of the solver, by its number of points. Full ones have a moving surface or
 * rolling resistance. A ball is a sphere against a sphere or a solid: the normal meets the centres.
 */
typedef enum contact_form {
    FORM_1,
    FORM_2,
    FORM_3,
    FORM_4,
    FORM_FULL_1,
    FORM_FULL_2,
    FORM_FULL_3,
    FORM_FULL_4,
    FORM_BALL,
    FORM_SLICK, /* A ball without friction. */
    CONTACT_FORMS
} contact_form;

enum {
    NO_CARRIER = 2
};

/* What an elastic contact does in a step. */
typedef enum contact_role {
    ROLE_NONE,
    ROLE_BLOW, /* It is closing, and may rebound. */
    ROLE_SLACK /* It is between pushed bodies, and neither closes nor bears a load. */
} contact_role;

/* What only this step needs to know about a contact. */
typedef struct contact_link {
    uint32_t partner; /* Its index, or NO_INDEX if contacts do not push it. */
    float rolling;    /* Rolling resistance times radius, for this step alone. */
    float thickness;  /* Of the thinner body. */
    float closing;    /* For a blow: how much nearer the pair would come in this step. */
    uint8_t role;     /* A contact_role. */
    uint8_t whirl;    /* The doublings of inner ticks that it would take to follow its turning. */
    uint8_t form;     /* A contact_form. */
    uint8_t carrier;  /* Which body the other rides on as it turns: 0 is the owner. */
} contact_link;

/* The same for a particle contact. */
typedef struct particle_link {
    quad offset; /* [3] is the sum of the radii. */
} particle_link;

typedef struct index_range {
    uint32_t first, end;
} index_range;

/* Each in the order of the partners' ids. */
typedef struct owned_contacts {
    index_range contacts, particles;
} owned_contacts;

typedef struct contact_set {
    /* Pool blocks for the next world, with gaps between the bodies' ranges. Their impulses and
     * CONTACT_TOUCHING are still the old ones; the solver replaces them. */
    contact *contacts;
    particle_contact *particle_contacts;
    float *hit_speeds;         /* By contact, for the solver to set: the speed of a hit, or 0. */
    const contact_link *links; /* By contact. */
    const particle_link *particle_links; /* By particle contact. */
    const owned_contacts *owned;         /* By body. */
    const _Atomic uint8_t *notes;        /* By body, of contact_note. */
    uint32_t count, particle_count;
    uint32_t room; /* Of `contacts`. */
    bool any_conveyed;
} contact_set;

/* Whether a contact of the body at `index` is slack, with a blow on one of its two bodies. */
static inline bool is_relay(const contact_set *set, uint32_t index, const contact_link *link) {
    return link->role == ROLE_SLACK &&
           (notes_at(set->notes, index) | notes_at(set->notes, link->partner)) & NOTE_REBOUNDING;
}

static inline void release_contact_set(contact_set *set) {
    zoe__block_release(set->contacts);
    zoe__block_release(set->particle_contacts);
}

/* Fails with ZOE_ERROR_LIMIT if too many bodies overlap. The set must be released even then. */
zoe_status zoe__make_contacts(const workspace *work, const step_laws *laws, const body_set *bodies,
                              const body_forces *forces, const bounds_set *bounds,
                              const pair_list *pairs, const joint_links *joints,
                              contact_set *contacts);

#endif
