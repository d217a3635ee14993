#include "store/chunks.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/invariant.h"

enum {
    MAGIC_BYTES = 8,
    HEADER_SUMMED = MAGIC_BYTES + 8,
    HEAD_SUMMED = TAG_BYTES + 8,
    HEAD_BYTES = HEAD_SUMMED + 4
};

/* The first byte is not text, and the last shows whether line endings were converted. */
static const char magics[][MAGIC_BYTES + 1] = {
    [ZOE_DATA_SNAPSHOT] = "\x89ZOESNP\n", [ZOE_DATA_REPLAY] = "\x89ZOERPL\n"};

uint32_t zoe_format_version(void) {
    return FORMAT_VERSION;
}

uint32_t zoe_physics_revision(void) {
    return PHYSICS_REVISION;
}

zoe_data_kind zoe_identify(const void *data, size_t size) {
    if (!data || size < MAGIC_BYTES)
        return ZOE_DATA_UNKNOWN;
    if (memcmp(data, magics[ZOE_DATA_SNAPSHOT], MAGIC_BYTES) == 0)
        return ZOE_DATA_SNAPSHOT;
    return memcmp(data, magics[ZOE_DATA_REPLAY], MAGIC_BYTES) == 0 ? ZOE_DATA_REPLAY
                                                                   : ZOE_DATA_UNKNOWN;
}

void zoe__put_header(writer *out, zoe_data_kind kind) {
    put_bytes(out, magics[kind], MAGIC_BYTES);
    put_u32(out, FORMAT_VERSION);
    put_u32(out, PHYSICS_REVISION);
    if (!out->failed)
        put_u64(out, zoe__hash_bytes(out->data, HEADER_SUMMED, 0));
}

zoe_status zoe__get_header(reader *in, zoe_data_kind kind, file_header *header) {
    static const char *const names[] = {"something else", "a snapshot", "a replay"};
    const char *start = in->at;
    zoe_data_kind found = zoe_identify(start, in->left);
    if (found != kind)
        return FAIL(ZOE_ERROR_FORMAT, "not %s: it is %s", names[kind],
                    in->left > 0 ? names[found] : "empty");
    (void)get_u64(in);
    header->format_version = get_u32(in);
    header->physics_revision = get_u32(in);
    uint64_t sum = get_u64(in);
    if (in->overrun)
        return FAIL(ZOE_ERROR_FORMAT, "cut off within its header");
    bool sound = sums_agree(sum, zoe__hash_bytes(start, HEADER_SUMMED, 0));
    if (!sound)
        return FAIL(ZOE_ERROR_FORMAT,
                    "damaged: the header, which gives format version %u, fails its checksum",
                    header->format_version);
    if (header->format_version == 0)
        return FAIL(ZOE_ERROR_FORMAT, "damaged: there is no format version 0");
    if (header->format_version > FORMAT_VERSION)
        return FAIL(ZOE_ERROR_VERSION,
                    "format version %u is newer than the %d that Zoetrope %s reads",
                    header->format_version, FORMAT_VERSION, zoe_version());
    in->format_1 = header->format_version == 1;
    return ZOE_OK;
}

size_t zoe__begin_chunk(writer *out, const char *tag) {
    size_t start = out->size;
    put_bytes(out, tag, TAG_BYTES);
    (void)put_room(out, HEAD_BYTES - TAG_BYTES);
    return start;
}

void zoe__end_chunk(writer *out, size_t start) {
    if (out->failed)
        return;
    ASSERT(start + HEAD_BYTES <= out->size);
    char *head = (char *)out->data + start;
    uint64_t size = out->size - start - HEAD_BYTES;
    memcpy(head + TAG_BYTES, &size, sizeof size);
    uint32_t head_sum = (uint32_t)zoe__hash_bytes(head, HEAD_SUMMED, 0);
    memcpy(head + HEAD_SUMMED, &head_sum, sizeof head_sum);
    put_u64(out, zoe__hash_bytes(head, out->size - start, 0));
}

void zoe__put_end(writer *out) {
    zoe__end_chunk(out, zoe__begin_chunk(out, "END "));
}

zoe_status zoe__get_chunk(reader *in, chunk *next) {
    const char *head = in->at;
    *next = (chunk){0};
    get_bytes(in, next->tag, TAG_BYTES);
    uint64_t size = get_u64(in);
    uint32_t head_sum = get_u32(in);
    if (in->overrun)
        return FAIL(ZOE_ERROR_FORMAT, "cut off before its last chunk");
    if (!sums_agree(head_sum, (uint32_t)zoe__hash_bytes(head, HEAD_SUMMED, 0)))
        return FAIL(ZOE_ERROR_FORMAT, "damaged: the head of a chunk fails its checksum");
    for (size_t i = 0; i < TAG_BYTES; i++)
        if (next->tag[i] < ' ' || next->tag[i] > '~')
            return FAIL(ZOE_ERROR_FORMAT, "damaged: the tag of a chunk is not text");
    if (can_hold(in, size, 1)) {
        next->body = (reader){.at = in->at, .left = (size_t)size, .format_1 = in->format_1};
        in->at += size;
        in->left -= (size_t)size;
    }
    uint64_t sum = get_u64(in);
    if (in->overrun)
        return FAIL(ZOE_ERROR_FORMAT, "cut off within chunk %s", next->tag);
    if (!sums_agree(sum, zoe__hash_bytes(head, HEAD_BYTES + (size_t)size, 0)))
        return FAIL(ZOE_ERROR_FORMAT, "damaged: chunk %s fails its checksum", next->tag);
    return ZOE_OK;
}

zoe_status zoe__judge_chunk(const chunk *read, zoe_status status) {
    if (read->body.overrun)
        return FAIL(ZOE_ERROR_FORMAT, "damaged: chunk %s is too short for its contents", read->tag);
    if (status == ZOE_ERROR_ARGUMENT || status == ZOE_ERROR_LIMIT)
        return FAIL(ZOE_ERROR_FORMAT, "damaged: chunk %s: %s", read->tag, zoe_last_error());
    if (status == ZOE_OK && read->body.left > 0)
        return FAIL(ZOE_ERROR_FORMAT, "damaged: chunk %s is too long for its contents", read->tag);
    return status;
}
