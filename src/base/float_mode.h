/* Hosts change the rounding mode and turn on flush-to-zero, and either would change our bits. So
 * every entry point that computes, and every worker, sets the IEEE defaults and then puts the
 * caller's mode back. */
#ifndef ZOE_BASE_FLOAT_MODE_H
#define ZOE_BASE_FLOAT_MODE_H

#include <stdint.h>

typedef uint64_t float_mode;

/* These are out of line so that loads and stores cannot move across them. A compiler may still
 * move arithmetic on values in registers, so a pure function keeps its work in a noinline
 * function, or passes its arguments and result through volatile variables. */
float_mode zoe__enter_float_mode(void);
void zoe__leave_float_mode(const float_mode *saved);

/* Sets the default mode until the enclosing block is left. */
#define DEFAULT_FLOAT_MODE()                                                              \
    __attribute__((cleanup(zoe__leave_float_mode), unused)) const float_mode saved_mode = \
        zoe__enter_float_mode()

#endif
