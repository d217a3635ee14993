/* JSON values into C values. An object is described by a table of fields, and one routine matches
 * keys against the table, so that no object can overlook an unknown, repeated or missing key.
 * Ranges are left to the core, which knows them. */
#ifndef ZOE_SCENE_VALUES_H
#define ZOE_SCENE_VALUES_H

#include "scene/refuse.h"

typedef struct loader loader;

typedef zoe_status reader(loader *load, const node *at, void *out);

reader zoe__json_double;
reader zoe__json_float;
reader zoe__json_positive; /* Into a float, where the core would take 0 for "none". */
reader zoe__json_uint32;
reader zoe__json_uint64;   /* Up to 2^53, where a JSON number stops being exact. */
reader zoe__json_switch;   /* true or false, into a uint32_t. */
reader zoe__json_text;     /* Into a const char *, borrowed from the tree. */
reader zoe__json_pair;     /* Into float[2]. */
reader zoe__json_triple;   /* Into uint32_t[3]. */
reader zoe__json_vec3;     /* Into a zoe_vec3. */
reader zoe__json_position; /* Into a zoe_position. */
reader zoe__json_quat;     /* Into a zoe_quat. */
reader zoe__json_later; /* Into a node, valid while its parent is; `json` stays NULL if absent. */

/* For where the core takes more than a scene may give, such as -1 for "the body's". */
zoe_status zoe__json_between(const node *at, float low, float high, float *value);

typedef struct field {
    const char *key;
    reader *read;
    size_t offset;
    bool required;
} field;

/* A field whose key is the name of its member. A table of fields ends with {0}. */
#define OPTIONAL(type, member, read) \
    { #member, read, offsetof(type, member), false }
#define REQUIRED(type, member, read) \
    { #member, read, offsetof(type, member), true }
/* A key that zoe__json_tag has read already. */
#define TAG(key) \
    { key, NULL, 0, true }

/* Reads the members of an object into `out`, in the order of the table. */
zoe_status zoe__json_object(loader *load, const node *at, const field *fields, void *out);

/* Only refuses the object's unknown and repeated keys. */
zoe_status zoe__json_known_keys(const node *at, const field *fields);

/* Finds the string at `at` in a table whose rows start with a `const char *`. */
zoe_status zoe__json_choice(const node *at, const char *what, const void *rows, size_t count,
                            size_t row_size, size_t *index);
#define READ_CHOICE(at, what, rows, index) \
    zoe__json_choice((at), (what), (rows), COUNT_OF(rows), sizeof(rows)[0], (index))

/* Finds a member that must be there, in an object whose keys are all known. */
zoe_status zoe__json_member(const node *at, const char *key, node *member);

/* Finds the member that says which table of fields describes the rest of an object. */
zoe_status zoe__json_tag(const node *at, const char *key, node *tag);

/* Checks that `at` is a list of at most ZOE_MAX_SCENE_ITEMS. */
zoe_status zoe__json_length(const node *at, size_t *count);

static inline node item_of(const node *list, size_t index) {
    return (node){.json = json_array_get(list->json, index), .parent = list, .index = index};
}

/* Calls `read` on every item of a list, moving `out` on by `stride` bytes each time. */
zoe_status zoe__json_each(loader *load, const node *at, reader *read, void *out, size_t stride);

/* As zoe__json_each, for a list of exactly `count` numbers. */
zoe_status zoe__json_tuple(const node *at, size_t count, reader *read, void *out, size_t stride);

/* Refuses a value for not being `wanted`, saying what it is. */
void zoe__json_explain_kind(const node *at, const char *wanted);
#define REFUSE_KIND(at, wanted) (zoe__json_explain_kind((at), (wanted)), ZOE_ERROR_FORMAT)

#endif
