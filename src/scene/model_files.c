#include "scene/model_files.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "scene/text.h"

zoe_status zoe__scene_read_model_file(loader *load, const char *path, unsigned char **bytes,
                                      size_t *size) {
    char **noted = zoe__scene_push(&load->scene->model_files, sizeof *noted);
    if (noted)
        *noted = strdup(path);
    return noted && *noted ? zoe__scene_read_file(path, bytes, size) : REFUSE_MEMORY();
}

typedef struct folder {
    struct aiFileIO calls;
    const model_file *model;
    zoe_status status; /* After a failure nothing opens, or assimp would try other names. */
} folder;

typedef struct stream {
    struct aiFile calls;
    const char *bytes;
    unsigned char *owned;
    size_t size, at;
} stream;

static size_t read_stream(struct aiFile *file, char *out, size_t size, size_t count) {
    stream *from = (stream *)file;
    const size_t left = size ? (from->size - from->at) / size : 0;
    count = count < left ? count : left;
    memcpy(out, from->bytes + from->at, size * count);
    from->at += size * count;
    return count;
}

static size_t tell_position(struct aiFile *file) {
    return ((stream *)file)->at;
}

static size_t tell_size(struct aiFile *file) {
    return ((stream *)file)->size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    stream *in = (stream *)file;
    offset += origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? in->at : in->size;
    if (offset > in->size)
        return aiReturn_FAILURE;
    in->at = offset;
    return aiReturn_SUCCESS;
}

static void close_stream(UNUSED struct aiFileIO *calls, struct aiFile *file) {
    free(((stream *)file)->owned);
    free(file);
}

/* glTF names its buffers by URI, in which a space is %20. */
static zoe_status read_uri(const model_file *model, const char *uri, stream *into) {
    char *name = zoe__scene_borrow(model->load, strlen(uri) + 2, 1);
    for (char *out = name; name && *uri; out++) {
        const bool escaped = *uri == '%' && strspn(uri + 1, "0123456789abcdefABCDEF") >= 2;
        *out = (char)(escaped ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri);
        uri += escaped ? 3 : 1;
    }
    const char *path = name ? zoe__scene_path_beside(model->load, model->path, name) : NULL;
    if (!path)
        return REFUSE_MEMORY();
    zoe_status status = zoe__scene_read_model_file(model->load, path, &into->owned, &into->size);
    into->bytes = (const char *)into->owned;
    return status == ZOE_OK ? status
                            : REFUSE_AS(status, NULL, "%.200s: %s", path, zoe_scene_last_error());
}

static struct aiFile *open_stream(struct aiFileIO *calls, const char *name,
                                  UNUSED const char *mode) {
    folder *in = (folder *)calls;
    if (in->status != ZOE_OK)
        return NULL;
    stream *file = malloc(sizeof *file);
    if (!file) {
        in->status = REFUSE_MEMORY();
        return NULL;
    }
    *file = (stream){.calls = {.ReadProc = read_stream,
                               .TellProc = tell_position,
                               .FileSizeProc = tell_size,
                               .SeekProc = seek},
                     .bytes = in->model->bytes,
                     .size = in->model->size};
    if (strcmp(name, in->model->name) != 0)
        in->status = read_uri(in->model, name, file);
    if (in->status == ZOE_OK)
        return &file->calls;
    close_stream(calls, &file->calls);
    return NULL;
}

zoe_status zoe__scene_import(const model_file *file, const struct aiScene **model) {
    folder in = {.calls = {.OpenProc = open_stream, .CloseProc = close_stream}, .model = file};
    /* assimp keeps one error message for all threads. */
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    *model = aiImportFileEx(file->name, 0, &in.calls);
    if (!*model && in.status == ZOE_OK)
        in.status = strstr(aiGetErrorString(), "No suitable reader")
                        ? REFUSE(NULL, "it is not of the format that its name says")
                        : REFUSE(NULL, "assimp cannot read it: %.400s", aiGetErrorString());
    pthread_mutex_unlock(&turn);
    return in.status;
}
