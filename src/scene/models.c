#include "scene/models.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "scene/model_text.h"
#include "scene/spelling.h"
#include "scene/text.h"
#include "scene/weld.h"

/* ---- From a file to assimp's tree of nodes */

static zoe_status find_format(const char *path, const char **format) {
    static const char *const formats[] = {"obj", "stl", "ply", "gltf", "glb"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(formats); i++)
        if (zoe__scene_same_word(dot + 1, formats[i])) {
            *format = formats[i];
            return ZOE_OK;
        }
    return REFUSE(NULL, "the name of a model file ends in .obj, .stl, .ply, .gltf or .glb");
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

static zoe_status check_imported(const struct aiScene *model) {
    if (model)
        return ZOE_OK;
    const char *cause = aiGetErrorString();
    if (strstr(cause, "No suitable reader") || strstr(cause, "___magic___"))
        return REFUSE(NULL, "it is not of the format that its name says, or was cut short");
    return REFUSE(NULL, "assimp cannot read it: %.400s", cause);
}

static zoe_status import_alone(const char *path, const char *format, const char *bytes, size_t size,
                               const struct aiScene **model) {
    if (size == 0)
        return REFUSE(NULL, "the file is empty");
    if (strcmp(format, "ply") == 0)
        TRY(zoe__scene_check_ply(bytes, size));
    /* glTF may name other files, which lie beside it. */
    *model = format[0] == 'g' ? aiImportFile(path, 0)
                              : aiImportFileFromMemory(bytes, (unsigned)size, 0, format);
    TRY(check_imported(*model));
    TRY(check_indices(*model));
    *model = aiApplyPostProcessing(*model, aiProcess_Triangulate);
    return check_imported(*model);
}

static zoe_status import(const char *path, const char *format, const char *bytes, size_t size,
                         const struct aiScene **model) {
    /* assimp keeps one error message for all threads. */
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    zoe_status status = import_alone(path, format, bytes, size, model);
    pthread_mutex_unlock(&turn);
    return status;
}

static zoe_status import_text(const char *path, const char *format, const char *text,
                              size_t file_size, const struct aiScene **model) {
    if (strcmp(format, "gltf") == 0 && strlen(text) != file_size)
        return REFUSE(NULL, "glTF must be saved as UTF-8 without a byte order mark");
    if (strcmp(format, "obj") != 0 && !(strcmp(format, "ply") == 0 && strstr(text, "format ascii")))
        return import(path, format, text, strlen(text), model);
    char *tidy = NULL;
    zoe_status status = zoe__scene_tidy_model(text, &tidy);
    if (status == ZOE_OK)
        status = import(path, format, tidy, strlen(tidy), model);
    free(tidy);
    return status;
}

/* The caller releases `*model`, also after a failure. */
static zoe_status open_model(const char *path, const struct aiScene **model) {
    const char *format = NULL;
    TRY(find_format(path, &format));
    unsigned char *bytes = NULL;
    char *text = NULL;
    size_t size = 0;
    zoe_status status = zoe__scene_read_file(path, &bytes, &size);
    if (status == ZOE_OK) {
        status = zoe__scene_decode(bytes, size, &text);
        if (status == ZOE_OK)
            status = import_text(path, format, text, size, model);
        else if (status == ZOE_ERROR_FORMAT && strcmp(format, "obj") != 0) /* So it is binary. */
            status = import(path, format, (const char *)bytes, size, model);
    }
    free(text);
    free(bytes);
    return status;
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

static zoe_status add_point(gathering *all, const placing *place, const struct aiVector3D *given) {
    float placed[3];
    for (size_t i = 0; i < 3; i++) {
        const double *row = place->rows[i];
        double coordinate = row[0] * given->x + row[1] * given->y + row[2] * given->z + row[3];
        if (!(fabs(coordinate) <= ZOE_MAX_SIZE))
            return REFUSE(NULL, "a vertex's coordinates must be finite and within %g, got %g",
                          (double)ZOE_MAX_SIZE, coordinate);
        placed[i] = (float)coordinate + 0.0F; /* -0 becomes 0. */
    }
    all->points[all->count++] = (zoe_vec3){placed[0], placed[1], placed[2]};
    return ZOE_OK;
}

static zoe_status add_mesh(gathering *all, const placing *place, const struct aiMesh *mesh) {
    for (size_t i = 0; !all->as_triangles && i < mesh->mNumVertices; i++)
        TRY(add_point(all, place, &mesh->mVertices[i]));
    /* A mirrored triangle must go round the other way to face outwards still. */
    const size_t second = mirrors(place) ? 2 : 1;
    const size_t order[] = {0, second, 3 - second};
    for (size_t i = 0; all->as_triangles && i < mesh->mNumFaces; i++)
        for (size_t k = 0; k < 3 && mesh->mFaces[i].mNumIndices == 3; k++)
            TRY(add_point(all, place, &mesh->mVertices[mesh->mFaces[i].mIndices[order[k]]]));
    return ZOE_OK;
}

/* Nodes may repeat a mesh, so a small file can stand for any number of points. */
static zoe_status count_mesh(gathering *all, const struct aiMesh *mesh) {
    const size_t each = all->as_triangles ? 3 : 1;
    all->count += each * (all->as_triangles ? mesh->mNumFaces : mesh->mNumVertices);
    if (all->count / each > ZOE_MAX_MESH_SIZE)
        return REFUSE_AS(ZOE_ERROR_LIMIT, NULL, "a model may have at most %u %s", ZOE_MAX_MESH_SIZE,
                         all->as_triangles ? "triangles" : "vertices");
    return ZOE_OK;
}

static zoe_status gather(gathering *all, const struct aiNode *at, const placing *outer,
                         size_t depth) {
    if (depth == ZOE_MAX_MODEL_DEPTH)
        return REFUSE_AS(ZOE_ERROR_LIMIT, NULL, "a model's nodes may nest at most %d deep",
                         ZOE_MAX_MODEL_DEPTH);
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

static zoe_status describe(loader *load, const struct aiScene *model, zoe_shape_desc *desc) {
    static const placing as_given = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    gathering all = {.model = model, .as_triangles = desc->type == ZOE_SHAPE_MESH};
    TRY(gather(&all, model->mRootNode, &as_given, 0));
    uint32_t *numbers = zoe__scene_borrow(load, all.count, sizeof *numbers);
    all.points = zoe__scene_borrow(load, all.count, sizeof *all.points);
    if (!numbers || !all.points)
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
    const struct aiScene *model = NULL;
    zoe_status status = open_model(path, &model);
    if (status == ZOE_OK)
        status = describe(load, model, desc);
    aiReleaseImport(model);
    return status;
}
