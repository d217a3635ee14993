/* What both ends of a delta expect a body's pose and its contacts to be. A poor guess costs only
 * bits. But the two ends must guess alike, so this arithmetic is part of the format, and gives
 * finite numbers for any bodies whose fields are in range. */
#ifndef ZOE_STORE_GUESSES_H
#define ZOE_STORE_GUESSES_H

#include "world/world.h"

/* The time from the base to a world; 0 if that is too long to be of use. */
double zoe__seconds_between(const zoe_world *base, const zoe_world *world);

/* How far a body has moved, and its rotation, from its motion in both worlds. */
vec3 zoe__guess_shift(const body *old, const body *now, double seconds);
quat zoe__guess_rotation(const body *old, const body *now, double seconds);

/* Puts in `guess` what a manifold that was made anew, for bodies in these poses, would have. */
void zoe__guess_manifold(const body *owner, const body *partner, contact *guess);

#endif
