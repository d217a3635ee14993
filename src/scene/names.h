/* The names that a file gives to its shapes and bodies. A reference takes the exact name if there
 * is one, and otherwise the only name that differs from it in letter case alone. */
#ifndef ZOE_SCENE_NAMES_H
#define ZOE_SCENE_NAMES_H

#include "scene/refuse.h"

/* JSON objects serve as hash tables: name to index, or to null if several things share it. */
typedef struct name_index {
    json_t *exact;
    json_t *lowered;
} name_index;

zoe_status zoe__scene_add_name(name_index *names, const char *name, size_t index);

/* Looks up the string at `at`. `what` is "shape" or "body". */
zoe_status zoe__scene_look_up(const name_index *names, const node *at, const char *what,
                              size_t *index);

void zoe__scene_forget_names(name_index *names);

#endif
