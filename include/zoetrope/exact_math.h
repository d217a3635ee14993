/* Elementary functions that give the same bits on every machine, which the C library's do not.
 * Use them wherever game code computes a value that goes into an edit.
 *
 * Each is within 3 units in the last place for every argument, whatever rounding and flush-to-zero
 * modes the caller has set. Any thread may call them. */
#ifndef ZOETROPE_EXACT_MATH_H
#define ZOETROPE_EXACT_MATH_H

#include <zoetrope/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The sine of an angle in radians; NaN if the angle is not finite. */
ZOE_API double zoe_sin(double angle);

/** The cosine of an angle in radians; NaN if the angle is not finite. */
ZOE_API double zoe_cos(double angle);

/** The angle of the point (x, y), -pi to pi, with the C library's rules for zero and infinity. */
ZOE_API double zoe_atan2(double y, double x);

/** e to the power `x`. */
ZOE_API double zoe_exp(double x);

#ifdef __cplusplus
}
#endif
#endif
