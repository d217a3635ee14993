/* A stored record: its length, and then its fields, less the later ones at its end that have their
 * defaults. So a reader that meets a longer record than it knows has met a field that is in use,
 * and must refuse it. Format 1 has only the first fields, and no lengths. */
#ifndef ZOE_STORE_RECORDS_H
#define ZOE_STORE_RECORDS_H

#include "store/stream.h"
#include "world/fields.h"

void zoe__put_record(writer *out, const record_layout *table, const void *record);

/* Leaves the members that are not in the table alone, and checks no value. */
zoe_status zoe__read_record(reader *in, const record_layout *table, void *record);
/* The same, and checks every value. */
zoe_status zoe__get_record(reader *in, const record_layout *table, void *record);

/* The error for something that is whole, but that only a later release writes. */
zoe_status zoe__too_new(const char *what, const char *how);

#endif
