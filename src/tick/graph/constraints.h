/* Constraints as the graph sees them: which bodies each acts on, and the room that it needs.
 *
 * A constraint belongs to the lowest index among its pushed bodies, and has an edge from that owner
 * to each of its other bodies, its partners. An edge has a slot for each end in a delta buffer, and
 * a body sums its slots. So a constraint may have any number of bodies, and any Jacobian. */
#ifndef ZOE_TICK_GRAPH_CONSTRAINTS_H
#define ZOE_TICK_GRAPH_CONSTRAINTS_H

#include "tick/narrow/contacts.h"

enum {
    MOST_FAMILIES = 6,
    MOST_FORMS = 16, /* In one family... */
    MOST_KINDS = 32, /* ...and in all. */
    RIGID_WEIGHT = 3 /* The work of a rigid body or a contact, where a particle's is 1. */
};

/* A slot is named by its offset in units of this many bytes, the most that an address can scale an
 * index by. */
#define SLOT_UNIT 8U

/* What an edge writes for one end. The value is its size in those units. */
typedef enum slot_size {
    SLOT_PLANAR = 1, /* An impulse in x and y. */
    SLOT_LINEAR = 2, /* An impulse. */
    SLOT_FULL = 4    /* An impulse and a scaled angular one. */
} slot_size;

/* The one size for slots that move no spin. */
static inline slot_size linear_slots_of(const step_laws *laws) {
    return laws->settings->planar ? SLOT_PLANAR : SLOT_LINEAR;
}

/* One field of each record of an array. */
typedef struct column {
    const char *first;
    size_t stride;
} column;

#define COLUMN(array, field) ((column){(const char *)&(array)->field, sizeof *(array)})

ALWAYS_INLINE const uint32_t *words_at(column c, size_t row) {
    return (const uint32_t *)(c.first + row * c.stride);
}

/* The constraints of one family. An item is the index of one in the family's own arrays. */
typedef struct constraint_list {
    column owned;          /* By body: an index_range, of items or of places in `order`. */
    const uint32_t *order; /* May be NULL. */
    column partners;       /* By item: `partner_count` indices, each NO_INDEX if not pushed. */
    column forms; /* By item: a byte. A batch holds one form. Unset if there is only one. */
    const _Atomic uint8_t *notes; /* By body, or NULL. Only those of notes.h are read. */
    uint32_t partner_count, form_count;
    uint32_t batch_bytes[MOST_FORMS]; /* Of the rows of one batch. */
    uint32_t twisting_forms; /* A bit for each form that can pass a torque, if it `turns`. */
    uint32_t rigid_forms;    /* The same for those that allow no motion at all. */
    float favour;    /* Its claim on its bodies' masses, if its slots are full: 1 for a contact. */
    uint32_t weight; /* The work of one. */
    slot_size slots; /* If they are not full there is one form, no order, and a pushed partner. */
    bool turns;      /* It reads its bodies' true rotations, so they must turn in every substep. */

    /* Set by add_family. The graph only passes the first two on. */
    const struct constraint_family *family;
    const void *source;
    uint32_t first_kind; /* Kinds number the forms of all the families. */
} constraint_list;

/* The families that have any constraints. Of one owner's edges, an earlier family's come first. */
typedef struct constraint_set {
    constraint_list lists[MOST_FAMILIES];
    uint32_t count, kind_count;
    uint32_t turn_bytes; /* Of the rows that turn one batch of bodies. */
} constraint_set;

ALWAYS_INLINE index_range owned_by(const constraint_list *list, uint32_t index) {
    const uint32_t *range = words_at(list->owned, index);
    return (index_range){range[0], range[1]};
}

ALWAYS_INLINE uint32_t item_at(const constraint_list *list, uint32_t place) {
    return list->order ? list->order[place] : place;
}

ALWAYS_INLINE uint32_t form_at(const constraint_list *list, uint32_t item) {
    return (uint8_t)list->forms.first[item * list->forms.stride];
}

#endif
