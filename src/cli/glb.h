/* The container of a binary glTF 2.0 file: a JSON document, and one buffer of numbers that its
 * accessors point into. Running out of memory is noted, and reported once, by write_glb. */
#ifndef ZOE_CLI_GLB_H
#define ZOE_CLI_GLB_H

#include <jansson.h>
#include <stdint.h>

#include "cli/output.h"

typedef struct glb {
    json_t *root;
    char *bytes;
    size_t size, room;
    bool failed;
} glb;

bool start_glb(glb *file);

/* Takes `item`, appends it to the list `key` of `parent` and returns its index. The list is made
 * on first use, because glTF forbids empty ones. */
int append_item(glb *file, json_t *parent, const char *key, json_t *item);

/* `count` items of `width` floats (1, 3 or 4), each `stride` bytes after the one before. */
typedef struct float_column {
    const void *first;
    size_t count;
    size_t width;
    size_t stride;
} float_column;

/* Copies the floats into the buffer and returns the index of their accessor. */
int add_accessor(glb *file, float_column column, bool vertices);

/* The same for three indices a triangle. */
int add_triangles(glb *file, const uint32_t *indices, size_t count);

/* Also frees the document. */
bool write_glb(glb *file, const output *out);

#endif
