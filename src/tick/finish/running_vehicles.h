/* Keep vehicles awake: those whose engines pull, whose wheels turn, or that something carries. */
#ifndef ZOE_TICK_FINISH_RUNNING_VEHICLES_H
#define ZOE_TICK_FINISH_RUNNING_VEHICLES_H

#include "tick/finish/move_bodies.h"
#include "tick/narrow/wheel_links.h"

void zoe__keep_vehicles_awake(const wheel_links *wheels, const body_mover *mover);

#endif
