/* What the calls that save and load share: their descriptors, and the bytes that they hand out. */
#ifndef ZOE_STORE_ARGUMENTS_H
#define ZOE_STORE_ARGUMENTS_H

#include "store/catalog.h"

/* Each takes NULL for the defaults. The second adds the supplied shapes to `known`. */
zoe_status zoe__read_save_desc(const zoe_save_desc *given, zoe_save_desc *full);
zoe_status zoe__read_load_desc(const zoe_load_desc *given, zoe_load_desc *full, catalog *known);

/* `info` may be NULL. */
zoe_status zoe__write_load_info(file_header header, zoe_load_info *info);

/* Gives the caller what was written, or frees it if the writing failed. */
zoe_status zoe__hand_over(const writer *out, zoe_bytes **bytes);

#endif
