#include <string.h>

#include "scene/text.h"

/* A pass that copies the text onto itself. It never writes ahead of where it reads. */
typedef struct cleaner {
    const char *start;
    const char *in;
    char *out;
    char *comma;      /* The latest mark, if that was a comma after a value. */
    bool after_value; /* Whether a comma may follow the latest mark. */
    size_t depth;
    size_t values;
} cleaner;

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

static zoe_status refuse_here(const cleaner *pass, zoe_status status, const char *cause) {
    size_t line = 1;
    size_t column = 1;
    for (const char *at = pass->start; at < pass->out; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + !continues_character(*at);
    }
    return REFUSE_AS(status, NULL, "line %zu, column %zu: %s", line, column, cause);
}

/* Leaves one space for each character before `end`, and the line breaks. */
static void blank_until(cleaner *pass, const char *end) {
    for (; pass->in < end; pass->in++) {
        if (*pass->in == '\n' || (*pass->in == '\r' && pass->in[1] != '\n'))
            *pass->out++ = '\n';
        else if (!continues_character(*pass->in))
            *pass->out++ = ' ';
    }
}

/* The end of the comment or the space at `text`; `text` if there is none; NULL if it never ends. */
static const char *end_of_gap(const char *text) {
    if (*text == ' ' || *text == '\t' || *text == '\n' || *text == '\r')
        return text + 1;
    if (text[0] == '\xC2' && text[1] == '\xA0') /* A no-break space, as pasted from a web page. */
        return text + 2;
    if (text[0] == '#' || (text[0] == '/' && text[1] == '/'))
        return text + strcspn(text, "\r\n");
    if (text[0] != '/' || text[1] != '*')
        return text;
    for (text += 2; *text; text++)
        if (text[0] == '*' && text[1] == '/')
            return text + 2;
    return NULL;
}

static void copy_string(cleaner *pass) {
    while (*pass->in && *pass->in != '"') {
        if (pass->in[0] == '\\' && pass->in[1])
            *pass->out++ = *pass->in++;
        *pass->out++ = *pass->in++;
    }
    if (*pass->in)
        *pass->out++ = *pass->in++;
}

#define TEXT_OF(number) #number
#define QUOTED(macro) TEXT_OF(macro)

static zoe_status copy_mark(cleaner *pass) {
    char mark = *pass->in;
    bool opens = mark == '[' || mark == '{';
    if (opens && ++pass->depth > ZOE_MAX_SCENE_DEPTH)
        return refuse_here(pass, ZOE_ERROR_LIMIT,
                           "brackets may nest at most " QUOTED(ZOE_MAX_SCENE_DEPTH) " deep");
    if ((opens || mark == ',') && ++pass->values > ZOE_MAX_SCENE_VALUES)
        return refuse_here(pass, ZOE_ERROR_LIMIT,
                           "a scene may have at most " QUOTED(ZOE_MAX_SCENE_VALUES) " values");
    if (mark == ']' || mark == '}') {
        pass->depth -= pass->depth > 0;
        if (pass->comma)
            *pass->comma = ' ';
    }
    pass->comma = mark == ',' && pass->after_value ? pass->out : NULL;
    pass->after_value = !opens && mark != ',' && mark != ':';
    *pass->out++ = *pass->in++;
    if (mark == '"')
        copy_string(pass);
    return ZOE_OK;
}

static zoe_status clean(char *text) {
    cleaner pass = {.start = text, .in = text, .out = text};
    while (*pass.in) {
        const char *end = end_of_gap(pass.in);
        if (!end)
            return refuse_here(&pass, ZOE_ERROR_FORMAT, "this comment is never closed");
        if (end > pass.in)
            blank_until(&pass, end);
        else
            TRY(copy_mark(&pass));
    }
    *pass.out = '\0';
    return ZOE_OK;
}

static const char *advice_for(const json_error_t *error) {
    if (strstr(error->text, "near 'NaN'") || strstr(error->text, "near 'Infinity'"))
        return "; every number must be finite";
    if (strstr(error->text, "near '`'"))
        return "; take away the Markdown fence";
    if (strstr(error->text, "near '''") || strstr(error->text, "near '\u201C'"))
        return "; keys and strings go in straight double quotes";
    if (json_error_code(error) == json_error_invalid_utf8)
        return "; save the file as UTF-8";
    if (json_error_code(error) == json_error_premature_end_of_input)
        return "; the file may have been cut short";
    return "";
}

zoe_status zoe__scene_parse(char *text, json_t **root) {
    *root = NULL;
    TRY(clean(text));
    json_error_t error;
    *root = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    if (*root)
        return ZOE_OK;
    /* jansson leaves the text empty when most of its allocations fail. */
    if (!error.text[0] || json_error_code(&error) == json_error_out_of_memory)
        return REFUSE_MEMORY();
    bool has_nul = json_error_code(&error) == json_error_null_character;
    return REFUSE(NULL, "line %d, column %d: %s%s", error.line, error.column,
                  has_nul ? "a string may not hold \\u0000" : error.text, advice_for(&error));
}
