/* Most parts of fast-math define no macro, and some processors flush subnormal numbers whatever the
 * mode. So a few sums with known answers are done by code that is compiled as the kernels are. */
#ifndef ZOE_BASE_ARITHMETIC_H
#define ZOE_BASE_ARITHMETIC_H

/* What this width's arithmetic does that IEEE 754 forbids, and the likely cause; or NULL. */
typedef const char *arithmetic_check(void);

arithmetic_check zoe__arithmetic_fault_1, zoe__arithmetic_fault_4, zoe__arithmetic_fault_8,
    zoe__arithmetic_fault_16;

#endif
