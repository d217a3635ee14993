/* A family of constraints: all that the solver knows of contacts, joints or any other. */
#ifndef ZOE_TICK_SOLVE_SHARED_FAMILY_H
#define ZOE_TICK_SOLVE_SHARED_FAMILY_H

#include "base/invariant.h"
#include "tick/solve/shared/context.h"

/* A tile's batches of one kind. */
typedef struct batches {
    const solver_context *context;
    const void *source; /* The family's own records. */
    uint32_t form;
    uint32_t count;
    const lane *lanes;
    char *rows;
    delta_pair *deltas;
    bool streaming; /* The context is too large for this core's cache. */
} batches;

/* Each reads the context's bodies, and writes only the batches' own rows, slots and records. */
typedef enum row_pass {
    PASS_PREPARE, /* Sets up the rows, and emits the impulses that are carried over. */
    PASS_COLLIDE, /* One substep. It emits each impulse whole, not its change. */
    PASS_SETTLE,  /* Emits an extra impulse, with time frozen. Only full slots are summed. */
    PASS_STORE,   /* Writes the outcome to the source, notes to the solution, and strains. */
    ROW_PASSES
} row_pass;

/* `number` counts the substeps, or the settling passes, from 0. */
typedef void (*batch_pass)(const batches *run, uint32_t number);

typedef struct constraint_family {
    /* False if the source has no constraint. */
    bool (*list)(const step_laws *laws, const void *source, constraint_list *list);
    batch_pass passes[ROW_PASSES]; /* Without PASS_SETTLE, it gives no extra impulse. */
} constraint_family;

static inline void add_family(const step_laws *laws, const constraint_family *family,
                              const void *source, constraint_set *set) {
    ASSERT(set->count < MOST_FAMILIES);
    constraint_list *list = &set->lists[set->count];
    if (!family->list(laws, source, list))
        return;
    list->family = family;
    list->source = source;
    list->first_kind = set->kind_count;
    set->kind_count += list->form_count;
    set->count++;
    ASSERT(list->form_count <= MOST_FORMS && set->kind_count <= MOST_KINDS);
}

#endif
