#include "system/whole_file.h"

#include <errno.h>

const char *zoe__read_whole_file(const char *path, room_giver *give, void *sink, size_t *size) {
    *size = 0;
    const int file = zoe__open_to_read(path);
    if (file == NO_FILE)
        return "open";
    file_facts facts;
    const bool regular = zoe__examine_file(file, &facts) && facts.kind == FILE_REGULAR;
    ptrdiff_t got = 0;
    do {
        size_t room = 0;
        void *bytes = give(sink, *size, regular ? facts.size : 0, &room);
        got = bytes ? zoe__read_some(file, bytes, room) : 0;
        *size += got > 0 ? (size_t)got : 0;
    } while (got > 0);
    const int cause = errno;
    zoe__close_file(file);
    errno = cause;
    return got < 0 ? "read" : NULL;
}
