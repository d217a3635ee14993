/* The container that snapshots and replays share: a header, then checksummed chunks. A chunk's
 * length has a checksum of its own, which is what tells a damaged file from one that was cut off.
 * docs/formats.md gives the bytes. */
#ifndef ZOE_STORE_CHUNKS_H
#define ZOE_STORE_CHUNKS_H

#include "store/stream.h"

#include <zoetrope/snapshot.h>

enum {
    /* A new field, edit or chunk needs no new version. Any other change to the bytes does. */
    FORMAT_VERSION = 2,
    /* Raise it when a release changes the hash of any tick. */
    PHYSICS_REVISION = 2,
    TAG_BYTES = 4
};

typedef struct file_header {
    uint32_t format_version, physics_revision;
} file_header;

typedef struct chunk {
    char tag[TAG_BYTES + 1];
    reader body;
} chunk;

/* Whether a stored checksum or hash is the computed one. A fuzzer cannot forge them, so its build
 * takes them on trust, and reaches the checks that a forger would. */
static inline bool sums_agree(uint64_t stored, uint64_t computed) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    stored = computed;
#endif
    return stored == computed;
}

static inline bool chunk_is(const chunk *c, const char *tag) {
    return memcmp(c->tag, tag, TAG_BYTES) == 0;
}

/* For messages, with its article. */
const char *zoe__data_name(zoe_data_kind kind);

/* The parts of a header that a packet has too. */
void zoe__put_magic(writer *out, zoe_data_kind kind);
zoe_status zoe__get_magic(reader *in, zoe_data_kind kind);
zoe_status zoe__check_version(uint32_t version, uint32_t newest);

void zoe__put_header(writer *out, zoe_data_kind kind);
zoe_status zoe__get_header(reader *in, zoe_data_kind kind, file_header *header);

/* Returns the start, for zoe__end_chunk. Chunks can nest. */
size_t zoe__begin_chunk(writer *out, const char *tag);
void zoe__end_chunk(writer *out, size_t start);
/* The empty chunk that closes a file or a keyframe. */
void zoe__put_end(writer *out);

/* Takes the next chunk. A failure sets `in->overrun` only if the data stops short. */
zoe_status zoe__get_chunk(reader *in, chunk *next);

/* The last word on a chunk whose reader returned `status`: it must have used exactly its bytes,
 * and a value that was refused means damage. */
zoe_status zoe__judge_chunk(const chunk *read, zoe_status status);

#endif
