/* Checks of the library's own invariants. Bad input is never one: it gets a status. They are on in
 * test and sanitizer builds, and cost a release nothing. */
#ifndef ZOE_BASE_INVARIANT_H
#define ZOE_BASE_INVARIANT_H

#ifdef WITH_ASSERTS
#define ASSERTS_ON 1
#else
#define ASSERTS_ON 0
#endif

/* Says which invariant has failed, and aborts. */
__attribute__((noreturn, cold)) void zoe__invariant_failed(const char *invariant, const char *file,
                                                           int line);

/* The condition is compiled in every build, and evaluated only where asserts are on. */
#define ASSERT(condition) \
    (ASSERTS_ON && !(condition) ? zoe__invariant_failed(#condition, __FILE__, __LINE__) : (void)0)

#endif
