/* Snapshots: worlds and edit lists as portable bytes, and the differences between two worlds.
 *
 * A loaded world has the hash and the events of the one that was saved, and goes on bit for bit.
 * These calls take only memory from their engine, so any thread may make them, also while it ticks.
 * Data that is damaged gives ZOE_ERROR_FORMAT, and data in a newer format ZOE_ERROR_VERSION. */
#ifndef ZOETROPE_SNAPSHOT_H
#define ZOETROPE_SNAPSHOT_H

#include <zoetrope/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The format of the snapshots and replays that this library writes. It reads all earlier ones. */
ZOE_API uint32_t zoe_format_version(void);

/** Names this library's arithmetic. Libraries with one revision give the same bits. */
ZOE_API uint32_t zoe_physics_revision(void);

/** What some stored bytes are. */
typedef enum zoe_data_kind {
    ZOE_DATA_UNKNOWN = 0,
    ZOE_DATA_SNAPSHOT = 1,
    ZOE_DATA_REPLAY = 2,
    ZOE_DATA_EDITS = 3, /**< From zoe_edits_save. */
    ZOE_DATA_DELTA = 4  /**< From zoe_world_save with a `base`. */
} zoe_data_kind;

/** Tells by the first 8 bytes alone. */
ZOE_API zoe_data_kind zoe_identify(const void *data, size_t size);

/** Bytes that the library made. They outlive their engine. */
typedef struct zoe_bytes zoe_bytes;

/** The first byte, valid until zoe_bytes_destroy. */
ZOE_API const void *zoe_bytes_data(const zoe_bytes *bytes);

/** How many there are. */
ZOE_API size_t zoe_bytes_size(const zoe_bytes *bytes);

/** Frees them, on any thread. NULL is ignored. */
ZOE_API void zoe_bytes_destroy(zoe_bytes *bytes);

/** What to leave out, because the reader has it. */
typedef struct zoe_save_desc {
    uint32_t struct_size;
    uint32_t omit_all;    /**< 1: every shape. */
    uint32_t omit_count;  /**< Of `omit`. */
    uint32_t reserved;    /**< 0. */
    const uint64_t *omit; /**< The zoe_shape_hash of each shape to leave out. */
    /** A world that the reader has, or NULL. With one, a world is saved as a delta: only what
     * differs from it. Edit lists take no notice of it. */
    const zoe_world *base;
} zoe_save_desc;

/** Nothing is left out. */
#define ZOE_SAVE_DESC_INIT \
    { sizeof(zoe_save_desc), 0, 0, 0, NULL, NULL }

/** ZOE_SAVE_DESC_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_save_desc_init(zoe_save_desc *desc, size_t size);

/** Saves to memory. `desc` may be NULL to keep everything. Equal worlds give equal bytes, and so do
 * equal worlds with equal bases. */
ZOE_API zoe_status zoe_world_save(zoe_engine *engine, const zoe_world *world,
                                  const zoe_save_desc *desc, zoe_bytes **bytes);

/** Saves to a file. An old file is replaced only once the new one is whole and on the disk, and
 * its permissions are kept. A read-only one is refused. */
ZOE_API zoe_status zoe_world_save_file(zoe_engine *engine, const zoe_world *world,
                                       const zoe_save_desc *desc, const char *path);

/** What a reader has. Its shapes are used in place of those left out, or of equal ones. */
typedef struct zoe_load_desc {
    uint32_t struct_size;
    uint32_t shape_count;           /**< Of `shapes`. */
    const zoe_shape *const *shapes; /**< In any order; spare ones do no harm. */
    /** For a delta: a world equal to the one that it was saved against. Other data ignores it. */
    const zoe_world *base;
} zoe_load_desc;

/** Nothing is supplied. */
#define ZOE_LOAD_DESC_INIT \
    { sizeof(zoe_load_desc), 0, NULL, NULL }

/** ZOE_LOAD_DESC_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_load_desc_init(zoe_load_desc *desc, size_t size);

/** Where a loaded world came from. */
typedef struct zoe_load_info {
    uint32_t struct_size;
    uint32_t format_version; /**< For a delta, its packet version. */
    uint32_t physics_revision;
    /** 1: the revision is not this library's, so the solver's caches were dropped and every body
     * woken. The world is sound, but has another hash and will not go on bit for bit. */
    uint32_t caches_dropped;
} zoe_load_info;

/** Facts for zoe_world_load to fill. */
#define ZOE_LOAD_INFO_INIT \
    { sizeof(zoe_load_info), 0, 0, 0 }

/** ZOE_LOAD_INFO_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_load_info_init(zoe_load_info *info, size_t size);

/** Loads a snapshot or a delta from memory, which is not needed afterwards. `desc` and `info` may
 * be NULL. A shape that was left out and is not supplied gives ZOE_ERROR_NOT_FOUND. A delta gives
 * ZOE_ERROR_ARGUMENT without its base, and ZOE_ERROR_REVISION under another physics revision.
 */
