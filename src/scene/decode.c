#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <iconv.h>
#endif

#include "scene/text.h"
#include "system/files.h"

static zoe_status refuse_size(void) {
    return REFUSE_AS(ZOE_ERROR_LIMIT, NULL, "a file may have at most %d bytes",
                     ZOE_MAX_SCENE_BYTES);
}

static zoe_status refuse_io(const char *action) {
    char cause[128];
    zoe__describe_errno(cause, sizeof cause);
    return REFUSE_AS(ZOE_ERROR_IO, NULL, "cannot %s it: %s", action, cause);
}

static zoe_status read_stream(int file, unsigned char **bytes, size_t *size) {
    file_facts facts;
    bool regular = zoe__examine_file(file, &facts) && facts.kind == FILE_REGULAR;
    if (regular && facts.size > ZOE_MAX_SCENE_BYTES)
        return refuse_size();
    size_t room = regular ? (size_t)facts.size + 1 : 1 << 16;
    for (;; room = room > ZOE_MAX_SCENE_BYTES / 2 ? ZOE_MAX_SCENE_BYTES + 1 : 2 * room) {
        unsigned char *larger = realloc(*bytes, room);
        if (!larger)
            return REFUSE_MEMORY();
        *bytes = larger;
        for (ptrdiff_t got = 0; *size < room; *size += (size_t)got)
            if ((got = zoe__read_some(file, *bytes + *size, room - *size)) <= 0)
                return got == 0 ? ZOE_OK : refuse_io("read");
        if (*size > ZOE_MAX_SCENE_BYTES)
            return refuse_size();
    }
}

zoe_status zoe__scene_read_file(const char *path, unsigned char **bytes, size_t *size) {
    *bytes = NULL;
    *size = 0;
    int file = zoe__open_to_read(path);
    if (file == NO_FILE)
        return refuse_io("open");
    zoe_status status = read_stream(file, bytes, size);
    zoe__close_file(file);
    return status;
}

/* Both write at most `room` bytes, and say how many. They fail on half a surrogate pair. */
#ifdef _WIN32
static bool from_utf16(char *units, size_t size, bool big_endian, char *out, size_t *room) {
    if (big_endian)
        _swab(units, units, (int)size);
    *room = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, (const wchar_t *)units,
                                        (int)(size / 2), out, (int)*room, NULL, NULL);
    return *room > 0 && size % 2 == 0;
}
#else
static bool from_utf16(char *units, size_t size, bool big_endian, char *out, size_t *room) {
    iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1)
        return false;
    size_t left = *room;
    bool whole = iconv(converter, &units, &size, &out, &left) == 0;
    iconv_close(converter);
    *room -= left;
    return whole;
}
#endif

zoe_status zoe__scene_decode(const unsigned char *bytes, size_t size, char **text) {
    *text = NULL;
    if (size > ZOE_MAX_SCENE_BYTES)
        return refuse_size();
    if (size == 0)
        return REFUSE(NULL, "the file is empty");
    char *given = *text = malloc(size + 1);
    if (!given)
        return REFUSE_MEMORY();
    memcpy(given, bytes, size);
    /* UTF-16 starts with its byte order mark, or with an ASCII character, half of which is zero. */
    const bool big_endian = bytes[0] == 0xFE || bytes[0] == 0;
    if (size >= 2 && (big_endian || bytes[0] == 0xFF || bytes[1] == 0)) {
        size_t length = size / 2 * 3;
        *text = malloc(length + 1);
        bool whole = *text && from_utf16(given, size, big_endian, *text, &length);
        free(given);
        if (!whole)
            return *text ? REFUSE(NULL, "it starts as UTF-16 text, but is not") : REFUSE_MEMORY();
        size = length;
    }
    (*text)[size] = '\0';
    if (strlen(*text) != size)
        return REFUSE(NULL, "it is not UTF-8 or UTF-16 text");
    size_t marks = 0;
    while (strncmp(*text + marks, "\xEF\xBB\xBF", 3) == 0)
        marks += 3;
    memmove(*text, *text + marks, size + 1 - marks);
    return ZOE_OK;
}
