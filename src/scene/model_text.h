/* What assimp would misread in silence, or never finish reading, is mended or refused first. */
#ifndef ZOE_SCENE_MODEL_TEXT_H
#define ZOE_SCENE_MODEL_TEXT_H

#include "scene/refuse.h"

/* Writes OBJ or ASCII PLY again, with none of the indents, blank lines and numbers such as .5 that
 * make assimp lose count of the vertices. The caller frees `*tidy`, also after a failure. */
zoe_status zoe__scene_tidy_model(const char *text, char **tidy);

/* Refuses a PLY file that has less than its header lists. */
zoe_status zoe__scene_check_ply(const char *bytes, size_t size);

#endif
