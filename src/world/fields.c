#include "world/fields.h"

#include "base/error.h"
#include "base/invariant.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <zoetrope/snapshot.h>

/* How far the square of a rotation's length may be from 1. */
#define UNIT_TOLERANCE 1e-3

static const struct {
    uint8_t width, count;
    bool real;
} types[] = {
    [FIELD_U8] = {1, 1, false},    [FIELD_U16] = {2, 1, false},     [FIELD_U32] = {4, 1, false},
    [FIELD_U64] = {8, 1, false},   [FIELD_FLOAT] = {4, 1, true},    [FIELD_DOUBLE] = {8, 1, true},
    [FIELD_VEC3] = {4, 3, true},   [FIELD_POSITION] = {8, 3, true}, [FIELD_ROTATION] = {4, 4, true},
    [FIELD_FLOATS] = {4, 4, true},
};

/* The copies have constant sizes, and so need no call. */
ALWAYS_INLINE uint64_t bits_of(const field *f, const void *value, size_t index) {
    size_t width = types[f->type].width;
    const char *at = (const char *)value + index * width;
    uint64_t bits = 0;
    if (width == 4)
        memcpy(&bits, at, 4);
    else if (width == 8)
        memcpy(&bits, at, 8);
    else if (width == 2)
        memcpy(&bits, at, 2);
    else
        memcpy(&bits, at, 1);
    return bits;
}

ALWAYS_INLINE double number_of(const field *f, uint64_t bits) {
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

zoe_status zoe__check_field(const field *f, const void *value) {
    ASSERT(f->size == types[f->type].width * types[f->type].count);
    double square = 0;
    for (size_t i = 0; i < types[f->type].count; i++) {
        double number = number_of(f, bits_of(f, value, i));
        square += number * number;
        if ((number >= f->low && number <= f->high) || f->unchecked)
            continue;
        char name[48];
        name_number(f, i, name, sizeof name);
        return zoe__check_range(name, number, f->low, f->high);
    }
    if (f->type == FIELD_ROTATION && fabs(square - 1) > UNIT_TOLERANCE)
        return FAIL(ZOE_ERROR_ARGUMENT, "%s must have unit length, got %g", f->name, sqrt(square));
    return ZOE_OK;
}

zoe_status zoe__check_fields(const record_layout *table, const void *record) {
    for (uint32_t i = 0; i < table->count && !rest_is_initial(&table->fields[i], record); i++)
        TRY(zoe__check_field(&table->fields[i], (const char *)record + table->fields[i].offset));
    return ZOE_OK;
}

zoe_status zoe__admit_fields(const record_layout *table, void *record) {
    for (uint32_t i = 0; i < table->count && !rest_is_initial(&table->fields[i], record); i++) {
        const field *f = &table->fields[i];
        void *value = (char *)record + f->offset;
        TRY(f->type == FIELD_ROTATION ? zoe__check_rotation(f->name, value)
                                      : zoe__check_field(f, value));
    }
    return ZOE_OK;
}

uint32_t zoe__field_width(const field *f) {
    return types[f->type].width;
}

bool zoe__field_is_initial(const field *f, const void *record) {
    for (size_t i = 0; i < types[f->type].count; i++)
        if (bits_of(f, (const char *)record + f->offset, i) !=
            (f->initial ? bits_of(f, f->initial, i) : 0))
            return false;
    return true;
}

void zoe__reset_field(const field *f, void *record) {
    if (f->initial)
        memcpy((char *)record + f->offset, f->initial, f->size);
    else
        memset((char *)record + f->offset, 0, f->size);
}

static void print_number(const field *f, uint64_t bits, char *text, size_t size) {
    if (types[f->type].real)
        format_text(text, size, "%.*g", types[f->type].width == 4 ? 9 : 17, number_of(f, bits));
    else
        (void)snprintf(text, size, "%" PRIu64, bits);
}

bool zoe__fields_differ(const record_layout *table, const void *a, const void *b,
                        zoe_difference *found) {
    for (const field *f = table->fields; f < table->fields + table->count; f++) {
        for (size_t i = 0; i < types[f->type].count; i++) {
            uint64_t in_a = bits_of(f, (const char *)a + f->offset, i);
            uint64_t in_b = bits_of(f, (const char *)b + f->offset, i);
            if (in_a == in_b)
                continue;
            name_number(f, i, found->field, sizeof found->field);
            print_number(f, in_a, found->a, sizeof found->a);
            print_number(f, in_b, found->b, sizeof found->b);
            return true;
        }
    }
    return false;
}
