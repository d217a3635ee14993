/* The check that follows a step: whether it was fine enough for a body and the contacts that it
 * owns. If not, the body gets MOVED_WANTING and says what it needs. Particles never do. */
#ifndef ZOE_TICK_FINISH_CHECK_H
#define ZOE_TICK_FINISH_CHECK_H

#include "tick/finish/move_bodies.h"

/* For a body that has just been moved, its centre by `shift`. `solved` is of solved_note. */
void zoe__check_step(const body_mover *mover, uint32_t index, uint32_t solved, quad shift);

#endif
