/* Failures, and the checks that every entry point makes of its arguments. */
#ifndef ZOE_BASE_ERROR_H
#define ZOE_BASE_ERROR_H

#include "base/vec.h"
#include "system/print.h"

/* Returns the status from the enclosing function unless it is ZOE_OK. */
#define TRY(call)                  \
    do {                           \
        zoe_status tried = (call); \
        if (tried != ZOE_OK)       \
            return tried;          \
    } while (0)

/* Fails the enclosing function, naming the argument, if a pointer is NULL. */
#define REQUIRE(pointer)                                                      \
    do {                                                                      \
        if (!(pointer))                                                       \
            return FAIL(ZOE_ERROR_ARGUMENT, "%s must not be NULL", #pointer); \
    } while (0)

/* The same for an array, which may be NULL if it is empty. */
#define REQUIRE_ARRAY(pointer, count) \
    do {                              \
        if ((count) > 0)              \
            REQUIRE(pointer);         \
    } while (0)

/* Sets the calling thread's message, as printf would, and has the value of `status`. The old
 * message may be one of the arguments. */
#define FAIL(status, ...) (zoe__set_error(__VA_ARGS__), (zoe_status)(status))
#define FAIL_MEMORY() FAIL(ZOE_ERROR_MEMORY, "out of memory, or past the engine's memory_limit")

PRINTF_LIKE(1, 2) __attribute__((cold)) void zoe__set_error(const char *format, ...);

/* Each refuses NaN and anything out of range, with a message that names `field`. */
zoe_status zoe__check_range(const char *field, double value, double low, double high);
zoe_status zoe__check_vec3(const char *field, vec3 value, float largest);
zoe_status zoe__check_position(const char *field, dvec3 value);
/* Also normalises. A rotation that is unit to within rounding keeps its bits. */
zoe_status zoe__check_rotation(const char *field, quat *value);

/* Copies a caller's descriptor over `full`, which holds the defaults. `least` is the descriptor's
 * size when it was first released. */
zoe_status zoe__read_desc(const char *type, const void *given, size_t least, void *full,
                          size_t size);
/* Copies as much of `full` as the caller's descriptor has room for. */
zoe_status zoe__write_desc(const char *type, const void *full, size_t size, size_t least,
                           void *given);
/* The body of a zoe_..._init function. */
void zoe__init_desc(const void *defaults, size_t size, void *given, size_t given_size);

#endif
