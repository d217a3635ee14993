/* What a phase works with: workers, memory and the width of the kernels. Nothing here can affect a
 * result, so a phase's contract does not mention it. */
#ifndef ZOE_TICK_COMMON_WORKSPACE_H
#define ZOE_TICK_COMMON_WORKSPACE_H

#include "base/engine.h"

/* Bodies in one item of a parallel pass, and of one that does little for each. */
enum {
    BODY_GRAIN = 256,
    LIGHT_GRAIN = 1024
};

typedef struct workspace {
    zoe_engine *engine; /* For its statistics, its hints and the parallel sort. */
    workers *team;
    arena *scratch; /* Holds the phases' outputs until the engine is yielded. */
    arena *passing; /* Emptied once the pairs are found, by the solver, and to publish. */
    pool *pool;     /* For the arrays that a world may keep. */
    buffer_role first_role;
    uint32_t lanes;
    double opened; /* The time. */
} workspace;

#define TAKE(work, type, count) ARENA_TAKE((work)->scratch, type, count)

/* Calls `release` with a variable's address when it goes out of scope. */
#define ON_RETURN(release) __attribute__((cleanup(release)))

/* For a claimed engine, whose statistics it resets. */
workspace zoe__open_workspace(zoe_engine *engine);

/* The same for an inner tick. It ends all that the one before took as scratch. */
workspace zoe__inner_workspace(const workspace *work);

/* An array of bodies, contacts or joints, or NULL. */
static inline void *take_buffer(const workspace *work, buffer_role role, uint64_t bytes) {
    return bytes > SIZE_MAX / 2
               ? NULL
               : zoe__buffer_take(work->pool, work->first_role + role, (size_t)bytes);
}

/* Books the time since the latest call to a phase of the public statistics. */
void zoe__end_phase(const workspace *work, zoe_phase phase);

/* Zeroed scratch, or NULL. */
void *zoe__take_zeroed(const workspace *work, size_t count, size_t size);

/* Choosing among the copies of a kernel. `T AT_EACH_WIDTH(name);` declares what the kernel's source
 * defines as `T WIDE(name)`, and OF_WIDTH gives the address of the one to run. */
#define AT_EACH_WIDTH(name) name##_1, name##_4, name##_8, name##_16
#define OF_WIDTH(work, name)                  \
    ((work)->lanes == 1   ? BUILT_1(name##_1) \
     : (work)->lanes == 4 ? BUILT_4(name##_4) \
     : (work)->lanes == 8 ? BUILT_8(name##_8) \
                          : BUILT_16(name##_16))
#define NOT_BUILT(copy) (__builtin_trap(), (__typeof__(&(copy)))NULL)
#ifdef WITH_LANES_1
#define BUILT_1(copy) (&(copy))
#else
#define BUILT_1 NOT_BUILT
#endif
#ifdef WITH_LANES_4
#define BUILT_4(copy) (&(copy))
#else
#define BUILT_4 NOT_BUILT
#endif
#ifdef WITH_LANES_8
#define BUILT_8(copy) (&(copy))
#else
#define BUILT_8 NOT_BUILT
#endif
#ifdef WITH_LANES_16
#define BUILT_16(copy) (&(copy))
#else
#define BUILT_16 NOT_BUILT
#endif

#endif
