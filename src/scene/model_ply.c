#include <stdlib.h>
#include <string.h>

#include "scene/model_formats.h"

enum {
    MOST_PROPERTIES = 256 /* Of all the elements together. */
};

typedef struct number_type {
    const char *name, *other_name;
    size_t size;
} number_type;

typedef struct property {
    const number_type *length; /* NULL unless it is a list. */
    const number_type *value;
    bool kept;
} property;

typedef struct element {
    char name[16];
    size_t rows;
    size_t first, end; /* Its properties. */
} element;

typedef struct header {
    bool binary, big_endian;
    size_t element_count, property_count;
    size_t coordinates, index_lists; /* How many properties are kept. */
    element elements[MOST_PROPERTIES];
    property properties[MOST_PROPERTIES];
} header;

/* ---- The header */

static zoe_status find_type(const tidying *pass, const number_type **type) {
    static const number_type types[] = {{"char", "int8", 1},     {"uchar", "uint8", 1},
                                        {"short", "int16", 2},   {"ushort", "uint16", 2},
                                        {"int", "int32", 4},     {"uint", "uint32", 4},
                                        {"float", "float32", 4}, {"double", "float64", 8}};
    for (*type = types; *type < types + COUNT_OF(types); ++*type)
        if (zoe__scene_word_is(pass, (*type)->name) ||
            zoe__scene_word_is(pass, (*type)->other_name))
            return ZOE_OK;
    return REFUSE(NULL, "PLY has no type \"%s\"", pass->word);
}

static bool is_kept(const element *of) {
    return of->rows > 0 && (strcmp(of->name, "vertex") == 0 || strcmp(of->name, "face") == 0);
}

static zoe_status read_element(tidying *pass, header *ply) {
    element *next = &ply->elements[ply->element_count++];
    zoe__scene_next_word(pass);
    (void)snprintf(next->name, sizeof next->name, "%.15s", pass->word);
    zoe__scene_next_word(pass);
    next->rows = strtoul(pass->word, NULL, 10);
    next->first = next->end = ply->property_count;
    if (next->rows > 0 && strcmp(next->name, "tristrips") == 0)
        return REFUSE(NULL, "it has triangle strips; export them as faces");
    if (!is_kept(next))
        return ZOE_OK;
    zoe__scene_put(pass, next->name[0] == 'v' ? "element vertex " : "element face ");
    TRY(zoe__scene_put_number(pass, true, "element", ply->element_count));
    zoe__scene_put(pass, "\n");
    return ZOE_OK;
}

static zoe_status read_property(tidying *pass, header *ply) {
    element *of = &ply->elements[ply->element_count - 1];
    property *next = &ply->properties[ply->property_count];
    of->end = ++ply->property_count;
    if (zoe__scene_next_word(pass) && zoe__scene_word_is(pass, "list")) {
        zoe__scene_next_word(pass);
        TRY(find_type(pass, &next->length));
        zoe__scene_next_word(pass);
    }
    TRY(find_type(pass, &next->value));
    zoe__scene_next_word(pass);
    const bool indices =
        zoe__scene_word_is(pass, "vertex_indices") || zoe__scene_word_is(pass, "vertex_index");
    const bool coordinate = strlen(pass->word) == 1 && strchr("xyz", pass->word[0]);
    next->kept =
        is_kept(of) && (of->name[0] == 'v' ? coordinate && !next->length : indices && next->length);
    if (!next->kept)
        return ZOE_OK;
    ++*(indices ? &ply->index_lists : &ply->coordinates);
    zoe__scene_put(pass, indices ? "property list " : "property ");
    zoe__scene_put(pass, indices ? next->length->name : "");
    zoe__scene_put(pass, indices ? " " : "");
    zoe__scene_put(pass, ply->binary ? next->value->name : indices ? "int" : "float");
    zoe__scene_put(pass, " ");
    zoe__scene_put(pass, pass->word);
    zoe__scene_put(pass, "\n");
    return ZOE_OK;
}

