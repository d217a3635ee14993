/* What comes before the world in a snapshot. */
#ifndef ZOE_STORE_SNAPSHOT_H
#define ZOE_STORE_SNAPSHOT_H

#include "store/chunks.h"

typedef struct snapshot_front {
    file_header header;
    reader shapes;  /* Their chunks. */
    reader omitted; /* The hashes of those left out. */
} snapshot_front;

/* Checks the chunks, and makes no shape. */
zoe_status zoe__get_front(reader *in, snapshot_front *front);

#endif
