/* From the bytes that an editor saved to a JSON tree.
 *
 * jansson reads strict UTF-8 JSON only. So the text is first made UTF-8, and then its comments and
 * trailing commas are overwritten with spaces, which leaves every line and column where the author
 * sees it. The same pass checks the limits, before the parser spends memory on the file. */
#ifndef ZOE_SCENE_TEXT_H
#define ZOE_SCENE_TEXT_H

#include "scene/refuse.h"

/* The caller frees `*bytes`, also after a failure. A NUL follows them. */
zoe_status zoe__scene_read_file(const char *path, unsigned char **bytes, size_t *size);

/* The caller frees `*text`, also after a failure. It has no byte order mark, and ends with its only
 * NUL. */
zoe_status zoe__scene_decode(const unsigned char *bytes, size_t size, char **text);

/* Overwrites `text`. Every number in the tree is a real, so that 1.0 and 1 are the same. */
zoe_status zoe__scene_parse(char *text, json_t **root);

#endif
