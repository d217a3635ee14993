/* The one scene of a glTF file, and its one animation. */
#ifndef ZOE_CLI_STAGE_H
#define ZOE_CLI_STAGE_H

#include "cli/glb.h"

typedef struct stage {
    glb file;
    json_t *scene;
    json_t *animation;
} stage;

bool start_stage(stage *set);

/* Takes `node`, and returns its index. */
int add_node(stage *set, json_t *node);

/* `times` is an accessor. */
void add_channel(stage *set, int node, const char *property, int times, float_column values,
                 const char *interpolation);

/* glTF cannot hide a node, so it has a scale of 0 before it appears, and after it vanishes unless
 * that time is 0. */
void animate_presence(stage *set, int node, float appears, float vanishes);

/* Also frees it. */
bool write_stage(stage *set, const output *out);

#endif
