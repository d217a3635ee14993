#include "store/records.h"

#include "base/error.h"
#include "base/invariant.h"

void zoe__put_record(writer *out, const record_layout *table, const void *record) {
    uint32_t count = table->count;
    while (count > table->first_count && zoe__field_is_initial(&table->fields[count - 1], record))
        count--;
    uint16_t length = table->first_size;
    for (uint32_t i = table->first_count; i < count; i++)
        length += table->fields[i].size;
    char *room = put_room(out, sizeof length + length);
    if (!room)
        return;
    memcpy(room, &length, sizeof length);
    room += sizeof length;
    for (uint32_t i = 0; i < count; i++) {
        const field *f = &table->fields[i];
        memcpy(room, (const char *)record + f->offset, f->size);
        room += f->size;
    }
    ASSERT(room == (char *)out->data + out->size);
}

zoe_status zoe__too_new(const char *what, const char *how) {
    return FAIL(ZOE_ERROR_VERSION, "%s %s: the file needs a newer library than Zoetrope %s", what,
                how, ZOE_VERSION);
}

zoe_status zoe__read_record(reader *in, const record_layout *table, void *record) {
    size_t length = in->format_1 ? table->first_size : get_u16(in);
    size_t left = can_hold(in, length, 1) ? length : 0;
    uint32_t i = 0;
    for (; i < table->count && table->fields[i].size <= left; i++) {
        const field *f = &table->fields[i];
        get_bytes(in, (char *)record + f->offset, f->size);
        left -= f->size;
    }
    if (i == table->count && left > 0)
        return zoe__too_new(table->name, "has a field that is unknown");
    if (i < table->first_count || left > 0 || in->overrun)
        return FAIL(ZOE_ERROR_ARGUMENT, "%s cannot be %zu bytes long", table->name, length);
    for (; i < table->count; i++)
        zoe__reset_field(&table->fields[i], record);
    return ZOE_OK;
}

zoe_status zoe__get_record(reader *in, const record_layout *table, void *record) {
    TRY(zoe__read_record(in, table, record));
    return zoe__check_fields(table, record);
}
