/* For realpath. */
#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "store/files.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zoetrope/snapshot.h>

enum {
    READ_BYTES = 1 << 16,
    DRAFT_NAMES = 10000
};

static zoe_status fail_io(const char *action) {
    char cause[128] = "";
    (void)strerror_r(errno, cause, sizeof cause);
    return FAIL(ZOE_ERROR_IO, "cannot %s: %s", action, cause);
}

zoe_status zoe__blame_file(const char *path, zoe_status status) {
    return status == ZOE_OK ? status : FAIL(status, "%.300s: %s", path, zoe_last_error());
}

static zoe_status read_all(int file, writer *contents) {
    while (contents->size < READ_BYTES ||
           zoe_identify(contents->data, contents->size) != ZOE_DATA_UNKNOWN) {
        char *room = put_room(contents, READ_BYTES);
        if (!room)
            return FAIL_MEMORY();
        ssize_t got = read(file, room, READ_BYTES);
        contents->size -= READ_BYTES - (size_t)(got > 0 ? got : 0);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return fail_io("read");
    }
    return ZOE_OK;
}

zoe_status zoe__read_file(const char *path, writer *contents) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_io("open");
    zoe_status status = read_all(file, contents);
    (void)close(file);
    return status;
}

static zoe_status write_all(int file, const writer *contents, bool sync) {
    for (size_t done = 0; done < contents->size;) {
        ssize_t wrote = write(file, (const char *)contents->data + done, contents->size - done);
        if (wrote < 0 && errno != EINTR)
            return fail_io("write");
        done += (size_t)(wrote > 0 ? wrote : 0);
    }
    /* EINVAL: a pipe or a device, with no disk behind it. */
    return sync && fsync(file) != 0 && errno != EINVAL ? fail_io("write") : ZOE_OK;
}

zoe_status zoe__append_file(int file, const writer *contents, bool sync) {
    off_t end = lseek(file, 0, SEEK_CUR);
    zoe_status status = write_all(file, contents, sync);
    if (status != ZOE_OK && end >= 0 && ftruncate(file, end) == 0)
        (void)lseek(file, end, SEEK_SET);
    return status;
}

/* A new file beside `path`, whose name no other writer has. */
static zoe_status open_draft(const char *path, char *draft, int *file) {
    for (int number = 0; number < DRAFT_NAMES; number++) {
        if (snprintf(draft, PATH_MAX, "%s.%d.tmp", path, number) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            break;
        }
        *file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (*file >= 0)
            return ZOE_OK;
        if (errno != EEXIST)
            break;
    }
    return fail_io("create");
}

/* Makes a rename last. The file is whole either way, so a folder that refuses is no failure. */
static void sync_folder(char *path) {
    char *slash = strrchr(path, '/');
    if (slash)
        slash[1] = '\0';
    int folder = open(slash ? path : ".", O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        (void)fsync(folder);
        (void)close(folder);
    }
}

static zoe_status replace_by_draft(const char *path, const struct stat *old, const writer *contents,
                                   int *file) {
    char draft[PATH_MAX];
#ifdef __wasi__
    (void)old;
    TRY(open_draft(path, draft, file));
#else
    /* A link stays a link, and a private file stays private. */
    char target[PATH_MAX];
    if (old && realpath(path, target))
        path = target;
    TRY(open_draft(path, draft, file));
    if (old)
        (void)fchmod(*file, old->st_mode & 0777);
#endif
    zoe_status status = write_all(*file, contents, true);
    if (status == ZOE_OK && rename(draft, path) != 0)
        status = fail_io("replace");
    if (status == ZOE_OK)
        sync_folder(draft);
    else
        (void)unlink(draft);
    return status;
}

zoe_status zoe__replace_file(const char *path, const writer *contents, int *kept) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    int file = NO_FILE;
    zoe_status status = ZOE_OK;
    if (exists && !S_ISREG(old.st_mode)) { /* A pipe or a device must not be renamed over. */
        file = open(path, O_WRONLY | O_CLOEXEC);
        status = file < 0 ? fail_io("open") : write_all(file, contents, true);
    } else {
        status = replace_by_draft(path, exists ? &old : NULL, contents, &file);
    }
    if (status == ZOE_OK && kept)
        *kept = file;
    else if (file >= 0)
        (void)close(file);
    return status;
}
