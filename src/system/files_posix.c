#include "system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40,
    MOST_AT_ONCE = 1 << 30 /* Bytes. macOS refuses 2 GiB. */
};

#define RETRY(result, call) \
    do                      \
        (result) = (call);  \
    while ((result) < 0 && errno == EINTR)

static int open_file(const char *path, int flags, mode_t mode) {
    int file = NO_FILE;
    RETRY(file, open(path, flags | O_CLOEXEC, mode));
    return file;
}

static file_facts facts_of(const struct stat *about) {
    mode_t mode = about->st_mode;
    file_kind kind = S_ISREG(mode)                    ? FILE_REGULAR
                     : S_ISDIR(mode)                  ? FILE_FOLDER
                     : S_ISCHR(mode) || S_ISBLK(mode) ? FILE_DEVICE
                                                      : FILE_PIPE;
    return (file_facts){kind, (uint64_t)about->st_dev, (uint64_t)about->st_ino,
                        (uint64_t)about->st_size};
}

static bool stat_path(const char *path, struct stat *about) {
    int result = 0;
    RETRY(result, stat(path, about));
    return result == 0;
}

bool zoe__examine_path(const char *path, file_facts *facts) {
    struct stat about;
    if (!stat_path(path, &about))
        return false;
    *facts = facts_of(&about);
    return true;
}

bool zoe__examine_file(int file, file_facts *facts) {
    struct stat about;
    if (fstat(file, &about) != 0)
        return false;
    *facts = facts_of(&about);
    return true;
}

static bool names_descriptor(const char *path) {
    return strstr(path, "/dev/fd/") == path ||
           (strstr(path, "/proc/") == path && strstr(path, "/fd/"));
}

bool zoe__resolve_path(const char *path, char target[PATH_BYTES]) {
    char link[PATH_BYTES];
    size_t kept = 0;
    for (int links = 0; links <= MOST_LINKS; links++) {
        if (kept + strlen(path) >= PATH_BYTES) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(target + kept, path, strlen(path) + 1);
        if (names_descriptor(target))
            target[0] = '\0';
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
        kept = link[0] == '/' ? 0 : folder_length(target);
        path = link;
    }
    errno = ELOOP;
    return false;
}

/* WebAssembly's files have no permissions. */
#ifdef __wasi__
bool zoe__may_write(const char *path) {
    return access(path, W_OK) == 0;
}

int zoe__create_file(const char *path, const char *model) {
    (void)model;
    return open_file(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
}
#else
/* The system lets root write to anything, so the bits are looked at too. */
bool zoe__may_write(const char *path) {
    struct stat about;
    if (stat_path(path, &about) && !(about.st_mode & 0222)) {
        errno = EACCES;
        return false;
    }
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0;
}

int zoe__create_file(const char *path, const char *model) {
    struct stat old;
    bool copied = stat_path(model, &old);
    int file = open_file(path, O_WRONLY | O_CREAT | O_EXCL, copied ? 0600 : 0666);
    if (file == NO_FILE || !copied)
        return file;
    /* Only root may give a file away. What the old group could do does not pass to another. */
    mode_t mode = old.st_mode & 0777;
    if (fchown(file, old.st_uid, old.st_gid) != 0 && fchown(file, (uid_t)-1, old.st_gid) != 0)
        mode &= (mode_t)(0707 | mode << 3);
    (void)fchmod(file, mode);
    return file;
}
#endif

int zoe__open_to_read(const char *path) {
    return open_file(path, O_RDONLY, 0);
}

int zoe__open_to_overwrite(const char *path) {
    return open_file(path, O_WRONLY | O_TRUNC, 0);
}

/* Never again: the descriptor is gone even after EINTR, and may be another thread's by then. */
void zoe__close_file(int file) {
    (void)close(file);
}

ptrdiff_t zoe__read_some(int file, void *bytes, size_t size) {
    ssize_t got = 0;
    RETRY(got, read(file, bytes, size < MOST_AT_ONCE ? size : MOST_AT_ONCE));
    return got;
}

ptrdiff_t zoe__write_some(int file, const void *bytes, size_t size) {
    ssize_t wrote = 0;
    RETRY(wrote, write(file, bytes, size < MOST_AT_ONCE ? size : MOST_AT_ONCE));
    return wrote;
}

int64_t zoe__file_position(int file) {
    return lseek(file, 0, SEEK_CUR);
}

bool zoe__cut_file(int file, int64_t position) {
    int result = 0;
    RETRY(result, ftruncate(file, (off_t)position));
    return result == 0 && lseek(file, (off_t)position, SEEK_SET) >= 0;
}

bool zoe__sync_file(int file) {
#ifdef F_FULLFSYNC
    /* On macOS fsync stops at the drive's cache. Not every file system can do more. */
    if (fcntl(file, F_FULLFSYNC) == 0)
        return true;
#endif
    int result = 0;
    RETRY(result, fsync(file));
    return result == 0 || errno == EINVAL || errno == ENOTSUP;
}

/* The file is whole either way, so a folder that cannot be synced is no failure. */
bool zoe__rename_over(const char *from, const char *to) {
    int result = 0;
    RETRY(result, rename(from, to));
    if (result != 0)
        return false;
    char name[PATH_BYTES + 1];
    (void)snprintf(name, sizeof name, "%.*s.", (int)folder_length(to), to);
    int folder = zoe__open_to_read(name);
    if (folder != NO_FILE) {
        (void)zoe__sync_file(folder);
        zoe__close_file(folder);
    }
    return true;
}

void zoe__remove_file(const char *path) {
    (void)unlink(path);
}

void zoe__describe_errno(char *text, size_t size) {
    text[0] = '\0';
    (void)strerror_r(errno, text, size);
}
