/* The edit that strikes all the bodies about a point. */
#ifndef ZOE_WORLD_RADIAL_IMPULSE_H
#define ZOE_WORLD_RADIAL_IMPULSE_H

#include "world/edit_kinds.h"

zoe_status zoe__add_radial_impulse(draft *d, edit_job *job);

#endif
