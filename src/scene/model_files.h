/* The files that assimp sees. It opens none itself, so that all are read, and noted, in one way. */
#ifndef ZOE_SCENE_MODEL_FILES_H
#define ZOE_SCENE_MODEL_FILES_H

#include <assimp/scene.h>

#include "scene/loader.h"

typedef struct model_file {
    loader *load;
    const char *path;
    const char *name; /* For assimp, which goes by its ending. */
    const char *bytes;
    size_t size;
} model_file;

/* As zoe__scene_read_file, and adds the path to the scene's list. */
zoe_status zoe__scene_read_model_file(loader *load, const char *path, unsigned char **bytes,
                                      size_t *size);

/* Has assimp parse the bytes, with any files that they name. The caller releases `*model`, also
 * after a failure. */
zoe_status zoe__scene_import(const model_file *file, const struct aiScene **model);

#endif
