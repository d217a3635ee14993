/* What a world keeps of the tick that made it. */
#include "world/draft.h"
#include "world/edits.h"

enum {
    END_BYTES = 32 * 1024
};

uint64_t zoe__cause_of(const zoe_world *before, const zoe_edits *edits) {
    uint64_t hash = before->serial;
    if (edits && edits->count > 0) {
        size_t size = edits->used < END_BYTES ? edits->used : END_BYTES;
        hash = zoe__hash_bytes(edits->records, size, hash + edits->used);
        if (edits->used > size)
            hash = zoe__hash_bytes(edit_at(edits, edits->used - size), size, hash);
        for (uint32_t i = 0; i < edits->shape_count; i++)
            hash = mix_bits(hash + edits->shapes[i]->hash);
    }
    return hash > 0 ? hash : 1;
}

void zoe__draft_note_ranges(draft *d, const body_range *ranges, uint32_t count) {
    body_range *room =
        count > 0 ? list_extend(&d->engine->scratch, &d->ranges, count, sizeof *room) : NULL;
    if (room)
        memcpy(room, ranges, count * sizeof *room);
}

void zoe__draft_publish_origin(draft *d, uint64_t cause) {
    d->world->origin.cause = cause;
    if (d->ranges.count == 0)
        return;
    size_t bytes = d->ranges.count * sizeof(body_range);
    body_range *ranges = zoe__buffer_take(d->engine->pool, BUFFER_RANGES, bytes);
    draft_require(d, ranges);
    if (ranges)
        d->world->origin =
            (tick_origin){cause, memcpy(ranges, d->ranges.items, bytes), d->ranges.count};
}
