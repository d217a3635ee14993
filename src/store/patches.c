#include "store/patches.h"

#include "base/error.h"
#include "store/records.h"

/* The copies have constant sizes, and so need no call. */
ALWAYS_INLINE void copy_number(void *to, const void *from, uint32_t width) {
    if (width == 4)
        memcpy(to, from, 4);
    else if (width == 8)
        memcpy(to, from, 8);
    else if (width == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, 1);
}

ALWAYS_INLINE uint64_t number_at(const void *record, uint32_t offset, uint32_t width) {
    uint64_t number = 0;
    copy_number(&number, (const char *)record + offset, width);
    return number;
}

static bool field_differs(const field *f, const char *a, const char *b) {
    return memcmp(a + f->offset, b + f->offset, f->size) != 0;
}

bool zoe__patch_is_needed(const record_layout *table, const void *record, const void *guess) {
    for (uint32_t i = 0; i < table->count; i++)
        if (field_differs(&table->fields[i], record, guess))
            return true;
    return false;
}

void zoe__put_patch(bit_writer *bits, const record_layout *table, const void *record,
                    const void *guess) {
    uint32_t count = table->count;
    while (count > table->first_count && !field_differs(&table->fields[count - 1], record, guess))
        count--;
    put_small(bits, count - table->first_count);
    for (uint32_t i = 0; i < count; i++) {
        const field *f = &table->fields[i];
        if (!put_flag(bits, field_differs(f, record, guess)))
            continue;
        const uint32_t width = zoe__field_width(f);
        for (uint32_t at = f->offset; at < f->offset + f->size; at += width)
            put_near(bits, number_at(record, at, width), number_at(guess, at, width), 8 * width);
    }
}

zoe_status zoe__read_patch(bit_reader *bits, const record_layout *table, void *record) {
    const uint64_t count = (uint64_t)table->first_count + get_small(bits);
    if (count > table->count)
        return zoe__too_new(table->name, "has a field that is unknown");
    for (uint32_t i = 0; i < count; i++) {
        const field *f = &table->fields[i];
        if (!get_flag(bits))
            continue;
        const uint32_t width = zoe__field_width(f);
        for (uint32_t at = f->offset; at < f->offset + f->size; at += width) {
            const uint64_t number = get_near(bits, number_at(record, at, width), 8 * width);
            copy_number((char *)record + at, &number, width);
        }
    }
    return ZOE_OK;
}

zoe_status zoe__get_patch(bit_reader *bits, const record_layout *table, void *record) {
    TRY(zoe__read_patch(bits, table, record));
    return zoe__check_fields(table, record);
}

void zoe__reset_record(const record_layout *table, void *record) {
    for (uint32_t i = 0; i < table->count; i++)
        zoe__reset_field(&table->fields[i], record);
}
