#include "scene/model_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void zoe__scene_tidy_obj(char *text) {
    char *out = text;
    while (*text) {
        text += strspn(text, " \t\r\n");
        const size_t kept = strcspn(text, "#\r\n");
        const size_t length = strcspn(text, "\r\n");
        const bool last = !text[length];
        memmove(out, text, kept);
        out += kept;
        if (!last)
            *out++ = '\n';
        text += length + !last;
    }
    *out = '\0';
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
