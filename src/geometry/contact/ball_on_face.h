/* The manifold of a sphere and a box or a plane, where that is plain. */
#ifndef ZOE_GEOMETRY_CONTACT_BALL_ON_FACE_H
#define ZOE_GEOMETRY_CONTACT_BALL_ON_FACE_H

#include "geometry/manifold.h"

/* Returns false, having passed nothing on, if the ball is inside or may come near an edge. */
bool zoe__meet_ball_on_face(const shape_pair *pair, bool ball_is_a, manifold_fn emit,
                            void *context);

#endif
