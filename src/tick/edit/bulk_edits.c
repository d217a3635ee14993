#include "tick/edit/bulk_edits.h"

#include "base/invariant.h"

enum {
    LEAST_RUN = 64,
    GRAIN = 1024
};

typedef struct vector_edit {
    edit head;
    vec3 vector;
} vector_edit;

typedef struct bulk {
    const draft *draft;
    const vector_edit *edits;
    size_t offset; /* Of the vector in a body. */
    bool *left;
} bulk;

static void steer(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const bulk run = *(bulk *)job;
    body *bodies = run.draft->own;
    uint32_t count = run.draft->count;
    for (uint32_t i = first, at = 0; i < end; i++) {
        const vector_edit *record = &run.edits[i];
        at = body_place(bodies, count, record->head.id, at);
        body *b = &bodies[at];
        prefetch_bytes(b, STREAM_AHEAD, sizeof *b);
        run.left[i] = at == count || b->id != record->head.id || !b->traits->pushed ||
                      b->traits->capped ||
                      b->marks & (MARK_DEAD | MARK_DROWSY | MARK_TARGETED | MARK_ARRIVED);
        if (run.left[i])
            continue;
        *(vec3 *)((char *)b + run.offset) = record->vector;
        b->rest_time = 0;
    }
}

bulk_run zoe__edit_in_bulk(draft *d, const edit *first, size_t most) {
    size_t offset = zoe__edit_class(first->kind)->steered;
    if (offset == 0)
        return (bulk_run){1, NULL};
    ASSERT(first->size == sizeof(vector_edit));
    const vector_edit *edits = (const vector_edit *)first;
    uint32_t count = 1;
    while (count < most && count < ZOE_MAX_AWAKE_BODIES && edits[count].head.kind == first->kind &&
           edits[count].head.id > edits[count - 1].head.id)
        prefetch_bytes(&edits[count++], STREAM_AHEAD, 1);
    bool *left = count >= LEAST_RUN ? ARENA_TAKE(&d->engine->scratch, bool, count) : NULL;
    if (!left || !zoe__draft_own(d))
        return (bulk_run){count, NULL};
    zoe__pmap(&d->engine->team, count, GRAIN, steer, &(bulk){d, edits, offset, left});
    return (bulk_run){count, left};
}
