/* The last guard against tunnelling. */
#ifndef ZOE_TICK_FINISH_BACKSTOP_H
#define ZOE_TICK_FINISH_BACKSTOP_H

#include "tick/finish/move_bodies.h"

/* For a fast body that has just been moved from `old`, its centre by `shift`. */
void zoe__hold_in_front(const body_mover *mover, uint32_t index, const body *old, vec3 shift);

#endif
