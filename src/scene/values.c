#include "scene/values.h"

#include <float.h>
#include <math.h>

#include "scene/spelling.h"

void zoe__json_explain_kind(const node *at, const char *wanted) {
    static const char *const kinds[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list",  [JSON_STRING] = "a string",
        [JSON_INTEGER] = "a number", [JSON_REAL] = "a number", [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",      [JSON_NULL] = "null"};
    if (json_is_string(at->json))
        zoe__scene_explain(at, "expected %s, got the string \"%.40s\"", wanted,
                           json_string_value(at->json));
    else
        zoe__scene_explain(at, "expected %s, got %s", wanted, kinds[json_typeof(at->json)]);
}

static zoe_status read_number(const node *at, double *number) {
    if (!json_is_number(at->json))
        return REFUSE_KIND(at, "a number");
    *number = json_number_value(at->json);
    return ZOE_OK;
}

static zoe_status read_whole(const node *at, double largest, double *number) {
    TRY(read_number(at, number));
    if (*number < 0 || *number > largest || *number != floor(*number))
        return REFUSE(at, "expected a whole number from 0 to %.0f, got %.17g", largest, *number);
    return ZOE_OK;
}

zoe_status zoe__json_double(UNUSED loader *load, const node *at, void *out) {
    return read_number(at, out);
}

zoe_status zoe__json_float(UNUSED loader *load, const node *at, void *out) {
    double number = 0;
    TRY(read_number(at, &number));
    if (fabs(number) > FLT_MAX)
        return REFUSE(at, "%g is too large", number);
    *(float *)out = (float)number;
    return ZOE_OK;
}

zoe_status zoe__json_positive(loader *load, const node *at, void *out) {
    TRY(zoe__json_float(load, at, out));
    if (*(float *)out <= 0)
        return REFUSE(at, "must be positive, got %g", json_number_value(at->json));
    return ZOE_OK;
}

zoe_status zoe__json_between(const node *at, float low, float high, float *value) {
    TRY(zoe__json_float(NULL, at, value));
    if (*value < low || *value > high)
        return REFUSE(at, "must be between %g and %g, got %.9g", (double)low, (double)high,
                      json_number_value(at->json));
    return ZOE_OK;
}

zoe_status zoe__json_uint32(UNUSED loader *load, const node *at, void *out) {
    double number = 0;
    TRY(read_whole(at, UINT32_MAX, &number));
    *(uint32_t *)out = (uint32_t)number;
    return ZOE_OK;
}

zoe_status zoe__json_uint64(UNUSED loader *load, const node *at, void *out) {
    double number = 0;
    TRY(read_whole(at, 0x1p53 - 1, &number));
    *(uint64_t *)out = (uint64_t)number;
    return ZOE_OK;
}

zoe_status zoe__json_switch(UNUSED loader *load, const node *at, void *out) {
    if (!json_is_boolean(at->json))
        return REFUSE_KIND(at, "true or false");
    *(uint32_t *)out = json_is_true(at->json);
    return ZOE_OK;
}

zoe_status zoe__json_text(UNUSED loader *load, const node *at, void *out) {
    if (!json_is_string(at->json))
        return REFUSE_KIND(at, "a string");
    *(const char **)out = json_string_value(at->json);
    return ZOE_OK;
}

zoe_status zoe__json_later(UNUSED loader *load, const node *at, void *out) {
    *(node *)out = *at;
    return ZOE_OK;
}

zoe_status zoe__json_length(const node *at, size_t *count) {
    if (!json_is_array(at->json))
        return REFUSE_KIND(at, "a list");
    *count = json_array_size(at->json);
    if (*count > ZOE_MAX_SCENE_ITEMS)
        return REFUSE_AS(ZOE_ERROR_LIMIT, at, "a list may have at most %d entries, got %zu",
                         ZOE_MAX_SCENE_ITEMS, *count);
    return ZOE_OK;
}

zoe_status zoe__json_each(loader *load, const node *at, reader *read, void *out, size_t stride) {
    size_t count = 0;
    TRY(zoe__json_length(at, &count));
    for (size_t i = 0; i < count; i++) {
        node item = item_of(at, i);
        TRY(read(load, &item, stride ? (char *)out + i * stride : out));
    }
    return ZOE_OK;
}

zoe_status zoe__json_tuple(const node *at, size_t count, reader *read, void *out, size_t stride) {
    if (!json_is_array(at->json))
        return REFUSE_KIND(at, "a list of numbers");
    if (json_array_size(at->json) != count)
        return REFUSE(at, "expected %zu numbers, got %zu", count, json_array_size(at->json));
    return zoe__json_each(NULL, at, read, out, stride);
}

zoe_status zoe__json_pair(UNUSED loader *load, const node *at, void *out) {
    return zoe__json_tuple(at, 2, zoe__json_float, out, sizeof(float));
}

zoe_status zoe__json_triple(UNUSED loader *load, const node *at, void *out) {
    return zoe__json_tuple(at, 3, zoe__json_uint32, out, sizeof(uint32_t));
}

zoe_status zoe__json_vec3(UNUSED loader *load, const node *at, void *out) {
    return zoe__json_tuple(at, 3, zoe__json_float, out, sizeof(float));
}

zoe_status zoe__json_position(UNUSED loader *load, const node *at, void *out) {
    return zoe__json_tuple(at, 3, zoe__json_double, out, sizeof(double));
}

zoe_status zoe__json_quat(UNUSED loader *load, const node *at, void *out) {
    return zoe__json_tuple(at, 4, zoe__json_float, out, sizeof(float));
}

static const char *name_of_row(const void *rows, size_t row_size, size_t index) {
    return *(const char *const *)((const char *)rows + index * row_size);
}

static zoe_status find_row(const node *at, const char *what, const char *word, const void *rows,
                           size_t count, size_t row_size, size_t *index) {
    for (*index = 0; *index < count; ++*index)
        if (zoe__scene_same_word(word, name_of_row(rows, row_size, *index)))
            return ZOE_OK;
    guess search = {.wrong = word};
    for (size_t i = 0; i < count; i++)
        zoe__scene_consider(&search, name_of_row(rows, row_size, i));
    return REFUSE_UNKNOWN(at, what, &search);
}

zoe_status zoe__json_choice(const node *at, const char *what, const void *rows, size_t count,
                            size_t row_size, size_t *index) {
    const char *word = NULL;
    TRY(zoe__json_text(NULL, at, &word));
    return find_row(at, what, word, rows, count, row_size, index);
}

zoe_status zoe__json_member(const node *at, const char *key, node *member) {
    return zoe__scene_find_member(at, key, member) ? ZOE_OK
                                                   : REFUSE(at, "the key \"%s\" is missing", key);
}

zoe_status zoe__json_tag(const node *at, const char *key, node *tag) {
    if (!json_is_object(at->json))
        return REFUSE_KIND(at, "an object");
    if (zoe__scene_find_member(at, key, tag))
        return ZOE_OK;
    guess search = {.wrong = key};
    const char *given = NULL;
    json_t *value = NULL;
    json_object_foreach(at->json, given, value) {
        zoe__scene_consider(&search, given);
    }
    if (search.best)
        return REFUSE(at, "unknown key \"%.60s\"; did you mean \"%s\"?", search.best, key);
    return zoe__json_member(at, key, tag);
}

/* Sets bit i of `*given` for each field i that the object has. */
static zoe_status match_keys(const node *at, const field *fields, uint64_t *given) {
    size_t count = 0;
    while (fields[count].key)
        count++;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(at->json, key, value) {
        size_t index = 0;
        TRY(find_row(at, "key", key, fields, count, sizeof *fields, &index));
        if (*given >> index & 1)
            return REFUSE(at, "the key \"%s\" is given twice", fields[index].key);
        *given |= UINT64_C(1) << index;
    }
    return ZOE_OK;
}

zoe_status zoe__json_known_keys(const node *at, const field *fields) {
    uint64_t given = 0;
    return match_keys(at, fields, &given);
}

zoe_status zoe__json_object(loader *load, const node *at, const field *fields, void *out) {
    if (!json_is_object(at->json))
        return REFUSE_KIND(at, "an object");
    uint64_t given = 0;
    TRY(match_keys(at, fields, &given));
    for (const field *row = fields; row->key; row++, given >>= 1) {
        node member;
        if (row->read && ((given & 1) || row->required)) {
            TRY(zoe__json_member(at, row->key, &member));
            TRY(row->read(load, &member, (char *)out + row->offset));
        }
    }
    return ZOE_OK;
}
