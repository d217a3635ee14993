/* Reading a file or a pipe to its end, into memory that the caller provides piece by piece. */
#ifndef ZOE_SYSTEM_WHOLE_FILE_H
#define ZOE_SYSTEM_WHOLE_FILE_H

#include "system/files.h"

/* Returns where the bytes after the first `filled` go, and sets how many fit; NULL ends the reading
 * early. `expected` is the size of a regular file, and otherwise 0. */
typedef void *room_giver(void *sink, size_t filled, uint64_t expected, size_t *room);

/* Sets `*size` to how many bytes were read. Returns NULL, or what could not be done, as errno
 * explains: "open" or "read". */
const char *zoe__read_whole_file(const char *path, room_giver *give, void *sink, size_t *size);

#endif
