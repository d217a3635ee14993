#include "store/steps.h"

#include "base/error.h"
#include "store/records.h"

#include <stdio.h>

static void put_edit(writer *out, const zoe_edits *edits, const edit *record) {
    const edit_class *kind = zoe__edit_class(record->kind);
    put_u16(out, record->kind);
    put_u64(out, record->id);
    if (kind->has_shape)
        put_u64(out, edits->shapes[record->shape]->hash);
    for (uint32_t i = 0; i < VALUE_RECORDS && kind->records[i].table; i++)
        zoe__put_record(out, kind->records[i].table,
                        (const char *)value_of(record) + kind->records[i].offset);
}

void zoe__put_step(shape_writer *shapes, outcome after, const zoe_edits *edits) {
    writer *out = shapes->out;
    for (uint32_t i = 0; edits && i < edits->shape_count; i++)
        zoe__put_shape(shapes, edits->shapes[i]);
    size_t start = zoe__begin_chunk(out, "STEP");
    put_u64(out, after.tick);
    put_u64(out, after.hash);
    for (size_t at = 0; edits && at < edits->used; at += edit_at(edits, at)->size)
        put_edit(out, edits, edit_at(edits, at));
    zoe__end_chunk(out, start);
}

zoe_status zoe__need_edit_kind(uint32_t number, const edit_class **kind) {
    *kind = zoe__edit_class(number);
    if (*kind)
        return ZOE_OK;
    char what[32];
    (void)snprintf(what, sizeof what, "edit kind %u", number);
    (void)zoe__too_new(what, "is unknown");
    return ZOE_ERROR_VERSION;
}

static zoe_status get_value(reader *in, const edit_class *kind, edit_value *value) {
    for (uint32_t i = 0; i < VALUE_RECORDS && kind->records[i].table; i++)
        TRY(zoe__read_record(in, kind->records[i].table, (char *)value + kind->records[i].offset));
    return ZOE_OK;
}

/* Format 1 has each record's first fields as they lie in memory. Around the settings it also has
 * their struct_size and their reserved word. */
static zoe_status get_value_1(reader *in, const edit_class *kind, size_t size, edit_value *value) {
    const size_t before = in->left;
    for (uint32_t i = 0; i < VALUE_RECORDS && kind->records[i].table; i++) {
        const record_layout *table = kind->records[i].table;
        char *record = (char *)value + kind->records[i].offset;
        size_t margin = table == &zoe__settings_layout ? sizeof(uint32_t) : 0;
        get_bytes(in, record + table->first_offset - margin, table->first_size + 2 * margin);
        for (uint32_t later = table->first_count; later < table->count; later++)
            zoe__reset_field(&table->fields[later], record);
    }
    return before - in->left == size
               ? ZOE_OK
               : FAIL(ZOE_ERROR_ARGUMENT, "an edit of its kind cannot have %zu bytes", size);
}

static zoe_status get_edit(reader *in, const catalog *shapes, zoe_edits *edits) {
    uint16_t number = get_u16(in);
    size_t size = in->format_1 ? get_u16(in) : 0;
    const edit_class *kind = NULL;
    if (in->format_1 && !zoe__edit_class(number))
        return FAIL(ZOE_ERROR_ARGUMENT, "edit kind %d is unknown", number);
    TRY(zoe__need_edit_kind(number, &kind));
    uint64_t id = get_u64(in);
    const zoe_shape *shape = NULL;
    if (kind->has_shape)
        TRY(zoe__catalog_need(shapes, get_u64(in), &shape));
    edit_value value;
    memset(&value, 0, sizeof value);
    TRY(in->format_1 ? get_value_1(in, kind, size, &value) : get_value(in, kind, &value));
    return zoe__edits_add(edits, number, id, &value, shape);
}

zoe_status zoe__get_edits(reader *in, const catalog *shapes, zoe_edits *edits) {
    zoe_edits_clear(edits);
    while (in->left > 0 && !in->overrun)
        TRY(get_edit(in, shapes, edits));
    return ZOE_OK;
}
