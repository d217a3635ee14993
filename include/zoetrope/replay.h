/* Replays: a first world, then each step's edits and hash, with keyframes to seek by. A step is a
 * tick, or edits applied with no time passing.
 *
 * One thread at a time may use a recorder or a replay. Both outlive the engine that made them, and
 * any engine may run their ticks. */
#ifndef ZOETROPE_REPLAY_H
#define ZOETROPE_REPLAY_H

#include <zoetrope/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Writes a replay. */
typedef struct zoe_recorder zoe_recorder;
/** Plays one. */
typedef struct zoe_replay zoe_replay;

/** How to record. */
typedef struct zoe_recorder_desc {
    uint32_t struct_size;
    uint32_t keyframe_interval; /**< Ticks between whole worlds; 0: the first world only. */
    const char *path;           /**< The file to write as steps come, or NULL for memory. */
} zoe_recorder_desc;

/** A recording in memory, with a keyframe every 600 ticks. */
#define ZOE_RECORDER_DESC_INIT \
    { sizeof(zoe_recorder_desc), 600, NULL }

/** ZOE_RECORDER_DESC_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_recorder_desc_init(zoe_recorder_desc *desc, size_t size);

/** Starts a recording at `world`. `desc` may be NULL for the defaults. */
ZOE_API zoe_status zoe_recorder_create(zoe_engine *engine, const zoe_world *world,
                                       const zoe_recorder_desc *desc, zoe_recorder **recorder);

/** Ends a recorder. Without zoe_recorder_finish, its file reads as cut off. NULL is ignored. */
ZOE_API void zoe_recorder_destroy(zoe_recorder *recorder);

/** Records that zoe_tick or zoe_apply made `after` from the last recorded world and `edits`, which
 * may be NULL. The step reaches the operating system at once, so it survives the program. */
ZOE_API zoe_status zoe_recorder_add(zoe_recorder *recorder, const zoe_edits *edits,
                                    const zoe_world *after);

/** zoe_advance, recorded. `*world` must be the last recorded world. */
ZOE_API zoe_status zoe_recorder_advance(zoe_recorder *recorder, zoe_engine *engine,
                                        zoe_world **world, zoe_edits *edits);

/** zoe_commit, recorded. `*world` must be the last recorded world. */
ZOE_API zoe_status zoe_recorder_commit(zoe_recorder *recorder, zoe_engine *engine,
                                       zoe_world **world, zoe_edits *edits);

/** Marks the recording as whole, and waits until its file is on the disk. No step may follow. */
ZOE_API zoe_status zoe_recorder_finish(zoe_recorder *recorder);

/** A recording in memory as it is so far, valid until the recorder is next used. NULL, with a size
 * of 0, for one to a file. */
ZOE_API const void *zoe_recorder_data(const zoe_recorder *recorder, size_t *size);

/** What a replay holds, and how playing it has gone. */
typedef struct zoe_replay_report {
    uint32_t struct_size;
    uint32_t format_version;
    uint32_t physics_revision;
    uint32_t comparable; /**< 0: the revision is not this library's, so no hash is compared. */
    uint32_t cut_off;    /**< 1: it was never finished, and ends at its last whole step. */
    uint32_t diverged;   /**< 1: a step that was played missed its recorded hash. */
    uint64_t first_tick, last_tick; /**< The tick counts of the first and the last world. */
    uint64_t steps;
    uint64_t keyframes;     /**< Counting the first world. */
    uint64_t tick;          /**< The tick count of the world that playing has reached... */
    uint64_t hash;          /**< ...and its hash. */
    uint64_t diverged_tick; /**< The tick count of the earliest world that missed... */
    uint64_t recorded_hash; /**< ...the hash that it should have had... */
    uint64_t diverged_hash; /**< ...and the one that it had. */
} zoe_replay_report;

/** A report for a call to fill. */
#define ZOE_REPLAY_REPORT_INIT \
    { sizeof(zoe_replay_report), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

/** ZOE_REPLAY_REPORT_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_replay_report_init(zoe_replay_report *report, size_t size);

/** Opens a replay at its first world, having checked every checksum. The data is copied. */
ZOE_API zoe_status zoe_replay_open(zoe_engine *engine, const void *data, size_t size,
                                   zoe_replay **replay);

/** The same from a file, which is read whole. */
ZOE_API zoe_status zoe_replay_open_file(zoe_engine *engine, const char *path, zoe_replay **replay);

/** Ends a replay. NULL is ignored. */
ZOE_API void zoe_replay_destroy(zoe_replay *replay);

/** Fills `report`, whose `struct_size` the caller has set. */
ZOE_API zoe_status zoe_replay_get_report(const zoe_replay *replay, zoe_replay_report *report);

/** The world that playing has reached. Retain it to keep it past the next step or seek. */
ZOE_API const zoe_world *zoe_replay_world(const zoe_replay *replay);

/** Whether that is the last world. */
ZOE_API bool zoe_replay_at_end(const zoe_replay *replay);

/** Plays one step; ZOE_ERROR_NOT_FOUND at the end. A missed hash is noted in the report and is no
 * failure. After one, or under another physics revision, each keyframe replaces the world. */
ZOE_API zoe_status zoe_replay_step(zoe_replay *replay, zoe_engine *engine);

/** Goes, forwards or back, to the last world with this tick count. */
ZOE_API zoe_status zoe_replay_seek(zoe_replay *replay, zoe_engine *engine, uint64_t tick);

/** Plays a whole replay, and returns ZOE_OK only if every hash matches. ZOE_ERROR_DIVERGED stops at
 * the first tick that does not, and names it in the message. ZOE_ERROR_REVISION says that it played
 * to the end but is from another physics revision. All three fill `report`, unless it is NULL. */
ZOE_API zoe_status zoe_replay_verify(zoe_engine *engine, const void *data, size_t size,
                                     zoe_replay_report *report);

/** The same from a file. */
ZOE_API zoe_status zoe_replay_verify_file(zoe_engine *engine, const char *path,
                                          zoe_replay_report *report);

#ifdef __cplusplus
}
#endif
#endif
