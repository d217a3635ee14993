#include "store/fields.h"

#include "base/error.h"

#include <inttypes.h>
#include <stdio.h>

/* How far the square of a rotation's length may be from 1. */
#define UNIT_TOLERANCE 1e-3

static const struct {
    uint8_t width, count;
    bool real;
} types[] = {
    [FIELD_U16] = {2, 1, false},     [FIELD_U32] = {4, 1, false},     [FIELD_U64] = {8, 1, false},
    [FIELD_FLOAT] = {4, 1, true},    [FIELD_DOUBLE] = {8, 1, true},   [FIELD_VEC3] = {4, 3, true},
    [FIELD_POSITION] = {8, 3, true}, [FIELD_ROTATION] = {4, 4, true}, [FIELD_FLOATS] = {4, 4, true},
};

static size_t size_of(const field *f) {
    return (size_t)types[f->type].width * types[f->type].count;
}

static uint64_t bits_of(const field *f, const void *record, size_t index) {
    size_t width = types[f->type].width;
    const char *at = (const char *)record + f->offset + index * width;
    uint64_t bits = 0;
    if (width == 4) /* The common case, at a size that needs no call. */
        memcpy(&bits, at, 4);
    else
        memcpy(&bits, at, width);
    return bits;
}

static double number_of(const field *f, uint64_t bits) {
    if (!types[f->type].real)
        return (double)bits;
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } number = {bits};
    return types[f->type].width == 4 ? (double)number.narrow : number.wide;
}

static void name_number(const field *f, size_t index, char *name, size_t size) {
    static const char *const axes[] = {".x", ".y", ".z", ".w"};
    if (f->type == FIELD_FLOATS)
        (void)snprintf(name, size, "%s[%zu]", f->name, index);
    else
        (void)snprintf(name, size, "%s%s", f->name, types[f->type].count > 1 ? axes[index] : "");
}

size_t zoe__layout_size(const layout *table) {
    size_t size = 0;
    for (size_t i = 0; i < table->count; i++)
        size += size_of(&table->fields[i]);
    return size;
}

void zoe__put_fields(writer *out, const layout *table, const void *record) {
    char *room = put_room(out, zoe__layout_size(table));
    for (size_t i = 0; room && i < table->count; i++) {
        const field *f = &table->fields[i];
        memcpy(room, (const char *)record + f->offset, size_of(f));
        room += size_of(f);
    }
}

static zoe_status check_field(const field *f, const void *record) {
    double square = 0;
    for (size_t i = 0; i < types[f->type].count; i++) {
        double value = number_of(f, bits_of(f, record, i));
        square += value * value;
        if (value >= f->low && value <= f->high)
            continue;
        char name[48];
        name_number(f, i, name, sizeof name);
        return zoe__check_range(name, value, f->low, f->high);
    }
    if (f->type == FIELD_ROTATION && fabs(square - 1) > UNIT_TOLERANCE)
        return FAIL(ZOE_ERROR_ARGUMENT, "%s must have unit length, got %g", f->name, sqrt(square));
    return ZOE_OK;
}

zoe_status zoe__get_fields(reader *in, const layout *table, void *record) {
    for (size_t i = 0; i < table->count; i++) {
        const field *f = &table->fields[i];
        get_bytes(in, (char *)record + f->offset, size_of(f));
        TRY(check_field(f, record));
    }
    return ZOE_OK;
}

static void print_number(const field *f, uint64_t bits, char *text, size_t size) {
    if (types[f->type].real)
        (void)snprintf(text, size, "%.*g", types[f->type].width == 4 ? 9 : 17, number_of(f, bits));
    else
        (void)snprintf(text, size, "%" PRIu64, bits);
}

bool zoe__fields_differ(const layout *table, const void *a, const void *b, zoe_difference *found) {
    for (const field *f = table->fields; f < table->fields + table->count; f++) {
        for (size_t i = 0; i < types[f->type].count; i++) {
            if (bits_of(f, a, i) == bits_of(f, b, i))
                continue;
            name_number(f, i, found->field, sizeof found->field);
            print_number(f, bits_of(f, a, i), found->a, sizeof found->a);
            print_number(f, bits_of(f, b, i), found->b, sizeof found->b);
            return true;
        }
    }
    return false;
}
