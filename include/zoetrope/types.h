/* Values, handles and statuses that every other header uses. Units are SI and radians; axes are
 * right-handed.
 *
 * A struct that starts with `struct_size` is a descriptor: start it from its ZOE_..._INIT macro or
 * its zoe_..._init function. It grows only at its end, so a program built against an older header
 * keeps working. That goes for one that the library fills, too. Every other struct never changes,
 * and none has padding. A field named `reserved` must be left as it starts.
 *
 * A pointer must not be NULL unless a comment allows it. What a call hands back through a
 * `type **` is the caller's to release or destroy; a `const` pointer that it returns is borrowed.
 * A path is UTF-8, on Windows too. Any thread may call the functions of this header. */
#ifndef ZOETROPE_TYPES_H
#define ZOETROPE_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A DLL takes its exports from a list, and a call into one needs no mark. */
#if defined(__GNUC__) && !defined(_WIN32)
#define ZOE_API __attribute__((visibility("default")))
#else
#define ZOE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** Threads, scratch memory and spare buffers. Nothing in it can change a result. */
typedef struct zoe_engine zoe_engine;
/** An immutable, reference-counted snapshot. Any thread may read one that it has retained. */
typedef struct zoe_world zoe_world;
/** A list of changes for a tick to make. One thread at a time may write to it. */
typedef struct zoe_edits zoe_edits;
/** Immutable, reference-counted geometry, shared between bodies and worlds. */
typedef struct zoe_shape zoe_shape;

/** Names one body in every world of a history. */
typedef uint64_t zoe_body_id;
/** The id of nothing. In a descriptor it asks for an automatic id. */
#define ZOE_NO_ID UINT64_MAX
/** The partner in a contact with the world's limit. No body can have this id. */
#define ZOE_LIMIT_ID (UINT64_MAX - 1)

/** The largest coordinate of a position, in metres. */
#define ZOE_MAX_POSITION 1e9
/** The largest component of a velocity (m/s) or a spin (rad/s). */
#define ZOE_MAX_SPEED 1e6F
/** No limit, as a bound or a threshold; negate it for a lower bound. Infinity means the same. */
#define ZOE_UNLIMITED 3.40282347e38F

/** A direction, a velocity or an offset. */
typedef struct zoe_vec3 {
    float x, y, z;
} zoe_vec3;

/** A place in the world, in metres. */
typedef struct zoe_position {
    double x, y, z;
} zoe_position;

/** A rotation; unturned is {0, 0, 0, 1}. Any length but zero is accepted and normalised. */
typedef struct zoe_quat {
    float x, y, z, w;
} zoe_quat;

/** Where a shape's origin is, and how the shape is turned. */
typedef struct zoe_pose {
    zoe_position position;
    zoe_quat rotation;
} zoe_pose;

/** What a call that can fail returns. A call that fails changes nothing. */
typedef enum zoe_status {
    ZOE_OK = 0,
    ZOE_ERROR_ARGUMENT = 1,    /**< A value is malformed or out of range. */
    ZOE_ERROR_MEMORY = 2,      /**< The allocator refused, or the memory limit was reached. */
    ZOE_ERROR_NOT_FOUND = 3,   /**< No such body, joint, shape or tick. */
    ZOE_ERROR_EXISTS = 4,      /**< The id is alive already. */
    ZOE_ERROR_LIMIT = 5,       /**< A documented limit was passed. */
    ZOE_ERROR_UNSUPPORTED = 6, /**< This build or this processor cannot do it. */
    ZOE_ERROR_BUSY = 7,        /**< The engine is running a tick or a batch of queries. */
    ZOE_ERROR_IO = 8,          /**< A file could not be read or written. */
    ZOE_ERROR_FORMAT = 9,      /**< Stored data is damaged or of another kind. */
    ZOE_ERROR_VERSION = 10,    /**< Stored data comes from a newer release. */
    ZOE_ERROR_DIVERGED = 11,   /**< A replay did not give its recorded hashes. */
    ZOE_ERROR_REVISION = 12    /**< A replay or a delta is of another physics revision. */
} zoe_status;

/** Why the latest failing call on this thread failed. Valid until the next one fails. */
ZOE_API const char *zoe_last_error(void);

/** A few words for a status, such as "out of memory". */
ZOE_API const char *zoe_status_name(zoe_status status);

/** The library's release, as "major.minor.patch". */
ZOE_API const char *zoe_version(void);

#ifdef __cplusplus
}
#endif
#endif
