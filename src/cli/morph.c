#include "cli/morph.h"

#include <stdlib.h>
#include <zoetrope/shape.h>

/* Some of a track's poses, the first of which is the mesh itself. */
typedef struct spell {
    const soft_pose *poses;
    size_t targets; /* How many poses follow the first. */
    uint32_t vertex_count;
} spell;

static json_t *add_positions(glb *file, const zoe_vec3 *vertices, uint32_t count) {
    return json_pack(
        "{si}", "POSITION",
        add_accessor(file, (float_column){vertices, count, 3, sizeof *vertices}, true));
}

static int add_mesh(glb *file, spell shown, int triangles, int material) {
    const zoe_vec3 *base = shown.poses->vertices;
    json_t *primitive =
        json_pack("{so si si}", "attributes", add_positions(file, base, shown.vertex_count),
                  "indices", triangles, "material", material);
    zoe_vec3 *moves = calloc(shown.vertex_count, sizeof *moves);
    file->failed |= !moves;
    for (size_t k = 1; moves && k <= shown.targets; k++) {
        const zoe_vec3 *at = shown.poses[k].vertices;
        for (uint32_t i = 0; i < shown.vertex_count; i++)
            moves[i] = (zoe_vec3){at[i].x - base[i].x, at[i].y - base[i].y, at[i].z - base[i].z};
        append_item(file, primitive, "targets", add_positions(file, moves, shown.vertex_count));
    }
    free(moves);
    return append_item(file, file->root, "meshes", json_pack("{s[o]}", "primitives", primitive));
}

static void animate_weights(stage *set, int node, spell shown) {
    glb *file = &set->file;
    float seconds[2 * POSES_A_MESH];
    float *weights = calloc(2 * (shown.targets + 1) * shown.targets, sizeof *weights);
    size_t keys = 0;
    for (size_t k = 0; weights && k <= shown.targets; k++) {
        const float ends[] = {shown.poses[k].first_seen, shown.poses[k].last_seen};
        for (size_t end = 0; end < (ends[1] > ends[0] ? 2U : 1U); end++, keys++) {
            seconds[keys] = ends[end];
            if (k > 0)
                weights[keys * shown.targets + k - 1] = 1;
        }
    }
    file->failed |= !weights;
    if (weights)
        add_channel(set, node, "weights",
                    add_accessor(file, (float_column){seconds, keys, 1, sizeof *seconds}, false),
                    (float_column){weights, keys * shown.targets, 1, sizeof *weights}, "LINEAR");
    free(weights);
}

void add_morphing_body(stage *set, const soft_track *path, const char *name, int material) {
    glb *file = &set->file;
    zoe_shape_desc surface = ZOE_SHAPE_DESC_INIT;
    zoe_shape_describe(path->shape, &surface);
    const int triangles = add_triangles(file, surface.triangles, surface.triangle_count);
    /* Each spell starts with the last pose of the one before. */
    for (size_t first = 0; first == 0 || first + 1 < path->count; first += POSES_A_MESH - 1) {
        const bool last = path->count - first <= POSES_A_MESH;
        const spell shown = {path->poses + first, (last ? path->count - first : POSES_A_MESH) - 1,
                             path->vertex_count};
        const double scale = first == 0;
        const int node = add_node(set, json_pack("{ss si s[fff]}", "name", name, "mesh",
                                                 add_mesh(file, shown, triangles, material),
                                                 "scale", scale, scale, scale));
        if (shown.targets > 0)
            animate_weights(set, node, shown);
        animate_presence(set, node, shown.poses->first_seen,
                         last ? path->vanished : shown.poses[shown.targets].first_seen);
    }
}
