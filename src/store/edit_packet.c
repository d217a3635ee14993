/* An edit list as a packet. Each edit is a patch on the one before it, if that is of its kind, so a
 * run of like edits is short. It is read back through the same checks as a caller's. */
#include "base/engine.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "store/arguments.h"
#include "store/packets.h"
#include "store/steps.h"

enum {
    LEAST_EDIT_BITS = 1 + LEAST_ID_BITS + 1
};

/* The edit before, which is the guess at the next. */
typedef struct last_edit {
    uint32_t number;
    const edit_class *kind; /* NULL before the first. */
    uint64_t id;
    edit_value value;
} last_edit;

static zoe_status change_kind(last_edit *last, uint32_t number) {
    TRY(zoe__need_edit_kind(number, &last->kind));
    last->number = number;
    memset(&last->value, 0, sizeof last->value);
    for (uint32_t i = 0; i < VALUE_RECORDS && last->kind->records[i].table; i++)
        zoe__reset_record(last->kind->records[i].table,
                          (char *)&last->value + last->kind->records[i].offset);
    return ZOE_OK;
}

static zoe_status put_edit(packet_writer *to, const zoe_edits *edits, const edit *record,
                           last_edit *last) {
    if (!last->kind || put_flag(&to->bits, record->kind != last->number)) {
        put_small(&to->bits, record->kind);
        TRY(change_kind(last, record->kind));
    }
    const edit_class *kind = last->kind;
    put_id(&to->bits, record->id, last->id);
    if (kind->has_shape)
        zoe__put_shape_name(to, edits->shapes[record->shape]);
    for (uint32_t i = 0; i < VALUE_RECORDS && kind->records[i].table; i++)
        zoe__put_patch(&to->bits, kind->records[i].table,
                       (const char *)value_of(record) + kind->records[i].offset,
                       (const char *)&last->value + kind->records[i].offset);
    last->id = record->id;
    memcpy(&last->value, value_of(record), kind->size);
    return ZOE_OK;
}

zoe_status zoe_edits_save(zoe_engine *engine, const zoe_edits *edits, const zoe_save_desc *desc,
                          zoe_bytes **bytes) {
    REQUIRE(engine);
    REQUIRE(edits);
    REQUIRE(bytes);
    zoe_save_desc full;
    TRY(zoe__read_save_desc(desc, &full));
    if ((uint32_t)edits->count != edits->count)
        return FAIL(ZOE_ERROR_LIMIT, "%zu edits are too many to save", edits->count);
    writer out = {.pool = engine->pool};
    packet_writer to = zoe__begin_packet(&out, ZOE_DATA_EDITS, &full);
    for (uint32_t i = 0; i < edits->shape_count; i++)
        zoe__put_shape(&to.shapes, edits->shapes[i]);
    zoe__end_shapes(&to);
    put_small(&to.bits, (uint32_t)edits->count);
    last_edit last = {0};
    for (size_t at = 0; at < edits->used; at += edit_at(edits, at)->size)
        out.failed |= put_edit(&to, edits, edit_at(edits, at), &last) != ZOE_OK;
    zoe__end_packet(&to);
    return zoe__hand_over(&out, bytes);
}

static zoe_status get_edit(packet *from, const catalog *shapes, last_edit *last, zoe_edits *edits) {
    if (!last->kind || get_flag(&from->bits))
        TRY(change_kind(last, get_small(&from->bits)));
    const edit_class *kind = last->kind;
    last->id = get_id(&from->bits, last->id);
    const zoe_shape *shape = NULL;
    if (kind->has_shape)
        TRY(zoe__get_shape_name(from, shapes, &shape));
    for (uint32_t i = 0; i < VALUE_RECORDS && kind->records[i].table; i++)
        TRY(zoe__read_patch(&from->bits, kind->records[i].table,
                            (char *)&last->value + kind->records[i].offset));
    edit_value tidied = last->value;
    return zoe__edits_add(edits, last->number, last->id, &tidied, shape);
}

static zoe_status get_edits(packet *from, const catalog *shapes, zoe_edits *edits) {
    const uint32_t count = get_small_count(&from->bits, LEAST_EDIT_BITS);
    last_edit last = {0};
    for (uint32_t i = 0; i < count && !from->bits.overrun; i++) {
        const zoe_status status = get_edit(from, shapes, &last, edits);
        if (status != ZOE_OK)
            return FAIL(status, "edit %u: %s", i, zoe_last_error());
    }
    return ZOE_OK;
}

static zoe_status get_list(zoe_engine *engine, reader in, catalog *known, zoe_edits **edits) {
    packet from;
    TRY(zoe__open_packet(in, ZOE_DATA_EDITS, &from));
    TRY(zoe__get_packet_shapes(engine, &from, known));
    TRY(zoe_edits_create(engine, NULL, 0, edits));
    return zoe__judge_packet(&from, get_edits(&from, known, *edits));
}

zoe_status zoe_edits_load(zoe_engine *engine, const void *data, size_t size,
                          const zoe_load_desc *desc, zoe_edits *edits) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(engine);
    REQUIRE_ARRAY(data, size);
    REQUIRE(edits);
    catalog known = {.pool = engine->pool};
    zoe_load_desc full;
    zoe_edits *loaded = NULL;
    zoe_status status = zoe__read_load_desc(desc, &full, &known);
    if (status == ZOE_OK)
        status = get_list(engine, (reader){.at = data, .left = size}, &known, &loaded);
    if (status == ZOE_OK)
        status = zoe_edits_append(edits, loaded);
    zoe_edits_destroy(loaded);
    zoe__tree_release(known.root);
    return status;
}
