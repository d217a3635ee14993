#include "scene/models.h"

#include <assimp/cimport.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scene/model_files.h"
#include "scene/model_formats.h"
#include "scene/polygon.h"
#include "scene/spelling.h"
#include "scene/text.h"
#include "scene/weld.h"

/* ---- From a file to assimp's tree of nodes */

static bool has_ending(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && zoe__scene_same_word(dot + 1, ending);
}

typedef struct format {
    const char *name;
    tidier *tidy; /* NULL for glTF. */
    bool binary;
    const char *not_text; /* What it means if the file should be text, and is not. */
} format;

/* Each format has its own way of saying that a file is binary. */
static format format_of(const char *path, const char *bytes, size_t size) {
    if (has_ending(path, "obj"))
        return (format){"*.obj", zoe__scene_tidy_obj, false, ""};
    if (has_ending(path, "ply"))
        return (format){"*.ply", zoe__scene_tidy_ply, strstr(bytes, "format binary_") != NULL,
                        ", and has no header of binary PLY"};
    if (has_ending(path, "stl") && zoe__scene_is_binary_stl(bytes, size))
        return (format){"*.stl", zoe__scene_tidy_binary_stl, true, ""};
    if (has_ending(path, "stl"))
        return (format){"*.stl", zoe__scene_tidy_ascii_stl, false,
                        ", and as binary STL it has the wrong length; it may have been cut short"};
    const bool binary = strncmp(bytes, "glTF", 4) == 0;
    return (format){binary ? "*.glb" : "*.gltf", NULL, binary, ", and has no header of GLB"};
}

/* assimp's own check would also refuse a cloud of points, or an empty part. */
static zoe_status check_indices(const struct aiScene *model) {
    for (size_t m = 0; m < model->mNumMeshes; m++) {
        const struct aiMesh *mesh = model->mMeshes[m];
        if ((mesh->mNumVertices && !mesh->mVertices) || (mesh->mNumFaces && !mesh->mFaces))
            return REFUSE(NULL, "mesh %zu lacks its vertices or its faces", m);
        for (size_t f = 0; f < mesh->mNumFaces; f++) {
            const struct aiFace *face = &mesh->mFaces[f];
            if (face->mNumIndices == 0)
                return REFUSE(NULL, "face %zu has no vertices; the file may have been cut short",
                              f);
            for (size_t k = 0; k < face->mNumIndices; k++)
                if (face->mIndices[k] >= mesh->mNumVertices)
                    return REFUSE(NULL,
                                  "face %zu names vertex %u, but there are only %u; the file may "
                                  "have been cut short",
                                  f, face->mIndices[k], mesh->mNumVertices);
        }
    }
    return model->mRootNode ? ZOE_OK : REFUSE(NULL, "it has no nodes");
}

/* The caller of open_model frees all of it, also after a failure. */
typedef struct opened_model {
    unsigned char *bytes;
    char *text, *tidy;
    const struct aiScene *tree;
    double listed_triangles; /* By a glTF file. */
} opened_model;

static zoe_status open_model(loader *load, const char *path, opened_model *model) {
    if (!has_ending(path, "obj") && !has_ending(path, "stl") && !has_ending(path, "ply") &&
        !has_ending(path, "gltf") && !has_ending(path, "glb"))
        return REFUSE(NULL, "the name of a model file ends in .obj, .stl, .ply, .gltf or .glb");
    size_t size = 0;
    TRY(zoe__scene_read_model_file(load, path, &model->bytes, &size));
    const char *bytes = (const char *)model->bytes;
    const format kind = format_of(path, bytes, size);
    if (!kind.binary) {
        const zoe_status status = zoe__scene_decode(model->bytes, size, &model->text);
        if (status != ZOE_OK)
            return REFUSE_AS(status, NULL, "%s%s", zoe_scene_last_error(),
                             status == ZOE_ERROR_FORMAT && size > 0 ? kind.not_text : "");
        bytes = model->text;
        size = strlen(bytes);
    }
    if (kind.tidy) {
        tidying pass = {.in = bytes, .end = bytes + size, .out = malloc(TIDY_ROOM(size))};
        bytes = model->tidy = pass.out;
        TRY(bytes ? kind.tidy(&pass) : REFUSE_MEMORY());
        size = (size_t)(pass.out - bytes);
    } else {
        TRY(zoe__scene_check_gltf(bytes, size, kind.binary, &model->listed_triangles));
    }
    TRY(zoe__scene_import(&(model_file){load, path, kind.name, bytes, size}, &model->tree));
    return check_indices(model->tree);
}

/* ---- From the tree to one list of points */

/* The upper three rows of a matrix. */
typedef struct placing {
    double rows[3][4];
} placing;

typedef struct gathering {
    const struct aiScene *model;
    bool as_triangles; /* Three points for each triangle, and not one for each vertex. */
    zoe_vec3 *points;  /* NULL while they are only counted. */
    size_t count;
    zoe_vec3 *corners; /* Of one face. */
    size_t most_corners;
} gathering;

static placing place_within(const placing *outer, const struct aiMatrix4x4 *m) {
    const double inner[4][4] = {{m->a1, m->a2, m->a3, m->a4},
                                {m->b1, m->b2, m->b3, m->b4},
                                {m->c1, m->c2, m->c3, m->c4},
                                {0, 0, 0, 1}};
    placing both = {0};
    for (size_t row = 0; row < 3; row++)
        for (size_t column = 0; column < 4; column++)
            for (size_t k = 0; k < 4; k++)
                both.rows[row][column] += outer->rows[row][k] * inner[k][column];
    return both;
}

