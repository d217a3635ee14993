#include "store/packets.h"

#include "base/error.h"

enum {
    /* A new field or kind of edit needs no new version. Any other change to the bits does. */
    PACKET_VERSION = 1,
    SUM_BYTES = 4
};

/* What comes next among the shapes. */
enum {
    NO_MORE_SHAPES,
    SENT_SHAPE = BARE_SHAPE_MARK,
    OMITTED_SHAPES
};

/* How the bits name a shape. */
enum {
    AS_LAST,
    BY_HASH,
    FIRST_OMITTED
};

packet_writer zoe__begin_packet(writer *out, zoe_data_kind kind, const zoe_save_desc *desc) {
    zoe__put_magic(out, kind);
    put_u8(out, PACKET_VERSION);
    put_u16(out, PHYSICS_REVISION);
    packet_writer to = {zoe__begin_shapes(out, desc), {.out = out}, {.pool = out->pool}, 0};
    to.shapes.bare = true;
    return to;
}

void zoe__end_shapes(packet_writer *to) {
    writer *out = to->bits.out;
    const catalog *omitted = &to->shapes.omitted;
    put_u8(out, omitted->count > 0 ? OMITTED_SHAPES : NO_MORE_SHAPES);
    if (omitted->count > 0)
        put_u32(out, omitted->count);
    tree_walk walk;
    walk_start(&walk, omitted->root);
    for (const tree_leaf *leaf; (leaf = walk_next(&walk, NULL));) {
        put_u64(out, leaf->minor);
        out->failed |= !zoe__catalog_add(&to->ranks, leaf->minor, NULL);
    }
}

void zoe__put_shape_name(packet_writer *to, const zoe_shape *shape) {
    const catalog_entry *omitted = catalog_find(&to->ranks, shape->hash);
    const uint32_t name = shape->hash == to->last_shape ? AS_LAST
                          : omitted                     ? FIRST_OMITTED + omitted->index
                                                        : BY_HASH;
    put_small(&to->bits, name);
    if (name == BY_HASH)
        put_bits(&to->bits, shape->hash, 64);
    to->last_shape = shape->hash;
}

void zoe__end_packet(packet_writer *to) {
    writer *out = to->bits.out;
    put_bytes(out, &to->bits.pending, (to->bits.count + 7) / 8);
    if (!out->failed)
        put_u32(out, (uint32_t)zoe__hash_bytes(out->data, out->size, 0));
    zoe__release_shapes(&to->shapes);
    zoe__tree_release(to->ranks.root);
}

static zoe_status find_shapes(reader *in, packet *opened) {
    opened->sent = (reader){.at = in->at};
    uint8_t mark = get_u8(in);
    for (; mark == SENT_SHAPE; mark = get_u8(in)) {
        (void)get_part(in, get_u32(in));
        opened->sent.left = (size_t)(in->at - opened->sent.at);
    }
    if (mark == OMITTED_SHAPES)
        opened->omitted = get_part(in, get_count(in, sizeof(uint64_t)) * sizeof(uint64_t));
    if (in->overrun || mark > OMITTED_SHAPES)
        return FAIL(ZOE_ERROR_FORMAT, "damaged: its list of shapes has no end");
    return ZOE_OK;
}

zoe_status zoe__open_packet(reader in, zoe_data_kind kind, packet *opened) {
    *opened = (packet){.kind = kind};
    const reader whole = in;
    TRY(zoe__get_magic(&in, kind));
    opened->header.format_version = get_u8(&in);
    opened->header.physics_revision = get_u16(&in);
    if (!can_hold(&in, 1, SUM_BYTES))
        return FAIL(ZOE_ERROR_FORMAT, "cut off within its header");
    reader contents = get_part(&in, in.left - SUM_BYTES);
    if (!sums_agree(get_u32(&in), (uint32_t)zoe__hash_bytes(whole.at, whole.left - SUM_BYTES, 0)))
        return FAIL(ZOE_ERROR_FORMAT, "damaged or cut off: %s fails its checksum",
                    zoe__data_name(kind));
    TRY(zoe__check_version(opened->header.format_version, PACKET_VERSION));
    TRY(find_shapes(&contents, opened));
    opened->bits = (bit_reader){.data = contents.at, .end = UINT64_C(8) * contents.left};
    return ZOE_OK;
}

zoe_status zoe__get_packet_shapes(zoe_engine *engine, const packet *from, catalog *known) {
    for (reader in = from->sent; get_u8(&in) == SENT_SHAPE;) {
        chunk shape = {"SHAP", get_part(&in, get_u32(&in))};
        TRY(zoe__get_shape(engine, &shape, from->header.physics_revision == PHYSICS_REVISION,
                           known));
    }
    return ZOE_OK;
}

zoe_status zoe__get_shape_name(packet *from, const catalog *known, const zoe_shape **shape) {
    const uint32_t name = get_small(&from->bits);
    if (name == BY_HASH)
        from->last_shape = get_bits(&from->bits, 64);
    if (name >= FIRST_OMITTED) {
        const size_t rank = name - FIRST_OMITTED;
        if (rank >= from->omitted.left / sizeof(uint64_t))
            return FAIL(ZOE_ERROR_ARGUMENT, "there is no omitted shape number %zu", rank);
        memcpy(&from->last_shape, from->omitted.at + rank * sizeof(uint64_t), sizeof(uint64_t));
    }
    return zoe__catalog_need(known, from->last_shape, shape);
}

zoe_status zoe__judge_packet(packet *read, zoe_status status) {
    const char *name = zoe__data_name(read->kind);
    const uint64_t left = read->bits.end - read->bits.at;
    if (read->bits.overrun)
        return FAIL(ZOE_ERROR_FORMAT, "damaged: %s is too short for its contents", name);
    if (status == ZOE_ERROR_ARGUMENT || status == ZOE_ERROR_LIMIT)
        return FAIL(ZOE_ERROR_FORMAT, "damaged: %s: %s", name, zoe_last_error());
    if (status == ZOE_OK && (left >= 8 || get_bits(&read->bits, (uint32_t)left) != 0))
        return FAIL(ZOE_ERROR_FORMAT, "damaged: %s is too long for its contents", name);
    return status;
}
