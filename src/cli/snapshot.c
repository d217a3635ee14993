#include "cli/snapshot.h"

#include <stdio.h>
#include <sys/stat.h>

#include "cli/complain.h"

zoe_data_kind kind_of_file(const char *path) {
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return ZOE_DATA_UNKNOWN;
    char start[8];
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return zoe_identify(start, size);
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
