/* The calls on files that differ between POSIX and Windows. Paths are UTF-8 and files are binary.
 * A file is a descriptor, which unlike a stream takes no memory behind the allocator's back. A call
 * that a signal interrupts is made again; one that fails returns false or NO_FILE, and sets errno.
 */
#ifndef ZOE_SYSTEM_FILES_H
#define ZOE_SYSTEM_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    NO_FILE = -1,
    PATH_BYTES = 4096 /* With its NUL. */
};

/* What the folder in a path may end with. */
#ifdef _WIN32
#define FOLDER_MARKS "/\\:"
#else
#define FOLDER_MARKS "/"
#endif

/* The length of the folder in a path, with its last mark; 0 if it names none. */
static inline size_t folder_length(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !strchr(FOLDER_MARKS, path[length - 1]))
        length--;
    return length;
}

typedef enum file_kind {
    FILE_REGULAR,
    FILE_FOLDER,
    FILE_PIPE,
    FILE_DEVICE
} file_kind;

typedef struct file_facts {
    file_kind kind;
    uint64_t volume, serial; /* Together, which file it is. */
    uint64_t size;
} file_facts;

bool zoe__examine_path(const char *path, file_facts *facts);
bool zoe__examine_file(int file, file_facts *facts);

/* Where the links from `path` end, whether or not a file is there. It is empty if they end in an
 * open descriptor, as /dev/fd/3 does, whose owner would not see a file that took its name. */
bool zoe__resolve_path(const char *path, char target[PATH_BYTES]);

/* Whether the regular file at `path` is meant to be changed: by this user, and by anybody. */
bool zoe__may_write(const char *path);

int zoe__open_to_read(const char *path);
/* Empties what is there, and creates nothing. */
int zoe__open_to_overwrite(const char *path);
/* A new file, with the permissions of the one at `model`, if any. It may be renamed or removed
 * while it is open. */
int zoe__create_file(const char *path, const char *model);
void zoe__close_file(int file);

/* Each returns how many bytes it moved, which may be fewer than `size`, or -1. */
ptrdiff_t zoe__read_some(int file, void *bytes, size_t size);
ptrdiff_t zoe__write_some(int file, const void *bytes, size_t size);

/* Where the next write goes; -1 in a pipe. */
int64_t zoe__file_position(int file);
/* Drops all from `position` on, and goes there. */
bool zoe__cut_file(int file, int64_t position);
/* Waits for the disk, if the file has one behind it. */
bool zoe__sync_file(int file);

/* In one step, and on the disk. */
bool zoe__rename_over(const char *from, const char *to);
/* A signal handler may call it. */
void zoe__remove_file(const char *path);

/* The words for errno. */
void zoe__describe_errno(char *text, size_t size);

#endif
