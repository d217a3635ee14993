/* Scene files: worlds written as JSON. This is a library of its own, zoetrope-scene, so that the
 * core needs no JSON parser; zoetrope.h does not include it.
 *
 * A body's id is its index in the file's `bodies`; the bodies of the script follow. Any thread may
 * load a scene while its engine is not ticking, and any number may read one. */
#ifndef ZOETROPE_SCENE_H
#define ZOETROPE_SCENE_H

#include <zoetrope/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The largest scene file, in bytes. */
#define ZOE_MAX_SCENE_BYTES (1 << 30)
/** The most JSON values in a scene file. */
#define ZOE_MAX_SCENE_VALUES 64000000
/** The most entries in one list of a scene file: bodies, joints, edits, points or triangles. */
#define ZOE_MAX_SCENE_ITEMS 4000000
/** The most parts that nested and scaled compounds may add to a scene. */
#define ZOE_MAX_SCENE_NESTED_PARTS 1000000
/** The most brackets open at once in a scene file, and the longest chain of named shapes. */
#define ZOE_MAX_SCENE_DEPTH 64
/** The deepest nesting of nodes in a model file. */
#define ZOE_MAX_MODEL_DEPTH 256

/** The id of the first of a scene's `soft_bodies`. The others follow. */
#define ZOE_SCENE_FIRST_SOFT_ID 1000000000U

/** What a scene file holds besides its first world: the script, and the names of the bodies. */
typedef struct zoe_scene zoe_scene;

/** Reads a scene from `size` bytes of UTF-8 or UTF-16. The caller releases `*world`, which is at
 * tick 0, and destroys `*scene`. `scene` may be NULL to leave the script and the names out. Model
 * files are looked for from the working folder. */
ZOE_API zoe_status zoe_scene_load(zoe_engine *engine, const void *bytes, size_t size,
                                  zoe_world **world, zoe_scene **scene);

/** zoe_scene_load, from a file. Model files are looked for from that file's folder. */
ZOE_API zoe_status zoe_scene_load_file(zoe_engine *engine, const char *path, zoe_world **world,
                                       zoe_scene **scene);

/** Why the latest failing zoe_scene_ call on this thread failed: the file, the place in it and the
 * cause. Valid until the next one fails. */
ZOE_API const char *zoe_scene_last_error(void);

/** Ends a scene. NULL is ignored. */
ZOE_API void zoe_scene_destroy(zoe_scene *scene);

/** The script's edits for the world at `tick`, to pass to zoe_tick. NULL if there are none, or if
 * `scene` is NULL. They live as long as the scene. */
ZOE_API const zoe_edits *zoe_scene_edits(const zoe_scene *scene, uint64_t tick);

/** How many ticks it takes to play the whole script: 0 if there is none, or if `scene` is NULL. */
ZOE_API uint64_t zoe_scene_script_length(const zoe_scene *scene);

/** A body's name in UTF-8, which lives as long as the scene. NULL if it has none, or if `scene` is
 * NULL. */
ZOE_API const char *zoe_scene_body_name(const zoe_scene *scene, zoe_body_id body);

/** The first body with exactly this name, or ZOE_NO_ID. It searches all the names. */
ZOE_API zoe_body_id zoe_scene_find_body(const zoe_scene *scene, const char *name);

/** The path of a file that was read for the scene's shapes: a model, or a buffer of a glTF model.
 * They count from 0, in the order of reading, and one that was read twice is there twice. NULL past
 * the last, or if `scene` is NULL. The path is as it was opened, and lives as long as the scene. */
ZOE_API const char *zoe_scene_model_file(const zoe_scene *scene, size_t index);

#ifdef __cplusplus
}
#endif
#endif
