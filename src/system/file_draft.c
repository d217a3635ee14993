#include "system/file_draft.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    DRAFT_NAMES = 10000,
    LONGEST_STEM = 240 /* Bytes. Most file systems allow a name 255. */
};

/* How much of the target's path starts the draft's: all, unless its last name is very long. */
static int stem_length(const char *target) {
    const char *slash = strrchr(target, '/');
    size_t length = strlen(target);
#ifdef _WIN32
    for (const char *at = slash ? slash : target; *at; at++)
        slash = *at == '\\' ? at : slash;
#endif
    size_t name = slash ? (size_t)(slash + 1 - target) : 0;
    while (length > name + LONGEST_STEM || (length > name && (target[length] & 0xC0) == 0x80))
        length--;
    return (int)length;
}

/* Under a name that no other writer has. */
static int create_beside(file_draft *draft) {
    char name[PATH_BYTES];
    for (int number = 0; number < DRAFT_NAMES; number++) {
        if (snprintf(name, sizeof name, "%.*s.%d.tmp", stem_length(draft->target), draft->target,
                     number) >= PATH_BYTES) {
            errno = ENAMETOOLONG;
            break;
        }
        int file = zoe__create_file(name, draft->target);
        if (file != NO_FILE)
            memcpy(draft->name, name, strlen(name) + 1);
        if (file != NO_FILE || errno != EEXIST)
            return file;
    }
    return NO_FILE;
}

int zoe__start_draft(const char *path, file_draft *draft) {
    draft->name[0] = '\0';
    file_facts old;
    bool exists = zoe__examine_path(path, &old);
    if (exists && old.kind == FILE_FOLDER) {
        errno = EISDIR;
        return NO_FILE;
    }
    if (exists && old.kind != FILE_REGULAR)
        return zoe__open_to_overwrite(path);
    if (!zoe__resolve_path(path, draft->target) || (exists && !zoe__may_write(path)))
        return NO_FILE;
    return draft->target[0] ? create_beside(draft) : zoe__open_to_overwrite(path);
}

bool zoe__publish_draft(file_draft *draft) {
    if (draft->name[0] && !zoe__rename_over(draft->name, draft->target))
        return false;
    draft->name[0] = '\0';
    return true;
}

void zoe__discard_draft(const file_draft *draft) {
    if (draft->name[0])
        zoe__remove_file(draft->name);
}