static zoe_status read_header(tidying *pass, header *ply) {
    if (!zoe__scene_seek_word(pass) || !zoe__scene_word_is(pass, "ply"))
        return REFUSE(NULL, "it does not start with \"ply\", so it is not PLY");
    const bool two_byte_breaks = strncmp(pass->in + strspn(pass->in, " "), "\r\n", 2) == 0;
    zoe__scene_put(pass, "ply\n");
    while (zoe__scene_seek_word(pass) && !zoe__scene_word_is(pass, "end_header")) {
        if (ply->element_count == MOST_PROPERTIES || ply->property_count == MOST_PROPERTIES)
            return REFUSE_AS(ZOE_ERROR_LIMIT, NULL,
                             "PLY must have fewer than %d elements and properties",
                             MOST_PROPERTIES);
        if (zoe__scene_word_is(pass, "element")) {
            TRY(read_element(pass, ply));
        } else if (zoe__scene_word_is(pass, "property") && ply->element_count > 0) {
            TRY(read_property(pass, ply));
        } else if (zoe__scene_word_is(pass, "format") && zoe__scene_next_word(pass)) {
            ply->big_endian = zoe__scene_word_is(pass, "binary_big_endian");
            ply->binary = ply->big_endian || zoe__scene_word_is(pass, "binary_little_endian");
            zoe__scene_put(pass, "format ");
            zoe__scene_put(pass, pass->word);
            zoe__scene_put(pass, " 1.0\n");
        }
        zoe__scene_skip_line(pass);
    }
    if (!pass->word[0])
        return REFUSE(NULL, "it has no \"end_header\", and may have been cut short");
    zoe__scene_skip_line(pass);
    pass->in += pass->in[0] == '\r' && pass->in[1] == '\n' && (two_byte_breaks || !ply->binary);
    pass->in += pass->in < pass->end;
    /* assimp takes a byte of 10 after the first of these for a part of the break. */
    zoe__scene_put(pass, ply->binary ? "end_header\r\n" : "end_header\n");
    return ply->coordinates == 3 ? ZOE_OK : REFUSE(NULL, "it has no vertices with x, y and z");
}

/* ---- The rows */

static zoe_status refuse_short(const element *of, size_t row) {
    return REFUSE(NULL, "%s %zu holds less than its header lists; the file may have been cut short",
                  of->name, row);
}

static zoe_status copy_bytes(tidying *pass, const header *ply, const element *of, size_t row) {
    for (const property *at = ply->properties + of->first; at < ply->properties + of->end; at++) {
        const size_t left = (size_t)(pass->end - pass->in);
        const size_t lead = at->length ? at->length->size : 0;
        uint64_t count = lead ? 0 : 1;
        for (size_t k = 0; k < lead && lead <= left; k++)
            count = count << 8 | (unsigned char)pass->in[ply->big_endian ? k : lead - 1 - k];
        if (lead > left || count > (left - lead) / at->value->size)
            return refuse_short(of, row);
        const size_t size = lead + (size_t)count * at->value->size;
        memcpy(pass->out, pass->in, size);
        pass->out += at->kept ? size : 0;
        pass->in += size;
    }
    return ZOE_OK;
}

static zoe_status copy_line(tidying *pass, const header *ply, const element *of, size_t row) {
    bool more = zoe__scene_seek_word(pass);
    for (const property *at = ply->properties + of->first; at < ply->properties + of->end; at++) {
        const size_t count = at->length ? strtoul(pass->word, NULL, 10) : 0;
        for (size_t k = 0; k <= count; k++, more = zoe__scene_next_word(pass)) {
            if (!more)
                return refuse_short(of, row);
            if (at->kept)
                TRY(zoe__scene_put_number(pass, at->length, of->name, row));
        }
    }
    zoe__scene_put(pass, is_kept(of) ? "\n" : "");
    return more ? REFUSE(NULL, "%s %zu holds more than its header lists", of->name, row) : ZOE_OK;
}

zoe_status zoe__scene_tidy_ply(tidying *pass) {
    header ply = {0};
    TRY(read_header(pass, &ply));
    for (const element *of = ply.elements; of < ply.elements + ply.element_count; of++) {
        if (is_kept(of) && of->name[0] == 'f' && ply.index_lists != 1)
            return REFUSE(NULL, "its faces have no list named vertex_indices");
        for (size_t row = 0; row < of->rows && of->first < of->end; row++)
            TRY((ply.binary ? copy_bytes : copy_line)(pass, &ply, of, row));
    }
    if (zoe__scene_seek_word(pass) || pass->in < pass->end)
        return REFUSE(NULL, "it holds more than its header lists");
    return ZOE_OK;
}
