/* A record in a packet: only the fields in which it differs from a guess that the reader can make
 * too. As in records.h, a field that the reader does not know is refused only if it is in use. */
#ifndef ZOE_STORE_PATCHES_H
#define ZOE_STORE_PATCHES_H

#include "store/bits.h"
#include "world/fields.h"

/* Whether the two differ in any field. */
bool zoe__patch_is_needed(const record_layout *table, const void *record, const void *guess);

void zoe__put_patch(bit_writer *bits, const record_layout *table, const void *record,
                    const void *guess);

/* Turns the guess in `record` into the record, and checks no value. */
zoe_status zoe__read_patch(bit_reader *bits, const record_layout *table, void *record);
/* The same, and checks every value. */
zoe_status zoe__get_patch(bit_reader *bits, const record_layout *table, void *record);

/* The guess where there is no better: every field at its default. */
void zoe__reset_record(const record_layout *table, void *record);

#endif
