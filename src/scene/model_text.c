#include "scene/model_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Copies the words of a line, and counts them. A backslash carries it on to the next. */
static size_t copy_words(const char **text, char **out) {
    for (size_t words = 0;; words++) {
        *text += strspn(*text, " \t");
        if (**text == '\\' && strspn(*text + 1, "\r\n") > 0)
            *text += 1 + strspn(*text + 1, " \t\r\n");
        const size_t length = strcspn(*text, " \t\r\n#");
        if (length == 0)
            return words;
        if (words > 0)
            *(*out)++ = ' ';
        if (**text == '.')
            *(*out)++ = '0';
        memcpy(*out, *text, length);
        *out += length;
        *text += length;
    }
}

zoe_status zoe__scene_tidy_model(const char *text, char **tidy) {
    char *out = *tidy = malloc(strlen(text) / 2 * 3 + 4);
    if (!out)
        return REFUSE_MEMORY();
    for (size_t vertices = 0; *text; text += strspn(text, "\r\n")) {
        const char *line = out;
        const size_t words = copy_words(&text, &out);
        text += strcspn(text, "\r\n");
        if (words == 0)
            continue;
        *out++ = '\n';
        const bool vertex = line[0] == 'v' && (words == 1 ? line[1] == '\n' : line[1] == ' ');
        vertices += vertex;
        /* A weight or a colour may follow x, y and z. */
        if (vertex && words != 4 && words != 5 && words != 7)
            return REFUSE(NULL, "vertex %zu has %zu numbers, not 3, 4 or 6", vertices, words - 1);
    }
    *out = '\0';
    return ZOE_OK;
}

/* The first three words of a line. */
typedef struct ply_line {
    char words[3][24];
} ply_line;

/* Reads the next line that is not blank. */
static bool next_line(const char **at, const char *end, ply_line *line) {
    while (*at < end && **at && strchr(" \t\r\n", **at))
        ++*at;
    char text[80] = "";
    size_t length = 0;
    for (; *at < end && **at != '\n' && **at != '\r'; ++*at, length++)
        if (length + 1 < sizeof text)
            text[length] = **at;
    *line = (ply_line){0};
    (void)sscanf(text, "%23s %23s %23s", line->words[0], line->words[1], line->words[2]);
    return length > 0;
}

/* Of a type such as uchar, int16 or float. */
static double bytes_of(const char *type) {
    if (strstr(type, "char") || strchr(type, '8'))
        return 1;
    if (strstr(type, "short") || strstr(type, "16"))
        return 2;
    return strstr(type, "double") || strstr(type, "64") ? 8 : 4;
}

zoe_status zoe__scene_check_ply(const char *bytes, size_t size) {
    const char *end = bytes + size;
    double count = 0;
    double rows = 0;
    double least_bytes = 0;
    bool ascii = false;
    ply_line line = {0};
    while (strcmp(line.words[0], "end_header") != 0) {
        if (!next_line(&bytes, end, &line))
            return REFUSE(NULL, "it has no \"end_header\": it is not PLY, or was cut short");
        ascii |= strcmp(line.words[0], "format") == 0 && strcmp(line.words[1], "ascii") == 0;
        if (strcmp(line.words[0], "element") == 0)
            rows += count = (double)strtoull(line.words[2], NULL, 10);
        if (strcmp(line.words[0], "property") == 0)
            least_bytes += count * bytes_of(line.words[strcmp(line.words[1], "list") == 0 ? 2 : 1]);
    }
    while (ascii && next_line(&bytes, end, &line))
        rows--;
    if (ascii ? rows > 0 : least_bytes >= (double)(end - bytes))
        return REFUSE(NULL, "it holds less than its header lists, and may have been cut short");
    return ZOE_OK;
}
