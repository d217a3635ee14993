#include "store/steps.h"

#include "base/error.h"
#include "world/edits.h"

void zoe__put_step(shape_writer *shapes, outcome after, const zoe_edits *edits) {
    writer *out = shapes->out;
    for (uint32_t i = 0; edits && i < edits->shape_count; i++)
        zoe__put_shape(shapes, edits->shapes[i]);
    size_t start = zoe__begin_chunk(out, "STEP");
    put_u64(out, after.tick);
    put_u64(out, after.hash);
    for (size_t offset = 0; edits && offset < edits->used;) {
        const edit *record = edit_at(edits, offset);
        uint16_t head[] = {record->kind, (uint16_t)zoe__edit_value_size(record->kind)};
        put_bytes(out, head, sizeof head);
        put_u64(out, record->id);
        if (edit_has_shape(record->kind))
            put_u64(out, edits->shapes[record->shape]->hash);
        put_bytes(out, value_of(record), head[1]);
        offset += record->size;
    }
    zoe__end_chunk(out, start);
}

static zoe_status get_edit(reader *in, const catalog *shapes, zoe_edits *edits) {
    uint16_t head[2];
    get_bytes(in, head, sizeof head);
    if (head[0] >= EDIT_KINDS || head[1] != zoe__edit_value_size(head[0]))
        return FAIL(ZOE_ERROR_ARGUMENT, "no edit has kind %d and %d bytes", head[0], head[1]);
    uint64_t id = get_u64(in);
    const zoe_shape *shape = NULL;
    if (edit_has_shape(head[0]))
        TRY(zoe__catalog_need(shapes, get_u64(in), &shape));
    edit_value value;
    memset(&value, 0, sizeof value);
    get_bytes(in, &value, head[1]);
    return zoe__edits_add(edits, head[0], id, &value, shape);
}

zoe_status zoe__get_edits(reader *in, const catalog *shapes, zoe_edits *edits) {
    zoe_edits_clear(edits);
    while (in->left > 0 && !in->overrun)
        TRY(get_edit(in, shapes, edits));
    return ZOE_OK;
}
