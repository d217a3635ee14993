/* All that is known of a kind of edit is its row in edit_kinds.c. Writing, storing and making an
 * edit go by the row, and name no kind. */
#ifndef ZOE_WORLD_EDIT_KINDS_H
#define ZOE_WORLD_EDIT_KINDS_H

#include "world/draft.h"
#include "world/edits.h"

enum {
    VALUE_RECORDS = 2
};

/* An edit that is being written or made. */
typedef struct edit_job {
    const struct edit_class *kind;
    uint64_t id;
    const edit_value *value;
    const zoe_shape *shape; /* If the kind has one. */
    uint64_t culprit;       /* The id to report if the edit is skipped. It starts as `id`. */
} edit_job;

/* Any function but `make` may be NULL. */
typedef struct edit_class {
    /* Its value: one record or two, each of which can grow, and the size of its member. */
    struct {
        const record_layout *table;
        size_t offset;
    } records[VALUE_RECORDS];
    size_t size;
    bool has_shape;
    bool of_vertex;  /* It joins a run; see soft/edits.h. */
    bool lets_sleep; /* A body that is to start asleep still does. */
    /* Refuses what the ranges of the fields let through. It may tidy the value. */
    zoe_status (*check)(const edit_job *job, edit_value *value);
    /* Makes the edit, or returns why it must be skipped. */
    zoe_status (*make)(draft *d, edit_job *job);

    /* Where `make` is zoe__edit_body: whether the body can take the edit, whether it is already as
     * the edit would leave it, and what becomes of its state or else of its properties. */
    bool (*suits)(const body *b, const edit_value *value);
    bool (*is_met)(const body *b, const edit_value *value);
    void (*change_state)(draft *d, body *b, const edit_value *value);
    void (*change_props)(const edit_job *job, body_props *props);
    /* If all that it does to an awake, pushed body is to store its vector: the offset in the body.
     * Long runs of it are then made in parallel. Else 0. */
    size_t steered;
} edit_class;

/* NULL for a number that is no kind's. */
const edit_class *zoe__edit_class(uint32_t kind);

#endif