static bool mirrors(const placing *place) {
    const double(*r)[4] = place->rows;
    double determinant = 0;
    for (size_t i = 0; i < 3; i++)
        determinant += r[0][i] * (r[1][(i + 1) % 3] * r[2][(i + 2) % 3] -
                                  r[1][(i + 2) % 3] * r[2][(i + 1) % 3]);
    return determinant < 0;
}

static zoe_status place_point(const placing *place, const struct aiVector3D *given,
                              zoe_vec3 *point) {
    float placed[3];
    for (size_t i = 0; i < 3; i++) {
        const double *row = place->rows[i];
        double coordinate = row[0] * given->x + row[1] * given->y + row[2] * given->z + row[3];
        if (!(fabs(coordinate) <= ZOE_MAX_SIZE))
            return REFUSE(NULL, "a vertex's coordinates must be finite and within %g, got %g",
                          (double)ZOE_MAX_SIZE, coordinate);
        placed[i] = (float)coordinate + 0.0F; /* -0 becomes 0. */
    }
    *point = (zoe_vec3){placed[0], placed[1], placed[2]};
    return ZOE_OK;
}

static zoe_status add_face(gathering *all, const placing *place, const struct aiMesh *mesh,
                           const struct aiFace *face) {
    const size_t count = face->mNumIndices;
    if (count < 3)
        return ZOE_OK;
    /* A mirrored face must go round the other way to face outwards still. */
    const bool mirrored = mirrors(place);
    for (size_t k = 0; k < count; k++)
        TRY(place_point(place, &mesh->mVertices[face->mIndices[mirrored && k ? count - k : k]],
                        &all->corners[k]));
    TRY(zoe__scene_cut_polygon(all->corners, count, all->points + all->count));
    all->count += 3 * (count - 2);
    return ZOE_OK;
}

static zoe_status add_mesh(gathering *all, const placing *place, const struct aiMesh *mesh) {
    for (size_t i = 0; !all->as_triangles && i < mesh->mNumVertices; i++)
        TRY(place_point(place, &mesh->mVertices[i], &all->points[all->count++]));
    for (size_t i = 0; all->as_triangles && i < mesh->mNumFaces; i++)
        TRY(add_face(all, place, mesh, &mesh->mFaces[i]));
    return ZOE_OK;
}

/* Nodes may repeat a mesh, so a small file can stand for any number of points. */
static zoe_status count_mesh(gathering *all, const struct aiMesh *mesh) {
    const size_t each = all->as_triangles ? 3 : 1;
    all->count += all->as_triangles ? 0 : mesh->mNumVertices;
    for (size_t i = 0; all->as_triangles && i < mesh->mNumFaces; i++) {
        const size_t corners = mesh->mFaces[i].mNumIndices;
        all->count += corners < 3 ? 0 : 3 * (corners - 2);
        all->most_corners = corners > all->most_corners ? corners : all->most_corners;
    }
    if (all->count / each > ZOE_MAX_MESH_SIZE)
        return REFUSE_AS(ZOE_ERROR_LIMIT, NULL, "a model may have at most %u %s", ZOE_MAX_MESH_SIZE,
                         all->as_triangles ? "triangles" : "vertices");
    return ZOE_OK;
}

static zoe_status gather(gathering *all, const struct aiNode *at, const placing *outer,
                         size_t depth) {
    if (depth == ZOE_MAX_MODEL_DEPTH)
        return REFUSE_DEPTH();
    const placing place = place_within(outer, &at->mTransformation);
    for (size_t i = 0; i < at->mNumMeshes; i++) {
        if (at->mMeshes[i] >= all->model->mNumMeshes)
            return REFUSE(NULL, "a node names mesh %u, which is not there", at->mMeshes[i]);
        const struct aiMesh *mesh = all->model->mMeshes[at->mMeshes[i]];
        TRY(all->points ? add_mesh(all, &place, mesh) : count_mesh(all, mesh));
    }
    for (size_t i = 0; i < at->mNumChildren; i++)
        TRY(gather(all, at->mChildren[i], &place, depth + 1));
    return ZOE_OK;
}

static zoe_status describe(loader *load, const opened_model *opened, zoe_shape_desc *desc) {
    const struct aiScene *model = opened->tree;
    static const placing as_given = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    gathering all = {.model = model, .as_triangles = desc->type == ZOE_SHAPE_MESH};
    TRY(gather(&all, model->mRootNode, &as_given, 0));
    /* assimp leaves such triangles out, and does not say so. */
    if (all.as_triangles && (double)all.count / 3 + 0.25 < opened->listed_triangles)
        return REFUSE(NULL, "a triangle names a vertex that is not there, or lacks a corner");
    all.corners = zoe__scene_borrow(load, all.most_corners, sizeof *all.corners);
    uint32_t *numbers = zoe__scene_borrow(load, all.count, sizeof *numbers);
    all.points = zoe__scene_borrow(load, all.count, sizeof *all.points);
    if (!all.corners || !numbers || !all.points)
        return REFUSE_MEMORY();
    all.count = 0;
    TRY(gather(&all, model->mRootNode, &as_given, 0));
    if (all.count == 0)
        return REFUSE(NULL, "it has no %s", all.as_triangles ? "triangles" : "vertices");
    desc->points = all.points;
    if (all.as_triangles) {
        desc->triangles = numbers;
        desc->triangle_count = (uint32_t)(all.count / 3);
    }
    return zoe__scene_weld(all.points, (uint32_t)all.count, numbers, &desc->point_count);
}

zoe_status zoe__scene_read_model(loader *load, const char *path, zoe_shape_desc *desc) {
    opened_model model = {0};
    zoe_status status = open_model(load, path, &model);
    free(model.bytes);
    free(model.text);
    free(model.tidy);
    if (status == ZOE_OK)
        status = describe(load, &model, desc);
    aiReleaseImport(model.tree);
    return status;
}
