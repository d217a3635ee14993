/* Distances that share no method with the library. The gap of two convex sets is the most, over all
 * directions, that their shadows on a line are apart; the oracle simply searches the directions,
 * knowing a shape only by its descriptor. */
#ifndef ZOE_TESTS_GEOMETRY_ORACLE_H
#define ZOE_TESTS_GEOMETRY_ORACLE_H

#include "fixture.h"

/* How far a convex shape or a compound reaches along a unit direction, from the world's origin. */
double oracle_reach(const placed_shape *shape, dvec3 direction);
double oracle_gap_along(const placed_shape *a, const placed_shape *b, vec3 direction);

/* Never more than the true gap, and negative in overlap. `a` may be any shape and `b` any solid.
 * Triangles further than `range` from b's origin are left out. */
double oracle_gap(fixture *f, const placed_shape *a, const placed_shape *b, double range);

/* The best of several searches, which stop once one comes near `claim`. A search can stall on a
 * ridge, but none can overshoot, so this cannot pass a false claim. */
double oracle_gap_near(fixture *f, const placed_shape *a, const placed_shape *b, double range,
                       float claim);

/* Moves b along `direction`, from far out, to about `gap` from a. */
void bring_within(const placed_shape *a, placed_shape *b, vec3 direction, float gap);

#endif
