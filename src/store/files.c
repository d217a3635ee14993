#include "store/files.h"

#include "base/error.h"
#include "system/file_draft.h"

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

static zoe_status read_all(int file, writer *contents) {
    while (contents->size < READ_BYTES ||
           zoe_identify(contents->data, contents->size) != ZOE_DATA_UNKNOWN) {
        char *room = put_room(contents, READ_BYTES);
        if (!room)
            return FAIL_MEMORY();
        ptrdiff_t got = zoe__read_some(file, room, READ_BYTES);
        contents->size -= READ_BYTES - (size_t)(got > 0 ? got : 0);
        if (got == 0)
            break;
        if (got < 0)
            return fail_io("read");
    }
    return ZOE_OK;
}

zoe_status zoe__read_file(const char *path, writer *contents) {
    int file = zoe__open_to_read(path);
    if (file == NO_FILE)
        return fail_io("open");
    zoe_status status = read_all(file, contents);
    zoe__close_file(file);
    return status;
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
