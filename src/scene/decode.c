#include <stdlib.h>
#include <string.h>

#include "scene/text.h"
#include "system/files.h"

static zoe_status refuse_size(void) {
    return REFUSE_AS(ZOE_ERROR_LIMIT, NULL, "a scene file may have at most %d bytes",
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

static char *put_utf8(char *out, uint32_t code) {
    static const uint32_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    unsigned tail = (unsigned)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(lead[tail] | code >> 6 * tail);
    while (tail-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * tail & 0x3F));
    return out;
}

static uint32_t unit_at(const unsigned char *bytes, bool big_endian) {
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static zoe_status from_utf16(const unsigned char *bytes, size_t size, bool big_endian, char *out) {
    if (size % 2)
        return REFUSE(NULL, "the UTF-16 text ends in the middle of a character");
    for (size_t i = 0; i < size; i += 2) {
        uint32_t code = unit_at(bytes + i, big_endian);
        uint32_t next = i + 2 < size ? unit_at(bytes + i + 2, big_endian) : 0;
        if ((code & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            i += 2;
        } else if (code == 0 || (code & 0xF800) == 0xD800) {
            return REFUSE(NULL, "byte %zu: not UTF-8 or UTF-16 text", i);
        }
        out = put_utf8(out, code);
    }
    *out = '\0';
    return ZOE_OK;
}

static zoe_status from_utf8(const unsigned char *bytes, size_t size, char *out) {
    const unsigned char *zero = memchr(bytes, 0, size);
    if (zero)
        return REFUSE(NULL, "byte %td: not UTF-8 or UTF-16 text", zero - bytes);
    memcpy(out, bytes, size);
    out[size] = '\0';
    return ZOE_OK;
}

zoe_status zoe__scene_decode(const unsigned char *bytes, size_t size, char **text) {
    *text = NULL;
    if (size > ZOE_MAX_SCENE_BYTES)
        return refuse_size();
    if (size == 0)
        return REFUSE(NULL, "the file is empty");
    /* Without a byte order mark, UTF-16 shows in the zero half of its first, ASCII, character. */
    bool big = size >= 2 && (bytes[0] == 0 || unit_at(bytes, true) == 0xFEFF);
    bool little = size >= 2 && (bytes[1] == 0 || unit_at(bytes, false) == 0xFEFF);
    *text = malloc((big || little ? size / 2 * 3 : size) + 1);
    if (!*text)
        return REFUSE_MEMORY();
    return big || little ? from_utf16(bytes, size, big, *text) : from_utf8(bytes, size, *text);
}
