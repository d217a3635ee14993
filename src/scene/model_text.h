/* What assimp would misread in silence, or never finish reading, is mended or refused first. */
#ifndef ZOE_SCENE_MODEL_TEXT_H
#define ZOE_SCENE_MODEL_TEXT_H

#include "scene/refuse.h"

/* Takes away indents, for assimp skips a line that has one, and comments. */
void zoe__scene_tidy_obj(char *text);

/* Refuses a PLY file that has less than its header lists. */
zoe_status zoe__scene_check_ply(const char *bytes, size_t size);

#endif
