/* The container of edit lists and deltas. They cross a network in every tick, so it has a dozen
 * bytes of its own: a short header, the shapes, a stream of bits, and one checksum.
 * docs/formats.md gives the bytes. */
#ifndef ZOE_STORE_PACKETS_H
#define ZOE_STORE_PACKETS_H

#include "store/catalog.h"
#include "store/patches.h"

typedef struct packet_writer {
    shape_writer shapes;
    bit_writer bits;
    catalog ranks; /* Of the omitted shapes. */
    uint64_t last_shape;
} packet_writer;

/* In this order: begin, zoe__put_shape for each shape that will be named, end_shapes, the bits, and
 * end, which also releases the writer. */
packet_writer zoe__begin_packet(writer *out, zoe_data_kind kind, const zoe_save_desc *desc);
void zoe__end_shapes(packet_writer *to);
void zoe__put_shape_name(packet_writer *to, const zoe_shape *shape);
void zoe__end_packet(packet_writer *to);

typedef struct packet {
    zoe_data_kind kind;
    file_header header;
    reader sent, omitted; /* The shapes, and the hashes of those left out. */
    bit_reader bits;
    uint64_t last_shape;
} packet;

static inline bool is_packet(zoe_data_kind kind) {
    return kind == ZOE_DATA_EDITS || kind == ZOE_DATA_DELTA;
}

/* Checks the container, and finds its parts. */
zoe_status zoe__open_packet(reader in, zoe_data_kind kind, packet *opened);
/* Makes the shapes that it holds, unless they are known. */
zoe_status zoe__get_packet_shapes(zoe_engine *engine, const packet *from, catalog *known);
zoe_status zoe__get_shape_name(packet *from, const catalog *known, const zoe_shape **shape);

/* The last word on a packet whose reader returned `status`, as zoe__judge_chunk has on a chunk. */
zoe_status zoe__judge_packet(packet *read, zoe_status status);

#endif
