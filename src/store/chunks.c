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

/* The first byte is not text, and a file's last shows whether line endings were converted. */
static const struct {
    const char *magic, *name;
} kinds[] = {[ZOE_DATA_UNKNOWN] = {"", "something else"},
             [ZOE_DATA_SNAPSHOT] = {"\x89ZOESNP\n", "a snapshot"},
             [ZOE_DATA_REPLAY] = {"\x89ZOERPL\n", "a replay"},
             [ZOE_DATA_EDITS] = {"\x89ZE", "an edit list"},
             [ZOE_DATA_DELTA] = {"\x89ZD", "a delta"}};

uint32_t zoe_format_version(void) {
    return FORMAT_VERSION;
}

uint32_t zoe_physics_revision(void) {
    return PHYSICS_REVISION;
}

zoe_data_kind zoe_identify(const void *data, size_t size) {
    for (uint32_t kind = ZOE_DATA_SNAPSHOT; data && kind < COUNT_OF(kinds); kind++) {
        const size_t length = strlen(kinds[kind].magic);
        if (size >= length && memcmp(data, kinds[kind].magic, length) == 0)
            return (zoe_data_kind)kind;
    }
    return ZOE_DATA_UNKNOWN;
}

const char *zoe__data_name(zoe_data_kind kind) {
    return kinds[kind].name;
}

void zoe__put_magic(writer *out, zoe_data_kind kind) {
    put_bytes(out, kinds[kind].magic, strlen(kinds[kind].magic));
}

zoe_status zoe__get_magic(reader *in, zoe_data_kind kind) {
    zoe_data_kind found = zoe_identify(in->at, in->left);
    if (found == ZOE_DATA_UNKNOWN || found != kind)
        return FAIL(ZOE_ERROR_FORMAT, "not %s: it is %s", kinds[kind].name,
                    in->left > 0 ? kinds[found].name : "empty");
    (void)get_part(in, strlen(kinds[kind].magic));
    return ZOE_OK;
}

zoe_status zoe__check_version(uint32_t version, uint32_t newest) {
    if (version == 0)
        return FAIL(ZOE_ERROR_FORMAT, "damaged: there is no format version 0");
    if (version > newest)
        return FAIL(ZOE_ERROR_VERSION,
                    "format version %u is newer than the %u that Zoetrope %s reads", version,
                    newest, zoe_version());
    return ZOE_OK;
}

void zoe__put_header(writer *out, zoe_data_kind kind) {
    zoe__put_magic(out, kind);
    put_u32(out, FORMAT_VERSION);
    put_u32(out, PHYSICS_REVISION);
    if (!out->failed)
        put_u64(out, zoe__hash_bytes(out->data, HEADER_SUMMED, 0));
}

zoe_status zoe__get_header(reader *in, zoe_data_kind kind, file_header *header) {
    const char *start = in->at;
    TRY(zoe__get_magic(in, kind));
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
    TRY(zoe__check_version(header->format_version, FORMAT_VERSION));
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
    next->body = get_part(in, size);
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