ZOE_API zoe_status zoe_world_load(zoe_engine *engine, const void *data, size_t size,
                                  const zoe_load_desc *desc, zoe_world **world,
                                  zoe_load_info *info);

/** The same from a file. */
ZOE_API zoe_status zoe_world_load_file(zoe_engine *engine, const char *path,
                                       const zoe_load_desc *desc, zoe_world **world,
                                       zoe_load_info *info);

/** Tells the tick count and the hash of the base that a delta needs. Either pointer may be NULL. */
ZOE_API zoe_status zoe_delta_base(const void *data, size_t size, uint64_t *tick, uint64_t *hash);

/** Saves an edit list, for a network: an empty one takes 12 bytes, and one impulse under 40. `desc`
 * may be NULL to keep every shape. The list's stream and counter are not saved. */
ZOE_API zoe_status zoe_edits_save(zoe_engine *engine, const zoe_edits *edits,
                                  const zoe_save_desc *desc, zoe_bytes **bytes);

/** Adds saved edits to the end of a list, with the ids that they have, and leaves its counter
 * alone. An edit that its own call would refuse gives ZOE_ERROR_FORMAT, and a shape that was left
 * out and is not supplied ZOE_ERROR_NOT_FOUND. A failure adds nothing. `desc` may be NULL. */
ZOE_API zoe_status zoe_edits_load(zoe_engine *engine, const void *data, size_t size,
                                  const zoe_load_desc *desc, zoe_edits *edits);

/** Lists the distinct shapes of a world's bodies, borrowed from it, in order of hash: the first
 * `capacity`, with the total in `*count`. */
ZOE_API zoe_status zoe_world_shapes(const zoe_world *world, const zoe_shape **shapes,
                                    size_t capacity, size_t *count);

/** Lists the hashes of the shapes that were left out of a snapshot, a delta or an edit list, in
 * the same way. */
ZOE_API zoe_status zoe_snapshot_omitted_shapes(const void *data, size_t size, uint64_t *hashes,
                                               size_t capacity, size_t *count);

/** What a difference is in. Later releases add subjects. */
typedef enum zoe_subject {
    ZOE_SUBJECT_TICK = 0,     /**< The tick count. */
    ZOE_SUBJECT_SETTINGS = 1, /**< The settings. */
    ZOE_SUBJECT_BODY = 2,     /**< Body `id`: its state, description, sleep or contacts. */
    ZOE_SUBJECT_SENSOR = 3,   /**< What overlaps the sensor `id`. */
    ZOE_SUBJECT_STREAM = 4,   /**< How far the automatic ids of stream `id` have got. */
    ZOE_SUBJECT_JOINT = 5,    /**< Joint `id`: its description, sleep or impulses. */
    ZOE_SUBJECT_VEHICLE = 6   /**< The vehicle of body `id`: its description, input or wheels. */
} zoe_subject;

/** A word for a subject, such as "body"; NULL for any other value. */
ZOE_API const char *zoe_subject_name(zoe_subject subject);

/** The first field in which one subject differs between two worlds. */
typedef struct zoe_difference {
    uint32_t subject;  /**< A zoe_subject. */
    uint32_t reserved; /**< 0. */
    uint64_t id;       /**< As the subject says, or ZOE_NO_ID. */
    char field[64];    /**< Such as "position.y" or "contacts[2].normal.x". */
    char a[32]; /**< Its value in the first world, with digits enough to tell any two apart. */
    char b[32]; /**< Its value in the second. */
} zoe_difference;

/** Lists the subjects that differ in any bit, in order of subject and id: the first `capacity`,
 * with the total in `*count`. There are none exactly when the hashes ought to be equal. */
ZOE_API zoe_status zoe_world_diff(const zoe_world *a, const zoe_world *b,
                                  zoe_difference *differences, size_t capacity, size_t *count);

/** The same for two snapshots, with no need of the shapes that were left out of them. Either info
 * may be NULL. A snapshot of another physics revision is compared as zoe_world_load opens it. */
ZOE_API zoe_status zoe_snapshot_diff(zoe_engine *engine, const void *a, size_t a_size,
                                     const void *b, size_t b_size, zoe_difference *differences,
                                     size_t capacity, size_t *count, zoe_load_info *a_info,
                                     zoe_load_info *b_info);

/** The same for two files. */
ZOE_API zoe_status zoe_snapshot_diff_files(zoe_engine *engine, const char *a, const char *b,
                                           zoe_difference *differences, size_t capacity,
                                           size_t *count, zoe_load_info *a_info,
                                           zoe_load_info *b_info);

#ifdef __cplusplus
}
#endif
#endif
