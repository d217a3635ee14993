/* Replacing a file whole. The new contents go to a draft beside it, which takes its name only once
 * all of them are on the disk. A link stays a link, and the permissions stay as they were. A pipe
 * or a device must not be renamed over, and is written to as it is. */
#ifndef ZOE_SYSTEM_FILE_DRAFT_H
#define ZOE_SYSTEM_FILE_DRAFT_H

#include "system/files.h"

typedef struct file_draft {
    char target[PATH_BYTES];
    char name[PATH_BYTES]; /* Empty where there is no draft on the disk. */
} file_draft;

/* Opens the file to write to, which the caller closes. Refuses a folder, and a read-only file. */
int zoe__start_draft(const char *path, file_draft *draft);

/* Comes after zoe__sync_file. The file may still be open. */
bool zoe__publish_draft(file_draft *draft);

/* Removes it, unless it was published. A signal handler may call it. */
void zoe__discard_draft(const file_draft *draft);

#endif
