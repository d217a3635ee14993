#include "cli/stage.h"

#include <zoetrope/types.h>

bool start_stage(stage *set) {
    if (!start_glb(&set->file))
        return false;
    set->scene = json_object();
    set->animation = json_pack("{ss}", "name", "run");
    return true;
}

int add_node(stage *set, json_t *node) {
    int index = append_item(&set->file, set->file.root, "nodes", node);
    append_item(&set->file, set->scene, "nodes", json_integer(index));
    return index;
}

void add_channel(stage *set, int node, const char *property, int times, float_column values,
                 const char *interpolation) {
    json_t *sampler =
        json_pack("{si si ss}", "input", times, "output", add_accessor(&set->file, values, false),
                  "interpolation", interpolation);
    json_t *channel = json_pack("{si s{si ss}}", "sampler",
                                append_item(&set->file, set->animation, "samplers", sampler),
                                "target", "node", node, "path", property);
    append_item(&set->file, set->animation, "channels", channel);
}

void animate_presence(stage *set, int node, float appears, float vanishes) {
    const float seconds[] = {0, appears, vanishes};
    const zoe_vec3 scales[] = {{0, 0, 0}, {1, 1, 1}, {0, 0, 0}};
    size_t first = appears == 0;
    size_t count = (vanishes > 0 ? 3 : 2) - first;
    if (count < 2)
        return;
    int times =
        add_accessor(&set->file, (float_column){seconds + first, count, 1, sizeof *seconds}, false);
    add_channel(set, node, "scale", times, (float_column){scales + first, count, 3, sizeof *scales},
                "STEP");
}

bool write_stage(stage *set, const output *out) {
    glb *file = &set->file;
    int scene = append_item(file, file->root, "scenes", set->scene);
    file->failed |= json_object_set_new(file->root, "scene", json_integer(scene)) != 0;
    if (json_object_get(set->animation, "channels"))
        append_item(file, file->root, "animations", json_incref(set->animation));
    json_decref(set->animation);
    return write_glb(file, out);
}
