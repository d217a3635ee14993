/* Whole files, with a message for each failure. */
#ifndef ZOE_STORE_FILES_H
#define ZOE_STORE_FILES_H

#include "store/stream.h"
#include "system/files.h"

/* Reads a whole file into `contents`, whose data the caller releases even after a failure. It stops
 * early if the file is none that zoe_identify knows. */
zoe_status zoe__read_file(const char *path, writer *contents);

/* Puts a file with these contents in place of any old one, all at once and on the disk. If `kept`
 * is not NULL, it gets the open file, for more to be added. */
zoe_status zoe__replace_file(const char *path, const writer *contents, int *kept);

/* Adds all the bytes or, as far as the file allows, none. With `sync`, waits for the disk. */
zoe_status zoe__append_file(int file, const writer *contents, bool sync);

/* Puts the path before the message of a failure. */
zoe_status zoe__blame_file(const char *path, zoe_status status);

#endif
