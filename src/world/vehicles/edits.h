/* What edits do to a draft's vehicles. */
#ifndef ZOE_WORLD_VEHICLES_EDITS_H
#define ZOE_WORLD_VEHICLES_EDITS_H

#include "world/edit_kinds.h"

/* A new vehicle has default wheels, until the edits that follow replace them. */
zoe_status zoe__set_vehicle(draft *d, edit_job *job);
zoe_status zoe__set_wheel(draft *d, edit_job *job);
zoe_status zoe__remove_vehicle(draft *d, edit_job *job);
zoe_status zoe__set_vehicle_input(draft *d, edit_job *job);

#endif
