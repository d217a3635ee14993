/* Soft shapes and their poses in files: what follows the hash and the record of such a shape. */
#ifndef ZOE_STORE_SOFT_SHAPES_H
#define ZOE_STORE_SOFT_SHAPES_H

#include "geometry/soft/soft_shape.h"
#include "store/catalog.h"

#include <zoetrope/snapshot.h>

/* The record too. */
void zoe__put_soft_shape(writer *out, const zoe_shape *shape);

zoe_status zoe__get_soft_shape(reader *in, arena *scratch, zoe_shape **shape);
zoe_status zoe__get_pose(reader *in, const catalog *known, zoe_shape **shape);

/* For two poses of one shape. If they differ, fills the field and the values of `found`. */
bool zoe__poses_differ(const zoe_shape *a, const zoe_shape *b, zoe_difference *found);

#endif
