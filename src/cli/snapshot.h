/* Snapshot files, as `run` and `diff` read them. */
#ifndef ZOE_CLI_SNAPSHOT_H
#define ZOE_CLI_SNAPSHOT_H

#include <zoetrope/snapshot.h>

/* Looks only at regular files, because a look at a pipe would take its first bytes away. */
zoe_data_kind kind_of_file(const char *path);

/* Says so if the world will not go on bit for bit. */
void note_revision(const char *path, const zoe_load_info *info);

/* Notes the revision too. */
bool load_snapshot(zoe_engine *engine, const char *path, zoe_world **world);

#endif
