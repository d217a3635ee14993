/* How the loader says no. Every value travels with the path that led to it, as a chain through the
 * callers' stack frames, so that naming a place costs nothing until something is wrong there. */
#ifndef ZOE_SCENE_REFUSE_H
#define ZOE_SCENE_REFUSE_H

#include <jansson.h>
#include <zoetrope/scene.h>

#include "system/print.h"

/* The loader sees only the core's public headers, so it has these of its own. */
#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
#define UNUSED __attribute__((unused))
#define TRY(call)                          \
    do {                                   \
        const zoe_status outcome = (call); \
        if (outcome != ZOE_OK)             \
            return outcome;                \
    } while (0)

/* A JSON value and where it is. */
typedef struct node {
    json_t *json;
    const struct node *parent; /* NULL at the root. */
    const char *key;           /* NULL in a list. */
    size_t index;
} node;

/* Sets the thread's message to the place, if `at` is not NULL, and the cause. The old message may
 * be one of the arguments. */
PRINTF_LIKE(2, 3)
__attribute__((cold)) void zoe__scene_explain(const node *at, const char *format, ...);

#define REFUSE_AS(status, at, ...) (zoe__scene_explain((at), __VA_ARGS__), (zoe_status)(status))
#define REFUSE(at, ...) REFUSE_AS(ZOE_ERROR_FORMAT, at, __VA_ARGS__)
#define REFUSE_MEMORY() REFUSE_AS(ZOE_ERROR_MEMORY, NULL, "out of memory")

/* Takes over the core's latest message. If it starts with a path under `at`, that is its place. */
void zoe__scene_blame(const node *at);

/* Passes on the status of a call into the core that was given the values under `at`. */
static inline zoe_status relay(const node *at, zoe_status status) {
    if (status != ZOE_OK)
        zoe__scene_blame(at);
    return status;
}

#endif
