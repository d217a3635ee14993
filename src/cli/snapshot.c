#include "cli/snapshot.h"

#include "cli/complain.h"
#include "system/files.h"

zoe_data_kind kind_of_file(const char *path) {
    file_facts facts;
    bool regular = zoe__examine_path(path, &facts) && facts.kind == FILE_REGULAR;
    int file = regular ? zoe__open_to_read(path) : NO_FILE;
    if (file == NO_FILE)
        return ZOE_DATA_UNKNOWN;
    char start[8];
    ptrdiff_t size = zoe__read_some(file, start, sizeof start);
    zoe__close_file(file);
    return zoe_identify(start, size > 0 ? (size_t)size : 0);
}

void note_revision(const char *path, const zoe_load_info *info) {
    if (info->caches_dropped)
        notify(
            "%s is from physics revision %u and this is %u, so its contacts were dropped and its "
            "bodies woken",
            path, info->physics_revision, zoe_physics_revision());
}

bool load_snapshot(zoe_engine *engine, const char *path, zoe_world **world) {
    zoe_load_info info = ZOE_LOAD_INFO_INIT;
    if (!succeeded(zoe_world_load_file(engine, path, NULL, world, &info), NULL))
        return false;
    note_revision(path, &info);
    return true;
}
