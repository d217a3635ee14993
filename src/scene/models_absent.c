/* Takes the place of models.c in a build without assimp. */
#include "scene/models.h"

zoe_status zoe__scene_read_model(UNUSED loader *load, UNUSED const char *path,
                                 UNUSED zoe_shape_desc *desc) {
    return REFUSE_AS(ZOE_ERROR_UNSUPPORTED, NULL,
                     "model files need assimp, and this scene library was built without it");
}
