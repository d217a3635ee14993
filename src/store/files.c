#include "store/files.h"

#include "base/error.h"
#include "system/file_draft.h"
#include "system/whole_file.h"

#include <zoetrope/snapshot.h>

enum {
    READ_BYTES = 1 << 16
};

static zoe_status fail_io(const char *action) {
    char cause[128];
    zoe__describe_errno(cause, sizeof cause);
    return FAIL(ZOE_ERROR_IO, "cannot %s: %s", action, cause);
}

zoe_status zoe__blame_file(const char *path, zoe_status status) {
    return status == ZOE_OK ? status : FAIL(status, "%.300s: %s", path, zoe_last_error());
}

static void *give_room(void *sink, size_t filled, uint64_t expected, size_t *room) {
    (void)expected;
    writer *contents = sink;
    contents->size = filled;
    if (filled >= READ_BYTES && zoe_identify(contents->data, filled) == ZOE_DATA_UNKNOWN)
        return NULL;
    *room = READ_BYTES;
    return put_room(contents, READ_BYTES);
}

zoe_status zoe__read_file(const char *path, writer *contents) {
    size_t size = 0;
    const char *failed = zoe__read_whole_file(path, give_room, contents, &size);
    contents->size = size;
    if (failed)
        return fail_io(failed);
    return contents->failed ? FAIL_MEMORY() : ZOE_OK;
}

static zoe_status write_all(int file, const writer *contents, bool sync) {
    for (size_t done = 0; done < contents->size;) {
        ptrdiff_t wrote =
            zoe__write_some(file, (const char *)contents->data + done, contents->size - done);
        if (wrote < 0)
            return fail_io("write");
        done += (size_t)wrote;
    }
    return sync && !zoe__sync_file(file) ? fail_io("write") : ZOE_OK;
}

zoe_status zoe__append_file(int file, const writer *contents, bool sync) {
    int64_t end = zoe__file_position(file);
    zoe_status status = write_all(file, contents, sync);
    if (status != ZOE_OK && end >= 0)
        (void)zoe__cut_file(file, end);
    return status;
}

zoe_status zoe__replace_file(const char *path, const writer *contents, int *kept) {
    file_draft beside;
    int file = zoe__start_draft(path, &beside);
    if (file == NO_FILE)
        return fail_io("create");
    zoe_status status = write_all(file, contents, true);
    if (status == ZOE_OK && !zoe__publish_draft(&beside))
        status = fail_io("replace");
    if (status == ZOE_OK && kept)
        *kept = file;
    else
        zoe__close_file(file);
    zoe__discard_draft(&beside);
    return status;
}
