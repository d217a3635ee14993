#include "scene/refuse.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_SIZE = 1024,
    PATH_SIZE = 400
};

static _Thread_local char message[MESSAGE_SIZE];

const char *zoe_scene_last_error(void) {
    return message;
}

static void write_path(const node *at, char path[PATH_SIZE]) {
    if (!at || !at->parent)
        return;
    write_path(at->parent, path);
    size_t used = strlen(path);
    if (at->key)
        snprintf(path + used, PATH_SIZE - used, "%s%.60s", used ? "." : "", at->key);
    else
        snprintf(path + used, PATH_SIZE - used, "[%zu]", at->index);
}

/* The length of the printable UTF-8 character at `text`, or 0. */
static size_t printable_length(const unsigned char *text) {
    if (text[0] < 0x80)
        return text[0] >= ' ' && text[0] != 0x7F;
    if (text[0] < 0xC2 || text[0] > 0xF4 || (text[0] == 0xC2 && text[1] < 0xA0))
        return 0;
    size_t length = 2 + (size_t)(text[0] >= 0xE0) + (size_t)(text[0] >= 0xF0);
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

/* Messages quote the file, which must not get to steer a terminal or forge a line of a log. */
static void make_plain(char *text) {
    while (*text) {
        size_t length = printable_length((const unsigned char *)text);
        if (length == 0)
            *text++ = '?';
        text += length;
    }
}

void zoe__scene_explain(const node *at, const char *format, ...) {
    char text[MESSAGE_SIZE] = "";
    write_path(at, text);
    size_t used = strlen(text);
    if (used)
        used += (size_t)snprintf(text + used, sizeof text - used, ": ");
    va_list arguments;
    va_start(arguments, format);
    vformat_text(text + used, sizeof text - used, format, arguments);
    va_end(arguments);
    make_plain(text);
    memcpy(message, text, sizeof message);
}
