/* Soft bodies in glTF. Each pose is a morph target, whose weight is 1 at its own time. */
#ifndef ZOE_CLI_MORPH_H
#define ZOE_CLI_MORPH_H

#include "cli/soft_film.h"
#include "cli/stage.h"

void add_morphing_body(stage *set, const soft_track *path, const char *name, int material);

#endif
