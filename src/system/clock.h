/* Time, and giving way to other threads. No result depends on any of it. */
#ifndef ZOE_SYSTEM_CLOCK_H
#define ZOE_SYSTEM_CLOCK_H

/* A monotonic clock. */
double zoe__seconds(void);

/* A clock that runs only while this thread has a core. Windows counts that in steps as long as a
 * frame, so there it is zoe__seconds, and no thread ever seems to have lost its core. */
double zoe__thread_seconds(void);

/* Offers this thread's core to another that is ready. */
void zoe__yield_core(void);

/* Leaves the core for some microseconds, so that a thread may be moved to it. */
void zoe__nap(void);

#endif
