/* Bytes on their way out and in. Both ends remember a failure and do nothing after it, so code that
 * writes or reads a record is a plain list of its parts, with one check at the end. The library
 * builds only for little-endian machines, so a number's bytes are already those of the format. */
#ifndef ZOE_STORE_STREAM_H
#define ZOE_STORE_STREAM_H

#include "base/pool.h"

#include <string.h>

typedef struct writer {
    pool *pool;
    void *data; /* A pool block, or NULL. */
    size_t size;
    bool failed; /* Memory ran out. */
} writer;

/* Room for `size` more bytes, or NULL. */
static inline char *put_room(writer *out, size_t size) {
    out->failed =
        out->failed || !zoe__block_reserve(out->pool, &out->data, out->size, out->size + size);
    if (out->failed)
        return NULL;
    out->size += size;
    return (char *)out->data + out->size - size;
}

static inline void put_bytes(writer *out, const void *bytes, size_t size) {
    char *room = size > 0 ? put_room(out, size) : NULL;
    if (room)
        memcpy(room, bytes, size);
}

static inline void put_u8(writer *out, uint8_t value) {
    put_bytes(out, &value, sizeof value);
}
static inline void put_u16(writer *out, uint16_t value) {
    put_bytes(out, &value, sizeof value);
}
static inline void put_u32(writer *out, uint32_t value) {
    put_bytes(out, &value, sizeof value);
}
static inline void put_u64(writer *out, uint64_t value) {
    put_bytes(out, &value, sizeof value);
}

typedef struct reader {
    const char *at;
    size_t left;
    bool overrun;  /* More was asked for than there was. */
    bool format_1; /* Its records have no lengths. */
} reader;

/* Whether `count` items of at least `size` bytes can follow. Asking this before allocating for
 * them keeps the memory that a file can claim in proportion to its length. */
static inline bool can_hold(reader *in, uint64_t count, size_t size) {
    in->overrun = in->overrun || count > in->left / size;
    return !in->overrun;
}

/* Gives zeros after an overrun. */
static inline void get_bytes(reader *in, void *bytes, size_t size) {
    if (!can_hold(in, size, 1)) {
        memset(bytes, 0, size);
        return;
    }
    memcpy(bytes, in->at, size);
    in->at += size;
    in->left -= size;
}

/* The next `size` bytes, as a stream of their own; an empty one after an overrun. */
static inline reader get_part(reader *in, uint64_t size) {
    if (!can_hold(in, size, 1))
        return (reader){0};
    const reader part = {.at = in->at, .left = (size_t)size, .format_1 = in->format_1};
    in->at += part.left;
    in->left -= part.left;
    return part;
}

static inline uint8_t get_u8(reader *in) {
    uint8_t value = 0;
    get_bytes(in, &value, sizeof value);
    return value;
}

static inline uint16_t get_u16(reader *in) {
    uint16_t value = 0;
    get_bytes(in, &value, sizeof value);
    return value;
}

static inline uint32_t get_u32(reader *in) {
    uint32_t value = 0;
    get_bytes(in, &value, sizeof value);
    return value;
}

static inline uint64_t get_u64(reader *in) {
    uint64_t value = 0;
    get_bytes(in, &value, sizeof value);
    return value;
}

/* A count of items of at least `size` bytes; 0, and an overrun, if they cannot all be there. */
static inline uint32_t get_count(reader *in, size_t size) {
    uint32_t count = get_u32(in);
    return can_hold(in, count, size) ? count : 0;
}

#endif
