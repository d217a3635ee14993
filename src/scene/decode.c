#include <errno.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <iconv.h>
#endif

#include "scene/text.h"
#include "system/whole_file.h"

static zoe_status refuse_size(void) {
    return REFUSE_AS(ZOE_ERROR_LIMIT, NULL, "a file may have at most %d bytes",
                     ZOE_MAX_SCENE_BYTES);
}

typedef struct reading {
    unsigned char *bytes;
    size_t capacity;
    zoe_status status;
} reading;

static void *give_room(void *sink, size_t filled, uint64_t expected, size_t *room) {
    reading *file = sink;
    if (filled > ZOE_MAX_SCENE_BYTES || expected > ZOE_MAX_SCENE_BYTES) {
        file->status = refuse_size();
    } else if (filled == file->capacity) {
        const size_t wanted = filled ? 2 * filled : (size_t)expected + (1 << 16);
        file->capacity = wanted > ZOE_MAX_SCENE_BYTES ? ZOE_MAX_SCENE_BYTES + 1 : wanted;
        unsigned char *larger = realloc(file->bytes, file->capacity);
        file->bytes = larger ? larger : file->bytes;
        file->status = larger ? ZOE_OK : REFUSE_MEMORY();
    }
    *room = file->capacity - filled;
    return file->status == ZOE_OK ? file->bytes + filled : NULL;
}

zoe_status zoe__scene_read_file(const char *path, unsigned char **bytes, size_t *size) {
    reading file = {0};
    const char *failed = zoe__read_whole_file(path, give_room, &file, size);
    *bytes = file.bytes;
    if (!failed && file.status == ZOE_OK)
        file.bytes[*size] = 0; /* The last read had room, and got nothing. */
    if (!failed)
        return file.status;
    char cause[128];
    zoe__describe_errno(cause, sizeof cause);
    return REFUSE_AS(ZOE_ERROR_IO, NULL, "cannot %s it: %s", failed, cause);
}

static zoe_status refuse_utf16(void) {
    return REFUSE(NULL, "it starts as UTF-16 text, but is not");
}

/* Both write at most `room` bytes, and say how many. They fail on half a surrogate pair. */
#ifdef _WIN32
static zoe_status from_utf16(char *units, size_t size, bool big_endian, char *out, size_t *room) {
    if (big_endian)
        _swab(units, units, (int)size);
    *room = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, (const wchar_t *)units,
                                        (int)(size / 2), out, (int)*room, NULL, NULL);
    return *room > 0 && size % 2 == 0 ? ZOE_OK : refuse_utf16();
}
#else
static zoe_status from_utf16(char *units, size_t size, bool big_endian, char *out, size_t *room) {
    iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1)
        return errno == ENOMEM
                   ? REFUSE_MEMORY()
                   : REFUSE_AS(
                         ZOE_ERROR_UNSUPPORTED, NULL,
                         "this system's iconv has no converter for UTF-16; save the file as UTF-8");
    size_t left = *room;
    bool whole = iconv(converter, &units, &size, &out, &left) == 0;
    iconv_close(converter);
    *room -= left;
    return whole ? ZOE_OK : refuse_utf16();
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
        const zoe_status status =
            *text ? from_utf16(given, size, big_endian, *text, &length) : REFUSE_MEMORY();
        free(given);
        TRY(status);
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
