/* The functions of <zoetrope/exact_math.h>, for callers already in the default floating-point
 * mode. Each is a fixed sequence of exactly rounded operations. */
#ifndef ZOE_BASE_EXACT_MATH_H
#define ZOE_BASE_EXACT_MATH_H

#include "base/vec.h"

double zoe__sin(double angle);
double zoe__cos(double angle);
double zoe__atan2(double y, double x);
double zoe__exp(double x);
/* exp(x) - 1, without the cancellation near 0. */
double zoe__expm1(double x);

#endif
