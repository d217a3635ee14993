/* Inertia tensors, as principal moments and axes. */
#ifndef ZOE_GEOMETRY_INERTIA_H
#define ZOE_GEOMETRY_INERTIA_H

#include "base/vec.h"

typedef struct principal_inertia {
    vec3 moments; /* For a mass of 1 kg. */
    quat axes;    /* Turns the principal axes into the tensor's frame. */
} principal_inertia;

/* A tensor's xx, yy and zz are `diagonal`, and its xy, xz and yz are `products`. */
bool zoe__is_positive_definite(vec3 diagonal, vec3 products);
/* Of a tensor that is. */
principal_inertia zoe__principal_inertia(vec3 diagonal, vec3 products, double mass);

#endif
