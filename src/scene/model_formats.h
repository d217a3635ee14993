/* assimp misreads in silence much that is loosely written or cut short, and refuses files for the
 * sake of normals and colours that no shape needs. So OBJ, STL and PLY are checked and written
 * again for it, with positions and faces alone, and glTF is checked. */
#ifndef ZOE_SCENE_MODEL_FORMATS_H
#define ZOE_SCENE_MODEL_FORMATS_H

#include "scene/model_words.h"

/* The most that a tidier writes for a file of this size. */
#define TIDY_ROOM(size) (2 * (size) + 512)

#define REFUSE_DEPTH()                                                           \
    REFUSE_AS(ZOE_ERROR_LIMIT, NULL, "a model's nodes may nest at most %d deep", \
              ZOE_MAX_MODEL_DEPTH)

typedef zoe_status tidier(tidying *pass);

tidier zoe__scene_tidy_obj;
tidier zoe__scene_tidy_ply;
tidier zoe__scene_tidy_ascii_stl;
tidier zoe__scene_tidy_binary_stl;

bool zoe__scene_is_binary_stl(const char *bytes, size_t size);

/* Takes a GLB file, or the text of a glTF file. Says how many triangles its default scene lists. */
zoe_status zoe__scene_check_gltf(const char *bytes, size_t size, bool binary, double *triangles);

static inline uint32_t little_endian_at(const char *bytes) {
    const unsigned char *at = (const unsigned char *)bytes;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

#endif
