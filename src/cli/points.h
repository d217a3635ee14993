/* --points: one row for each vertex of each soft body. */
#ifndef ZOE_CLI_POINTS_H
#define ZOE_CLI_POINTS_H

#include "cli/census.h"
#include "cli/output.h"

bool open_points(output *points, const char *path);
bool write_points(const output *points, const zoe_world *world, const census *bodies);

#endif
