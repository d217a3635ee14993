#include "tick/edit/apply_edits.h"

#include "base/error.h"
#include "base/invariant.h"
#include "tick/edit/bulk_edits.h"
#include "tick/edit/start_asleep.h"
#include "tick/edit/warm_start.h"
#include "world/soft/edits.h"

#include <inttypes.h>

static zoe_status skip(draft *d, uint64_t number, uint64_t id, zoe_status why) {
    if (d->world->settings.strict)
        return FAIL(why, "edit %" PRIu64 " cannot be made in a strict world: id %" PRIu64 " %s",
                    number, id,
                    why == ZOE_ERROR_NOT_FOUND ? "is absent"
                    : why == ZOE_ERROR_EXISTS  ? "is alive already"
                                               : "is of a kind that the edit does not suit");
    zoe_event event = event_of(ZOE_EVENT_EDIT_SKIPPED, id, number);
    event.status = why;
    draft_report(d, event);
    return ZOE_OK;
}

static bool continues_run(const draft *d, const edit *record) {
    return record->id == d->soft_run_id && zoe__edit_class(record->kind)->of_vertex;
}

static zoe_status make_or_skip(draft *d, const zoe_edits *edits, const edit *record,
                               size_t number) {
    if (draft_failed(d))
        return ZOE_OK;
    const edit_class *kind = zoe__edit_class(record->kind);
    ASSERT(kind && (!kind->has_shape || record->shape < edits->shape_count));
    edit_job job = {kind, record->id, value_of(record),
                    kind->has_shape ? edits->shapes[record->shape] : NULL, record->id};
    if (d->soft_run && !continues_run(d, record))
        zoe__close_soft_edits(d);
    zoe_status status = kind->make(d, &job);
    return status == ZOE_OK ? ZOE_OK : skip(d, number, job.culprit, status);
}

zoe_status zoe__apply_edits(draft *d, const zoe_edits *edits) {
    size_t offset = 0;
    for (size_t number = 0; edits && number < edits->count && !draft_failed(d);) {
        size_t size = edit_at(edits, offset)->size;
        if (d->soft_run && !continues_run(d, edit_at(edits, offset)))
            zoe__close_soft_edits(d);
        bulk_run run = zoe__edit_in_bulk(d, edit_at(edits, offset), edits->count - number);
        for (uint32_t k = 0; k < run.count; k++) {
            if (run.left && !run.left[k])
                continue;
            TRY(make_or_skip(d, edits, edit_at(edits, offset + k * size), number + k));
        }
        number += run.count;
        offset += run.count * size;
        ASSERT(offset <= edits->used);
    }
    zoe__close_soft_edits(d);
    TRY(zoe__draft_merge(d));
    zoe__rescale_impulses(d);
    zoe__rebalance_impulses(d);
    if (d->any_drowsy && !draft_failed(d))
        TRY(zoe__start_asleep(d));
    return draft_failed(d) ? FAIL_MEMORY() : ZOE_OK;
}
